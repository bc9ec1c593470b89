/* The tables of `ktape sql`. Each scan of one makes its own pass over the events, and keeps none of them. */
#pragma once

#include "analyze/event_row.h"
#include "analyze/sql/sql_source.h"
#include "base/map.h"

struct sql_scan;

struct sql_table {
	const char *name;
	const struct sql_column *columns;
	int (*next)(struct sql_scan *scan, struct error *err); /* 1 with a row, 0 at the end */
	struct cell (*cell)(struct sql_scan *scan, int id);
	bool small; /* it does not grow with the count of events */
};

#define SQL_TABLE_COUNT 8
extern const struct sql_table sql_tables[SQL_TABLE_COUNT];

/* `stack_numbers` starts out zeroed, and is shared by all scans so that they agree on stack_id. */
struct sql_scan *sql_scan_open(struct event_passes *passes, struct map *stack_numbers, struct error *err);
void sql_scan_close(struct sql_scan *scan);
