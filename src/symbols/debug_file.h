/* Finds what was stripped from a file. Each returns NULL if there is none. `root` may be NULL. */
#pragma once

#include "symbols/image.h"

/* By build id or .gnu_debuglink, under `root` and then under our own. `path` is the file's own. */
struct image *debug_file_find(const struct image *image, const char *root, const char *path);
/* The DWARF that dwz has moved out of several files into one. */
struct image *debug_file_find_shared(const struct image *image, const char *root);
/* The build id of that file. False if there is no link to one. */
bool debug_file_shared_id(const struct image *image, char id[BUILD_ID_TEXT_SZ]);
/* MiniDebugInfo: a symbol table packed into .gnu_debugdata. */
struct image *debug_file_unpack(const struct image *image);
