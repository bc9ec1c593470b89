/* Puts sql_tables before SQLite, as virtual tables that can only be scanned from start to end. */
#pragma once

#include <sqlite3.h>

#include "analyze/sql/sql_tables.h"

/* What EXPLAIN QUERY PLAN ends a scan of one of them with. */
#define SQL_MODULE_PLAN "one pass over the recording"

/* What a statement wants of one table. Each mask has a bit for each column. */
struct table_use {
	bool planned;
	u64 read_mask;
	/* Columns that it compares with those of another row: for equality, and by order. */
	u64 equal_mask, ordered_mask;
};

/* Set `passes`, zero the rest. It must outlive the connection. */
struct sql_module {
	struct event_passes *passes;
	struct map stack_numbers;
	struct table_use uses[SQL_TABLE_COUNT]; /* of the statements prepared since the caller zeroed them */
};

/* Returns an SQLite code. */
int sql_module_install(struct sql_module *module, sqlite3 *db);
/* "(ts INTEGER, dur INTEGER)" */
void sql_module_describe(struct buffer *out, const struct sql_table *table);
