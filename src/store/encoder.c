/*
 * Times go in a stream of their own. They are the only part of most events that never repeats, and
 * without them zstd finds matches that span many events.
 */
#include "store/encoder.h"

#include <stdlib.h>
#include <zstd.h>

#include "base/intern.h"
#include "store/description.h"
#include "store/format.h"

struct encoded_thread {
	s32 pid, tid;
	char comm[COMM_SZ];
};

struct encoder {
	struct buffer times, records, scratch;
	struct chunk_header header;
	u64 last_end_ns;
	size_t frames_text_sz;
	struct encoded_thread last_thread;
	u32 last_thread_number; /* from 1; 0 before the first */
	/* What this chunk has defined. The maps hold numbers from 1. */
	struct map types, frames, nodes, stacks;
	struct intern threads, strings;
	ZSTD_CCtx *zstd;
};

struct encoder *encoder_new(void)
{
	struct encoder *encoder = NEW(struct encoder);

	encoder->zstd = ZSTD_createCCtx();
	if (!encoder->zstd)
		abort();
	ZSTD_CCtx_setParameter(encoder->zstd, ZSTD_c_compressionLevel, 1);
	return encoder;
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
	ZSTD_freeCCtx(encoder->zstd);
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
	return add_next(&encoder->types, (uintptr_t)type) - 1;
}

static u64 define_thread(struct encoder *encoder, const struct event *event)
{
	struct encoded_thread thread = { .pid = event->pid, .tid = event->tid };
	bool added;

	memcpy(thread.comm, event->comm, COMM_SZ);
	if (encoder->last_thread_number && !memcmp(&thread, &encoder->last_thread, sizeof(thread)))
		return encoder->last_thread_number - 1;
	u32 number = intern_add(&encoder->threads, &thread, sizeof(thread), &added);

	if (added) {
		buffer_add_varint(&encoder->records, TAG_THREAD);
		buffer_add_varint(&encoder->records, zigzag(thread.pid));
		buffer_add_varint(&encoder->records, zigzag(thread.tid));
		buffer_add_sized(&encoder->records, thread.comm, strnlen(thread.comm, COMM_SZ));
	}
	encoder->last_thread = thread;
	encoder->last_thread_number = number + 1;
	return number;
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

/* `step` is 1 where each value has a field of its own, and 0 for an array's elements. */
static void put_values(struct buffer *out, const struct field *field, size_t step, const struct value *value,
		       size_t count)
{
	for (; count--; value++, field += step) {
		char *at = buffer_room(out, 11);
		bool set = value->state == VALUE_SET;
		u32 member_count;

		*at++ = (char)(value->state | (value->cut ? VALUE_CUT_BIT : 0));
		if (set && field->type == FIELD_INT)
			at = varint_put(at, zigzag(value->i));
		else if (set && (field_is_text(field) || field->type == FIELD_ARRAY))
			at = varint_put(at, value->size);
		else if (set ? !field_has_items(field) : value->state != VALUE_ABSENT)
			at = varint_put(at, value->u);
		out->size = (size_t)(at - out->data);
		if (set && field_is_text(field))
			buffer_add(out, value->bytes, value->size);
		else if (set && field_has_items(field))
			put_values(out, field_members(field, &member_count), field->type != FIELD_ARRAY,
				   value->items, value->size);
	}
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
		at = varint_put(at, event->error);
	encoder->records.size = (size_t)(at - encoder->records.data);
	put_values(&encoder->records, &type->ret, 1, &event->ret, type->ret.type != FIELD_NONE);
	put_values(&encoder->records, type->fields, 1, event->args, type->field_count);
}

size_t encoder_size(const struct encoder *encoder)
{
	return encoder->times.size + encoder->records.size;
}

bool encoder_is_full(const struct encoder *encoder, size_t chunk_sz)
{
	return encoder_size(encoder) >= chunk_sz ||
	       encoder->frames_text_sz > CHUNK_FRAMES_TEXT_SZ_MAX - STACK_TEXT_SZ_MAX;
}

/* Each part ends a zstd block, so that it gets entropy tables of its own. */
static int compress_part(ZSTD_CCtx *zstd, const struct buffer *part, ZSTD_EndDirective end,
			 struct buffer *out, struct error *err)
{
	ZSTD_inBuffer from = { .src = part->data, .size = part->size, .pos = 0 };
	size_t left;

	do {
		ZSTD_outBuffer to = { .dst = buffer_room(out, ZSTD_CStreamOutSize()),
				      .size = ZSTD_CStreamOutSize(),
				      .pos = 0 };

		left = ZSTD_compressStream2(zstd, &to, &from, end);
		if (ZSTD_isError(left))
			return error_set(err, "cannot compress a chunk: %s", ZSTD_getErrorName(left));
		out->size += to.pos;
	} while (left);
	return 0;
}

static void start_chunk(struct encoder *encoder)
{
	encoder->times.size = encoder->records.size = 0;
	encoder->header = (struct chunk_header){ 0 };
	encoder->last_end_ns = encoder->frames_text_sz = 0;
	encoder->last_thread_number = 0;
	map_clear(&encoder->types);
	map_clear(&encoder->frames);
	map_clear(&encoder->nodes);
	map_clear(&encoder->stacks);
	intern_clear(&encoder->threads);
	intern_clear(&encoder->strings);
}

int encoder_seal(struct encoder *encoder, const struct trace_info *info, unsigned chunk_flags,
		 struct buffer *out, struct error *err)
{
	struct chunk_header *header = &encoder->header;
	struct buffer described = { 0 }, *lead = &encoder->scratch;
	size_t header_at = out->size, packed_at = header_at + sizeof(*header);

	description_put_info(&described, info);
	lead->size = 0;
	buffer_add_sized(lead, described.data, described.size);
	buffer_add_varint(lead, encoder->times.size);
	buffer_free(&described);

	buffer_add(out, header, sizeof(*header));
	if (compress_part(encoder->zstd, lead, ZSTD_e_flush, out, err) ||
	    compress_part(encoder->zstd, &encoder->times, ZSTD_e_flush, out, err) ||
	    compress_part(encoder->zstd, &encoder->records, ZSTD_e_end, out, err))
		return -1;
	memcpy(header->magic, CHUNK_MAGIC, CHUNK_MAGIC_SZ);
	header->version = FORMAT_VERSION;
	header->flags = (u16)chunk_flags;
	header->packed_sz = (u32)(out->size - packed_at);
	header->unpacked_sz = (u32)(lead->size + encoder_size(encoder));
	header->packed_crc = chunk_packed_crc(out->data + packed_at, header->packed_sz);
	header->header_crc = chunk_header_crc(header);
	memcpy(out->data + header_at, header, sizeof(*header));
	start_chunk(encoder);
	return 0;
}
