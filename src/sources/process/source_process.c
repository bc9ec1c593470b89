/* The groups process and signal. */
#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "capture/source.h"
#include "sources/process/records.h"
#include "syscall/rows/siginfo.h"

#include "model/tags.h"
#include "process.skel.h"

#define PROCESS_RING_SZ ((size_t)512 << 10)
#define SIGNAL_RING_SZ ((size_t)256 << 10)
#define FIELDS_MAX SIGNAL_SEND_FIELD_COUNT

static const struct event_type *const types[PROCESS_KIND_COUNT] = {
	[PROCESS_FORK] = &process_fork_type, [PROCESS_EXEC] = &process_exec_type,
	[PROCESS_EXIT] = &process_exit_type, [PROCESS_WAIT] = &process_wait_type,
	[PROCESS_FREE] = &process_free_type, [PROCESS_RENAME] = &process_rename_type,
	[SIGNAL_SEND] = &signal_send_type,   [SIGNAL_DELIVER] = &signal_deliver_type,
};

struct processes {
	struct source source;
	struct capture *capture;
	struct process_bpf *bpf;
	struct siginfo_decoder siginfo;
	struct event_type types[PROCESS_KIND_COUNT];
	struct field fields[PROCESS_KIND_COUNT][FIELDS_MAX];
};

static void processes_free(struct source *source)
{
	struct processes *self = (struct processes *)source;

	process_bpf__destroy(self->bpf);
	siginfo_decoder_free(&self->siginfo);
	free(self);
}

static struct processes *processes_new(void)
{
	struct processes *self = NEW(struct processes);

	self->source.free = processes_free;
	siginfo_decoder_init(&self->siginfo);
	for (size_t kind = 0; kind < PROCESS_KIND_COUNT; kind++) {
		struct field *fields = self->fields[kind];

		self->types[kind] = *types[kind];
		self->types[kind].fields = fields;
		for (u32 i = 0; i < types[kind]->field_count; i++)
			fields[i] = types[kind]->fields[i];
		int info_at = tag_find(types[kind], TAG_SIGINFO);

		if (info_at >= 0)
			siginfo_describe(&self->siginfo, &fields[info_at]);
	}
	return self;
}

static struct value text_of(const struct process_record *record, size_t text_sz)
{
	if (record->head.flags & PROCESS_TEXT_UNREADABLE)
		return value_unreadable(0);
	return value_bytes(record->text, strnlen(record->text, text_sz));
}

static struct value info_of(struct processes *self, const struct process_record *record, size_t text_sz)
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

static int take_record(void *owner, const void *bytes, size_t size, struct error *err)
{
	const struct process_record *record = bytes;
	size_t text_sz = size - offsetof(struct process_record, text);
	struct processes *self = owner;
	struct value args[FIELDS_MAX] = { 0 };
	struct event event;

	event_from_head(&event, &self->types[record->head.kind], &record->head, args);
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
		event.flags = EVENT_NO_TASK;
		event.pid = event.tid = ID_UNKNOWN;
		memset(event.comm, 0, COMM_SZ);
	}
	return capture_emit(self->capture, &event, err);
}

#define IN_RECORD(kind, member) QUERY_PLACE_OF(kind, struct process_record, member)
#define ID_AT(member) IN_RECORD(OPERAND_NUMBER, member), .flags = OPERAND_SIGNED | OPERAND_ID
#define INT_AT(member) IN_RECORD(OPERAND_NUMBER, member), .flags = OPERAND_SIGNED
#define TEXT IN_RECORD(OPERAND_CHARS, text), .bit = PROCESS_TEXT_UNREADABLE

/* Of the fields that take_record() copies as they are. */
/* clang-format off */
static const struct query_place places[PROCESS_KIND_COUNT][FIELDS_MAX] = {
	[PROCESS_FORK] = { [PROCESS_FORK_CHILD_PID] = { ID_AT(other_pid) }, [PROCESS_FORK_CHILD_TID] = { ID_AT(other_tid) },
			   [PROCESS_FORK_THREAD] = { INT_AT(number) } },
	[PROCESS_EXEC] = { [PROCESS_EXEC_FILENAME] = { TEXT }, [PROCESS_EXEC_OLD_TID] = { ID_AT(other_tid) } },
	[PROCESS_RENAME] = { [PROCESS_RENAME_NEW_COMM] = { TEXT } },
	[SIGNAL_SEND] = { [SIGNAL_SEND_SIG] = { INT_AT(number) }, [SIGNAL_SEND_RESULT] = { INT_AT(result) },
			  [SIGNAL_SEND_TARGET_PID] = { ID_AT(other_pid) }, [SIGNAL_SEND_TARGET_TID] = { ID_AT(other_tid) } },
	[SIGNAL_DELIVER] = { [SIGNAL_DELIVER_SIG] = { INT_AT(number) } },
};
/* clang-format on */

/* `context` is the kind's row of `places`. */
static struct query_place place_of(void *context, const struct event_term *term)
{
	if (term->root == TERM_ARGS)
		return ((const struct query_place *)context)[term->steps[0]];
	struct query_place place = query_place_in_head(term);

	place.bit = term->root == TERM_CPU ? 0 : PROCESS_NO_SENDER;
	return place;
}

static void plan_query(struct processes *self, const bool *wanted)
{
	struct queries *queries = self->capture->queries;
	struct kernel_query *query = queries_add_object(queries, QUERY_OBJECT(self->bpf),
							(struct query_source){ .place = place_of });

	for (size_t kind = 0; kind < PROCESS_KIND_COUNT; kind++)
		if (wanted[kind])
			self->bpf->rodata->query_handles[kind] = queries_add_kernel_type(
				queries, query, &self->types[kind], (void *)places[kind], NULL);
}

static int processes_start(struct source *source, struct error *err)
{
	return loader_attach(((struct processes *)source)->bpf->skeleton, "processes", err);
}

static void processes_stop(struct source *source)
{
	loader_detach(((struct processes *)source)->bpf->skeleton);
}

static void choose_programs(struct capture *capture, struct process_bpf *bpf, const bool *wanted)
{
	const struct shared_config *config = target_config(capture->target);
	struct bpf_program *on_wait =
		config->classic && !config->pid_level ? bpf->progs.on_classic_wait : bpf->progs.on_wait;
	struct bpf_program *programs[PROCESS_KIND_COUNT] = {
		[PROCESS_FORK] = bpf->progs.on_fork, [PROCESS_EXEC] = bpf->progs.on_exec,
		[PROCESS_EXIT] = bpf->progs.on_exit, [PROCESS_WAIT] = on_wait,
		[PROCESS_FREE] = bpf->progs.on_free, [PROCESS_RENAME] = bpf->progs.on_rename,
		[SIGNAL_SEND] = bpf->progs.on_send,  [SIGNAL_DELIVER] = bpf->progs.on_deliver,
	};

	bpf_program__set_autoload(bpf->progs.on_wait, false);
	bpf_program__set_autoload(bpf->progs.on_classic_wait, false);
	for (size_t kind = 0; kind < PROCESS_KIND_COUNT; kind++) {
		bpf_program__set_autoload(programs[kind], wanted[kind]);
		losses_watch_program(capture->losses, kind >= SIGNAL_SEND ? "signal" : "process",
				     programs[kind]);
	}
	bpf_program__set_autoload(bpf->progs.note_exit, wanted[PROCESS_FREE]);
	bpf_program__set_autoload(bpf->progs.note_tid, wanted[PROCESS_EXEC] && config->pid_level);
}

static int processes_open(struct capture *capture, struct source **source, struct error *err)
{
	bool wanted[PROCESS_KIND_COUNT], any = false;

	for (size_t kind = 0; kind < PROCESS_KIND_COUNT; kind++) {
		wanted[kind] = selection_wants(capture->config->selection, types[kind]->name);
		any |= wanted[kind];
	}
	if (!any)
		return 0;
	struct processes *self = processes_new();
	struct process_bpf *bpf = self->bpf = process_bpf__open();

	self->source.start = processes_start;
	self->source.stop = processes_stop;
	self->capture = capture;
	*source = &self->source;
	if (!bpf)
		return error_set(err, "cannot open the programs for processes: %s", strerror(errno));
	choose_programs(capture, bpf, wanted);
	plan_query(self, wanted);
	capture_add_ring(capture, &(struct ring_request){
					  .map = bpf->maps.process_ring,
					  .shape = &bpf->rodata->process_ring_shape,
					  .needs = { .cpu_sz = PROCESS_RING_SZ },
					  .take = take_record,
					  .owner = self,
				  });
	capture_add_ring(capture, &(struct ring_request){
					  .map = bpf->maps.signal_ring,
					  .shape = &bpf->rodata->signal_ring_shape,
					  .needs = { .cpu_sz = SIGNAL_RING_SZ },
					  .take = take_record,
					  .owner = self,
				  });
	losses_watch(capture->losses, "process", &bpf->bss->lost_process);
	losses_watch(capture->losses, "signal", &bpf->bss->lost_signal);
	return capture_load(capture, bpf->skeleton, &bpf->rodata->config, "processes", err);
}

static int processes_list(const struct target_request *target, const char *selector, type_fn *found,
			  void *context, struct error *err)
{
	struct processes *self = processes_new();

	for (size_t kind = 0; kind < PROCESS_KIND_COUNT; kind++)
		found(context, &self->types[kind]);
	processes_free(&self->source);
	return 0;
}

const struct source_type process_source = {
	.stage = STAGE_CONTEXT,
	.open = processes_open,
	.list = processes_list,
	.trials = "process signal",
};
