/*
 * Maglev's code has no source positions in V8 13, of Node 24. But each call that can deoptimize has a
 * translation: the recipe for the interpreter's frames that stand for it. A safepoint leads to that.
 */
#include "runtimes/v8/heap.h"

#define KNOWN_MAJOR 13
#define OPERAND_COUNTS "_ZZN2v88internal29TranslationOpcodeOperandCountENS0_17TranslationOpcodeEE6counts"
#define SAFEPOINTS_MAX 65536
#define SAFEPOINT_HEAD_SZ 16
#define OPERATIONS_MAX 65536
/* Of the data for deoptimizing: its first item has the translations, and each exit three items. */
#define EXITS_AFTER_INLININGS 4
#define EXIT_ITEMS 3

enum {
	OP_LAST_FRAME =
		1,	/* of the interpreter. Its operands start with a bytecode's offset and a function */
	OP_BEGIN = 14,	/* and 15: how far back the translation is that this one repeats parts of */
	OP_REPEAT = 44, /* higher ones hold the count in themselves */
	OP_COUNT,
};

struct operation {
	u8 code;
	u64 operands[2];
};

/*
 * The index of the exit for a return address, or -1. Numbers are stored plus 1, in sizes that the head gives.
 */
static s64 find_exit(struct v8 *v8, u64 table, u64 offset)
{
	u32 count = remote_u32(v8->memory, table + 4), form = remote_u32(v8->memory, table + 8);
	u32 registers_sz = (form >> 1) & 7, pc_sz = (form >> 4) & 7, index_sz = (form >> 7) & 7;
	u64 entry = table + SAFEPOINT_HEAD_SZ;

	for (u32 i = 0; (form & 1) && i < MIN(count, SAFEPOINTS_MAX); i++) {
		if (remote_number(v8->memory, entry, pc_sz) == offset ||
		    remote_number(v8->memory, entry + pc_sz + index_sz, pc_sz) == offset + 1)
			return (s64)remote_number(v8->memory, entry + pc_sz, index_sz) - 1;
		entry += 2 * pc_sz + index_sz + 1 + registers_sz;
	}
	return -1;
}

static bool is_begin(u8 code)
{
	return code == OP_BEGIN || code == OP_BEGIN + 1;
}

static struct operation take_operation(struct cursor *bytes, const s32 counts[OP_COUNT])
{
	struct operation operation = { .code = cursor_u8(bytes) };

	if (operation.code > OP_REPEAT)
		return (struct operation){ .code = OP_REPEAT, .operands = { operation.code - OP_COUNT } };
	for (s32 i = 0; i < counts[operation.code] && !cursor_overran(bytes); i++) {
		u64 operand = cursor_varint(bytes);

		if (i < (s32)COUNT_OF(operation.operands))
			operation.operands[i] = operand;
	}
	return operation;
}

static struct cursor from(struct cursor bytes, u64 offset)
{
	cursor_take(&bytes, offset);
	return bytes;
}

/* Writes the operations for frames, the outermost first. Returns how many, or 0. */
static u32 find_frames(struct cursor all, u64 start, const s32 counts[OP_COUNT], struct operation *frames)
{
	struct cursor own = from(all, start);
	struct operation begin = take_operation(&own, counts);
	struct cursor basis = from(all, start - begin.operands[0]);
	u64 repeats = 0;
	u32 count = 0;

	if (!is_begin(begin.code) || !is_begin(take_operation(&basis, counts).code))
		return 0;
	for (int i = 0; i < OPERATIONS_MAX && (repeats || (cursor_left(&own) && !is_begin(*own.at))); i++) {
		struct operation repeated = take_operation(&basis, counts);
		struct operation next = repeats ? repeated : take_operation(&own, counts);

		if (!repeats && next.code == OP_REPEAT) {
			repeats = next.operands[0];
			next = repeated;
		}
		repeats -= repeats > 0;
		if (next.code > OP_LAST_FRAME)
			continue;
		if (count == INLINED_FRAMES_MAX)
			return 0;
		frames[count++] = next;
	}
	return cursor_overran(&own) ? 0 : count;
}

struct named_frames js_name_by_translation(struct v8 *v8, u64 data, u64 safepoints, u64 return_offset)
{
	struct operation found[INLINED_FRAMES_MAX];
	struct frame frames[INLINED_FRAMES_MAX];
	struct buffer copy = { 0 };
	s64 exit = v8->layout.major == KNOWN_MAJOR ? find_exit(v8, safepoints, return_offset) : -1;
	struct cursor table = exit < 0 ? cursor_over(NULL, 0) : v8_constant(v8, OPERAND_COUNTS);

	if (cursor_left(&table) != OP_COUNT * sizeof(s32))
		return (struct named_frames){ 0 };
	const s32 *counts = (const void *)table.at;
	u64 first_exit = (u64)v8->layout.deopt_inlinings + EXITS_AFTER_INLININGS;
	u32 start = v8_number(v8_item(v8, data, first_exit + (u64)exit * EXIT_ITEMS + 1));
	u32 count = find_frames(v8_bytes(v8, v8_item(v8, data, 0), &copy), start, counts, found);
	u64 literals = v8_item(v8, data, (u64)v8->layout.deopt_literals);

	buffer_free(&copy);
	for (u32 i = 0; i < count; i++) {
		/* The lowest bit of these operands is a sign. */
		const u64 *operands = found[count - 1 - i].operands;
		const struct js_function *function =
			js_function_at(v8, v8_item(v8, literals, operands[1] >> 1));

		if (!function)
			return (struct named_frames){ 0 };
		frames[i] = *js_name_bytecode(v8, function, operands[0] & 1 ? -1 : (s64)(operands[0] >> 1))
				     .frames;
	}
	return code_keep_frames(v8->context, frames, count);
}
