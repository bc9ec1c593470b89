/*
 * SQLite has no index into a recording, so a table in an inner loop would be read again for every outer row.
 * Where a plan has that, the columns in use are first copied into temporary tables of the same names, which
 * SQLite can index: those of the small tables, and then, unless the new plan is rid of it, those of the rest.
 */
#include "analyze/sql/sql.h"

#include <stdlib.h>

#include "analyze/sql/sql_histogram.h"
#include "analyze/sql/sql_module.h"
#include "analyze/sql/sql_percentile.h"
#include "base/nearest.h"
#include "base/typography.h"

#define STEPS_PER_REPORT 50000

struct sql {
	const struct sql_job *job;
	struct sql_module module;
	sqlite3 *db;
	bool copied[SQL_TABLE_COUNT];
};

/* What a message of the form "no such column: x" is about, or NULL. */
static const char *missing_name(const char *message, const char *start)
{
	if (strncmp(message, start, strlen(start)) != 0)
		return NULL;
	const char *dot = strrchr(message, '.');

	return dot ? dot + 1 : message + strlen(start);
}

static void add_remedy(struct buffer *out, const char *message)
{
	struct nearest nearest = { .wrong = missing_name(message, "no such column: ") };
	bool no_table = missing_name(message, "no such table: "), exists = false;
	struct buffer names = { 0 };

	for (const struct sql_table *table = sql_tables; table < sql_tables + SQL_TABLE_COUNT; table++) {
		if (no_table)
			buffer_printf(out, "%s%s", table == sql_tables ? "; the tables are " : ", ",
				      table->name);
		for (const struct sql_column *column = table->columns; nearest.wrong && column->name;
		     column++) {
			exists |= !sqlite3_stricmp(column->name, nearest.wrong);
			nearest_offer(&nearest, column->name, column->name);
		}
	}
	if (nearest.wrong && nearest_finish(&nearest, &names) && !exists)
		buffer_printf(out, "; try %s", buffer_text(&names));
	else if (!no_table)
		buffer_add_text(out, "; ktape sql --help has the columns, and examples");
	buffer_free(&names);
}

static int explain_failure(const struct sql *sql, struct error *err)
{
	const char *message = sqlite3_errmsg(sql->db);
	int code = sqlite3_errcode(sql->db);
	struct buffer remedy = { 0 };

	if (code == SQLITE_FULL || code == SQLITE_IOERR)
		buffer_add_text(&remedy,
				"; free some space, or set SQLITE_TMPDIR to a directory that has it");
	else if (typography_in(message))
		buffer_printf(&remedy, "; the query has %s", typography_in(message));
	else if (code == SQLITE_ERROR)
		add_remedy(&remedy, message);
	error_fill(err, code == SQLITE_ERROR ? ERROR_USAGE : ERROR_FAILURE, "%s%s", message,
		   buffer_text(&remedy));
	buffer_free(&remedy);
	return -1;
}

/* Runs and releases `text`. */
static int execute(struct sql *sql, struct buffer *text, struct error *err)
{
	int code = sqlite3_exec(sql->db, buffer_text(text), NULL, NULL, NULL);

	buffer_free(text);
	return code ? explain_failure(sql, err) : 0;
}

/* A plan is a tree of steps. Loops that have one parent are nested in each other, the first outermost. */
static bool scans_repeatedly(struct sql *sql, sqlite3_stmt *statement)
{
	char *text = memory_format("EXPLAIN QUERY PLAN %s", sqlite3_sql(statement));
	sqlite3_stmt *plan = NULL;
	struct map repeating = { 0 }; /* by step: which of its further children run many times */
	bool found = false;

	enum {
		ITS_LOOPS = 1,
		WHOLLY
	};

	sqlite3_prepare_v2(sql->db, text, -1, &plan, NULL);
	while (plan && !found && sqlite3_step(plan) == SQLITE_ROW) {
		const char *step = (const char *)sqlite3_column_text(plan, 3);
		u64 id = (u64)sqlite3_column_int(plan, 0), parent = (u64)sqlite3_column_int(plan, 1);
		bool is_loop = !strncmp(step, "SCAN", 4) || !strncmp(step, "SEARCH", 6);
		u64 repeated = map_get_number(&repeating, parent);

		found = repeated && strstr(step, SQL_MODULE_PLAN);
		if (repeated == WHOLLY || strstr(step, "CORRELATED") || strstr(step, "RECURSIVE"))
			map_put_number(&repeating, id, WHOLLY);
		if (is_loop && !repeated)
			map_put_number(&repeating, parent, ITS_LOOPS);
	}
	sqlite3_finalize(plan);
	map_free(&repeating, NULL);
	free(text);
	return found;
}

/* SQLite makes its own index for a join on equal values, but none for one on a range, such as of times. */
static void add_index(struct buffer *text, const struct sql_table *table, const struct table_use *use)
{
	if (!use->ordered_mask)
		return;
	buffer_printf(text, "CREATE INDEX temp.%s_by_range ON %s (", table->name, table->name);
	for (u64 rest = use->equal_mask; rest; rest &= rest - 1)
		buffer_printf(text, "\"%s\", ", table->columns[__builtin_ctzll(rest)].name);
	buffer_printf(text, "\"%s\");", table->columns[__builtin_ctzll(use->ordered_mask)].name);
}

static int copy_table(struct sql *sql, const struct sql_table *table, const struct table_use *use,
		      struct error *err)
{
	const char *name = table->name;
	struct buffer text = { 0 };

	buffer_printf(&text, "CREATE TEMP TABLE %s", name);
	sql_module_describe(&text, table);
	buffer_printf(&text, "; INSERT INTO temp.%s SELECT ", name);
	for (size_t i = 0; table->columns[i].name; i++)
		buffer_printf(&text, (use->read_mask >> i) & 1 ? "%s\"%s\"" : "%sNULL", i ? ", " : "",
			      table->columns[i].name);
	buffer_printf(&text, " FROM main.%s;", name);
	add_index(&text, table, use);
	return execute(sql, &text, err);
}

static int copy_tables(struct sql *sql, bool small, struct error *err)
{
	for (size_t i = 0; i < SQL_TABLE_COUNT; i++) {
		const struct table_use use = sql->module.uses[i];

		if (!use.planned || sql_tables[i].small != small)
			continue;
		sql->copied[i] = true;
		if (copy_table(sql, &sql_tables[i], &use, err))
			return -1;
	}
	return 0;
}

/* The next statement may use other columns. */
static int drop_copies(struct sql *sql, struct error *err)
{
	struct buffer text = { 0 };

	for (size_t i = 0; i < SQL_TABLE_COUNT; i++) {
		if (sql->copied[i])
			buffer_printf(&text, "DROP TABLE temp.%s;", sql_tables[i].name);
		sql->copied[i] = false;
		sql->module.uses[i] = (struct table_use){ 0 };
	}
	return execute(sql, &text, err);
}

static struct cell cell_at(sqlite3_stmt *statement, int column)
{
	sqlite3_value *value = sqlite3_column_value(statement, column);

	switch (sqlite3_value_type(value)) {
	case SQLITE_NULL:
		return NULL_CELL;
	case SQLITE_INTEGER:
		return cell_int(sqlite3_value_int64(value));
	case SQLITE_FLOAT:
		return (struct cell){ .type = CELL_FLOAT, .f = sqlite3_value_double(value) };
	default:
		break;
	}
	const char *bytes = sqlite3_value_blob(value);

	return cell_bytes(bytes, (size_t)sqlite3_value_bytes(value));
}

static int deliver(struct sql *sql, sqlite3_stmt *statement, struct error *err)
{
	const struct sql_job *job = sql->job;
	int count = sqlite3_column_count(statement), code = SQLITE_DONE;
	const char **names = memory_new((size_t)count + 1, sizeof(*names));
	struct cell *cells = memory_new((size_t)count + 1, sizeof(*cells));

	for (int i = 0; i < count; i++)
		names[i] = sqlite3_column_name(statement, i);
	int failed = count ? job->results->begin(job->results, names, (size_t)count, err) : 0;

	while (!failed && (code = sqlite3_step(statement)) == SQLITE_ROW) {
		for (int i = 0; i < count; i++)
			cells[i] = cell_at(statement, i);
		job->busy(job->passes, true);
		failed = count ? job->results->row(job->results, cells, err) : 0;
	}
	free(names);
	free(cells);
	job->busy(job->passes, true);
	if (!failed && code != SQLITE_DONE)
		return explain_failure(sql, err);
	return failed || (count && job->results->end(job->results, err)) ? -1 : 0;
}

/* Leaves `*statement` NULL where only blanks and comments are left. */
static int prepare(struct sql *sql, const char **text, sqlite3_stmt **statement, struct error *err)
{
	const char *start = *text;

	for (int copies = 0;; copies++) {
		if (sqlite3_prepare_v2(sql->db, start, -1, statement, text))
			return explain_failure(sql, err);
		if (!*statement || copies == 2 || !scans_repeatedly(sql, *statement))
			return 0;
		sqlite3_finalize(*statement);
		if (copy_tables(sql, !copies, err))
			return -1;
	}
}

static int run_statements(struct sql *sql, const char *text, struct error *err)
{
	bool any = false;

	while (*text) {
		sqlite3_stmt *statement;

		if (drop_copies(sql, err) || prepare(sql, &text, &statement, err))
			return -1;
		int failed = statement ? deliver(sql, statement, err) : 0;

		any |= statement != NULL;
		sqlite3_finalize(statement);
		if (failed)
			return -1;
	}
	return any ? 0 : error_usage(err, "the query is empty; give one such as 'SELECT * FROM threads'");
}

static int report_busy(void *context)
{
	const struct sql_job *job = ((struct sql *)context)->job;

	job->busy(job->passes, false);
	return 0;
}

int sql_run(const struct sql_job *job, const char *text, struct error *err)
{
	/* Large sorts and copies spill to files, with helper threads for the sorts. */
	static const char settings[] =
		"PRAGMA temp_store = FILE; PRAGMA temp.journal_mode = OFF; PRAGMA threads = 2;"
		"PRAGMA temp.cache_size = -65536; PRAGMA temp.secure_delete = OFF";
	struct sql sql = { .job = job, .module = { .passes = job->passes } };
	int failed;

	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
	if (sqlite3_open_v2(":memory:", &sql.db,
			    SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, NULL) ||
	    sqlite3_exec(sql.db, settings, NULL, NULL, NULL) || sql_module_install(&sql.module, sql.db) ||
	    sql_percentile_install(sql.db) || sql_histogram_install(sql.db)) {
		failed = explain_failure(&sql, err);
	} else {
		sqlite3_progress_handler(sql.db, STEPS_PER_REPORT, report_busy, &sql);
		failed = run_statements(&sql, text, err);
	}
	sqlite3_close(sql.db);
	map_free(&sql.module.stack_numbers, NULL);
	return failed;
}
