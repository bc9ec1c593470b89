#include <libiberty/demangle.h>
#include <stdlib.h>

#include "probe/convention.h"
#include "probe/exits.h"
#include "probe/file_probes.h"
#include "symbols/demangle.h"
#include "symbols/signature.h"

#define NOTES_MAX 8

struct function_args {
	const struct probe_selector *selector;
	struct signature signature;
	bool in_go;
};

/* The work on one file. */
struct function_search {
	struct choice *choice;
	struct probed_file *file;
	u64 go_start, go_end;
	size_t notes;
};

static struct probe_datum typed(struct operand operand, struct scalar scalar)
{
	if (scalar.kind == SCALAR_VOID)
		return (struct probe_datum){ .at_exit = true };
	if (scalar.kind != SCALAR_UNKNOWN) {
		operand.size = scalar.size;
		operand.is_signed = scalar.kind == SCALAR_SIGNED;
		operand.is_float = scalar.kind == SCALAR_FLOAT;
		operand.readable = !operand.is_float;
	}
	struct probe_datum datum = datum_from_operand(&operand);

	datum.type = scalar.kind == SCALAR_POINTER ? FIELD_POINTER : datum.type;
	return datum;
}

static int resolve(void *context, const struct term *term, struct probe_datum *datum, struct error *err)
{
	const struct function_args *args = context;

	if (*term->members)
		return probe_refuse_at(args->selector, term->at, err, "only kprobes have member access");
	if (!strcmp(term->root, "retval")) {
		*datum = typed(convention_result(), args->signature.result);
		datum->at_exit = true;
		return 0;
	}
	if (term->arg < 0 || term->arg >= CONVENTION_ARGS_MAX)
		return probe_refuse_at(args->selector, term->at, err,
				       "a function's values are arg0 to arg%d, and retval",
				       CONVENTION_ARGS_MAX - 1);
	u32 arg = (u32)term->arg;

	*datum = typed(convention_arg(arg, args->in_go),
		       arg < args->signature.count ? args->signature.args[arg] : (struct scalar){ 0 });
	return 0;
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
	site->indirect = exit->target.readable;
	if (site->indirect) {
		site->target = datum_from_operand(&exit->target).number;
		site->behind = (u32)(exit->address - exit->part_start);
		site->ahead = (u32)(exit->part_end - exit->address);
	}
}

static void add_sites(struct probe_plan *plan, const struct image *image, struct probe *probe,
		      const struct function_code *code)
{
	u64 *parts = arena_new(&plan->arena, code->parts.count, sizeof(u64));
	struct probe_point entry = { .probe = probe };

	for (size_t i = 0; i < code->parts.count; i++)
		parts[i] = code->parts.items[i].start;
	probe->parts = parts;
	probe->part_count = (u32)code->parts.count;
	if (image_offset_of(image, code->entry, &entry.offset))
		plan_add_site(plan, code->problem ? SITE_INSTANT : SITE_ENTRY, entry);
	for (size_t i = 0; i < code->exits.count; i++)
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
	if (!strpbrk(search->choice->selector.name, "*?["))
		return error_set(err, "cannot probe %s in %s: %s", name, search->file->path, reason);
	if (may_note(search))
		note_add(search->choice->trace->notes, "uprobe:%s is left out: %s", name, reason);
	return 0;
}

static int add_probe(struct function_search *search, const struct symbol *symbol, const char *name,
		     const struct function_code *code, struct error *err)
{
	struct choice *choice = search->choice;
	struct probed_file *file = search->file;
	struct function_args args = { .selector = &choice->selector };
	struct probe_fields defaults = { 0 };
	struct probe *probe;

	/* Go's assembly takes its arguments on the stack, and keeps no goroutine in a register. */
	args.in_go = symbol->address >= search->go_start && symbol->address < search->go_end &&
		     !strstr(symbol->name, ".abi0");
	/* The compiler's clones, such as f.constprop.0, do not take what their source says. */
	if (!strchr(symbol->name, '.'))
		args.signature = signature_find(file->binary, symbol->address);
	u32 count = args.signature.count;

	for (u32 i = 0; i < (args.signature.is_complete ? count : MAX(count, ARCH_ARG_REGISTERS)); i++)
		probe_fields_add_arg(&defaults, (int)i, NULL, &choice->plan->arena);
	struct probe_request request = {
		.selector = NULL,
		.name = name,
		.shape = code->problem ? SHAPE_INSTANT : SHAPE_SPAN,
		.fields = &defaults,
		.resolve = resolve,
		.context = &args,
		.fd = binary_image(file->binary)->fd,
	};

	if (choice_add(choice, request, file->path, &probe, err))
		return -1;
	if (!probe)
		return 0;
	if (code->problem && may_note(search))
		note_add(choice->trace->notes, "uprobe:%s has entries only, with no duration or result: %s",
			 name, code->problem);
	probe->site.in_go = args.in_go;
	add_sites(choice->plan, binary_image(file->binary), probe, code);
	return 0;
}

static int add_function(struct function_search *search, const struct symbol *symbol, const char *name,
			struct error *err)
{
	struct probed_file *file = search->file;
	struct function_code code = { 0 };

	if (!choice_accept(search->choice, name) || map_get_number(&file->taken_functions, symbol->address))
		return 0;
	if (search->choice->trace)
		map_put_number(&file->taken_functions, symbol->address, true);
	if (symbol->kind == SYMBOL_RESOLVER)
		return pass_over(
			search, name,
			"it is an IFUNC, which only picks a version for this CPU; probe that version, "
			"which the file's debug symbols name",
			err);
	int failed = search->choice->trace && !exits_find(file->binary, symbol->address, &code)
			     ? pass_over(search, name, "the kernel cannot step its first instruction", err)
			     : add_probe(search, symbol, name, &code, err);

	exits_free(&code);
	return failed;
}

static bool has_parameters(const char *mangled, const char *parameters)
{
	char *full = cplus_demangle(mangled, DMGL_PARAMS | DMGL_ANSI);
	const char *have = full ? full + strlen(full) : NULL, *want = parameters + strlen(parameters);
	/* C has no overloads to choose from. */
	bool same = full || !strcmp(parameters, "()");

	while (same && full && want-- > parameters) {
		while (have > full && have[-1] == ' ')
			have--;
		same = *want == ' ' || (have > full && *--have == *want);
	}
	free(full);
	return same;
}

/* The compiler's f.cold is a piece of f, which is jumped to and never called. */
static bool is_function(const struct symbol *symbol)
{
	return symbol->kind <= SYMBOL_RESOLVER && !strstr(symbol->name, ".cold");
}

static bool matches(const struct probe_selector *selector, const struct symbol *symbol, const char *name)
{
	if (!strcmp(selector->name, symbol->name) && !selector->parameters)
		return true;
	return probe_selector_matches(selector, name) &&
	       (!selector->parameters || has_parameters(symbol->name, selector->parameters));
}

static void find_go(struct function_search *search, const struct symbols *symbols)
{
	for (size_t i = 0; i < symbols->list.count; i++) {
		if (!strcmp(symbols->list.items[i].name, "runtime.text"))
			search->go_start = symbols->list.items[i].address;
		if (!strcmp(symbols->list.items[i].name, "runtime.etext"))
			search->go_end = symbols->list.items[i].address;
	}
}

int functions_choose(struct choice *choice, struct probed_file *file, struct error *err)
{
	const struct symbols *symbols = binary_symbols(file->binary);
	struct function_search search = { .choice = choice, .file = file };
	struct buffer name = { 0 };
	int failed = 0;

	find_go(&search, symbols);
	/* Backwards, so that of a function's several names the best known comes first. */
	for (size_t i = symbols->list.count; i-- && !failed;) {
		const struct symbol *symbol = &symbols->list.items[i];

		name.size = 0;
		demangle(&name, symbol->name);
		if (!is_function(symbol))
			continue;
		if (matches(&choice->selector, symbol, buffer_text(&name)))
			failed = add_function(&search, symbol, name.data, err);
		else
			choice_mind_clone(choice, name.data);
	}
	if (search.notes > NOTES_MAX)
		note_add(choice->trace->notes, "%zu more functions of %s are left out or have entries only",
			 search.notes - NOTES_MAX, file->path);
	buffer_free(&name);
	return failed;
}

void functions_offer(struct choice *choice, struct probed_file *file)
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
