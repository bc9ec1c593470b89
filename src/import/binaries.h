/* Mappings, and which file on this machine each one means. */
#pragma once

#include "import/importer.h"

struct binaries *binaries_new(struct importer *importer);
void binaries_free(struct binaries *binaries);
/* MMAP and MMAP2. */
void binaries_take_mapping(struct binaries *binaries, const struct perf_item *item);
/* Remembers the mapping's file if it cannot be read. `mapping` may be NULL. */
void binaries_check(struct binaries *binaries, const struct mapping *mapping);
/* Says what could not be read. */
int binaries_finish(struct binaries *binaries, struct error *err);
