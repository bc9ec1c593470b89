#include "probe/sites/kernel_functions.h"

#include <stdlib.h>

#include "probe/sites/place_probes.h"
#include "probe/values/evaluate.h"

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
	kernel_files_release(&functions->files);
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

/* How far the kernel runs from where it was linked for. */
static u64 slide_of(const struct kernel_functions *functions, struct binary *binary)
{
	size_t count;
	GElf_Shdr text;

	for (const struct kernel_symbol *symbol = kallsyms_list(functions->symbols, &count); count--;
	     symbol++)
		if (!strcmp(symbol->name, "_stext"))
			return image_section(binary_image(binary), ".text", &text)
				       ? symbol->start - text.sh_addr
				       : 0;
	return 0;
}

/*
 * `module` is as in struct kernel_symbol. A debug file is downloaded only for a selector that cannot do
 * without.
 */
static struct probed_code code_of(struct kernel_functions *functions, const char *module, bool may_download)
{
	char *name = module ? memory_format("%.*s", (int)strlen(module) - 2, module + 1) : NULL;
	struct probed_code code = {
		.binary = kernel_files_get(&functions->files, name, may_download),
		.taken = &functions->taken,
		.symbols = functions->symbols,
		.module = module,
	};

	code.slide = code.binary && !module ? slide_of(functions, code.binary) : 0;
	free(name);
	return code;
}

/* The entry of one function. */
struct kernel_call {
	struct kernel_functions *functions;
	const struct kernel_symbol *symbol;
	struct kernel_function function;
	u32 named_count; /* of its arguments; those after a large one are not where their number says */
};

static const char *arg_name(const struct kernel_call *call, u32 index)
{
	return btf__name_by_offset(call->function.btf, btf_params(call->function.prototype)[index].name_off);
}

static struct type arg_type(const struct kernel_call *call, u32 index)
{
	return type_from_btf(call->function.btf, btf_params(call->function.prototype)[index].type);
}

static void add_args(struct kernel_call *call, struct probe_fields *fields, struct arena *arena)
{
	const struct btf_type *prototype = call->function.prototype;
	bool is_shifted = prototype && convention.passes_result_address &&
			  type_from_btf(call->function.btf, prototype->type).size > CONVENTION_RESULT_SZ_MAX;

	while (prototype && !is_shifted && call->named_count < btf_vlen(prototype) &&
	       arg_type(call, call->named_count).size - 1 < sizeof(long))
		call->named_count++;
	bool is_all = prototype && !is_shifted && call->named_count == btf_vlen(prototype);

	for (u32 i = 0; i < (is_all ? call->named_count : MAX(call->named_count, ARCH_ARG_REGISTERS)); i++)
		probe_fields_add_arg(fields, (int)i, i < call->named_count ? arg_name(call, i) : NULL, arena);
}

/* What BTF does not know: with the debug file all that that has, and else a variable by its symbol. */
static int find_other(struct kernel_call *call, struct probe_scope *scope, const struct term *name,
		      struct object *object, struct error *err)
{
	struct probed_code code = code_of(call->functions, call->symbol->module, true);
	struct nearest nearest = { .wrong = name->name };

	if (code.binary) {
		scope->frame.binary = code.binary;
		scope->frame.slide = code.slide;
		scope->frame.pc = scope->frame.site = call->symbol->start - code.slide;
		return 0;
	}
	u64 address = kallsyms_find_variable(KALLSYMS_PATH, name->name);

	*object = object_of_reading(&scope->arena, PIECE_MEMORY,
				    (struct reading){ .formula = formula_constant(&scope->arena, address) },
				    type_word());
	if (address)
		return 1;
	for (u32 i = 0; i < call->named_count; i++)
		nearest_offer(&nearest, arg_name(call, i), arg_name(call, i));
	return scope_refuse(scope, name, &nearest, err);
}

static int find_argument(void *context, struct probe_scope *scope, const struct term *name,
			 struct object *object, struct error *err)
{
	struct kernel_call *call = context;
	const struct btf_type *prototype = call->function.prototype;
	struct operand operand = convention_result();
	struct type type = prototype ? type_from_btf(call->function.btf, prototype->type) : type_word();
	int arg = name->arg;

	for (u32 i = 0; i < call->named_count && name->at; i++)
		if (!strcmp(name->name, arg_name(call, i)))
			arg = (int)i;
	if (!term_uses_result(name)) {
		if (arg < 0 || arg >= CONVENTION_ARGS_MAX)
			return find_other(call, scope, name, object, err);
		operand = convention_arg((u32)arg, false);
		type = (u32)arg < call->named_count ? arg_type(call, (u32)arg) : type_word();
	}
	*object = object_of_operand(&scope->arena, &operand, type);
	object->is_numbered = arg == name->arg;
	return 1;
}

static int add_function(struct kernel_functions *functions, struct choice *choice,
			const struct kernel_symbol *symbol, struct error *err)
{
	if (!choice_accept(choice, symbol->name) || choice_is_taken(choice, &functions->taken, symbol->start))
		return 0;
	struct kernel_call call = { .functions = functions,
				    .symbol = symbol,
				    .function = kernel_functions_describe(functions, symbol) };
	struct probe_scope scope = {
		.selector = &choice->selector,
		.kind = SCOPE_OF_CALL,
		.frame = { .in_kernel = true },
		.is_clone = strchr(symbol->name, '.'),
		.own_name = find_argument,
		.context = &call,
	};
	struct probe_fields defaults = { 0 };
	struct probe_request request = {
		.name = symbol->name,
		.shape = choice->pair ? SHAPE_INSTANT : SHAPE_SPAN,
		.fields = &defaults,
		.resolve = scope_resolve,
		.context = &scope,
		.fd = -1,
	};
	struct probe *probe;

	add_args(&call, &defaults, scope_arena(&scope));
	int failed = choice_add(choice, request, NULL, &probe, err);
	struct probe_point point = { .probe = probe, .offset = symbol->start };

	scope_release(&scope);
	if (!probe)
		return failed;
	if (!strcmp(choice->selector.name, symbol->name))
		map_put_number(&functions->by_name, symbol->start, true);
	plan_add_site(choice->plan, SITE_ENTRY, point);
	if (!choice->pair)
		plan_add_site(choice->plan, SITE_RETURN, point);
	return 0;
}

/* Padding before a function, cold pieces of one, and BPF programs are listed as functions too. */
static bool is_function(const struct kernel_symbol *symbol)
{
	return strncmp(symbol->name, "__pfx_", 6) != 0 && strncmp(symbol->name, "__cfi_", 6) != 0 &&
	       !strstr(symbol->name, ".cold") && (!symbol->module || strcmp(symbol->module, "[bpf]") != 0);
}

static int add_instruction(struct kernel_functions *functions, struct choice *choice,
			   const struct kernel_symbol *symbol, u64 address, struct error *err)
{
	if (!symbol || address >= symbol->end || address < symbol->start)
		return probe_refuse_at(&choice->selector, NULL, err, "that lies outside %s",
				       choice->selector.anchor
					       ?: "the kernel's functions, as /proc/kallsyms has them");
	struct probed_code code = code_of(functions, symbol->module, choice->selector.fields);

	return instruction_choose(choice, &code, address - code.slide, err);
}

static int choose_by_symbols(struct kernel_functions *functions, struct choice *choice, struct error *err)
{
	const struct probe_selector *selector = &choice->selector;
	size_t count;
	int failed = 0;

	for (const struct kernel_symbol *symbol = kallsyms_list(functions->symbols, &count);
	     count-- && !failed; symbol++) {
		if (selector->anchor ? strcmp(selector->anchor, symbol->name) != 0
				     : !probe_selector_matches(selector, symbol->name))
			choice_mind_clone(choice, symbol->name);
		else if (selector->anchor)
			failed = add_instruction(functions, choice, symbol, symbol->start + selector->number,
						 err);
		else if (is_function(symbol))
			failed = add_function(functions, choice, symbol, err);
	}
	return failed;
}

/* Sets `*goes_on` if modules may have more of it. */
static int choose_in(struct kernel_functions *functions, struct choice *choice, const char *module,
		     bool may_download, bool *goes_on, struct error *err)
{
	const char *anchor = choice->selector.anchor;
	struct probed_code code = code_of(functions, module, may_download);
	bool is_from_header = anchor && !strcmp(strrchr(anchor, '.') ?: "", ".h");
	int failed = anchor ? lines_choose(choice, &code, err)
			    : inlined_choose(choice, &code, &is_from_header, err);

	*goes_on = is_from_header || !choice->matches;
	return failed;
}

/* The module that has a function of that name, or NULL. */
static const char *home_of(const struct kernel_functions *functions, const char *name)
{
	size_t count;

	for (const struct kernel_symbol *symbol = kallsyms_list(functions->symbols, &count); count--;
	     symbol++)
		if (!strcmp(symbol->name, name))
			return symbol->module;
	return NULL;
}

/* Lines and inlined calls. Only what a header defines can be in several modules. */
static int choose_by_dwarf(struct kernel_functions *functions, struct choice *choice, struct error *err)
{
	const char *home = home_of(functions, choice->selector.anchor ?: choice->selector.name);
	bool may_download = !choice->matches, goes_on;
	struct map seen = { 0 };
	size_t count;
	int failed = choose_in(functions, choice, home, may_download, &goes_on, err);

	goes_on &= !home && code_of(functions, NULL, false).binary;
	for (const struct kernel_symbol *symbol = kallsyms_list(functions->symbols, &count);
	     count-- && goes_on && !failed; symbol++) {
		if (!symbol->module || map_get_number(&seen, (uintptr_t)symbol->module))
			continue;
		bool has_matched = choice->matches;

		map_put_number(&seen, (uintptr_t)symbol->module, true);
		failed = choose_in(functions, choice, symbol->module, may_download, &goes_on, err);
		goes_on |= has_matched;
	}
	map_free(&seen, NULL);
	return failed;
}

int kernel_functions_choose(void *context, struct choice *choice, struct error *err)
{
	struct kernel_functions *functions = context;
	const struct probe_selector *selector = &choice->selector;
	size_t count;

	if (kernel_functions_open(functions, err))
		return -1;
	if (selector->place == PLACE_ADDRESS)
		return add_instruction(functions, choice, kallsyms_at(functions->symbols, selector->number),
				       selector->number, err);
	if (selector->place != PLACE_LINE && choose_by_symbols(functions, choice, err))
		return -1;
	if (selector->place != PLACE_OFFSET && !probe_selector_is_glob(selector) &&
	    choose_by_dwarf(functions, choice, err))
		return -1;
	if (choice->matches)
		return 0;
	for (const struct kernel_symbol *symbol = kallsyms_list(functions->symbols, &count); count--;
	     symbol++)
		if (is_function(symbol))
			choice_offer(choice, symbol->name);
	if (selector->place != PLACE_LINE)
		return choice_refuse(choice, NULL, err);
	struct probed_code code = code_of(functions, NULL, false);

	return lines_refuse(choice, &code, err);
}
