/* Reads what perf record writes, as events. */
#pragma once

#include "import/request.h"
#include "model/sink.h"

/* Starts, feeds and finishes `sink`. It is started only once the input has proved to be a perf.data. */
int import_run(const struct import_request *request, struct sink *sink, struct error *err);
