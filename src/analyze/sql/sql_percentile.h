#pragma once

#include <sqlite3.h>

/* Adds the aggregates percentile(X, P) and median(X). Returns an SQLite code. */
int sql_percentile_install(sqlite3 *db);
