/*
 * What SIGINT, SIGTERM and SIGHUP mean. With no command, each ends the trace. A command that got the signal
 * too, as from a terminal, is waited for. Otherwise SIGINT is passed on to it, and the other two end the
 * trace and leave it running.
 */
#pragma once

#include "target/target.h"

struct stop_signals {
	sigset_t inherited; /* the signals that were blocked before */
	sigset_t awaited;
	int pending; /* received, and not yet acted on */
	int latest;
	u64 latest_ns; /* when that came */
	int left_on;   /* the signal that ended the trace, or 0 */
};

void stop_signals_init(struct stop_signals *signals);
/* Sleeps until `until_ns`, or until the command changes state. Returns whether to end the trace. */
bool stop_signals_wait(struct stop_signals *signals, struct target *target, u64 until_ns);
