#include "base/stream.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

int stream_flush(struct stream *stream, struct error *err)
{
	size_t size = stream->buf.size;

	stream->buf.size = 0;
	for (size_t done = 0; done < size;) {
		ssize_t wrote = write(stream->fd, stream->buf.data + done, size - done);

		if (wrote >= 0) {
			done += (size_t)wrote;
		} else if (errno == EAGAIN) {
			/* A target shares our standard error, and may have made it non-blocking. */
			poll(&(struct pollfd){ stream->fd, POLLOUT, 0 }, 1, -1);
		} else if (errno != EINTR) {
			bool full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;

			error_fill(err, errno == EPIPE ? ERROR_CLOSED : ERROR_FAILURE,
				   "cannot write %s: %s; %s", stream->name, strerror(errno),
				   full ? "free some space or write elsewhere" : "write elsewhere");
			return -1;
		}
	}
	return 0;
}
