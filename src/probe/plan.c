#include "probe/plan.h"

#include <stdlib.h>

static const struct name ways_out[] = { NAME_OF("no_return", LEFT_NO_RETURN),
					NAME_OF("tail_call", LEFT_TAIL_CALL), NAME_OF("lost", LEFT_LOST) };
static const struct names left_names = { .rest = REST_DECIMAL, NAMES_ITEMS(ways_out) };

void number_truncate(struct probe_number *number, u32 size, bool is_signed)
{
	u32 right = 64 - 8 * size;

	if (right > number->right) {
		number->left += right - number->right;
		number->right = (u8)right;
	}
	/* Widening keeps the sign of what there is. */
	if (right == number->right)
		number->flags = (number->flags & ~FETCH_SIGNED) | (is_signed ? FETCH_SIGNED : 0);
}

struct probe_datum datum_from_operand(const struct operand *operand)
{
	struct probe_datum datum = {
		.number = { .offsets = { operand->offset },
			    .base = operand_register_word(operand->base),
			    .index = operand_register_word(operand->index),
			    .scale = operand->scale,
			    .loads = operand->in_memory,
			    .size = operand->size,
			    .right = operand->shift,
			    .flags = (operand->readable ? FETCH_READABLE : 0) |
				     (operand->thread_local ? FETCH_THREAD_LOCAL : 0), },
		.type = operand->is_float    ? FIELD_FLOAT
			: operand->is_signed ? FIELD_INT
					     : FIELD_UINT,
	};

	number_truncate(&datum.number, operand->size, operand->is_signed);
	return datum;
}

/* One field on its way into the plan. */
struct draft {
	struct field field;
	struct probe_column column;
	struct probe_fetch fetch;
};

static int draft_length(const struct probe_request *request, const struct probe_field *asked,
			struct draft *draft, struct error *err)
{
	struct probe_datum length = {
		.number = { .offsets = { (s64)asked->length.number }, .flags = FETCH_READABLE },
		.type = FIELD_UINT,
		.at_exit = draft->column.at_exit,
	};

	if (!asked->length.is_number && request->resolve(request->context, &asked->length, &length, err))
		return -1;
	if (length.at_exit != draft->column.at_exit)
		return probe_refuse_at(
			request->selector, asked->length.at, err,
			"one field cannot use both retval and an argument; give a fixed length");
	if (length.type == FIELD_FLOAT || length.array_sz)
		return probe_refuse_at(request->selector, asked->length.at, err,
				       "a length must be an integer");
	draft->column.absent |= !length.type;
	draft->fetch.form = FORM_SIZED;
	draft->fetch.length = length.number;
	return 0;
}

static int draft_text(const struct probe_plan *plan, const struct probe_request *request,
		      const struct probe_field *asked, u32 array_sz, struct draft *draft, struct error *err)
{
	u64 bound = asked->length.is_number ? asked->length.number : array_sz ? array_sz : UINT64_MAX;

	draft->field.type = asked->form == AS_BUF ? FIELD_BYTES : FIELD_STRING;
	draft->fetch.limit = draft->column.limit = plan->string_sz;
	if (asked->form == AS_BUF || (asked->length.at && !asked->length.is_number))
		return draft_length(request, asked, draft, err);
	draft->fetch.form = FORM_STRING;
	draft->column.fills_limit = bound <= plan->string_sz;
	if (draft->column.fills_limit)
		draft->fetch.limit = draft->column.limit = (u32)bound;
	else
		draft->fetch.limit++; /* to see whether a NUL comes next */
	return 0;
}

static int draft_field(const struct probe_plan *plan, const struct probe_request *request,
		       const struct probe_field *asked, struct draft *draft, struct error *err)
{
	struct probe_datum datum = { 0 };

	if (request->resolve(request->context, &asked->value, &datum, err))
		return -1;
	*draft = (struct draft){
		.field = { .name = asked->name,
			   .type = datum.type ? datum.type : FIELD_INT,
			   .flags = datum.at_exit ? FIELD_AT_END : 0 },
		.column = { .absent = !datum.type, .at_exit = datum.at_exit },
		.fetch = { .value = datum.number },
	};
	if (asked->form == AS_STR || asked->form == AS_BUF || (asked->form == AS_IS && datum.array_sz)) {
		if (draft_text(plan, request, asked, datum.array_sz, draft, err))
			return -1;
	} else if (asked->form == AS_HEX) {
		draft->field.type = FIELD_HEX;
		draft->fetch.value.flags &= ~FETCH_SIGNED;
	} else if (asked->form == AS_INTEGER) {
		draft->field.type = asked->is_signed ? FIELD_INT : FIELD_UINT;
		number_truncate(&draft->fetch.value, asked->size, asked->is_signed);
	} else if (datum.type == FIELD_FLOAT) {
		draft->column.float_sz = (u8)(8 - datum.number.right / 8);
	}
	draft->column.form = draft->fetch.form;
	return 0;
}

/* The sites of one probe may differ in the types of their arguments, but most share a type. */
static const struct event_type *share_type(struct probe_plan *plan, const struct probe_request *request,
					   const struct draft *drafts, const struct field *ret)
{
	struct buffer signature = { 0 };
	u32 count = request->fields->count;
	bool added;

	buffer_printf(&signature, "%s:%s%c%d %d", probe_groups[request->selector->kind], request->name, 0,
		      request->shape, ret->type);
	for (u32 i = 0; i < count; i++)
		buffer_printf(&signature, " %s %d %u", drafts[i].field.name, drafts[i].field.type,
			      drafts[i].field.flags);
	u32 index = intern_add(&plan->signatures, signature.data, signature.size, &added);

	buffer_free(&signature);
	if (!added)
		return plan->types.items[index];
	struct event_type *type = arena_new(&plan->arena, 1, sizeof(*type));
	struct field *fields = arena_new(&plan->arena, count + 1, sizeof(*fields));

	for (u32 i = 0; i < count; i++)
		fields[i] = drafts[i].field;
	fields[count] = (struct field){
		.name = LEFT_FIELD,
		.type = FIELD_NAMES,
		.flags = FIELD_AT_END,
		.names = &left_names,
	};
	*type = (struct event_type){
		.name = plan->signatures.entries.items[index].bytes,
		.shape = request->shape,
		.field_count = count + (request->shape == SHAPE_SPAN),
		.fields = fields,
		.ret = *ret,
		.kind = KIND_PROBE,
	};
	array_push(&plan->types, type);
	return type;
}

/* Returns how many there are. */
static u32 add_fetches(struct probe_plan *plan, struct draft *drafts, u32 count, bool at_exit)
{
	size_t record_sz = sizeof(struct probe_record);
	u8 slot = 0;

	for (struct draft *draft = drafts; draft < drafts + count; draft++) {
		if (draft->column.at_exit != at_exit || draft->column.absent)
			continue;
		draft->column.slot = slot++;
		record_sz += sizeof(struct probe_value) + roundup(draft->fetch.limit, PROBE_TEXT_STEP);
		array_push(&plan->fetches, draft->fetch);
	}
	plan->record_sz = MAX(plan->record_sz, record_sz);
	return slot;
}

struct probe *plan_add_probe(struct probe_plan *plan, const struct probe_request *request, struct error *err)
{
	static const struct probe_field result = {
		.name = "ret",
		.value = { .at = NULL, .root = "retval", .members = "", .arg = -1 },
	};
	struct draft drafts[PROBE_FIELDS_MAX] = { 0 };
	u32 count = request->fields->count;
	bool is_span = request->shape == SHAPE_SPAN;

	if (request->selector->kind != PROBE_USDT && ++plan->function_count > PLAN_FUNCTIONS_MAX) {
		error_fill(err, ERROR_USAGE, "'%s' matches more than %d functions; give a narrower glob",
			   request->selector->text, PLAN_FUNCTIONS_MAX);
		return NULL;
	}
	for (u32 i = 0; i < count; i++)
		if (draft_field(plan, request, &request->fields->items[i], &drafts[i], err))
			return NULL;
	if (is_span && draft_field(plan, request, &result, &drafts[count], err))
		return NULL;
	if (drafts[count].column.absent)
		drafts[count].field = (struct field){ 0 };
	struct probe *probe = arena_new(&plan->arena, 1, sizeof(*probe));

	probe->type = share_type(plan, request, drafts, &drafts[count].field);
	probe->fd = request->fd;
	probe->site.first = (u32)plan->fetches.count;
	probe->site.count = add_fetches(plan, drafts, count, false);
	probe->site.exit_first = (u32)plan->fetches.count;
	probe->site.exit_count = add_fetches(plan, drafts, count + is_span, true);
	probe->site.taken = UINT32_MAX;
	probe->column_count = count;
	probe->columns = arena_new(&plan->arena, count, sizeof(struct probe_column));
	for (u32 i = 0; i < count; i++)
		probe->columns[i] = drafts[i].column;
	probe->result = drafts[count].column;
	plan->has_spans |= is_span;
	return probe;
}

struct probe_site *plan_add_site(struct probe_plan *plan, u32 role, struct probe_point point)
{
	struct probe_site site = point.probe->site;

	site.role = role;
	array_push(&plan->points, point);
	array_push(&plan->sites, site);
	return &plan->sites.items[plan->sites.count - 1];
}

void plan_free(struct probe_plan *plan)
{
	arena_free(&plan->arena);
	intern_free(&plan->signatures);
	free(plan->types.items);
	free(plan->fetches.items);
	free(plan->sites.items);
	free(plan->points.items);
}
