#include "ptrace/tracee.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"

/* Another thread may rename a task through /proc, and nothing tells of that. */
#define COMM_TRUSTED_NS (5 * NS_PER_MS)
#define RECORD_KEPT_SZ ((size_t)64 << 10)

static void send_message(struct tracer *tracer, enum message_kind kind, u16 event_flags, const void *body,
			 size_t size)
{
	struct message message = {
		.time_ns = tracer->now_ns, .size = (u32)size, .kind = kind, .event_flags = event_flags
	};

	if (!tracer->is_passing)
		link_send(tracer->link, message, body);
}

struct tracee *tracee_add(struct tracer *tracer, const struct task_status *task)
{
	struct tracee *tracee = NEW(struct tracee);

	tracee->copy = (struct call_copy){ .plans = &tracer->plans, .pid = task->pid, .tid = task->tid };
	tracee->name = (struct task_name_record){
		.call = { .task = ++tracer->last_key, .kind = CALL_TASK_NAMED },
		.pid = task->pid,
		.tid = task->tid,
	};
	memcpy(tracee->name.comm, task->comm, COMM_SZ);
	tracee->resumed_number = -1;
	map_put(&tracer->tracees, (u32)task->tid, tracee);
	return tracee;
}

void tracee_remove(struct tracer *tracer, struct tracee *tracee)
{
	struct call_head gone = { .task = tracee->name.call.task, .kind = CALL_TASK_GONE };

	send_message(tracer, MESSAGE_CALL, 0, &gone, sizeof(gone));
	map_remove(&tracer->tracees, (u32)tracee->copy.tid);
	buffer_free(&tracee->copy.record);
	buffer_free(&tracee->stack);
	map_free(&tracee->injection_counts, NULL);
	free(tracee);
}

void tracee_read_comm(struct tracer *tracer, struct tracee *tracee)
{
	char before[COMM_SZ];

	memcpy(before, tracee->name.comm, COMM_SZ);
	task_read_comm(tracee->copy.tid, tracee->name.comm);
	tracee->is_named &= !memcmp(before, tracee->name.comm, COMM_SZ);
	tracee->comm_read_ns = tracer->now_ns;
}

static void renew_comm(struct tracer *tracer, struct tracee *tracee)
{
	if (tracer->now_ns - tracee->comm_read_ns > COMM_TRUSTED_NS)
		tracee_read_comm(tracer, tracee);
}

static u16 marks_of(const struct tracee *tracee)
{
	const struct injection *injection = tracee->injection;

	if (!injection)
		return 0;
	return (injection->replaces_result ? EVENT_INJECTED : 0) | (tracee->was_poked ? EVENT_POKED : 0) |
	       (injection->entry_delay_ns || injection->exit_delay_ns ? EVENT_DELAYED : 0);
}

void tracee_send_call(struct tracer *tracer, struct tracee *tracee, enum call_kind kind, u8 flags)
{
	struct call_head *head = &copy_record(&tracee->copy)->call;
	struct buffer *record = &tracee->copy.record;

	renew_comm(tracer, tracee);
	if (!tracee->is_named)
		send_message(tracer, MESSAGE_CALL, 0, &tracee->name, sizeof(tracee->name));
	tracee->is_named = true;
	head->time_ns = tracer->now_ns;
	head->task = tracee->name.call.task;
	head->kind = kind;
	head->flags |= flags;
	if (tracee->stack.size)
		send_message(tracer, MESSAGE_STACK, 0, tracee->stack.data, tracee->stack.size);
	send_message(tracer, MESSAGE_CALL, marks_of(tracee), record->data, record->size);
	tracee->is_open = kind == CALL_UNFINISHED;
	if (!tracee->is_open && record->capacity > RECORD_KEPT_SZ)
		buffer_free(record);
}

void tracee_send_event(struct tracer *tracer, struct tracee *tracee, enum process_kind kind,
		       struct process_record *record, size_t text_sz)
{
	if (!tracer->wants[kind] || tracee->is_held)
		return;
	renew_comm(tracer, tracee);
	record->head.time_ns = tracer->now_ns;
	record->head.pid = tracee->copy.pid;
	record->head.tid = tracee->copy.tid;
	record->head.kind = kind;
	memcpy(record->head.comm, tracee->name.comm, COMM_SZ);
	send_message(tracer, MESSAGE_PROCESS, 0, record, offsetof(struct process_record, text) + text_sz);
}

void tracer_note(struct tracer *tracer, const char *format, ...)
{
	char text[1024];
	va_list args;

	va_start(args, format);
	(void)vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	send_message(tracer, MESSAGE_NOTE, 0, text, strlen(text));
}
