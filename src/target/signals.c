#include "target/signals.h"

#include "base/clock.h"

/* For a sender that signals the processes of a group one by one. */
#define GRACE_NS (50 * NS_PER_MS)

void stopper_init(struct stopper *stopper)
{
	struct sigaction hangup;
	sigset_t blocked;

	sigemptyset(&stopper->awaited);
	sigaddset(&stopper->awaited, SIGINT);
	sigaddset(&stopper->awaited, SIGTERM);
	sigaddset(&stopper->awaited, SIGCHLD);
	/* nohup ignores it. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaddset(&stopper->awaited, SIGHUP);
	/* So that a write fails instead. They are not ignored, which the command would inherit. */
	blocked = stopper->awaited;
	sigaddset(&blocked, SIGPIPE);
	sigaddset(&blocked, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &blocked, &stopper->inherited);
}

bool stopper_wait(struct stopper *stopper, struct target *target, u64 until_ns)
{
	u64 now_ns = clock_ns(CLOCK_MONOTONIC);
	struct timespec rest = { .tv_nsec = (long)(until_ns - MIN(now_ns, until_ns)) };
	const struct child *child = target_child(target);
	int signal = sigtimedwait(&stopper->awaited, NULL, &rest);

	if (signal > 0 && signal != SIGCHLD) {
		now_ns = clock_ns(CLOCK_MONOTONIC);
		stopper->latest = signal;
		stopper->latest_ns = now_ns;
		if (!child || child->ended)
			return true;
		stopper->pending = signal;
	}
	if (!stopper->pending || now_ns - stopper->latest_ns < GRACE_NS)
		return false;
	signal = stopper->pending;
	stopper->pending = 0;
	if (child->ended)
		return true;
	if (target_command_got(target, signal))
		return false;
	if (signal == SIGINT) {
		kill(child->pid, signal);
		target_command_got(target, signal);
		return false;
	}
	stopper->left_on = signal;
	return true;
}
