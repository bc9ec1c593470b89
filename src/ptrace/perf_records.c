#include "ptrace/perf_records.h"

#include <stdlib.h>

#include "arch/arch.h"
#include "base/proc.h"
#include "ptrace/stacks.h"
#include "target/unprivileged.h"
#include "unwind/mapping_change.h"
#include "unwind/unwinder.h"

struct sampled_task {
	s32 pid;
	char comm[COMM_SZ];
	bool is_introduced; /* by a sched:state */
	/* It has yet to reach its first stop, before which the tracer has not told of its fork. */
	bool is_newborn;
};

/* The body of a fork's or an exit's record. */
struct task_change {
	s32 pid, parent_pid, tid, parent_tid;
};

struct perf_decoder {
	struct capture *capture;
	bool with_samples, with_switches, with_states;
	struct map tasks;	  /* by tid */
	struct map thread_counts; /* by pid */
	struct address_spaces *spaces;
	struct unwinder *unwinder;
	struct frame kernel_frame;
	u64 trimmed_ns;
	s64 clock_offset_ns; /* perf knows nothing of time namespaces */
};

struct perf_decoder *perf_decoder_new(struct capture *capture, bool with_samples, bool with_switches)
{
	struct perf_decoder *self = NEW(struct perf_decoder);

	self->capture = capture;
	self->clock_offset_ns = proc_clock_offset_ns();
	self->with_samples = with_samples;
	self->with_switches = with_switches;
	self->with_states =
		with_switches && selection_wants(capture->config->selection, sched_state_type.name);
	self->spaces = address_spaces_new(NULL);
	self->unwinder = unwinder_new(self->spaces);
	if (!capture->config->source_lines)
		address_spaces_skip_lines(self->spaces);
	self->kernel_frame = (struct frame){ .function = "[kernel]", .flags = FRAME_KERNEL };
	frame_seal(&self->kernel_frame);
	return self;
}

void perf_decoder_free(struct perf_decoder *self)
{
	if (!self)
		return;
	unwinder_free(self->unwinder);
	address_spaces_free(self->spaces);
	map_free(&self->tasks, free);
	map_free(&self->thread_counts, NULL);
	free(self);
}

static struct sampled_task *task_of(struct perf_decoder *self, s32 pid, s32 tid)
{
	struct sampled_task *task = map_get(&self->tasks, (u32)tid);

	if (!task) {
		task = NEW(struct sampled_task);
		task->pid = pid;
		map_put(&self->tasks, (u32)tid, task);
		map_put_number(&self->thread_counts, (u32)pid,
			       map_get_number(&self->thread_counts, (u32)pid) + 1);
	}
	return task;
}

void perf_decoder_adopt(struct perf_decoder *self, const struct task_status *task, bool is_command)
{
	if (self->with_samples && !is_command && !map_get_number(&self->thread_counts, (u32)task->pid))
		mappings_read_process(self->spaces, task->pid);
	memcpy(task_of(self, task->pid, task->tid)->comm, task->comm, COMM_SZ);
}

void perf_decoder_poll(struct perf_decoder *self, u64 now_ns)
{
	if (now_ns - self->trimmed_ns < FILES_TRIM_NS)
		return;
	address_spaces_trim(self->spaces);
	self->trimmed_ns = now_ns;
}

struct perf_origin perf_origin_of(const struct perf_decoder *self, const struct perf_event_header *record)
{
	size_t at = record->type == PERF_RECORD_SAMPLE ? sizeof(*record)
						       : record->size - sizeof(struct perf_origin);
	struct perf_origin origin;

	memcpy(&origin, (const char *)record + at, sizeof(origin));
	origin.time_ns += self->clock_offset_ns;
	return origin;
}

static struct event event_at(struct perf_decoder *self, const struct event_type *type,
			     const struct perf_origin *origin, const struct value *args)
{
	struct event event = {
		.type = type,
		.ts = origin->time_ns,
		.cpu = (s32)origin->cpu,
		.pid = origin->pid,
		.tid = origin->tid,
		.args = args,
	};

	memcpy(event.comm, task_of(self, origin->pid, origin->tid)->comm, COMM_SZ);
	return event;
}

static int take_sample(struct perf_decoder *self, const struct perf_event_header *record,
		       const struct perf_origin *origin, struct error *err)
{
	struct cursor body = cursor_over(record + 1, record->size - sizeof(*record));
	struct event event = event_at(self, &cpu_sample_type, origin, NULL);
	struct raw_stack raw = { 0 };
	bool whole = false;

	cursor_take(&body, sizeof(*origin));
	u64 abi = cursor_u64(&body);

	unwinder_begin(self->unwinder);
	if ((record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL)
		unwinder_add_frame(self->unwinder, &self->kernel_frame);
	if (abi != PERF_SAMPLE_REGS_ABI_NONE) {
		struct cursor values = cursor_take(&body, __builtin_popcountll(ARCH_PERF_REGS) * sizeof(u64));
		struct cursor room = cursor_take(&body, cursor_u64(&body));

		registers_from_perf(&raw.registers, ARCH_PERF_REGS, values, abi == PERF_SAMPLE_REGS_ABI_32);
		raw.parts[0].address = raw.registers.values[raw.registers.sp];
		raw.parts[0].bytes = cursor_take(&room, cursor_u64(&body));
		whole = unwinder_add_raw(self->unwinder, origin->pid, &raw);
	}
	event.stack = unwinder_finish(self->unwinder, !whole);
	return capture_emit(self->capture, &event, err);
}

/* A sched:state tells readers that a task's switches are all there. */
static int introduce(struct perf_decoder *self, const struct perf_origin *origin, struct error *err)
{
	struct value args[] = { value_unreadable(0), value_unreadable(0), value_unreadable(0) };
	struct sampled_task *task = task_of(self, origin->pid, origin->tid);

	if (task->is_introduced || !self->with_states)
		return 0;
	struct event event = event_at(self, &sched_state_type, origin, args);

	task->is_introduced = true;
	event.cpu = ID_UNKNOWN;
	return capture_emit(self->capture, &event, err);
}

/* The record names one side of the switch, and of the state tells only whether the task was preempted. */
static int take_switch(struct perf_decoder *self, u16 misc, const struct perf_origin *origin,
		       struct error *err)
{
	struct value args[SCHED_SWITCH_FIELD_COUNT] = {
		[SCHED_SWITCH_PREV_STATE] = value_uint(
			misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? STATE_RUNNABLE : STATE_NOT_RUNNABLE),
		[SCHED_SWITCH_NEXT_PID] = value_id(ID_UNKNOWN),
		[SCHED_SWITCH_NEXT_TID] = value_id(ID_UNKNOWN),
		[SCHED_SWITCH_NEXT_COMM] = value_unreadable(0),
	};
	struct event event = event_at(self, &sched_switch_type, origin, args);

	if (!(misc & PERF_RECORD_MISC_SWITCH_OUT)) {
		args[SCHED_SWITCH_PREV_STATE] = value_unreadable(0);
		args[SCHED_SWITCH_NEXT_PID] = value_id(origin->pid);
		args[SCHED_SWITCH_NEXT_TID] = value_id(origin->tid);
		args[SCHED_SWITCH_NEXT_COMM] = value_comm(task_of(self, origin->pid, origin->tid)->comm);
		event.pid = event.tid = ID_UNKNOWN;
		memset(event.comm, 0, COMM_SZ);
	}
	return capture_emit(self->capture, &event, err);
}

static void take_fork(struct perf_decoder *self, const struct task_change *change)
{
	const struct sampled_task *parent = task_of(self, change->parent_pid, change->parent_tid);
	struct sampled_task *child = task_of(self, change->pid, change->tid);

	memmove(child->comm, parent->comm, COMM_SZ);
	child->is_newborn = self->with_switches && target_unprivileged(self->capture->target)->has_tracer;
	if (change->pid != change->parent_pid)
		address_spaces_fork(self->spaces, change->parent_pid, change->pid);
}

static void take_exit(struct perf_decoder *self, s32 tid)
{
	struct sampled_task *task = map_remove(&self->tasks, (u32)tid);

	if (!task)
		return;
	u64 left = map_get_number(&self->thread_counts, (u32)task->pid) - 1;

	if (left) {
		map_put_number(&self->thread_counts, (u32)task->pid, left);
	} else {
		map_remove(&self->thread_counts, (u32)task->pid);
		address_spaces_forget(self->spaces, task->pid);
	}
	free(task);
}

static void take_name(struct perf_decoder *self, u16 misc, struct cursor body)
{
	s32 pid = (s32)cursor_u32(&body), tid = (s32)cursor_u32(&body);
	char *comm = memset(task_of(self, pid, tid)->comm, 0, COMM_SZ);

	memcpy(comm, body.at, strnlen((const char *)body.at, MIN(cursor_left(&body), COMM_SZ)));
	if (misc & PERF_RECORD_MISC_COMM_EXEC)
		address_spaces_forget(self->spaces, pid);
}

static void take_mapping(struct perf_decoder *self, struct cursor body, u64 time_ns)
{
	struct mapping_change *change = mapping_change_from_record(body, time_ns);

	mapping_change_locate(change);
	mapping_change_apply(change, self->spaces);
	free(change);
}

/* Mappings may have been among what was lost. */
static void read_mappings_anew(struct perf_decoder *self)
{
	struct map_slot *slot;

	address_spaces_forget_all(self->spaces);
	for (size_t at = 0; self->with_samples && (slot = map_next(&self->thread_counts, &at));)
		mappings_read_process(self->spaces, (s32)slot->key);
}

/* Readers would take a newborn for another task than the one that its fork then names. */
static bool is_of_newborn(struct perf_decoder *self, const struct perf_event_header *record,
			  const struct perf_origin *origin)
{
	struct sampled_task *task = map_get(&self->tasks, (u32)origin->tid);
	u16 how = record->misc & (PERF_RECORD_MISC_SWITCH_OUT | PERF_RECORD_MISC_SWITCH_OUT_PREEMPT);

	if (!task || !task->is_newborn ||
	    (record->type != PERF_RECORD_SWITCH && record->type != PERF_RECORD_SAMPLE))
		return false;
	if (record->type == PERF_RECORD_SWITCH && how == PERF_RECORD_MISC_SWITCH_OUT)
		task->is_newborn = false;
	return true;
}

int perf_decoder_take(void *decoder, const void *bytes, size_t size, struct error *err)
{
	const struct perf_event_header *record = bytes;
	struct perf_origin origin = perf_origin_of(decoder, record);
	struct cursor body = cursor_over(record + 1, size - sizeof(*record) - sizeof(origin));
	struct perf_decoder *self = decoder;

	if (is_of_newborn(self, record, &origin))
		return 0;
	switch (record->type) {
	case PERF_RECORD_SAMPLE:
		return introduce(self, &origin, err) ?: take_sample(self, record, &origin, err);
	case PERF_RECORD_SWITCH:
		return introduce(self, &origin, err) ?: take_switch(self, record->misc, &origin, err);
	case PERF_RECORD_FORK:
		take_fork(self, (const struct task_change *)(record + 1));
		break;
	case PERF_RECORD_EXIT:
		take_exit(self, ((const struct task_change *)(record + 1))->tid);
		break;
	case PERF_RECORD_COMM:
		take_name(self, record->misc, body);
		break;
	case PERF_RECORD_MMAP2:
		take_mapping(self, body, origin.time_ns);
		break;
	case PERF_RECORD_LOST:
		read_mappings_anew(self);
		break;
	default:
		break;
	}
	return 0;
}
