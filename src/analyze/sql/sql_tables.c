#include "analyze/sql/sql_tables.h"

#include <stdlib.h>

#include "analyze/sql/sql_requests.h"
#include "analyze/thread_list.h"
#include "analyze/thread_states.h"

/* These go on from enum event_column. */
enum {
	COLUMN_STACK_ID = EVENT_COLUMN_COUNT,
	COLUMN_NAME,
	COLUMN_FD,
	COLUMN_FD_PATH,
	COLUMN_PATH,
	COLUMN_STACK_CUT,
	COLUMN_DEPTH,
	COLUMN_FUNCTION,
	COLUMN_FILE,
	COLUMN_BUILD_ID,
	COLUMN_OFFSET,
	COLUMN_SOURCE,
	COLUMN_LINE,
	COLUMN_RUNTIME,
	COLUMN_IN_KERNEL,
	COLUMN_INLINED,
	COLUMN_PARENT_PID,
	COLUMN_FIRST_TS,
	COLUMN_LAST_TS,
	COLUMN_EXIT_CODE,
	COLUMN_EXIT_SIGNAL,
	COLUMN_STATE,
	COLUMN_LETTER,
	COLUMN_PREEMPTED,
	COLUMN_CAUSE,
	COLUMN_WAKER_PID,
	COLUMN_WAKER_TID,
	COLUMN_WAKER_COMM,
	COLUMN_HOST,
	COLUMN_KERNEL,
	COLUMN_MACHINE,
	COLUMN_TARGET,
	COLUMN_FILTER,
	COLUMN_COMMAND_PID,
	COLUMN_CPUS,
	COLUMN_SAMPLE_HZ,
	COLUMN_CLOCK,
	COLUMN_WALL_OFFSET,
};

struct sql_scan {
	struct event_passes *passes;
	void *pass;
	const struct trace_info *info;
	bool ended;
	struct event event;
	struct event_row row;

	/* Stacks are numbered from 1 in order of appearance. */
	struct map *stack_numbers;
	u64 stack_number, stacks_listed;
	u32 depth; /* of the frame that is the row */

	size_t rows_taken; /* of `threads` or `intervals` */
	struct thread_list threads;
	struct thread_states *states;
	ARRAY(struct thread_interval) intervals;
	struct sql_requests *requests;
};

struct sql_scan *sql_scan_open(struct event_passes *passes, struct map *stack_numbers, struct error *err)
{
	const struct trace_info *info;
	void *pass = passes->open(passes, &info, err);

	if (!pass)
		return NULL;
	struct sql_scan *scan = NEW(struct sql_scan);

	*scan = (struct sql_scan){
		.passes = passes,
		.pass = pass,
		.info = info,
		.stack_numbers = stack_numbers,
	};
	return scan;
}

void sql_scan_close(struct sql_scan *scan)
{
	if (!scan)
		return;
	scan->passes->close(scan->pass);
	event_row_free(&scan->row);
	thread_list_free(&scan->threads);
	thread_states_free(scan->states);
	free(scan->intervals.items);
	sql_requests_free(scan->requests);
	free(scan);
}

static int next_event(struct sql_scan *scan, struct error *err)
{
	int status = scan->passes->next(scan->pass, &scan->event, err);

	scan->ended = !status;
	if (status <= 0)
		return status;
	const struct stack *stack = scan->event.stack;

	event_row_set(&scan->row, &scan->event);
	scan->stack_number = stack ? map_get_number(scan->stack_numbers, stack->id) : 0;
	if (stack && !scan->stack_number) {
		scan->stack_number = scan->stack_numbers->count + 1;
		map_put_number(scan->stack_numbers, stack->id, scan->stack_number);
	}
	return 1;
}

static int next_of_kind(struct sql_scan *scan, enum event_kind kind, struct error *err)
{
	int status;

	while ((status = next_event(scan, err)) > 0)
		if (scan->event.type->kind == kind && !(scan->event.flags & EVENT_UNFINISHED))
			break;
	return status;
}

static int next_syscall(struct sql_scan *scan, struct error *err)
{
	return next_of_kind(scan, KIND_SYSCALL, err);
}

static int next_sample(struct sql_scan *scan, struct error *err)
{
	return next_of_kind(scan, KIND_SAMPLE, err);
}

static int next_frame(struct sql_scan *scan, struct error *err)
{
	int status;

	if (scan->stacks_listed && ++scan->depth < scan->event.stack->depth)
		return 1;
	while ((status = next_event(scan, err)) > 0)
		if (scan->stack_number > scan->stacks_listed && scan->event.stack->depth)
			break;
	scan->stacks_listed = scan->stack_number;
	scan->depth = 0;
	return status;
}

static struct cell descriptor_cell(const struct event *event, int id)
{
	for (u32 i = 0; i < event->type->field_count; i++) {
		const struct field *field = &event->type->fields[i];

		if (field->type != FIELD_FD || field->tag == TAG_DIRECTORY ||
		    event->args[i].state != VALUE_SET)
			continue;
		const struct value *members = event->args[i].items;

		if (id == COLUMN_FD_PATH)
			return cell_value(&members[FD_PATH]);
		return members[FD_NUMBER].state == VALUE_SET ? cell_int(members[FD_NUMBER].i) : NULL_CELL;
	}
	return NULL_CELL;
}

static struct cell path_cell(const struct event *event)
{
	const struct field *fields = event->type->fields;
	u32 at = event->type->field_count && fields[0].tag == TAG_DIRECTORY ? 1 : 0;

	return at < event->type->field_count && fields[at].type == FIELD_STRING ? cell_value(&event->args[at])
										: NULL_CELL;
}

static struct cell frame_cell(const struct frame *frame, int id)
{
	switch (id) {
	case COLUMN_FUNCTION:
		return cell_text(frame->function);
	case COLUMN_FILE:
		return cell_text(frame->file);
	case COLUMN_BUILD_ID:
		return cell_text(frame->build_id);
	case COLUMN_OFFSET:
		return cell_int((s64)frame->offset);
	case COLUMN_SOURCE:
		return cell_text(frame->source);
	case COLUMN_LINE:
		return frame->line ? cell_int(frame->line) : NULL_CELL;
	case COLUMN_RUNTIME:
		return cell_text(frame->runtime);
	case COLUMN_IN_KERNEL:
		return cell_int(!!(frame->flags & FRAME_KERNEL));
	default:
		return cell_int(!!(frame->flags & FRAME_INLINED));
	}
}

static struct cell event_cell(struct sql_scan *scan, int id)
{
	const struct event *event = &scan->event;
	const struct stack *stack = event->stack;

	if (id < EVENT_COLUMN_COUNT)
		return event_row_cell(&scan->row, id);
	switch (id) {
	case COLUMN_STACK_ID:
		return stack ? cell_int((s64)scan->stack_number) : NULL_CELL;
	case COLUMN_NAME:
		return cell_text(event->type->name + strlen("syscall:"));
	case COLUMN_FD:
	case COLUMN_FD_PATH:
		return descriptor_cell(event, id);
	case COLUMN_PATH:
		return path_cell(event);
	case COLUMN_STACK_CUT:
		return cell_int(!stack || stack->cut);
	case COLUMN_DEPTH:
		return cell_int(scan->depth);
	default:
		return stack && stack->depth ? frame_cell(stack->frames[scan->depth], id) : NULL_CELL;
	}
}

static int next_thread(struct sql_scan *scan, struct error *err)
{
	while (!scan->ended) {
		int status = next_event(scan, err);

		if (status < 0)
			return -1;
		if (status)
			thread_list_add(&scan->threads, &scan->event);
	}
	return ++scan->rows_taken <= scan->threads.threads.count;
}

static struct cell task_cell(const struct task_name *task, int id)
{
	return id == COLUMN_COMM ? cell_comm(task->comm) : cell_id(id == COLUMN_PID ? task->pid : task->tid);
}

static struct cell thread_cell(struct sql_scan *scan, int id)
{
	const struct listed_thread *thread = &scan->threads.threads.items[scan->rows_taken - 1];

	switch (id) {
	case COLUMN_PARENT_PID:
		return cell_id(thread->parent_pid);
	case COLUMN_FIRST_TS:
		return cell_int((s64)thread->first_ns);
	case COLUMN_LAST_TS:
		return cell_int((s64)thread->last_ns);
	case COLUMN_EXIT_CODE:
		return cell_id(thread->exit_code);
	case COLUMN_EXIT_SIGNAL:
		return cell_text(thread->exit_signal);
	default:
		return task_cell(&thread->name, id);
	}
}

static int queue_interval(void *context, const struct thread_interval *interval, struct error *err)
{
	array_push(&((struct sql_scan *)context)->intervals, *interval);
	return 0;
}

static int next_interval(struct sql_scan *scan, struct error *err)
{
	if (!scan->states)
		scan->states = thread_states_new(scan->info, queue_interval, scan);
	if (scan->rows_taken == scan->intervals.count)
		scan->rows_taken = scan->intervals.count = 0;
	while (!scan->intervals.count && !scan->ended) {
		int status = next_event(scan, err);

		if (status < 0 || (status ? thread_states_add(scan->states, &scan->event, err)
					  : thread_states_finish(scan->states, err)))
			return -1;
	}
	return ++scan->rows_taken <= scan->intervals.count;
}

static struct cell interval_cell(struct sql_scan *scan, int id)
{
	const struct thread_interval *interval = &scan->intervals.items[scan->rows_taken - 1];
	bool has_waker = interval->cause == WAKE_TASK;

	switch (id) {
	case COLUMN_TS:
		return cell_int((s64)interval->ts);
	case COLUMN_DUR:
		return cell_int((s64)interval->dur);
	case COLUMN_CPU:
		return cell_id(interval->cpu);
	case COLUMN_STATE:
		return cell_text(thread_state_names[interval->state]);
	case COLUMN_LETTER:
		return interval->letter ? cell_bytes(&interval->letter, 1) : NULL_CELL;
	case COLUMN_PREEMPTED:
		return cell_int(interval->preempted);
	case COLUMN_UNFINISHED:
		return cell_int(interval->unfinished);
	case COLUMN_CAUSE:
		return cell_text(wake_cause_names[interval->cause]);
	case COLUMN_WAKER_PID:
		return has_waker ? task_cell(&interval->waker, COLUMN_PID) : NULL_CELL;
	case COLUMN_WAKER_TID:
		return has_waker ? task_cell(&interval->waker, COLUMN_TID) : NULL_CELL;
	case COLUMN_WAKER_COMM:
		return has_waker ? task_cell(&interval->waker, COLUMN_COMM) : NULL_CELL;
	default:
		return task_cell(&interval->thread, id);
	}
}

static int next_request(struct sql_scan *scan, struct error *err)
{
	if (!scan->requests &&
	    !(scan->requests = sql_requests_read(scan->passes, scan->pass, scan->info, err)))
		return -1;
	return sql_requests_next(scan->requests);
}

static struct cell request_cell(struct sql_scan *scan, int id)
{
	return sql_requests_cell(scan->requests, id);
}

static int next_recording(struct sql_scan *scan, struct error *err)
{
	return ++scan->rows_taken == 1;
}

static struct cell recording_cell(struct sql_scan *scan, int id)
{
	const struct trace_info *info = scan->info;

	switch (id) {
	case COLUMN_HOST:
		return cell_text(info->host);
	case COLUMN_KERNEL:
		return cell_text(info->kernel);
	case COLUMN_MACHINE:
		return cell_text(info->machine);
	case COLUMN_TARGET:
		return cell_text(info->target);
	case COLUMN_FILTER:
		return cell_text(*info->filter ? info->filter : NULL);
	case COLUMN_COMMAND_PID:
		return info->command_pid ? cell_int(info->command_pid) : NULL_CELL;
	case COLUMN_CPUS:
		return info->cpu_count ? cell_int(info->cpu_count) : NULL_CELL;
	case COLUMN_SAMPLE_HZ:
		return info->sample_hz ? cell_int(info->sample_hz) : NULL_CELL;
	case COLUMN_CLOCK:
		return cell_text(info->clock);
	case COLUMN_WALL_OFFSET:
		return info->wall_ns ? cell_int((s64)(info->wall_ns - info->pair_ns)) : NULL_CELL;
	default:
		return cell_int((s64)info->start_ns);
	}
}

/* clang-format off */
#define INT(name, id) { name, "INTEGER", COLUMN_##id }
#define TEXT(name, id) { name, "TEXT", COLUMN_##id }
#define TASK INT("pid", PID), INT("tid", TID), TEXT("comm", COMM)
#define RESULT INT("ret", RET), TEXT("ret_path", RET_PATH), TEXT("errno", ERRNO)
#define MARKS TEXT("cut", CUT), TEXT("unreadable", UNREADABLE), TEXT("hex", HEX)
#define COLUMNS(...) (const struct sql_column[]){ __VA_ARGS__, { 0 } }

const struct sql_table sql_tables[] = {
	{ .name = "events", .columns =
	  COLUMNS(INT("ts", TS), INT("dur", DUR), INT("cpu", CPU), TASK, TEXT("event", EVENT), TEXT("abi", ABI),
		  TEXT("args", ARGS), RESULT, INT("unfinished", UNFINISHED), INT("late", LATE),
		  INT("stack_id", STACK_ID), MARKS),
	  .next = next_event, .cell = event_cell },
	{ .name = "syscalls", .columns =
	  COLUMNS(INT("ts", TS), INT("dur", DUR), INT("cpu", CPU), TASK, TEXT("name", NAME), TEXT("abi", ABI),
		  INT("fd", FD), TEXT("fd_path", FD_PATH), TEXT("path", PATH), TEXT("args", ARGS), RESULT,
		  INT("stack_id", STACK_ID), MARKS),
	  .next = next_syscall, .cell = event_cell },
	{ .name = "threads", .columns =
	  COLUMNS(TASK, INT("parent_pid", PARENT_PID), INT("first_ts", FIRST_TS), INT("last_ts", LAST_TS),
		  INT("exit_code", EXIT_CODE), TEXT("exit_signal", EXIT_SIGNAL)),
	  .next = next_thread, .cell = thread_cell, .small = true },
	{ .name = "thread_states", .columns =
	  COLUMNS(INT("ts", TS), INT("dur", DUR), INT("cpu", CPU), TASK, TEXT("state", STATE),
		  TEXT("kernel_state", LETTER), INT("preempted", PREEMPTED), TEXT("cause", CAUSE),
		  INT("waker_pid", WAKER_PID), INT("waker_tid", WAKER_TID), TEXT("waker_comm", WAKER_COMM),
		  INT("unfinished", UNFINISHED)),
	  .next = next_interval, .cell = interval_cell },
	{ .name = "samples", .columns =
	  COLUMNS(INT("ts", TS), INT("cpu", CPU), TASK, TEXT("leaf_function", FUNCTION), TEXT("leaf_file", FILE),
		  TEXT("args", ARGS), INT("stack_id", STACK_ID), INT("stack_cut", STACK_CUT)),
	  .next = next_sample, .cell = event_cell },
	{ .name = "requests", .columns = sql_request_columns, .next = next_request, .cell = request_cell },
	{ .name = "frames", .columns =
	  COLUMNS(INT("stack_id", STACK_ID), INT("depth", DEPTH), TEXT("function", FUNCTION), TEXT("file", FILE),
		  INT("offset", OFFSET), TEXT("source", SOURCE), INT("line", LINE), TEXT("runtime", RUNTIME),
		  INT("kernel", IN_KERNEL), INT("inlined", INLINED), TEXT("build_id", BUILD_ID)),
	  .next = next_frame, .cell = event_cell, .small = true },
	{ .name = "recording", .columns =
	  COLUMNS(INT("start_ts", TS), INT("wall_offset", WALL_OFFSET), TEXT("clock", CLOCK), TEXT("host", HOST),
		  TEXT("kernel", KERNEL), TEXT("machine", MACHINE), INT("cpus", CPUS), TEXT("target", TARGET),
		  INT("command_pid", COMMAND_PID), INT("sample_hz", SAMPLE_HZ), TEXT("filter", FILTER)),
	  .next = next_recording, .cell = recording_cell, .small = true },
};
/* clang-format on */
