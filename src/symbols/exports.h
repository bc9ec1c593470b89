/* Looks up what a file exports, without reading its other symbols. */
#pragma once

#include "symbols/image.h"

/* A symbol that the file defines and exports: those survive stripping. */
bool export_find(const struct image *image, const char *name, GElf_Sym *symbol);
/* What the file has `offset` bytes into such a variable. */
bool export_read(const struct image *image, const char *name, u64 offset, void *bytes, size_t size);
/* These go on to the full symbol table, which may be large. */
bool symbol_find(const struct image *image, const char *name, GElf_Sym *symbol);
bool symbol_read(const struct image *image, const char *name, u64 offset, void *bytes, size_t size);
