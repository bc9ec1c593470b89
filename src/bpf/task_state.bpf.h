/* A task's state as ps shows it. */
#pragma once

#include "model/catalogue_numbers.h"

#define TASK_REPORTED 0x7f
#define TASK_IDLE 0x402
#define TASK_RTLOCK_WAIT 0x1000
#define TASK_FROZEN 0x8000

/* `bits` is the task's __state and exit_state together. */
static __always_inline enum task_state state_from_bits(__u32 bits)
{
	if ((bits & TASK_IDLE) == TASK_IDLE)
		return STATE_IDLE;
	if (bits & (TASK_RTLOCK_WAIT | TASK_FROZEN))
		return STATE_UNINTERRUPTIBLE;
	bits &= TASK_REPORTED;
	if (bits < 4)
		return bits < 2 ? bits : STATE_UNINTERRUPTIBLE;
	/* The state follows from the highest bit, and BPF has no instruction that finds it. */
	return STATE_STOPPED + (bits >= 8) + (bits >= 16) + (bits >= 32) + (bits >= 64);
}
