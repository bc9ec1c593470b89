/* Random events, of random types, come back from a recording as they went in, whatever befalls the file. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/arena.h"
#include "store/encoder.h"
#include "store/format.h"
#include "store/reader.h"
#include "store/writer.h"

#include <cmocka.h>

#define TYPE_COUNT 8
#define SEEDS 50

struct sample {
	u64 state; /* of the generator */
	struct arena arena;
	struct event_type types[TYPE_COUNT];
	ARRAY(struct event) events;
	struct buffer file;
	ARRAY(size_t) chunk_ends;
	size_t chunk_events;
};

static const struct trace_info info = {
	.start_ns = 1000,
	.pair_ns = 2000,
	.wall_ns = 3000,
	.command_pid = 41,
	.cpu_count = 2,
	.sample_hz = 99,
	.clock = "clock",
	.host = "host",
	.kernel = "kernel",
	.machine = "machine",
	.target = "target",
};

/* Of any magnitude, so that every length of a varint comes up. */
static u64 any(struct sample *sample)
{
	sample->state = sample->state * 6364136223846793005ULL + 1442695040888963407ULL;
	return (sample->state ^ sample->state >> 31) >> (sample->state >> 58);
}

static u32 below(struct sample *sample, u32 limit)
{
	any(sample);
	return (u32)(sample->state >> 33) % limit;
}

static const char *any_word(struct sample *sample)
{
	static const char *const words[] = { NULL, "a", "main", "/usr/lib/libc.so.6",
					     "gr\xc3\xb6\xc3\x9f\xff\n" };

	return words[below(sample, COUNT_OF(words))];
}

static const struct field *any_fields(struct sample *sample, u32 count, int depth)
{
	static const struct name items[] = { NAME_BIT("ONE", 1), NAME_OF("MINUS", -1) };
	static const struct names names = { .prefix = "O", .rest = REST_OCTAL, NAMES_ITEMS(items) };
	struct field *fields = arena_new(&sample->arena, count, sizeof(*fields));

	for (struct field *field = fields; field < fields + count; field++) {
		*field = (struct field){
			.name = "name",
			.type = 1 + below(sample, depth < 3 ? FIELD_ARRAY : FIELD_FD),
			.flags = below(sample, 4096),
			.names = &names,
		};
		if (field->type > FIELD_FD) {
			field->member_count = field->type == FIELD_ARRAY ? 1 : below(sample, 4);
			field->members = any_fields(sample, field->member_count, depth + 1);
		}
	}
	return fields;
}

static struct value any_value(struct sample *sample, const struct field *field)
{
	struct value value = { .state = below(sample, 2) ? VALUE_SET : below(sample, 4) };

	if (value.state == VALUE_ABSENT)
		return value;
	value.cut = !below(sample, 4);
	if (value.state != VALUE_SET || field->type < FIELD_STRING) {
		value.u = below(sample, 2) ? any(sample) : -any(sample);
	} else if (field_is_text(field)) {
		char *bytes = arena_alloc(&sample->arena, value.size = below(sample, 200));

		for (u32 i = 0; i < value.size; i++)
			bytes[i] = (char)below(sample, 256);
		value.bytes = bytes;
	} else {
		const struct field *members = field_members(field, &value.size);

		value.size = field->type == FIELD_ARRAY ? below(sample, 4) : value.size;
		struct value *items = arena_new(&sample->arena, value.size, sizeof(*items));

		for (u32 i = 0; i < value.size; i++)
			items[i] = any_value(sample, &members[field->type == FIELD_ARRAY ? 0 : i]);
		value.items = items;
	}
	return value;
}

static const struct stack *any_stack(struct sample *sample)
{
	struct stack *stack = arena_new(&sample->arena, 1, sizeof(*stack));
	const struct frame **frames = arena_new(&sample->arena, 6, sizeof(*frames));

	*stack = (struct stack){ .frames = frames, .depth = below(sample, 6), .cut = below(sample, 2) };
	for (u32 i = 0; i < stack->depth; i++) {
		struct frame *frame = arena_new(&sample->arena, 1, sizeof(*frame));

		frame->function = any_word(sample);
		frame->file = any_word(sample);
		frame->source = any_word(sample);
		frame->build_id = any_word(sample);
		frame->offset = any(sample);
		frame->flags = below(sample, 4);
		frame_seal(frame);
		frames[i] = frame;
	}
	stack_seal(stack);
	return stack;
}

static struct event any_event(struct sample *sample)
{
	const struct event_type *type = &sample->types[below(sample, TYPE_COUNT)];
	struct value *args = arena_new(&sample->arena, type->field_count, sizeof(*args));
	struct event event = { .type = type, .args = args };

	event.ts = any(sample) >> 1;
	event.dur = type->shape == SHAPE_INSTANT ? 0 : any(sample) >> 1;
	event.cpu = (s32)below(sample, 300) - 1;
	event.pid = (s32)below(sample, 3) - 1;
	event.tid = (s32)any(sample);
	event.flags = below(sample, 16) * EVENT_LATE;
	memset(event.comm, 'a' + (int)below(sample, 2), below(sample, COMM_SZ + 1));
	for (u32 i = 0; i < type->field_count; i++)
		args[i] = any_value(sample, &type->fields[i]);
	if (type->ret.type) {
		event.ret = any_value(sample, &type->ret);
		event.error = below(sample, 600);
	}
	event.stack = below(sample, 3) ? NULL : any_stack(sample);
	return event;
}

static void sample_make(struct sample *sample, u64 seed, size_t chunk_count, size_t chunk_events)
{
	struct encoder *encoder = encoder_new();
	struct packer *packer = packer_new();
	struct error err;

	*sample = (struct sample){ .state = seed, .chunk_events = chunk_events };
	for (struct event_type *type = sample->types; type < sample->types + TYPE_COUNT; type++) {
		*type = (struct event_type){ .name = "group:event",
					     .shape = below(sample, SHAPE_LOSS),
					     .ret.name = "ret" };
		type->field_count = below(sample, 6);
		type->fields = any_fields(sample, type->field_count, 0);
		if (below(sample, 2))
			type->ret = *any_fields(sample, 1, 0);
	}
	while (chunk_count--) {
		for (size_t i = 0; i < chunk_events; i++) {
			array_push(&sample->events, any_event(sample));
			encoder_add(encoder, &sample->events.items[sample->events.count - 1]);
		}
		encoder_seal(encoder, &info, chunk_count ? 0 : CHUNK_LAST, packer_chunk(packer));
		packer_begin(packer, chunk_count % 2);
		assert_int_equal(packer_finish(packer, &sample->file, &err), 0);
		array_push(&sample->chunk_ends, sample->file.size);
	}
	packer_free(packer);
	encoder_free(encoder);
}

static void sample_free(struct sample *sample)
{
	arena_free(&sample->arena);
	buffer_free(&sample->file);
	free(sample->events.items);
	free(sample->chunk_ends.items);
}

static void compare_values(const struct field *field, const struct value *got, const struct value *put)
{
	u32 count;

	assert_int_equal(got->state, put->state);
	assert_int_equal(got->cut, put->cut);
	assert_int_equal(got->size, put->size);
	if (put->state != VALUE_SET || field->type < FIELD_STRING)
		assert_int_equal(got->u, put->u);
	else if (field_is_text(field))
		assert_memory_equal(got->bytes, put->bytes, put->size);
	else
		for (u32 i = 0; i < put->size; i++)
			compare_values(&field_members(field, &count)[field->type == FIELD_ARRAY ? 0 : i],
				       &got->items[i], &put->items[i]);
}

static void compare_events(const struct event *got, const struct event *put)
{
	assert_memory_equal(&got->ts, &put->ts, offsetof(struct event, args) - offsetof(struct event, ts));
	assert_int_equal(got->error, put->error);
	assert_int_equal(got->type->field_count, put->type->field_count);
	compare_values(&got->type->ret, &got->ret, &put->ret);
	for (u32 i = 0; i < put->type->field_count; i++) {
		assert_int_equal(got->type->fields[i].flags, put->type->fields[i].flags);
		compare_values(&got->type->fields[i], &got->args[i], &put->args[i]);
	}
	assert_int_equal(!got->stack, !put->stack);
	if (got->stack && put->stack) {
		assert_int_equal(got->stack->id, put->stack->id);
		assert_int_equal(got->stack->depth, put->stack->depth);
		assert_int_equal(got->stack->cut, put->stack->cut);
	}
}

/*
 * Reads the first `size` bytes, which must give the first `count` chunks, with a loss in place of `damaged`.
 */
static struct reader_report expect_chunks(const struct sample *sample, size_t size, size_t count,
					  size_t damaged)
{
	int fd = memfd_create("recording", 0);
	struct error err;
	struct event event;

	assert_int_equal(pwrite(fd, sample->file.data, size, 0), size);
	struct reader *reader = reader_new(fd, "recording");

	assert_non_null(reader_begin(reader, &err));
	for (size_t i = 0; i < count * sample->chunk_events; i++) {
		assert_int_equal(reader_next(reader, &event, &err), 1);
		if (i / sample->chunk_events == damaged) {
			assert_int_equal(event.type->shape, SHAPE_LOSS);
			i += sample->chunk_events - 1;
		} else {
			compare_events(&event, &sample->events.items[i]);
		}
	}
	assert_int_equal(reader_next(reader, &event, &err), 0);
	struct reader_report report = *reader_report(reader);

	reader_free(reader);
	close(fd);
	return report;
}

static void events_come_back(void **unused)
{
	for (u64 seed = 0; seed < SEEDS; seed++) {
		struct sample sample;

		sample_make(&sample, seed, 3, 200);
		assert_false(expect_chunks(&sample, sample.file.size, 3, SIZE_MAX).cut);
		sample_free(&sample);
	}
}

static void a_cut_at_any_byte_keeps_every_whole_chunk(void **unused)
{
	struct sample sample;

	sample_make(&sample, 1, 3, 2);
	for (size_t size = 0, whole = 0; size < sample.file.size; size++) {
		whole += size == sample.chunk_ends.items[whole];
		assert_true(expect_chunks(&sample, size, whole, SIZE_MAX).cut);
	}
	sample_free(&sample);
}

static void damage_at_any_byte_costs_one_chunk(void **unused)
{
	struct sample sample;

	sample_make(&sample, 2, 3, 2);
	for (size_t at = 0, chunk = 0; at < sample.file.size; at++) {
		chunk += at == sample.chunk_ends.items[chunk];
		sample.file.data[at] ^= 0x10;
		assert_int_equal(expect_chunks(&sample, sample.file.size, 3, chunk).damaged_count, 1);
		sample.file.data[at] ^= 0x10;
	}
	sample_free(&sample);
}

/* Each event has a stack of frames that no other has. Returns how deep the reader finds them. */
static u32 stored_depth(u32 depth, size_t name_sz, u32 event_count)
{
	static const struct event_type type = { .name = "cpu:sample", .shape = SHAPE_SAMPLE };
	char *name = memset(memory_new(name_sz + 1, 1), 'f', name_sz);
	struct frame *frames = memory_new(depth, sizeof(*frames));
	const struct frame **list = memory_new(depth, sizeof(*list));
	struct stack stack = { .frames = list, .depth = depth };
	struct event event = { .type = &type, .stack = &stack };
	int fd = memfd_create("recording", 0);
	struct sink *writer = writer_new(fd, "recording");
	struct reader *reader = reader_new(fd, "recording");
	struct error err;
	u32 found = 0;

	assert_int_equal(sink_start(writer, &info, &err), 0);
	for (u32 i = 0; i < event_count; i++) {
		for (u32 at = 0; at < depth; at++) {
			frames[at] = (struct frame){ .function = name, .offset = at, .line = i };
			frame_seal(&frames[at]);
			list[at] = &frames[at];
		}
		stack_seal(&stack);
		assert_int_equal(writer->event(writer, &event, &err), 0);
	}
	assert_int_equal(sink_finish(writer, &err), 0);
	assert_non_null(reader_begin(reader, &err));
	for (u32 i = 0; i < event_count; i++) {
		assert_int_equal(reader_next(reader, &event, &err), 1);
		assert_non_null(event.stack);
		assert_int_equal(event.stack->frames[0]->offset, 0);
		found = event.stack->depth;
		assert_int_equal(event.stack->cut, found < depth);
	}
	reader_free(reader);
	sink_free(writer);
	close(fd);
	free(list);
	free(frames);
	free(name);
	return found;
}

static void the_writer_keeps_within_the_limits(void **unused)
{
	assert_int_equal(stored_depth(STACK_DEPTH_MAX, 1024, 1), STACK_DEPTH_MAX);
	assert_int_equal(stored_depth(STACK_DEPTH_MAX + 1, 1, 1), STACK_DEPTH_MAX);
	assert_int_equal(stored_depth(9, 1 << 20, 1), 8);
	assert_int_equal(stored_depth(8, 1 << 20, CHUNK_FRAMES_TEXT_SZ_MAX / STACK_TEXT_SZ_MAX + 1), 8);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(events_come_back),
		cmocka_unit_test(a_cut_at_any_byte_keeps_every_whole_chunk),
		cmocka_unit_test(damage_at_any_byte_costs_one_chunk),
		cmocka_unit_test(the_writer_keeps_within_the_limits),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
