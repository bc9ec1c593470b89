/*
 * The recording target's mutator. A changed byte mostly makes the rest of a chunk malformed, so most
 * changes are made to decoded events instead, and yield a sound chunk that says something unexpected.
 */
#include <zstd.h>

#include "base/arena.h"
#include "base/hash.h"
#include "fuzz.h"
#include "store/decoder.h"
#include "store/encoder.h"
#include "store/format.h"

#define ONE_OF(twist, ...) \
	((const u64[]){ __VA_ARGS__ })[below(twist, COUNT_OF(((const u64[]){ __VA_ARGS__ })))]

struct twist {
	u64 state;
	struct arena arena;
	const struct event_type *old_type;
	struct event_type new_type;
	u32 field_at; /* of the one that differs; the count of fields stands for the result */
};

static u32 below(struct twist *twist, size_t limit)
{
	twist->state = hash_mix(twist->state, 1);
	return (u32)(twist->state % limit);
}

static u64 any_number(struct twist *twist, u64 near)
{
	return ONE_OF(twist, 0, 1, near + 1, near - 1, near * 2, near + 1000000000, below(twist, 70),
		      UINT16_MAX - 2, INT32_MAX, UINT32_MAX, INT64_MAX, (u64)INT64_MIN, UINT64_MAX);
}

static struct value any_value(struct twist *twist, const struct field *field, unsigned depth)
{
	static const char text[] = "\033[2J\"<a>\\,;\n\xff\xc3\xa9%s";
	struct value value = { .state = below(twist, 2) && depth < 3 ? VALUE_SET : below(twist, 4),
			       .cut = !below(twist, 8) };

	if (value.state != VALUE_SET || field->type < FIELD_STRING) {
		value.u = any_number(twist, 10);
	} else if (field_is_text(field)) {
		value.bytes = text;
		value.size = below(twist, sizeof(text) + 1);
	} else {
		const struct field *members = field_members(field, &value.size);
		bool is_array = field->type == FIELD_ARRAY;

		value.size = is_array ? below(twist, 3) : value.size;
		struct value *items = arena_new(&twist->arena, value.size, sizeof(*items));

		for (u32 i = 0; i < value.size; i++)
			items[i] = any_value(twist, &members[is_array ? 0 : i], depth + 1);
		value.items = items;
	}
	return value;
}

static void *copy_of(struct twist *twist, const void *items, size_t count, size_t item_sz)
{
	return arena_copy(&twist->arena, items, count * item_sz);
}

static void twist_field(struct twist *twist, struct field *field)
{
	static const struct names none = { 0 };
	static const struct field plain = { .name = "plain", .type = FIELD_INT };

	if (field->member_count && below(twist, 2)) {
		struct field *members = copy_of(twist, field->members, field->member_count, sizeof(*members));

		field->members = members;
		twist_field(twist, &members[below(twist, field->member_count)]);
	} else if (!below(twist, 4)) {
		field->flags ^= 1U << below(twist, 12);
	} else if (!below(twist, 4)) {
		field->name = below(twist, 2) ? "" : "<a b='&'>";
	} else {
		field->type = below(twist, FIELD_TYPE_COUNT);
		field->names = field->names || field->type != FIELD_NAMES ? field->names : &none;
		field->members = field->member_count ? field->members : &plain;
		field->member_count = field->type == FIELD_ARRAY ? 1 : below(twist, 2);
	}
}

static void twist_type(struct twist *twist, const struct event_type *old)
{
	struct event_type *type = &twist->new_type;
	struct field *fields = copy_of(twist, old->fields, old->field_count, sizeof(*fields));

	*type = *old;
	type->fields = fields;
	twist->old_type = old;
	twist->field_at = below(twist, old->field_count + 1);
	if (!below(twist, 6))
		type->shape = below(twist, SHAPE_COUNT);
	else if (!below(twist, 6))
		type->field_count = twist->field_at;
	else if (!below(twist, 12))
		type->name = arena_copy(&twist->arena, old->name,
					strcspn(old->name, ":") + !!strchr(old->name, ':'));
	else
		twist_field(twist,
			    twist->field_at < type->field_count ? &fields[twist->field_at] : &type->ret);
}

static void set_any_value(struct twist *twist, struct event *event, u32 at)
{
	const struct event_type *type = event->type;
	struct value *args = copy_of(twist, event->args, type->field_count, sizeof(*args));

	event->args = args;
	if (at < type->field_count)
		args[at] = any_value(twist, &type->fields[at], 0);
	else
		event->ret = any_value(twist, &type->ret, 0);
}

static void twist_event(struct twist *twist, struct event *event)
{
	u64 *times[] = { &event->ts, &event->dur };
	s32 *ids[] = { &event->pid, &event->tid, &event->cpu };
	u64 *time = times[below(twist, COUNT_OF(times))];
	s32 *id = ids[below(twist, COUNT_OF(ids))];

	if (!below(twist, 4))
		*time = any_number(twist, *time);
	else if (!below(twist, 3))
		*id = (s32)any_number(twist, (u64)*id);
	else if (!below(twist, 3))
		event->flags ^= (u32)ONE_OF(twist, EVENT_UNFINISHED, EVENT_BEGAN_EARLIER, EVENT_NO_TASK);
	else if (!below(twist, 6))
		event->stack = event->stack ? NULL : arena_new(&twist->arena, 1, sizeof(struct stack));
	else
		set_any_value(twist, event, below(twist, event->type->field_count + 1));
}

/* Returns the facts of the chunk, or NULL if it has no event. */
static const struct trace_info *copy_twisted(struct twist *twist, struct decoder *decoder, const u8 *data,
					     size_t size, struct encoder *encoder)
{
	const struct trace_info *info = decoder_begin(decoder, data, size);
	struct event event;
	u32 count = 0;

	while (info && decoder_next(decoder, &event) > 0)
		count++;
	if (!count)
		return NULL;
	u32 chosen = below(twist, count), dropped = below(twist, 5) ? 0 : below(twist, count - chosen + 1);
	/* A few events run faster than many. */
	u32 reach = below(twist, 4) ? 1 + below(twist, 12) : count;

	info = decoder_begin(decoder, data, size);
	for (u32 at = 0; decoder_next(decoder, &event) > 0; at++) {
		if (at - chosen < dropped || MAX(at, chosen) - MIN(at, chosen) > reach)
			continue;
		if (at == chosen && !below(twist, 4))
			encoder_add(encoder, &event);
		if (at == chosen && below(twist, 2))
			twist_event(twist, &event);
		else if (at == chosen)
			twist_type(twist, event.type);
		if (event.type == twist->old_type) {
			event.type = &twist->new_type;
			set_any_value(twist, &event, twist->field_at);
		}
		encoder_add(encoder, &event);
	}
	return info;
}

static int seal(struct encoder *encoder, const struct trace_info *info, struct buffer *chunk,
		struct error *err)
{
	struct packer *packer = packer_new();

	encoder_seal(encoder, info, 0, packer_chunk(packer));
	packer_begin(packer, false);
	int failed = packer_finish(packer, chunk, err);

	packer_free(packer);
	return failed;
}

size_t LLVMFuzzerCustomMutator(u8 *data, size_t size, size_t room, unsigned seed)
{
	struct twist twist = { .state = seed };
	struct decoder *decoder = decoder_new();
	struct encoder *encoder = encoder_new();
	const struct trace_info *info = seed % 4 ? copy_twisted(&twist, decoder, data, size, encoder) : NULL;
	struct buffer chunk = { 0 };
	struct error err;

	if (info && !seal(encoder, info, &chunk, &err) &&
	    ((struct chunk_header *)chunk.data)->unpacked_sz <= room)
		size = ZSTD_decompress(data, room, chunk.data + sizeof(struct chunk_header),
				       chunk.size - sizeof(struct chunk_header));
	else
		size = LLVMFuzzerMutate(data, size, room);
	buffer_free(&chunk);
	arena_free(&twist.arena);
	encoder_free(encoder);
	decoder_free(decoder);
	return size;
}
