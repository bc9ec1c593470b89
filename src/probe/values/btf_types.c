#include <stdio.h>

#include "probe/values/type.h"

static const struct btf_type *described(const struct type *type)
{
	return btf__type_by_id(type->btf, type->id);
}

static struct type target(const struct type *type)
{
	const struct btf_type *own = described(type);

	return type_from_btf(type->btf, btf_is_array(own) ? btf_array(own)->type : own->type);
}

static void complete(struct type *type)
{
	const struct btf_type *own = described(type);
	s32 id = btf_is_fwd(own)
			 ? btf__find_by_name_kind(type->btf, btf__name_by_offset(type->btf, own->name_off),
						  btf_kflag(own) ? BTF_KIND_UNION : BTF_KIND_STRUCT)
			 : -1;

	if (id > 0)
		*type = type_from_btf(type->btf, (u32)id);
}

static void members(const struct type *type, member_fn *found, void *context)
{
	const struct btf_type *own = described(type);

	for (u32 i = 0; btf_is_composite(own) && i < btf_vlen(own); i++) {
		struct type_member member = {
			.name = btf__name_by_offset(type->btf, btf_members(own)[i].name_off),
			.type = type_from_btf(type->btf, btf_members(own)[i].type),
			.bit_offset = btf_member_bit_offset(own, i),
			.bit_count = btf_member_bitfield_size(own, i),
		};

		if (!found(context, &member))
			return;
	}
}

static void enumerators(const struct type *type, enumerator_fn *found, void *context)
{
	const struct btf_type *own = described(type);

	for (u32 i = 0; i < btf_vlen(own); i++) {
		bool is_wide = btf_is_enum64(own);
		u32 name = is_wide ? btf_enum64(own)[i].name_off : btf_enum(own)[i].name_off;
		u64 value = is_wide ? btf_enum64_value(btf_enum64(own) + i) : (u64)btf_enum(own)[i].val;

		if (!found(context, btf__name_by_offset(type->btf, name), value))
			return;
	}
}

static void full_name(const struct type *type, struct buffer *out)
{
	buffer_add_text(out, type->name);
}

static const struct type_reader btf_reader = {
	.is_btf = true,
	.target = target,
	.complete = complete,
	.members = members,
	.enumerators = enumerators,
	.full_name = full_name,
};

static enum type_kind kind_of(const struct btf_type *own)
{
	switch (btf_kind(own)) {
	case BTF_KIND_UNKN:
		return TYPE_VOID;
	case BTF_KIND_INT:
		return btf_int_encoding(own) & BTF_INT_BOOL ? TYPE_BOOL : TYPE_INTEGER;
	case BTF_KIND_FLOAT:
		return TYPE_FLOAT;
	case BTF_KIND_ENUM:
	case BTF_KIND_ENUM64:
		return TYPE_ENUM;
	case BTF_KIND_PTR:
		return TYPE_POINTER;
	case BTF_KIND_ARRAY:
		return TYPE_ARRAY;
	case BTF_KIND_STRUCT:
	case BTF_KIND_UNION:
	case BTF_KIND_FWD:
		return TYPE_STRUCT;
	default:
		return TYPE_OTHER;
	}
}

struct type type_from_btf(const struct btf *btf, u32 id)
{
	const struct btf_type *own = btf__type_by_id(btf, id);

	for (; btf_is_mod(own) || btf_is_typedef(own); own = btf__type_by_id(btf, id))
		id = own->type;
	struct type type = {
		.kind = kind_of(own),
		.is_signed = btf_is_int(own) ? btf_int_encoding(own) & BTF_INT_SIGNED
					     : btf_is_any_enum(own) && btf_kflag(own),
		.size = (u64)MAX(btf__resolve_size(btf, id), 0),
		.count = btf_is_array(own) ? btf_array(own)->nelems : 0,
		.reader = &btf_reader,
		.btf = btf,
		.id = id,
	};

	(void)snprintf(type.name, sizeof(type.name), "%s", btf__name_by_offset(btf, own->name_off));
	return type;
}
