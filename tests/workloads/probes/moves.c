/*
 * Calls and code that move.
 *
 *   moves calls                     a call yields, and returns on another thread
 *   moves mremap|mmap [wait]        a page of code is replaced by a copy, as loaders for huge pages do
 *   moves ifunc [wait]              calls a function that has two versions
 *   moves local                     has a thread-local variable, before and after a sleep
 *
 * With `wait` it prints a line and reads one before it makes the call.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#ifdef __aarch64__
#define PAGE_SZ 65536 /* the largest */
#else
#define PAGE_SZ 4096
#endif
#define STACK_SZ 65536
#define APART __attribute__((noipa))

static ucontext_t scheduler, coroutine;

APART int request(int id)
{
	swapcontext(&coroutine, &scheduler);
	return 100 + id;
}

static void serve(int id)
{
	printf("%d\n", request(id));
}

static void *resume(void *unused)
{
	swapcontext(&scheduler, &coroutine);
	return NULL;
}

static void resume_elsewhere(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, resume, NULL);
	pthread_join(thread, NULL);
}

static void prepare(int id)
{
	getcontext(&coroutine);
	coroutine.uc_stack = (stack_t){ .ss_sp = malloc(STACK_SZ), .ss_size = STACK_SZ };
	coroutine.uc_link = &scheduler;
	makecontext(&coroutine, (void (*)(void))serve, 1, id);
}

static void move_calls(void)
{
	prepare(7);
	resume(NULL);
	usleep(20000);
	resume_elsewhere();
	/* The thread that begins this one is gone by the time it returns. */
	prepare(8);
	resume_elsewhere();
	resume(NULL);
	/* And this one never does. */
	prepare(9);
	resume_elsewhere();
}

extern char __start_hot[];

APART __attribute__((section("hot"), aligned(PAGE_SZ))) long hot_leaf(long count)
{
	volatile long sum = 0;

	for (long i = 0; i < count; i++)
		sum += i;
	return sum;
}

APART __attribute__((section("hot"))) long hot_outer(long count)
{
	return hot_leaf(count) + 1;
}

/* Keeps all other code out of the page. */
__attribute__((used, section("hot"), aligned(PAGE_SZ))) static void behind_hot(void)
{
}

static void move_code(const char *how)
{
	char *copy = mmap(NULL, PAGE_SZ, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	memcpy(copy, __start_hot, PAGE_SZ);
	if (!strcmp(how, "mremap")) {
		mprotect(copy, PAGE_SZ, PROT_READ | PROT_EXEC);
		mremap(copy, PAGE_SZ, PAGE_SZ, MREMAP_MAYMOVE | MREMAP_FIXED, __start_hot);
		return;
	}
	(void)mmap(__start_hot, PAGE_SZ, PROT_READ | PROT_WRITE | PROT_EXEC,
		   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
	memcpy(__start_hot, copy, PAGE_SZ);
	__builtin___clear_cache(__start_hot, __start_hot + PAGE_SZ);
	mprotect(__start_hot, PAGE_SZ, PROT_READ | PROT_EXEC);
}

APART int slow_version(int n)
{
	return n + 1000;
}

APART int fast_version(int n)
{
	return n + 2000;
}

static volatile int prefers_fast = 1;

static __typeof__(fast_version) *pick(void)
{
	return prefers_fast ? fast_version : slow_version;
}

int versioned(int n) __attribute__((ifunc("pick")));

__thread int own = 77;

APART void note_local(void)
{
	own++;
}

static void await_line(void)
{
	getpid();
	puts("waiting");
	fflush(stdout);
	getchar();
}

int main(int argc, char **argv)
{
	if (!strcmp(argv[1], "calls")) {
		move_calls();
		return 0;
	}
	if (!strcmp(argv[1], "local")) {
		note_local();
		usleep(20000);
		note_local();
		return 0;
	}
	if (strcmp(argv[1], "ifunc") != 0)
		move_code(argv[1]);
	if (argc > 2)
		await_line();
	if (strcmp(argv[1], "ifunc") != 0)
		return !hot_outer(100000000);
	versioned(1);
	if (argc > 2)
		slow_version(2);
	return 0;
}
