#include "probe/kernel_functions.h"

#include <stdlib.h>

#include "sources/probe/links.h"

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

void catalogue_free(struct catalogue *catalogue)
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
struct kernel_function catalogue_describe(struct catalogue *catalogue, const struct kernel_symbol *symbol)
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
	struct kernel_function function = catalogue_describe(catalogue, symbol);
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

int catalogue_choose(void *context, struct choice *choice, struct error *err)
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
