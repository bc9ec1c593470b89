#include "probe/plan.h"

#include <stdlib.h>

#define PAIR_TYPES_MAX 4096
#define END_PREFIX "end_"

static const struct name ways_out[] = { NAME_OF("no_return", LEFT_NO_RETURN),
					NAME_OF("tail_call", LEFT_TAIL_CALL), NAME_OF("lost", LEFT_LOST),
					NAME_OF("no_end", LEFT_NO_END) };
static const struct names left_names = { .rest = REST_DECIMAL, NAMES_ITEMS(ways_out) };

static const struct field left_field = {
	.name = LEFT_FIELD,
	.type = FIELD_NAMES,
	.flags = FIELD_AT_END,
	.names = &left_names,
};

/* One field on its way into the plan. */
struct draft {
	struct field field;
	struct probe_column column;
	struct probe_fetch fetch;
	const struct formula *value, *length;
};

static int draft_length(struct probe_plan *plan, const struct probe_request *request,
			const struct probe_field *asked, struct draft *draft, struct error *err)
{
	struct probe_datum length = { 0 };

	draft->fetch.form = FORM_SIZED;
	if (asked->length->kind == TERM_NUMBER) {
		draft->length = formula_constant(&plan->arena, asked->length->number);
		return 0;
	}
	if (request->resolve(request->context, asked->length, AS_INTEGER, &length, err))
		return -1;
	if (length.at_exit != draft->column.at_exit)
		return probe_refuse_at(
			request->selector, asked->length->at, err,
			"one field cannot use both retval and an argument; give a fixed length");
	if (length.type == FIELD_FLOAT || length.type == FIELD_STRING || length.array_sz)
		return probe_refuse_at(request->selector, asked->length->at, err,
				       "a length must be an integer");
	draft->column.absent |= !length.type;
	draft->column.is_optimized_out |= length.is_optimized_out;
	draft->length = length.value;
	draft->fetch.length_is_signed = length.is_signed;
	return 0;
}

/* left < right ? left : right */
static const struct formula *smaller(struct arena *arena, const struct formula *left,
				     const struct formula *right)
{
	const struct formula *excess = formula_combine(arena, STEP_SUBTRACT, left, right);
	const struct formula *is_less = formula_combine(arena, STEP_LESS, left, right);

	return formula_combine(arena, STEP_ADD, formula_combine(arena, STEP_MULTIPLY, excess, is_less),
			       right);
}

static int draft_text(struct probe_plan *plan, const struct probe_request *request,
		      const struct probe_field *asked, const struct probe_datum *datum, struct draft *draft,
		      struct error *err)
{
	bool is_fixed = asked->length && asked->length->kind == TERM_NUMBER;
	u64 bound = is_fixed ? asked->length->number : datum->array_sz ? datum->array_sz : UINT64_MAX;

	draft->field.type = asked->form == AS_BUF ? FIELD_BYTES : FIELD_STRING;
	draft->fetch.limit = draft->column.limit = plan->string_sz;
	if (datum->type == FIELD_STRING) {
		if (asked->length && draft_length(plan, request, asked, draft, err))
			return -1;
		draft->fetch.form = FORM_SIZED;
		draft->fetch.length_is_signed = true;
		draft->length =
			asked->length ? smaller(&plan->arena, datum->length, draft->length) : datum->length;
		return 0;
	}
	if (asked->length && (asked->form == AS_BUF || !is_fixed))
		return draft_length(plan, request, asked, draft, err);
	draft->fetch.form = FORM_STRING;
	draft->column.fills_limit = bound <= plan->string_sz;
	if (draft->column.fills_limit)
		draft->fetch.limit = draft->column.limit = (u32)bound;
	else
		draft->fetch.limit++; /* to see whether a NUL comes next */
	return 0;
}

static int draft_field(struct probe_plan *plan, const struct probe_request *request,
		       const struct probe_field *asked, struct draft *draft, struct error *err)
{
	struct probe_datum datum = { 0 };

	if (request->resolve(request->context, asked->value, asked->form, &datum, err))
		return -1;
	*draft = (struct draft){
		.field = { .name = asked->name,
			   .type = datum.type ? datum.type : FIELD_INT,
			   .flags = datum.at_exit ? FIELD_AT_END : 0 },
		.column = { .absent = !datum.type,
			    .at_exit = datum.at_exit,
			    .is_optimized_out = datum.is_optimized_out },
		.value = datum.value,
	};
	if (asked->form == AS_STR || asked->form == AS_BUF ||
	    (asked->form == AS_IS && (datum.array_sz || datum.type == FIELD_STRING))) {
		if (draft_text(plan, request, asked, &datum, draft, err))
			return -1;
	} else if (asked->form == AS_HEX) {
		draft->field.type = FIELD_HEX;
		draft->value = formula_bits(&plan->arena, datum.value, 0, datum.bits, false);
	} else if (asked->form == AS_INTEGER) {
		draft->field.type = asked->is_signed ? FIELD_INT : FIELD_UINT;
		/* Widening keeps the sign of what there is. */
		if (8 * asked->size <= datum.bits)
			draft->value = formula_bits(&plan->arena, datum.value, 0, (u64)8 * asked->size,
						    asked->is_signed);
	} else if (datum.type == FIELD_FLOAT) {
		draft->column.float_sz = datum.bits / 8;
	} else {
		draft->field.names = datum.names;
	}
	draft->column.form = draft->fetch.form;
	return 0;
}

static u64 hash_names(const struct names *names)
{
	u64 hash = 0;

	for (u32 i = 0; names && i < names->count; i++)
		hash = hash_text(hash_mix(hash, names->items[i].value), names->items[i].text);
	return hash;
}

static const struct names *copy_names(struct arena *arena, const struct names *names)
{
	if (!names)
		return NULL;
	struct names *copy = arena_new(arena, 1, sizeof(*copy));
	struct name *items = arena_new(arena, names->count, sizeof(*items));

	for (u32 i = 0; i < names->count; i++) {
		items[i] = names->items[i];
		items[i].text = arena_copy(arena, items[i].text, strlen(items[i].text));
	}
	*copy = (struct names){ .rest = names->rest, .count = names->count, .items = items };
	return copy;
}

/*
 * The sites of one probe may differ in the types of their fields, but most share a type. This gives a lasting
 * copy of `wanted`.
 */
static const struct event_type *share_type(struct probe_plan *plan, const struct event_type *wanted)
{
	struct buffer signature = { 0 };
	bool added;

	buffer_printf(&signature, "%s%c%d %d", wanted->name, 0, wanted->shape, wanted->ret.type);
	for (const struct field *field = wanted->fields; field < wanted->fields + wanted->field_count;
	     field++)
		buffer_printf(&signature, " %s %d %u %llx", field->name, field->type, field->flags,
			      (unsigned long long)hash_names(field->names));
	u32 index = intern_add(&plan->signatures, signature.data, signature.size, &added);

	buffer_free(&signature);
	if (!added)
		return plan->types.items[index];
	struct event_type *type = arena_new(&plan->arena, 1, sizeof(*type));
	struct field *fields = arena_new(&plan->arena, wanted->field_count, sizeof(*fields));

	for (u32 i = 0; i < wanted->field_count; i++) {
		fields[i] = wanted->fields[i];
		fields[i].name = arena_copy(&plan->arena, fields[i].name, strlen(fields[i].name));
		fields[i].names = copy_names(&plan->arena, fields[i].names);
	}
	*type = *wanted;
	type->name = plan->signatures.entries.items[index].bytes;
	type->fields = fields;
	type->kind = KIND_PROBE;
	array_push(&plan->types, type);
	return type;
}

static const struct event_type *type_of_drafts(struct probe_plan *plan, const struct probe_request *request,
					       const struct draft *drafts)
{
	struct field fields[PROBE_FIELDS_MAX];
	u32 count = request->fields->count;
	char *name = memory_format("%s:%s", probe_groups[request->selector->kind], request->name);

	for (u32 i = 0; i < count; i++)
		fields[i] = drafts[i].field;
	fields[count] = left_field;
	const struct event_type *type =
		share_type(plan, &(struct event_type){
					 .name = name,
					 .shape = request->shape,
					 .field_count = count + (request->shape == SHAPE_SPAN),
					 .fields = fields,
					 .ret = drafts[count].field,
				 });

	free(name);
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
		draft->fetch.value = formula_compile(draft->value, &plan->steps);
		draft->fetch.length = formula_compile(draft->length, &plan->steps);
		array_push(&plan->fetches, draft->fetch);
	}
	plan->record_sz = MAX(plan->record_sz, record_sz);
	return slot;
}

static void enter_pair(struct probe *probe, const struct probe_request *request)
{
	__typeof__(probe->pair->starts) *types =
		request->is_end ? &request->pair->ends : &request->pair->starts;

	probe->pair = request->pair;
	probe->is_end = request->is_end;
	while (probe->type_index < types->count && types->items[probe->type_index] != probe->type)
		probe->type_index++;
	if (probe->type_index == types->count)
		array_push(types, probe->type);
	probe->site.exit_first = probe->site.first;
	probe->site.exit_count = probe->site.count;
}

static int check_names(const struct probe_request *request, struct error *err)
{
	for (u32 i = 0; i < request->fields->count && request->shape == SHAPE_SPAN; i++)
		if (!strcmp(request->fields->items[i].name, LEFT_FIELD))
			return probe_refuse_at(request->selector, request->fields->items[i].at, err,
					       "the name '" LEFT_FIELD
					       "' is taken; give another, as in n=arg0");
	return 0;
}

struct probe *plan_add_probe(struct probe_plan *plan, const struct probe_request *request, struct error *err)
{
	static const struct term result_term = { .kind = TERM_NAME, .name = RESULT_NAME, .arg = -1 };
	static const struct probe_field result = { .name = "ret", .value = &result_term };
	struct draft drafts[PROBE_FIELDS_MAX] = { 0 };
	u32 count = request->fields->count;
	bool is_span = request->shape == SHAPE_SPAN;

	if (request->selector->kind != PROBE_USDT && ++plan->function_count > PLAN_FUNCTIONS_MAX) {
		error_fill(err, ERROR_USAGE, "'%s' matches more than %d functions or places; select fewer",
			   request->selector->text, PLAN_FUNCTIONS_MAX);
		return NULL;
	}
	if (check_names(request, err))
		return NULL;
	for (u32 i = 0; i < count; i++)
		if (draft_field(plan, request, &request->fields->items[i], &drafts[i], err))
			return NULL;
	if (is_span && draft_field(plan, request, &result, &drafts[count], err))
		return NULL;
	if (drafts[count].column.absent)
		drafts[count].field = (struct field){ 0 };
	struct probe *probe = arena_new(&plan->arena, 1, sizeof(*probe));

	probe->type = type_of_drafts(plan, request, drafts);
	probe->fd = request->fd;
	probe->site.first = (u32)plan->fetches.count;
	probe->site.count = add_fetches(plan, drafts, count, false);
	probe->site.exit_first = (u32)plan->fetches.count;
	probe->site.exit_count = add_fetches(plan, drafts, count + is_span, true);
	probe->site.taken = UINT32_MAX;
	probe->site.is_usdt = request->selector->kind == PROBE_USDT;
	probe->column_count = count;
	probe->columns = arena_new(&plan->arena, count, sizeof(struct probe_column));
	for (u32 i = 0; i < count; i++)
		probe->columns[i] = drafts[i].column;
	probe->result = drafts[count].column;
	if (request->pair)
		enter_pair(probe, request);
	plan->has_spans |= is_span || request->pair;
	return probe;
}

struct probe_site *plan_add_site(struct probe_plan *plan, u32 role, struct probe_point point)
{
	struct probe_site site = point.probe->site;

	site.role = !point.probe->pair ? role : point.probe->is_end ? SITE_RETURN : SITE_ENTRY;
	array_push(&plan->points, point);
	array_push(&plan->sites, site);
	return &plan->sites.items[plan->sites.count - 1];
}

struct probe_pair *plan_add_pair(struct probe_plan *plan)
{
	struct probe_pair *pair = arena_new(&plan->arena, 1, sizeof(*pair));

	array_push(&plan->pairs, pair);
	return pair;
}

static bool has_field(const struct field *fields, u32 count, const char *name)
{
	while (count--)
		if (!strcmp(fields[count].name, name))
			return true;
	return !strcmp(name, LEFT_FIELD);
}

static const struct event_type *join_types(struct probe_plan *plan, const struct event_type *start,
					   const struct event_type *end, enum event_shape shape)
{
	struct field fields[2 * PROBE_FIELDS_MAX];
	char *name = probe_pair_name(start->name, end->name);
	u32 count = 0;

	for (; count < start->field_count + end->field_count; count++) {
		bool is_end = count >= start->field_count;
		struct field *field = &fields[count];

		*field = is_end ? end->fields[count - start->field_count] : start->fields[count];
		field->flags |= is_end ? FIELD_AT_END : 0;
		while (has_field(fields, count, field->name)) {
			char *other = memory_format("%s%s", is_end ? END_PREFIX : "start_", field->name);

			field->name = arena_copy(&plan->arena, other, strlen(other));
			free(other);
		}
	}
	fields[count++] = left_field;
	const struct event_type *type = share_type(
		plan,
		&(struct event_type){ .name = name, .shape = shape, .field_count = count, .fields = fields });

	free(name);
	return type;
}

int plan_join_pair(struct probe_plan *plan, struct probe_pair *pair, const struct probe_selector *selector,
		   struct error *err)
{
	size_t starts = pair->starts.count, ends = pair->ends.count;

	if (!starts || !ends)
		return probe_refuse_at(selector, NULL, err, "no probe is left for the %s",
				       starts ? "end" : "start");
	if (starts * ends > PAIR_TYPES_MAX)
		return probe_refuse_at(selector, NULL, err,
				       "its starts and ends make more than %d kinds of span; select fewer",
				       PAIR_TYPES_MAX);
	pair->spans = arena_new(&plan->arena, starts * ends, sizeof(void *));
	pair->unended = arena_new(&plan->arena, starts, sizeof(void *));
	for (size_t i = 0; i < starts * ends; i++)
		pair->spans[i] = join_types(plan, pair->starts.items[i / ends], pair->ends.items[i % ends],
					    SHAPE_SPAN);
	for (size_t i = 0; i < starts; i++)
		pair->unended[i] =
			join_types(plan, pair->starts.items[i], pair->ends.items[0], SHAPE_INSTANT);
	return 0;
}

void plan_free(struct probe_plan *plan)
{
	for (size_t i = 0; i < plan->pairs.count; i++) {
		free(plan->pairs.items[i]->starts.items);
		free(plan->pairs.items[i]->ends.items);
	}
	free(plan->pairs.items);
	free(plan->steps.items);
	arena_free(&plan->arena);
	intern_free(&plan->signatures);
	free(plan->types.items);
	free(plan->fetches.items);
	free(plan->sites.items);
	free(plan->points.items);
}
