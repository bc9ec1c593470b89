/* All that the reader of DWARF needs of the file around it. symbols/image_contents.c defines it. */
#pragma once

#include "base/cursor.h"

struct image;

/* As image_new(safe_open()). */
struct image *container_open(const char *root, const char *path);
void container_close(struct image *image);
/* As image_section_bytes(). */
struct cursor container_section(const struct image *image, const char *name);
/* Where a section lies, if its bytes can be had straight from the file. */
bool container_extent(const struct image *image, const char *name, u64 *offset, u64 *size);
/* As image_read(). */
size_t container_read(const struct image *image, u64 offset, void *bytes, size_t size);
