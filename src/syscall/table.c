#include "syscall/table.h"

#include <assert.h>
#include <stdlib.h>

#include "base/map.h"
#include "syscall/rows.h"
#include "syscall/steps.h"

#define ARGS_MAX 12

static const struct row *const row_lists[] = { fd_rows,	     file_rows,	  ioctl_rows, ipc_rows,
					       memory_rows,  mount_rows,  net_rows,   poll_rows,
					       process_rows, ring_rows,	  sched_rows, signal_rows,
					       stat_rows,    system_rows, time_rows,  user_rows };

struct builder {
	struct table *table;
	struct map rows; /* by the hash of a name */
	u32 abi;
};

struct signature {
	const struct slot *args[ARGS_MAX];
	u32 count;
};

/* Steps through the words of a row's names. */
static bool next_word(const char **at, size_t *size)
{
	*at += *size;
	*at += strspn(*at, " ");
	*size = strcspn(*at, " ");
	return *size;
}

static bool serves(const struct row *row, u32 abi)
{
	return !row->abis || row->abis == (abi ? ONLY_32 : ONLY_64);
}

static void index_rows(struct builder *builder)
{
	map_clear(&builder->rows);
	for (size_t i = 0; i < COUNT_OF(row_lists); i++) {
		for (const struct row *row = row_lists[i]; row->names; row++) {
			const char *name = row->names;

			for (size_t size = 0; serves(row, builder->abi) && next_word(&name, &size);)
				map_put(&builder->rows, hash_bytes(0, name, size), (void *)row);
		}
	}
}

static const struct row *find_row(const struct builder *builder, const char *name)
{
	const struct row *row = map_get(&builder->rows, hash_text(0, name));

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

static void lay_out_args(struct builder *builder, struct call_form *form, const struct signature *signature)
{
	struct arena *arena = &builder->table->arena;
	struct field *fields = arena_new(arena, signature->count, sizeof(*fields));
	u32 next = 0;

	form->args = arena_new(arena, signature->count, sizeof(*form->args));
	for (u32 i = 0; i < signature->count && signature->args[i]; i++) {
		const struct slot *slot = signature->args[i];
		struct node *node = &form->args[i];

		layout_slot(arena, slot, builder->abi, node, &fields[i]);
		node->offset = slot->from ? slot->from - 1U : next;
		/* A 32-bit caller passes a 64-bit number in two registers. */
		next = node->offset + (node->width > abi_word_sz(builder->abi) ? 2 : 1);
		assert(next <= CALL_ARG_COUNT);
		if (slot->when >= WHEN_SUCCESS)
			fields[i].flags |= FIELD_AT_END;
	}
	form->type.fields = fields;
	form->type.field_count = signature->count;
}

static u32 add_form(struct builder *builder, const char *name, const struct row *row,
		    struct signature signature);

static void add_variants(struct builder *builder, u32 index, const struct row *row,
			 struct signature signature)
{
	struct call_form *form = builder->table->forms.items[index];
	const struct names *keys = signature.args[row->select - 1]->names;
	const char *name = event_type_in_group(&form->type, "syscall");

	form->plan.flags |= PLAN_HAS_VARIANTS;
	form->plan.variant_arg = row->select - 1;
	form->plan.variant_mask = row->select_mask ? row->select_mask : UINT32_MAX;
	signature.count = row->select;
	for (const struct row *variant = row->variants; variant->names; variant++) {
		const char *word = variant->names;

		if (!serves(variant, builder->abi))
			continue;
		u32 added = variant->becomes
				    ? add_form(builder, variant->becomes, find_row(builder, variant->becomes),
					       (struct signature){ 0 })
				    : add_form(builder, name, variant, signature);

		if (variant->becomes) {
			struct plan *plan = &builder->table->forms.items[added]->plan;

			plan->flags |= PLAN_MOVES_ARGS;
			memcpy(plan->arg_from, variant->arg_from, CALL_ARG_COUNT);
		}
		for (size_t size = 0; next_word(&word, &size);)
			array_push(&builder->table->variants,
				   (struct variant){
					   { index, value_of(keys, word, size) & form->plan.variant_mask },
					   added });
	}
}

/* `signature` holds the arguments that come before the row's own. */
static u32 add_form(struct builder *builder, const char *name, const struct row *row,
		    struct signature signature)
{
	static const struct slot plain_result = { "ret", LONG };
	struct table *table = builder->table;
	struct call_form *form = arena_new(&table->arena, 1, sizeof(*form));
	char *full_name = arena_alloc(&table->arena, sizeof("syscall:") + strlen(name));
	u32 index = (u32)table->forms.count;

	assert(index < PLAN_COUNT_MAX && signature.count + slots_count(row->args) <= ARGS_MAX);
	array_push(&table->forms, form);
	for (const struct slot *slot = row->args; slot && slot->name; slot++)
		signature.args[signature.count++] = slot;
	memcpy(stpcpy(full_name, "syscall:"), name, strlen(name) + 1);
	form->type =
		(struct event_type){ full_name, SHAPE_SPAN, .abi = builder->abi ? NARROW_ABI_NAME : NULL };
	form->present = row->present;
	form->plan.flags = row->plan_flags;
	if (row->arg_from) {
		form->plan.flags |= PLAN_MOVES_ARGS;
		memcpy(form->plan.arg_from, row->arg_from, CALL_ARG_COUNT);
	}
	lay_out_args(builder, form, &signature);
	layout_slot(&table->arena, row->ret.name ? &row->ret : &plain_result, builder->abi, &form->ret,
		    &form->type.ret);
	steps_plan(form, table);
	if (row->variants)
		add_variants(builder, index, row, signature);
	return index;
}

struct table *table_new(const struct table_options *options)
{
	struct table *table = NEW(struct table);
	struct builder builder = { table };

	table->options = *options;
	table->vector_limit = MIN(MAX(options->string_sz, 32), VECTOR_MAX);
	array_push(&table->forms, NULL);
	for (; builder.abi < CALL_ABI_COUNT; builder.abi++) {
		const struct names *numbers = builder.abi ? &narrow_call_names : &wide_call_names;
		u16 *form_of_number = table->form_of_number[builder.abi];

		index_rows(&builder);
		table->unknown[builder.abi] = (u16)add_form(
			&builder, "unknown", find_row(&builder, "unknown"), (struct signature){ 0 });
		for (size_t i = 0; i < CALL_NUMBER_LIMIT; i++)
			form_of_number[i] = table->unknown[builder.abi];
		for (const struct name *call = numbers->items; call < numbers->items + numbers->count; call++)
			form_of_number[call->value] =
				(u16)add_form(&builder, call->text, find_row(&builder, call->text),
					      (struct signature){ 0 });
	}
	map_free(&builder.rows, NULL);
	return table;
}

void table_free(struct table *table)
{
	if (!table)
		return;
	free(table->forms.items);
	free(table->variants.items);
	arena_free(&table->arena);
	free(table);
}
