#include "pt/threads.h"

#include <stdlib.h>

#define SYSCALL "\x0f\x05"
#define SYSCALL_SZ 2
#define FOLLOWS(view, ip, bytes) view_follows(view, ip, bytes, sizeof(bytes) - 1)

struct pt_thread *pt_threads_find(const struct pt_threads *threads, s32 tid)
{
	return map_get(&threads->by_tid, (u32)tid);
}

struct pt_thread *pt_threads_get(struct pt_threads *threads, struct task_id task)
{
	struct pt_thread *thread = pt_threads_find(threads, task.tid);

	if (!thread) {
		thread = NEW(struct pt_thread);
		thread->calls.output = threads->output;
		map_put(&threads->by_tid, (u32)task.tid, thread);
	}
	thread->calls.task = task;
	return thread;
}

static void free_thread(void *item)
{
	struct pt_thread *thread = item;

	free(thread->calls.stack.items);
	free(thread);
}

void pt_threads_free(struct pt_threads *threads)
{
	map_free(&threads->by_tid, free_thread);
	free(threads->followed.items);
}

void pt_thread_lose(struct pt_thread *thread, u64 ns)
{
	calls_break(&thread->calls, ns);
	thread->resume_ip = 0;
}

void pt_threads_end(struct pt_threads *threads, s32 tid, u64 ns)
{
	struct pt_thread *thread = pt_threads_find(threads, tid);

	if (!thread || thread->running)
		return;
	calls_gap(&thread->calls, ns, GAP_NONE, NULL);
	pt_thread_lose(thread, ns);
	free_thread(map_remove(&threads->by_tid, (u32)tid));
}

void pt_threads_end_all(struct pt_threads *threads, u64 ns)
{
	for (size_t i = 0; i < threads->followed.count; i++)
		pt_threads_end(threads, threads->followed.items[i], ns);
	threads->followed.count = 0;
}

void pt_threads_doubt(struct pt_threads *threads, u64 ns)
{
	size_t kept = 0;

	for (size_t i = 0; i < threads->followed.count; i++) {
		struct pt_thread *thread = pt_threads_find(threads, threads->followed.items[i]);

		if (thread && (thread->running || ns < thread->slice_end_ns)) {
			threads->followed.items[kept++] = threads->followed.items[i];
		} else if (thread) {
			calls_gap(&thread->calls, ns, GAP_NONE, NULL);
			pt_thread_lose(thread, ns);
			thread->listed = false;
		}
	}
	threads->followed.count = kept;
}

static bool leaves_handler(const struct pt_thread *thread)
{
	return thread->calls.stack.count && calls_top(&thread->calls)->handler_returned;
}

/* The kernel restarts a syscall by going back to it. */
static bool matches(u64 expected, u64 ip)
{
	return ip == expected || ip == expected - SYSCALL_SZ;
}

static bool goes_on_at(const struct pt_thread *thread, u64 ip)
{
	return matches(thread->resume_ip, ip) ||
	       (leaves_handler(thread) && matches(calls_top(&thread->calls)->return_to, ip));
}

bool pt_thread_is_elsewhere(const struct pt_thread *thread, u64 ip)
{
	return thread && (thread->running || (thread->resume_ip && !goes_on_at(thread, ip)));
}

/* It counts only the threads whose time slices have ended by `ns`. */
static bool another_goes_on_at(const struct pt_threads *threads, u64 ip, u64 ns)
{
	const struct map_slot *slot;

	for (size_t at = 0; (slot = map_next(&threads->by_tid, &at));) {
		const struct pt_thread *other = slot->value;

		if (!other->running && other->slice_end_ns <= ns && goes_on_at(other, ip))
			return true;
	}
	return false;
}

/* For a thread of which it is not known where it goes on. */
static bool looks_like_another(const struct pt_threads *threads, struct view *view, u64 ns, u64 ip,
			       enum evidence evidence)
{
	if (!view_place(view, ip)->file)
		return another_goes_on_at(threads, ip, UINT64_MAX);
	/* Many threads wait in the same syscall, but seldom are two interrupted at the same instruction. */
	return evidence == EVIDENCE_OPEN && another_goes_on_at(threads, ip, ns) &&
	       !FOLLOWS(view, ip, SYSCALL);
}

static bool could_be_handler(struct view *view, u64 ip)
{
	return view_place(view, ip)->low == ip && !FOLLOWS(view, ip, SYSCALL);
}

static bool called_sigreturn(struct view *view, u64 resume_ip)
{
	return FOLLOWS(view, resume_ip, "\x0f\0\0\0" SYSCALL);
}

static bool another_is_lost(const struct pt_threads *threads)
{
	const struct map_slot *slot;

	for (size_t at = 0; (slot = map_next(&threads->by_tid, &at));) {
		const struct pt_thread *other = slot->value;

		if (!other->running && !other->resume_ip)
			return true;
	}
	return false;
}

/* Whether only a signal, and no switch without a record, explains a thread's turning up at `ip`. */
static bool signal_explains(const struct pt_threads *threads, const struct pt_thread *thread, u64 ip,
			    bool sigreturn, enum evidence evidence)
{
	if (sigreturn && goes_on_at(thread, ip))
		return true;
	return !another_goes_on_at(threads, ip, UINT64_MAX) &&
	       (evidence != EVIDENCE_OPEN || !another_is_lost(threads));
}

/* The thread has come out of the kernel somewhere else than it went in. */
static bool divert(struct pt_threads *threads, struct pt_thread *thread, struct view *view, u64 ns, u64 ip,
		   enum evidence evidence)
{
	struct pt_call_stack *calls = &thread->calls;
	const struct code_location *to = view_place(view, ip);
	bool handler = could_be_handler(view, ip);
	/* A handler may change where its thread goes on. */
	bool sigreturn = called_sigreturn(view, thread->resume_ip);

	if (evidence != EVIDENCE_SWITCH &&
	    !((handler || sigreturn) && signal_explains(threads, thread, ip, sigreturn, evidence)))
		return false;
	/* So it was not in the kernel all that time. */
	if (!sigreturn && !handler && calls->gap.reason)
		calls->gap.reason = GAP_LOST;
	calls_gap(calls, ns, GAP_NONE, NULL);
	if (leaves_handler(thread)) {
		thread->resume_ip = calls_top(calls)->return_to;
		calls_pop(calls, ns);
	} else if (sigreturn) {
		/* The handler began before the trace, and the signal may have come at a function's start. */
		handler = false;
	}
	if (matches(thread->resume_ip, ip))
		return true;
	if (handler && to->routine && calls->stack.count)
		calls_signal(calls, ns, to, thread->resume_ip);
	else
		pt_thread_lose(thread, ns);
	return true;
}

bool pt_thread_resume(struct pt_threads *threads, struct pt_thread *thread, struct view *view, u64 ns, u64 ip,
		      enum evidence evidence)
{
	if (thread->resume_ip && !matches(thread->resume_ip, ip) &&
	    !divert(threads, thread, view, ns, ip, evidence))
		return false;
	if (!thread->resume_ip && looks_like_another(threads, view, ns, ip, evidence))
		return false;
	if (!thread->listed)
		array_push(&threads->followed, thread->calls.task.tid);
	thread->listed = thread->running = true;
	return true;
}
