/* shapes MODE MS [ARGUMENT...] spends that much CPU time under a stack of a known shape. */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "burn.h"
#include "caller.h"

static long ms;
static char **arguments;
static char other_stack[1 << 16];

APART static void leaf(void)
{
	burn(ms); /* the line of leaf */
}

APART static void middle(void)
{
	leaf();
	NO_TAIL_CALL();
}

APART static void plain(void)
{
	middle();
	NO_TAIL_CALL();
}

APART static void bare_leaf(void)
{
	for (int i = 0; i < 1000000; i++)
		NO_TAIL_CALL();
}

APART static void frameless(void)
{
	for (long until = cpu_us() + ms * 1000; cpu_us() < until;)
		bare_leaf();
}

APART static void recurse(long depth, size_t frame_sz)
{
	volatile char room[frame_sz];

	room[0] = 0;
	if (depth > 1)
		recurse(depth - 1, frame_sz);
	else
		leaf();
	room[0]++;
}

APART static void deep(void)
{
	recurse(strtol(arguments[0], NULL, 10), strtoul(arguments[1], NULL, 10));
	NO_TAIL_CALL();
}

static bool goes_left;

APART static void under_left(void)
{
	burn(2);
}

APART static void under_right(void)
{
	burn(2);
}

static void stairs(long depth);

APART static void left(long depth)
{
	stairs(depth);
	NO_TAIL_CALL();
}

APART static void right(long depth)
{
	stairs(depth);
	NO_TAIL_CALL();
}

APART static void stairs(long depth)
{
	volatile char room[1024];

	room[0] = 0;
	if (depth == 1)
		(goes_left ? under_left : under_right)();
	else if (depth == strtol(arguments[0], NULL, 10))
		(goes_left ? left : right)(depth - 1);
	else
		stairs(depth - 1);
	room[0]++;
}

/* Two stacks of 200 KB by turns. They differ only at the leaf, and in one call at the given depth. */
APART static void turns(void)
{
	for (long turn = 0; turn < ms / 2; turn++) {
		goes_left = turn % 2;
		stairs(200);
	}
}

/* Prints the milliseconds that a fixed amount of work takes, under 60 KB of stack. */
APART static void timed(void)
{
	char room[60 << 10];
	struct timespec start, end;
	unsigned long long state = 1;

	__asm__ volatile("" : : "r"(memset(room, 1, sizeof(room))) : "memory");
	clock_gettime(CLOCK_MONOTONIC, &start);
	for (long i = 0; i < 300000000; i++) {
		state = state * state + 1;
		__asm__ volatile("" : "+g"(state));
	}
	clock_gettime(CLOCK_MONOTONIC, &end);
	printf("%.3f\n",
	       (double)(end.tv_sec - start.tv_sec) * 1e3 + (double)(end.tv_nsec - start.tv_nsec) / 1e6);
}

APART static void *worker(void *unused)
{
	recurse(100, 1024);
	return unused;
}

APART static void threads(void)
{
	pthread_t workers[3];

	for (int i = 0; i < 3; i++)
		pthread_create(&workers[i], NULL, worker, NULL);
	pthread_exit(NULL);
}

APART static void handler(int number)
{
	leaf();
	NO_TAIL_CALL();
}

APART static void in_signal(void)
{
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = handler, .sa_flags = SA_ONSTACK }, NULL);
	(void)raise(SIGUSR1);
	NO_TAIL_CALL();
}

APART static void on_altstack(void)
{
	sigaltstack(&(stack_t){ other_stack, 0, sizeof(other_stack) }, NULL);
	in_signal();
	NO_TAIL_CALL();
}

APART static void coroutine(void)
{
	ucontext_t outer, inner;

	getcontext(&inner);
	inner.uc_stack = (stack_t){ other_stack, 0, sizeof(other_stack) };
	inner.uc_link = &outer;
	makecontext(&inner, middle, 0);
	swapcontext(&outer, &inner);
}

APART static void in_vdso(void)
{
	struct timespec now;

	for (long until = cpu_us() + ms * 1000; cpu_us() < until;)
		for (int i = 0; i < 10000; i++)
			clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
}

APART static void in_kernel(void)
{
	int fd = open("/dev/urandom", O_RDONLY);

	for (long until = cpu_us() + ms * 1000; cpu_us() < until;)
		if (read(fd, other_stack, sizeof(other_stack)) < 0)
			exit(1);
}

APART static void in_jit(void)
{
	void *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	caller_fn *caller = caller_put(page);

	mprotect(page, 4096, PROT_READ | PROT_EXEC);
	caller(leaf);
	NO_TAIL_CALL();
}

/* Each library is gone before the next takes its address. */
APART static void plugins(void)
{
	for (char **path = arguments; *path; path++) {
		void *library = dlopen(*path, RTLD_NOW);

		prctl(PR_SET_NAME, strrchr(*path, '/') + 1);
		((void (*)(long))dlsym(library, "enter"))(ms);
		dlclose(library);
	}
}

APART static void forked(void)
{
	if (!fork())
		middle();
	wait(NULL);
}

APART static void from_memfd(void)
{
	int fd = memfd_create("hidden", 0);
	char *words[] = { "hidden", "plain", arguments[-1], "from_memfd", NULL };

	sendfile(fd, open("/proc/self/exe", O_RDONLY), NULL, 1 << 30);
	fexecve(fd, words, environ);
}

#define MODE(name) \
	{ \
#name, name \
	}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} modes[] = {
		MODE(plain),	   MODE(timed),	    MODE(deep),	      MODE(threads),   MODE(in_signal),
		MODE(on_altstack), MODE(coroutine), MODE(in_vdso),    MODE(in_kernel), MODE(in_jit),
		MODE(plugins),	   MODE(forked),    MODE(from_memfd), MODE(turns),     MODE(frameless)
	};

	for (size_t i = 0; argc > 2 && i < sizeof(modes) / sizeof(*modes); i++) {
		if (strcmp(argv[1], modes[i].name) != 0)
			continue;
		ms = strtol(argv[2], NULL, 10);
		arguments = argv + 3;
		/* Tests tell the runs apart by name: the last word. */
		prctl(PR_SET_NAME, argv[argc - 1]);
		modes[i].run();
		return 0;
	}
	return 2;
}
