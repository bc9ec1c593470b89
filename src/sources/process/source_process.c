/* The groups process and signal. */
#include <errno.h>
#include <stdlib.h>

#include "capture/source.h"
#include "sources/process/decoder.h"

#include "process.skel.h"

#define PROCESS_RING_SZ ((size_t)512 << 10)
#define SIGNAL_RING_SZ ((size_t)256 << 10)

struct processes {
	struct source source;
	struct capture *capture;
	struct process_bpf *bpf;
	struct process_decoder decoder;
};

static void processes_free(struct source *source)
{
	struct processes *self = (struct processes *)source;

	process_bpf__destroy(self->bpf);
	process_decoder_free(&self->decoder);
	free(self);
}

static struct processes *processes_new(void)
{
	struct processes *self = NEW(struct processes);

	self->source.free = processes_free;
	process_decoder_init(&self->decoder);
	return self;
}

static int take_record(void *owner, const void *bytes, size_t size, struct error *err)
{
	struct processes *self = owner;
	struct event event;

	process_decode(&self->decoder, bytes, size, &event);
	return capture_emit(self->capture, &event, err);
}

#define IN_RECORD(kind, member) QUERY_PLACE_OF(kind, struct process_record, member)
#define ID_AT(member) IN_RECORD(OPERAND_NUMBER, member), .flags = OPERAND_SIGNED | OPERAND_ID
#define INT_AT(member) IN_RECORD(OPERAND_NUMBER, member), .flags = OPERAND_SIGNED
#define TEXT IN_RECORD(OPERAND_CHARS, text), .bit = PROCESS_TEXT_UNREADABLE

/* Of the fields that process_decode() copies as they are. */
/* clang-format off */
static const struct query_place places[PROCESS_KIND_COUNT][PROCESS_FIELDS_MAX] = {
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
				queries, query, &self->decoder.types[kind], (void *)places[kind], NULL);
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
		wanted[kind] = selection_wants(capture->config->selection, process_types[kind]->name);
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
		found(context, &self->decoder.types[kind]);
	processes_free(&self->source);
	return 0;
}

const struct source_type process_source = {
	.stage = STAGE_CONTEXT,
	.open = processes_open,
	.list = processes_list,
	.trials = "process signal",
};
