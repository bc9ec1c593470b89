/* Which request a process was working for: when it asked another server, and between its reads and writes. */
#pragma once

#include "analyze/traffic/traffic.h"

/* Gives each request its parent, and links the transfers of each owner. */
void owners_find(struct socket_traffic *traffic);

/* A stretch of a thread's time between two of its transfers or polls. */
struct slice {
	u64 from_ns, to_ns;
	const struct request *owner; /* NULL where order does not tell */
};

/* The one that the moment before `ns` lies in. */
struct slice owners_slice_at(const struct socket_traffic *traffic, const struct timeline_thread *thread,
			     u64 ns);
