/* The groups process and signal. */
#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "capture/source.h"
#include "model/codes.h"
#include "sources/process/records.h"
#include "syscall/siginfo.h"

#include "process.skel.h"

#define PROCESS_RING_SZ ((size_t)4 << 20)
#define SIGNAL_RING_SZ ((size_t)2 << 20)
#define FIELDS_MAX 6

/* The kernel's TRACE_SIGNAL_* */
static const struct name fates[] = { NAME_OF("queued", 0), NAME_OF("ignored", 1),
				     NAME_OF("already_pending", 2), NAME_OF("overflow", 3),
				     NAME_OF("queued_without_info", 4) };
static const struct names fate_names = { .rest = REST_DECIMAL, NAMES_ITEMS(fates) };

/* A field of no type stands for the siginfo. */
static const struct {
	const char *name;
	struct field fields[FIELDS_MAX + 1];
} kinds[PROCESS_KIND_COUNT] = {
	[PROCESS_FORK] = { "process:fork",
			   { { "child_pid", FIELD_INT },
			     { "child_tid", FIELD_INT },
			     { "thread", FIELD_BOOL } } },
	[PROCESS_EXEC] = { "process:exec", { { "filename", FIELD_STRING }, { "old_tid", FIELD_INT } } },
	[PROCESS_EXIT] = { "process:exit",
			   { { "code", FIELD_INT },
			     { "signal", FIELD_NAMES, .names = &signal_names },
			     { "core_dumped", FIELD_BOOL },
			     { "last_thread", FIELD_BOOL } } },
	[PROCESS_WAIT] = { "process:wait", { { "for_pid", FIELD_INT } } },
	[PROCESS_FREE] = { "process:free" },
	[PROCESS_RENAME] = { "process:rename", { { "new_comm", FIELD_STRING } } },
	[SIGNAL_SEND] = { "signal:send",
			  { { "sig", FIELD_NAMES, .names = &signal_names },
			    { "info" },
			    { "target_pid", FIELD_INT },
			    { "target_tid", FIELD_INT },
			    { "to_process", FIELD_BOOL },
			    { "result", FIELD_NAMES, .names = &fate_names } } },
	[SIGNAL_DELIVER] = { "signal:deliver",
			     { { "sig", FIELD_NAMES, .names = &signal_names }, { "info" } } },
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
	siginfo_decoder_init(&self->siginfo, "info");
	for (size_t kind = 0; kind < PROCESS_KIND_COUNT; kind++) {
		struct event_type *type = &self->types[kind];

		*type = (struct event_type){ kinds[kind].name, SHAPE_INSTANT, 0, self->fields[kind] };
		for (const struct field *field = kinds[kind].fields; field->name; field++)
			self->fields[kind][type->field_count++] = field->type ? *field : self->siginfo.field;
	}
	return self;
}

static struct value text_of(const struct process_record *record, size_t text_sz)
{
	if (record->head.flags & PROCESS_TEXT_UNREADABLE)
		return value_unreadable(0);
	return value_bytes(record->text, strnlen(record->text, text_sz));
}

static void fill_exit(struct value *args, const struct process_record *record)
{
	int status = record->number;

	args[WIFSIGNALED(status)] = value_int(WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
	if (WIFSIGNALED(status))
		args[2] = value_uint(!!WCOREDUMP(status));
	args[3] = value_uint(!!(record->head.flags & PROCESS_LAST_THREAD));
}

static int take_record(void *owner, const void *bytes, size_t size, struct error *err)
{
	const struct process_record *record = bytes;
	size_t text_sz = size - offsetof(struct process_record, text);
	struct processes *self = owner;
	struct value args[FIELDS_MAX] = { 0 };
	struct event event = event_from_head(&self->types[record->head.kind], &record->head, args);

	switch (record->head.kind) {
	case PROCESS_FORK:
		args[0] = value_id(record->other_pid);
		args[1] = value_id(record->other_tid);
		args[2] = value_uint(!!record->number);
		break;
	case PROCESS_EXEC:
		args[0] = text_of(record, text_sz);
		args[1] = value_id(record->other_tid);
		break;
	case PROCESS_EXIT:
		fill_exit(args, record);
		break;
	case PROCESS_WAIT:
		args[0] = record->number ? value_id(record->other_pid) : args[0];
		break;
	case PROCESS_RENAME:
		args[0] = text_of(record, text_sz);
		break;
	case SIGNAL_SEND:
		args[2] = value_id(record->other_pid);
		args[3] = value_id(record->other_tid);
		args[4] = value_uint(!!(record->head.flags & PROCESS_TO_GROUP));
		args[5] = value_int(record->result);
		__attribute__((fallthrough));
	case SIGNAL_DELIVER:
		args[0] = value_int(record->number);
		if (text_sz >= SIGINFO_SZ)
			args[1] = siginfo_decode(&self->siginfo, record->text, SIGINFO_SZ);
		break;
	default:
		break;
	}
	if (record->head.kind == SIGNAL_SEND && record->head.flags & PROCESS_NO_SENDER) {
		event.flags = EVENT_NO_TASK;
		event.pid = event.tid = ID_UNKNOWN;
		memset(event.comm, 0, COMM_SZ);
	}
	return capture_emit(self->capture, &event, err);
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

static int read_ring(struct processes *self, struct bpf_map *ring, struct error *err)
{
	return capture_read_ring(self->capture, ring, sizeof(struct process_record), take_record, self, err);
}

static int processes_open(struct capture *capture, struct source **source, struct error *err)
{
	bool wanted[PROCESS_KIND_COUNT], any = false;

	for (size_t kind = 0; kind < PROCESS_KIND_COUNT; kind++) {
		wanted[kind] = selection_wants(capture->selection, kinds[kind].name);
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
	capture_size_ring(capture, bpf->maps.process_ring, PROCESS_RING_SZ);
	capture_size_ring(capture, bpf->maps.signal_ring, SIGNAL_RING_SZ);
	if (capture_load(capture, bpf->skeleton, &bpf->rodata->config, "processes", err))
		return -1;
	losses_watch(capture->losses, "process", &bpf->bss->lost_process);
	losses_watch(capture->losses, "signal", &bpf->bss->lost_signal);
	return read_ring(self, bpf->maps.process_ring, err) ? -1
							    : read_ring(self, bpf->maps.signal_ring, err);
}

static int processes_list(const struct options *options, const char *selector, type_fn *found, void *context,
			  struct error *err)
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
