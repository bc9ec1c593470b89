#include "store/decoder.h"

#include <stdlib.h>

#include "base/intern.h"
#include "model/tags.h"
#include "store/description.h"
#include "store/format.h"
#include "syscall/row_index.h"

struct decoded_thread {
	s32 pid, tid;
	char comm[COMM_SZ];
};

struct stack_node {
	const struct frame *frame;
	u32 parent, depth; /* nodes count from 1; 0 is above the root */
	size_t text_sz;	   /* of the frames from the root to here */
};

struct decoder {
	struct intern descriptions;
	ARRAY(const struct event_type *) known_types; /* by description; NULL for a bad one */
	struct row_index syscalls;
	struct arena file_arena, chunk_arena, event_arena;

	struct trace_info info;
	struct cursor times, records;
	u64 last_end_ns;
	ARRAY(const struct event_type *) types;
	ARRAY(struct decoded_thread) threads;
	ARRAY(const char *) strings;
	ARRAY(const struct frame *) frames;
	ARRAY(struct stack_node) nodes;
	size_t frames_text_sz;

	size_t values_left, names_sz;
	struct stack stack;
	const struct frame *stack_frames[STACK_DEPTH_MAX];
};

struct decoder *decoder_new(void)
{
	return NEW(struct decoder);
}

void decoder_free(struct decoder *decoder)
{
	if (!decoder)
		return;
	intern_free(&decoder->descriptions);
	row_index_free(&decoder->syscalls);
	arena_free(&decoder->file_arena);
	arena_free(&decoder->chunk_arena);
	arena_free(&decoder->event_arena);
	free(decoder->known_types.items);
	free(decoder->types.items);
	free(decoder->threads.items);
	free(decoder->strings.items);
	free(decoder->frames.items);
	free(decoder->nodes.items);
	free(decoder);
}

const struct trace_info *decoder_begin(struct decoder *decoder, const void *bytes, size_t size)
{
	struct cursor chunk = cursor_over(bytes, size), described = cursor_sized(&chunk);

	arena_reset(&decoder->chunk_arena);
	decoder->types.count = decoder->threads.count = decoder->strings.count = 0;
	decoder->frames.count = decoder->nodes.count = 0;
	array_push(&decoder->strings, NULL);
	array_push(&decoder->nodes, (struct stack_node){ 0 });
	decoder->last_end_ns = decoder->frames_text_sz = 0;
	description_take_info(&described, &decoder->chunk_arena, &decoder->info);
	decoder->times = cursor_sized(&chunk);
	decoder->records = chunk;
	return cursor_overran(&chunk) || cursor_overran(&described) ? NULL : &decoder->info;
}

static void take_type(struct decoder *decoder, struct cursor *cur)
{
	struct cursor described = cursor_sized(cur);
	bool added;

	if (decoder->descriptions.arena.total_sz + decoder->file_arena.total_sz > TYPES_SZ_MAX) {
		cursor_fail(cur);
		return;
	}
	u32 known = intern_add(&decoder->descriptions, described.at, cursor_left(&described), &added);

	if (added) {
		struct event_type *type = description_take_type(&described, &decoder->file_arena);
		struct field *fields = (struct field *)type->fields;

		catalogue_tag(type, fields);
		row_index_tag(&decoder->syscalls, type, fields);
		array_push(&decoder->known_types, cursor_overran(&described) ? NULL : type);
	}
	if (decoder->known_types.items[known])
		array_push(&decoder->types, decoder->known_types.items[known]);
	else
		cursor_fail(cur);
}

static void take_thread(struct decoder *decoder, struct cursor *cur)
{
	struct decoded_thread thread = { 0 };

	thread.pid = (s32)unzigzag(cursor_varint(cur));
	thread.tid = (s32)unzigzag(cursor_varint(cur));
	struct cursor comm = cursor_take(cur, cursor_below(cur, COMM_SZ + 1));

	memcpy(thread.comm, comm.at, cursor_left(&comm));
	array_push(&decoder->threads, thread);
}

static void take_string(struct decoder *decoder, struct cursor *cur)
{
	struct cursor text = cursor_sized(cur);

	array_push(&decoder->strings, arena_copy(&decoder->chunk_arena, text.at, cursor_left(&text)));
}

static void take_frame(struct decoder *decoder, struct cursor *cur)
{
	struct frame *frame = arena_alloc(&decoder->chunk_arena, sizeof(*frame));
	const char **texts[] = { &frame->function, &frame->file, &frame->source, &frame->runtime };

	for (size_t i = 0; i < COUNT_OF(texts); i++)
		*texts[i] = decoder->strings.items[cursor_below(cur, decoder->strings.count)];
	frame->offset = cursor_varint(cur);
	frame->line = (u32)cursor_varint(cur);
	frame->flags = (u32)cursor_varint(cur);
	frame->build_id = frame->flags & FRAME_BUILD_ID_BIT
				  ? decoder->strings.items[cursor_below(cur, decoder->strings.count)]
				  : NULL;
	frame->flags &= ~FRAME_BUILD_ID_BIT;
	frame_seal(frame);
	array_push(&decoder->frames, frame);
	decoder->frames_text_sz += frame->text_sz;
	if (decoder->frames_text_sz > CHUNK_FRAMES_TEXT_SZ_MAX)
		cursor_fail(cur);
}

static void take_node(struct decoder *decoder, struct cursor *cur)
{
	u32 parent = (u32)(decoder->nodes.count - 1 - cursor_below(cur, decoder->nodes.count));
	u64 frame_number = cursor_below(cur, decoder->frames.count);

	if (cursor_overran(cur))
		return;
	const struct frame *frame = decoder->frames.items[frame_number];
	const struct stack_node *above = &decoder->nodes.items[parent];
	struct stack_node node = {
		.frame = frame,
		.parent = parent,
		.depth = above->depth + 1,
		.text_sz = above->text_sz + frame->text_sz,
	};

	if (node.depth > STACK_DEPTH_MAX || node.text_sz > STACK_TEXT_SZ_MAX)
		cursor_fail(cur);
	array_push(&decoder->nodes, node);
}

/* The lists of strings and nodes start with one that stands for none. */
static void take_definition(struct decoder *decoder, struct cursor *cur, u64 tag)
{
	if (tag == TAG_TYPE && decoder->types.count < CHUNK_DEFINITIONS_MAX)
		take_type(decoder, cur);
	else if (tag == TAG_THREAD && decoder->threads.count < CHUNK_DEFINITIONS_MAX)
		take_thread(decoder, cur);
	else if (tag == TAG_STRING && decoder->strings.count <= CHUNK_DEFINITIONS_MAX)
		take_string(decoder, cur);
	else if (tag == TAG_FRAME && decoder->frames.count < CHUNK_DEFINITIONS_MAX)
		take_frame(decoder, cur);
	else if (tag == TAG_NODE && decoder->nodes.count <= CHUNK_DEFINITIONS_MAX)
		take_node(decoder, cur);
	else
		cursor_fail(cur);
}

static const struct stack *take_stack(struct decoder *decoder, struct cursor *cur)
{
	u64 word = cursor_below(cur, (u64)decoder->nodes.count << 1);
	u32 depth = 0;

	for (u64 at = word >> 1; at; at = decoder->nodes.items[at].parent)
		decoder->stack_frames[depth++] = decoder->nodes.items[at].frame;
	decoder->stack = (struct stack){ .frames = decoder->stack_frames, .depth = depth, .cut = word & 1 };
	stack_seal(&decoder->stack);
	return &decoder->stack;
}

static struct value take_items(struct decoder *decoder, const struct field *field, size_t step, u64 count);

static inline struct value take_value(struct decoder *decoder, const struct field *field)
{
	struct cursor *cur = &decoder->records;
	u8 first = cursor_u8(cur);
	struct value value = { .state = first & (VALUE_CUT_BIT - 1) };

	decoder->names_sz += field->names_sz;
	if (value.state == VALUE_ABSENT)
		return value;
	if (value.state != VALUE_SET || field->type < FIELD_STRING) {
		value.u = cursor_varint(cur);
		if (value.state == VALUE_SET && field->type == FIELD_INT)
			value.i = unzigzag(value.u);
	} else if (field_is_text(field)) {
		struct cursor bytes = cursor_sized(cur);

		value = value_bytes(bytes.at, cursor_left(&bytes));
	} else if (field->type == FIELD_ARRAY) {
		value = take_items(decoder, field->members, 0, cursor_varint(cur));
	} else {
		u32 count;
		const struct field *members = field_members(field, &count);

		value = take_items(decoder, members, 1, count);
	}
	value.cut = first & VALUE_CUT_BIT;
	return value;
}

/* `step` is 1 where each value has a field of its own, and 0 for an array's elements. */
static struct value take_items(struct decoder *decoder, const struct field *field, size_t step, u64 count)
{
	if (count > decoder->values_left || count > cursor_left(&decoder->records)) {
		cursor_fail(&decoder->records);
		return (struct value){ 0 };
	}
	struct value *items = arena_alloc(&decoder->event_arena, count * sizeof(*items));

	decoder->values_left -= count;
	for (u64 i = 0; i < count; i++, field += step)
		items[i] = take_value(decoder, field);
	return value_items(items, count);
}

static int take_event(struct decoder *decoder, const struct event_type *type, struct event *event)
{
	struct cursor *cur = &decoder->records;

	arena_reset(&decoder->event_arena);
	decoder->values_left = EVENT_VALUES_MAX;
	decoder->names_sz = 0;
	event->type = type;
	event->ts = decoder->last_end_ns + (u64)unzigzag(cursor_varint(&decoder->times));
	event->dur = type->shape == SHAPE_INSTANT ? 0 : cursor_varint(&decoder->times);
	decoder->last_end_ns = event_end(event);
	event->flags = (u32)cursor_varint(cur);
	u64 thread_number = cursor_below(cur, decoder->threads.count);

	if (cursor_overran(cur))
		return -1;
	const struct decoded_thread *thread = &decoder->threads.items[thread_number];

	event->pid = thread->pid;
	event->tid = thread->tid;
	memcpy(event->comm, thread->comm, COMM_SZ);
	event->cpu = (s32)cursor_below(cur, CPU_COUNT_MAX + 1) - 1;
	event->stack = event->flags & EVENT_HAS_STACK ? take_stack(decoder, cur) : NULL;
	event->flags &= ~EVENT_HAS_STACK;
	event->error = type->ret.type == FIELD_NONE ? 0 : (u32)cursor_varint(cur);
	event->ret = type->ret.type == FIELD_NONE ? (struct value){ 0 } : take_value(decoder, &type->ret);
	event->args = take_items(decoder, type->fields, 1, type->field_count).items;
	if (decoder->names_sz > EVENT_NAMES_SZ_MAX)
		cursor_fail(cur);
	return cursor_overran(cur) || cursor_overran(&decoder->times) ? -1 : 1;
}

int decoder_next(struct decoder *decoder, struct event *event)
{
	struct cursor *cur = &decoder->records;

	while (cursor_left(cur)) {
		u64 tag = cursor_varint(cur);

		if (tag >= TAG_FIRST_EVENT && tag - TAG_FIRST_EVENT < decoder->types.count)
			return take_event(decoder, decoder->types.items[tag - TAG_FIRST_EVENT], event);
		take_definition(decoder, cur, tag);
	}
	return cursor_overran(cur) ? -1 : 0;
}
