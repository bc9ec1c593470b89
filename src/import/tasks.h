/* Threads, their names, and the events of the group process. */
#pragma once

#include "import/importer.h"

/* NULL if nothing is known of it. */
struct task *tasks_find(const struct importer *importer, s32 tid);
/* NULL for the idle task and for an unknown one. `pid` may be ID_UNKNOWN. */
struct task *tasks_get(struct importer *importer, s32 pid, s32 tid);

int tasks_take_comm(struct importer *importer, const struct item *item, struct error *err);
int tasks_take_fork(struct importer *importer, const struct item *item, struct error *err);
int tasks_take_exit(struct importer *importer, const struct item *item, struct error *err);
