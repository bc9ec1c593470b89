/* Runs SQL over a trace. docs/sql.md describes the tables. */
#pragma once

#include "analyze/sql/sql_tables.h"

/* Takes the result of each statement that has one. An implementation starts with this structure. */
struct sql_results {
	int (*begin)(struct sql_results *results, const char *const *names, size_t count, struct error *err);
	int (*row)(struct sql_results *results, const struct cell *cells, struct error *err);
	int (*end)(struct sql_results *results, struct error *err);
	void (*free)(struct sql_results *results);
};

struct sql_job {
	struct event_passes *passes;
	struct sql_results *results;
	/* Called many times a second while SQLite works; `at_rest` before each call of `results`. */
	void (*busy)(struct event_passes *passes, bool at_rest);
};

/* `text` is one or more statements. */
int sql_run(const struct sql_job *job, const char *text, struct error *err);
