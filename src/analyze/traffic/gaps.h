/* What a request waited for between two of its transfers, while its threads were free for other work. */
#pragma once

#include "analyze/traffic/stretch.h"

/* The transfer of the same owner at which the time before this one begins, or NULL. */
const struct transfer *gap_start(const struct socket_traffic *traffic, const struct transfer *transfer);
/* `start` or `end` may be NULL. With no `end`, `thread` had the request at `now_ns`. */
struct gap gap_find(const struct socket_traffic *traffic, const struct timeline_thread *thread,
		    const struct transfer *start, const struct transfer *end, u64 now_ns);
/* What a thread's wait was for, if that is a connection or an answer that its states do not show. */
struct gap gap_of_wait(const struct socket_traffic *traffic, const struct timeline_thread *thread,
		       const struct segment *wait);

static inline bool call_awaits_input(const struct call_name *call)
{
	return call->action == CALL_READ || call->action == CALL_POLL || call->action == CALL_ACCEPT;
}
