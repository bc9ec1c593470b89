/* Whether a turn can be trusted shows only at its end, so all are gathered first. Most wait in a file. */
#include "pt/turns.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/scratch.h"
#include "base/stream.h"

#define PAGE_TURNS 1024
#define PAGE_SZ (PAGE_TURNS * sizeof(struct turn))

static const struct task_id nobody = { 0, TID_NOBODY };

struct page {
	size_t number; /* from 1 */
	struct turn turns[PAGE_TURNS];
};

struct cpu_turns {
	struct turn open;
	s32 exited_tid; /* whose turn it still is in the kernel's eyes, though `open` is nobody's */
	s32 left_tid;	/* who left when `open` began */
	ARRAY(struct turn) recent;
	ARRAY(u64) page_places;
	struct page *loaded[2];
};

struct turns {
	ARRAY(struct cpu_turns) cpus;
	struct stream file;
	u64 file_sz;
	bool failed;
	struct error failure;
};

struct turns *turns_new(void)
{
	struct turns *turns = NEW(struct turns);

	turns->file = (struct stream){ -1, SCRATCH_NAME };
	return turns;
}

void turns_free(struct turns *turns)
{
	if (!turns)
		return;
	for (size_t i = 0; i < turns->cpus.count; i++) {
		free(turns->cpus.items[i].recent.items);
		free(turns->cpus.items[i].page_places.items);
		free(turns->cpus.items[i].loaded[0]);
		free(turns->cpus.items[i].loaded[1]);
	}
	if (turns->file.fd >= 0)
		close(turns->file.fd);
	buffer_free(&turns->file.buf);
	free(turns->cpus.items);
	free(turns);
}

static struct cpu_turns *of_cpu(struct turns *turns, u32 cpu)
{
	while (turns->cpus.count <= cpu)
		array_push(&turns->cpus, (struct cpu_turns){ { 0, UINT64_MAX, UNKNOWN_TASK } });
	return &turns->cpus.items[cpu];
}

static void put_away(struct turns *turns, struct cpu_turns *own)
{
	own->recent.count = 0;
	if (turns->failed)
		return;
	if (turns->file.fd < 0)
		turns->file.fd = scratch_open(&turns->failure);
	buffer_add(&turns->file.buf, own->recent.items, PAGE_SZ);
	turns->failed = turns->file.fd < 0 || stream_flush(&turns->file, &turns->failure);
	array_push(&own->page_places, turns->file_sz);
	turns->file_sz += PAGE_SZ;
}

/* Ends the open turn as `was`'s, and opens `next`'s. */
static void hand_over(struct turns *turns, struct cpu_turns *own, u64 ns, struct task_id was,
		      struct task_id next)
{
	if (ns < own->open.start_ns) {
		own->open.task = UNKNOWN_TASK;
		return;
	}
	array_push(&own->recent, (struct turn){ own->open.start_ns, ns, was, own->open.by_switch });
	if (own->recent.count == PAGE_TURNS)
		put_away(turns, own);
	own->open = (struct turn){ ns, UINT64_MAX, next, true };
	own->exited_tid = own->left_tid = TID_NOBODY;
}

/* Whose the open turn was, if `from` is leaving. A task that has exited no longer has an id. */
static struct task_id confirmed(const struct cpu_turns *own, struct task_id from)
{
	struct task_id task = own->open.task;

	if (from.tid == task.tid)
		return from.pid == ID_UNKNOWN ? task : from;
	return from.tid == ID_UNKNOWN || (own->exited_tid && from.tid == own->exited_tid) ? task
											  : UNKNOWN_TASK;
}

void turns_switch(struct turns *turns, u32 cpu, u64 ns, struct task_id from, struct task_id to)
{
	struct cpu_turns *own = of_cpu(turns, cpu);

	hand_over(turns, own, ns, confirmed(own, from), to);
	own->left_tid = from.tid;
}

void turns_arrive(struct turns *turns, u32 cpu, u64 ns, const struct task_id *from, struct task_id task)
{
	struct cpu_turns *own = of_cpu(turns, cpu);
	/* An earlier record of the same switch has named it, and it has run none of its own code since. */
	bool announced = own->open.task.tid == task.tid && (!from || from->tid == own->left_tid);

	hand_over(turns, own, ns, announced ? nobody : confirmed(own, from ? *from : nobody), task);
}

void turns_begin(struct turns *turns, u32 cpu, u64 ns, struct task_id task)
{
	struct cpu_turns *own = of_cpu(turns, cpu);
	bool first = !own->recent.count && !own->page_places.count;

	if (own->open.task.tid == task.tid)
		return;
	hand_over(turns, own, ns, first ? nobody : confirmed(own, nobody), task);
	own->open.by_switch = false;
}

void turns_exit(struct turns *turns, u32 cpu, u64 ns, struct task_id task)
{
	struct cpu_turns *own = of_cpu(turns, cpu);

	hand_over(turns, own, ns, confirmed(own, task), nobody);
	own->exited_tid = task.tid;
}

static void lose(struct turns *turns, struct cpu_turns *own, u64 ns)
{
	/* One unknown turn serves for many losses in a row. */
	if (own->open.task.tid != ID_UNKNOWN || !own->open.by_switch)
		hand_over(turns, own, ns, UNKNOWN_TASK, UNKNOWN_TASK);
}

void turns_lose(struct turns *turns, s32 cpu, u64 ns)
{
	if (cpu != ID_UNKNOWN)
		lose(turns, of_cpu(turns, (u32)cpu), ns);
	for (size_t i = 0; cpu == ID_UNKNOWN && i < turns->cpus.count; i++)
		lose(turns, &turns->cpus.items[i], ns);
}

int turns_check(const struct turns *turns, struct error *err)
{
	if (turns->failed)
		*err = turns->failure;
	return turns->failed ? -1 : 0;
}

struct turn turns_get(struct turns *turns, u32 cpu, size_t index)
{
	struct cpu_turns *own = of_cpu(turns, cpu);
	size_t number = index / PAGE_TURNS;

	if (number >= own->page_places.count) {
		index -= own->page_places.count * PAGE_TURNS;
		return index < own->recent.count ? own->recent.items[index] : own->open;
	}
	struct page **page = &own->loaded[number % 2];

	if (!*page)
		*page = NEW(struct page);
	if ((*page)->number != number + 1 &&
	    pread(turns->file.fd, (*page)->turns, PAGE_SZ, (off_t)own->page_places.items[number]) != PAGE_SZ)
		return (struct turn){ 0, UINT64_MAX, UNKNOWN_TASK };
	(*page)->number = number + 1;
	return (*page)->turns[index % PAGE_TURNS];
}
