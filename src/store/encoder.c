/*
 * Times go in a stream of their own. They are the only part of most events that never repeats, and
 * without them zstd finds matches that span many events.
 */
#include "store/encoder.h"

#include <stdlib.h>

#include "base/intern.h"
#include "store/description.h"
#include "store/format.h"

#define RECENT_THREADS 1024
#define VALUE_HEAD_SZ_MAX 11

struct encoded_thread {
	s32 pid, tid;
	char comm[COMM_SZ];
};

struct recent_thread {
	struct encoded_thread thread;
	u32 number; /* from 1; 0 in an empty slot */
};

struct encoder {
	struct buffer times, records, scratch;
	struct chunk_header header;
	u64 last_end_ns;
	size_t frames_text_sz, types_sz;
	struct recent_thread recent[RECENT_THREADS]; /* by tid */

	/* What this chunk has defined. The maps hold numbers from 1. */
	struct map types, frames, nodes, stacks;
	struct intern threads, strings;
};

struct encoder *encoder_new(void)
{
	return NEW(struct encoder);
}

void encoder_free(struct encoder *encoder)
{
	if (!encoder)
		return;
	buffer_free(&encoder->times);
	buffer_free(&encoder->records);
	buffer_free(&encoder->scratch);
	map_free(&encoder->types, NULL);
	map_free(&encoder->frames, NULL);
	map_free(&encoder->nodes, NULL);
	map_free(&encoder->stacks, NULL);
	intern_free(&encoder->threads);
	intern_free(&encoder->strings);

	free(encoder);
}

static u64 add_next(struct map *map, u64 key)
{
	map_put_number(map, key, map->count + 1);
	return map->count;
}

static u64 define_type(struct encoder *encoder, const struct event_type *type)
{
	u64 number = map_get_number(&encoder->types, (uintptr_t)type);

	if (number)
		return number - 1;
	encoder->scratch.size = 0;
	description_put_type(&encoder->scratch, type);
	buffer_add_varint(&encoder->records, TAG_TYPE);
	buffer_add_sized(&encoder->records, encoder->scratch.data, encoder->scratch.size);
	encoder->types_sz += encoder->scratch.size;
	return add_next(&encoder->types, (uintptr_t)type) - 1;
}

static u32 add_thread(struct encoder *encoder, const struct encoded_thread *thread)
{
	bool added;
	u32 number = intern_add(&encoder->threads, thread, sizeof(*thread), &added);

	if (added) {
		buffer_add_varint(&encoder->records, TAG_THREAD);
		buffer_add_varint(&encoder->records, zigzag(thread->pid));
		buffer_add_varint(&encoder->records, zigzag(thread->tid));
		buffer_add_sized(&encoder->records, thread->comm, strnlen(thread->comm, COMM_SZ));
	}
	return number;
}

static u64 define_thread(struct encoder *encoder, const struct event *event)
{
	/* Each CPU's idle task has the tid 0. */
	struct recent_thread *recent = &encoder->recent[(u32)(event->tid ?: event->cpu) % RECENT_THREADS];
	struct encoded_thread *thread = &recent->thread;

	if (!recent->number || thread->tid != event->tid || thread->pid != event->pid ||
	    memcmp(thread->comm, event->comm, COMM_SZ) != 0) {
		thread->pid = event->pid;
		thread->tid = event->tid;
		memcpy(thread->comm, event->comm, COMM_SZ);
		recent->number = add_thread(encoder, thread) + 1;
	}
	return recent->number - 1;
}

/* From 1; 0 for NULL. */
static u64 define_string(struct encoder *encoder, const char *text)
{
	bool added;

	if (!text)
		return 0;
	u32 number = intern_add(&encoder->strings, text, strlen(text), &added);

	if (added) {
		buffer_add_varint(&encoder->records, TAG_STRING);
		buffer_add_sized(&encoder->records, text, strlen(text));
	}
	return number + 1;
}

static u64 define_frame(struct encoder *encoder, const struct frame *frame)
{
	u64 number = map_get_number(&encoder->frames, frame->id);

	if (number)
		return number - 1;
	u64 function = define_string(encoder, frame->function), file = define_string(encoder, frame->file);
	u64 source = define_string(encoder, frame->source), runtime = define_string(encoder, frame->runtime);
	u64 build_id = define_string(encoder, frame->build_id),
	    flags = frame->flags | (build_id ? FRAME_BUILD_ID_BIT : 0);
	const u64 words[] = { TAG_FRAME,     function,	  file,	 source,  runtime,
			      frame->offset, frame->line, flags, build_id };

	for (size_t i = 0; i < COUNT_OF(words) - !build_id; i++)
		buffer_add_varint(&encoder->records, words[i]);
	encoder->frames_text_sz += frame->text_sz;
	return add_next(&encoder->frames, frame->id) - 1;
}

/* How many frames, from the leaf, a reader will accept. */
static u32 storable_depth(const struct stack *stack)
{
	size_t text_sz = 0;
	u32 depth = 0;

	while (depth < MIN(stack->depth, STACK_DEPTH_MAX) &&
	       (text_sz += stack->frames[depth]->text_sz) <= STACK_TEXT_SZ_MAX)
		depth++;
	return depth;
}

/* Stacks form a tree, so those that share callers share nodes. Returns the leaf's, from 1, * 2 + cut. */
static u64 define_stack(struct encoder *encoder, const struct stack *stack)
{
	u64 word = map_get_number(&encoder->stacks, stack->id), node = 0;

	if (word)
		return word;
	u32 depth = storable_depth(stack);

	for (u32 i = depth; i--;) {
		u64 parent = node, frame = define_frame(encoder, stack->frames[i]);

		node = map_get_number(&encoder->nodes, (parent << 32) | frame);
		if (node)
			continue;
		node = add_next(&encoder->nodes, (parent << 32) | frame);
		buffer_add_varint(&encoder->records, TAG_NODE);
		buffer_add_varint(&encoder->records, node - 1 - parent);
		buffer_add_varint(&encoder->records, frame);
	}
	word = (node << 1) | (stack->cut || depth < stack->depth);
	if (node)
		map_put_number(&encoder->stacks, stack->id, word);
	return word;
}

/*
 * While an event is put together, its end is a pointer `at` that stays in a register, and the buffer's own
 * size is stale. This gives that pointer again, with room for `more` bytes.
 */
static inline char *room_at(struct buffer *out, char *at, size_t more)
{
	if (__builtin_expect((size_t)(out->data + out->capacity - at) > more, 1))
		return at;
	out->size = (size_t)(at - out->data);
	return buffer_room(out, more);
}

/* `step` is 1 where each value has a field of its own, and 0 for an array's elements. Returns their end. */
static char *put_values(struct buffer *out, char *at, const struct field *field, size_t step,
			const struct value *values, size_t count)
{
	at = room_at(out, at, count * VALUE_HEAD_SZ_MAX);
	for (; count--; values++, field += step) {
		struct value value = *values;
		enum field_type type = field->type;
		u32 member_count;

		*at++ = (char)(value.state | (value.cut ? VALUE_CUT_BIT : 0));
		if (value.state != VALUE_SET) {
			at = value.state == VALUE_ABSENT ? at : varint_put(at, value.u);
		} else if (!field_is_text(field) && !field_has_items(field)) {
			at = varint_put(at, type == FIELD_INT ? zigzag(value.i) : value.u);
		} else if (field_is_text(field)) {
			at = room_at(out, varint_put(at, value.size), value.size + count * VALUE_HEAD_SZ_MAX);
			at = value.size ? mempcpy(at, value.bytes, value.size) : at;
		} else {
			at = type == FIELD_ARRAY ? varint_put(at, value.size) : at;
			at = put_values(out, at, field_members(field, &member_count), type != FIELD_ARRAY,
					value.items, value.size);
			at = room_at(out, at, count * VALUE_HEAD_SZ_MAX);
		}
	}
	return at;
}

void encoder_add(struct encoder *encoder, const struct event *event)
{
	const struct event_type *type = event->type;
	const struct stack *stack = event->stack;
	struct chunk_header *header = &encoder->header;
	u64 type_number = define_type(encoder, type), thread = define_thread(encoder, event);
	u64 stack_word = stack ? define_stack(encoder, stack) : 0;
	char *at = buffer_room(&encoder->times, 20);

	at = varint_put(at, zigzag((s64)(event->ts - encoder->last_end_ns)));
	if (type->shape != SHAPE_INSTANT)
		at = varint_put(at, event->dur);
	encoder->times.size = (size_t)(at - encoder->times.data);
	encoder->last_end_ns = event->ts + (type->shape != SHAPE_INSTANT ? event->dur : 0);
	header->earliest_ns = header->event_count++ ? MIN(header->earliest_ns, event->ts) : event->ts;
	header->latest_ns = MAX(header->latest_ns, encoder->last_end_ns);

	at = varint_put(buffer_room(&encoder->records, 60), TAG_FIRST_EVENT + type_number);
	at = varint_put(at, (event->flags & ~EVENT_HAS_STACK) | (stack ? EVENT_HAS_STACK : 0));
	at = varint_put(varint_put(at, thread), (u32)event->cpu < CPU_COUNT_MAX ? (u32)event->cpu + 1 : 0);
	if (stack)
		at = varint_put(at, stack_word);
	if (type->ret.type != FIELD_NONE)
		at = put_values(&encoder->records, varint_put(at, event->error), &type->ret, 1, &event->ret,
				1);
	at = put_values(&encoder->records, at, type->fields, 1, event->args, type->field_count);
	encoder->records.size = (size_t)(at - encoder->records.data);
}

size_t encoder_size(const struct encoder *encoder)
{
	return encoder->times.size + encoder->records.size;
}

bool encoder_is_full(const struct encoder *encoder, size_t chunk_sz, size_t types_room_sz)
{
	return encoder_size(encoder) >= chunk_sz + MIN(encoder->types_sz, types_room_sz) ||
	       encoder->frames_text_sz > CHUNK_FRAMES_TEXT_SZ_MAX - STACK_TEXT_SZ_MAX;
}

static void start_chunk(struct encoder *encoder)
{
	encoder->times.size = encoder->records.size = 0;
	encoder->header = (struct chunk_header){ 0 };
	encoder->last_end_ns = encoder->frames_text_sz = encoder->types_sz = 0;
	memset(encoder->recent, 0, sizeof(encoder->recent));
	map_clear(&encoder->types);
	map_clear(&encoder->frames);
	map_clear(&encoder->nodes);
	map_clear(&encoder->stacks);
	intern_clear(&encoder->threads);
	intern_clear(&encoder->strings);
}

static void swap_buffers(struct buffer *a, struct buffer *b)
{
	struct buffer was = *a;

	*a = *b;
	*b = was;
}

void encoder_seal(struct encoder *encoder, const struct trace_info *info, unsigned chunk_flags,
		  struct plain_chunk *chunk)
{
	struct buffer *described = &encoder->scratch, *lead = &chunk->parts[PART_LEAD];

	described->size = lead->size = 0;
	description_put_info(described, info);
	buffer_add_sized(lead, described->data, described->size);
	buffer_add_varint(lead, encoder->times.size);
	swap_buffers(&encoder->times, &chunk->parts[PART_TIMES]);
	swap_buffers(&encoder->records, &chunk->parts[PART_RECORDS]);
	chunk->header = encoder->header;
	memcpy(chunk->header.magic, CHUNK_MAGIC, CHUNK_MAGIC_SZ);
	chunk->header.version = FORMAT_VERSION;
	chunk->header.flags = (u16)chunk_flags;
	start_chunk(encoder);
}
