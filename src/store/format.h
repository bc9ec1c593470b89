/* The numbers of the .ktape format, which docs/format.md describes. */
#pragma once

#include "base/base.h"

#define FORMAT_VERSION 1
#define CHUNK_MAGIC "\x89KTAPE\r\n"
#define CHUNK_MAGIC_SZ 8

/* Limits that a reader holds a file to. */
#define CHUNK_SZ_MAX ((size_t)32 << 20)
#define CHUNK_DEFINITIONS_MAX ((size_t)1 << 20) /* of each kind */
#define EVENT_VALUES_MAX ((size_t)1 << 20)
#define CPU_COUNT_MAX 65534
#define TYPE_FIELDS_MAX 1024
#define TYPE_DEPTH_MAX 12
#define TYPES_SZ_MAX ((size_t)64 << 20) /* the memory that a whole file's descriptions may take */
/* A text is stored once and used many times, so these count it at each use. */
#define EVENT_NAMES_SZ_MAX ((size_t)64 << 20)
#define STACK_TEXT_SZ_MAX ((size_t)8 << 20)
#define CHUNK_FRAMES_TEXT_SZ_MAX ((size_t)256 << 20)

enum {
	CHUNK_LAST = 1, /* the recording was ended in good order */
};

/* Little-endian, as on every processor that ktape runs on. */
struct chunk_header {
	char magic[CHUNK_MAGIC_SZ];
	u16 version;
	u16 flags;
	u32 event_count;
	u32 packed_sz, unpacked_sz;
	u64 earliest_ns, latest_ns;
	u32 packed_crc;
	u32 header_crc; /* of all before it */
};
_Static_assert(sizeof(struct chunk_header) == 48, "the header has no padding");

/* What starts a record in a chunk. Each kind of definition is numbered in order, in its own chunk. */
enum record_tag {
	TAG_TYPE,
	TAG_THREAD,
	TAG_STRING,
	TAG_FRAME,
	TAG_NODE,
	TAG_FIRST_EVENT = 16, /* plus the type's number */
};

/* In a frame's flags: one more string follows them, its file's build id. */
#define FRAME_BUILD_ID_BIT 64

/* A value's first byte holds its state and this bit. */
#define VALUE_CUT_BIT 4

u32 chunk_header_crc(const struct chunk_header *header);
u32 chunk_packed_crc(const void *packed, size_t size);
