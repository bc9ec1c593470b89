#include "target/stop_signals.h"

#include <unistd.h>

#include "base/clock.h"

/* For a sender that signals the processes of a group one by one. */
#define GRACE_NS (50 * NS_PER_MS)

void stop_signals_init(struct stop_signals *signals)
{
	struct sigaction hangup;
	sigset_t blocked;

	sigemptyset(&signals->awaited);
	sigaddset(&signals->awaited, SIGINT);
	sigaddset(&signals->awaited, SIGTERM);
	sigaddset(&signals->awaited, SIGCHLD);
	/* nohup ignores it. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaddset(&signals->awaited, SIGHUP);
	/* So that a write fails instead. They are not ignored, which the command would inherit. */
	blocked = signals->awaited;
	sigaddset(&blocked, SIGPIPE);
	sigaddset(&blocked, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &blocked, &signals->inherited);
}

bool stop_signals_wait(struct stop_signals *signals, struct target *target, u64 until_ns)
{
	u64 now_ns = clock_ns(CLOCK_MONOTONIC);
	struct timespec rest = { .tv_nsec = (long)(until_ns - MIN(now_ns, until_ns)) };
	const struct child *child = target_child(target);
	siginfo_t info;
	int signal = sigtimedwait(&signals->awaited, &info, &rest);

	if (signal > 0 && signal != SIGCHLD) {
		now_ns = clock_ns(CLOCK_MONOTONIC);
		signals->latest = signal;
		signals->latest_ns = now_ns;
		if (!child || child->ended)
			return true;
		/* Without BPF a signal that the command blocks is unseen, but a terminal's reaches it. */
		if (!target_unprivileged(target) || signal != SIGINT || info.si_code != SI_KERNEL ||
		    getpgid(child->pid) != getpgrp())
			signals->pending = signal;
	}
	if (!signals->pending || now_ns - signals->latest_ns < GRACE_NS)
		return false;
	signal = signals->pending;
	signals->pending = 0;
	if (child->ended)
		return true;
	if (target_command_got(target, signal))
		return false;
	if (signal == SIGINT) {
		kill(child->pid, signal);
		/* Clears the mark of our own signal, which would pass for the next one. */
		target_command_got(target, signal);
		return false;
	}
	signals->left_on = signal;
	return true;
}
