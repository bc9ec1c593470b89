/* Numbers with units, as people type them. */
#pragma once

#include "base/base.h"

/* Each takes the whole of `text`, and gives false for anything else or for 2^64 and over. */

/* "4096", "1.5" */
bool quantity_plain(const char *text, long double *number);
/* "4096", "4k", "1.5MiB". K is 1024. */
bool quantity_size(const char *text, long double *bytes);
/* "200ms", "1.5s", "1m30s", "1d". A bare number counts in `unit_ns`, and is refused if that is 0. */
bool quantity_time(const char *text, u64 unit_ns, long double *ns);
