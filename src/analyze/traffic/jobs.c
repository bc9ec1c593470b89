#include "analyze/traffic/jobs.h"

#include "base/clock.h"

#define DOORBELLS_MAX 64
/* A wait that is shorter has no stack to show that it was for a lock. */
#define JOB_WAIT_NS NS_PER_MS
/* A worker may take this long from one job to the next. */
#define JOB_START_NS (10 * NS_PER_MS)
/* A thread that wakes another may be preempted by it, and its own call end this much later. */
#define PREEMPTED_NS (50 * NS_PER_MS)

/* Its last wait for a job, as against one for a lock, between these times. Or NULL. */
static const struct segment *last_wait_for_job(const struct stretch *stretch,
					       const struct timeline_thread *worker, u64 from_ns, u64 to_ns)
{
	const struct segment *wait = thread_last_wait(worker, from_ns, to_ns);

	for (; wait; wait = thread_last_wait(worker, from_ns, wait->ts)) {
		bool is_long = segment_end(worker, wait) - wait->ts >= JOB_WAIT_NS;

		if (is_long && wait->other && wait->other->pid == worker->pid &&
		    worker->pid == stretch->thread->pid &&
		    !stack_kept(timeline_wait_stack(stretch->traffic->timeline, worker, wait))->label)
			break;
	}
	return wait;
}

/* Since its last wait for a job, the worker did other jobs until it last rang, and then this one. */
struct gap job_of_worker(const struct stretch *stretch, const struct timeline_thread *worker, u64 done_ns)
{
	const transfers *list = &traffic_thread(stretch->traffic, worker)->transfers;
	size_t count = transfers_before(list, done_ns);

	while (count && list->items[count - 1]->kind != TRANSFER_DOORBELL)
		count--;
	u64 rang_ns = count ? list->items[count - 1]->end : 0;
	const struct segment *wait =
		last_wait_for_job(stretch, worker, MIN(rang_ns, stretch->from_ns), done_ns);
	u64 busy_ns = MIN(wait ? segment_end(worker, wait) : worker->first_ns, done_ns);
	struct gap gap = { .kind = GAP_JOB,
			   .from_ns = MAX(stretch->from_ns, busy_ns),
			   .ready_ns = done_ns,
			   .inferred = true,
			   .worker = worker };

	/* One that was well into a job already rang only once, for that job and this. */
	gap.job_ns =
		MAX(rang_ns, busy_ns) + JOB_START_NS > stretch->from_ns ? MAX(rang_ns, busy_ns) : done_ns;
	return gap;
}

struct gap job_likeliest(const struct stretch *stretch, const struct segment *idle)
{
	const struct poll_call *polls = stretch->own->polls.items + stretch->first_poll;
	const transfers *doorbells = &stretch->own->process->doorbells;
	u64 since_ns = MAX(stretch->from_ns, idle ? (u64)idle->ts : 0);

	if (stretch->poll_count > HANDLER_POLLS)
		since_ns = MAX(since_ns, polls[stretch->poll_count - HANDLER_POLLS - 1].end);
	u64 polled_ns = polls[stretch->poll_count - 1].end;
	struct gap best = { 0 };
	size_t tried = 0;

	for (size_t at = transfers_before(doorbells, stretch->to_ns + PREEMPTED_NS);
	     at-- && doorbells->items[at]->end > since_ns && tried < DOORBELLS_MAX;) {
		const struct transfer *doorbell = doorbells->items[at];

		if (doorbell->thread == stretch->thread || doorbell->ts >= polled_ns ||
		    doorbell->ts <= stretch->from_ns)
			continue;
		struct gap job = job_of_worker(stretch, doorbell->thread, doorbell->ts);
		bool began_with_it =
			job.job_ns >= stretch->from_ns && job.job_ns < stretch->from_ns + JOB_START_NS;

		if (!tried++ || (began_with_it && job.ready_ns - job.job_ns > best.ready_ns - best.job_ns))
			best = job;
	}
	return best;
}
