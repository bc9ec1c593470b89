/* Buffered writing to a descriptor, with one message for every way in which that fails. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

struct stream {
	int fd;		  /* stays the caller's */
	const char *name; /* for messages */
	struct buffer buf;
};

/* Whether to go on waiting for a reader that has taken nothing for `stalled_ns`. */
typedef bool stall_fn(void *context, u64 stalled_ns);

/*
 * From now on, while a reader holds up a write of this thread's, `keep_waiting` is asked every few hundredths
 * of a second. NULL ends that. It uses SIGRTMIN, so start any child first.
 */
void stream_set_stall_handler(stall_fn *keep_waiting, void *context);
int stream_flush(struct stream *stream, struct error *err);

/* Call between lines: writes once enough has gathered. */
static inline int stream_spill(struct stream *stream, struct error *err)
{
	return stream->buf.size < (size_t)64 << 10 ? 0 : stream_flush(stream, err);
}
