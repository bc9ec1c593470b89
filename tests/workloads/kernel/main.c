/*
 * provoke STEP[=ARGUMENT]...
 *
 * Makes the kernel do things a known number of times. Each step runs in a process of its own, which is named
 * for it, and prints lines of STEP[=ARGUMENT], a name and a number.
 */
#include <sched.h>
#include <sys/prctl.h>

#include "provoke.h"

#define STEP(name) \
	{ \
#name, step_##name \
	}

static const struct {
	const char *name;
	void (*run)(const char *argument);
} steps[] = { STEP(pingpong), STEP(sleep), STEP(migrate), STEP(spin), STEP(timers), STEP(tasklet),
	      STEP(process),  STEP(calls), STEP(faults),  STEP(swap), STEP(direct), STEP(cold),
	      STEP(mount),    STEP(udp),   STEP(tcp),	  STEP(unix), STEP(ipc) };

static const char *current_step;

void tell(const char *name, unsigned long long number)
{
	dprintf(STDOUT_FILENO, "%s %s %llu\n", current_step, name, number);
}

void pin(int cpu)
{
	cpu_set_t one;

	CPU_ZERO(&one);
	CPU_SET(cpu, &one);
	MUST(sched_setaffinity(0, sizeof(one), &one));
}

/* wchan names a function only once the task has left its run queue, and not merely set its state. */
void await_sleep(pid_t pid)
{
	char path[64], first = '0';

	snprintf(path, sizeof(path), "/proc/%d/wchan", pid);
	while (first == '0') {
		int fd = MUST(open(path, O_RDONLY));

		usleep(1000);
		MUST(read(fd, &first, 1));
		close(fd);
	}
}

static void run_step(char *word)
{
	current_step = strdup(word);
	const char *name = strsep(&word, "=");

	for (size_t i = 0; i < sizeof(steps) / sizeof(*steps); i++) {
		if (strcmp(name, steps[i].name) != 0)
			continue;
		prctl(PR_SET_NAME, name);
		tell("pid", getpid());
		steps[i].run(word);
		_exit(0);
	}
	errx(2, "there is no step %s", name);
}

int main(int argc, char **argv)
{
	int status = 0;

	for (int i = 1; i < argc && !status; i++) {
		if (!MUST(fork()))
			run_step(argv[i]);
		wait(&status);
	}
	return !!status;
}
