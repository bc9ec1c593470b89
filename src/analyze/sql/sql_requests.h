/* The table `requests`. Unlike the others it needs the whole recording before its first row. */
#pragma once

#include "analyze/event_row.h"
#include "analyze/sql/sql_source.h"

struct sql_requests;

extern const struct sql_column sql_request_columns[];

/* Reads the pass to its end. */
struct sql_requests *sql_requests_read(struct event_passes *passes, void *pass, const struct trace_info *info,
				       struct error *err);
/* 1 with a row, 0 at the end. */
int sql_requests_next(struct sql_requests *requests);
struct cell sql_requests_cell(struct sql_requests *requests, int id);
void sql_requests_free(struct sql_requests *requests);
