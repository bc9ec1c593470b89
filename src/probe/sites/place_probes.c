#include "probe/sites/place_probes.h"

#include <limits.h>
#include <stdlib.h>

#include "probe/values/evaluate.h"

#define SLIDE_STEPS_MAX 16
#define LISTED_SOURCES_MAX 4

/* The work on the places of one selector in one piece of code. */
struct placing {
	struct choice *choice;
	const struct probed_code *code;
	size_t added, refused;
	bool is_optimized;
	/* Of the latest place, since the next is often in the same function. */
	struct function function;
	struct flow flow;
};

bool probed_code_is_go(const struct probed_code *code, u64 address, const char *symbol)
{
	/* Go's assembly takes its arguments on the stack, and keeps no goroutine in a register. */
	return address >= code->go_start && address < code->go_end && !(symbol && strstr(symbol, ".abi0"));
}

bool probed_code_flow(const struct probed_code *code, u64 address, struct function *function,
		      struct flow *flow)
{
	flow->steps.count = 0;
	if (!binary_function_at(code->binary, address, function))
		return false;
	flow_add(flow, binary_image(code->binary), function->start, function->end);
	flow_finish(flow);
	return true;
}

static const struct flow_step *instruction_around(struct placing *placing, u64 address)
{
	if (!flow_around(&placing->flow, address))
		probed_code_flow(placing->code, address, &placing->function, &placing->flow);
	return flow_around(&placing->flow, address);
}

/* Moves on past instructions that the kernel cannot probe, while memory stays as it was. */
static bool find_probeable(struct placing *placing, u64 *address)
{
	const struct flow_step *step = instruction_around(placing, *address);

	if (!step || step->address != *address)
		return false;
	for (int i = 0; step && !step->can_be_probed && i < SLIDE_STEPS_MAX; i++) {
		u64 next = step->address + step->size;

		step = !step->may_write_memory && flow_is_straight(&placing->flow, step->address, next)
			       ? flow_at(&placing->flow, next)
			       : NULL;
	}
	if (step)
		*address = step->address;
	return step && step->can_be_probed;
}

/* The code that sets up the kernel or a module has been freed since. */
static bool still_runs(const struct probed_code *code, u64 address)
{
	static const char *const freed[] = { ".init.text", ".exit.text" };
	const struct kernel_symbol *symbol = kallsyms_at(code->symbols, address + code->slide);
	GElf_Shdr header;

	for (size_t i = 0; !code->module && i < COUNT_OF(freed); i++)
		if (image_section(binary_image(code->binary), freed[i], &header) &&
		    address - header.sh_addr < header.sh_size)
			return false;
	return symbol && symbol->module == code->module;
}

struct listed_variables {
	struct probe_scope *scope;
	struct probe_fields *defaults; /* or NULL to describe them all */
	ARRAY(struct field) fields;
	struct map names;
};

static void take_variable(void *context, const char *name, bool is_parameter)
{
	struct listed_variables *listed = context;
	struct term term = { .kind = TERM_NAME, .name = name, .arg = -1 };
	struct probe_datum datum;
	struct buffer text = { 0 };
	struct error unused;

	if (map_get_number(&listed->names, hash_text(0, name)) || (listed->defaults && !is_parameter) ||
	    scope_resolve(listed->scope, &term, AS_IS, &datum, &unused) || !datum.type)
		return;
	map_put_number(&listed->names, hash_text(0, name), true);
	if (listed->defaults) {
		probe_fields_add_variable(listed->defaults, name, scope_arena(listed->scope));
		return;
	}
	buffer_printf(&text, "%s: ", name);
	datum_describe(&text, &datum);
	array_push(&listed->fields,
		   (struct field){ .name = arena_copy(scope_arena(listed->scope), text.data, text.size) });
	buffer_free(&text);
}

/* Without a list, an inlined call has the fields of a whole one, and a line its function's parameters. */
static void add_defaults(struct probe_scope *scope, struct probe_fields *defaults)
{
	struct listed_variables listed = { .scope = scope, .defaults = defaults };

	scope_load(scope);
	if (scope->kind == SCOPE_OF_INLINED && !scope->frame.in_kernel && scope->signature.is_typed) {
		for (u32 i = 0; i < scope->signature.arg_count; i++)
			probe_fields_add_arg(defaults, (int)i, NULL, scope_arena(scope));
		return;
	}
	scope_list(scope, take_variable, &listed);
	map_free(&listed.names, NULL);
}

static void list_variables(struct placing *placing, struct probe_scope *scope, const char *name)
{
	struct listed_variables listed = { .scope = scope };

	scope_list(scope, take_variable, &listed);
	choice_report(placing->choice, placing->code->path, name, listed.fields.items,
		      (u32)listed.fields.count);
	free(listed.fields.items);
	map_free(&listed.names, NULL);
}

static int add_probe(struct placing *placing, struct probe_scope *scope, const char *name, struct error *err)
{
	struct choice *choice = placing->choice;
	const struct probed_code *code = placing->code;
	struct probe_point point = { .offset = scope->frame.site + code->slide };
	struct probe_fields defaults = { 0 };
	struct probe *probe;

	if (!choice->trace && !choice->selector.fields && choice->selector.place) {
		list_variables(placing, scope, name);
		return 0;
	}
	if (!choice->selector.fields)
		add_defaults(scope, &defaults);
	struct probe_request request = {
		.name = name,
		.shape = SHAPE_INSTANT,
		.fields = &defaults,
		.resolve = scope_resolve,
		.context = scope,
		.fd = code->path ? binary_image(code->binary)->fd : -1,
	};

	if (choice_add(choice, request, code->path, &probe, err))
		return -1;
	if (!probe)
		return 0;
	if (code->path)
		image_offset_of(binary_image(code->binary), scope->frame.site, &point.offset);
	probe->site.in_go = scope->in_go;
	probe->is_line = choice->selector.place;
	point.probe = probe;
	plan_add_site(choice->plan, SITE_INSTANT, point);
	return 0;
}

/*
 * Without optimization, a function's first line is of use only once the prologue has stored the parameters.
 */
static void skip_prologue(struct placing *placing, struct probe_scope *scope)
{
	scope_load(scope);
	if (!scope->blocks.count)
		return;
	bool is_unoptimized = function_is_unoptimized(&scope->frame.function);
	u64 end = function_prologue_end(&scope->frame.function, scope->entry);

	placing->is_optimized |= !is_unoptimized;
	if (is_unoptimized && scope->frame.in_prologue && instruction_around(placing, end) &&
	    flow_is_straight(&placing->flow, scope->frame.pc, end))
		scope_move(scope, end);
}

static const char *symbol_at(struct placing *placing, u64 address)
{
	const struct probed_code *code = placing->code;

	if (code->path)
		return instruction_around(placing, address) ? placing->function.name : NULL;
	const struct kernel_symbol *symbol = kallsyms_at(code->symbols, address + code->slide);

	return symbol ? symbol->name : NULL;
}

static int add_place(struct placing *placing, struct place place, const char *name, struct error *err)
{
	struct choice *choice = placing->choice;
	const struct probed_code *code = placing->code;

	if (!code->path && code->binary && !still_runs(code, place.address))
		return 0;
	if (!choice_accept(choice, name))
		return 0;
	const char *symbol = symbol_at(placing, place.address);
	struct probe_scope scope = {
		.selector = &choice->selector,
		.kind = choice->selector.place ? SCOPE_OF_PLACE : SCOPE_OF_INLINED,
		.frame = { .binary = code->binary,
			   .pc = place.address,
			   .site = place.address,
			   .in_kernel = !code->path,
			   .slide = code->slide },
		.instance = place.instance,
		.is_entry = place.is_entry,
		.in_go = probed_code_is_go(code, place.address, symbol),
		.is_clone = symbol && strchr(symbol, '.'),
	};
	int failed = 0;

	if (choice->selector.place == PLACE_LINE && code->path)
		skip_prologue(placing, &scope);
	u64 address = scope.frame.pc;
	u64 key = hash_mix(hash_text(address + code->slide, name), place.instance.offset);

	if (code->path && !find_probeable(placing, &address)) {
		placing->refused++;
	} else if (!choice_is_taken(choice, code->taken, key)) {
		if (address != scope.frame.pc)
			scope_move(&scope, address);
		placing->added++;
		failed = add_probe(placing, &scope, name, err);
	}
	scope_release(&scope);
	return failed;
}

static int add_places(struct placing *placing, const struct places *places, struct error *err)
{
	struct choice *choice = placing->choice;
	const struct probe_selector *selector = &choice->selector;
	struct debuginfo *info = placing->code->binary ? binary_debuginfo(placing->code->binary) : NULL;
	const char *group = probe_groups[selector->kind];
	int failed = 0;

	if (info && debuginfo_gave_up(info))
		return error_set(
			err, "cannot find all of %s:%s: the debug information of %s is damaged or too large",
			group, selector->name, placing->code->path ?: "the kernel");
	for (size_t i = 0; i < places->list.count && !failed; i++)
		failed = add_place(placing, places->list.items[i],
				   selector->place ? selector->name : places->list.items[i].name, err);
	free(placing->flow.steps.items);
	if (failed || !placing->refused)
		return failed;
	if (!placing->added && selector->place)
		return error_set(err, "the kernel cannot probe the instruction at %s in %s; try one nearby",
				 selector->name, placing->code->path);
	if (choice->trace)
		note_add(choice->trace->notes,
			 "%s:%s is not seen at %zu of its places: the kernel cannot probe the instruction "
			 "there",
			 group, selector->name, placing->refused);
	return 0;
}

static int refuse_sources(struct choice *choice, const struct places *places, struct error *err)
{
	struct buffer paths = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < places->sources.count; i++)
		if (places->sources.items[i].has_line && ++count <= LISTED_SOURCES_MAX)
			buffer_printf(&paths, "%s%s", count > 1 ? ", " : "", places->sources.items[i].path);
	probe_refuse_at(&choice->selector, NULL, err,
			"%zu source files have that name and line (%s%s); give more of the path", count,
			buffer_text(&paths), count > LISTED_SOURCES_MAX ? ", ..." : "");
	buffer_free(&paths);
	return -1;
}

/* `first` is the line that the selector counts from: 0, or a function's. */
static int refuse_line(struct choice *choice, const struct places *places, u32 first, struct error *err)
{
	const struct probe_selector *selector = &choice->selector;
	u32 line = first + (u32)selector->number, before = 0, after = 0;
	size_t with_line = 0;

	for (size_t i = 0; i < places->sources.count; i++) {
		const struct source_match *source = &places->sources.items[i];

		with_line += source->has_line;
		before = MAX(before, source->before >= first ? source->before : 0);
		after = source->after && (!after || source->after < after) ? source->after : after;
	}
	if (with_line > 1)
		return refuse_sources(choice, places, err);
	if (!before && !after)
		return probe_refuse_at(selector, NULL, err, "no line of %s has code", selector->anchor);
	u32 nearest = after && (!before || after - line <= line - before) ? after : before;

	return probe_refuse_at(selector, NULL, err,
			       "that line has no code; the nearest that has some is %s:%u", selector->anchor,
			       nearest - first);
}

/* Keeps the places whose function is declared at `first`: a line may lie beyond its end. */
static void keep_within(struct places *places, u32 first)
{
	size_t kept = 0;

	for (size_t i = 0; i < places->list.count; i++) {
		const struct die *instance = &places->list.items[i].instance;

		if (instance->unit && die_number(instance, DW_AT_decl_line, 0) == first)
			places->list.items[kept++] = places->list.items[i];
	}
	places->list.count = kept;
}

/* `first` is as above. */
static int choose_line(struct choice *choice, const struct probed_code *code, const char *file, u32 first,
		       struct error *err)
{
	struct placing placing = { .choice = choice, .code = code };
	struct places places = { 0 };
	int failed = 0;

	places_of_line(&places, code->binary, file, first + (u32)choice->selector.number);
	const struct debuginfo *info = binary_debuginfo(code->binary);
	bool has_code = places.list.count;

	if (first)
		keep_within(&places, first);
	if (has_code && !places.list.count)
		failed = probe_refuse_at(&choice->selector, NULL, err,
					 "%s starts at line %u of %s, and does not reach that far",
					 choice->selector.anchor, first, file);
	else if (!has_code && info->split.missing)
		failed = error_set(
			err, "cannot read the split debug information %s; put that or a .dwp file beside %s",
			info->split.missing, code->path ?: "the kernel");
	else if (!has_code && places.sources.count && !debuginfo_gave_up(info))
		failed = refuse_line(choice, &places, first, err);
	else
		failed = add_places(&placing, &places, err);
	if (!failed && places.is_partial && placing.is_optimized && choice->trace)
		note_add(choice->trace->notes,
			 "the compiler has cut up or unrolled %s:%s; only its first piece is probed, which "
			 "may miss turns of a loop",
			 probe_groups[choice->selector.kind], choice->selector.name);
	places_free(&places);
	return failed;
}

/* Static functions and overloads of one name are each declared at a line of their own. */
static int choose_in_functions(struct choice *choice, const struct probed_code *code, struct error *err)
{
	struct places entries = { 0 };
	struct map seen = { 0 };
	size_t matches = choice->matches;
	int failed = 0;

	places_of_function(&entries, code->binary, choice->selector.anchor, true);
	if (!choice->selector.number)
		failed = add_places(&(struct placing){ .choice = choice, .code = code }, &entries, err);
	for (size_t i = 0; choice->selector.number && i < entries.list.count; i++) {
		u32 first;
		const char *file = places_declaration(&entries, &entries.list.items[i].instance, &first);

		if (!file || map_get_number(&seen, hash_text(first, file)))
			continue;
		map_put_number(&seen, hash_text(first, file), true);
		size_t before = choice->matches;
		int result = choose_line(choice, code, file, first, err);

		/* It is enough that one of them has code there. */
		failed = result && (choice->matches > before || choice->matches == matches) ? -1 : 0;
		if (result && choice->matches > before)
			break;
	}
	map_free(&seen, NULL);
	places_free(&entries);
	return failed;
}

int lines_choose(struct choice *choice, const struct probed_code *code, struct error *err)
{
	const struct probe_selector *selector = &choice->selector;
	size_t matches = choice->matches;

	if (selector->number > INT_MAX)
		return probe_refuse_at(selector, NULL, err, "no file has that many lines");
	if (!code->binary || !binary_debuginfo(code->binary))
		return 0;
	/* Go has dots and slashes in the names of its functions too. */
	if (strpbrk(selector->anchor, "./") && choose_line(choice, code, selector->anchor, 0, err))
		return -1;
	return choice->matches > matches ? 0 : choose_in_functions(choice, code, err);
}

int inlined_choose(struct choice *choice, const struct probed_code *code, bool *is_from_header,
		   struct error *err)
{
	const struct probe_selector *selector = &choice->selector;
	struct placing placing = { .choice = choice, .code = code };
	struct places places = { 0 };
	u32 line;

	/* A glob would find every small function that a library has, thousands of times over. */
	if (!code->binary || probe_selector_is_glob(selector))
		return 0;
	places_of_function(&places, code->binary, selector->name, false);
	size_t kept = 0;

	for (size_t i = 0; i < places.list.count; i++)
		if (probe_has_parameters(selector, die_symbol_name(&places.list.items[i].instance) ?: ""))
			places.list.items[kept++] = places.list.items[i];
	places.list.count = kept;
	const char *file = kept ? places_declaration(&places, &places.list.items->instance, &line) : NULL;

	*is_from_header = file && strcmp(strrchr(file, '.') ?: "", ".c") != 0;
	int failed = add_places(&placing, &places, err);

	if (!failed && placing.added && choice->trace && !choice->pair)
		note_add(choice->trace->notes,
			 "%s:%s is inlined at %zu place%s, where its events have no duration or result",
			 probe_groups[selector->kind], selector->name, placing.added,
			 placing.added == 1 ? "" : "s");
	places_free(&places);
	return failed;
}

static int check_instruction(struct placing *placing, u64 address, struct error *err)
{
	const struct probe_selector *selector = &placing->choice->selector;
	const struct flow_step *step = instruction_around(placing, address);
	u64 base = selector->place == PLACE_OFFSET ? address - selector->number : 0;
	u64 slide = selector->place == PLACE_OFFSET ? 0 : placing->code->slide;

	if (!step)
		return probe_refuse_at(
			selector, NULL, err,
			"no function's instructions are known there; give an address as objdump -d shows it");
	if (step->address != address)
		return probe_refuse_at(selector, NULL, err,
				       "no instruction starts there; the nearest do at %s0x%llx and %s0x%llx",
				       base ? "+" : "", (unsigned long long)(step->address + slide - base),
				       base ? "+" : "",
				       (unsigned long long)(step->address + step->size + slide - base));
	if (placing->code->path && !step->can_be_probed)
		return error_set(err, "the kernel cannot probe the instruction at %s in %s; try one nearby",
				 selector->name, placing->code->path);
	return 0;
}

int instruction_choose(struct choice *choice, const struct probed_code *code, u64 address, struct error *err)
{
	struct placing placing = { .choice = choice, .code = code };
	u64 unused;
	/* The kernel checks its own too. */
	bool has_code =
		code->path || (code->binary && image_offset_of(binary_image(code->binary), address, &unused));
	int failed = (has_code && check_instruction(&placing, address, err)) ||
		     add_place(&placing, (struct place){ .address = address }, choice->selector.name, err);

	free(placing.flow.steps.items);
	return failed ? -1 : 0;
}

static void offer_sources(struct choice *choice, struct debuginfo *info)
{
	struct die root;

	debuginfo_begin(info);
	for (size_t i = 0; i < info->file.info_unit_count; i++) {
		const char *name =
			die_root(info->file.units.items[i], &root) ? die_text(&root, DW_AT_name) : NULL;

		if (name)
			nearest_offer(&choice->nearest,
				      strchr(choice->selector.anchor, '/') ? name : basename(name), name);
		dwarf_cache_trim(&info->cache);
	}
}

int lines_refuse(struct choice *choice, const struct probed_code *code, struct error *err)
{
	const struct probe_selector *selector = &choice->selector;
	struct debuginfo *info = code->binary ? binary_debuginfo(code->binary) : NULL;
	struct buffer names = { 0 };

	if (!info && !code->path)
		return error_set(err,
				 "%s needs the kernel's debug information; install its debug package, such "
				 "as Debian's "
				 "linux-image-$(uname -r)-dbg, or set DEBUGINFOD_URLS",
				 selector->name);
	if (!info)
		return error_set(
			err,
			"%s has no debug information, which %s needs; build it with -g, install its debug "
			"package, or set DEBUGINFOD_URLS",
			code->path, selector->name);
	offer_sources(choice, info);
	bool has_near = nearest_finish(&choice->nearest, &names);

	probe_refuse_at(selector, NULL, err,
			"the debug information of %s has no file or function %s with code%s%s%s",
			code->path ?: "the kernel", selector->anchor, has_near ? "; did you mean " : "",
			buffer_text(&names), has_near ? "?" : "");
	buffer_free(&names);
	return -1;
}
