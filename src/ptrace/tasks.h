/* The tasks that a request names, as /proc shows them. */
#pragma once

#include "model/event.h"
#include "target/request.h"
#include "target/task_status.h"

/* Returns 0, or -1 with `err` set. */
typedef int task_fn(void *context, const struct task_status *task, struct error *err);

/*
 * Calls `found` once for each live task of the request's ids. With `until_settled` it goes round until none
 * is new, since a task may fork before it is reached. The process `own_pid` and its children are left out.
 */
int tasks_visit(const struct target_request *request, s32 own_pid, bool until_settled, task_fn *found,
		void *context, struct error *err);
