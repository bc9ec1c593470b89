/*
 * For pt-stepper: each way of entering and leaving a function, in three threads, beside a second program.
 * With no second program it runs a plain loop, for the benchmark.
 */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "library.h"

#ifdef __clang__
#define KEPT __attribute__((noinline))
#else
#define KEPT __attribute__((noipa))
#endif

static volatile int sink;

static KEPT int leaf(int n)
{
	for (int i = 0; i < n % 5; i++)
		sink = i;
	return n;
}

static KEPT int recurse(int n)
{
	if (n > 1)
		sink = recurse(n - 1) + recurse(n - 2);
	return n;
}

static KEPT int tail_second(int n)
{
	return leaf(n + 1);
}

static KEPT int tail_first(int n)
{
	return tail_second(n * 3);
}

static KEPT int tail_indirect(int (*next)(int), int n)
{
	return next(n);
}

static KEPT __attribute__((cold)) void seldom(void)
{
	sink = 0;
}

/* GCC moves the rare branch to split.cold. */
static KEPT int split(int n)
{
	if (n == 1) {
		seldom();
		sink = leaf(n);
	}
	sink = leaf(n + 2);
	return n;
}

static KEPT int enter_kernel(int n)
{
	sink = (int)syscall(SYS_getppid); /* NOLINT(bugprone-signal-handler): it is as safe as getppid() */
	return n;
}

static KEPT void escape(jmp_buf *place)
{
	longjmp(*place, 1);
}

/* The jump passes over frames of the function that it lands in. */
static KEPT void descend(jmp_buf *place, int depth)
{
	jmp_buf own;

	if (!place) {
		if (!setjmp(own))
			descend(&own, depth);
	} else if (depth) {
		descend(place, depth - 1);
	} else {
		escape(place);
	}
	sink = leaf(depth);
}

static KEPT void on_signal(int signal)
{
	sink = enter_kernel(signal);
}

static KEPT int compare(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static KEPT void compute(int n)
{
	int numbers[] = { 5, n, 9, 1, 7, 3 };

	sink = recurse(4 + n % 3) + tail_first(n) + tail_indirect(tail_second, n) + split(n);
	sink = library_each(leaf, 4);
	qsort(numbers, sizeof(numbers) / sizeof(*numbers), sizeof(*numbers), compare);
}

static KEPT void *work(void *rounds)
{
	struct timespec resolution;

	for (int i = 0; i < (long)rounds; i++) {
		compute(i);
		sink = library_each(enter_kernel, 2);
		/* In the vDSO. clock_gettime() would start over whenever a tick fell between two steps. */
		clock_getres(CLOCK_MONOTONIC, &resolution);
		descend(NULL, 2);
		if (i % 2)
			(void)raise(SIGUSR1);
	}
	return NULL;
}

static KEPT void stop_inside(void)
{
	sink = kill(getpid(), SIGSTOP);
}

static KEPT void stop(void)
{
	stop_inside();
	sink = 0;
}

int main(int argc, char **argv)
{
	pthread_t threads[2];

	(void)signal(SIGUSR1, on_signal);
	stop();
	for (int i = 0; argc == 1; i++) {
		if (i == 24)
			_exit(0);
		compute(i);
	}
	if (!fork())
		_exit(execv(argv[1], argv + 1));
	for (long i = 0; i < 2; i++)
		pthread_create(&threads[i], NULL, work, (void *)(4 + i));
	work((void *)3);
	for (int i = 0; i < 2; i++)
		pthread_join(threads[i], NULL);
	_exit(0);
}
