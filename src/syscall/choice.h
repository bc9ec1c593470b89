/* Which of the table's calls a trace wants. */
#pragma once

#include "model/selector.h"
#include "syscall/table.h"

/* Marks the wanted plans; returns whether there is one. */
bool table_choose(struct syscall_table *table, struct selection *selection);
/* A call that is not wanted itself, such as socketcall, may lead to one that is. */
void table_find_needed(const struct syscall_table *table, bool needed[PLAN_COUNT_MAX]);
