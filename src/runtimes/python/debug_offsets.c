/*
 * The table is a row of numbers, in one group for each structure: its size, and then offsets. It has no
 * names, and each release adds groups and members. So a group is found by how it starts, which has not
 * changed, and a table in which one is missing is refused.
 */
#include "runtimes/python/debug_offsets.h"

#define COOKIE "xdebugpy"
#define TABLE_WORDS 256
#define GROUP_WORDS_MAX 32
#define STRUCTURE_SZ_MAX (1 << 24)
#define WORD_SZ sizeof(u64)
/* The table lacks _co_firsttraceable. Up to this version it is known to be two words before what follows. */
#define LAST_WITH_KNOWN_CODE 15

/* Places in the table, and in each group. */
enum {
	HEAD_VERSION = 1,
	HEAD_FREE_THREADED,
	HEAD_INTERPRETERS = 5,
	HEAD_NEXT = 8,
	HEAD_THREADS,
	HEAD_END
};
enum {
	THREAD_PREVIOUS = 1,
	THREAD_NEXT,
	THREAD_INTERPRETER,
	THREAD_FRAME
};
enum {
	FRAME_PREVIOUS = 1,
	FRAME_CODE,
	FRAME_INSTRUCTION,
	FRAME_LOCALS,
	FRAME_OWNER,
	FRAME_COPY_INDEX = 7
};
enum {
	CODE_FILE = 1,
	CODE_NAME,
	CODE_QUALIFIED,
	CODE_LINES,
	CODE_FIRST_LINE,
	CODE_INSTRUCTIONS = 9,
	CODE_COPIES
};
enum {
	OBJECT_TYPE = 1,
	OBJECT_NEXT_GROUP,
	OBJECT_TYPE_NAME
};
enum {
	BYTES_SIZE = 1,
	BYTES_DATA,
	BYTES_NEXT_GROUP
};
enum {
	STRING_STATE = 1,
	STRING_LENGTH,
	STRING_ASCII
};

static bool read_table(const struct image *image, u64 address, u64 table[TABLE_WORDS])
{
	u64 offset;

	return image_offset_of(image, address, &offset) &&
	       image_read(image, offset, table, TABLE_WORDS * WORD_SZ) == TABLE_WORDS * WORD_SZ &&
	       !memcmp(table, COOKIE, WORD_SZ);
}

u32 python_offsets_version(const struct image *image, u64 address)
{
	u64 table[TABLE_WORDS];

	return read_table(image, address, table) ? (u32)table[HEAD_VERSION] : 0;
}

static bool is_thread(const u64 *group)
{
	return !group[THREAD_PREVIOUS] && group[THREAD_NEXT] == WORD_SZ &&
	       group[THREAD_INTERPRETER] == 2 * WORD_SZ && group[THREAD_FRAME] < group[0];
}

/* The thread's id and the kernel's come after a run of pointers to frames. */
static bool is_thread_ids(const u64 *pair)
{
	return pair[0] != pair[-1] + WORD_SZ && pair[1] == pair[0] + WORD_SZ;
}

static bool is_frame(const u64 *group)
{
	return group[FRAME_PREVIOUS] == WORD_SZ && !group[FRAME_CODE] &&
	       group[FRAME_LOCALS] + WORD_SZ == group[0] && group[FRAME_OWNER] < group[FRAME_LOCALS];
}

static bool is_code(const u64 *group)
{
	return group[CODE_NAME] == group[CODE_FILE] + WORD_SZ &&
	       group[CODE_QUALIFIED] == group[CODE_NAME] + WORD_SZ &&
	       group[CODE_INSTRUCTIONS] + WORD_SZ == group[0];
}

static bool is_object(const u64 *group)
{
	return group[OBJECT_TYPE] + WORD_SZ == group[0] && group[OBJECT_TYPE_NAME] == group[0] + WORD_SZ;
}

static bool is_bytes_and_string(const u64 *group)
{
	const u64 *string = group + BYTES_NEXT_GROUP;

	return group[BYTES_DATA] + WORD_SZ == group[0] && string[STRING_LENGTH] == group[BYTES_SIZE] &&
	       string[STRING_STATE] > string[STRING_LENGTH] &&
	       string[STRING_ASCII] == string[STRING_STATE] + WORD_SZ;
}

/* The first place behind `after` that fits. `after` may be NULL, as the answer may. */
static const u64 *find_group(const u64 *table, const u64 *after, bool (*fits)(const u64 *))
{
	for (const u64 *at = after; at && ++at < table + TABLE_WORDS - GROUP_WORDS_MAX;)
		if (*at < STRUCTURE_SZ_MAX && fits(at))
			return at;
	return NULL;
}

bool python_offsets_read(const struct image *image, u64 address, struct python_layout *layout)
{
	u64 table[TABLE_WORDS];

	if (!read_table(image, address, table))
		return false;
	const u64 *thread = find_group(table, table + HEAD_END, is_thread);
	const u64 *ids = find_group(table, thread ? thread + THREAD_FRAME : NULL, is_thread_ids);
	const u64 *frame = find_group(table, ids, is_frame), *code = find_group(table, frame, is_code);
	const u64 *object = find_group(table, code, is_object);
	const u64 *bytes = find_group(table, object, is_bytes_and_string);

	if (!thread || !bytes || *ids >= *thread)
		return false;
	const u64 *string = bytes + BYTES_NEXT_GROUP;
	u32 minor = (u8)(table[HEAD_VERSION] >> 16);
	/* Without the GIL, from 3.14 on, each thread runs a copy of the bytecode. */
	bool has_copies = table[HEAD_FREE_THREADED] && minor >= 14;
	u64 code_end = code[has_copies ? CODE_COPIES : CODE_INSTRUCTIONS];

	*layout = (struct python_layout){
		.threads = { .root_groups = (s32)table[HEAD_INTERPRETERS],
			     .group_next = (s32)table[HEAD_NEXT],
			     .group_threads = (s32)table[HEAD_THREADS],
			     .thread_next = (s32)thread[THREAD_NEXT],
			     .thread_id = (s32)*ids,
			     .thread_state = (s32)thread[THREAD_FRAME],
			     .state_frame = (s32)frame[FRAME_CODE] },
		.frame_code = (s32)frame[FRAME_CODE],
		.frame_previous = (s32)frame[FRAME_PREVIOUS],
		.frame_instruction = (s32)frame[FRAME_INSTRUCTION],
		.frame_owner = (s32)frame[FRAME_OWNER],
		.frame_copy_index = has_copies ? (s32)frame[FRAME_COPY_INDEX] : 0,
		.object_type = (s32)object[OBJECT_TYPE],
		.type_size = (s32)(object[OBJECT_TYPE_NAME] + WORD_SZ),
		.code_sz = (s32)code[CODE_INSTRUCTIONS],
		.code_name = (s32)code[CODE_QUALIFIED],
		.code_file = (s32)code[CODE_FILE],
		.code_first_line = (s32)code[CODE_FIRST_LINE],
		.code_lines = (s32)code[CODE_LINES],
		.code_first_traceable = minor <= LAST_WITH_KNOWN_CODE ? (s32)(code_end - 2 * WORD_SZ) : 0,
		.code_copies = has_copies ? (s32)code[CODE_COPIES] : 0,
		.bytes_size = (s32)bytes[BYTES_SIZE],
		.bytes_data = (s32)bytes[BYTES_DATA],
		.string_length = (s32)string[STRING_LENGTH],
		.string_state = (s32)string[STRING_STATE],
		.string_kind_shift = has_copies ? 8 : 2,
		.string_ascii = (s32)string[STRING_ASCII],
		.string_wide = (s32)(string[STRING_ASCII] + 2 * WORD_SZ),
	};
	return true;
}
