/*
 * Runs a program again and again, at a steady rate.
 *
 *   spawn COUNT PER_SECOND PROGRAM [ARGUMENT...]
 */
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	struct timespec next;
	int status = 0;
	pid_t child;

	if (argc < 4)
		return 2;
	clock_gettime(CLOCK_MONOTONIC, &next);
	for (long left = atol(argv[1]); left > 0 && !status; left--) {
		if (posix_spawnp(&child, argv[3], NULL, NULL, argv + 3, environ) ||
		    waitpid(child, &status, 0) < 0)
			return 1;
		next.tv_nsec += 1000000000 / atol(argv[2]);
		next.tv_sec += next.tv_nsec / 1000000000;
		next.tv_nsec %= 1000000000;
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &next, NULL);
	}
	return status != 0;
}
