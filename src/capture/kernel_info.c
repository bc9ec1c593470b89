#include "capture/kernel_info.h"

#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/intern.h"
#include "bpf/hooks.h"

#include "base/text.h"
#include "interrupt.skel.h"
#include "kernel_name.skel.h"

#define TYPE_PREFIX "btf_trace_"
#define FORGET_NAMES_EVERY_NS (5 * NS_PER_S)

struct kernel_info {
	struct capture *capture;
	struct intern tracepoints;
	struct interrupt_bpf *interrupts;
	int serving_fd;
	struct kernel_name_bpf *namer;
	struct kernel_symbolizer *symbolizer;
	u64 forgot_names_ns;
	struct kallsyms *kallsyms;
	bool kallsyms_tried;
};

struct kernel_info *kernel_info_new(struct capture *capture)
{
	struct kernel_info *kernel = NEW(struct kernel_info);

	kernel->capture = capture;
	kernel->serving_fd = -1;
	return kernel;
}

void kernel_info_free(struct kernel_info *kernel)
{
	if (!kernel)
		return;
	intern_free(&kernel->tracepoints);
	interrupt_bpf__destroy(kernel->interrupts);
	if (kernel->serving_fd >= 0)
		close(kernel->serving_fd);
	kernel_name_bpf__destroy(kernel->namer);
	kernel_symbolizer_free(kernel->symbolizer);
	kallsyms_free(kernel->kallsyms);
	free(kernel);
}

void kernel_info_poll(struct kernel_info *kernel, u64 now_ns)
{
	if (!kernel->symbolizer || now_ns - kernel->forgot_names_ns < FORGET_NAMES_EVERY_NS)
		return;
	kernel_symbolizer_forget(kernel->symbolizer);
	kernel->forgot_names_ns = now_ns;
}

static void find_tracepoints(struct intern *tracepoints)
{
	struct btf *btf = btf__load_vmlinux_btf();

	for (u32 id = 1; btf && id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);
		const char *name = btf_is_typedef(type) ? btf__name_by_offset(btf, type->name_off) : "";

		if (text_starts_with(name, TYPE_PREFIX))
			intern_text(tracepoints, name + strlen(TYPE_PREFIX));
	}
	btf__free(btf);
}

bool kernel_info_can_attach(struct kernel_info *kernel, const struct bpf_program *program)
{
	struct intern *tracepoints = &kernel->tracepoints;
	const char *name = hooks_tracepoint(program);
	u32 number;

	if (!name)
		return true;
	if (!tracepoints->entries.count)
		find_tracepoints(tracepoints);
	return intern_find(tracepoints, name, strlen(name), &number);
}

static int track_interrupts(struct kernel_info *kernel, struct interrupt_bpf *bpf, struct error *err)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, bpf->obj)
		bpf_program__set_autoload(program, kernel_info_can_attach(kernel, program));
	const struct bpf_map *serving = bpf->maps.serving;

	/* The map is made here, so that the objects which share it need not wait for this one. */
	kernel->serving_fd =
		bpf_map_create(bpf_map__type(serving), bpf_map__name(serving), bpf_map__key_size(serving),
			       bpf_map__value_size(serving), bpf_map__max_entries(serving), NULL);
	if (loader_share_map(bpf->obj, "serving", kernel->serving_fd, err))
		return -1;
	return capture_load(kernel->capture, bpf->skeleton, &bpf->rodata->config, "interrupts", err);
}

int kernel_info_share_interrupts(struct kernel_info *kernel, struct bpf_object *object, struct error *err)
{
	struct interrupt_bpf *bpf = kernel->interrupts;

	if (!bpf) {
		if (!(bpf = kernel->interrupts = interrupt_bpf__open()))
			return error_set(err, "cannot open the programs for interrupts: %s", strerror(errno));
		if (track_interrupts(kernel, bpf, err))
			return -1;
	}
	return loader_share_map(object, "serving", kernel->serving_fd, err);
}

int kernel_info_start(struct kernel_info *kernel, struct error *err)
{
	return kernel->interrupts ? loader_attach(kernel->interrupts->skeleton, "interrupts", err) : 0;
}

/* The kernel writes NAME+0xOFFSET/0xSIZE [MODULE], or a bare address. */
static void ask_for_name(void *context, u64 address, struct kernel_name *name)
{
	struct kernel_name_bpf *bpf = context;
	LIBBPF_OPTS(bpf_test_run_opts, run, .ctx_in = &address, .ctx_size_in = sizeof(address));
	char *text = bpf->bss->name, *plus;

	if (bpf_prog_test_run_opts(bpf_program__fd(bpf->progs.name_address), &run) ||
	    !(plus = strchr(text, '+')))
		return;
	*plus = '\0';
	name->function = text;
	name->module = strchr(plus + 1, '[');
	name->offset = strtoull(plus + 1, NULL, 16);
}

struct kernel_symbolizer *kernel_info_symbolizer(struct kernel_info *kernel, struct error *err)
{
	if (kernel->namer)
		return kernel->symbolizer;
	kernel->namer = kernel_name_bpf__open();
	if (!kernel->namer)
		error_fill(err, ERROR_FAILURE, "cannot open the programs for the kernel's names: %s",
			   strerror(errno));
	else if (!loader_load(kernel->namer->skeleton, false, "the kernel's names", err))
		kernel->symbolizer = kernel_symbolizer_new(ask_for_name, kernel->namer);
	return kernel->symbolizer;
}

const struct kallsyms *kernel_info_kallsyms(struct kernel_info *kernel)
{
	struct error err;

	if (!kernel->kallsyms_tried && !(kernel->kallsyms = kallsyms_read(KALLSYMS_PATH, &err)))
		note_add(kernel->capture->notes, "the kernel's functions cannot be found by name: %s",
			 err.text);
	kernel->kallsyms_tried = true;
	return kernel->kallsyms;
}
