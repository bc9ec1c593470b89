/*
 * A tracepoint's fields hold the kernel's own thread ids, while perf's records hold those of perf's PID
 * namespace. Where the two differ, each tracepoint sample pairs them up for its own thread.
 */
#include "import/sched.h"

#include <stdlib.h>

#include "import/tasks.h"
#include "import/tracepoints.h"

#define IN_INTERRUPT 0x58 /* of common_flags: an NMI, a softirq or a hardirq */
#define SLEEP_STATES 0xff

/* From the second on, the bits of the tracepoint's prev_state. */
static const struct name states[] = { NAME_OF("R", 0), NAME_OF("S", 1), NAME_OF("D", 2), NAME_OF("T", 3),
				      NAME_OF("t", 4), NAME_OF("X", 5), NAME_OF("Z", 6), NAME_OF("P", 7),
				      NAME_OF("I", 8), NAME_OF("N", 9) };
static const struct names state_names = { .rest = REST_DECIMAL, NAMES_ITEMS(states) };
enum {
	STATE_RUNNABLE = 0,
	STATE_NEW = 9
};

enum {
	CAUSE_TASK,
	CAUSE_TIMER,
	CAUSE_BLOCK,
	CAUSE_NET,
	CAUSE_IRQ
};
static const struct name causes[] = { NAME_OF("task", CAUSE_TASK), NAME_OF("timer", CAUSE_TIMER),
				      NAME_OF("block", CAUSE_BLOCK), NAME_OF("net", CAUSE_NET),
				      NAME_OF("irq", CAUSE_IRQ) };
static const struct names cause_names = { .rest = REST_DECIMAL, NAMES_ITEMS(causes) };

static const struct field switch_fields[] = { { "prev_state", FIELD_NAMES, .names = &state_names },
					      { "next_pid", FIELD_INT },
					      { "next_tid", FIELD_INT },
					      { "next_comm", FIELD_STRING } };
static const struct field waking_fields[] = {
	{ "target_pid", FIELD_INT },	 { "target_tid", FIELD_INT },
	{ "target_comm", FIELD_STRING }, { "prev_state", FIELD_NAMES, .names = &state_names },
	{ "in_interrupt", FIELD_BOOL },	 { "cause", FIELD_NAMES, .names = &cause_names }
};
static const struct field migrate_fields[] = { { "target_pid", FIELD_INT },
					       { "target_tid", FIELD_INT },
					       { "target_comm", FIELD_STRING },
					       { "from_cpu", FIELD_INT },
					       { "to_cpu", FIELD_INT } };
static const struct field state_fields[] = { { "state", FIELD_NAMES, .names = &state_names },
					     { "parent_pid", FIELD_INT },
					     { "running", FIELD_BOOL } };

static const struct event_type switch_type = { "sched:switch", SHAPE_INSTANT, EVENT_FIELDS(switch_fields) };
static const struct event_type waking_type = { "sched:waking", SHAPE_INSTANT, EVENT_FIELDS(waking_fields) };
static const struct event_type migrate_type = { "sched:migrate", SHAPE_INSTANT,
						EVENT_FIELDS(migrate_fields) };
static const struct event_type state_type = { "sched:state", SHAPE_INSTANT, EVENT_FIELDS(state_fields) };

enum role {
	ROLE_SWITCH,
	ROLE_WAKING,
	ROLE_WAKEUP,
	ROLE_FIRST_WAKEUP,
	ROLE_MIGRATE,
	ROLE_COUNT
};

static const char *const role_names[ROLE_COUNT] = { "tp:sched:sched_switch", "tp:sched:sched_waking",
						    "tp:sched:sched_wakeup", "tp:sched:sched_wakeup_new",
						    "tp:sched:sched_migrate_task" };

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

		for (enum role role = 0; one && role < ROLE_COUNT; role++)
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
	map_put_number(&sched->own_ids, (u32)tid, (u64)(u32)origin->pid << 32 | (u32)origin->tid);
}

static struct task_id own_id(const struct sched *sched, s32 kernel_tid)
{
	u64 seen = map_get_number(&sched->own_ids, (u32)kernel_tid);
	s32 tid = seen ? (s32)seen : sched->in_namespace && kernel_tid ? ID_UNKNOWN : kernel_tid;
	const struct task *task = tasks_find(sched->importer, tid);

	return (struct task_id){ task && task->pid > 0 ? task->pid
				 : seen		       ? (s32)(seen >> 32)
				 : tid		       ? ID_UNKNOWN
						       : 0,
				 tid };
}

/* The file's format may give a field any type. */
static struct value field_of(const struct event *event, const char *name, bool text)
{
	const struct value *value = event_arg(event, name);
	const struct field *field = value ? &event->type->fields[value - event->args] : NULL;

	return field && field_is_text(field) == text && !field_has_items(field) ? *value
										: value_unreadable(0);
}

static struct task_id task_in(const struct sched *sched, const struct event *event, const char *name)
{
	struct value tid = field_of(event, name, false);

	return own_id(sched, tid.state == VALUE_SET ? (s32)tid.i : ID_UNKNOWN);
}

static void put_task(struct value *args, struct task_id task, struct value comm)
{
	args[0] = value_id(task.pid);
	args[1] = value_id(task.tid);
	args[2] = comm;
}

bool sched_read_switch(struct sched *sched, const struct item *item, struct task_id *from, struct task_id *to)
{
	struct tracepoint *tracepoint = sched->tracepoints[ROLE_SWITCH];
	const struct perf_event_attr *attr = &item->origin.event->attr;
	struct sample sample = { 0 };

	if (!tracepoint || attr->type != PERF_TYPE_TRACEPOINT || attr->config != tracepoint_id(tracepoint) ||
	    !sample_take(attr, item->record.body, &sample))
		return false;
	struct event event = { tracepoint_type(tracepoint),
			       .args = tracepoint_decode(tracepoint, sample.raw.at,
							 cursor_left(&sample.raw)) };

	*from = task_in(sched, &event, "prev_pid");
	*to = task_in(sched, &event, "next_pid");
	return true;
}

int sched_introduce(struct sched *sched, s32 pid, s32 tid, struct error *err)
{
	struct value args[] = { value_unreadable(0), value_unreadable(0), value_unreadable(0) };
	struct origin origin = { NULL, 0, pid, tid, ID_UNKNOWN };
	struct event event = importer_event(sched->importer, &state_type, &origin, args);

	if (!sched->importer->survey.has_switch_records && !sched->tracepoints[ROLE_SWITCH])
		return 0;
	return importer_emit(sched->importer, &event, err);
}

static int emit_switch(struct sched *sched, struct event *event, struct value state, struct task_id next,
		       struct value next_comm, struct error *err)
{
	struct task *leaving = tasks_get(sched->importer, event->pid, event->tid);
	struct task *arriving = tasks_get(sched->importer, next.pid, next.tid);
	struct value args[COUNT_OF(switch_fields)] = { state };
	struct event whole = *event;

	if (leaving) {
		leaving->arriving = false;
		leaving->state = state.state == VALUE_SET ? (u8)(state.u + 1) : 0;
	}
	if (arriving)
		arriving->arriving = true;
	if (next_comm.state != VALUE_SET && arriving && *arriving->comm)
		next_comm = value_comm(arriving->comm);
	put_task(args + 1, next, next_comm);
	whole.type = &switch_type;
	whole.args = args;
	return importer_emit(sched->importer, &whole, err);
}

int sched_take_switch(struct sched *sched, const struct item *item, struct error *err)
{
	struct cursor body = item->record.body;
	struct task_id own = { item->origin.pid, item->origin.tid }, other = { ID_UNKNOWN, ID_UNKNOWN };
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
		const struct task *task = tasks_find(sched->importer, own.tid);

		if (own.tid <= 0 || (task && task->arriving))
			return 0;
		origin.pid = other.pid;
		origin.tid = other.tid;
		other = own;
	}
	struct event event = importer_event(sched->importer, &switch_type, &origin, NULL);

	return emit_switch(sched, &event, state, other, value_unreadable(0), err);
}

static int take_switch_tracepoint(struct sched *sched, struct event *event, struct error *err)
{
	struct value state = field_of(event, "prev_state", false), comm = field_of(event, "prev_comm", true);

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
		NAME_OF("hrtimer_wakeup", CAUSE_TIMER), NAME_OF("call_timer_fn", CAUSE_TIMER),
		NAME_OF("bio_endio", CAUSE_BLOCK),	NAME_OF("blk_update_request", CAUSE_BLOCK),
		NAME_OF("net_rx_action", CAUSE_NET),
	};

	for (u32 i = 0; stack && i < stack->depth && stack->frames[i]->flags & FRAME_KERNEL; i++)
		for (size_t at = 0; stack->frames[i]->function && at < COUNT_OF(handlers); at++)
			if (!strcmp(stack->frames[i]->function, handlers[at].text))
				return handlers[at].value;
	return CAUSE_IRQ;
}

static void fill_waking(struct sched *sched, const struct event *event, struct cursor raw, bool first,
			struct value *args)
{
	const struct task *target = tasks_find(sched->importer, (s32)args[1].i);
	bool in_interrupt = cursor_u32(&raw) >> 16 & IN_INTERRUPT;

	args[3] = value_unreadable(0);
	if (first || (target && target->state && !target->arriving))
		args[3] = value_uint(first ? STATE_NEW : target->state - 1);
	args[4] = value_uint(in_interrupt);
	args[5] = value_uint(in_interrupt ? find_cause(event->stack) : CAUSE_TASK);
}

int sched_take_tracepoint(struct sched *sched, struct event *event, struct cursor raw, struct error *err)
{
	struct value args[COUNT_OF(waking_fields)];
	enum role role = 0;

	/* perf gives no id for a task that is exiting, and the idle task's for one outside its namespace. */
	if (event->tid <= 0) {
		struct task_id task = own_id(sched, common_tid(raw));
		struct origin origin = { NULL, event->ts, task.pid, task.tid, event->cpu };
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

	put_task(args, task_in(sched, event, "pid"), field_of(event, "comm", true));
	if (role == ROLE_MIGRATE) {
		args[3] = field_of(event, "orig_cpu", false);
		args[4] = field_of(event, "dest_cpu", false);
	} else {
		fill_waking(sched, event, raw, role == ROLE_FIRST_WAKEUP, args);
	}
	whole.type = role == ROLE_MIGRATE ? &migrate_type : &waking_type;
	whole.args = args;
	return importer_emit(sched->importer, &whole, err);
}
