/* The group io_uring. */
#include <bpf/btf.h>
#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "bpf/hooks.h"
#include "capture/source.h"
#include "sources/uring/operations.h"
#include "syscall/decode/file_records.h"

#include "uring.skel.h"

#define RING_SZ ((size_t)2 << 20)
/* Of io_uring_complete where it passes a pointer: its own data, the ring, the request, the completion. */
#define POINTER_FORM_PARAMETERS 4

struct uring {
	struct source source;
	struct capture *capture;
	struct operations *operations;
	struct uring_bpf *bpf;
	struct feed *end; /* brings the end of the trace behind the last record */
};

static int emit(void *owner, struct event *event, struct error *err)
{
	return capture_emit(owner, event, err);
}

static int take_record(void *owner, const void *record, size_t size, struct error *err)
{
	return operations_take(((struct uring *)owner)->operations, record, size, err);
}

static int take_end(void *owner, const void *record, size_t size, struct error *err)
{
	return operations_end(((struct uring *)owner)->operations, *(const u64 *)record, err);
}

static int uring_start(struct source *source, struct error *err)
{
	return loader_attach(((struct uring *)source)->bpf->skeleton, "io_uring", err);
}

static void uring_stop(struct source *source)
{
	struct uring *self = (struct uring *)source;

	loader_detach(self->bpf->skeleton);
	u64 now_ns = clock_ns(CLOCK_MONOTONIC);

	feed_push(self->end, now_ns, &now_ns, sizeof(now_ns));
}

static void uring_free(struct source *source)
{
	struct uring *self = (struct uring *)source;

	uring_bpf__destroy(self->bpf);
	operations_free(self->operations);
	free(self);
}

/* 0 if the kernel has no such tracepoint. */
static int parameter_count(const struct btf *btf, const char *type_name)
{
	int id = btf ? btf__find_by_name_kind(btf, type_name, BTF_KIND_TYPEDEF) : -1;

	if (id < 0)
		return 0;
	return btf_vlen(btf__type_by_id(btf, btf__type_by_id(btf, btf__type_by_id(btf, id)->type)->type));
}

static int fit_kernel(struct uring_bpf *bpf, struct error *err)
{
	struct btf *btf = btf__load_vmlinux_btf();
	int completion = parameter_count(btf, "btf_trace_io_uring_complete");
	bool older_name = parameter_count(btf, "btf_trace_io_uring_submit_sqe");

	btf__free(btf);
	bpf->rodata->completion_is_pointer = completion == POINTER_FORM_PARAMETERS;
	if (!completion || (older_name && hooks_use_btf(bpf->progs.on_submit, "io_uring_submit_sqe")))
		return error_set(err, "this kernel has no io_uring; leave it out with -e '!io_uring'");
	return 0;
}

static int uring_open(struct capture *capture, struct source **source, struct error *err)
{
	struct operations *operations = operations_new(emit, capture);
	u8 meanings[URING_OPCODE_COUNT] = { 0 }, any = 0;

	for (size_t opcode = 0; opcode < URING_OPCODE_COUNT; opcode++)
		if (selection_wants(capture->config->selection, operations_type(operations, opcode)->name))
			any = meanings[opcode] = OP_WANTED | operations_meaning(operations, opcode);
	if (!any) {
		operations_free(operations);
		return 0;
	}
	for (size_t opcode = 0; opcode < URING_OPCODE_COUNT; opcode++)
		if (meanings[opcode])
			queries_add_type(capture->queries, operations_type(operations, opcode));
	struct uring *self = NEW(struct uring);
	struct uring_bpf *bpf = uring_bpf__open();

	*self = (struct uring){
		.source = { .start = uring_start, .stop = uring_stop, .free = uring_free },
		.capture = capture,
		.operations = operations,
		.bpf = bpf,
	};
	*source = &self->source;
	if (!bpf)
		return error_set(err, "cannot open the programs for io_uring: %s", strerror(errno));
	memcpy((void *)bpf->rodata->meanings, meanings, sizeof(meanings));
	capture_add_ring(capture, &(struct ring_request){
					  .map = bpf->maps.ring,
					  .shape = &bpf->rodata->ring_shape,
					  .needs = { .cpu_sz = RING_SZ },
					  .take = take_record,
					  .owner = self,
				  });
	if (fit_kernel(bpf, err))
		return -1;
	losses_watch(capture->losses, "io_uring", &bpf->bss->lost);
	losses_watch_program(capture->losses, "io_uring", bpf->progs.on_submit);
	losses_watch_program(capture->losses, "io_uring", bpf->progs.on_complete);
	self->end = merge_add_feed(capture->merge, take_end, self);
	return capture_load(capture, bpf->skeleton, &bpf->rodata->config, "io_uring", err);
}

static int uring_list(const struct target_request *target, const char *selector, type_fn *found,
		      void *context, struct error *err)
{
	struct operations *operations = operations_new(emit, NULL);

	for (size_t opcode = 0; opcode < URING_OPCODE_COUNT; opcode++)
		found(context, operations_type(operations, opcode));
	operations_free(operations);
	return 0;
}

const struct source_type uring_source = {
	.stage = STAGE_EVENTS,
	.open = uring_open,
	.list = uring_list,
	.trials = "io_uring",
};
