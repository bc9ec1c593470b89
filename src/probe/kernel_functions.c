#include "probe/kernel_functions.h"

#include <stdlib.h>

static u64 key_of(const char *module, const char *name)
{
	return hash_text(hash_text(0, module), name);
}

static void index_types(struct kernel_functions *functions, const struct btf *btf, const char *module)
{
	for (u32 id = module ? btf__type_cnt(functions->btf) : 1; btf && id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		if (btf_is_func(type))
			map_put_number(&functions->prototypes,
				       key_of(module, btf__name_by_offset(btf, type->name_off)), type->type);
	}
}

static int kernel_functions_open(struct kernel_functions *functions, struct error *err)
{
	size_t count;

	if (functions->symbols)
		return 0;
	if (!(functions->symbols = kallsyms_read(KALLSYMS_PATH, err)))
		return -1;
	functions->btf = btf__load_vmlinux_btf();
	index_types(functions, functions->btf, NULL);
	for (const struct kernel_symbol *symbol = kallsyms_list(functions->symbols, &count); count--;
	     symbol++) {
		u64 key = key_of(symbol->module, symbol->name);

		map_put_number(&functions->namesakes, key, map_get_number(&functions->namesakes, key) + 1);
	}
	return 0;
}

static void free_btf(void *btf)
{
	btf__free(btf);
}

void kernel_functions_free(struct kernel_functions *functions)
{
	kallsyms_free(functions->symbols);
	map_free(&functions->modules, free_btf);
	btf__free(functions->btf);
	map_free(&functions->prototypes, NULL);
	map_free(&functions->namesakes, NULL);
	map_free(&functions->taken, NULL);
	map_free(&functions->by_name, NULL);
}

static const struct btf *types_of(struct kernel_functions *functions, const char *module)
{
	struct btf *btf = module ? map_get(&functions->modules, (uintptr_t)module) : functions->btf;

	if (btf || !functions->btf)
		return btf;
	char *name = memory_format("%.*s", (int)strlen(module) - 2, module + 1);

	btf = btf__load_module_btf(name, functions->btf);
	free(name);
	if (btf)
		map_put(&functions->modules, (uintptr_t)module, btf);
	index_types(functions, btf, module);
	return btf;
}

/* BTF does not say which of several static functions of one name it describes. */
struct kernel_function kernel_functions_describe(struct kernel_functions *functions,
						 const struct kernel_symbol *symbol)
{
	struct kernel_function function = { .btf = types_of(functions, symbol->module) };
	u64 key = key_of(symbol->module, symbol->name), id = map_get_number(&functions->prototypes, key);

	if (id && map_get_number(&functions->namesakes, key) == 1)
		function.prototype = btf__type_by_id(function.btf, (u32)id);
	return function;
}

static int add_function(struct kernel_functions *functions, struct choice *choice,
			const struct kernel_symbol *symbol, struct error *err)
{
	if (!choice_accept(choice, symbol->name) || map_get_number(&functions->taken, symbol->start))
		return 0;
	struct kernel_function function = kernel_functions_describe(functions, symbol);
	struct probe_fields defaults = { 0 };
	struct probe_request request = {
		.selector = NULL,
		.name = symbol->name,
		.shape = SHAPE_SPAN,
		.fields = &defaults,
		.resolve = kernel_function_resolve,
		.context = &function,
		.fd = -1,
	};
	struct probe *probe;

	function.selector = &choice->selector;
	kernel_function_fields(&function, &defaults, &choice->plan->arena);
	if (choice_add(choice, request, NULL, &probe, err))
		return -1;
	if (!probe)
		return 0;
	map_put_number(&functions->taken, symbol->start, true);
	if (!strcmp(choice->selector.name, symbol->name))
		map_put_number(&functions->by_name, symbol->start, true);
	plan_add_site(choice->plan, SITE_ENTRY,
		      (struct probe_point){ .probe = probe, .offset = symbol->start });
	plan_add_site(choice->plan, SITE_RETURN,
		      (struct probe_point){ .probe = probe, .offset = symbol->start });
	return 0;
}

/* Padding before a function, cold pieces of one, and BPF programs are listed as functions too. */
static bool is_function(const struct kernel_symbol *symbol)
{
	return strncmp(symbol->name, "__pfx_", 6) != 0 && strncmp(symbol->name, "__cfi_", 6) != 0 &&
	       !strstr(symbol->name, ".cold") && (!symbol->module || strcmp(symbol->module, "[bpf]") != 0);
}

int kernel_functions_choose(void *context, struct choice *choice, struct error *err)
{
	struct kernel_functions *functions = context;
	size_t count;

	if (kernel_functions_open(functions, err))
		return -1;
	const struct kernel_symbol *symbols = kallsyms_list(functions->symbols, &count);

	for (size_t i = 0; i < count; i++) {
		if (!probe_selector_matches(&choice->selector, symbols[i].name))
			choice_mind_clone(choice, symbols[i].name);
		else if (is_function(&symbols[i]) && add_function(functions, choice, &symbols[i], err))
			return -1;
	}
	if (choice->matches)
		return 0;
	for (size_t i = 0; i < count; i++)
		if (is_function(&symbols[i]))
			choice_offer(choice, symbols[i].name);
	return choice_refuse(choice, NULL, err);
}
