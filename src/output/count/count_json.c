#include "base/escape.h"
#include "model/json.h"
#include "output/count/count_output.h"

static void mark(struct buffer *list, const char *name)
{
	buffer_add_text(list, list->size ? "," : "");
	escape_json(list, name, strlen(name));
}

static void add_stack(struct buffer *out, const struct stack *stack, struct json_marks *marks)
{
	if (!stack) {
		buffer_add_text(out, "null");
		return;
	}
	json_add_stack(out, stack);
	if (stack->cut)
		mark(&marks->cut, COUNT_BY_STACK);
}

static void add_cell(struct buffer *out, const char *name, const struct count_cell *cell,
		     struct json_marks *marks)
{
	if (cell->cut)
		mark(&marks->cut, name);
	if (cell->state == VALUE_UNREADABLE)
		mark(&marks->unreadable, name);
	if (cell->state != VALUE_SET) {
		buffer_add_text(out, "null");
	} else if (cell->is_json) {
		buffer_add(out, cell->bytes, cell->size);
	} else if (!escape_json(out, cell->bytes, cell->size)) {
		mark(&marks->hex, name);
		buffer_add_text(&marks->hex, ":\"");
		buffer_add_hex_bytes(&marks->hex, cell->bytes, cell->size);
		buffer_add_char(&marks->hex, '"');
	}
}

/* Leaves the object open. */
static void add_row(struct buffer *out, const struct count_table *table, const struct count_row *row)
{
	const struct count_request *request = table->request;
	struct json_marks marks = { 0 };

	buffer_add_char(out, '{');
	if (request->interval_ns) {
		buffer_add_text(out, "\"ts\":");
		buffer_add_unsigned(out, table->from_ns);
		buffer_add_char(out, ',');
	}
	buffer_add_text(out, "\"by\":{");
	for (u32 i = 0; row->cells && i < request->by_count; i++) {
		buffer_add_text(out, i ? "," : "");
		escape_json(out, request->by[i], strlen(request->by[i]));
		buffer_add_char(out, ':');
		if (!strcmp(request->by[i], COUNT_BY_STACK))
			add_stack(out, row->stack, &marks);
		else
			add_cell(out, request->by[i], &row->cells[i], &marks);
	}
	buffer_add_text(out, "},\"count\":");
	buffer_add_unsigned(out, row->count);
	if (request->sum) {
		buffer_add_text(out, ",\"sum\":");
		count_add_number(out, row->sum);
	}
	if (request->hist) {
		buffer_add_text(out, ",\"hist\":");
		buckets_add_json(out, &row->buckets);
	}
	if (row->unmeasured) {
		buffer_add_text(out, ",\"unmeasured\":");
		buffer_add_unsigned(out, row->unmeasured);
	}
	json_add_marks(out, &marks);
	json_marks_free(&marks);
}

void count_json_add(struct buffer *out, const struct count_table *table)
{
	for (size_t i = 0; i < table->rows.count; i++) {
		add_row(out, table, table->rows.items[i]);
		buffer_add_text(out, table->rows.items[i]->cells ? "}\n" : ",\"other\":true}\n");
	}
	if (!table->lost && !table->lost_uncounted)
		return;
	add_row(out, table, &(struct count_row){ 0 });
	buffer_add_text(out, ",\"lost\":");
	if (table->lost_uncounted)
		buffer_add_text(out, "null");
	else
		buffer_add_unsigned(out, table->lost);
	buffer_add_text(out, "}\n");
}
