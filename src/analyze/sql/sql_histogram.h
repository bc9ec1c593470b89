#pragma once

#include <sqlite3.h>

/* Adds the aggregate histogram(X). Returns an SQLite code. */
int sql_histogram_install(sqlite3 *db);
