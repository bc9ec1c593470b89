#include "probe/values/scope.h"

#include "probe/values/globals.h"

struct arena *scope_arena(struct probe_scope *scope)
{
	return scope->frame.arena = &scope->arena;
}

static bool is_function(const struct die *die)
{
	return die->tag == DW_TAG_subprogram || die->tag == DW_TAG_inlined_subroutine;
}

static void find_instance(struct probe_scope *scope)
{
	struct scopes *blocks = &scope->blocks;

	if (scope->instance.unit || scope->kind == SCOPE_OF_CALL)
		blocks->count = debuginfo_function_at(scope->info, scope->frame.pc, blocks->items);
	else
		debuginfo_scopes_at(scope->info, scope->frame.pc, blocks);
	if (scope->instance.unit && blocks->count)
		blocks->items[blocks->count++] = scope->instance;
	while (blocks->count && !is_function(&blocks->items[blocks->count - 1]))
		blocks->count--;
	if (!blocks->count)
		return;
	scope->frame.function = blocks->items[0];
	scope->instance = blocks->items[0] = blocks->items[blocks->count - 1];
	blocks->count = 1;
}

static void place_frame(struct probe_scope *scope)
{
	struct probed_frame *frame = &scope->frame;

	frame->at_entry = frame->pc == scope->entry;
	frame->at_any_entry = scope->kind != SCOPE_OF_PLACE || scope->is_entry;
	/* The line table is costly to read, and an entry does not need it. */
	if (!frame->at_entry && !scope->prologue_end)
		scope->prologue_end = function_prologue_end(&frame->function, scope->entry);
	frame->in_prologue = frame->at_entry || (frame->pc > scope->entry && frame->pc < scope->prologue_end);
	scope->blocks.count = 1;
	scopes_descend(&scope->blocks, frame->pc, true);
}

void scope_load(struct probe_scope *scope)
{
	scope_arena(scope);
	if (scope->is_loaded || !scope->frame.binary)
		return;
	scope->is_loaded = true;
	scope->info = binary_debuginfo(scope->frame.binary);
	if (!scope->info)
		return;
	debuginfo_begin(scope->info);
	dwarf_cache_trim(&scope->info->cache);
	find_instance(scope);
	if (!scope->blocks.count || !die_entry_address(&scope->frame.function, &scope->entry) ||
	    (scope->kind == SCOPE_OF_CALL && scope->entry != scope->frame.pc)) {
		scope->blocks.count = 0;
		scope->frame.function.unit = NULL;
		return;
	}
	place_frame(scope);
	signature_read(&scope->signature, scope->info, &scope->instance);
	scope->is_unusual = scope->frame.at_entry && die_is(&scope->instance, &scope->frame.function) &&
			    signature_is_unusual(&scope->signature, &scope->frame);
}

void scope_move(struct probe_scope *scope, u64 address)
{
	scope_load(scope);
	scope->frame.pc = scope->frame.site = address;
	if (scope->blocks.count)
		place_frame(scope);
}

void scope_release(struct probe_scope *scope)
{
	arena_free(&scope->arena);
}

static bool is_variable(const struct die *die)
{
	return (die->tag == DW_TAG_variable || die->tag == DW_TAG_formal_parameter) &&
	       !die_has(die, DW_AT_declaration);
}

/* Go puts & before the name of a variable that has moved to the heap. */
static const char *name_of(const struct die *variable)
{
	const char *name = die_text(variable, DW_AT_name) ?: "";

	return name + (*name == '&');
}

static bool find_child(const struct die *block, const char *name, struct die *variable)
{
	for (bool more = die_child(block, variable); more; more = die_next(variable))
		if (is_variable(variable) && !strcmp(name_of(variable), name))
			return true;
	return false;
}

/* An instance leaves out those of its origin's variables that are static, or have no location. */
static bool find_local(const struct probe_scope *scope, const char *name, struct die *variable)
{
	for (size_t i = scope->blocks.count; i--;) {
		struct die origin = die_origin(&scope->blocks.items[i]);

		if (find_child(&scope->blocks.items[i], name, variable) ||
		    find_child(&origin, name, variable))
			return true;
	}
	return false;
}

static bool find_below(const struct die *block, const char *name, struct die *variable, unsigned depth)
{
	struct die child;

	if (find_child(block, name, variable))
		return true;
	for (bool more = depth < DIE_DEPTH_MAX && die_child(block, &child); more; more = die_next(&child))
		if (child.tag == DW_TAG_lexical_block && find_below(&child, name, variable, depth + 1))
			return true;
	return false;
}

/* Whether the arguments are still where the usual convention has them. */
static bool follows_convention(const struct probe_scope *scope)
{
	if (!scope->blocks.count)
		return scope->kind == SCOPE_OF_CALL;
	return scope->frame.at_entry && die_is(&scope->instance, &scope->frame.function) &&
	       !scope->is_unusual && !scope->is_clone;
}

static struct object argument(struct probe_scope *scope, int arg, struct type type)
{
	struct operand operand = convention_arg((u32)arg, scope->in_go);

	return object_of_operand(&scope->arena, &operand, type);
}

static struct object object_of_variable(struct probe_scope *scope, const struct die *variable)
{
	struct object object = { .type = type_of_die(scope->info, variable) };
	enum location_kind kind = location_of(&scope->frame, variable, &object.pieces);

	for (u32 i = 0; kind == LOCATION_UNSETTLED && follows_convention(scope) && i < scope->signature.count;
	     i++) {
		const struct parameter *parameter = &scope->signature.parameters[i];

		if (die_is(&parameter->die, variable) && parameter->arg >= 0)
			return argument(scope, parameter->arg, object.type);
	}
	scope->met_unsettled |= kind == LOCATION_UNSETTLED && variable->tag == DW_TAG_formal_parameter;
	if (*(die_text(variable, DW_AT_name) ?: "") == '&')
		return object_follow(&scope->arena, &object, object_target(&object));
	return object;
}

static struct object unreadable(struct probe_scope *scope, struct type type)
{
	return object_of_reading(&scope->arena, PIECE_VALUE, (struct reading){ 0 }, type);
}

static struct object object_of_arg(struct probe_scope *scope, int arg)
{
	const struct parameter *parameter = signature_arg(&scope->signature, arg);

	if (!parameter)
		/* Nothing is known of what a clone takes beyond that, but its registers are what they are. */
		return follows_convention(scope) || (scope->is_clone && scope->frame.at_entry &&
						     !scope->signature.is_typed)
			       ? argument(scope, arg, type_word())
			       : unreadable(scope, type_word());
	/* clang does not pass an argument that is not used. */
	if (follows_convention(scope) &&
	    (parameter->die.unit->is_by_gcc || die_has(&parameter->die, DW_AT_location)))
		return argument(scope, arg, type_of_die(scope->info, &parameter->die));
	return object_of_variable(scope, &parameter->die);
}

static struct object object_of_result(struct probe_scope *scope)
{
	struct operand operand = convention_result();
	enum result_kind result =
		scope->blocks.count && !scope->is_clone ? scope->signature.result : RESULT_RAW;
	bool is_typed = result == RESULT_TYPED;
	struct type type = is_typed ? type_of_die(scope->info, &scope->instance) : type_word();

	/* The caller of a function that clang has rewritten may know the result already. */
	operand.readable =
		result != RESULT_UNREADABLE && type.kind != TYPE_FLOAT &&
		!(is_typed && die_number(&scope->instance, DW_AT_calling_convention, 0) == DW_CC_nocall);
	return object_of_operand(&scope->arena, &operand, type);
}

static int find_numbered(struct probe_scope *scope, const struct term *name, struct object *object,
			 struct error *err)
{
	if (name->arg >= CONVENTION_ARGS_MAX)
		return probe_refuse_at(scope->selector, name->at, err,
				       "a function's values are arg0 to arg%d, and retval",
				       CONVENTION_ARGS_MAX - 1);
	if (scope->kind == SCOPE_OF_PLACE && name->arg < 0)
		return probe_refuse_at(scope->selector, name->at, err,
				       "only a probe of a whole function has a result");
	if (scope->kind == SCOPE_OF_PLACE && !scope->blocks.count)
		return probe_refuse_at(
			scope->selector, name->at, err,
			"without debug information, arguments are known only at a function's entry; name a "
			"register, as in %s",
			convention.first_register);
	*object = name->arg < 0 ? object_of_result(scope) : object_of_arg(scope, name->arg);
	object->is_numbered = true;
	return 1;
}

static bool find_in_this(struct probe_scope *scope, const char *name, struct object *object)
{
	struct die variable;

	if (!find_local(scope, "this", &variable))
		return false;
	struct object pointer = object_of_variable(scope, &variable);
	struct object whole = object_follow(&scope->arena, &pointer, object_target(&pointer));

	return pointer.type.kind == TYPE_POINTER && object_find_member(&whole, name, object, NULL);
}

/* In optimized code a statement often starts just outside the addresses of its block. */
static bool find_out_of_block(struct probe_scope *scope, const char *name, struct object *object)
{
	struct die origin = die_origin(&scope->instance), variable;

	if (scope->kind != SCOPE_OF_PLACE ||
	    (!find_below(&scope->instance, name, &variable, 0) && !find_below(&origin, name, &variable, 0)) ||
	    location_is_fixed_slot(&variable))
		return false;
	*object = object_of_variable(scope, &variable);
	if (die_locations(&variable, DW_AT_location).format == LIST_SINGLE ||
	    die_has(&variable, DW_AT_const_value))
		object->pieces = (struct pieces){ 0 };
	return true;
}

int scope_find(struct probe_scope *scope, const struct term *name, struct object *object, struct error *err)
{
	int found = scope->own_name ? scope->own_name(scope->context, scope, name, object, err) : 0;
	bool is_numbered = name->arg >= 0 || term_uses_result(name);
	struct die variable;

	if (found || !scope->frame.binary)
		return found;
	scope_load(scope);
	/* The kernel is full of variables called retval. */
	if ((!is_numbered || (scope->kind == SCOPE_OF_PLACE && name->arg < 0)) &&
	    find_local(scope, name->name, &variable)) {
		*object = object_of_variable(scope, &variable);
		return 1;
	}
	if (is_numbered)
		return find_numbered(scope, name, object, err);
	if (find_in_this(scope, name->name, object))
		return 1;
	enum global_result global = global_find(&scope->frame, name->name, object);

	if (global == GLOBAL_FOUND || (scope->blocks.count && find_out_of_block(scope, name->name, object)))
		return 1;
	if (global == GLOBAL_AMBIGUOUS)
		return probe_refuse_at(scope->selector, name->at, err,
				       "several variables have that name; give its namespace, or probe code "
				       "in its own file");
	return 0;
}

static void offer_name(void *nearest, const char *name, bool is_parameter)
{
	nearest_offer(nearest, name, name);
}

int scope_refuse(struct probe_scope *scope, const struct term *name, struct nearest *nearest,
		 struct error *err)
{
	struct buffer text = { 0 }, names = { 0 };
	const char *missing = scope->info ? scope->info->split.missing : NULL;

	scope_list(scope, offer_name, nearest);
	bool has_near = nearest_finish(nearest, &names);

	if (!has_near && scope->frame.binary) {
		*nearest = (struct nearest){ .wrong = name->name };
		globals_offer(&scope->frame, nearest);
		has_near = nearest_finish(nearest, &names);
	}
	buffer_add_text(&text, "there is no such variable here; ");
	if (has_near)
		buffer_printf(&text, "did you mean %s? ", buffer_text(&names));
	if (scope->info && debuginfo_gave_up(scope->info))
		buffer_add_text(&text, "the debug information is damaged or too large");
	else if (scope->blocks.count)
		buffer_add_text(&text, "ktape list with a line, or with FUNC:0, shows what can be read");
	else if (missing)
		buffer_printf(&text, "the split debug information, such as %s, is missing", missing);
	else if (scope->frame.in_kernel)
		buffer_add_text(
			&text,
			"ktape list shows the arguments, and the rest needs the kernel's debug package");
	else
		buffer_add_text(
			&text,
			"this code has no debug information, so build it with -g, or use arg0 and the like");
	probe_refuse_at(scope->selector, name->at, err, "%s", buffer_text(&text));
	buffer_free(&text);
	buffer_free(&names);
	return -1;
}

static void report(struct probe_scope *scope, const struct die *variable, variable_fn *found, void *context)
{
	const char *name = name_of(variable);

	if (*name)
		found(context, arena_copy(&scope->arena, name, strlen(name)),
		      variable->tag == DW_TAG_formal_parameter);
}

void scope_list(struct probe_scope *scope, variable_fn *found, void *context)
{
	struct die child;

	scope_load(scope);
	for (u32 i = 0; scope->blocks.count && i < scope->signature.count; i++)
		report(scope, &scope->signature.parameters[i].die, found, context);
	for (size_t i = 0; i < scope->blocks.count; i++)
		for (bool more = die_child(&scope->blocks.items[i], &child); more; more = die_next(&child))
			if (child.tag == DW_TAG_variable && is_variable(&child) &&
			    !die_has(&child, DW_AT_artificial))
				report(scope, &child, found, context);
}

void scope_add_args(struct probe_scope *scope, struct probe_fields *fields)
{
	scope_load(scope);
	const struct signature *signature = &scope->signature;
	u32 count =
		signature->is_complete ? signature->arg_count : MAX(signature->arg_count, ARCH_ARG_REGISTERS);

	for (u32 i = 0; i < count; i++)
		probe_fields_add_arg(fields, (int)i, NULL, &scope->arena);
}
