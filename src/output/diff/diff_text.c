#include "output/diff/diff_output.h"
#include "output/diff/diff_phrases.h"
#include "output/phrases.h"
#include "output/values.h"

#define TIME_COLUMNS 10
#define COUNTS_COLUMNS_MAX 32

/* Empties `cell`. */
static void add_cell(struct buffer *out, struct buffer *cell, int width)
{
	buffer_printf(out, " %*s", width, buffer_text(cell));
	cell->size = 0;
}

static void phrase_counts(struct buffer *out, const struct diff_row *row)
{
	phrase_count(out, row->count[BEFORE]);
	buffer_add_text(out, " -> ");
	phrase_count(out, row->count[AFTER]);
}

static void add_row(struct buffer *out, const struct diff_row *row, int counts_width)
{
	struct buffer cell = { 0 };
	size_t start = out->size;

	phrase_change(&cell, row->ns);
	add_cell(out, &cell, TIME_COLUMNS);
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		if (row->ns[side])
			phrase_time(&cell, row->ns[side]);
		else
			buffer_add_char(&cell, '-');
		add_cell(out, &cell, TIME_COLUMNS);
	}
	if (counts_width) {
		phrase_counts(&cell, row);
		add_cell(out, &cell, counts_width);
	}
	buffer_add_text(out, diff_stands_out(row) ? "  " : "  ~ ");
	phrase_diff_row(out, row, SCREEN_COLUMNS - MIN(out->size - start, SCREEN_COLUMNS * 3 / 4));
	buffer_add_char(out, '\n');
	buffer_free(&cell);
}

/* Returns whether it has any row to show. */
static bool add_view(struct buffer *out, const struct diff *diff, enum diff_view view,
		     const struct diff_style *style)
{
	const struct diff_table *table = &diff->tables[view];
	const struct view_words *words = &view_words[view];
	struct buffer cell = { 0 };
	size_t count = 0;
	int width = words->counted ? (int)strlen(words->counted) : 0;

	for (size_t i = 0; i < table->rows.count; i++) {
		if (!diff_shows(style, &table->rows.items[i]) || count++ >= style->limit || !words->counted)
			continue;
		cell.size = 0;
		phrase_counts(&cell, &table->rows.items[i]);
		width = MAX(width, (int)MIN(cell.size + 1, COUNTS_COLUMNS_MAX));
	}
	buffer_free(&cell);
	if (!count)
		return false;
	buffer_printf(out, "\n %*s %*s %*s", TIME_COLUMNS, "change", TIME_COLUMNS, "before", TIME_COLUMNS,
		      "after");
	if (width)
		buffer_printf(out, " %*s", width, words->counted);
	buffer_printf(out, style->colour ? "  " COLOUR_NAME "%s" COLOUR_OFF "\n" : "  %s\n", words->title);
	for (size_t i = 0, shown = 0; shown < MIN(count, style->limit); i++) {
		if (diff_shows(style, &table->rows.items[i])) {
			add_row(out, &table->rows.items[i], width);
			shown++;
		}
	}
	if (count > style->limit)
		buffer_printf(out, "  and %zu smaller; --limit N shows them\n", count - style->limit);
	return true;
}

void diff_text_add(struct buffer *out, const struct diff *diff, const struct diff_style *style)
{
	static const char *const labels[] = { [BEFORE] = "Before  ", [AFTER] = "After   " };
	bool any = false;

	buffer_add_text(out, style->colour ? COLOUR_NAME : "");
	phrase_elapsed(out, diff);
	buffer_add_text(out, style->colour ? COLOUR_OFF "\n" : "\n");
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		buffer_add_text(out, labels[side]);
		phrase_run(out, &diff->runs[side], SCREEN_COLUMNS - strlen(labels[side]) - strlen(": "));
		buffer_add_char(out, '\n');
	}
	for (size_t i = 0; i < diff->notes.count; i++)
		phrase_wrap(out, diff->notes.items[i], 0, 0);
	for (size_t view = 0; view < VIEW_COUNT; view++)
		any |= add_view(out, diff, view, style);
	buffer_add_text(out, any ? "\n" : "\nNothing changed by more than noise.\n");
	phrase_noise(out, style->with_noise);
	buffer_add_char(out, '\n');
}
