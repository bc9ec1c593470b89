/* Threads, their names, and the events of the group process. */
#pragma once

#include "import/importer.h"

int tasks_take_comm(struct importer *importer, const struct perf_item *item, struct error *err);
int tasks_take_fork(struct importer *importer, const struct perf_item *item, struct error *err);
int tasks_take_exit(struct importer *importer, const struct perf_item *item, struct error *err);
