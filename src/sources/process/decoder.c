#include "sources/process/decoder.h"

#include <sys/wait.h>

#include "bpf/record_event.h"
#include "model/tags.h"

const struct event_type *const process_types[PROCESS_KIND_COUNT] = {
	[PROCESS_FORK] = &process_fork_type, [PROCESS_EXEC] = &process_exec_type,
	[PROCESS_EXIT] = &process_exit_type, [PROCESS_WAIT] = &process_wait_type,
	[PROCESS_FREE] = &process_free_type, [PROCESS_RENAME] = &process_rename_type,
	[SIGNAL_SEND] = &signal_send_type,   [SIGNAL_DELIVER] = &signal_deliver_type,
};

void process_decoder_init(struct process_decoder *self)
{
	siginfo_decoder_init(&self->siginfo);
	for (size_t kind = 0; kind < PROCESS_KIND_COUNT; kind++) {
		struct field *fields = self->fields[kind];

		self->types[kind] = *process_types[kind];
		self->types[kind].fields = fields;
		for (u32 i = 0; i < process_types[kind]->field_count; i++)
			fields[i] = process_types[kind]->fields[i];
		int info_at = tag_find(process_types[kind], TAG_SIGINFO);

		if (info_at >= 0)
			siginfo_describe(&self->siginfo, &fields[info_at]);
	}
}

void process_decoder_free(struct process_decoder *self)
{
	siginfo_decoder_free(&self->siginfo);
}

static struct value text_of(const struct process_record *record, size_t text_sz)
{
	if (record->head.flags & PROCESS_TEXT_UNREADABLE)
		return value_unreadable(0);
	return value_bytes(record->text, strnlen(record->text, text_sz));
}

static struct value info_of(struct process_decoder *self, const struct process_record *record, size_t text_sz)
{
	if (text_sz < SIGINFO_SZ)
		return (struct value){ 0 };
	return siginfo_decode(&self->siginfo, record->text, SIGINFO_SZ);
}

static void fill_exit(struct value *args, const struct process_record *record)
{
	int status = record->number;

	if (WIFSIGNALED(status)) {
		args[PROCESS_EXIT_SIGNAL] = value_int(WTERMSIG(status));
		args[PROCESS_EXIT_CORE_DUMPED] = value_uint(!!WCOREDUMP(status));
	} else {
		args[PROCESS_EXIT_CODE] = value_int(WEXITSTATUS(status));
	}
	args[PROCESS_EXIT_LAST_THREAD] = value_uint(!!(record->head.flags & PROCESS_LAST_THREAD));
}

void process_decode(struct process_decoder *self, const struct process_record *record, size_t size,
		    struct event *event)
{
	size_t text_sz = size - offsetof(struct process_record, text);
	struct value *args = memset(self->args, 0, sizeof(self->args));

	event_from_head(event, &self->types[record->head.kind], &record->head, args);
	switch (record->head.kind) {
	case PROCESS_FORK:
		args[PROCESS_FORK_CHILD_PID] = value_id(record->other_pid);
		args[PROCESS_FORK_CHILD_TID] = value_id(record->other_tid);
		args[PROCESS_FORK_THREAD] = value_uint(!!record->number);
		break;
	case PROCESS_EXEC:
		args[PROCESS_EXEC_FILENAME] = text_of(record, text_sz);
		args[PROCESS_EXEC_OLD_TID] = value_id(record->other_tid);
		break;
	case PROCESS_EXIT:
		fill_exit(args, record);
		break;
	case PROCESS_WAIT:
		if (record->number)
			args[PROCESS_WAIT_FOR_PID] = value_id(record->other_pid);
		break;
	case PROCESS_RENAME:
		args[PROCESS_RENAME_NEW_COMM] = text_of(record, text_sz);
		break;
	case SIGNAL_SEND:
		args[SIGNAL_SEND_TARGET_PID] = value_id(record->other_pid);
		args[SIGNAL_SEND_TARGET_TID] = value_id(record->other_tid);
		args[SIGNAL_SEND_TO_PROCESS] = value_uint(!!(record->head.flags & PROCESS_TO_GROUP));
		args[SIGNAL_SEND_RESULT] = value_int(record->result);
		args[SIGNAL_SEND_SIG] = value_int(record->number);
		args[SIGNAL_SEND_INFO] = info_of(self, record, text_sz);
		break;
	case SIGNAL_DELIVER:
		args[SIGNAL_DELIVER_SIG] = value_int(record->number);
		args[SIGNAL_DELIVER_INFO] = info_of(self, record, text_sz);
		break;
	default:
		break;
	}
	if (record->head.kind == SIGNAL_SEND && (record->head.flags & PROCESS_NO_SENDER)) {
		event->flags = EVENT_NO_TASK;
		event->pid = event->tid = ID_UNKNOWN;
		memset(event->comm, 0, COMM_SZ);
	}
}
