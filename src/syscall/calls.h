/* Turns the records of syscall.bpf.c into events, and keeps what that takes for each thread. */
#pragma once

#include "syscall/call.h"
#include "syscall/table.h"

struct calls;

/* `table` must outlive the result. `peeker` may be NULL. */
struct calls *calls_new(const struct table *table, const struct peeker *peeker);
void calls_free(struct calls *calls);
/* False if the record is no event. The event is valid until the next record, and while this one is. */
bool calls_take(struct calls *calls, const struct call_head *record, struct event *event);
