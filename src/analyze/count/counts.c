#include "analyze/count/counts.h"

#include <stdlib.h>

#include "base/intern.h"
#include "base/sort.h"
#include "model/codes.h"
#include "model/json.h"
#include "model/query/count_records.h"
#include "model/tags.h"

/* In a key, before each cell's bytes. */
struct cell_head {
	u32 size;
	u8 state, cut, is_json, padding;
};

struct counts {
	struct sink sink;
	struct count_sink kernel_sink;
	struct count_table table;
	count_table_fn *found;
	void *context;
	bool is_live; /* so the names have been checked against all that could come */
	bool has_stack, has_ended_one;
	bool has_sum_unit, has_hist_unit;
	struct map terms_by_type;
	ARRAY(const struct event_type *) types;
	struct intern keys; /* numbered as the table's rows */
	struct count_row *others;
	struct map frames; /* copies, by id */
	struct arena arena;
	struct buffer key;
	struct json_marks marks;
};

/* A unit holds only if it does for every type that has the field. */
static void learn_unit(const struct event_term *term, enum count_unit *unit, bool *is_known)
{
	if (!term->root)
		return;
	enum count_unit own = term_is_time(term)		   ? UNIT_NS
			      : term->field->tag == TAG_BYTE_COUNT ? UNIT_BYTES
								   : UNIT_NONE;

	*unit = !*is_known || *unit == own ? own : UNIT_NONE;
	*is_known = true;
}

static const struct count_terms *terms_of(struct counts *counts, const struct event_type *type)
{
	struct count_terms *terms = map_get(&counts->terms_by_type, (uintptr_t)type);
	struct count_table *table = &counts->table;

	if (terms)
		return terms;
	terms = NEW(struct count_terms);
	count_terms_bind(terms, table->request, type);
	map_put(&counts->terms_by_type, (uintptr_t)type, terms);
	learn_unit(&terms->sum, &table->sum_unit, &counts->has_sum_unit);
	learn_unit(&terms->hist, &table->hist_unit, &counts->has_hist_unit);
	array_push(&counts->types, type);
	return terms;
}

/* Returns whether what it wrote is JSON. */
static bool write_value(struct counts *counts, const struct event_term *term, const struct value *value)
{
	enum field_type type = term->field->type;

	if (field_is_text(term->field)) {
		buffer_add(&counts->key, value->bytes, value->size);
		return false;
	}
	if (term->root == TERM_ERRNO) {
		errno_format(&counts->key, (u32)value->u);
		return false;
	}
	/* As in an event's JSON, where a failure's -1 must have the type of any other result. */
	if (term->root == TERM_RET && term_is_integer(term) &&
	    (value->i == -1 || type == FIELD_NAMES || type == FIELD_OCTAL))
		buffer_add_signed(&counts->key, value->i);
	else
		json_add_value(&counts->key, term->field, value, &counts->marks);
	return true;
}

static void write_cell(struct counts *counts, const struct event_term *term, const struct value *value)
{
	struct cell_head head = { .state = value->state == VALUE_POINTER ? VALUE_ABSENT : value->state,
				  .cut = value->cut };
	size_t at = counts->key.size;

	buffer_add(&counts->key, &head, sizeof(head));
	counts->marks.cut.size = counts->marks.unreadable.size = 0;
	if (head.state == VALUE_SET)
		head.is_json = write_value(counts, term, value);
	/* Of a part of a structure or an array. */
	head.cut |= counts->marks.cut.size || counts->marks.unreadable.size;
	head.size = (u32)(counts->key.size - at - sizeof(head));
	memcpy(counts->key.data + at, &head, sizeof(head));
}

static const struct count_cell *read_cells(struct counts *counts, const char *key)
{
	u32 count = counts->table.request->by_count;
	struct count_cell *cells = arena_new(&counts->arena, count, sizeof(*cells));
	struct cell_head head;

	for (u32 i = 0; i < count; i++, key += sizeof(head) + head.size) {
		memcpy(&head, key, sizeof(head));
		cells[i] = (struct count_cell){
			.state = head.state,
			.cut = head.cut,
			.is_json = head.is_json,
			.bytes = key + sizeof(head),
			.size = head.size,
		};
	}
	return cells;
}

static const char *copy_text(struct arena *arena, const char *text)
{
	return text ? arena_copy(arena, text, strlen(text)) : NULL;
}

static const struct frame *copy_frame(struct counts *counts, const struct frame *frame)
{
	struct frame *copy = map_get(&counts->frames, frame->id);

	if (copy)
		return copy;
	copy = arena_alloc(&counts->arena, sizeof(*copy));
	*copy = *frame;
	copy->function = copy_text(&counts->arena, frame->function);
	copy->file = copy_text(&counts->arena, frame->file);
	copy->source = copy_text(&counts->arena, frame->source);
	copy->runtime = copy_text(&counts->arena, frame->runtime);
	copy->build_id = copy_text(&counts->arena, frame->build_id);
	map_put(&counts->frames, frame->id, copy);
	return copy;
}

static const struct stack *copy_stack(struct counts *counts, const struct stack *stack)
{
	struct stack *copy = arena_alloc(&counts->arena, sizeof(*copy));
	const struct frame **frames = arena_new(&counts->arena, stack->depth, sizeof(const struct frame *));

	for (u32 i = 0; i < stack->depth; i++)
		frames[i] = copy_frame(counts, stack->frames[i]);
	*copy = *stack;
	copy->frames = frames;
	return copy;
}

/* `stack` is NULL unless it is a key. */
static struct count_row *row_for(struct counts *counts, const struct count_batch *batch,
				 const struct stack *stack)
{
	const struct count_terms *terms = terms_of(counts, batch->type);
	struct count_table *table = &counts->table;
	u32 number;

	counts->key.size = 0;
	for (u32 i = 0; i < table->request->by_count; i++)
		write_cell(counts, &terms->by[i], &batch->by[i]);
	if (stack) {
		buffer_add(&counts->key, &stack->id, sizeof(stack->id));
		buffer_add_char(&counts->key, stack->cut);
	}
	if (intern_find(&counts->keys, counts->key.data, counts->key.size, &number))
		return table->rows.items[number];
	if (table->rows.count == table->row_limit) {
		if (!counts->others)
			counts->others = NEW(struct count_row);
		return counts->others;
	}
	struct count_row *row = NEW(struct count_row);

	number = intern_add(&counts->keys, counts->key.data, counts->key.size, NULL);
	row->cells = read_cells(counts, counts->keys.entries.items[number].bytes);
	row->stack = stack ? copy_stack(counts, stack) : NULL;
	array_push(&table->rows, row);
	return row;
}

static struct count_row *add_batch(struct counts *counts, const struct count_batch *batch,
				   const struct stack *stack)
{
	struct count_row *row = row_for(counts, batch, stack);

	row->count += batch->count;
	row->sum += batch->sum;
	if (batch->has_bucket)
		buckets_add(&row->buckets, batch->bucket, batch->count);
	return row;
}

static int compare_cells(const struct count_cell *a, const struct count_cell *b)
{
	int order = memcmp(a->bytes, b->bytes, MIN(a->size, b->size)) ?: ascending(a->size, b->size);

	return order ?: ascending(a->state, b->state) ?: ascending(a->cut, b->cut);
}

/* Ties go by key, so that the order does not depend on which came first. */
static int larger_first(const void *first, const void *second, void *table)
{
	const struct count_row *a = *(const struct count_row *const *)first,
			       *b = *(const struct count_row *const *)second;
	int order = a->sum == b->sum ? descending(a->count, b->count) : a->sum > b->sum ? -1 : 1;

	for (u32 i = 0; !order && i < ((const struct count_table *)table)->request->by_count; i++)
		order = compare_cells(&a->cells[i], &b->cells[i]);
	return order;
}

static void row_free(struct count_row *row)
{
	if (row)
		buckets_free(&row->buckets);
	free(row);
}

static void clear_rows(struct counts *counts)
{
	struct count_table *table = &counts->table;

	while (table->rows.count)
		row_free(table->rows.items[--table->rows.count]);
	row_free(counts->others);
	counts->others = NULL;
	table->lost = 0;
	table->lost_uncounted = false;
	intern_clear(&counts->keys);
	map_clear(&counts->frames);
	arena_reset(&counts->arena);
}

static int end_table(struct counts *counts, struct error *err)
{
	struct count_table *table = &counts->table;

	if (table->rows.count)
		qsort_r(table->rows.items, table->rows.count, sizeof(struct count_row *), larger_first,
			table);
	if (counts->others)
		array_push(&table->rows, counts->others);
	counts->others = NULL;
	counts->has_ended_one = true;
	int failed = counts->found(counts->context, table, err);

	clear_rows(counts);
	return failed;
}

static bool is_empty(const struct count_table *table)
{
	return !table->rows.count && !table->lost && !table->lost_uncounted;
}

/* Ends the interval if `time_ns` lies past it. Those in which nothing happened are passed over. */
static int reach(struct counts *counts, u64 time_ns, bool even_if_empty, struct error *err)
{
	struct count_table *table = &counts->table;
	u64 interval_ns = table->request->interval_ns;

	if (!interval_ns || time_ns < table->to_ns)
		return 0;
	if ((even_if_empty || !is_empty(table)) && end_table(counts, err))
		return -1;
	table->from_ns = time_ns - (time_ns - table->to_ns) % interval_ns;
	table->to_ns = table->from_ns + MIN(interval_ns, UINT64_MAX - table->from_ns);
	return 0;
}

/* Returns whether the event has the number, and it is whole. */
static bool measure(const struct event_term *term, const struct event *event, __int128 *number,
		    bool *is_unmeasured)
{
	struct value value = term_value(term, event);
	bool is_signed = term->root && (term_is_signed(term) || (term->root == TERM_RET && event->error));

	*is_unmeasured |= value.state == VALUE_UNREADABLE || value.cut;
	if (value.state != VALUE_SET || value.cut)
		return false;
	*number = is_signed ? (__int128)value.i : (__int128)value.u;
	return true;
}

static int counts_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct counts *counts = (struct counts *)sink;
	struct count_batch batch = { .type = event->type, .count = 1 };
	bool is_unmeasured = false;
	__int128 number = 0;

	if (event_is_note(event) || (event->flags & EVENT_UNFINISHED))
		return 0;
	if (reach(counts, event_end(event), false, err))
		return -1;
	if (event->type->shape == SHAPE_LOSS) {
		const struct value *lost = tag_number(event, TAG_COUNT);

		counts->table.lost += lost ? lost->u : 0;
		counts->table.lost_uncounted |= !lost;
		return 0;
	}
	const struct count_terms *terms = terms_of(counts, event->type);

	for (u32 i = 0; i < counts->table.request->by_count; i++)
		batch.by[i] = term_value(&terms->by[i], event);
	measure(&terms->sum, event, &batch.sum, &is_unmeasured);
	batch.has_bucket = measure(&terms->hist, event, &number, &is_unmeasured);
	batch.bucket = count_bucket((u64)number, number < 0);
	add_batch(counts, &batch, counts->has_stack ? event->stack : NULL)->unmeasured += is_unmeasured;
	return 0;
}

static int counts_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	struct count_table *table = &((struct counts *)sink)->table;

	table->info = info;
	table->from_ns = info->start_ns;
	table->to_ns = info->start_ns + MIN(table->request->interval_ns, UINT64_MAX - info->start_ns);
	return 0;
}

static int counts_finish(struct sink *sink, struct error *err)
{
	struct counts *counts = (struct counts *)sink;

	if (!counts->is_live &&
	    count_request_check(counts->table.request, counts->types.items, counts->types.count, err))
		return -1;
	return is_empty(&counts->table) && counts->has_ended_one ? 0 : end_table(counts, err);
}

static void counts_free(struct sink *sink)
{
	struct counts *counts = (struct counts *)sink;

	clear_rows(counts);
	free(counts->table.rows.items);
	map_free(&counts->terms_by_type, free);
	free(counts->types.items);
	intern_free(&counts->keys);
	map_free(&counts->frames, NULL);
	arena_free(&counts->arena);
	buffer_free(&counts->key);
	json_marks_free(&counts->marks);
	free(counts);
}

static void kernel_add(struct count_sink *sink, const struct count_batch *batch)
{
	add_batch(CONTAINER_OF(sink, struct counts, kernel_sink), batch, NULL);
}

static int kernel_reach(struct count_sink *sink, u64 time_ns, struct error *err)
{
	return reach(CONTAINER_OF(sink, struct counts, kernel_sink), time_ns, true, err);
}

struct counts *counts_new(const struct count_request *request, u64 row_limit, count_table_fn *found,
			  void *context)
{
	struct counts *counts = NEW(struct counts);

	*counts = (struct counts){
		.sink = { .start = counts_start,
			  .event = counts_event,
			  .finish = counts_finish,
			  .free = counts_free },
		.kernel_sink = { .add = kernel_add, .reach = kernel_reach },
		.table = { .request = request, .row_limit = row_limit },
		.found = found,
		.context = context,
		.has_stack = count_request_has_stack(request),
	};
	return counts;
}

struct sink *counts_sink(struct counts *counts)
{
	return &counts->sink;
}

struct count_sink *counts_kernel_sink(struct counts *counts)
{
	counts->is_live = true;
	return &counts->kernel_sink;
}
