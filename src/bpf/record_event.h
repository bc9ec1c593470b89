/* From the head of a record to an event. */
#pragma once

#include "bpf/records.h"
#include "model/event.h"

/* An event of `type` that happened when and where the record says. */
static inline struct event event_from_head(const struct event_type *type, const struct record_head *head,
					   const struct value *args)
{
	struct event event = { type, head->time_ns, 0, head->cpu, head->pid, head->tid, .args = args };

	memcpy(event.comm, head->comm, COMM_SZ);
	return event;
}
