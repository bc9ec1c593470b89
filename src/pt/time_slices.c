/* Only its end shows whether a time slice can be trusted, so all are gathered first, most in a file. */
#include "pt/time_slices.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/scratch.h"
#include "base/stream.h"

#define PAGE_SLICES 1024
#define PAGE_SZ (PAGE_SLICES * sizeof(struct time_slice))

static const struct task_id nobody = { .pid = 0, .tid = TID_NOBODY };

struct slice_page {
	size_t number; /* from 1 */
	struct time_slice slices[PAGE_SLICES];
};

struct cpu_slices {
	struct time_slice open;
	s32 exited_tid; /* whose time slice it still is in the kernel's eyes, though `open` is nobody's */
	s32 left_tid;	/* who left when `open` began */
	ARRAY(struct time_slice) recent;
	ARRAY(u64) page_places;
	struct slice_page *loaded[2];
};

struct time_slices {
	ARRAY(struct cpu_slices) cpus;
	struct stream file;
	u64 file_sz;
	bool failed;
	struct error failure;
};

struct time_slices *time_slices_new(void)
{
	struct time_slices *slices = NEW(struct time_slices);

	slices->file = (struct stream){ .fd = -1, .name = SCRATCH_NAME };
	return slices;
}

void time_slices_free(struct time_slices *slices)
{
	if (!slices)
		return;
	for (size_t i = 0; i < slices->cpus.count; i++) {
		free(slices->cpus.items[i].recent.items);
		free(slices->cpus.items[i].page_places.items);
		free(slices->cpus.items[i].loaded[0]);
		free(slices->cpus.items[i].loaded[1]);
	}
	if (slices->file.fd >= 0)
		close(slices->file.fd);
	buffer_free(&slices->file.buf);
	free(slices->cpus.items);
	free(slices);
}

static struct cpu_slices *of_cpu(struct time_slices *slices, u32 cpu)
{
	while (slices->cpus.count <= cpu)
		array_push(&slices->cpus,
			   (struct cpu_slices){
				   .open = { .start_ns = 0, .end_ns = UINT64_MAX, .task = UNKNOWN_TASK },
			   });
	return &slices->cpus.items[cpu];
}

static void spill_page(struct time_slices *slices, struct cpu_slices *own)
{
	own->recent.count = 0;
	if (slices->failed)
		return;
	if (slices->file.fd < 0)
		slices->file.fd = scratch_open(&slices->failure);
	buffer_add(&slices->file.buf, own->recent.items, PAGE_SZ);
	slices->failed = slices->file.fd < 0 || stream_flush(&slices->file, &slices->failure);
	array_push(&own->page_places, slices->file_sz);
	slices->file_sz += PAGE_SZ;
}

/* Ends the open time slice as `was`'s, and opens `next`'s. */
static void hand_over(struct time_slices *slices, struct cpu_slices *own, u64 ns, struct task_id was,
		      struct task_id next)
{
	if (ns < own->open.start_ns) {
		own->open.task = UNKNOWN_TASK;
		return;
	}
	array_push(&own->recent, (struct time_slice){
					 .start_ns = own->open.start_ns,
					 .end_ns = ns,
					 .task = was,
					 .by_switch = own->open.by_switch,
				 });
	if (own->recent.count == PAGE_SLICES)
		spill_page(slices, own);
	own->open =
		(struct time_slice){ .start_ns = ns, .end_ns = UINT64_MAX, .task = next, .by_switch = true };
	own->exited_tid = own->left_tid = TID_NOBODY;
}

/* Whose the open time slice was, if `from` is leaving. A task that has exited no longer has an id. */
static struct task_id confirmed(const struct cpu_slices *own, struct task_id from)
{
	struct task_id task = own->open.task;

	if (from.tid == task.tid)
		return from.pid == ID_UNKNOWN ? task : from;
	return from.tid == ID_UNKNOWN || (own->exited_tid && from.tid == own->exited_tid) ? task
											  : UNKNOWN_TASK;
}

void time_slices_switch(struct time_slices *slices, u32 cpu, u64 ns, struct task_id from, struct task_id to)
{
	struct cpu_slices *own = of_cpu(slices, cpu);

	hand_over(slices, own, ns, confirmed(own, from), to);
	own->left_tid = from.tid;
}

void time_slices_arrive(struct time_slices *slices, u32 cpu, u64 ns, const struct task_id *from,
			struct task_id task)
{
	struct cpu_slices *own = of_cpu(slices, cpu);
	/* An earlier record of the same switch has named it, and it has run none of its own code since. */
	bool announced = own->open.task.tid == task.tid && (!from || from->tid == own->left_tid);

	hand_over(slices, own, ns, announced ? nobody : confirmed(own, from ? *from : nobody), task);
}

void time_slices_begin(struct time_slices *slices, u32 cpu, u64 ns, struct task_id task)
{
	struct cpu_slices *own = of_cpu(slices, cpu);
	bool first = !own->recent.count && !own->page_places.count;

	if (own->open.task.tid == task.tid)
		return;
	hand_over(slices, own, ns, first ? nobody : confirmed(own, nobody), task);
	own->open.by_switch = false;
}

void time_slices_exit(struct time_slices *slices, u32 cpu, u64 ns, struct task_id task)
{
	struct cpu_slices *own = of_cpu(slices, cpu);

	hand_over(slices, own, ns, confirmed(own, task), nobody);
	own->exited_tid = task.tid;
}

static void lose(struct time_slices *slices, struct cpu_slices *own, u64 ns)
{
	/* One unknown time slice serves for many losses in a row. */
	if (own->open.task.tid != ID_UNKNOWN || !own->open.by_switch)
		hand_over(slices, own, ns, UNKNOWN_TASK, UNKNOWN_TASK);
}

void time_slices_lose(struct time_slices *slices, s32 cpu, u64 ns)
{
	if (cpu != ID_UNKNOWN)
		lose(slices, of_cpu(slices, (u32)cpu), ns);
	for (size_t i = 0; cpu == ID_UNKNOWN && i < slices->cpus.count; i++)
		lose(slices, &slices->cpus.items[i], ns);
}

int time_slices_check(const struct time_slices *slices, struct error *err)
{
	if (slices->failed)
		*err = slices->failure;
	return slices->failed ? -1 : 0;
}

struct time_slice time_slices_get(struct time_slices *slices, u32 cpu, size_t index)
{
	struct cpu_slices *own = of_cpu(slices, cpu);
	size_t number = index / PAGE_SLICES;

	if (number >= own->page_places.count) {
		index -= own->page_places.count * PAGE_SLICES;
		return index < own->recent.count ? own->recent.items[index] : own->open;
	}
	struct slice_page **page = &own->loaded[number % 2];

	if (!*page)
		*page = NEW(struct slice_page);
	if ((*page)->number != number + 1 && pread(slices->file.fd, (*page)->slices, PAGE_SZ,
						   (off_t)own->page_places.items[number]) != PAGE_SZ)
		return (struct time_slice){ .start_ns = 0, .end_ns = UINT64_MAX, .task = UNKNOWN_TASK };
	(*page)->number = number + 1;
	return (*page)->slices[index % PAGE_SLICES];
}
