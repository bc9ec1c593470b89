/* The data that a call read or wrote, as the hex dump of strace's -e read= and -e write=. */
#pragma once

#include "model/event.h"

struct fd_choice {
	ARRAY(int) listed;
	bool inverted; /* every descriptor but those */
};

static inline bool fd_choice_is_empty(const struct fd_choice *choice)
{
	return !choice->listed.count && !choice->inverted;
}

/* Adds nothing unless the call moved data through a chosen descriptor. */
void strace_add_dump(struct buffer *out, const struct event *call, const struct fd_choice *reads,
		     const struct fd_choice *writes);
