#include "probe/values/globals.h"

#include <stdlib.h>

#include "probe/thread_locals.h"
#include "symbols/demangle.h"
#include "symbols/dwarf/search.h"
#include "symbols/got.h"

struct global_search {
	const struct probed_frame *frame;
	const char *name;
	struct buffer function_name, full_name, best_name;
	struct die best, declaration;
	size_t best_rank;
	bool is_ambiguous;
};

static const char *last_part(const char *name)
{
	const char *colon = strrchr(name, ':');

	return colon ? colon + 1 : name;
}

/* Whether `name` is `wanted`, or that inside some namespaces. */
static bool ends_with_name(const char *name, const char *wanted)
{
	size_t size = strlen(name), wanted_sz = strlen(wanted);

	return size >= wanted_sz && !strcmp(name + size - wanted_sz, wanted) &&
	       (size == wanted_sz || name[size - wanted_sz - 1] == ':');
}

/* As a compiler would see it: from the namespaces around the function outwards. Others come last. */
static size_t rank_of(struct global_search *search, const struct die *die)
{
	size_t outer_sz = search->full_name.size - strlen(search->name);
	bool is_around =
		!strncmp(buffer_text(&search->full_name), buffer_text(&search->function_name), outer_sz);

	return 1 + die_has(die, DW_AT_external) + (is_around ? 2 + 2 * outer_sz : 0);
}

static bool offer_variable(void *context, const struct die *die)
{
	struct global_search *search = context;

	search->full_name.size = 0;
	die_add_full_name(die, &search->full_name);
	if (die_is_local(die) || !ends_with_name(buffer_text(&search->full_name), search->name))
		return true;
	if (!die_has(die, DW_AT_location) && !die_has(die, DW_AT_const_value) &&
	    die_has(die, DW_AT_declaration)) {
		search->declaration = search->declaration.unit ? search->declaration : *die;
		/* Its symbol tells the rest, and a kernel has thousands of such declarations. */
		return !die_has(die, DW_AT_external) || strchr(buffer_text(&search->full_name), ':');
	}
	size_t rank = rank_of(search, die);
	bool is_external = die_has(die, DW_AT_external);

	/* An inline variable or a constant is defined again in each unit that uses it. */
	if (rank == search->best_rank)
		search->is_ambiguous |=
			strcmp(search->full_name.data, buffer_text(&search->best_name)) != 0 ||
			(!is_external && die_has(die, DW_AT_location));
	if (rank > search->best_rank) {
		search->best = *die;
		search->best_rank = rank;
		search->is_ambiguous = false;
		search->best_name.size = 0;
		buffer_add(&search->best_name, search->full_name.data, search->full_name.size);
	}
	return !is_external || search->full_name.size != strlen(search->name) ||
	       strchr(buffer_text(&search->function_name), ':');
}

static void search_unit(struct global_search *search, struct unit *unit)
{
	struct die die;
	int depth = 0;

	for (bool more = die_root(unit, &die); more; more = die_walk(&die, &depth))
		if (die.tag == DW_TAG_variable &&
		    !strcmp(die_text(&die, DW_AT_name) ?: "", last_part(search->name)))
			offer_variable(search, &die);
}

/* Without a type, a variable of a number's size is a signed number, and any other stands for its address. */
static struct type type_of_size(u64 size)
{
	if (size == sizeof(u64))
		return type_word();
	if (size == 1 || size == 2 || size == 4)
		return type_integer(size, true);
	return (struct type){ .kind = TYPE_ARRAY, .size = size };
}

static enum global_result find_symbol(const struct probed_frame *frame, const char *name,
				      struct object *object)
{
	const struct symbol *symbol, *found = NULL;
	struct reading address = { 0 };
	bool is_ambiguous = false;

	for (size_t at = 0; (symbol = binary_next_named(frame->binary, name, &at));) {
		if (symbol->kind != SYMBOL_DATA || (found && symbol->local && !found->local))
			continue;
		is_ambiguous = found && found->local && symbol->local;
		found = symbol;
	}
	u64 slot = found || frame->in_kernel ? 0 : got_slot_of_variable(binary_image(frame->binary), name, 0);

	if (is_ambiguous || (!found && !slot))
		return is_ambiguous ? GLOBAL_AMBIGUOUS : GLOBAL_NONE;
	address.formula = found ? frame_address_of(frame, found->address)
				: formula_load(frame->arena, frame_relocate(frame, slot), sizeof(void *));
	*object = object_of_reading(frame->arena, PIECE_MEMORY, address,
				    found ? type_of_size(found->size) : type_word());
	object->is_unsized = !found;
	return GLOBAL_FOUND;
}

/* One that is only declared here has its address from its symbol. */
static enum global_result use_declaration(struct global_search *search, struct debuginfo *info,
					  struct object *object)
{
	char *name = memory_format("%s", die_symbol_name(&search->declaration) ?: "");
	enum global_result result = find_symbol(search->frame, name, object);

	if (result == GLOBAL_FOUND) {
		object->type = type_of_die(info, &search->declaration);
		object->is_unsized = false;
	}
	free(name);
	return result;
}

/* For some processors, compilers leave the location of a thread-local variable out. */
static bool use_thread_local(const struct probed_frame *frame, const struct die *variable,
			     struct object *object)
{
	GElf_Sym symbol;

	if (frame->in_kernel ||
	    !thread_locals_find(binary_image(frame->binary), die_symbol_name(variable) ?: "", &symbol) ||
	    symbol.st_size != object->type.size)
		return false;
	object->pieces =
		pieces_of(frame->arena, PIECE_MEMORY,
			  frame_thread_local(frame, formula_constant(frame->arena, symbol.st_value)));
	return true;
}

static enum global_result find_described(struct global_search *search, struct debuginfo *info,
					 struct object *object)
{
	const struct probed_frame *frame = search->frame;

	if (frame->function.unit) {
		die_add_full_name(&frame->function, &search->function_name);
		search_unit(search, frame->function.unit);
	}
	if (!search->best.unit && search->declaration.unit &&
	    use_declaration(search, info, object) == GLOBAL_FOUND)
		return GLOBAL_FOUND;
	if (!search->best.unit)
		debuginfo_search(info, last_part(search->name), DW_TAG_variable, DW_TAG_variable,
				 offer_variable, search);
	if (search->is_ambiguous)
		return GLOBAL_AMBIGUOUS;
	if (!search->best.unit)
		return search->declaration.unit ? use_declaration(search, info, object) : GLOBAL_NONE;
	*object = (struct object){ .type = type_of_die(info, &search->best) };
	/* With link-time optimization, the entry that has the location is in another unit. */
	if (location_of(frame, &search->best, &object->pieces) == LOCATION_NONE &&
	    !use_thread_local(frame, &search->best, object)) {
		search->declaration = search->best;
		if (die_has(&search->best, DW_AT_external))
			use_declaration(search, info, object);
	}
	return GLOBAL_FOUND;
}

enum global_result global_find(const struct probed_frame *frame, const char *name, struct object *object)
{
	struct global_search search = { .frame = frame, .name = name };
	struct debuginfo *info = binary_debuginfo(frame->binary);
	enum global_result result = info ? find_described(&search, info, object) : GLOBAL_NONE;

	buffer_free(&search.function_name);
	buffer_free(&search.full_name);
	buffer_free(&search.best_name);
	return result == GLOBAL_NONE ? find_symbol(frame, name, object) : result;
}

void globals_offer(const struct probed_frame *frame, struct nearest *nearest)
{
	const struct symbols *symbols = binary_symbols(frame->binary);
	struct buffer name = { 0 };

	for (size_t i = 0; i < symbols->list.count; i++) {
		if (symbols->list.items[i].kind != SYMBOL_DATA)
			continue;
		name.size = 0;
		demangle(&name, symbols->list.items[i].name);
		nearest_offer(nearest, last_part(buffer_text(&name)), name.data);
	}
	buffer_free(&name);
}
