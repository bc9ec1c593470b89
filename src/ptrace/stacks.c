#include "ptrace/stacks.h"

#include <elf.h>
#include <stdlib.h>

#include "ptrace/copy.h"
#include "ptrace/registers.h"
#include "unwind/mapping_change.h"
#include "unwind/unwinder.h"

/* Most stacks fit in the first size. One that does not is read again, this many times as far. */
#define FIRST_READ_SZ ((size_t)16 << 10)
#define LAST_READ_SZ ((size_t)64 << 20)
#define READ_GROWTH 8

struct stack_taker {
	struct address_spaces *spaces;
	struct unwinder *unwinder;
	struct map known; /* pids whose mappings are in `spaces` */
	struct buffer bytes;
};

struct stack_taker *stack_taker_new(bool source_lines)
{
	struct stack_taker *taker = NEW(struct stack_taker);

	taker->spaces = address_spaces_new(NULL);
	taker->unwinder = unwinder_new(taker->spaces);
	if (!source_lines)
		address_spaces_skip_lines(taker->spaces);
	return taker;
}

void stack_taker_forget(struct stack_taker *taker, s32 pid)
{
	if (map_remove(&taker->known, (u32)pid))
		address_spaces_forget(taker->spaces, pid);
}

void stack_taker_trim(struct stack_taker *taker)
{
	address_spaces_trim(taker->spaces);
}

void mappings_read_process(struct address_spaces *spaces, s32 pid)
{
	mapping_change_list changes = { 0 };

	mapping_changes_read_process(&changes, pid, 0);
	for (size_t i = 0; i < changes.count; i++) {
		mapping_change_apply(changes.items[i], spaces);
		free(changes.items[i]);
	}
	free(changes.items);
}

static void pack_text(struct buffer *packed, const char *text)
{
	buffer_add_sized(packed, text, text ? strlen(text) + 1 : 0);
}

static void pack(struct buffer *packed, const struct stack *stack)
{
	buffer_add_varint(packed, stack->cut);
	buffer_add_varint(packed, stack->depth);
	for (u32 i = 0; i < stack->depth; i++) {
		const struct frame *frame = stack->frames[i];

		pack_text(packed, frame->function);
		pack_text(packed, frame->file);
		pack_text(packed, frame->source);
		pack_text(packed, frame->build_id);
		buffer_add_varint(packed, frame->offset);
		buffer_add_varint(packed, frame->line);
		buffer_add_varint(packed, frame->flags);
	}
}

void stack_taker_take(struct stack_taker *taker, s32 pid, s32 tid, struct buffer *packed)
{
	u64 words[ARCH_REGS_WORDS];
	struct raw_stack raw = { 0 };
	bool whole = false;

	packed->size = 0;
	if (!task_read_registers(tid, words))
		return;
	if (!map_get_number(&taker->known, (u32)pid))
		mappings_read_process(taker->spaces, pid);
	map_put_number(&taker->known, (u32)pid, true);
	registers_from_kernel(&raw.registers, words);
	raw.parts[0].address = raw.registers.values[raw.registers.sp];
	for (size_t size = FIRST_READ_SZ; !whole && size <= LAST_READ_SZ; size *= READ_GROWTH) {
		char *bytes = buffer_room(&taker->bytes, size);
		size_t got = task_read(tid, raw.parts[0].address, bytes, size);

		raw.parts[0].bytes = cursor_over(bytes, got);
		unwinder_begin(taker->unwinder);
		whole = unwinder_add_raw(taker->unwinder, pid, &raw);
		if (got < size)
			break;
	}
	pack(packed, unwinder_finish(taker->unwinder, !whole));
}

static const char *unpack_text(struct cursor *cur)
{
	struct cursor text = cursor_take(cur, cursor_varint(cur));

	return cursor_left(&text) ? (const char *)text.at : NULL;
}

const struct stack *stack_unpack(struct arena *arena, const void *packed, size_t size)
{
	struct cursor cur = cursor_over(arena_copy(arena, packed, size), size);
	struct stack *stack = arena_new(arena, 1, sizeof(*stack));

	stack->cut = cursor_varint(&cur);
	stack->depth = (u32)cursor_varint(&cur);
	const struct frame **frames = arena_new(arena, stack->depth, sizeof(const struct frame *));

	for (u32 i = 0; i < stack->depth; i++) {
		struct frame *frame = arena_new(arena, 1, sizeof(*frame));

		frame->function = unpack_text(&cur);
		frame->file = unpack_text(&cur);
		frame->source = unpack_text(&cur);
		frame->build_id = unpack_text(&cur);
		frame->offset = cursor_varint(&cur);
		frame->line = (u32)cursor_varint(&cur);
		frame->flags = (u32)cursor_varint(&cur);
		frame_seal(frame);
		frames[i] = frame;
	}
	stack->frames = frames;
	stack_seal(stack);
	return stack;
}
