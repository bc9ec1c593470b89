/* Turns the records of syscall.bpf.c into events, and keeps what that takes for each thread. */
#pragma once

#include "syscall/decode/call.h"
#include "syscall/table.h"

struct call_decoder;

/* `table` must outlive the result. `remote` may be NULL. */
struct call_decoder *calls_new(const struct syscall_table *table, const struct remote_memory *remote);
void calls_free(struct call_decoder *calls);
/* False if the record is no event. The event is valid until the next record, and while this one is. */
bool calls_take(struct call_decoder *calls, const struct call_head *record, size_t size, struct event *event);
