#include "analyze/why/why_threads.h"

#include "base/clock.h"
#include "base/sort.h"

/* A main thread that ends this near its process's last thread still speaks for the process. */
#define EXIT_SPREAD_NS (10 * NS_PER_MS)

static u64 time_awake(const struct timeline_thread *thread, u64 from_ns, u64 to_ns)
{
	u64 total_ns = 0;

	for (size_t i = 0; i < thread->segments.count; i++) {
		const struct segment *segment = &thread->segments.items[i];
		u64 start_ns = MAX((u64)segment->ts, from_ns),
		    end_ns = MIN(segment_end(thread, segment), to_ns);

		if ((segment->state == THREAD_RUNNING || segment->state == THREAD_RUNNABLE) &&
		    start_ns < end_ns)
			total_ns += end_ns - start_ns;
	}
	return total_ns;
}

/* The first thread to have had that id. */
static const struct timeline_thread *main_thread(const struct timeline *timeline, s32 pid)
{
	for (size_t i = 0; pid > 0 && i < timeline->threads.count; i++)
		if (timeline->threads.items[i]->traced && timeline->threads.items[i]->tid == pid)
			return timeline->threads.items[i];
	return NULL;
}

static struct subject command_subject(const struct timeline *timeline, const struct timeline_thread *leader)
{
	const struct timeline_thread *last = leader;
	u64 from_ns = leader->first_ns;

	for (size_t i = 0; i < timeline->threads.count; i++) {
		const struct timeline_thread *thread = timeline->threads.items[i];

		if (thread->traced && thread->pid == leader->pid && thread_end(thread) > thread_end(last))
			last = thread;
	}
	if (thread_end(last) - thread_end(leader) < EXIT_SPREAD_NS)
		last = leader;
	/* Its states are known from the end of its execve, and what came before is ktape's doing. */
	if (leader->segments.count)
		from_ns = MAX(from_ns, (u64)leader->segments.items[0].ts);
	return (struct subject){
		.kind = SUBJECT_COMMAND,
		.thread = last,
		.from_ns = from_ns,
		.to_ns = thread_end(last),
	};
}

/* The thread that -p or -t named when the recording was made, or NULL. */
static const struct timeline_thread *attached_thread(const struct timeline *timeline)
{
	const char *target = timeline->info.target;
	bool by_id = !strncmp(target, "-p ", 3) || !strncmp(target, "-t ", 3);

	return by_id ? main_thread(timeline, (s32)strtol(target + 3, NULL, 10)) : NULL;
}

/* `named`, unless that is NULL or slept while others worked. A `pid` of 0 allows any process. */
static const struct timeline_thread *likeliest_thread(struct why *self, const struct timeline_thread *named,
						      s32 pid)
{
	const struct timeline *timeline = self->timeline;
	const struct timeline_thread *busiest = named;
	u64 most_ns = 0;

	if (named && time_awake(named, self->request.from_ns, self->request.to_ns))
		return named;
	for (size_t i = 0; i < timeline->threads.count; i++) {
		const struct timeline_thread *thread = timeline->threads.items[i];
		u64 ns = timeline->seen[KIND_SWITCH]
				 ? time_awake(thread, self->request.from_ns, self->request.to_ns)
				 : thread->samples.count + thread->calls.count;

		if (thread->traced && (!pid || thread->pid == pid) && (ns > most_ns || !busiest)) {
			busiest = thread;
			most_ns = ns;
		}
	}
	if (busiest != named && !self->notes.count)
		array_push(&self->notes,
			   "This is the busiest thread. Choose another with --tid, or calls with --span.");
	return busiest;
}

static struct subject thread_subject(const struct timeline_thread *thread)
{
	return (struct subject){
		.kind = SUBJECT_THREAD,
		.thread = thread,
		.from_ns = thread->segments.count ? (u64)thread->segments.items[0].ts : thread->first_ns,
		.to_ns = thread_end(thread),
	};
}

/* They come before any request. */
static int by_length(const void *first, const void *second)
{
	const struct subject *a = first, *b = second;

	if (!a->request != !b->request)
		return a->request ? 1 : -1;
	return descending(subject_length(a), subject_length(b))
		       ?: ascending(a->thread->index, b->thread->index);
}

static int add_subject(struct why *self, struct subject subject, struct error *err)
{
	const struct why_request *request = &self->request;

	if (subject.to_ns <= request->from_ns || subject.from_ns >= request->to_ns ||
	    subject.to_ns <= subject.from_ns)
		return error_set(err,
				 "thread %d is in the recording only from %.3f ms to %.3f ms; choose another "
				 "thread or time",
				 subject.thread->tid, (double)subject.from_ns / 1e6,
				 (double)subject.to_ns / 1e6);
	if (request->from_ns > subject.from_ns || request->to_ns < subject.to_ns)
		subject.kind = SUBJECT_THREAD;
	subject.from_ns = MAX(subject.from_ns, request->from_ns);
	subject.to_ns = MIN(subject.to_ns, request->to_ns);
	array_push(&self->subjects, subject);
	array_sort(&self->subjects, by_length);
	return 0;
}

static int add_named(struct why *self, const struct map *ids, bool are_processes, struct error *err)
{
	const struct map_slot *slot;

	for (size_t at = 0; ids && (slot = map_next(ids, &at));) {
		s32 id = (s32)slot->key;
		const struct timeline_thread *thread =
			are_processes ? likeliest_thread(self, main_thread(self->timeline, id), id)
				      : timeline_thread(self->timeline, id);

		if (!thread)
			return error_set(err,
					 "the recording has no traced %s %d; ktape report lists its threads",
					 are_processes ? "process" : "thread", id);
		if (add_subject(self, thread_subject(thread), err))
			return -1;
	}
	return 0;
}

int why_choose_threads(struct why *self, struct error *err)
{
	const struct timeline *timeline = self->timeline;

	if (self->request.pids || self->request.tids) {
		if (add_named(self, self->request.pids, true, err) ||
		    add_named(self, self->request.tids, false, err))
			return -1;
		return 0;
	}
	/* Samples alone do not show what the command waited for. */
	bool has_path =
		timeline_has_sched(timeline) || timeline->seen[KIND_WAIT] || timeline->seen[KIND_SYSCALL];
	const struct timeline_thread *leader =
		has_path ? main_thread(timeline, timeline->info.command_pid) : NULL;

	if (leader)
		return add_subject(self, command_subject(timeline, leader), err);
	const struct timeline_thread *thread = likeliest_thread(self, attached_thread(timeline), 0);

	if (!thread)
		return error_set(
			err, "the recording shows no thread at work; record without -e, or with -e sched");
	return add_subject(self, thread_subject(thread), err);
}
