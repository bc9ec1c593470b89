/* From the head of a record to an event. */
#pragma once

#include "bpf/records.h"
#include "model/event.h"

/*
 * Makes an event of `type` that happened when and where the record says. A copy of one so fresh would stall.
 */
static inline void event_from_head(struct event *event, const struct event_type *type,
				   const struct record_head *head, const struct value *args)
{
	*event = (struct event){
		.type = type,
		.ts = head->time_ns,
		.dur = 0,
		.cpu = head->cpu,
		.pid = head->pid,
		.tid = head->tid,
		.args = args,
	};
	memcpy(event->comm, head->comm, COMM_SZ);
}
