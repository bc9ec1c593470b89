/* The names in an assembly's metadata (ECMA-335, partition II), as it lies in a process's memory. */
#pragma once

#include "base/buffer.h"
#include "runtimes/common/remote_memory.h"

#define METADATA_TABLE_COUNT 64

struct metadata_table {
	u64 address;
	u32 row_count, row_sz;
};

struct metadata {
	u64 strings;
	u8 heap_flags;
	struct metadata_table tables[METADATA_TABLE_COUNT];
};

/* `base` is where the assembly's file starts. */
bool metadata_open(struct metadata *metadata, struct remote_memory *memory, u64 base);
/* Adds "Namespace.Type.Nested.Method" for a row of MethodDef. */
bool metadata_name_method(const struct metadata *metadata, struct remote_memory *memory, u32 row,
			  struct buffer *out);
