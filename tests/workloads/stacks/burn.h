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
	for (long until = cpu_us() + ms * 1000; cpu_us() < until;)
		for (volatile int i = 0; i < 100000; i++)
			continue;
}
