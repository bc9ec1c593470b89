/* The results of SQL as a table to read, as CSV, or as one JSON object a row. */
#pragma once

#include "analyze/sql/sql.h"

enum results_format {
	RESULTS_TABLE,
	RESULTS_CSV,
	RESULTS_JSON,
};

/* `fd` stays the caller's; `name` is for messages. */
struct sql_results *results_new(enum results_format format, int fd, const char *name);
