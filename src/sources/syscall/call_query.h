/* Tells a filter or count where syscall.bpf.c has each call's values. */
#pragma once

#include "capture/source.h"
#include "syscall/table.h"

/*
 * Gives each wanted plan its query, and unwants those that could never match. Returns whether all can be
 * counted at their entries.
 */
bool call_query_plan(struct capture *capture, struct syscall_table *table, struct query_object object);
