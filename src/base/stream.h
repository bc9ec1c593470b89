/* Buffered writing to a descriptor, with one message for every way in which that fails. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

struct stream {
	int fd;		  /* stays the caller's */
	const char *name; /* for messages */
	struct buffer buf;
};

int stream_flush(struct stream *stream, struct error *err);

/* Call between lines: writes once enough has gathered. */
static inline int stream_spill(struct stream *stream, struct error *err)
{
	return stream->buf.size < (size_t)64 << 10 ? 0 : stream_flush(stream, err);
}
