/*
 * Records some threads' stacks for a moment, in a second ktape. So ktape top pays for sampling and unwinding
 * only while someone looks, and only for the threads that are looked at.
 */
#pragma once

#include <sys/types.h>

#include "base/buffer.h"

#define STACK_PEEK_TIME "1s"

/* Starts out zeroed. */
struct stack_peek {
	pid_t child; /* or 0 */
	int recording_fd, messages_fd;
};

/* `tids` is a list for -t. If it returns false, it has added to `out` why. */
bool stack_peek_start(struct stack_peek *peek, const char *tids, struct buffer *out);
/* Whether it has just ended; it has then added the stacks to `out`, or what went wrong. */
bool stack_peek_poll(struct stack_peek *peek, struct buffer *out);
void stack_peek_cancel(struct stack_peek *peek);
