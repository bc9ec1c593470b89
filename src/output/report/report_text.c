/* A report for a terminal. Names come last in a row, where their length upsets nothing. */
#include "output/phrases.h"
#include "output/report/report_tables.h"
#include "output/values.h"
#include "output/why/why_text.h"

#define WHY_LINES 24
#define FRAMES_SHOWN 6
#define DEPTH_SHOWN 12
#define NAME_COLUMNS_MIN 40

static void add_row(struct buffer *out, const char *const *cells, const int *widths, u32 depth, bool wrap)
{
	size_t start = out->size;

	for (size_t column = 1; column < TABLE_COLUMNS_MAX && widths[column]; column++)
		buffer_printf(out, "  %*s", widths[column], cells[column]);
	buffer_printf(out, "  %*s", 2 * (int)MIN(depth, DEPTH_SHOWN), "");
	size_t used = out->size - start;

	if (wrap) {
		phrase_wrap(out, cells[0], used, used + 2);
	} else {
		phrase_name(out, cells[0], MAX(SCREEN_COLUMNS, used + NAME_COLUMNS_MIN) - used);
		buffer_add_char(out, '\n');
	}
}

static void add_table(struct buffer *out, const struct report_table *table, bool colour)
{
	int widths[TABLE_COLUMNS_MAX] = { 0 };

	if (!table->rows.count && !table->absence)
		return;
	buffer_printf(out, colour ? "\n" COLOUR_NAME "%s" COLOUR_OFF : "\n%s", table->title);
	if (!table->rows.count) {
		buffer_printf(out, ": %s\n", table->absence);
		return;
	}
	buffer_add_char(out, '\n');
	for (size_t column = 1; table->heads[column]; column++) {
		widths[column] = (int)strlen(table->heads[column]);
		for (size_t i = 0; i < table->rows.count; i++)
			widths[column] = MAX(widths[column], (int)strlen(table->rows.items[i].cells[column]));
	}
	add_row(out, table->heads, widths, 0, false);
	for (size_t i = 0; i < table->rows.count; i++)
		add_row(out, table->rows.items[i].cells, widths, table->rows.items[i].depth, table->wraps);
	if (table->omitted) {
		buffer_add_text(out, "  and ");
		phrase_count(out, table->omitted);
		buffer_add_text(out, " more\n");
	}
}

void report_text_add(struct buffer *out, const struct report *report, size_t limit, bool colour)
{
	struct report_tables tables;
	struct buffer line = { 0 };

	if (report->cut) {
		phrase_report_cut(&line, report);
		phrase_wrap(out, buffer_text(&line), 0, 0);
		line.size = 0;
	}
	phrase_report_totals(&line, report);
	phrase_wrap(out, buffer_text(&line), 0, 0);
	buffer_free(&line);
	if (report->why->subjects.count || report->why->services.count) {
		buffer_add_char(out, '\n');
		why_text_add(out, report->why, &(struct why_style){ .lines = WHY_LINES, .colour = colour });
	}
	report_tables_build(&tables, report, limit, FRAMES_SHOWN);
	/* For a server, the explanation has begun with a table of requests. */
	for (size_t i = 0; i < tables.tables.count; i++)
		if (!report->why->services.count || strcmp(tables.tables.items[i].id, "requests") != 0)
			add_table(out, &tables.tables.items[i], colour);
	report_tables_free(&tables);
}
