#include "base/stream.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"

#define ASK_EVERY_MS 50

/* Other processes share the descriptor, so it may not be made non-blocking. A timer interrupts us. */
static _Thread_local struct {
	stall_fn *keep_waiting;
	void *context;
	timer_t timer;
} waiting;

static void do_nothing(int signal)
{
}

static void mask_timer(int how)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGRTMIN);
	pthread_sigmask(how, &set, NULL);
}

void stream_set_stall_handler(stall_fn *keep_waiting, void *context)
{
	struct sigevent event = { .sigev_notify = SIGEV_THREAD_ID,
				  .sigev_signo = SIGRTMIN,
				  ._sigev_un._tid = gettid() };
	struct timespec period = { .tv_nsec = ASK_EVERY_MS * NS_PER_MS };

	if (waiting.keep_waiting)
		timer_delete(waiting.timer);
	waiting.keep_waiting = NULL;
	if (!keep_waiting || timer_create(CLOCK_MONOTONIC, &event, &waiting.timer))
		return;
	waiting.keep_waiting = keep_waiting;
	waiting.context = context;
	mask_timer(SIG_BLOCK);
	sigaction(SIGRTMIN, &(struct sigaction){ .sa_handler = do_nothing }, NULL);
	timer_settime(waiting.timer, 0, &(struct itimerspec){ .it_interval = period, .it_value = period },
		      NULL);
}

/* As write(2), but a descriptor that a target has made non-blocking is waited for a little. */
static ssize_t write_some(int fd, const char *bytes, size_t size)
{
	if (waiting.keep_waiting)
		mask_timer(SIG_UNBLOCK);
	ssize_t wrote = write(fd, bytes, size);
	int error = errno;

	if (waiting.keep_waiting)
		mask_timer(SIG_BLOCK);
	if (wrote < 0 && error == EAGAIN)
		poll(&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, ASK_EVERY_MS);
	errno = error;
	return wrote;
}

static int explain(const struct stream *stream, int error, struct error *err)
{
	bool full = error == ENOSPC || error == EDQUOT || error == EFBIG;

	error_fill(err, error == EPIPE ? ERROR_CLOSED : ERROR_FAILURE, "cannot write %s: %s; %s",
		   stream->name, strerror(error),
		   full ? "free some space or write elsewhere" : "write elsewhere");
	return -1;
}

int stream_flush(struct stream *stream, struct error *err)
{
	size_t size = stream->buf.size;
	u64 moved_ns = clock_ns(CLOCK_MONOTONIC);

	stream->buf.size = 0;
	for (size_t done = 0; done < size;) {
		ssize_t wrote = write_some(stream->fd, stream->buf.data + done, size - done);

		if (wrote < 0 && errno != EAGAIN && errno != EINTR)
			return explain(stream, errno, err);
		if (wrote > 0) {
			done += (size_t)wrote;
			moved_ns = clock_ns(CLOCK_MONOTONIC);
		}
		if (done < size && waiting.keep_waiting &&
		    !waiting.keep_waiting(waiting.context, clock_ns(CLOCK_MONOTONIC) - moved_ns)) {
			error_fill(err, ERROR_STALLED,
				   "the reader of %s has stopped reading, so the last events are left out",
				   stream->name);
			return -1;
		}
	}
	return 0;
}
