#include "output/sql/results.h"

#include <math.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/stream.h"
#include "output/phrases.h"

/* A table's columns are as wide as its first rows need. Later rows are written as they come. */
#define HELD_ROWS_MAX 1000
#define HELD_SZ_MAX ((size_t)16 << 20)
#define PADDED_WIDTH_MAX 120

struct result_column {
	struct buffer key; /* for JSON */
	size_t width;
	bool has_number, has_text;
};

struct results {
	struct sql_results results;
	struct stream stream;
	ARRAY(struct result_column) columns;
	struct buffer held; /* the cells of the table's rows, each with a NUL behind it */
	size_t row_count;
	bool settled, any_before;
};

static void add_number(struct buffer *out, const struct cell *cell)
{
	/* Fifteen digits read best, but a timestamp may need them all. */
	if (cell->type == CELL_INT)
		buffer_add_signed(out, cell->i);
	else if (fabs(cell->f) >= 1e15 && fabs(cell->f) < 1e19)
		buffer_printf(out, "%.0f", cell->f);
	else
		buffer_printf(out, "%.15g", cell->f);
}

static void set_columns(struct results *self, size_t count)
{
	for (size_t i = 0; i < self->columns.count; i++)
		buffer_free(&self->columns.items[i].key);
	self->columns.count = 0;
	while (self->columns.count < count)
		array_push(&self->columns, (struct result_column){ 0 });
}

static int results_flush(struct sql_results *results, struct error *err)
{
	return stream_flush(&((struct results *)results)->stream, err);
}

static void add_repeated(struct buffer *out, char byte, size_t count)
{
	memset(buffer_room(out, count), byte, count);
	out->size += count;
}

/* Returns where the next row starts. */
static const char *add_table_line(struct results *self, const char *text)
{
	struct buffer *out = &self->stream.buf;
	size_t owed = 0; /* blanks, written only if something follows them */

	for (size_t i = 0; i < self->columns.count; i++, text += strlen(text) + 1) {
		const struct result_column *column = &self->columns.items[i];
		size_t spare = column->width - MIN(phrase_width(text, strlen(text)), column->width);
		bool right = column->has_number && !column->has_text;

		owed += right ? spare : 0;
		if (*text) {
			add_repeated(out, ' ', owed);
			buffer_add_text(out, text);
			owed = 0;
		}
		owed += 2 + (right ? 0 : spare);
	}
	buffer_add_char(out, '\n');
	return text;
}

static void release_held(struct results *self)
{
	const char *at = self->held.data, *end = at + self->held.size;

	if (!self->settled) {
		at = add_table_line(self, at);
		for (size_t i = 0; i < self->columns.count; i++) {
			add_repeated(&self->stream.buf, '-', self->columns.items[i].width);
			buffer_add_text(&self->stream.buf, i + 1 < self->columns.count ? "  " : "\n");
		}
	}
	while (at < end)
		at = add_table_line(self, at);
	self->held.size = 0;
	self->settled = true;
}

static void hold(struct results *self, struct result_column *column, const struct cell *cell)
{
	size_t start = self->held.size;

	if (cell->type == CELL_TEXT)
		escape_text(&self->held, cell->text, cell->size, ESCAPE_BARE);
	else if (cell->type == CELL_NULL)
		buffer_add_text(&self->held, "NULL");
	else
		add_number(&self->held, cell);
	buffer_add_char(&self->held, '\0');
	if (!self->settled)
		column->width = MAX(column->width,
				    MIN(phrase_width(self->held.data + start, self->held.size - start - 1),
					PADDED_WIDTH_MAX));
}

static int table_begin(struct sql_results *results, const char *const *names, size_t count, struct error *err)
{
	struct results *self = (struct results *)results;

	if (self->any_before)
		buffer_add_char(&self->stream.buf, '\n');
	self->any_before = true;
	self->settled = false;
	self->row_count = 0;
	set_columns(self, count);
	for (size_t i = 0; i < count; i++) {
		struct cell name = cell_text(names[i]);

		hold(self, &self->columns.items[i], &name);
	}
	return 0;
}

static int table_row(struct sql_results *results, const struct cell *cells, struct error *err)
{
	struct results *self = (struct results *)results;

	for (size_t i = 0; i < self->columns.count; i++) {
		struct result_column *column = &self->columns.items[i];

		hold(self, column, &cells[i]);
		column->has_text |= !self->settled && cells[i].type == CELL_TEXT;
		column->has_number |=
			!self->settled && (cells[i].type == CELL_INT || cells[i].type == CELL_FLOAT);
	}
	if (self->settled || ++self->row_count == HELD_ROWS_MAX || self->held.size > HELD_SZ_MAX)
		release_held(self);
	return stream_spill(&self->stream, err);
}

static int table_end(struct sql_results *results, struct error *err)
{
	release_held((struct results *)results);
	return results_flush(results, err);
}

/* RFC 4180. An empty string has quotes, which tells it from NULL. */
static void add_csv_text(struct buffer *out, const char *text, size_t size)
{
	const char *end = text + size, *run = text;
	bool quoted = !size;

	for (const char *at = text; at < end; at++)
		quoted |= *at == ',' || *at == '"' || *at == '\n' || *at == ';' || *at == '\t';
	if (quoted)
		buffer_add_char(out, '"');
	/* A spreadsheet would take it for a formula. */
	if (size && *text && strchr("=+-@\t\n", *text))
		buffer_add_char(out, '\'');
	for (const char *at = text; quoted && at < end; at++) {
		if (*at != '"' && *at != '\n' && *at != '\t')
			continue;
		escape_text(out, run, (size_t)(at - run), ESCAPE_BARE);
		add_repeated(out, *at, *at == '"' ? 2 : 1);
		run = at + 1;
	}
	escape_text(out, run, (size_t)(end - run), ESCAPE_BARE);
	if (quoted)
		buffer_add_char(out, '"');
}

static int csv_begin(struct sql_results *results, const char *const *names, size_t count, struct error *err)
{
	struct results *self = (struct results *)results;

	set_columns(self, count);
	for (size_t i = 0; i < count; i++) {
		add_csv_text(&self->stream.buf, names[i], strlen(names[i]));
		buffer_add_char(&self->stream.buf, i + 1 < count ? ',' : '\n');
	}
	return 0;
}

static int csv_row(struct sql_results *results, const struct cell *cells, struct error *err)
{
	struct results *self = (struct results *)results;
	struct buffer *out = &self->stream.buf;

	for (size_t i = 0; i < self->columns.count; i++) {
		if (cells[i].type == CELL_TEXT)
			add_csv_text(out, cells[i].text, cells[i].size);
		else if (cells[i].type != CELL_NULL)
			add_number(out, &cells[i]);
		buffer_add_char(out, i + 1 < self->columns.count ? ',' : '\n');
	}
	return stream_spill(&self->stream, err);
}

static int json_begin(struct sql_results *results, const char *const *names, size_t count, struct error *err)
{
	struct results *self = (struct results *)results;

	set_columns(self, count);
	for (size_t i = 0; i < count; i++) {
		struct buffer *key = &self->columns.items[i].key;

		for (size_t before = 0; before < i; before++)
			if (!strcmp(names[before], names[i]))
				return error_usage(err,
						   "two columns are named %s, and JSON would keep only one; "
						   "rename one with AS",
						   names[i]);
		buffer_add_char(key, i ? ',' : '{');
		escape_json(key, names[i], strlen(names[i]));
		buffer_add_char(key, ':');
	}
	return 0;
}

static int json_row(struct sql_results *results, const struct cell *cells, struct error *err)
{
	struct results *self = (struct results *)results;
	struct buffer *out = &self->stream.buf;

	for (size_t i = 0; i < self->columns.count; i++) {
		buffer_add(out, self->columns.items[i].key.data, self->columns.items[i].key.size);
		if (cells[i].type == CELL_TEXT)
			escape_json(out, cells[i].text, cells[i].size);
		else if (cells[i].type == CELL_NULL || (cells[i].type == CELL_FLOAT && !isfinite(cells[i].f)))
			buffer_add_text(out, "null");
		else
			add_number(out, &cells[i]);
	}
	buffer_add_text(out, "}\n");
	return stream_spill(&self->stream, err);
}

static void results_free(struct sql_results *results)
{
	struct results *self = (struct results *)results;

	set_columns(self, 0);
	free(self->columns.items);
	buffer_free(&self->stream.buf);
	buffer_free(&self->held);
	free(self);
}

struct sql_results *results_new(enum results_format format, int fd, const char *name)
{
	static const struct sql_results formats[] = {
		[RESULTS_TABLE] = { .begin = table_begin, .row = table_row, .end = table_end },
		[RESULTS_CSV] = { .begin = csv_begin, .row = csv_row, .end = results_flush },
		[RESULTS_JSON] = { .begin = json_begin, .row = json_row, .end = results_flush },
	};
	struct results *self = NEW(struct results);

	*self = (struct results){ .results = formats[format], .stream = { .fd = fd, .name = name } };
	self->results.free = results_free;
	return &self->results;
}
