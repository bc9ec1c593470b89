/*
 * A tracepoint's fields hold the kernel's own thread ids, while perf's records hold those of perf's PID
 * namespace. Where the two differ, each tracepoint sample pairs them up for its own thread.
 */
#include "import/sched.h"

#include <stdlib.h>

#include "import/tracepoints.h"
#include "model/tags.h"

#define SLEEP_STATES 0xff

enum tracepoint_role {
	ROLE_SWITCH,
	ROLE_WAKING,
	ROLE_WAKEUP,
	ROLE_FIRST_WAKEUP,
	ROLE_MIGRATE,
	ROLE_COUNT
};

static const char *const role_names[ROLE_COUNT] = {
	[ROLE_SWITCH] = "tp:sched:sched_switch",	[ROLE_WAKING] = "tp:sched:sched_waking",
	[ROLE_WAKEUP] = "tp:sched:sched_wakeup",	[ROLE_FIRST_WAKEUP] = "tp:sched:sched_wakeup_new",
	[ROLE_MIGRATE] = "tp:sched:sched_migrate_task",
};

struct sched {
	struct importer *importer;
	struct tracepoint *tracepoints[ROLE_COUNT]; /* those that were recorded */
	bool in_namespace;
	struct map own_ids; /* from the kernel's tid to perf's pid and tid */
};

struct sched *sched_new(struct importer *importer)
{
	struct sched *sched = NEW(struct sched);

	sched->importer = importer;
	for (size_t i = 0; i < importer->file.events.count; i++) {
		const struct perf_event_attr *attr = &importer->file.events.items[i]->attr;
		struct tracepoint *one = attr->type == PERF_TYPE_TRACEPOINT
						 ? tracepoints_find(importer->tracepoints, attr->config)
						 : NULL;

		for (enum tracepoint_role role = 0; one && role < ROLE_COUNT; role++)
			if (!strcmp(tracepoint_type(one)->name, role_names[role]))
				sched->tracepoints[role] = one;
	}
	/* It marks the end of the same wake-up. */
	if (sched->tracepoints[ROLE_WAKING])
		sched->tracepoints[ROLE_WAKEUP] = NULL;
	return sched;
}

void sched_free(struct sched *sched)
{
	if (sched)
		map_free(&sched->own_ids, NULL);
	free(sched);
}

static s32 common_tid(struct cursor raw)
{
	return (s32)(cursor_u64(&raw) >> 32);
}

void sched_survey(struct sched *sched, const struct origin *origin, struct cursor raw)
{
	s32 tid = common_tid(raw);

	if (tid <= 0 || origin->tid <= 0)
		return;
	sched->in_namespace |= tid != origin->tid;
	map_put_number(&sched->own_ids, (u32)tid, ((u64)(u32)origin->pid << 32) | (u32)origin->tid);
}

static struct task_id own_id(const struct sched *sched, s32 kernel_tid)
{
	u64 seen = map_get_number(&sched->own_ids, (u32)kernel_tid);
	struct task_id id = { .pid = ID_UNKNOWN, .tid = sched->in_namespace ? ID_UNKNOWN : kernel_tid };

	if (!kernel_tid)
		return (struct task_id){ .pid = 0, .tid = 0 };
	if (seen)
		id = (struct task_id){ .pid = (s32)(seen >> 32), .tid = (s32)seen };
	const struct task *task = importer_find_task(sched->importer, id.tid);

	if (task && task->pid > 0)
		id.pid = task->pid;
	return id;
}

/* The file's format may give a field any type. */
static struct value field_of(const struct event *event, const char *name, bool text)
{
	int at = event_type_find(event->type, name);
	const struct value *value = at >= 0 && event->args[at].state == VALUE_SET ? &event->args[at] : NULL;
	const struct field *field = value ? &event->type->fields[at] : NULL;

	return field && field_is_text(field) == text && !field_has_items(field) ? *value
										: value_unreadable(0);
}

static struct task_id task_in(const struct sched *sched, const struct event *event, const char *name)
{
	struct value tid = field_of(event, name, false);

	return own_id(sched, tid.state == VALUE_SET ? (s32)tid.i : ID_UNKNOWN);
}

static void put_peer(struct value *args, const struct event_type *type, struct task_id task,
		     struct value comm)
{
	args[tag_find(type, TAG_PEER_PID)] = value_id(task.pid);
	args[tag_find(type, TAG_PEER_TID)] = value_id(task.tid);
	args[tag_find(type, TAG_PEER_COMM)] = comm;
}

bool sched_read_switch(struct sched *sched, const struct perf_item *item, struct task_id *from,
		       struct task_id *to)
{
	struct tracepoint *tracepoint = sched->tracepoints[ROLE_SWITCH];
	const struct perf_event_attr *attr = &item->origin.event->attr;
	struct perf_sample sample = { 0 };

	if (!tracepoint || attr->type != PERF_TYPE_TRACEPOINT || attr->config != tracepoint_id(tracepoint) ||
	    !sample_take(attr, item->record.body, &sample))
		return false;
	struct event event = { .type = tracepoint_type(tracepoint),
			       .args = tracepoint_decode(tracepoint, sample.raw.at,
							 cursor_left(&sample.raw)) };

	*from = task_in(sched, &event, "prev_pid");
	*to = task_in(sched, &event, "next_pid");
	return true;
}

int sched_introduce(struct sched *sched, s32 pid, s32 tid, struct error *err)
{
	struct value args[] = { value_unreadable(0), value_unreadable(0), value_unreadable(0) };
	struct origin origin = { .event = NULL, .time_ns = 0, .pid = pid, .tid = tid, .cpu = ID_UNKNOWN };
	struct event event = importer_event(sched->importer, &sched_state_type, &origin, args);

	if (!sched->importer->survey.has_switch_records && !sched->tracepoints[ROLE_SWITCH])
		return 0;
	return importer_emit(sched->importer, &event, err);
}

static int emit_switch(struct sched *sched, struct event *event, struct value state, struct task_id next,
		       struct value next_comm, struct error *err)
{
	struct task *leaving = importer_get_task(sched->importer, event->pid, event->tid);
	struct task *arriving = importer_get_task(sched->importer, next.pid, next.tid);
	struct value args[SCHED_SWITCH_FIELD_COUNT] = { [SCHED_SWITCH_PREV_STATE] = state };
	struct event whole = *event;

	if (leaving) {
		leaving->arriving = false;
		leaving->state = state.state == VALUE_SET ? (u8)(state.u + 1) : 0;
	}
	if (arriving)
		arriving->arriving = true;
	if (next_comm.state != VALUE_SET && arriving && *arriving->comm)
		next_comm = value_comm(arriving->comm);
	put_peer(args, &sched_switch_type, next, next_comm);
	whole.type = &sched_switch_type;
	whole.args = args;
	return importer_emit(sched->importer, &whole, err);
}

int sched_take_switch(struct sched *sched, const struct perf_item *item, struct error *err)
{
	struct cursor body = item->record.body;
	struct task_id own = { .pid = item->origin.pid, .tid = item->origin.tid },
		       other = { .pid = ID_UNKNOWN, .tid = ID_UNKNOWN };
	struct origin origin = item->origin;
	struct value state = value_unreadable(0);

	if (item->record.type == PERF_RECORD_SWITCH_CPU_WIDE) {
		other.pid = (s32)cursor_u32(&body);
		other.tid = (s32)cursor_u32(&body);
	}
	if (item->record.misc & PERF_RECORD_MISC_SWITCH_OUT) {
		/* The tracepoint has told of this switch, and knows more. */
		if (sched->tracepoints[ROLE_SWITCH])
			return 0;
		if (item->record.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT)
			state = value_uint(STATE_RUNNABLE);
	} else {
		const struct task *task = importer_find_task(sched->importer, own.tid);

		if (own.tid <= 0 || (task && task->arriving))
			return 0;
		origin.pid = other.pid;
		origin.tid = other.tid;
		other = own;
	}
	struct event event = importer_event(sched->importer, &sched_switch_type, &origin, NULL);

	return emit_switch(sched, &event, state, other, value_unreadable(0), err);
}

static int take_switch_tracepoint(struct sched *sched, struct event *event, struct error *err)
{
	struct value state = field_of(event, "prev_state", false), comm = field_of(event, "prev_comm", true);

	/* enum task_state follows the bits of prev_state. */
	state.u = (u64)__builtin_ffs((int)(state.u & SLEEP_STATES));
	if (comm.state == VALUE_SET && comm.size)
		memcpy(memset(event->comm, 0, COMM_SZ), comm.bytes, MIN(comm.size, COMM_SZ));
	return emit_switch(sched, event, state, task_in(sched, event, "next_pid"),
			   field_of(event, "next_comm", true), err);
}

/* Only a call chain tells one interrupt from another. */
static u64 find_cause(const struct stack *stack)
{
	static const struct name handlers[] = {
		NAME_OF("hrtimer_wakeup", CONTEXT_TIMER), NAME_OF("call_timer_fn", CONTEXT_TIMER),
		NAME_OF("bio_endio", CONTEXT_BLOCK),	  NAME_OF("blk_update_request", CONTEXT_BLOCK),
		NAME_OF("net_rx_action", CONTEXT_NET),
	};

	for (u32 i = 0; stack && i < stack->depth && (stack->frames[i]->flags & FRAME_KERNEL); i++)
		for (size_t at = 0; stack->frames[i]->function && at < COUNT_OF(handlers); at++)
			if (!strcmp(stack->frames[i]->function, handlers[at].text))
				return handlers[at].value;
	return CONTEXT_IRQ;
}

static void fill_waking(struct sched *sched, const struct event *event, struct cursor raw, bool first,
			struct value *args)
{
	const struct task *target = importer_find_task(sched->importer, (s32)args[SCHED_WAKING_TARGET_TID].i);
	bool in_interrupt = (cursor_u32(&raw) >> 16) & TRACEPOINT_IN_INTERRUPT;

	args[SCHED_WAKING_PREV_STATE] = value_unreadable(0);
	if (first || (target && target->state && !target->arriving))
		args[SCHED_WAKING_PREV_STATE] = value_uint(first ? STATE_NEW : target->state - 1);
	args[SCHED_WAKING_IN_INTERRUPT] = value_uint(in_interrupt);
	args[SCHED_WAKING_CAUSE] = value_uint(in_interrupt ? find_cause(event->stack) : CONTEXT_TASK);
}

int sched_take_tracepoint(struct sched *sched, struct event *event, struct cursor raw, struct error *err)
{
	struct value args[SCHED_WAKING_FIELD_COUNT];
	enum tracepoint_role role = 0;

	/* perf gives no id for a task that is exiting, and the idle task's for one outside its namespace. */
	if (event->tid <= 0) {
		struct task_id task = own_id(sched, common_tid(raw));
		struct origin origin = {
			.event = NULL,
			.time_ns = event->ts,
			.pid = task.pid,
			.tid = task.tid,
			.cpu = event->cpu,
		};
		const struct stack *stack = event->stack;

		*event = importer_event(sched->importer, event->type, &origin, event->args);
		event->stack = stack;
	}
	while (role < ROLE_COUNT &&
	       !(sched->tracepoints[role] && tracepoint_type(sched->tracepoints[role]) == event->type))
		role++;
	if (role == ROLE_COUNT)
		return importer_emit(sched->importer, event, err);
	if (role == ROLE_SWITCH)
		return take_switch_tracepoint(sched, event, err);
	struct event whole = *event;

	whole.type = role == ROLE_MIGRATE ? &sched_migrate_type : &sched_waking_type;
	put_peer(args, whole.type, task_in(sched, event, "pid"), field_of(event, "comm", true));
	if (role == ROLE_MIGRATE) {
		args[SCHED_MIGRATE_FROM_CPU] = field_of(event, "orig_cpu", false);
		args[SCHED_MIGRATE_TO_CPU] = field_of(event, "dest_cpu", false);
	} else {
		fill_waking(sched, event, raw, role == ROLE_FIRST_WAKEUP, args);
	}
	whole.args = args;
	return importer_emit(sched->importer, &whole, err);
}
