/* The group kprobe: calls of the kernel's functions. */
#include <errno.h>
#include <stdlib.h>

#include "capture/probe/choice.h"
#include "capture/probe/kernel_types.h"
#include "capture/probe/prober.h"
#include "symbols/kallsyms.h"

#define KINDS (1U << PROBE_KPROBE)
/* An fexit program is loaded once for each function, which takes too long for a wide glob. */
#define FEXITS_MAX 16

/* The kernel's functions and their types. */
struct catalogue {
	struct kallsyms *symbols;
	struct btf *btf;
	struct map modules;    /* the address of a module's name to its BTF */
	struct map prototypes; /* the hash of a module and function name to a type's id */
	struct map namesakes;  /* the same hash to how many functions have that name */
	struct map taken;      /* addresses */
	struct map by_name;    /* the addresses of those that were asked for without a glob */
};

struct kprobes {
	struct prober prober;
	struct catalogue catalogue;
	ARRAY(struct probe_bpf *) fexits;
};

static u64 key_of(const char *module, const char *name)
{
	return hash_text(hash_text(0, module), name);
}

static void index_types(struct catalogue *catalogue, const struct btf *btf, const char *module)
{
	for (u32 id = module ? btf__type_cnt(catalogue->btf) : 1; btf && id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		if (btf_is_func(type))
			map_put_number(&catalogue->prototypes,
				       key_of(module, btf__name_by_offset(btf, type->name_off)), type->type);
	}
}

static int catalogue_open(struct catalogue *catalogue, struct error *err)
{
	size_t count;

	if (catalogue->symbols)
		return 0;
	if (links_check_kernel("kprobe", err) || loader_check_btf(err) ||
	    !(catalogue->symbols = kallsyms_read(KALLSYMS_PATH, err)))
		return -1;
	catalogue->btf = btf__load_vmlinux_btf();
	index_types(catalogue, catalogue->btf, NULL);
	for (const struct kernel_symbol *symbol = kallsyms_list(catalogue->symbols, &count); count--;
	     symbol++) {
		u64 key = key_of(symbol->module, symbol->name);

		map_put_number(&catalogue->namesakes, key, map_get_number(&catalogue->namesakes, key) + 1);
	}
	return 0;
}

static void free_btf(void *btf)
{
	btf__free(btf);
}

static void catalogue_free(struct catalogue *catalogue)
{
	kallsyms_free(catalogue->symbols);
	map_free(&catalogue->modules, free_btf);
	btf__free(catalogue->btf);
	map_free(&catalogue->prototypes, NULL);
	map_free(&catalogue->namesakes, NULL);
	map_free(&catalogue->taken, NULL);
	map_free(&catalogue->by_name, NULL);
}

static const struct btf *types_of(struct catalogue *catalogue, const char *module)
{
	struct btf *btf = module ? map_get(&catalogue->modules, (uintptr_t)module) : catalogue->btf;

	if (btf || !catalogue->btf)
		return btf;
	char *name = memory_format("%.*s", (int)strlen(module) - 2, module + 1);

	btf = btf__load_module_btf(name, catalogue->btf);
	free(name);
	if (btf)
		map_put(&catalogue->modules, (uintptr_t)module, btf);
	index_types(catalogue, btf, module);
	return btf;
}

/* BTF does not say which of several static functions of one name it describes. */
static struct kernel_function describe(struct catalogue *catalogue, const struct kernel_symbol *symbol)
{
	struct kernel_function function = { .btf = types_of(catalogue, symbol->module) };
	u64 key = key_of(symbol->module, symbol->name), id = map_get_number(&catalogue->prototypes, key);

	if (id && map_get_number(&catalogue->namesakes, key) == 1)
		function.prototype = btf__type_by_id(function.btf, (u32)id);
	return function;
}

static int add_function(struct catalogue *catalogue, struct choice *choice,
			const struct kernel_symbol *symbol, struct error *err)
{
	if (!choice_accept(choice, symbol->name) || map_get_number(&catalogue->taken, symbol->start))
		return 0;
	struct kernel_function function = describe(catalogue, symbol);
	struct probe_fields usual = { 0 };
	struct probe_request request = {
		NULL, symbol->name, SHAPE_SPAN, &usual, kernel_function_resolve, &function, -1
	};
	struct probe *probe;

	function.selector = &choice->selector;
	kernel_function_fields(&function, &usual, &choice->plan->arena);
	if (choice_add(choice, request, NULL, &probe, err))
		return -1;
	if (!probe)
		return 0;
	map_put_number(&catalogue->taken, symbol->start, true);
	if (!strcmp(choice->selector.name, symbol->name))
		map_put_number(&catalogue->by_name, symbol->start, true);
	plan_add_site(choice->plan, SITE_ENTRY, (struct probe_point){ probe, symbol->start });
	plan_add_site(choice->plan, SITE_RETURN, (struct probe_point){ probe, symbol->start });
	return 0;
}

/* Padding before a function, cold pieces of one, and BPF programs are listed as functions too. */
static bool is_function(const struct kernel_symbol *symbol)
{
	return strncmp(symbol->name, "__pfx_", 6) != 0 && strncmp(symbol->name, "__cfi_", 6) != 0 &&
	       !strstr(symbol->name, ".cold") && (!symbol->module || strcmp(symbol->module, "[bpf]") != 0);
}

static int choose(void *context, struct choice *choice, struct error *err)
{
	struct catalogue *catalogue = context;
	size_t count;

	if (catalogue_open(catalogue, err))
		return -1;
	const struct kernel_symbol *symbols = kallsyms_list(catalogue->symbols, &count);

	for (size_t i = 0; i < count; i++) {
		if (!probe_selector_matches(&choice->selector, symbols[i].name))
			choice_mind_clone(choice, symbols[i].name);
		else if (is_function(&symbols[i]) && add_function(catalogue, choice, &symbols[i], err))
			return -1;
	}
	if (choice->matches)
		return 0;
	for (size_t i = 0; i < count; i++)
		if (is_function(&symbols[i]))
			choice_offer(choice, symbols[i].name);
	return choice_refuse(choice, NULL, err);
}

/* A second copy of the object, with the maps of the first. False if the kernel will not have it. */
static bool attach_fexit(struct kprobes *self, const char *name, u32 site)
{
	struct prober *prober = &self->prober;
	struct probe_bpf *bpf = self->fexits.count < FEXITS_MAX ? probe_bpf__open() : NULL;
	struct bpf_program *program;
	struct error ignored;

	if (!bpf)
		return false;
	array_push(&self->fexits, bpf);
	bpf->rodata->in_kernel = true;
	bpf_object__for_each_program(program, bpf->obj)
		bpf_program__set_autoload(program, program == bpf->progs.on_fexit);
	return !bpf_map__reuse_fd(bpf->maps.ring, bpf_map__fd(prober->bpf->maps.ring)) &&
	       !bpf_map__reuse_fd(bpf->maps.sites, bpf_map__fd(prober->bpf->maps.sites)) &&
	       !bpf_map__reuse_fd(bpf->maps.fetches, bpf_map__fd(prober->bpf->maps.fetches)) &&
	       !bpf_map__reuse_fd(bpf->maps.bss, bpf_map__fd(prober->bpf->maps.bss)) &&
	       !bpf_program__set_attach_target(bpf->progs.on_fexit, 0, name) &&
	       !capture_load(prober->capture, bpf->skeleton, &bpf->rodata->config, name, &ignored) &&
	       !links_add_fexit(&prober->links, bpf_program__fd(bpf->progs.on_fexit), site);
}

/* A function has two sites: `entry`, and its return. Returns an errno, or 0. */
static int attach_function(struct kprobes *self, u32 entry, size_t *by_kretprobe)
{
	struct prober *prober = &self->prober;
	u64 address = prober->plan.points.items[entry].offset;
	const struct kernel_symbol *symbol = kallsyms_at(self->catalogue.symbols, address);
	int program_fd = bpf_program__fd(prober->bpf->progs.on_kprobe);
	int error = links_add_kprobe(&prober->links, program_fd, address, false, entry);

	if (error ||
	    (prober->plan.function_count <= FEXITS_MAX && describe(&self->catalogue, symbol).prototype &&
	     attach_fexit(self, symbol->name, entry + 1)))
		return error;
	++*by_kretprobe;
	return links_add_kprobe(&prober->links, program_fd, address, true, entry + 1);
}

static int kprobes_start(struct source *source, struct error *err)
{
	struct kprobes *self = (struct kprobes *)source;
	struct prober *prober = &self->prober;
	const struct plan *plan = &prober->plan;
	size_t by_kretprobe = 0, refused = 0;

	for (u32 entry = 0; entry < plan->points.count; entry += 2) {
		const struct probe_point *point = &plan->points.items[entry];
		int error = attach_function(self, entry, &by_kretprobe);
		bool is_denied = error == EPERM || error == EACCES || error == EMFILE;

		refused += !!error;
		if (error && (is_denied || refused == plan->function_count ||
			      map_get_number(&self->catalogue.by_name, point->offset)))
			return error_set(err, "the kernel would not attach %s (%s): %s",
					 point->probe->type->name, strerror(error),
					 is_denied
						 ? "run ktape as root, and select fewer functions"
						 : "it keeps some functions from being probed; try a caller");
	}
	capture_note(prober->capture,
		     "the kernel skips a kprobe that is hit inside another, and may not count it");
	if (refused)
		capture_note(prober->capture,
			     "%zu of the kprobes are left out: the kernel does not allow them", refused);
	if (by_kretprobe)
		capture_note(prober->capture,
			     "%zu of the kprobes see returns by a kretprobe, which misses some while many "
			     "tasks are "
			     "in the function; those spans have left: lost",
			     by_kretprobe);
	return prober_start(prober, err);
}

static void kprobes_free(struct source *source)
{
	struct kprobes *self = (struct kprobes *)source;

	prober_release(&self->prober);
	for (size_t i = 0; i < self->fexits.count; i++)
		probe_bpf__destroy(self->fexits.items[i]);
	free(self->fexits.items);
	catalogue_free(&self->catalogue);
	free(self);
}

static int kprobes_open(struct capture *capture, struct source **source, struct error *err)
{
	if (!choices_exist(capture, KINDS))
		return 0;
	struct kprobes *self = NEW(struct kprobes);
	struct prober *prober = &self->prober;

	prober->source.start = kprobes_start;
	prober->source.free = kprobes_free;
	*source = &prober->source;
	if (prober_init(prober, capture, err) ||
	    choices_run(capture, KINDS, &prober->plan, choose, &self->catalogue, err) ||
	    prober_open(prober, true, err) || prober_load(prober, err))
		return -1;
	losses_watch_program(capture->losses, "kprobe", prober->bpf->progs.on_kprobe);
	return 0;
}

static int kprobes_list(const struct options *options, const char *selector, type_fn *found, void *context,
			struct error *err)
{
	static const struct field arguments[] = { { "arg0" }, { "..." } };
	struct catalogue catalogue = { 0 };

	if (!selector || !strchr(selector, ':')) {
		found(context, &(struct event_type){ "kprobe:FUNC", SHAPE_SPAN, EVENT_FIELDS(arguments) });
		return 0;
	}
	int failed = choices_list(selector, KINDS, choose, &catalogue, found, context, err);

	catalogue_free(&catalogue);
	return failed;
}

const struct source_type kprobe_source = {
	.stage = STAGE_EVENTS,
	.open = kprobes_open,
	.list = kprobes_list,
	.trials = "kprobe:vfs_read",
};
