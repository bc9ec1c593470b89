/* Rings, the drain, the spool and the merge, with a made-up kernel and clock. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "../replay/fake_ring.h"
#include "base/clock.h"
#include "base/hash.h"

#define KB ((size_t)1 << 10)
#define MB ((size_t)1 << 20)

struct engine {
	struct fake_ring kernel;
	struct ring *ring;
	struct spool *spool;
	struct drain *drain;
	struct merge *merge;
	ARRAY(u64) taken_ms;
};

static u64 present_ms;

/* The drain's horizon is then `present_ms`. */
int clock_gettime(clockid_t clock,
		  struct timespec *now) /* NOLINT(readability-inconsistent-declaration-parameter-name) */
{
	u64 ns = present_ms * NS_PER_MS + DRAIN_WINDOW_NS;

	*now = (struct timespec){ .tv_sec = (time_t)(ns / NS_PER_S), .tv_nsec = (long)(ns % NS_PER_S) };
	return 0;
}

/* Every word of a record is its time. */
static int take(void *owner, const void *record, size_t size, struct error *err)
{
	const u64 *words = record;

	for (size_t i = 0; i < size / sizeof(u64); i++)
		assert_int_equal(words[i], words[0]);
	array_push(&((struct engine *)owner)->taken_ms, words[0] / NS_PER_MS);
	return 0;
}

static void start(struct engine *engine, u32 cpu_count, u64 buffer_sz)
{
	struct ring_layout layout =
		ring_lay_out(&(struct ring_needs){ .cpu_sz = 4 * KB }, cpu_count, buffer_sz);
	struct error err;

	*engine = (struct engine){ .kernel = fake_ring_new(&layout),
				   .spool = spool_new(buffer_sz),
				   .merge = merge_new() };
	engine->drain = drain_new(engine->spool);
	engine->ring =
		ring_open(engine->kernel.fd, &layout, engine->drain, engine->merge, take, engine, &err);
	assert_non_null(engine->ring);
	present_ms = 0;
}

static void finish(struct engine *engine)
{
	drain_free(engine->drain);
	spool_free(engine->spool);
	merge_free(engine->merge);
	ring_free(engine->ring);
	fake_ring_free(&engine->kernel);
	free(engine->taken_ms.items);
}

/* NULL if there is no room. */
static struct ring_header *produce(struct engine *engine, u32 cpu, u64 time_ms, enum ring_state state)
{
	u32 words = 1 + (u32)(hash_mix(0, time_ms) % 40);
	struct ring_header *header = fake_ring_reserve(&engine->kernel, cpu, words * sizeof(u64));

	if (!header)
		return NULL;
	assert_int_equal(header->state, RING_OPEN);
	for (u32 i = 0; i < words; i++)
		((u64 *)(header + 1))[i] = time_ms * NS_PER_MS;
	header->state = state;
	return header;
}

static void decode(struct engine *engine, size_t batch_count)
{
	struct batch *batch;
	struct error err;

	while (batch_count--) {
		assert_int_equal(spool_pop(engine->spool, &batch, &err), 0);
		if (!batch)
			return;
		drain_split(batch);
		merge_hold(engine->merge, batch);
		assert_int_equal(merge_run(engine->merge, batch->horizon_ns, &err), 0);
	}
}

static void run_until(struct engine *engine, u64 horizon_ms, size_t expected_count)
{
	present_ms = horizon_ms;
	drain_sweep(engine->drain);
	decode(engine, SIZE_MAX);
	assert_int_equal(engine->taken_ms.count, expected_count);
}

static void assert_counted_up(const struct engine *engine)
{
	for (size_t i = 0; i < engine->taken_ms.count; i++)
		assert_int_equal(engine->taken_ms.items[i], i + 1);
}

static void nothing_overtakes_what_an_unwritten_record_hides(void **state)
{
	struct engine engine;

	start(&engine, 2, 8 * KB);
	produce(&engine, 1, 5, RING_COMMITTED);
	run_until(&engine, 10, 1);
	struct ring_header *first = produce(&engine, 0, 40, RING_OPEN),
			   *second = produce(&engine, 0, 45, RING_OPEN);

	produce(&engine, 0, 50, RING_COMMITTED);
	produce(&engine, 1, 60, RING_COMMITTED);
	run_until(&engine, 100, 1);
	first->state = RING_COMMITTED;
	run_until(&engine, 110, 1);
	second->state = RING_COMMITTED;
	run_until(&engine, 120, 5);
	assert_memory_equal(engine.taken_ms.items, ((u64[]){ 5, 40, 45, 50, 60 }), 5 * sizeof(u64));

	/* But one that is never finished holds the others up for only a second. */
	produce(&engine, 0, 200, RING_OPEN);
	produce(&engine, 1, 210, RING_COMMITTED);
	run_until(&engine, 1200, 5);
	run_until(&engine, 1220, 6);
	finish(&engine);
}

static void many_shards_give_one_order(void **state)
{
	struct engine engine;

	start(&engine, 256, MB);
	assert_int_equal(engine.kernel.layout.shape.shard_mask, 255);
	for (u64 pair = 0; pair < 20000; pair++) {
		u32 cpu = (u32)hash_mix(1, pair);

		assert_non_null(produce(&engine, cpu, 2 * pair + 2, RING_COMMITTED));
		assert_non_null(produce(&engine, cpu + (u32)(pair % 2), 2 * pair + 1, RING_COMMITTED));
		if (pair % 100 == 99)
			run_until(&engine, 2 * pair - 50, 2 * pair - 50);
	}
	run_until(&engine, 40000, 40000);
	assert_counted_up(&engine);
	finish(&engine);
}

/* Returns how many bytes the spool holds once it has `least_sz`, and a record has found no room. */
static u64 fill_up(struct engine *engine, u64 least_sz)
{
	for (;;) {
		while (produce(engine, 0, present_ms + 1, RING_COMMITTED))
			if (++present_ms % 5 == 0)
				drain_sweep(engine->drain);
		if (spool_size(engine->spool) >= least_sz)
			return spool_size(engine->spool);
		/* For the thread that writes the file. */
		usleep(100);
		drain_sweep(engine->drain);
	}
}

static void the_spool_is_bounded_and_keeps_order_around_its_file(void **state)
{
	struct engine engine;

	start(&engine, 1, 4 * KB);
	for (int lap = 0; lap < 10; lap++) {
		assert_true(fill_up(&engine, 64 * (4 * KB)) <= (64 + 8) * (4 * KB));
		decode(&engine, 100);
		drain_sweep(engine.drain);
	}
	assert_null(spool_trouble(engine.spool));
	drain_finish(engine.drain);
	decode(&engine, SIZE_MAX);
	assert_int_equal(engine.taken_ms.count, present_ms);
	assert_counted_up(&engine);
	finish(&engine);
}

static void without_a_file_memory_still_serves(void **state)
{
	struct engine engine;

	setenv("TMPDIR", "/no/such/directory", true);
	start(&engine, 1, 4 * KB);
	assert_true(fill_up(&engine, 7 * (4 * KB)) <= 8 * (4 * KB));
	while (!spool_trouble(engine.spool))
		usleep(100);
	assert_non_null(strstr(spool_trouble(engine.spool), "/no/such/directory"));
	drain_finish(engine.drain);
	decode(&engine, SIZE_MAX);
	assert_int_equal(engine.taken_ms.count, present_ms);
	assert_counted_up(&engine);
	finish(&engine);
	unsetenv("TMPDIR");
}

static void assert_shape(struct ring_needs needs, u32 cpu_count, u64 wanted_sz, u32 shard_count, size_t size)
{
	struct ring_shape shape = ring_lay_out(&needs, cpu_count, wanted_sz).shape;

	assert_int_equal(shape.shard_mask + 1, shard_count);
	assert_int_equal(shape.size, size);
}

static void rings_are_sized_for_the_machine(void **state)
{
	struct ring_needs calls = { .cpu_sz = 4 * MB }, stacks = { .cpu_sz = 16 * MB, .record_sz = 5 * MB };

	assert_shape(calls, 2, 0, 2, 4 * MB);
	assert_shape(calls, 24, 0, 32, 4 * MB);
	assert_shape(calls, 256, 0, 256, 512 * KB);
	assert_shape(stacks, 2, 0, 1, 32 * MB);
	assert_shape(stacks, 256, 0, 8, 32 * MB);
	assert_shape(calls, 256, 1, 1, (size_t)getpagesize());
	assert_shape(calls, 256, 60 * MB, 16, 4 * MB);
	assert_shape(calls, 2, 1024 * MB, 2, 256 * MB);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(nothing_overtakes_what_an_unwritten_record_hides),
		cmocka_unit_test(many_shards_give_one_order),
		cmocka_unit_test(the_spool_is_bounded_and_keeps_order_around_its_file),
		cmocka_unit_test(without_a_file_memory_still_serves),

		cmocka_unit_test(rings_are_sized_for_the_machine),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
