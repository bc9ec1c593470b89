/* Steps for the scheduler, interrupts, timers, processes and plain calls. */
#include <linux/kd.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>

#include "provoke.h"

static long switches(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_nvcsw;
}

static unsigned long long clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

void step_pingpong(const char *argument)
{
	int ends[2];
	char byte = 0;

	MUST(pipe(ends));
	pid_t child = MUST(fork());

	if (!child) {
		prctl(PR_SET_NAME, "partner");
		for (int i = 0; i < ROUNDS; i++)
			MUST(read(ends[0], &byte, 1));
		_exit(0);
	}
	tell("partner", child);
	for (int i = 0; i < ROUNDS; i++) {
		await_sleep(child);
		MUST(write(ends[1], &byte, 1));
	}
	wait(NULL);
}

/* On a busy machine a sleep may be over before the task has left the CPU. */
void step_sleep(const char *argument)
{
	long slept = 0;

	for (int i = 0; i < ROUNDS; i++) {
		long before = switches();

		usleep(20000);
		slept += switches() > before;
	}
	tell("slept", slept);
}

void step_migrate(const char *argument)
{
	pin(0);
	tell("from_ns", clock_ns(CLOCK_MONOTONIC));
	for (int i = 1; i <= ROUNDS; i++)
		pin(i % 2);
}

/* A tenth of a second in user code, then as long in the kernel. */
void step_spin(const char *argument)
{
	static char noise[64 << 10];
	int fd = MUST(open("/dev/urandom", O_RDONLY));

	for (unsigned long long end = clock_ns(CLOCK_THREAD_CPUTIME_ID) + 100000000;
	     clock_ns(CLOCK_THREAD_CPUTIME_ID) < end;)
		for (volatile int i = 0; i < 1000000; i++)
			continue;
	tell("turn_ns", clock_ns(CLOCK_MONOTONIC));
	for (unsigned long long end = clock_ns(CLOCK_THREAD_CPUTIME_ID) + 100000000;
	     clock_ns(CLOCK_THREAD_CPUTIME_ID) < end;)
		MUST(read(fd, noise, sizeof(noise)));
}

void step_timers(const char *argument)
{
	struct timeval patience = { 0, 10000 };
	int ends[2], signal;
	sigset_t alarm;
	char byte;

	/* A socket's timeout is a timer of the old kind. */
	MUST(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends));
	MUST(setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience)));
	for (int i = 0; i < ROUNDS; i++)
		if (read(ends[0], &byte, 1) != -1)
			errx(1, "no timeout");
	sigemptyset(&alarm);
	sigaddset(&alarm, SIGALRM);
	sigprocmask(SIG_BLOCK, &alarm, NULL);
	for (int i = 0; i < ROUNDS; i++) {
		MUST(setitimer(ITIMER_REAL, &(struct itimerval){ { 70, 0 }, { 0, 2000 } }, NULL));
		sigwait(&alarm, &signal);
	}
	MUST(setitimer(ITIMER_PROF, &(struct itimerval){ { 1, 500 }, { 90, 0 } }, NULL));
}

/* The console's keyboard lights are set from a tasklet. */
void step_tasklet(const char *argument)
{
	int fd = MUST(open("/dev/tty1", O_RDWR | O_NOCTTY));

	usleep(50000);
	tell("from_ns", clock_ns(CLOCK_MONOTONIC));
	for (int i = 0; i < ROUNDS; i++) {
		MUST(ioctl(fd, KDSETLED, i % 2));
		usleep(30000);
	}
	tell("to_ns", clock_ns(CLOCK_MONOTONIC));
}

static void do_nothing(int signal)
{
}

void step_process(const char *argument)
{
	signal(SIGUSR1, do_nothing);
	for (int i = 0; i < ROUNDS; i++) {
		pid_t child = MUST(fork());

		if (!child) {
			prctl(PR_SET_NAME, "renamed");
			execl("/bin/false", "false", NULL);
			_exit(127);
		}
		tell("child", child);
		MUST(waitpid(child, NULL, 0));
		kill(getpid(), SIGUSR1);
	}
}

void step_calls(const char *argument)
{
	char bytes[3];
	int waiting;

	for (int i = 0; i < ROUNDS; i++) {
		int fd = MUST(open("scratch", O_RDWR | O_CREAT | O_TRUNC, 0600));
		fd_set set;

		MUST(write(fd, "hello", 5));
		MUST(lseek(fd, 1, SEEK_SET));
		MUST(read(fd, bytes, sizeof(bytes)));
		MUST(ioctl(fd, FIONREAD, &waiting));
		FD_ZERO(&set);
		FD_SET(fd, &set);
		MUST(pselect(fd + 1, &set, NULL, NULL, &(struct timespec){ 7, 0 }, NULL));
		MUST(ppoll(&(struct pollfd){ fd, POLLIN }, 1, &(struct timespec){ 12, 34 }, NULL));
		close(fd);
	}
}
