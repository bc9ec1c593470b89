#pragma once

#include <time.h>

/* Keeps a function's name, its frame and its call. */
#ifdef __clang__
#define APART __attribute__((noinline))
#else
#define APART __attribute__((noipa))
#endif
#define NO_TAIL_CALL() __asm__ volatile("")

static inline long cpu_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* Spends CPU time in the caller's own code, however busy the machine is. */
static inline __attribute__((always_inline)) void burn(long ms)
{
	long now = cpu_us(), until = now + ms * 1000;

	for (; now < until; now = cpu_us()) {
		/* Reading that clock is a syscall, which must not show in a profile. */
		int turns = until - now > 50000 ? 2000000 : 100000;

		for (volatile int i = 0; i < turns; i++)
			continue;
	}
}
