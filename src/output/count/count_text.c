#include <inttypes.h>

#include "base/clock.h"
#include "base/escape.h"
#include "output/count/count_output.h"
#include "output/phrases.h"
#include "output/values.h"

#define NUMBER_COLUMNS 13
#define BOUND_COLUMNS 10
#define KEY_COLUMNS_MAX 60 /* a longer key pushes the next one along */
#define BAR_COLUMNS 40
#define SHARE_BAR_COLUMNS 10

static void add_amount(struct buffer *out, __int128 amount, enum count_unit unit)
{
	__int128 size = amount < 0 ? -amount : amount;

	if (size > UINT64_MAX) {
		count_add_number(out, amount);
		return;
	}
	buffer_add_text(out, amount < 0 ? "-" : "");
	if (unit == UNIT_NS)
		phrase_time(out, (u64)size);
	else if (unit == UNIT_BYTES)
		phrase_size(out, (u64)size);
	else
		phrase_count(out, (u64)size);
}

static void add_aligned(struct buffer *out, __int128 amount, enum count_unit unit, int columns)
{
	struct buffer text = { 0 };

	add_amount(&text, amount, unit);
	buffer_printf(out, "%*s", columns, buffer_text(&text));
	buffer_free(&text);
}

/* Anything above 0 gets a mark. */
static void add_bar(struct buffer *out, __int128 part, __int128 whole, int columns)
{
	int filled = part > 0 && whole > 0 ? (int)MIN(MAX(part * columns / whole, 1), columns) : 0;

	buffer_add_char(out, '|');
	for (int i = 0; i < columns; i++)
		buffer_add_char(out, i < filled ? '#' : ' ');
	buffer_add_char(out, '|');
}

static bool is_stack(const struct count_request *request, u32 index)
{
	return !strcmp(request->by[index], COUNT_BY_STACK);
}

static void add_cell(struct buffer *out, const struct count_cell *cell)
{
	bool is_quoted = cell->is_json && cell->size && *cell->bytes == '"';

	if (cell->state != VALUE_SET)
		buffer_add_text(out, cell->state == VALUE_UNREADABLE ? "(unreadable)" : "-");
	else if (!cell->size)
		buffer_add_text(out, "\"\"");
	else
		escape_text(out, cell->bytes + is_quoted, cell->size - 2 * is_quoted, ESCAPE_BARE);
	buffer_add_text(out, cell->cut ? "..." : "");
}

static void add_others(struct buffer *out, const struct count_table *table)
{
	buffer_add_text(out, "(other keys, past the limit of ");
	phrase_count(out, table->row_limit);
	buffer_add_char(out, ')');
}

static void add_stack(struct buffer *out, const struct stack *stack)
{
	for (u32 i = 0; stack && i < stack->depth; i++) {
		buffer_printf(out, "%*s", NUMBER_COLUMNS + 2, "");
		frame_format(out, stack->frames[i]);
		buffer_add_char(out, '\n');
	}
	if (stack && stack->cut)
		buffer_printf(out, "%*s(the stack is cut)\n", NUMBER_COLUMNS + 2, "");
}

static void measure_keys(const struct count_table *table, size_t *widths)
{
	struct buffer text = { 0 };

	for (u32 i = 0; i < table->request->by_count; i++) {
		widths[i] = strlen(table->request->by[i]);
		for (size_t row = 0; row < table->rows.count && table->rows.items[row]->cells; row++) {
			text.size = 0;
			add_cell(&text, &table->rows.items[row]->cells[i]);
			widths[i] = MAX(widths[i], MIN(phrase_width(text.data, text.size), KEY_COLUMNS_MAX));
		}
	}
	buffer_free(&text);
}

/* The cells, or with none the names of the columns. */
static void add_keys(struct buffer *out, const struct count_request *request, const struct count_cell *cells,
		     const size_t *widths)
{
	size_t owed = 0;

	for (u32 i = 0; i < request->by_count; i++) {
		if (is_stack(request, i))
			continue;
		buffer_printf(out, "%*s", (int)owed + 2, "");
		size_t start = out->size;

		if (cells)
			add_cell(out, &cells[i]);
		else
			name_format(out, request->by[i]);
		owed = widths[i] - MIN(phrase_width(out->data + start, out->size - start), widths[i]);
	}
}

static __int128 weight_of(const struct count_table *table, const struct count_row *row)
{
	return table->request->sum ? row->sum : row->count;
}

static void add_rows(struct buffer *out, const struct count_table *table)
{
	const struct count_request *request = table->request;
	size_t widths[COUNT_KEYS_MAX];

	measure_keys(table, widths);
	buffer_printf(out, "%*s", NUMBER_COLUMNS, "count");
	if (request->sum)
		buffer_printf(out, " %*s", NUMBER_COLUMNS, "sum");
	buffer_printf(out, " %*s", SHARE_BAR_COLUMNS + 2, "");
	add_keys(out, request, NULL, widths);
	buffer_add_char(out, '\n');
	for (size_t i = 0; i < table->rows.count; i++) {
		const struct count_row *row = table->rows.items[i];

		add_aligned(out, row->count, UNIT_NONE, NUMBER_COLUMNS);
		buffer_add_char(out, ' ');
		if (request->sum) {
			add_aligned(out, row->sum, table->sum_unit, NUMBER_COLUMNS);
			buffer_add_char(out, ' ');
		}
		add_bar(out, weight_of(table, row), weight_of(table, table->rows.items[0]),
			SHARE_BAR_COLUMNS);
		if (row->cells) {
			add_keys(out, request, row->cells, widths);
		} else {
			buffer_add_text(out, "  ");
			add_others(out, table);
		}
		buffer_add_char(out, '\n');
		add_stack(out, row->stack);
	}
}

static void add_octave(struct buffer *out, const struct octave *octave, enum count_unit unit, u64 most)
{
	add_aligned(out, octave->from, unit, NUMBER_COLUMNS);
	buffer_add_text(out, " .. ");
	add_aligned(out, octave->to, unit, -BOUND_COLUMNS);
	add_aligned(out, octave->count, UNIT_NONE, NUMBER_COLUMNS);
	buffer_add_char(out, ' ');
	add_bar(out, octave->count, most, BAR_COLUMNS);
	buffer_add_char(out, '\n');
}

static void add_octaves(struct buffer *out, const struct buckets *buckets, enum count_unit unit)
{
	struct octave octave, empty = { 0 };
	u64 most = 0;

	for (size_t at = 0; buckets_next_octave(buckets, &at, &octave);)
		most = MAX(most, octave.count);
	for (size_t at = 0, shown = 0; buckets_next_octave(buckets, &at, &octave); shown++) {
		for (; shown && empty.from < octave.from; empty = octave_from(empty.to))
			add_octave(out, &empty, unit, most);
		add_octave(out, &octave, unit, most);
		empty = octave_from(octave.to);
	}
}

static void add_histogram(struct buffer *out, const struct count_table *table, const struct count_row *row)
{
	static const unsigned percents[] = { 50, 90, 99 };
	const struct count_request *request = table->request;

	if (!row->cells) {
		add_others(out, table);
		buffer_add_text(out, "  ");
	}
	for (u32 i = 0; row->cells && i < request->by_count; i++) {
		if (is_stack(request, i))
			continue;
		name_format(out, request->by[i]);
		buffer_add_char(out, '=');
		add_cell(out, &row->cells[i]);
		buffer_add_text(out, "  ");
	}
	buffer_add_text(out, "count ");
	phrase_count(out, row->count);
	if (request->sum) {
		buffer_add_text(out, ", sum ");
		add_amount(out, row->sum, table->sum_unit);
	}
	for (size_t i = 0; row->buckets.used.count && i < COUNT_OF(percents); i++) {
		buffer_printf(out, ", p%u ", percents[i]);
		add_amount(out, buckets_percentile(&row->buckets, percents[i]), table->hist_unit);
	}
	buffer_add_char(out, '\n');
	add_stack(out, row->stack);
	add_octaves(out, &row->buckets, table->hist_unit);
}

static void add_caveats(struct buffer *out, const struct count_table *table)
{
	u64 unmeasured = 0;

	for (size_t i = 0; i < table->rows.count; i++)
		unmeasured += table->rows.items[i]->unmeasured;
	if (unmeasured)
		buffer_printf(
			out, "Counted but not measured, since the value was cut or unreadable: %" PRIu64 "\n",
			unmeasured);
	if (table->lost_uncounted)
		buffer_add_text(out, "Events were lost, and are not counted above.\n");
	else if (table->lost)
		buffer_printf(out, "Lost, and not counted above: %" PRIu64 "\n", table->lost);
}

void count_text_add(struct buffer *out, const struct count_table *table)
{
	u64 start_ns = table->info->start_ns;

	if (table->request->interval_ns)
		buffer_printf(out, "-- %.3f s to %.3f s\n", (double)(table->from_ns - start_ns) / NS_PER_S,
			      (double)(table->to_ns - start_ns) / NS_PER_S);
	if (!table->rows.count)
		buffer_add_text(out, "no events\n");
	else if (!table->request->hist)
		add_rows(out, table);
	for (size_t i = 0; table->request->hist && i < table->rows.count; i++) {
		buffer_add_text(out, i ? "\n" : "");
		add_histogram(out, table, table->rows.items[i]);
	}
	add_caveats(out, table);
	buffer_add_text(out, table->request->interval_ns ? "\n" : "");
}
