#include "probe/kernel_types.h"

#include <stdlib.h>

#include "base/nearest.h"
#include "probe/convention.h"

/* A value on the way from an argument to one of its members. */
struct member_walk {
	const struct kernel_function *function;
	const struct btf_type *type;
	struct probe_number number;
	bool in_memory; /* the number is then its address */
	u32 bit_offset, bit_count;
};

static const struct btf_type *plain_type(const struct btf *btf, u32 id)
{
	const struct btf_type *type = btf__type_by_id(btf, id);

	while (btf_is_mod(type) || btf_is_typedef(type))
		type = btf__type_by_id(btf, type->type);
	return type;
}

static u32 size_of(const struct btf_type *type)
{
	return btf_is_ptr(type) ? sizeof(void *) : type->size;
}

/* Those after a larger one are not where their number says. */
static u32 count_plain_args(const struct kernel_function *function)
{
	const struct btf_param *params = btf_params(function->prototype);
	u32 count = 0;

	while (count < btf_vlen(function->prototype) && params[count].type &&
	       size_of(plain_type(function->btf, params[count].type)) - 1 < sizeof(long))
		count++;
	return count;
}

static const char *arg_name(const struct kernel_function *function, u32 index)
{
	return btf__name_by_offset(function->btf, btf_params(function->prototype)[index].name_off);
}

void kernel_function_fields(const struct kernel_function *function, struct probe_fields *fields,
			    struct arena *arena)
{
	u32 named = function->prototype ? count_plain_args(function) : 0;
	bool is_all = function->prototype && named == btf_vlen(function->prototype);

	for (u32 i = 0; i < (is_all ? named : MAX(named, ARCH_ARG_REGISTERS)); i++)
		probe_fields_add_arg(fields, (int)i, i < named ? arg_name(function, i) : NULL, arena);
}

static int refuse_name(const struct kernel_function *function, const char *at, struct nearest *nearest,
		       const char *what, const char *otherwise, struct error *err)
{
	struct buffer names = { 0 };

	if (nearest_finish(nearest, &names))
		probe_refuse_at(function->selector, at, err, "there is no such %s; did you mean %s?", what,
				buffer_text(&names));
	else
		probe_refuse_at(function->selector, at, err, "there is no such %s; %s", what, otherwise);
	buffer_free(&names);
	return -1;
}

static int start_walk(struct member_walk *walk, const struct term *term, struct error *err)
{
	const struct kernel_function *function = walk->function;
	u32 named = function->prototype ? count_plain_args(function) : 0;
	struct nearest nearest = { .wrong = term->root };
	int arg = term->arg;

	if (!strcmp(term->root, "retval")) {
		struct operand result = convention_result();

		walk->number = datum_from_operand(&result).number;
		walk->type =
			function->prototype ? plain_type(function->btf, function->prototype->type) : NULL;
		return 0;
	}
	for (u32 i = 0; i < named && term->at; i++)
		if (!strcmp(term->root, arg_name(function, i)))
			arg = (int)i;
	if (arg < 0 || arg >= CONVENTION_ARGS_MAX) {
		for (u32 i = 0; i < named; i++)
			nearest_offer(&nearest, arg_name(function, i), arg_name(function, i));
		return refuse_name(function, term->at, &nearest, "argument", "ktape list shows their names",
				   err);
	}
	struct operand operand = convention_arg((u32)arg, false);

	walk->number = datum_from_operand(&operand).number;
	if ((u32)arg < named)
		walk->type = plain_type(function->btf, btf_params(function->prototype)[arg].type);
	return 0;
}

/* Looks inside members that have no name too. With `nearest` it only offers the names. */
static bool find_member(struct member_walk *walk, const struct btf_type *type, u32 bit_offset,
			const char *name, struct nearest *nearest)
{
	const struct btf *btf = walk->function->btf;

	for (u32 i = 0; btf_is_composite(type) && i < btf_vlen(type); i++) {
		const char *its_name = btf__name_by_offset(btf, btf_members(type)[i].name_off);
		const struct btf_type *its_type = plain_type(btf, btf_members(type)[i].type);
		u32 its_offset = bit_offset + btf_member_bit_offset(type, i);

		if (!*its_name) {
			if (find_member(walk, its_type, its_offset, name, nearest))
				return true;
		} else if (nearest) {
			nearest_offer(nearest, its_name, its_name);
		} else if (!strcmp(its_name, name)) {
			walk->type = its_type;
			walk->number.offsets[walk->number.loads] += its_offset / 8;
			walk->bit_offset = its_offset % 8;
			walk->bit_count = btf_member_bitfield_size(type, i);
			return true;
		}
	}
	return false;
}

/* -> and . are taken alike: the type says which is meant. */
static int step(struct member_walk *walk, const char *name, const char *at, struct error *err)
{
	const struct kernel_function *function = walk->function;
	struct nearest nearest = { .wrong = name };

	if (!walk->type)
		return probe_refuse_at(
			function->selector, at, err,
			"the kernel's BTF does not give this value's type; leave the member out");
	if (btf_is_ptr(walk->type)) {
		/* One load is kept for the value itself. */
		if (walk->in_memory && ++walk->number.loads == PROBE_LOADS_MAX)
			return probe_refuse_at(function->selector, at, err,
					       "at most %d pointers can be followed", PROBE_LOADS_MAX - 1);
		walk->type = plain_type(function->btf, walk->type->type);
		walk->in_memory = true;
	}
	if (!walk->in_memory || !btf_is_composite(walk->type))
		return probe_refuse_at(function->selector, at, err,
				       "what comes before is no structure in memory, so it has no members");
	if (find_member(walk, walk->type, 0, name, NULL))
		return 0;
	find_member(walk, walk->type, 0, name, &nearest);
	return refuse_name(function, at, &nearest, "member", "see the kernel's source", err);
}

static struct probe_datum finish_walk(struct member_walk *walk)
{
	const struct btf_type *type = walk->type;
	struct probe_datum datum = { .number = walk->number, .type = FIELD_INT };
	struct probe_number *number = &datum.number;

	if (!type || btf_is_void(type))
		return type ? (struct probe_datum){ 0 } : datum;
	if (btf_is_array(type)) {
		const struct btf_array *array = btf_array(type);

		/* A flexible array has no count. */
		if (btf__resolve_size(walk->function->btf, array->type) == 1)
			datum.array_sz = array->nelems ? array->nelems : UINT32_MAX;
		datum.type = FIELD_POINTER;
		return datum;
	}
	u32 size = size_of(type);
	bool is_signed = btf_is_int(type) ? btf_int_encoding(type) & BTF_INT_SIGNED
					  : btf_is_any_enum(type) && btf_kflag(type);

	/* A structure stands for its address, unless it wraps one number, as kuid_t and atomic_t do. */
	if (size - 1 >= sizeof(long)) {
		datum.type = FIELD_POINTER;
		number->flags &= walk->in_memory ? ~0 : ~FETCH_READABLE;
		return datum;
	}
	datum.type = btf_is_ptr(type) ? FIELD_POINTER : is_signed ? FIELD_INT : FIELD_UINT;
	if (btf_is_int(type) && (btf_int_encoding(type) & BTF_INT_BOOL))
		datum.type = FIELD_BOOL;
	u32 bits = walk->bit_count ? walk->bit_count : 8 * size;

	if (walk->in_memory) {
		number->loads++;
		number->size = (u8)howmany(walk->bit_offset + bits, 8);
	}
	number->left = (u8)(64 - walk->bit_offset - bits);
	number->right = (u8)(64 - bits);
	number->flags = (number->flags & ~FETCH_SIGNED) | (is_signed ? FETCH_SIGNED : 0);
	return datum;
}

int kernel_function_resolve(void *context, const struct term *term, struct probe_datum *datum,
			    struct error *err)
{
	static const char between[] = "->. \t\r\n";
	struct member_walk walk = { .function = context };
	int failed = start_walk(&walk, term, err);
	const char *typed = *term->members ? strstr(term->at, term->members) : NULL;

	for (const char *at = term->members; !failed && *(at += strspn(at, between));) {
		int size = (int)strcspn(at, between);
		char *name = memory_format("%.*s", size, at);

		failed = step(&walk, name, typed + (at - term->members), err);
		free(name);
		at += size;
	}
	if (failed)
		return -1;
	*datum = finish_walk(&walk);
	datum->at_exit = !strcmp(term->root, "retval");
	return 0;
}
