#include "capture/kernel_info.h"

#include <bpf/btf.h>
#include <errno.h>
#include <stdlib.h>

#include "base/intern.h"
#include "bpf/hooks.h"

#include "interrupt.skel.h"

#define TYPE_PREFIX "btf_trace_"

struct groundwork {
	struct intern tracepoints;
	struct interrupt_bpf *interrupts;
	struct kallsyms *kallsyms;
	bool kallsyms_tried;
};

static struct groundwork *ground_of(struct capture *capture)
{
	if (!capture->ground)
		capture->ground = NEW(struct groundwork);
	return capture->ground;
}

void groundwork_free(struct groundwork *ground)
{
	if (!ground)
		return;
	intern_free(&ground->tracepoints);
	interrupt_bpf__destroy(ground->interrupts);
	kallsyms_free(ground->kallsyms);
	free(ground);
}

static void find_tracepoints(struct intern *tracepoints)
{
	struct btf *btf = btf__load_vmlinux_btf();

	for (u32 id = 1; btf && id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);
		const char *name = btf_is_typedef(type) ? btf__name_by_offset(btf, type->name_off) : "";

		if (!strncmp(name, TYPE_PREFIX, strlen(TYPE_PREFIX)))
			intern_text(tracepoints, name + strlen(TYPE_PREFIX));
	}
	btf__free(btf);
}

bool groundwork_can_attach(struct capture *capture, const struct bpf_program *program)
{
	struct intern *tracepoints = &ground_of(capture)->tracepoints;
	const char *name = hooks_tracepoint(program);

	if (!name)
		return true;
	if (!tracepoints->entries.count)
		find_tracepoints(tracepoints);
	for (size_t i = 0; i < tracepoints->entries.count; i++)
		if (!strcmp(tracepoints->entries.items[i].bytes, name))
			return true;
	return false;
}

static int track_interrupts(struct capture *capture, struct interrupt_bpf *bpf, struct error *err)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, bpf->obj)
		bpf_program__set_autoload(program, groundwork_can_attach(capture, program));
	if (capture_load(capture, bpf->skeleton, &bpf->rodata->config, "interrupts", err))
		return -1;
	return loader_attach(bpf->skeleton, "interrupts", err);
}

int groundwork_share_interrupts(struct capture *capture, struct bpf_object *object, struct error *err)
{
	struct groundwork *ground = ground_of(capture);
	struct interrupt_bpf *bpf = ground->interrupts;

	if (!bpf) {
		if (!(bpf = ground->interrupts = interrupt_bpf__open()))
			return error_set(err, "cannot open the programs for interrupts: %s", strerror(errno));
		if (track_interrupts(capture, bpf, err))
			return -1;
	}
	if (bpf_map__reuse_fd(bpf_object__find_map_by_name(object, "serving"),
			      bpf_map__fd(bpf->maps.serving)))
		return error_set(err, "cannot share the map of interrupts: %s", strerror(errno));
	return 0;
}

const struct kallsyms *groundwork_kallsyms(struct capture *capture)
{
	struct groundwork *ground = ground_of(capture);
	struct error err;

	if (!ground->kallsyms_tried && !(ground->kallsyms = kallsyms_read(KALLSYMS_PATH, &err)))
		capture_note(capture, "the kernel's functions have no names: %s", err.text);
	ground->kallsyms_tried = true;
	return ground->kallsyms;
}
