/* Events as gzipped JSON Lines under OUT/host=NAME/, with the same columns in every line. */
#pragma once

#include "model/sink.h"

/* `host` may be NULL for the trace's own. Both strings stay the caller's. */
struct sink *host_files_new(const char *out, const char *host);
