/* Calls functions of many shapes, and fails if a probe has changed what any does. */
#include <assert.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#ifdef __clang__
#define PROBED __attribute__((noinline))
#else
#define PROBED __attribute__((noipa))
#endif

void only_returns(void);
long count_down(long), leaves_if_negative(long), jumps_indirectly(long, long (*)(long)),
	starts_locked(long *), holds_data(void);
#ifdef __aarch64__
long leaves_if_zero(long), leaves_if_bit_40(long), loads_literals(void), takes_detour(long),
	adds_exclusively(long *);
#endif

struct triple {
	long first, second, third;
};

struct halves {
	float low, high;
};

struct wrapped {
	long number;
};

static jmp_buf landing;
static ucontext_t contexts[2];
volatile long sink, one = 1;

PROBED long recurse(long depth)
{
	if (!depth)
		return 0;
	sink = recurse(depth - 1);
	return sink + 1;
}

PROBED long inner(long number)
{
	sink = number;
	return number * 3;
}

PROBED long tail_calls(long number)
{
	return inner(number + 1);
}

PROBED int narrow(int number, double ignored, unsigned char byte, const char *text)
{
	sink = byte + (long)ignored + !text;
	return number - 1;
}

PROBED long many(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j)
{
	return sink = a + b + c + d + e + f + g + h + i + j;
}

PROBED struct triple gives_triple(int number)
{
	return (struct triple){ number, sink, sink };
}

PROBED struct halves gives_halves(int number)
{
	return (struct halves){ (float)number, (float)sink };
}

PROBED struct wrapped gives_wrapped(int number)
{
	return (struct wrapped){ number + one };
}

PROBED const char *gives_text(void)
{
	sink++;
	return "given back";
}

PROBED long jumps_out(long depth)
{
	if (!depth)
		longjmp(landing, 1);
	sink = depth < 0 ? 0 : jumps_out(depth - 1);
	return sink;
}

PROBED long catches(void)
{
	return setjmp(landing) ? 42 : jumps_out(2 * one);
}

PROBED long yields(long from)
{
	swapcontext(&contexts[from], &contexts[!from]);
	return from + 100;
}

static void coroutine(void)
{
	sink = yields(one);
}

PROBED long naps(void)
{
	sink = usleep(20000);
	return sink;
}

PROBED long waits(void)
{
	puts("waiting");
	(void)fflush(stdout);
	sink = getchar();
	return sink;
}

PROBED void quits(int status)
{
	exit(status);
}

static void switch_stacks(void)
{
	static char stack[1 << 16];

	getcontext(&contexts[1]);
	contexts[1].uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) };
	contexts[1].uc_link = &contexts[0];
	makecontext(&contexts[1], coroutine, 0);
	sink = yields(one - 1);
	sink = yields(one - 1);
}

/* Prints the nanoseconds that each took. */
static int call_timed(long count)
{
	struct timespec start, end;

	clock_gettime(CLOCK_MONOTONIC, &start);
	for (long i = count; i > 0; i--)
		sink = inner(i);
	clock_gettime(CLOCK_MONOTONIC, &end);
	printf("%.1f\n", (1e9 * (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec)) /
				 (double)count);
	return 0;
}

int main(int argc, char **argv)
{
	long counter = 8;

	if (argc > 1 && !strcmp(argv[1], "wait"))
		return waits() != EOF;
	if (argc > 1)
		return call_timed(strtol(argv[1], NULL, 10));
	assert(recurse(199 * one) == 199);
	assert(tail_calls(4 * one) == 15 && inner(7 * one) == 21);
	assert(narrow(-(int)one, 0.5, 200 * one, "narrow") == -2);
	assert(many(one, 2, 3, 4, 5, 6, 7, 8, 9, 10) == 55);
	assert(gives_triple(-(int)one).first == -1 && gives_halves(-2 * (int)one).low == -2);
	assert(gives_wrapped(-4 * (int)one).number == -3);
	assert(*gives_text() == 'g');
	assert(catches() == 42);
	only_returns();
	assert(count_down(5) == 7 && count_down(1) == 7);
	assert(leaves_if_negative(3) == 3 && leaves_if_negative(-4) == 4);
	assert(jumps_indirectly(-6, NULL) == 5 && jumps_indirectly(-6, labs) == 6);
	assert(starts_locked(&counter) == 9);
	assert(holds_data() == 0xc3);
#ifdef __aarch64__
	assert(leaves_if_zero(5) == 6 && leaves_if_zero(1L << 32) == 1L << 32);
	assert(leaves_if_bit_40(1L << 8) == 0 && leaves_if_bit_40(1L << 40) == 1L << 40);
	assert(loads_literals() == 0x14000100 + 0xd65f03c0L && takes_detour(1) == 4);
	assert(adds_exclusively(&counter) == 10);
#endif
	switch_stacks();
	sink = naps();
	quits(argc - 1);
}
