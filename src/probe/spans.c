#include "probe/spans.h"

#include <stdlib.h>

#include "bpf/record_event.h"
#include "probe/decode.h"

/*
 * A call below the stack pointer has been unwound, unless it is on another stack, as that of a coroutine
 * is. Calls this near to each other are taken to share a stack; others wait for better evidence.
 */
#define SAME_STACK_SZ 8192
/* A thread that ends is near the top of its stack. Calls further from there may be a coroutine's. */
#define OWN_STACK_SZ 65536
/* How far below a kernel function's entry its fexit program may stand. */
#define TRAMPOLINE_SZ 512

struct open_call {
	const struct probe *probe;
	struct probe_record *entry;
	bool again; /* it has jumped back to its entry */
};

struct probed_thread {
	ARRAY(struct open_call) calls; /* from the top of the stack down */
	s32 pid, tid;
	/* Of its last record, if that is an exit: each copy of an fexit program sends one. */
	u64 exit_sp;
	u32 exit_site;
};

/* What ended a call. */
struct ending {
	enum left left;
	u64 time_ns;
	u32 drops;
	const struct probe_record *exit; /* if it returned */
	bool unfinished;
};

static int report_call(struct spans *spans, struct open_call call, struct ending ending, struct error *err)
{
	struct value args[PROBE_FIELDS_MAX] = { 0 };
	struct event event;
	bool exit_seen = ending.left == LEFT_BY_RETURN || ending.left == LEFT_TAIL_CALL;

	event_from_head(&event, call.probe->type, &call.entry->head, args);
	/* One drop may be this call's exit. With a second, the exit in hand may be that of a later call. */
	if (ending.drops - call.entry->drops > exit_seen)
		ending.left = LEFT_LOST;
	probe_decode(call.probe, call.entry, false, args);
	if (ending.left == LEFT_BY_RETURN) {
		probe_decode(call.probe, ending.exit, true, args);
		event.ret = probe_decode_result(call.probe, ending.exit);
	} else if (ending.unfinished && ending.left != LEFT_LOST) {
		event.flags = EVENT_UNFINISHED;
	} else {
		args[call.probe->column_count] = value_uint(ending.left);
	}
	event.stack_id = call.entry->stack_id;
	event.dur = ending.time_ns - event.ts;
	return spans->emit(spans->owner, &event, err);
}

static bool may_move(const struct probe *probe)
{
	return probe->fd >= 0 && !probe->site.in_go;
}

static u64 place_of(const struct probe_record *record)
{
	return hash_mix(record->sp, (u32)record->head.pid);
}

static u64 sp_of(const struct probed_thread *thread, size_t at)
{
	return thread->calls.items[at].entry->sp;
}

static void insert_call(struct spans *spans, struct probed_thread *thread, size_t at, struct open_call call)
{
	array_push(&thread->calls, call);
	memmove(thread->calls.items + at + 1, thread->calls.items + at,
		(thread->calls.count - 1 - at) * sizeof(call));
	thread->calls.items[at] = call;
	if (may_move(call.probe))
		map_put(&spans->holders, place_of(call.entry), thread);
}

static struct open_call remove_call(struct spans *spans, struct probed_thread *thread, size_t at)
{
	struct open_call *calls = thread->calls.items, call = calls[at];
	u64 place = place_of(call.entry);

	memmove(calls + at, calls + at + 1, (--thread->calls.count - at) * sizeof(call));
	bool has_twin = (at && place_of(calls[at - 1].entry) == place) ||
			(at < thread->calls.count && place_of(calls[at].entry) == place);

	if (may_move(call.probe) && !has_twin && map_get(&spans->holders, place) == thread)
		map_remove(&spans->holders, place);
	return call;
}

static int end_call(struct spans *spans, struct probed_thread *thread, size_t at, struct ending ending,
		    struct error *err)
{
	struct open_call call = remove_call(spans, thread, at);
	int failed = report_call(spans, call, ending, err);

	free(call.entry);
	return failed;
}

static struct ending ending_at(const struct probe_record *record, enum left left)
{
	return (struct ending){
		.left = left,
		.time_ns = record->head.time_ns,
		.drops = record->drops,
		.exit = record,
	};
}

static int end_all(struct spans *spans, struct probed_thread *thread, struct ending ending, struct error *err)
{
	while (thread->calls.count)
		if (end_call(spans, thread, thread->calls.count - 1, ending, err))
			return -1;
	return 0;
}

static void thread_free(void *pointer)
{
	struct probed_thread *thread = pointer;

	if (!thread)
		return;
	while (thread->calls.count)
		free(thread->calls.items[--thread->calls.count].entry);
	free(thread->calls.items);
	free(thread);
}

static size_t count_down_to(const struct probed_thread *thread, u64 sp)
{
	size_t count = thread->calls.count;

	while (count && sp_of(thread, count - 1) < sp)
		count--;
	return count;
}

/* Takes over the calls at the record's stack pointer that another thread has begun. */
static void adopt(struct spans *spans, struct probed_thread *thread, const struct probe_record *record)
{
	struct probed_thread *holder = map_get(&spans->holders, place_of(record));

	if (!holder || holder == thread)
		return;
	size_t to = count_down_to(thread, record->sp);

	for (size_t at = count_down_to(holder, record->sp); at-- && sp_of(holder, at) == record->sp;) {
		struct open_call call = remove_call(spans, holder, at);

		/* From now on its drops are counted as this thread's. */
		call.entry->drops = record->drops -
				    (spans->drops[probe_owner_slot(call.entry->owner)] - call.entry->drops);
		call.entry->owner = record->owner;
		insert_call(spans, thread, to, call);
	}
}

/* Ends the calls from `first` on that were on the same stack, innermost first. */
static int unwind(struct spans *spans, struct probed_thread *thread, size_t first,
		  const struct probe_record *record, struct error *err)
{
	size_t end = first;

	for (u64 sp = record->sp; end < thread->calls.count && sp - sp_of(thread, end) <= SAME_STACK_SZ;)
		sp = sp_of(thread, end++);
	while (end > first)
		if (end_call(spans, thread, --end, ending_at(record, LEFT_NO_RETURN), err))
			return -1;
	return 0;
}

/* Whether the call goes on in `next`: by a tail call, or since two selectors name one function. */
static bool goes_on_in(const struct open_call *call, const struct probe *next,
		       const struct probe_record *record)
{
	if (call->probe == next || call->probe->fd != next->fd || call->entry->caller != record->caller)
		return false;
	/* In the kernel a tail call looks like any other, and both functions are seen to return. */
	if (next->fd < 0)
		return true;
	for (u32 i = 0; i < call->probe->part_count; i++)
		if (call->probe->parts[i] == next->parts[0])
			return true;
	return false;
}

/* `end` counts the calls at or above the record's stack pointer. */
static int take_entry(struct spans *spans, struct probed_thread *thread, size_t end,
		      const struct probe_record *record, size_t size, struct error *err)
{
	const struct probe *probe = spans->plan->points.items[record->site].probe;
	/* Nothing unwinds the kernel's stack. */
	struct ending ending = ending_at(record, probe->fd < 0 ? LEFT_LOST : LEFT_NO_RETURN);

	for (size_t at = end; at-- && sp_of(thread, at) == record->sp;) {
		struct open_call *call = &thread->calls.items[at];

		if (call->probe == probe && call->again && call->entry->drops == record->drops) {
			call->again = false;
			return 0;
		}
		if (goes_on_in(call, probe, record))
			continue;
		if (end_call(spans, thread, at, ending, err))
			return -1;
		end--;
	}
	struct open_call call = { .probe = probe,
				  .entry = memcpy(memory_resize(NULL, size, 1), record, size) };

	insert_call(spans, thread, end, call);
	return 0;
}

/* An exit with no call belongs to one that began before the trace, or came by another function. */
static int take_exit(struct spans *spans, struct probed_thread *thread, size_t end,
		     const struct probe_record *record, struct error *err)
{
	const struct probe_point *point = &spans->plan->points.items[record->site];
	u64 slack = record->head.flags & PROBE_FROM_TRAMPOLINE ? TRAMPOLINE_SZ : 0;

	for (size_t at = end; at-- && sp_of(thread, at) - record->sp <= slack;) {
		struct open_call *call = &thread->calls.items[at];
		enum left left = record->head.kind == SITE_LEAVE ? LEFT_TAIL_CALL : LEFT_BY_RETURN;

		if (call->probe != point->probe)
			continue;
		if (record->head.kind == SITE_AGAIN) {
			call->again = true;
			return 0;
		}
		if (point->shared && call->entry->caller != record->caller)
			left = LEFT_NO_RETURN;
		return end_call(spans, thread, at, ending_at(record, left), err);
	}
	return 0;
}

static int end_goroutines(struct spans *spans, const struct probe_record *record, struct error *err)
{
	ARRAY(u64) keys = { 0 };
	struct map_slot *slot;
	int failed = 0;

	for (size_t at = 0; (slot = map_next(&spans->goroutines, &at));)
		if (((struct probed_thread *)slot->value)->pid == record->head.pid)
			array_push(&keys, slot->key);
	for (size_t i = 0; i < keys.count; i++) {
		struct probed_thread *thread = map_remove(&spans->goroutines, keys.items[i]);
		struct ending ending = ending_at(record, LEFT_NO_RETURN);

		ending.drops = spans->drops[probe_owner_slot(thread->calls.items->entry->owner)];
		failed = failed || end_all(spans, thread, ending, err);
		thread_free(thread);
	}
	free(keys.items);
	return failed ? -1 : 0;
}

/* Sets aside the calls that are not on the stack of the thread, which has ended. */
static void suspend(struct spans *spans, struct probed_thread *thread, const struct probe_record *record)
{
	struct probed_thread *suspended = map_get(&spans->suspended, (u32)record->head.pid);
	u64 reach = record->sp + OWN_STACK_SZ;

	for (size_t at = 0; at < thread->calls.count;) {
		u64 sp = sp_of(thread, at);

		if (!may_move(thread->calls.items[at].probe) || reach - sp <= 2 * OWN_STACK_SZ) {
			reach = MIN(reach, sp + OWN_STACK_SZ);
			at++;
			continue;
		}
		if (!suspended)
			map_put(&spans->suspended, (u32)record->head.pid,
				suspended = NEW(struct probed_thread));
		insert_call(spans, suspended, count_down_to(suspended, sp), remove_call(spans, thread, at));
	}
}

static int end_suspended(struct spans *spans, const struct probe_record *record, struct error *err)
{
	struct probed_thread *suspended = map_remove(&spans->suspended, (u32)record->head.pid);
	struct ending ending = ending_at(record, LEFT_NO_RETURN);
	int failed = 0;

	while (suspended && suspended->calls.count && !failed) {
		size_t last = suspended->calls.count - 1;

		ending.drops = spans->drops[probe_owner_slot(suspended->calls.items[last].entry->owner)];
		failed = end_call(spans, suspended, last, ending, err);
	}
	thread_free(suspended);
	return failed;
}

static int take_gone(struct spans *spans, const struct probe_record *record, struct error *err)
{
	struct probed_thread *thread = map_remove(&spans->threads, record->owner);
	enum left left = spans->misses_returns ? LEFT_LOST : LEFT_NO_RETURN;

	if (thread && record->head.kind == PROBE_THREAD_GONE)
		suspend(spans, thread, record);
	int failed = thread ? end_all(spans, thread, ending_at(record, left), err) : 0;

	thread_free(thread);
	if (failed || record->head.kind == PROBE_THREAD_GONE)
		return failed;
	return end_suspended(spans, record, err) ? -1 : end_goroutines(spans, record, err);
}

static bool is_repeated_exit(struct probed_thread *thread, const struct probe_record *record)
{
	bool is_fexit = record->head.flags & PROBE_FROM_TRAMPOLINE;
	bool repeats = is_fexit && record->sp == thread->exit_sp && record->site == thread->exit_site;

	thread->exit_sp = is_fexit ? record->sp : 0;
	thread->exit_site = record->site;
	return repeats;
}

int spans_take(struct spans *spans, const struct probe_record *record, size_t size, struct error *err)
{
	if (record->head.kind >= PROBE_THREAD_GONE)
		return take_gone(spans, record, err);
	const struct probe *probe = spans->plan->points.items[record->site].probe;
	struct map *map = probe->site.in_go ? &spans->goroutines : &spans->threads;
	u64 key = probe->site.in_go ? hash_mix(record->owner, (u32)record->head.pid) : record->owner;
	struct probed_thread *thread = map_get(map, key);

	if (!thread)
		map_put(map, key, thread = NEW(struct probed_thread));
	/* The end of the task that had this address was dropped. */
	if (!probe->site.in_go && probe->fd >= 0 && thread->tid != record->head.tid &&
	    end_all(spans, thread, ending_at(record, LEFT_LOST), err))
		return -1;
	if (is_repeated_exit(thread, record))
		return 0;
	thread->pid = record->head.pid;
	thread->tid = record->head.tid;
	if (may_move(probe))
		adopt(spans, thread, record);
	size_t end = count_down_to(thread, record->sp);

	if ((probe->fd >= 0 && unwind(spans, thread, end, record, err)) ||
	    (record->head.kind == SITE_ENTRY ? take_entry(spans, thread, end, record, size, err)
					     : take_exit(spans, thread, end, record, err)))
		return -1;
	if (probe->site.in_go && !thread->calls.count)
		thread_free(map_remove(map, key));
	return 0;
}

static int report_open(struct spans *spans, const struct probed_thread *thread, struct spans_moment moment,
		       struct error *err)
{
	for (size_t at = thread->calls.count; at--;) {
		struct open_call call = thread->calls.items[at];
		struct ending ending = {
			.left = LEFT_NO_RETURN,
			.time_ns = moment.time_ns,
			.drops = spans->drops[probe_owner_slot(call.entry->owner)],
			.unfinished = true,
		};

		/* One whose exit may have been dropped is not known to be open, and gets its event later. */
		if ((moment.is_last || ending.drops == call.entry->drops) &&
		    report_call(spans, call, ending, err))
			return -1;
	}
	return 0;
}

int spans_report_open(struct spans *spans, struct spans_moment moment, struct error *err)
{
	const struct map *maps[] = { &spans->threads, &spans->goroutines, &spans->suspended };
	struct map_slot *slot;

	for (size_t i = 0; i < COUNT_OF(maps); i++)
		for (size_t at = 0; (slot = map_next(maps[i], &at));)
			if (report_open(spans, slot->value, moment, err))
				return -1;
	return 0;
}

void spans_free(struct spans *spans)
{
	map_free(&spans->threads, thread_free);
	map_free(&spans->goroutines, thread_free);
	map_free(&spans->suspended, thread_free);
	map_free(&spans->holders, NULL);
}
