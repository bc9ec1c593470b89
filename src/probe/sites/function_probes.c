#include <stdlib.h>

#include "probe/exits.h"
#include "probe/sites/file_probes.h"
#include "probe/sites/ifunc.h"
#include "probe/sites/place_probes.h"
#include "probe/values/evaluate.h"
#include "symbols/demangle.h"

#define NOTES_MAX 8

/* The work on one file. */
struct function_search {
	struct choice *choice;
	const struct probed_files *files;
	struct probed_file *file;
	struct probed_code code;
	size_t notes;
};

/* How far from the start of its part an indirect jump lands. */
static const struct formula *target_in_part(struct arena *arena, const struct code_exit *exit)
{
	const struct formula *start =
		formula_apply(arena, STEP_SUBTRACT, formula_register(arena, operand_site_register()),
			      exit->address - exit->part_start);

	return formula_combine(arena, STEP_SUBTRACT, formula_of_operand(arena, &exit->target), start);
}

static const struct formula *nonzero_if_taken(struct arena *arena, const struct code_exit *exit)
{
	const struct formula *bits =
		formula_apply(arena, STEP_AND, formula_of_operand(arena, &exit->tested), exit->tested_bits);

	return exit->if_clear ? formula_apply(arena, STEP_EQUAL, bits, 0) : bits;
}

static void add_exit(struct probe_plan *plan, const struct image *image, const struct probe *probe,
		     const struct code_exit *exit)
{
	static const u32 roles[] = {
		[EXIT_RETURN] = SITE_RETURN, [EXIT_LEAVE] = SITE_LEAVE, [EXIT_AGAIN] = SITE_AGAIN
	};
	struct probe_point point = { .probe = probe, .shared = exit->part_start != probe->parts[0] };

	if (!image_offset_of(image, exit->address, &point.offset))
		return;
	struct probe_site *site = plan_add_site(plan, roles[exit->kind], point);

	site->taken = exit->taken;
	site->popped_sz = exit->popped_sz;
	if (exit->precedes_result) {
		/* A fetch without steps is unreadable. */
		site->exit_first = (u32)plan->fetches.count;
		for (u32 i = 0; i < site->exit_count; i++)
			array_push(&plan->fetches, (struct probe_fetch){ 0 });
	}
	if (exit->target.readable) {
		site->tested = formula_compile(target_in_part(&plan->arena, exit), &plan->steps);
		site->leaves_from = (u32)(exit->part_end - exit->part_start);
	} else if (exit->tested.readable) {
		site->tested = formula_compile(nonzero_if_taken(&plan->arena, exit), &plan->steps);
		site->leaves_from = 1;
	}
}

static void add_sites(struct probe_plan *plan, const struct image *image, struct probe *probe,
		      const struct function_code *code, struct probe_scope *scope)
{
	u64 *parts = arena_new(&plan->arena, code->parts.count, sizeof(u64));
	struct probe_point entry = { .probe = probe };

	for (size_t i = 0; i < code->parts.count; i++)
		parts[i] = code->parts.items[i].start;
	probe->parts = parts;
	probe->part_count = (u32)code->parts.count;
	if (!image_offset_of(image, scope->frame.site, &entry.offset))
		return;
	struct probe_site *site = plan_add_site(plan, code->problem ? SITE_INSTANT : SITE_ENTRY, entry);

	if (scope->frame.site != code->entry)
		site->entry_sp =
			formula_compile(formula_apply(&plan->arena, STEP_SUBTRACT, frame_cfa(&scope->frame),
						      convention.entry_sp_sz),
					&plan->steps);
	for (size_t i = 0; !probe->pair && i < code->exits.count; i++)
		add_exit(plan, image, probe, &code->exits.items[i]);
}

/* A glob may have thousands of such things to say. */
static bool may_note(struct function_search *search)
{
	return search->choice->trace && ++search->notes <= NOTES_MAX;
}

/* A function that was asked for by its own name is an error to leave out. */
static int pass_over(struct function_search *search, const char *name, const char *reason, struct error *err)
{
	if (!probe_selector_is_glob(&search->choice->selector))
		return error_set(err, "cannot probe %s in %s: %s", name, search->file->path, reason);
	if (may_note(search))
		note_add(search->choice->trace->notes, "uprobe:%s is left out: %s", name, reason);
	return 0;
}

/*
 * Without optimization, DWARF has a parameter only where the prologue stores it. The entry is probed behind
 * that if a field has no other way to one, though it costs more: the kernel emulates only the first
 * instruction.
 */
static void settle_parameters(struct function_search *search, struct probe_scope *scope,
			      const struct probe_fields *fields)
{
	struct probe_datum datum;
	struct function function;
	struct flow flow = { 0 };
	struct error unused;

	for (u32 i = 0; i < 2 * fields->count; i++) {
		const struct term *term = i % 2 ? fields->items[i / 2].length : fields->items[i / 2].value;

		if (term)
			scope_resolve(scope, term, AS_IS, &datum, &unused);
	}
	if (!scope->met_unsettled || !function_is_unoptimized(&scope->frame.function))
		return;
	u64 end = function_prologue_end(&scope->frame.function, scope->entry), site = scope->frame.site;

	if (end > site && probed_code_flow(&search->code, end, &function, &flow) &&
	    flow_is_straight(&flow, site, end) && flow_at(&flow, end)->can_be_probed) {
		scope_move(scope, end);
		if (!frame_cfa(&scope->frame)) {
			scope_move(scope, scope->entry);
			scope->frame.site = site;
		}
	}
	free(flow.steps.items);
}

static int add_probe(struct function_search *search, const struct symbol *symbol, const char *name,
		     const struct function_code *code, struct error *err)
{
	struct choice *choice = search->choice;
	struct probed_file *file = search->file;
	struct probe_scope scope = {
		.selector = &choice->selector,
		.kind = SCOPE_OF_CALL,
		.frame = { .binary = file->binary,
			   .pc = symbol->address,
			   .site = MAX(code->entry, symbol->address) },
		.in_go = probed_code_is_go(&search->code, symbol->address, symbol->name),
		.is_clone = strchr(symbol->name, '.'),
	};
	struct probe_fields defaults = { 0 };
	struct probe_request request = {
		.name = name,
		.shape = code->problem || choice->pair ? SHAPE_INSTANT : SHAPE_SPAN,
		.fields = &defaults,
		.resolve = scope_resolve,
		.context = &scope,
		.fd = binary_image(file->binary)->fd,
	};
	struct probe *probe;

	scope_add_args(&scope, &defaults);
	if (scope.blocks.count && (choice->selector.fields || scope.is_unusual))
		settle_parameters(search, &scope, choice->selector.fields ? &choice->fields : &defaults);
	int failed = choice_add(choice, request, file->path, &probe, err);

	if (probe && code->problem && !choice->pair && may_note(search))
		note_add(choice->trace->notes, "uprobe:%s has entries only, with no duration or result: %s",
			 name, code->problem);
	if (probe) {
		probe->site.in_go = scope.in_go;
		add_sites(choice->plan, binary_image(file->binary), probe, code, &scope);
	}
	scope_release(&scope);
	return failed;
}

static int add_code(struct function_search *search, const struct symbol *symbol, const char *name,
		    struct error *err)
{
	struct function_code code = { 0 };

	if (choice_is_taken(search->choice, &search->file->taken_functions, symbol->address))
		return 0;
	int failed = search->choice->trace && !exits_find(search->file->binary, symbol->address, &code)
			     ? pass_over(search, name, "the kernel cannot step its first instruction", err)
			     : add_probe(search, symbol, name, &code, err);

	exits_free(&code);
	return failed;
}

static int add_versions(struct function_search *search, const struct symbol *resolver, const char *name,
			struct error *err)
{
	struct ifunc_versions versions;
	const char *problem = ifunc_find(search->files, search->file, resolver->address, &versions);
	int failed = problem ? pass_over(search, name, problem, err) : 0;

	for (size_t i = 0; !problem && !failed && i < versions.count; i++)
		failed = add_code(
			search, &(struct symbol){ .name = resolver->name, .address = versions.addresses[i] },
			name, err);
	return failed;
}

static int add_function(struct function_search *search, const struct symbol *symbol, const char *name,
			struct error *err)
{
	if (!choice_accept(search->choice, name))
		return 0;
	return (symbol->kind == SYMBOL_RESOLVER ? add_versions : add_code)(search, symbol, name, err);
}

/* The compiler's f.cold is a piece of f, which is jumped to and never called. */
static bool is_function(const struct symbol *symbol)
{
	return symbol->kind <= SYMBOL_RESOLVER && !strstr(symbol->name, ".cold");
}

static bool matches(const struct probe_selector *selector, const struct symbol *symbol, const char *name)
{
	const char *wanted = selector->anchor ?: selector->name;

	if (!strcmp(wanted, symbol->name) && !(selector->parameters && *selector->parameters))
		return true;
	if (selector->anchor)
		return function_name_fits(wanted, name);
	return probe_selector_matches(selector, name) && probe_has_parameters(selector, symbol->name);
}

static struct probed_code code_of(struct probed_file *file)
{
	const struct symbols *symbols = binary_symbols(file->binary);
	struct probed_code code = { .binary = file->binary, .path = file->path, .taken = &file->taken_sites };

	for (size_t i = 0; i < symbols->list.count; i++) {
		if (!strcmp(symbols->list.items[i].name, "runtime.text"))
			code.go_start = symbols->list.items[i].address;
		if (!strcmp(symbols->list.items[i].name, "runtime.etext"))
			code.go_end = symbols->list.items[i].address;
	}
	return code;
}

static int add_offset(struct function_search *search, const struct symbol *symbol, const char *name,
		      struct error *err)
{
	const struct probe_selector *selector = &search->choice->selector;

	if (symbol->kind == SYMBOL_RESOLVER)
		return probe_refuse_at(selector, NULL, err,
				       "%s is an IFUNC, which has several versions; name one of those", name);
	if (symbol->size && selector->number >= symbol->size)
		return probe_refuse_at(selector, NULL, err, "%s has only %u bytes", name, symbol->size);
	return instruction_choose(search->choice, &search->code, symbol->address + selector->number, err);
}

static int choose_by_symbols(struct function_search *search, struct error *err)
{
	const struct symbols *symbols = binary_symbols(search->file->binary);
	struct choice *choice = search->choice;
	struct buffer name = { 0 };
	int failed = 0;

	/* Backwards, so that of a function's several names the best known comes first. */
	for (size_t i = symbols->list.count; i-- && !failed;) {
		const struct symbol *symbol = &symbols->list.items[i];

		name.size = 0;
		demangle(&name, symbol->name);
		if (!is_function(symbol))
			continue;
		if (matches(&choice->selector, symbol, buffer_text(&name)))
			failed = (choice->selector.place ? add_offset : add_function)(search, symbol,
										      name.data, err);
		else
			choice_mind_clone(choice, name.data);
	}
	if (search->notes > NOTES_MAX)
		note_add(choice->trace->notes, "%zu more functions of %s are left out or have entries only",
			 search->notes - NOTES_MAX, search->file->path);
	buffer_free(&name);
	return failed;
}

int functions_choose(struct choice *choice, const struct probed_files *files, struct probed_file *file,
		     struct error *err)
{
	binary_download(file->binary, WAIT_FULLY);
	struct function_search search = {
		.choice = choice, .files = files, .file = file, .code = code_of(file)
	};
	bool unused;

	switch (choice->selector.place) {
	case PLACE_LINE:
		return lines_choose(choice, &search.code, err);
	case PLACE_ADDRESS:
		return instruction_choose(choice, &search.code, choice->selector.number, err);
	case PLACE_OFFSET:
		return choose_by_symbols(&search, err);
	default:
		return choose_by_symbols(&search, err) ?: inlined_choose(choice, &search.code, &unused, err);
	}
}

static void offer_functions(struct choice *choice, struct probed_file *file)
{
	const struct symbols *symbols = binary_symbols(file->binary);
	struct buffer name = { 0 };

	for (size_t i = 0; i < symbols->list.count; i++) {
		name.size = 0;
		demangle(&name, symbols->list.items[i].name);
		if (is_function(&symbols->list.items[i]))
			choice_offer(choice, buffer_text(&name));
	}
	buffer_free(&name);
}

int functions_refuse(struct choice *choice, const struct probed_files *files, struct error *err)
{
	struct probed_file *first = files->found.items[0];

	for (size_t i = 0; i < files->found.count; i++)
		offer_functions(choice, files->found.items[i]);
	if (choice->selector.place != PLACE_LINE)
		return choice_refuse(choice, first->path, err);
	struct probed_code code = code_of(first);

	return lines_refuse(choice, &code, err);
}
