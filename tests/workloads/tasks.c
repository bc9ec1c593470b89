/*
 * Threads and signals.
 *
 *   tasks exec     a second thread runs /bin/true while the first is blocked
 *   tasks signals  a read that a handler interrupts and restarts, a sleep that a stop interrupts, a crash
 *   tasks blocked  one thread reads standard input, one sleeps and one polls, until that input ends
 *   tasks heavy    holds much memory until its input ends; a second thread then exits first
 *   tasks crowds   30 children, one after another, each exit with 20 threads asleep
 *   tasks swarm    100 threads at once each call getppid 20 times, and spawn a child that calls it once
 *   tasks relay N  a second thread runs "tasks relay N-1" while the first makes calls, down to 0
 */
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "must.h"

static int ends[2];
static char *volatile nowhere = (char *)16;

static void await_sleep(pid_t pid)
{
	char name[32], state = 0;

	(void)snprintf(name, sizeof(name), "/proc/%d/stat", pid);
	while (state != 'S' && !usleep(10000)) {
		FILE *file = fopen(name, "r");

		if (!file || fscanf(file, "%*d %*s %c", &state) != 1)
			errx(1, "cannot read %s", name);
		(void)fclose(file);
	}
}

static void *run_true(void *unused)
{
	await_sleep(getpid());
	execl("/bin/true", "true", NULL);
	return NULL;
}

static void *sleep_long(void *unused)
{
	sleep(1000);
	return NULL;
}

static void *poll_long(void *unused)
{
	poll(&(struct pollfd){ ends[0], POLLIN }, 1, -1);
	return NULL;
}

static void feed(int signal)
{
	if (write(ends[1], "x", 1) != 1)
		_exit(1);
}

static void signals(void)
{
	pid_t child = (pid_t)MUST(fork());
	char byte;

	if (!child) {
		sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = feed, .sa_flags = SA_RESTART }, NULL);
		MUST(read(ends[0], &byte, 1));
		sleep(1000);
	}
	await_sleep(child);
	kill(child, SIGUSR1);
	usleep(100000);
	await_sleep(child);
	kill(child, SIGSTOP);
	waitpid(child, NULL, WUNTRACED);
	kill(child, SIGCONT);
	await_sleep(child);
	kill(child, SIGKILL);
	waitpid(child, &(int){ 0 }, 0);
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
	*nowhere = 0;
}

static void *await_end_of_input(void *unused)
{
	MUST(read(STDIN_FILENO, &(char){ 0 }, 1));
	return NULL;
}

/* Giving back this many small pages outlasts a round of the tracer. */
static int die_slowly(void)
{
	pthread_t thread;

	MUST(prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0));
	MUST((long)mmap(NULL, 1 << 29, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0));
	pthread_create(&thread, NULL, await_end_of_input, NULL);
	pthread_join(thread, NULL);
	return 5;
}

static int end_crowds(void)
{
	pthread_t thread;

	for (int child = 0; child < 30; child++) {
		if (!MUST(fork())) {
			for (int i = 0; i < 20; i++)
				pthread_create(&thread, NULL, sleep_long, NULL);
			_exit(0);
		}
		wait(NULL);
	}
	return 0;
}

/* posix_spawn() is a vfork. */
static void *call_and_spawn(void *barrier)
{
	pid_t child;

	pthread_barrier_wait(barrier);
	for (int i = 0; i < 20; i++)
		getppid();
	if (posix_spawn(&child, "/proc/self/exe", NULL, NULL, (char *[]){ "tasks", "once", NULL }, NULL))
		errx(1, "cannot spawn");
	MUST(waitpid(child, NULL, 0));
	return NULL;
}

static int swarm(void)
{
	pthread_barrier_t barrier;
	pthread_t threads[100];

	pthread_barrier_init(&barrier, NULL, 100);
	for (int i = 0; i < 100; i++)
		pthread_create(&threads[i], NULL, call_and_spawn, &barrier);
	for (int i = 0; i < 100; i++)
		pthread_join(threads[i], NULL);
	return 0;
}

static void *run_relay(void *rest)
{
	MUST(execl("/proc/self/exe", "tasks", "relay", rest, NULL));
	return NULL;
}

static int relay(long count)
{
	pthread_t thread;
	char rest[24];

	if (!count)
		return 0;
	(void)snprintf(rest, sizeof(rest), "%ld", count - 1);
	pthread_create(&thread, NULL, run_relay, rest);
	for (;;)
		getppid();
}

int main(int argc, char **argv)
{
	pthread_t thread;
	char byte;

	if (argc > 1 && !strcmp(argv[1], "once"))
		return !getppid();
	if (argc > 1 && !strcmp(argv[1], "swarm"))
		return swarm();
	if (argc > 2 && !strcmp(argv[1], "relay"))
		return relay(strtol(argv[2], NULL, 10));
	MUST(pipe(ends));
	if (argc > 1 && !strcmp(argv[1], "signals"))
		signals();
	if (argc > 1 && !strcmp(argv[1], "crowds"))
		return end_crowds();
	if (argc > 1 && !strcmp(argv[1], "heavy"))
		return die_slowly();
	if (argc > 1 && !strcmp(argv[1], "exec")) {
		pthread_create(&thread, NULL, run_true, NULL);
		pause();
	}
	pthread_create(&thread, NULL, sleep_long, NULL);
	pthread_create(&thread, NULL, poll_long, NULL);
	while (read(STDIN_FILENO, &byte, 1) > 0)
		if (!fork())
			_exit(7);
	return 0;
}
