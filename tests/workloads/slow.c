/*
 * Programs that are slow for a known reason. Each prints the nanoseconds that the reason took.
 *
 *   slow chain          reader waits on a pipe for locker, locker on a mutex for holder, holder sleeps;
 *                       decoy sleeps all along, and nobody waits for it
 *   slow timed          retries a mutex with a timeout of 5 ms while holder sleeps with it
 *   slow signalled      waits for a semaphore that holder posts after its sleep, and is interrupted meanwhile
 *   slow fsync FILE     writes a little and flushes it, until that has taken a while
 *   slow starve         computes on one CPU beside two children that hog it
 *   slow deadlock       two threads take two mutexes in opposite orders; prints their addresses
 *   slow stage MS       copies its input, and computes for that long over each KiB
 *   slow sleep MS       sleeps
 *   slow poller         computes, then stops and joins a thread that has polled all along
 *   slow spinner        sleeps beside a thread that spins until the process ends
 *   slow spread         computes at many depths below one function
 *   slow loopback       asks a thread over TCP, which sleeps before it answers
 */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Keeps a function on the stack, under its own name. */
#define FRAME __attribute__((noipa, optimize("no-optimize-sibling-calls")))
#define MS 1000000L

static pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER, second = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t barrier;
static int ends[2];
static volatile int stop;
static volatile pid_t main_tid, locker_tid;
static long truth_ns;

static long read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000 * MS + now.tv_nsec;
}

static long now_ns(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

/* The time that this thread has spent waiting for a CPU, as the scheduler counts it. */
static long delay_ns(void)
{
	FILE *file = fopen("/proc/thread-self/schedstat", "r");
	long running, delay;

	if (!file || fscanf(file, "%ld %ld", &running, &delay) != 2)
		errx(1, "cannot read schedstat");
	fclose(file);
	return delay;
}

/* Stands still while this thread waits for a CPU. Unlike its CPU time, it counts what a hypervisor steals. */
static long undelayed_ns(void)
{
	long now = now_ns();

	return now - delay_ns();
}

/* Returns how long it slept, which leaves out its own time on a CPU and its wait for one afterwards. */
static FRAME long nap(long ms)
{
	long delay = delay_ns(), ran = read_clock(CLOCK_THREAD_CPUTIME_ID), start = now_ns();

	nanosleep(&(struct timespec){ ms / 1000, ms % 1000 * MS }, NULL);
	long end = now_ns();

	ran = read_clock(CLOCK_THREAD_CPUTIME_ID) - ran;
	return end - start - ran - (delay_ns() - delay);
}

static FRAME void burn(long ms)
{
	long end = read_clock(CLOCK_THREAD_CPUTIME_ID) + ms * MS;

	while (read_clock(CLOCK_THREAD_CPUTIME_ID) < end)
		for (volatile int i = 0; i < 200000; i++)
			;
}

static pthread_t start(void *(*body)(void *))
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, body, NULL))
		errx(1, "cannot start a thread");
	return thread;
}

/* Spins until the thread whose id appears in `tid` is blocked in that call. */
static void await_call(volatile pid_t *tid, long call)
{
	for (long found = -1; found != call; sched_yield()) {
		char path[64];

		snprintf(path, sizeof(path), "/proc/self/task/%d/syscall", *tid);
		FILE *file = fopen(path, "r");

		if (file && fscanf(file, "%ld", &found) != 1)
			found = -1;
		if (file)
			fclose(file);
	}
}

static FRAME void take_lock(pthread_mutex_t *mutex)
{
	pthread_mutex_lock(mutex);
}

static FRAME void read_answer(int fd)
{
	char byte;

	if (read(fd, &byte, 1) != 1)
		err(1, "read");
}

static void send_answer(int fd)
{
	if (write(fd, "", 1) != 1)
		err(1, "write");
}

static FRAME void *run_locker(void *unused)
{
	prctl(PR_SET_NAME, "locker");
	locker_tid = gettid();
	take_lock(&first);
	send_answer(ends[1]);
	return NULL;
}

static FRAME void *run_holder(void *unused)
{
	prctl(PR_SET_NAME, "holder");
	take_lock(&first);
	start(run_locker);
	await_call(&locker_tid, SYS_futex);
	await_call(&main_tid, SYS_read);
	truth_ns = nap(300);
	pthread_mutex_unlock(&first);
	return NULL;
}

static FRAME void *run_decoy(void *unused)
{
	prctl(PR_SET_NAME, "decoy");
	for (;;)
		nap(290);
	return NULL;
}

static FRAME void chain(void)
{
	prctl(PR_SET_NAME, "reader");
	main_tid = gettid();
	if (pipe(ends))
		err(1, "pipe");
	start(run_decoy);
	start(run_holder);
	read_answer(ends[0]);
}

static FRAME void *run_timed_holder(void *unused)
{
	prctl(PR_SET_NAME, "holder");
	take_lock(&first);
	pthread_barrier_wait(&barrier);
	truth_ns = nap(300);
	pthread_mutex_unlock(&first);
	return NULL;
}

static FRAME void timed(void)
{
	struct timespec deadline;

	pthread_barrier_init(&barrier, NULL, 2);
	start(run_timed_holder);
	pthread_barrier_wait(&barrier);
	do {
		long ns = read_clock(CLOCK_REALTIME) + 5 * MS;

		deadline = (struct timespec){ ns / (1000 * MS), ns % (1000 * MS) };
	} while (pthread_mutex_timedlock(&first, &deadline));
}

static void ignore_signal(int signal)
{
	(void)signal;
}

static FRAME void *run_poster(void *semaphore)
{
	sigset_t all;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, NULL);
	prctl(PR_SET_NAME, "holder");
	truth_ns = nap(300);
	sem_post(semaphore);
	pause();
	return NULL;
}

static FRAME void signalled(void)
{
	static sem_t semaphore;
	pthread_t poster;

	sem_init(&semaphore, 0, 0);
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = ignore_signal }, NULL);
	pthread_create(&poster, NULL, run_poster, &semaphore);
	ualarm(110000, 110000);
	while (sem_wait(&semaphore))
		;
}

static FRAME void flush_often(const char *path)
{
	static char block[1 << 21];
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);

	while (truth_ns < 300 * MS) {
		if (pwrite(fd, block, sizeof(block), 0) < 0)
			err(1, "%s", path);
		long begin = now_ns();

		if (fsync(fd))
			err(1, "fsync");
		truth_ns += now_ns() - begin;
	}
}

static void starve(void)
{
	cpu_set_t one;

	CPU_ZERO(&one);
	CPU_SET(sched_getcpu(), &one);
	if (sched_setaffinity(0, sizeof(one), &one))
		err(1, "sched_setaffinity");
	pid_t hogs[2];

	for (int i = 0; i < 2; i++) {
		if (!(hogs[i] = fork())) {
			prctl(PR_SET_NAME, "hog");
			prctl(PR_SET_PDEATHSIG, SIGKILL);
			burn(20000);
			_exit(0);
		}
	}
	burn(150);
	for (int i = 0; i < 2; i++)
		kill(hogs[i], SIGKILL);
	truth_ns = delay_ns();
}

static FRAME void *lock_forwards(void *unused)
{
	prctl(PR_SET_NAME, "forwards");
	take_lock(&first);
	pthread_barrier_wait(&barrier);
	take_lock(&second);
	return NULL;
}

static FRAME void *lock_backwards(void *unused)
{
	prctl(PR_SET_NAME, "backwards");
	take_lock(&second);
	pthread_barrier_wait(&barrier);
	take_lock(&first);
	return NULL;
}

static FRAME void deadlock(void)
{
	printf("%p %p\n", (void *)&first, (void *)&second);
	fflush(stdout);
	pthread_barrier_init(&barrier, NULL, 2);
	start(lock_forwards);
	pthread_join(start(lock_backwards), NULL);
}

static void stage(long ms)
{
	static char block[1 << 10];
	size_t size;

	while ((size = fread(block, 1, sizeof(block), stdin))) {
		long begin = undelayed_ns();

		burn(ms);
		truth_ns += undelayed_ns() - begin;
		fwrite(block, 1, size, stdout);
		fflush(stdout);
	}
}

static FRAME void *run_poller(void *unused)
{
	prctl(PR_SET_NAME, "poller");
	while (!stop)
		nap(10);
	return NULL;
}

static FRAME void *run_worker(void *unused)
{
	prctl(PR_SET_NAME, "worker");
	long begin = undelayed_ns();

	burn(300);
	truth_ns = undelayed_ns() - begin;
	return NULL;
}

static void poller(void)
{
	pthread_t thread = start(run_poller);

	pthread_join(start(run_worker), NULL);
	stop = 1;
	pthread_join(thread, NULL);
}

static FRAME void *run_spinner(void *unused)
{
	prctl(PR_SET_NAME, "spinner");
	/* It is then slow to die, and so dies last. */
	if (nice(19) < 0)
		err(1, "nice");
	for (;;)
		burn(1000);
	return NULL;
}

static void spinner(void)
{
	start(run_spinner);
	truth_ns = nap(300);
}

static FRAME void burn_below(int depth)
{
	if (depth)
		burn_below(depth - 1);
	else
		burn(30);
}

static FRAME void spread(void)
{
	long begin = undelayed_ns();

	for (int depth = 0; depth < 12; depth++)
		burn_below(depth);
	truth_ns = undelayed_ns() - begin;
}

static FRAME void *run_server(void *unused)
{
	prctl(PR_SET_NAME, "server");
	int fd = accept(ends[0], NULL, NULL);

	await_call(&main_tid, SYS_read);
	truth_ns = nap(300);
	send_answer(fd);
	return NULL;
}

static void loopback(void)
{
	struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) } };
	socklen_t size = sizeof(address);

	main_tid = gettid();
	for (int i = 0; i < 2; i++)
		ends[i] = socket(AF_INET, SOCK_STREAM, 0);
	if (bind(ends[0], (void *)&address, size) || listen(ends[0], 1) ||
	    getsockname(ends[0], (void *)&address, &size) || connect(ends[1], (void *)&address, size))
		err(1, "loopback");
	start(run_server);
	read_answer(ends[1]);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} modes[] = { { "chain", chain },   { "starve", starve },     { "deadlock", deadlock },
		      { "poller", poller }, { "loopback", loopback }, { "spinner", spinner },
		      { "spread", spread }, { "timed", timed },	      { "signalled", signalled } };

	for (size_t i = 0; argc == 2 && i < sizeof(modes) / sizeof(*modes); i++)
		if (!strcmp(argv[1], modes[i].name))
			modes[i].run();
	if (argc == 3 && !strcmp(argv[1], "fsync"))
		flush_often(argv[2]);
	if (argc == 3 && !strcmp(argv[1], "sleep"))
		truth_ns = nap(atol(argv[2]));
	if (argc == 3 && !strcmp(argv[1], "stage"))
		stage(atol(argv[2]));
	if (!truth_ns)
		errx(2, "see the top of slow.c for the modes");
	fprintf(stderr, "truth %ld\n", truth_ns);
	return 0;
}
