#include "probe/values/evaluate.h"

#include <stdlib.h>

#include "probe/values/datum.h"

static int evaluate(struct probe_scope *scope, const struct term *term, struct object *object,
		    struct error *err);

static int refuse(const struct probe_scope *scope, const struct term *term, const char *reason,
		  struct error *err)
{
	probe_refuse_at(scope->selector, term->at, err, "%s", reason);
	return -1;
}

static bool points(const struct type *type)
{
	return type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE || type->kind == TYPE_ARRAY;
}

static bool is_integer(const struct type *type)
{
	return type->kind == TYPE_UNKNOWN || type->kind == TYPE_INTEGER || type->kind == TYPE_ENUM ||
	       type->kind == TYPE_BOOL;
}

static struct object computed(struct probe_scope *scope, struct reading reading, struct type type)
{
	return object_of_reading(&scope->arena, PIECE_VALUE, reading, type);
}

static struct object pointer_to(struct probe_scope *scope, struct reading address, struct type target)
{
	struct object pointer =
		computed(scope, address, (struct type){ .kind = TYPE_POINTER, .size = sizeof(void *) });

	pointer.target = (const struct type *)arena_copy(&scope->arena, &target, sizeof(target));
	return pointer;
}

/* A C++ reference stands for what it refers to. */
static int evaluate_through(struct probe_scope *scope, const struct term *term, struct object *object,
			    struct error *err)
{
	if (evaluate(scope, term, object, err))
		return -1;
	if (object->type.kind == TYPE_REFERENCE && !object->is_numbered)
		*object = object_follow(&scope->arena, object, object_target(object));
	return 0;
}

static int evaluate_name(struct probe_scope *scope, const struct term *term, struct object *object,
			 struct error *err)
{
	int found = scope_find(scope, term, object, err);

	if (!found)
		scope_refuse(scope, term, &(struct nearest){ .wrong = term->name }, err);
	return found > 0 ? 0 : -1;
}

static int evaluate_register(struct probe_scope *scope, const struct term *term, struct object *object,
			     struct error *err)
{
	char *text = memory_format("%%%s", term->name);
	struct operand operand;

	operands_parse(text, &(struct operand_place){ 0 }, &operand, 1);
	free(text);
	if (!operand.readable)
		return probe_refuse_at(scope->selector, term->at, err,
				       "a probe can read only the general registers, such as %s and %s",
				       convention.first_register, convention.narrow_register);
	*object = object_of_operand(&scope->arena, &operand,
				    operand.size == sizeof(u64) ? type_word()
								: type_integer(operand.size, true));
	return 0;
}

/* Go's globals are called package.name. */
static bool find_in_package(struct probe_scope *scope, const struct term *term, struct object *object)
{
	struct term whole = *term->left;
	struct error unused;

	if (!scope->in_go || whole.kind != TERM_NAME || scope_find(scope, &whole, object, &unused))
		return false;
	char *name = memory_format("%s.%s", whole.name, term->name);

	whole.name = name;
	bool found = scope_find(scope, &whole, object, &unused) > 0;

	free(name);
	return found;
}

static int refuse_member(struct probe_scope *scope, const struct term *term, const struct object *whole,
			 struct error *err)
{
	struct nearest nearest = { .wrong = term->name };
	struct buffer names = { 0 };
	struct type type = whole->type;
	struct object unused;

	object_find_member(whole, term->name, &unused, &nearest);
	type_complete(&type);
	if (nearest_finish(&nearest, &names))
		probe_refuse_at(scope->selector, term->at, err, "there is no such member; did you mean %s?",
				buffer_text(&names));
	else if (!type.size)
		probe_refuse_at(scope->selector, term->at, err,
				"the debug information only declares %s; give an offset, as in *(arg0+8)",
				type.name);
	else
		probe_refuse_at(scope->selector, term->at, err,
				"there is no such member; see the source of %s",
				*type.name ? type.name : "the structure");
	buffer_free(&names);
	return -1;
}

static int evaluate_member(struct probe_scope *scope, const struct term *term, struct object *object,
			   struct error *err)
{
	struct object whole;

	if (find_in_package(scope, term, object))
		return 0;
	if (evaluate_through(scope, term->left, &whole, err))
		return -1;
	if (whole.type.kind == TYPE_VOID) {
		*object = whole;
		return 0;
	}
	/* Rust has references to references. */
	for (int i = 0; i < 2 && points(&whole.type); i++)
		whole = object_follow(&scope->arena, &whole, object_target(&whole));
	if (whole.type.kind == TYPE_UNKNOWN)
		return refuse(scope, term,
			      "no debug information gives the type of what comes before; give an offset, as "
			      "in *(arg0+8)",
			      err);
	if (whole.type.kind != TYPE_STRUCT)
		return refuse(scope, term, "what comes before is no structure, so it has no members", err);
	return object_find_member(&whole, term->name, object, NULL) ? 0
								    : refuse_member(scope, term, &whole, err);
}

/*
 * What has no type, or points to void, is taken to point to words. So is argN, unless it points to a number.
 */
static struct type element_of(const struct object *pointer)
{
	struct type target = points(&pointer->type) ? object_target(pointer) : type_word();

	if (target.kind == TYPE_VOID || (pointer->is_numbered && target.kind >= TYPE_ARRAY))
		return type_word();
	return target;
}

static struct reading start_of(struct probe_scope *scope, const struct object *object)
{
	return object->type.kind == TYPE_ARRAY ? object_address(&scope->arena, object)
					       : object_read(&scope->arena, object);
}

static struct reading add_scaled(struct probe_scope *scope, struct reading base, struct reading count,
				 u64 scale)
{
	const struct formula *distance = formula_apply(&scope->arena, STEP_MULTIPLY, count.formula, scale);

	return (struct reading){
		.formula = formula_combine(&scope->arena, STEP_ADD, base.formula, distance),
		.is_optimized_out = base.is_optimized_out || count.is_optimized_out,
	};
}

static int evaluate_both(struct probe_scope *scope, const struct term *term, struct object *left,
			 struct reading *right, struct error *err)
{
	struct object count;

	if (evaluate_through(scope, term->left, left, err) ||
	    evaluate_through(scope, term->right, &count, err))
		return -1;
	if (count.type.kind == TYPE_VOID)
		*left = count;
	else if (!is_integer(&count.type))
		return refuse(scope, term->right, "an integer is wanted here", err);
	if (left->type.kind != TYPE_VOID && !is_integer(&left->type) && !points(&left->type))
		return refuse(scope, term, "what comes before is no pointer, array or integer", err);
	*right = object_read(&scope->arena, &count);
	return 0;
}

static int evaluate_index(struct probe_scope *scope, const struct term *term, struct object *object,
			  struct error *err)
{
	struct object array;
	struct reading index;

	if (evaluate_both(scope, term, &array, &index, err))
		return -1;
	*object = array;
	if (array.type.kind == TYPE_VOID)
		return 0;
	array.is_numbered = false;
	struct type element = element_of(&array);

	type_complete(&element);
	if (!element.size)
		return refuse(scope, term, "the size of an element is not known", err);
	/* An array may be spread over registers. */
	if (index.formula && index.formula->step.op == STEP_CONSTANT) {
		*object = object_follow(&scope->arena, &array, element);
		object->bit_offset += 8 * element.size * index.formula->step.operand;
		return 0;
	}
	*object = object_of_reading(&scope->arena, PIECE_MEMORY,
				    add_scaled(scope, start_of(scope, &array), index, element.size), element);
	return 0;
}

/* A typed pointer moves by elements, as in C. argN and all else move by bytes. */
static int evaluate_sum(struct probe_scope *scope, const struct term *term, struct object *object,
			struct error *err)
{
	struct object left;
	struct reading right;

	if (evaluate_both(scope, term, &left, &right, err))
		return -1;
	*object = left;
	if (left.type.kind == TYPE_VOID)
		return 0;
	struct type element = points(&left.type) && !left.is_numbered ? object_target(&left) : type_word();
	bool is_typed = element.kind > TYPE_VOID;

	type_complete(&element);
	if (is_typed && !element.size)
		return refuse(scope, term, "the size of what it points to is not known", err);
	u64 scale = is_typed ? element.size : 1;
	struct reading sum =
		add_scaled(scope, start_of(scope, &left), right, term->kind == TERM_ADD ? scale : -scale);

	*object = points(&left.type) ? pointer_to(scope, sum, element) : computed(scope, sum, type_word());
	return 0;
}

static int evaluate_dereference(struct probe_scope *scope, const struct term *term, struct object *object,
				struct error *err)
{
	struct object pointer;

	if (evaluate_through(scope, term->left, &pointer, err))
		return -1;
	if (pointer.type.kind == TYPE_VOID)
		*object = pointer;
	else if (points(&pointer.type) || (is_integer(&pointer.type) && pointer.type.size == sizeof(void *)))
		*object = object_follow(&scope->arena, &pointer, element_of(&pointer));
	else
		return refuse(scope, term, "what follows the * is no pointer", err);
	return 0;
}

static int evaluate(struct probe_scope *scope, const struct term *term, struct object *object,
		    struct error *err)
{
	switch (term->kind) {
	case TERM_NAME:
		return evaluate_name(scope, term, object, err);
	case TERM_NUMBER:
		*object = computed(
			scope, (struct reading){ .formula = formula_constant(&scope->arena, term->number) },
			type_word());
		return 0;
	case TERM_REGISTER:
		return evaluate_register(scope, term, object, err);
	case TERM_MEMBER:
		return evaluate_member(scope, term, object, err);
	case TERM_INDEX:
		return evaluate_index(scope, term, object, err);
	case TERM_DEREFERENCE:
		return evaluate_dereference(scope, term, object, err);
	case TERM_ADDRESS:
		if (evaluate_through(scope, term->left, object, err))
			return -1;
		*object = pointer_to(scope, object_address(&scope->arena, object), object->type);
		return 0;
	default:
		return evaluate_sum(scope, term, object, err);
	}
}

static const struct term *find_other_than_result(const struct term *term)
{
	if (!term || term->kind == TERM_NAME || term->kind == TERM_REGISTER)
		return term && !term_uses_result(term) ? term : NULL;
	return find_other_than_result(term->left) ?: find_other_than_result(term->right);
}

int scope_resolve(void *context, const struct term *term, enum field_form form, struct probe_datum *datum,
		  struct error *err)
{
	struct probe_scope *scope = context;
	bool at_exit = scope->kind != SCOPE_OF_PLACE && term_uses_result(term);
	struct object object = { .type = { .kind = TYPE_VOID } };

	scope_arena(scope);
	if (at_exit && find_other_than_result(term))
		return refuse(scope, find_other_than_result(term),
			      "one field cannot use both retval and a value from the entry", err);
	if ((!at_exit || scope->kind == SCOPE_OF_CALL) && evaluate(scope, term, &object, err))
		return -1;
	if (object.is_unsized && (form == AS_IS || form == AS_HEX))
		return refuse(
			scope, term,
			"another file defines it, so its size is not known here; give one, as in s32(NAME)",
			err);
	*datum = datum_of_object(&scope->arena, object, form, !object.is_numbered);
	datum->at_exit = at_exit;
	if (scope->info && debuginfo_gave_up(scope->info))
		return refuse(scope, term, "the debug information is damaged or too large", err);
	return 0;
}
