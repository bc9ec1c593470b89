#include "analyze/sql/sql_module.h"

#include <stdlib.h>

struct virtual_table {
	sqlite3_vtab vtab;
	struct sql_module *module;
	const struct sql_table *of;
};

struct table_cursor {
	sqlite3_vtab_cursor cursor;
	const struct sql_table *of;
	struct sql_scan *scan;
	s64 row_id;
	bool ended;
};

void sql_module_describe(struct buffer *out, const struct sql_table *table)
{
	for (const struct sql_column *column = table->columns; column->name; column++)
		buffer_printf(out, "%s\"%s\" %s", column == table->columns ? "(" : ", ", column->name,
			      column->type);
	buffer_add_char(out, ')');
}

/* argv[0] is the name under which the module was installed. */
static int table_connect(sqlite3 *db, void *module, int argc, const char *const *argv, sqlite3_vtab **vtab,
			 char **message)
{
	const struct sql_table *of = sql_tables;
	struct buffer text = { 0 };

	while (sqlite3_stricmp(of->name, argv[0]))
		of++;
	buffer_add_text(&text, "CREATE TABLE t");
	sql_module_describe(&text, of);
	int code = sqlite3_declare_vtab(db, buffer_text(&text));

	buffer_free(&text);
	if (code != SQLITE_OK)
		return code;
	struct virtual_table *table = NEW(struct virtual_table);

	*table = (struct virtual_table){ .module = module, .of = of };
	*vtab = &table->vtab;
	return SQLITE_OK;
}

static int table_disconnect(sqlite3_vtab *vtab)
{
	free(vtab);
	return SQLITE_OK;
}

static int table_plan(sqlite3_vtab *vtab, sqlite3_index_info *plan)
{
	struct virtual_table *table = (struct virtual_table *)vtab;
	struct table_use *use = &table->module->uses[table->of - sql_tables];

	use->planned = true;
	use->read_mask |= plan->colUsed;
	for (int i = 0; i < plan->nConstraint; i++) {
		int column = plan->aConstraint[i].iColumn, test = plan->aConstraint[i].op;
		sqlite3_value *constant;

		if (column < 0 || sqlite3_vtab_rhs_value(plan, i, &constant) == SQLITE_OK)
			continue;
		if (test == SQLITE_INDEX_CONSTRAINT_EQ)
			use->equal_mask |= (u64)1 << column;
		else if (test == SQLITE_INDEX_CONSTRAINT_GT || test == SQLITE_INDEX_CONSTRAINT_GE ||
			 test == SQLITE_INDEX_CONSTRAINT_LT || test == SQLITE_INDEX_CONSTRAINT_LE)
			use->ordered_mask |= (u64)1 << column;
	}
	plan->idxStr = SQL_MODULE_PLAN;
	plan->estimatedCost = 1e9;
	plan->estimatedRows = 1000000;
	return SQLITE_OK;
}

static int cursor_open(sqlite3_vtab *vtab, sqlite3_vtab_cursor **opened)
{
	struct table_cursor *self = NEW(struct table_cursor);

	self->of = ((struct virtual_table *)vtab)->of;
	*opened = &self->cursor;
	return SQLITE_OK;
}

static int cursor_close(sqlite3_vtab_cursor *cursor)
{
	sql_scan_close(((struct table_cursor *)cursor)->scan);
	free(cursor);
	return SQLITE_OK;
}

static int fail(sqlite3_vtab_cursor *cursor, const struct error *err)
{
	sqlite3_free(cursor->pVtab->zErrMsg);
	cursor->pVtab->zErrMsg = sqlite3_mprintf("%s", err->text);
	return SQLITE_ABORT;
}

static int cursor_next(sqlite3_vtab_cursor *cursor)
{
	struct table_cursor *self = (struct table_cursor *)cursor;
	struct error err;
	int status = self->of->next(self->scan, &err);

	self->ended = status <= 0;
	self->row_id++;
	return status < 0 ? fail(cursor, &err) : SQLITE_OK;
}

static int cursor_rewind(sqlite3_vtab_cursor *cursor, int plan, const char *plan_text, int argc,
			 sqlite3_value **argv)
{
	struct table_cursor *self = (struct table_cursor *)cursor;
	struct sql_module *module = ((struct virtual_table *)cursor->pVtab)->module;
	struct error err;

	sql_scan_close(self->scan);
	self->scan = sql_scan_open(module->passes, &module->stack_numbers, &err);
	self->row_id = 0;
	return self->scan ? cursor_next(cursor) : fail(cursor, &err);
}

static int cursor_ended(sqlite3_vtab_cursor *cursor)
{
	return ((struct table_cursor *)cursor)->ended;
}

static int cursor_column(sqlite3_vtab_cursor *cursor, sqlite3_context *result, int column)
{
	struct table_cursor *self = (struct table_cursor *)cursor;
	struct cell cell = self->of->cell(self->scan, self->of->columns[column].id);

	if (cell.type == CELL_INT)
		sqlite3_result_int64(result, cell.i);
	else if (cell.type == CELL_TEXT)
		sqlite3_result_text(result, cell.text, (int)cell.size, SQLITE_TRANSIENT);
	return SQLITE_OK;
}

static int cursor_row_id(sqlite3_vtab_cursor *cursor, sqlite3_int64 *row_id)
{
	*row_id = ((struct table_cursor *)cursor)->row_id;
	return SQLITE_OK;
}

int sql_module_install(struct sql_module *module, sqlite3 *db)
{
	/* With no xCreate, each is a table as soon as it is installed, under the module's name. */
	static const sqlite3_module methods = {
		.xConnect = table_connect,
		.xBestIndex = table_plan,
		.xDisconnect = table_disconnect,
		.xOpen = cursor_open,
		.xClose = cursor_close,
		.xFilter = cursor_rewind,
		.xNext = cursor_next,
		.xEof = cursor_ended,
		.xColumn = cursor_column,
		.xRowid = cursor_row_id,
	};
	int code = SQLITE_OK;

	for (size_t i = 0; code == SQLITE_OK && i < SQL_TABLE_COUNT; i++)
		code = sqlite3_create_module(db, sql_tables[i].name, &methods, module);
	return code;
}
