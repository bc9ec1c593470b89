/* The tables of `ktape sql`. Each scan of one makes its own pass over the events, and keeps none of them. */
#pragma once

#include "analyze/event_row.h"
#include "base/map.h"
#include "model/sink.h"

/* Gives any number of passes over one trace, side by side. An implementation starts with this structure. */
struct event_passes {
	void *(*open)(struct event_passes *passes, const struct trace_info **info, struct error *err);
	/* 1 with an event that lasts until the next call, 0 at the end. */
	int (*next)(void *pass, struct event *event, struct error *err);
	void (*close)(void *pass);
};

struct sql_scan;

/* Lists of these end with one that has no name. */
struct sql_column {
	const char *name, *type;
	int id; /* for the table's `cell` */
};

struct sql_table {
	const char *name;
	const struct sql_column *columns;
	int (*next)(struct sql_scan *scan, struct error *err); /* 1 with a row, 0 at the end */
	struct cell (*cell)(struct sql_scan *scan, int id);
	bool small; /* it does not grow with the count of events */
};

#define SQL_TABLE_COUNT 7
extern const struct sql_table sql_tables[SQL_TABLE_COUNT];

/* `stack_numbers` starts out zeroed, and is shared by all scans so that they agree on stack_id. */
struct sql_scan *sql_scan_open(struct event_passes *passes, struct map *stack_numbers, struct error *err);
void sql_scan_close(struct sql_scan *scan);
