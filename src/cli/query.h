/* Runs SQL over a recording, in as many passes as that takes, with progress and the usual warnings. */
#pragma once

#include "cli/recording.h"
#include "output/sql/results.h"

/* Prints to standard output. */
int query_run(struct recording *recording, const char *query, enum results_format format, struct error *err);
