/* The group kprobe: calls of the kernel's functions. */
#include <errno.h>
#include <stdlib.h>

#include "bpf/hooks.h"
#include "probe/sites/kernel_functions.h"
#include "sources/probe/probe_source.h"

#define KINDS (1U << PROBE_KPROBE)
/* An fexit program is loaded once for each function, which takes too long for a wide glob. */
#define FEXITS_MAX 16
#define FEXIT_COPIES_MAX 3

struct kprobes {
	struct probe_source probes;
	struct kernel_functions functions;
	ARRAY(struct probe_bpf *) fexits;
	bool may_be_preempted;
	size_t fexit_copies; /* for each function */
};

/* A second copy of the object, with the maps of the first. False if the kernel will not have it. */
static bool attach_fexit(struct kprobes *self, const char *name, u32 site)
{
	struct probe_source *probes = &self->probes;
	struct probe_bpf *bpf = self->fexits.count < FEXITS_MAX ? probe_bpf__open() : NULL;
	struct bpf_program *program;
	struct error ignored;

	if (!bpf)
		return false;
	array_push(&self->fexits, bpf);
	bpf->rodata->in_kernel = true;
	bpf->rodata->ring_shape = probes->bpf->rodata->ring_shape;
	bpf_object__for_each_program(program, bpf->obj)
		bpf_program__set_autoload(program, program == bpf->progs.on_fexit);
	return !bpf_map__reuse_fd(bpf->maps.ring, bpf_map__fd(probes->bpf->maps.ring)) &&
	       !bpf_map__reuse_fd(bpf->maps.sites, bpf_map__fd(probes->bpf->maps.sites)) &&
	       !bpf_map__reuse_fd(bpf->maps.fetches, bpf_map__fd(probes->bpf->maps.fetches)) &&
	       !bpf_map__reuse_fd(bpf->maps.steps, bpf_map__fd(probes->bpf->maps.steps)) &&
	       !bpf_map__reuse_fd(bpf->maps.bss, bpf_map__fd(probes->bpf->maps.bss)) &&
	       !bpf_program__set_attach_target(bpf->progs.on_fexit, 0, name) &&
	       !capture_load(probes->capture, bpf->skeleton, &bpf->rodata->config, name, &ignored) &&
	       !capture_await_loads(probes->capture, &ignored) &&
	       !links_add_fexit(&probes->links, bpf_program__fd(bpf->progs.on_fexit), site);
}

static bool has_return(const struct probe_point *point)
{
	return point->probe->type->shape == SHAPE_SPAN;
}

/* Returns an errno, or 0. */
static int attach_return(struct kprobes *self, u32 site, size_t *by_kretprobe)
{
	struct probe_source *probes = &self->probes;
	u64 address = probes->plan.points.items[site].offset;
	const struct kernel_symbol *symbol = kallsyms_at(self->functions.symbols, address);
	size_t wanted = self->fexit_copies && kernel_functions_describe(&self->functions, symbol).prototype
				? self->fexit_copies
				: 0;
	size_t fexit_count = 0;

	while (fexit_count < wanted && attach_fexit(self, symbol->name, site))
		fexit_count++;
	if (fexit_count && !self->may_be_preempted)
		return 0;
	int error = links_add_kprobe(&probes->links, bpf_program__fd(probes->bpf->progs.on_kprobe), address,
				     true, site);

	*by_kretprobe += !error && !fexit_count;
	return error;
}

/*
 * While an fexit program is preempted it is skipped on that CPU. Its copies back it up when many tasks are in
 * the function, and a kretprobe when a few are preempted in all of those.
 */
static size_t count_fexit_copies(const struct kprobes *self)
{
	const struct probe_plan *plan = &self->probes.plan;
	size_t function_count = plan->sites.count - plan->function_count;

	return MIN(FEXITS_MAX / MAX(function_count, 1), self->may_be_preempted ? FEXIT_COPIES_MAX : 1);
}

static int kprobes_poll(struct source *source, u64 now_ns, struct error *err)
{
	struct kprobes *self = (struct kprobes *)source;

	for (size_t i = 0; i < self->fexits.count && !self->probes.spans.misses_returns; i++)
		self->probes.spans.misses_returns = loader_misses(self->fexits.items[i]->progs.on_fexit);
	return probe_source_poll(source, now_ns, err);
}

static int refuse(const struct probe_point *point, int error, struct error *err)
{
	const char *remedy = has_return(point)
				     ? "it keeps some functions from being probed; try a caller"
				     : "it keeps some instructions from being probed; try one nearby";

	if (error == EPERM || error == EACCES || error == EMFILE)
		remedy = "run ktape as root, and select fewer functions";
	else if (error == EILSEQ)
		remedy = "no instruction starts there";
	return error_set(err, "the kernel would not attach %s (%s): %s", point->probe->type->name,
			 strerror(error), remedy);
}

static void add_notes(struct probe_source *probes, size_t refused, size_t by_kretprobe)
{
	note_add(probes->capture->notes,
		 "the kernel skips a kprobe that is hit inside another, and may not count it");
	if (refused)
		note_add(probes->capture->notes,
			 "%zu of the kprobes are left out: the kernel does not allow them", refused);
	if (by_kretprobe)
		note_add(probes->capture->notes,
			 "%zu of the kprobes see returns by a kretprobe, which misses some while many "
			 "tasks are in the function; those spans have left: lost",
			 by_kretprobe);
}

/*
 * It is an error if all are refused, or all the sites of a line or of a function that was asked for by name.
 */
static int kprobes_start(struct source *source, struct error *err)
{
	struct kprobes *self = (struct kprobes *)source;
	struct probe_source *probes = &self->probes;
	size_t by_kretprobe = 0;
	const struct probe_plan *plan = &probes->plan;
	struct map attached = { 0 }; /* the hashes of events' names */
	ARRAY(u32) refusals = { 0 };
	int failed = 0, last_error = 0;

	self->fexit_copies = count_fexit_copies(self);
	for (u32 site = 0; site < plan->points.count && !failed;
	     site += 1 + has_return(&plan->points.items[site])) {
		const struct probe_point *point = &plan->points.items[site];
		/*
		 * A function's return is its next site. The newest probe at an address runs first, so the
		 * entry sees the return address before a kretprobe replaces it.
		 */
		int error = has_return(point) ? attach_return(self, site + 1, &by_kretprobe) : 0;

		error = error
				?: links_add_kprobe(&probes->links,
						    bpf_program__fd(probes->bpf->progs.on_kprobe),
						    point->offset, false, site);
		if (!error) {
			map_put_number(&attached, hash_text(0, point->probe->type->name), true);
			continue;
		}
		last_error = error;
		array_push(&refusals, site);
		if (error == EPERM || error == EACCES || error == EMFILE ||
		    refusals.count == plan->function_count)
			failed = refuse(point, error, err);
	}
	for (size_t i = 0; i < refusals.count && !failed; i++) {
		const struct probe_point *point = &plan->points.items[refusals.items[i]];

		if ((!has_return(point) || map_get_number(&self->functions.by_name, point->offset)) &&
		    !map_get_number(&attached, hash_text(0, point->probe->type->name)))
			failed = refuse(point, last_error, err);
	}
	free(refusals.items);
	map_free(&attached, NULL);
	if (failed)
		return -1;
	add_notes(probes, refusals.count, by_kretprobe);
	probes->spans.misses_returns = by_kretprobe;
	return probe_source_start(probes, err);
}

static void kprobes_free(struct source *source)
{
	struct kprobes *self = (struct kprobes *)source;

	probe_source_release(&self->probes);
	for (size_t i = 0; i < self->fexits.count; i++)
		probe_bpf__destroy(self->fexits.items[i]);
	free(self->fexits.items);
	kernel_functions_free(&self->functions);
	free(self);
}

static int choose(void *functions, struct choice *choice, struct error *err)
{
	if (links_check_kernel("kprobe", err) || loader_check_btf(err))
		return -1;
	return kernel_functions_choose(functions, choice, err);
}

static void mark_function_starts(struct kprobes *self)
{
	struct probe_plan *plan = &self->probes.plan;

	for (size_t i = 0; i < plan->points.count; i++) {
		u64 address = plan->points.items[i].offset;
		const struct kernel_symbol *symbol = kallsyms_at(self->functions.symbols, address);

		plan->sites.items[i].starts_function = symbol && symbol->start == address;
	}
}

static int kprobes_open(struct capture *capture, struct source **source, struct error *err)
{
	if (!choices_exist(capture->config->selection, KINDS))
		return 0;
	struct kprobes *self = NEW(struct kprobes);
	struct probe_source *probes = &self->probes;

	probes->source.start = kprobes_start;
	probes->source.free = kprobes_free;
	self->may_be_preempted = hooks_may_be_preempted();
	*source = &probes->source;
	probe_source_init(probes, capture);
	if (choices_run(&probes->trace, KINDS, &probes->plan, choose, &self->functions, err))
		return -1;
	mark_function_starts(self);
	if (probe_source_open(probes, true, err) || probe_source_load(probes, err))
		return -1;
	probes->source.poll = kprobes_poll;
	losses_watch_program(capture->losses, "kprobe", probes->bpf->progs.on_kprobe);
	return 0;
}

static int kprobes_list(const struct target_request *target, const char *selector, type_fn *found,
			void *context, struct error *err)
{
	static const struct field arguments[] = { { "arg0" }, { "..." } };
	struct kernel_functions functions = { 0 };

	if (!selector || !strchr(selector, ':')) {
		found(context, &(struct event_type){
				       .name = "kprobe:FUNC", .shape = SHAPE_SPAN, EVENT_FIELDS(arguments) });
		return 0;
	}
	int failed = choices_list(selector, KINDS, choose, &functions, found, context, err);

	kernel_functions_free(&functions);
	return failed;
}

const struct source_type kprobe_source = {
	.stage = STAGE_EVENTS,
	.open = kprobes_open,
	.list = kprobes_list,
	.trials = "kprobe:vfs_read",
};
