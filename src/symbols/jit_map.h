/* The names that a JIT compiler writes for its code: a perf map, or a jitdump file. Either may grow. */
#pragma once

#include "base/cursor.h"

enum jit_format {
	JIT_PERF_MAP,
	JIT_DUMP,
};

struct jit_map *jit_map_new(enum jit_format format);
void jit_map_free(struct jit_map *map);
/*
 * Reads what has been added to the file, or all of it if it has been written anew. False if names have been
 * given up, since the file is damaged or past the limits.
 */
bool jit_map_read(struct jit_map *map, int fd);
/* The newest name that covers `address`, or NULL. It lasts until the next read. */
const char *jit_map_name_at(const struct jit_map *map, u64 address);
