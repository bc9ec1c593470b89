/* The merge of rings whose producers are preempted in the middle of a record. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>
#include <linux/bpf.h>

#include "base/clock.h"
#include "bpf/records.h"
#include "capture/merge.h"

#define RING_SZ ((size_t)4096)

static u64 taken_ms[8];
static size_t taken_count;

static int take(void *owner, const void *record, size_t size, struct error *err)
{
	taken_ms[taken_count++] = ((const struct record_head *)record)->time_ns / NS_PER_MS;
	return 0;
}

/* Returns the producer's page, which the data follows. */
static u64 *add_ring(struct merge *merge)
{
	size_t page_sz = getpagesize(), size = 2 * (page_sz + RING_SZ);
	int fd = memfd_create("ring", MFD_CLOEXEC);
	struct error err;

	assert_int_equal(ftruncate(fd, (off_t)size), 0);
	assert_int_equal(merge_add_ring(merge, fd, RING_SZ, sizeof(struct record_head), take, NULL, &err), 0);
	char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	close(fd);
	return (u64 *)(memory + page_sz);
}

/* Returns the record's header. */
static u32 *produce(u64 *producer, u64 time_ms, u32 flags)
{
	char *place = (char *)producer + getpagesize() + *producer;

	*(u32 *)place = sizeof(struct record_head) | flags;
	((struct record_head *)(place + BPF_RINGBUF_HDR_SZ))->time_ns = time_ms * NS_PER_MS;
	*producer += BPF_RINGBUF_HDR_SZ + sizeof(struct record_head);
	return (u32 *)place;
}

static void run_until(struct merge *merge, u64 horizon_ms, size_t expected_count)
{
	struct error err;

	assert_int_equal(merge_run(merge, horizon_ms * NS_PER_MS, &err), 0);
	assert_int_equal(taken_count, expected_count);
}

static void nothing_overtakes_what_an_unwritten_record_hides(void **state)
{
	struct merge *merge = merge_new();
	u64 *stacks = add_ring(merge), *calls = add_ring(merge);

	produce(calls, 5, 0);
	run_until(merge, 10, 1);
	u32 *first = produce(stacks, 40, BPF_RINGBUF_BUSY_BIT),
	    *second = produce(stacks, 45, BPF_RINGBUF_BUSY_BIT);

	produce(stacks, 50, 0);
	produce(calls, 60, 0);
	run_until(merge, 100, 1);
	*first &= ~BPF_RINGBUF_BUSY_BIT;
	run_until(merge, 110, 1);
	*second &= ~BPF_RINGBUF_BUSY_BIT;
	run_until(merge, 120, 5);
	assert_memory_equal(taken_ms, ((u64[]){ 5, 40, 45, 50, 60 }), 5 * sizeof(u64));

	/* But one that is never finished holds the others up for only a second. */
	produce(stacks, 200, BPF_RINGBUF_BUSY_BIT);
	produce(calls, 210, 0);
	run_until(merge, 1200, 5);
	run_until(merge, 1220, 6);
	merge_free(merge);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(
		nothing_overtakes_what_an_unwritten_record_hides) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
