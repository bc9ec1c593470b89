#include "analyze/timeline/timeline_build.h"

#include <errno.h>
#include <stdlib.h>

#include "analyze/timeline/timeline_futex.h"
#include "analyze/timeline/timeline_infer.h"
#include "base/clock.h"
#include "model/codes.h"

/* A call that did not block is kept only if it took this long. */
#define LONG_CALL_NS (100 * NS_PER_US)

/* The last task that was seen to get a CPU. */
struct switch_in {
	u64 ts;
	s32 tid;
};

static void name_actor(struct timeline_thread *thread, const char *comm)
{
	if (*comm)
		memcpy(thread->actors.items[thread->actors.count - 1]->comm, comm, COMM_SZ);
}

static void add_actor(struct timeline *self, struct timeline_thread *thread, u64 ns, const char *comm)
{
	struct actor *actor = arena_new(&self->arena, 1, sizeof(*actor));

	*actor = (struct actor){ .ts = thread->actors.count ? MAX(ns, thread_actor(thread)->ts) : 0,
				 .thread = thread };
	array_push(&thread->actors, actor);
	name_actor(thread, comm);
}

static struct timeline_thread *add_thread(struct timeline *self, s32 pid, s32 tid, const char *comm)
{
	struct timeline_thread *thread = arena_new(&self->arena, 1, sizeof(*thread));

	*thread = (struct timeline_thread){
		.index = (u32)self->threads.count,
		.pid = pid,
		.tid = tid,
		.leader = thread,
	};
	add_actor(self, thread, 0, comm);
	array_push(&self->threads, thread);
	return thread;
}

static u64 outsider_key(const struct task_name *name)
{
	return hash_bytes(0, name, sizeof(*name));
}

static struct timeline_thread *add_traced(struct timeline *self, struct task_name name, u64 ns)
{
	/* Without a state dump, a thread can wake another before any event shows that it is traced. */
	struct timeline_thread *thread = map_remove(&self->outsiders, outsider_key(&name));

	if (!thread)
		thread = add_thread(self, name.pid, name.tid, name.comm);
	struct timeline_thread *leader = name.tid == name.pid ? NULL : timeline_thread(self, name.pid);

	if (leader && leader->pid == name.pid)
		thread->leader = leader;
	thread->traced = true;
	thread->first_ns = thread->last_ns = ns;
	map_put(&self->by_tid, (u32)name.tid, thread);
	return thread;
}

/* A task that some event names beside its own. */
static struct timeline_thread *other_thread(struct timeline *self, const struct task_name *name)
{
	struct timeline_thread *thread = timeline_thread(self, name->tid);

	if (!name->tid || (thread && thread->pid == name->pid))
		return thread;
	u64 key = outsider_key(name);

	thread = map_get(&self->outsiders, key);
	if (!thread)
		map_put(&self->outsiders, key, thread = add_thread(self, name->pid, name->tid, name->comm));
	return thread;
}

/*
 * The task that had the CPU last may be one that woke for a moment. It counts as having kept another from the
 * CPU if it wanted more, or if it is known to have run for half of the wait.
 */
static bool held_for_long(struct timeline *self, const struct thread_interval *wait)
{
	const struct event *event = self->event;

	/* perf's record of a switch does not say who left the CPU. */
	if (!event || !wait->holder.tid || (wait->holder.tid == ID_UNKNOWN && !*wait->holder.comm))
		return false;
	const struct switch_in *last = map_get(&self->switch_ins, (u32)event->cpu);

	return (last && last->tid == wait->holder.tid && last->ts <= wait->ts + wait->dur / 2) ||
	       *tag_enum_name(event, TAG_STATE) == 'R';
}

static void take_switch(struct timeline *self, const struct event *event)
{
	struct switch_in *last = map_get(&self->switch_ins, (u32)event->cpu);

	if (!last)
		map_put(&self->switch_ins, (u32)event->cpu, last = arena_alloc(&self->arena, sizeof(*last)));
	*last = (struct switch_in){ .ts = event->ts, .tid = tag_id(event, TAG_PEER_TID) };
}

static int take_interval(void *context, const struct thread_interval *interval, struct error *err)
{
	struct timeline *self = context;
	struct timeline_thread *thread = timeline_thread(self, interval->thread.tid);
	struct segment segment = {
		.ts = timeline_time(self, interval->ts),
		.state = interval->state,
		.uninterruptible = interval->letter == 'D',
		.stopped = interval->letter == 'T' || interval->letter == 't',
		.preempted = interval->preempted,
		.unfinished = interval->unfinished,
	};

	if (!thread)
		return 0;
	if (interval->state == THREAD_RUNNABLE) {
		segment.other = held_for_long(self, interval) ? other_thread(self, &interval->holder) : NULL;
	} else if (interval->state != THREAD_RUNNING) {
		segment.cause = interval->cause;
		segment.other = interval->cause == WAKE_TASK ? other_thread(self, &interval->waker) : NULL;
		thread->blocked_ns = segment.ts;
	} else if (!interval->unfinished && !thread->exited) {
		name_actor(thread, interval->thread.comm);
	}
	thread_add_segment(thread, segment, timeline_time(self, interval->ts + interval->dur));
	if (segment.cause != WAKE_NET || !self->event || !thread->segments.count)
		return 0;
	struct timeline_thread *bystander = timeline_thread(self, self->event->tid);

	if (bystander) {
		bystander->net_target = thread;
		bystander->net_segment = thread->segments.count - 1;
	}
	return 0;
}

/* `replace` is for a span that was seen before, unfinished. */
static void add_activity(activities *list, struct activity activity, bool replace)
{
	u64 taken_ns = list->count ? list->items[list->count - 1].end : 0;

	if (replace && activity.ts < taken_ns) {
		struct activity *last = &list->items[list->count - 1];

		last->end = MAX(last->end, activity.end);
		last->id = activity.id ? activity.id : last->id;
		last->other = activity.other;
	} else if (activity.end >= taken_ns) {
		activity.ts = MAX(activity.ts, taken_ns);
		array_push(list, activity);
	}
}

static struct activity activity_of(const struct timeline *self, const struct event *event)
{
	u64 ts = timeline_time(self, event->ts);

	return (struct activity){ .ts = ts, .end = MAX(ts, timeline_time(self, event_end(event))) };
}

/* The object's name is in self->scratch. */
static u32 call_id(struct timeline *self, const struct event *event)
{
	const struct event_type *type = event->type;
	u64 key = hash_bytes(hash_text(0, type->name), self->scratch.data, self->scratch.size);
	u64 id = map_get_number(&self->call_ids, key);

	if (!id) {
		const struct value *futex = tag_number(event, TAG_FUTEX);

		array_push(&self->calls,
			   (struct call_name){
				   .name = intern_text(&self->texts, event_type_in_group(type, "syscall")),
				   .object = arena_copy(&self->arena, buffer_text(&self->scratch),
							self->scratch.size),
				   .action = type->action,
				   .futex = futex ? futex->u : 0,
				   .lists_descriptors = tag_find(type, TAG_WATCHED) >= 0 });
		map_put_number(&self->call_ids, key, id = self->calls.count);
	}
	return (u32)id;
}

/* A wait that loss cut in two is still one wait if one call spans both halves. */
static void bridge_loss(struct timeline_thread *thread, u64 call_ns)
{
	struct segment *items = thread->segments.items;

	for (size_t at = thread->segments.count; at-- > 1 && items[at - 1].ts >= call_ns;) {
		if (items[at].state == THREAD_UNKNOWN && items[at].cause &&
		    items[at - 1].state == THREAD_BLOCKED && !items[at - 1].cause) {
			items[at - 1].cause = items[at].cause;
			items[at - 1].other = items[at].other;
			items[at].state = THREAD_BLOCKED;
			memmove(&items[at], &items[at + 1], (--thread->segments.count - at) * sizeof(*items));
			return;
		}
	}
}

/* Over loopback the receiver is woken by a soft interrupt, inside the sender's own call. */
static void credit_sender(struct timeline_thread *sender, const struct event *event, u64 call_ns)
{
	struct timeline_thread *target = sender->net_target;

	sender->net_target = NULL;
	if (sender->net_segment >= target->segments.count)
		return;
	struct segment *wait = &target->segments.items[sender->net_segment];

	if (wait->cause == WAKE_NET && segment_end(target, wait) >= call_ns &&
	    event->type->action != CALL_READ && call_is_loopback(event)) {
		wait->cause = WAKE_TASK;
		wait->other = sender;
	}
}

static void take_call(struct timeline *self, struct timeline_thread *thread, const struct event *event)
{
	enum call_action action = event->type->action;
	struct activity call = activity_of(self, event);
	bool unfinished = event->flags & EVENT_UNFINISHED;

	thread->last_call_ns = call.ts;
	if (action == CALL_EXIT && !thread->leader->exit_group_caller)
		thread->leader->exit_group_caller = thread;
	thread->sent |= call_sends(event);
	if (thread->net_target)
		credit_sender(thread, event, call.ts);
	if (action == CALL_FUTEX)
		timeline_add_futex(self, thread, event, &call);
	self->scratch.size = 0;
	if (action == CALL_EXEC && event->ret.state == VALUE_SET && !event->error) {
		call_command_line(&self->scratch, event);
		if (self->scratch.size)
			thread->actors.items[thread->actors.count - 1]->command =
				intern_text(&self->texts, buffer_text(&self->scratch));
		self->scratch.size = 0;
	}
	if (event->dur < LONG_CALL_NS && thread->blocked_ns <= call.ts && !unfinished &&
	    !thread->call_unfinished)
		return;
	s32 reaped = action == CALL_REAP ? (s32)call_result(event) : 0;
	const struct timeline_thread *child = reaped > 0 ? timeline_thread(self, reaped) : NULL;

	if (reaped > 0)
		buffer_printf(&self->scratch, "child %d", reaped);
	else
		call_object_name(&self->scratch, event);
	call.id = call_id(self, event);
	call.interrupted = event->error == EINTR || errno_is_restart(event->error);
	call.other = child ? child->index + 1 : 0;
	call.after_send = thread->sent;
	thread->sent = false;
	add_activity(&thread->calls, call, thread->call_unfinished);
	thread->call_unfinished = unfinished;
	if (self->losses.count && !unfinished)
		bridge_loss(thread, call.ts);
}

static u32 stack_id(struct timeline *self, const struct event *event)
{
	return event->stack && event->stack->depth ? stack_table_add(&self->stacks, event->stack) + 1 : 0;
}

static void take_wait(struct timeline *self, struct timeline_thread *thread, const struct event *event)
{
	struct activity wait = activity_of(self, event);
	struct task_name name = event_peer(event);
	const struct timeline_thread *waker = NULL;

	if (!tag_flag(event, TAG_IN_INTERRUPT) && *name.comm)
		waker = other_thread(self, &name);
	wait.id = stack_id(self, event);
	wait.other = waker ? waker->index + 1 : tag_flag(event, TAG_IN_INTERRUPT) ? WOKEN_BY_INTERRUPT : 0;
	add_activity(&thread->waits, wait, thread->wait_unfinished);
	thread->wait_unfinished = event->flags & EVENT_UNFINISHED;
}

static void take_fork(struct timeline *self, struct timeline_thread *parent, const struct event *event)
{
	struct task_name name = event_peer(event);

	memcpy(name.comm, event->comm, COMM_SZ);
	if (name.tid > 0 && name.tid != event->tid)
		add_traced(self, name, timeline_time(self, event->ts))->parent = parent;
}

/* Where forks were not recorded, a task's first wake-up stands for its fork. */
static void take_waking(struct timeline *self, const struct event *event)
{
	if (!self->seen[KIND_FORK] && *tag_enum_name(event, TAG_STATE) == 'N' &&
	    timeline_thread(self, event->tid))
		take_fork(self, timeline_thread(self, event->tid), event);
}

static void take_exit(struct timeline_thread *thread, const struct event *event)
{
	const struct value *signal = tag_enum(event, TAG_SIGNAL);

	thread->exited = true;
	thread->exit_ns = thread->last_ns;
	thread->exit_code = tag_id(event, TAG_EXIT_CODE);
	thread->exit_signal = signal ? (s32)signal->i : 0;
}

static void take_loss(struct timeline *self, const struct event *event)
{
	struct activity lost = activity_of(self, event);
	struct loss_window window = { .ts = lost.ts, .end = lost.end };

	while (self->losses.count && self->losses.items[self->losses.count - 1].end >= window.ts) {
		const struct loss_window *last = &self->losses.items[--self->losses.count];

		window = (struct loss_window){ .ts = MIN(window.ts, last->ts),
					       .end = MAX(window.end, last->end) };
	}
	array_push(&self->losses, window);
}

/* An event that only a traced thread makes. */
static void take_own(struct timeline *self, const struct event *event)
{
	struct timeline_thread *thread = timeline_thread(self, event->tid);
	struct activity when = activity_of(self, event);

	if (!thread)
		thread = add_traced(self, event_task(event), when.ts);
	thread->last_ns = MAX(thread->last_ns, when.end);
	if (event->type->kind == KIND_EXEC) {
		add_actor(self, thread, when.ts, event->comm);
		thread->exited = false;
	}
	if (event->type->kind != KIND_WAIT)
		name_actor(thread, event->comm);
	if (event->type->kind == KIND_SYSCALL) {
		take_call(self, thread, event);
	} else if (event->type->kind == KIND_WAIT) {
		take_wait(self, thread, event);
	} else if (event->type->kind == KIND_SAMPLE) {
		when.id = stack_id(self, event);
		add_activity(&thread->samples, when, false);
	} else if (event->type->kind == KIND_FORK) {
		take_fork(self, thread, event);
	} else if (event->type->kind == KIND_EXIT) {
		take_exit(thread, event);
	} else if (event->type->kind == KIND_STATE) {
		thread->parent_pid = tag_id(event, TAG_PEER_PID);
	}
}

static int timeline_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct timeline *self = (struct timeline *)sink;

	self->event = event;
	self->event_count += !(event->flags & EVENT_NO_TASK);
	self->seen[event->type->kind] = true;
	self->end_ns = MAX(self->end_ns, timeline_time(self, event_end(event)));
	if (thread_states_add(self->states, event, err))
		return -1;
	switch (event->type->kind) {
	case KIND_LOSS:
		take_loss(self, event);
		break;
	case KIND_WAKING:
		take_waking(self, event);
		break;
	case KIND_SWITCH:
		take_switch(self, event);
		break;
	case KIND_OTHER:
	case KIND_IRQ:
	case KIND_URING:
	case KIND_UNREAD:
		break;
	default:
		if (event->tid > 0)
			take_own(self, event);
	}
	return 0;
}

static int timeline_finish(struct sink *sink, struct error *err)
{
	struct timeline *self = (struct timeline *)sink;

	self->event = NULL;
	if (thread_states_finish(self->states, err))
		return -1;
	timeline_infer(self);
	return 0;
}

static int timeline_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	struct timeline *self = (struct timeline *)sink;
	const char **texts[] = { &self->info.clock,   &self->info.host,	  &self->info.kernel,
				 &self->info.machine, &self->info.target, &self->info.filter };

	self->info = *info;
	for (size_t i = 0; i < COUNT_OF(texts); i++)
		*texts[i] = intern_text(&self->texts, *texts[i]);
	self->states = thread_states_new(info, take_interval, self);
	return 0;
}

static void timeline_free(struct sink *sink)
{
	struct timeline *self = (struct timeline *)sink;

	for (size_t i = 0; i < self->threads.count; i++) {
		struct timeline_thread *thread = self->threads.items[i];

		free(thread->actors.items);
		free(thread->segments.items);
		free(thread->calls.items);
		free(thread->waits.items);
		free(thread->samples.items);
	}
	free(self->threads.items);
	free(self->calls.items);
	free(self->losses.items);
	stack_table_free(&self->stacks);
	map_free(&self->by_tid, NULL);
	map_free(&self->outsiders, NULL);
	map_free(&self->call_ids, NULL);
	map_free(&self->switch_ins, NULL);
	map_free(&self->futexes, NULL);
	intern_free(&self->texts);
	arena_free(&self->arena);
	buffer_free(&self->scratch);
	thread_states_free(self->states);
	free(self);
}

struct timeline *timeline_new(void)
{
	struct timeline *self = NEW(struct timeline);

	self->sink = (struct sink){
		.start = timeline_start,
		.event = timeline_event,
		.finish = timeline_finish,
		.free = timeline_free,
	};
	return self;
}
