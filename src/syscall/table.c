#include "syscall/table.h"

#include <assert.h>
#include <stdlib.h>

#include "base/map.h"
#include "syscall/row_index.h"
#include "syscall/rows/rows.h"
#include "syscall/steps.h"

#define ARGS_MAX 12

struct table_builder {
	struct syscall_table *table;
	struct row_index rows;
	u32 abi;
};

struct call_signature {
	const struct slot *args[ARGS_MAX];
	u32 count;
};

static const struct row *find_row(struct table_builder *builder, const char *name)
{
	const struct row *row = row_index_find(&builder->rows, name, builder->abi);

	assert(row && "every number has a row");
	return row;
}

static u32 value_of(const struct names *names, const char *word, size_t size)
{
	for (u32 i = 0; i < names->count; i++)
		if (!strncmp(names->items[i].text, word, size) && !names->items[i].text[size])
			return (u32)names->items[i].value;
	assert(!"a variant's name is in its selector's table");
	return 0;
}

static void lay_out_args(struct table_builder *builder, struct call_form *form,
			 const struct call_signature *signature)
{
	struct arena *arena = &builder->table->arena;
	struct field *fields = arena_new(arena, signature->count, sizeof(*fields));
	u32 next = 0;

	form->args = arena_new(arena, signature->count, sizeof(*form->args));
	for (u32 i = 0; i < signature->count && signature->args[i]; i++) {
		const struct slot *slot = signature->args[i];
		struct slot_node *node = &form->args[i];

		layout_slot(arena, slot, builder->abi, node, &fields[i]);
		/* A 32-bit caller passes a 64-bit number in two registers. */
		bool is_pair = node->width > abi_word_sz(builder->abi);

		next = is_pair ? roundup(next, ARCH_COMPAT_PAIR_ALIGNMENT) : next;
		node->offset = slot->from ? slot->from - 1U : next;
		next = node->offset + (is_pair ? 2 : 1);
		assert(next <= CALL_ARG_COUNT);
		form->plan.arg_count = (u8)MAX(form->plan.arg_count, next);
		if (slot->when >= WHEN_SUCCESS)
			fields[i].flags |= FIELD_AT_END;
	}
	form->type.fields = fields;
	form->type.field_count = signature->count;
}

/*
 * The argument as it is shown where structures are not decoded. What only adds detail to another is left out.
 */
static const struct slot *terse_slot(struct arena *arena, const struct slot *slot)
{
	if (slot->form < FORM_POINTER || slot->type == FIELD_STRING)
		return slot;
	struct slot *address = arena_new(arena, 1, sizeof(*address));
	bool is_detail = slot->flags & (FIELD_AFTER | FIELD_GLUED | FIELD_EXTRA | FIELD_INSTEAD);

	*address = (struct slot){ slot->name, ADDRESS, .from = slot->from,
				  .flags = is_detail ? FIELD_EXTRA : 0 };
	return address;
}

/* Makes the form show the registers that it uses, and no more. */
static void make_raw(struct table_builder *builder, struct call_form *form)
{
	static const struct slot registers[CALL_ARG_COUNT] = { { "arg1", XLONG }, { "arg2", XLONG },
							       { "arg3", XLONG }, { "arg4", XLONG },
							       { "arg5", XLONG }, { "arg6", XLONG } };
	static const struct slot result = { "ret", XLONG };
	struct call_signature signature = { 0 };

	if (form->plan.flags & PLAN_READS_STACK)
		form->plan.arg_count = 0;
	for (; signature.count < form->plan.arg_count; signature.count++)
		signature.args[signature.count] = &registers[signature.count];
	form->present = NULL;
	form->always_present = signature.count;
	lay_out_args(builder, form, &signature);
	layout_slot(&builder->table->arena, &result, builder->abi, &form->ret, &form->type.ret);
}

static u32 add_form(struct table_builder *builder, const char *name, const struct row *row,
		    struct call_signature signature);

static void add_variants(struct table_builder *builder, u32 index, const struct row *row,
			 struct call_signature signature)
{
	struct call_form *form = builder->table->forms.items[index];
	const struct names *keys = row->select_names ?: signature.args[row->select - 1]->names;
	int shift = row->select_names ? __builtin_ctz(row->select_mask) : 0;
	const char *name = event_type_in_group(&form->type, "syscall");

	form->plan.flags |= PLAN_HAS_VARIANTS;
	form->plan.variant_arg = row->select - 1;
	form->plan.variant_mask = row->select_mask ? row->select_mask : UINT32_MAX;
	signature.count = row->shared_count ?: row->select;
	for (const struct row *variant = row->variants; variant->names; variant++) {
		const char *word = variant->names;

		if (!row_serves(variant, builder->abi))
			continue;
		u32 added = variant->becomes
				    ? add_form(builder, variant->becomes, find_row(builder, variant->becomes),
					       (struct call_signature){ 0 })
				    : add_form(builder, name, variant, signature);

		if (variant->becomes) {
			struct call_plan *plan = &builder->table->forms.items[added]->plan;

			plan->flags |= PLAN_MOVES_ARGS;
			memcpy(plan->arg_from, variant->arg_from, CALL_ARG_COUNT);
		}
		for (size_t size = 0; row_next_name(&word, &size);)
			array_push(&builder->table->variants,
				   (struct variant){
					   .key = { .plan = index,
						    .value = (value_of(keys, word, size) << shift) &
							     form->plan.variant_mask },
					   .form = added,
				   });
	}
}

/* `signature` holds the arguments that come before the row's own. */
static u32 add_form(struct table_builder *builder, const char *name, const struct row *row,
		    struct call_signature signature)
{
	static const struct slot plain_result = { "ret", LONG };
	struct syscall_table *table = builder->table;
	struct call_form *form = arena_new(&table->arena, 1, sizeof(*form));
	char *full_name = arena_alloc(&table->arena, sizeof("syscall:") + strlen(name));
	u32 index = (u32)table->forms.count;
	const struct row *call_row = find_row(builder, name); /* `row` may be a variant of it */
	const struct call_depths *depths = table->options.depths;
	bool raw = depths && strcmp(name, "unknown") != 0 && call_set_has(&depths->raw, name);
	bool terse = (depths && call_set_has(&depths->terse, name)) ||
		     (builder->abi && !ARCH_DECODES_COMPAT_STRUCTURES);

	assert(index < PLAN_COUNT_MAX && signature.count + slots_count(row->args) <= ARGS_MAX);
	array_push(&table->forms, form);
	for (const struct slot *slot = row->args; slot && slot->name; slot++)
		signature.args[signature.count++] = terse ? terse_slot(&table->arena, slot) : slot;
	memcpy(stpcpy(full_name, "syscall:"), name, strlen(name) + 1);
	form->type = (struct event_type){
		.name = full_name,
		.shape = SHAPE_SPAN,
		.abi = builder->abi ? ARCH_COMPAT_ABI : NULL,
		.kind = KIND_SYSCALL,
		.action = call_row->action,
	};
	form->classes = call_row->classes;
	form->present = row->present;
	form->always_present = row->present ? row->always_present : signature.count;
	form->plan.flags = row->plan_flags;
	if (row->arg_from) {
		form->plan.flags |= PLAN_MOVES_ARGS;
		memcpy(form->plan.arg_from, row->arg_from, CALL_ARG_COUNT);
	}
	lay_out_args(builder, form, &signature);
	layout_slot(&table->arena, row->ret.name ? &row->ret : &plain_result, builder->abi, &form->ret,
		    &form->type.ret);
	if (raw)
		make_raw(builder, form);
	steps_plan(form, &table->options);
	/* A variant that is another call has its own say. */
	if (row->variants && (!raw || row->variants->becomes))
		add_variants(builder, index, row, signature);
	return index;
}

struct syscall_table *table_new(const struct table_options *options)
{
	struct syscall_table *table = NEW(struct syscall_table);
	struct table_builder builder = { .table = table };

	table->options = *options;
	table->options.vector_limit = MIN(MAX(options->string_sz, 32), VECTOR_MAX);
	array_push(&table->forms, NULL);
	for (; builder.abi < CALL_ABI_COUNT; builder.abi++) {
		const struct names *numbers = builder.abi ? &compat_call_names : &native_call_names;
		u16 *form_of_number = table->form_of_number[builder.abi];

		table->unknown[builder.abi] = (u16)add_form(
			&builder, "unknown", find_row(&builder, "unknown"), (struct call_signature){ 0 });
		for (size_t i = 0; i < CALL_NUMBER_LIMIT; i++)
			form_of_number[i] = table->unknown[builder.abi];
		for (const struct name *call = numbers->items; call < numbers->items + numbers->count; call++)
			form_of_number[call->value] =
				(u16)add_form(&builder, call->text, find_row(&builder, call->text),
					      (struct call_signature){ 0 });
	}
	row_index_free(&builder.rows);
	return table;
}

void table_free(struct syscall_table *table)
{
	if (!table)
		return;
	free(table->forms.items);
	free(table->variants.items);
	arena_free(&table->arena);
	free(table);
}
