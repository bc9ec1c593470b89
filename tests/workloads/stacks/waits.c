/* Blocks in known ways, each in a function of its own. With an argument it waits to be attached to. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

static int ends[2];

APART static void nap(long us)
{
	usleep(us);
	NO_TAIL_CALL();
}

APART static void await_byte(int fd)
{
	char byte;

	if (read(fd, &byte, 1) < 0)
		_exit(1);
}

static void await_state(int tid, char state)
{
	char path[64], line[256] = "";

	(void)snprintf(path, sizeof(path), "/proc/%d/stat", tid);
	while (!strchr(line, ')') || strchr(line, ')')[2] != state) {
		FILE *file = fopen(path, "r");

		if (!file || !fgets(line, sizeof(line), file))
			_exit(1);
		(void)fclose(file);
		burn(1);
	}
}

APART static void *feed(void *unused)
{
	prctl(PR_SET_NAME, "feeder");
	await_state(getpid(), 'S');
	burn(30);
	if (write(ends[1], "", 1) < 0)
		_exit(1);
	return unused;
}

APART static void spin_until_stopped(volatile int *spins)
{
	for (;;)
		*spins = 1;
}

/* A stop lands outside any syscall. */
APART static void stop_child(void)
{
	volatile int *spins =
		mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	pid_t child = fork();

	if (!child) {
		prctl(PR_SET_NAME, "stopped");
		spin_until_stopped(spins);
	}
	clockid_t clock;
	struct timespec used = { 0 };

	clock_getcpuclockid(child, &clock);
	while (!*spins || (!used.tv_sec && used.tv_nsec < 30000000)) {
		/* A flood of calls would fill the ring, and so cut their stacks. */
		burn(1);
		clock_gettime(clock, &used);
	}
	kill(child, SIGSTOP);
	await_state(child, 'T');
	burn(30);
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
}

APART static void *linger(void *unused)
{
	prctl(PR_SET_NAME, "lingerer");
	await_byte(ends[0]);
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	if (pipe(ends))
		return 1;
	if (argc > 1) {
		/* For attaching to: one thread waits for good, and the other for each byte of input. */
		pthread_create(&thread, NULL, linger, NULL);
		for (;;)
			await_byte(STDIN_FILENO);
	}
	nap(100000);
	pthread_create(&thread, NULL, feed, NULL);
	await_byte(ends[0]);
	pthread_join(thread, NULL);
	stop_child();
	return 0;
}
