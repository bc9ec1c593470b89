#pragma once

#include <string.h>

#include "base/base.h"

/* The number that the kernel's sched_switch has reported for a state's letter since 4.14; 0 for runnable. */
static inline u32 task_state_number(char letter)
{
	static const char by_bit[] = "SDTtXZPI";
	const char *at = letter ? strchr(by_bit, letter) : NULL;

	return at ? 1U << (at - by_bit) : 0;
}
