/* Variables of many kinds, at lines that the tests find by their @marks. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sdt.h>
#include <unistd.h>

#define APART __attribute__((noinline))
#ifdef __x86_64__
#define FOREIGN __attribute__((ms_abi))
#else
#define FOREIGN
#endif

enum state {
	OPEN,
	PAID = 5,
	REFUNDED = -2
};

struct customer {
	char tag[8];
	const char *name;
};

struct order {
	int id;
	struct customer *who;
	enum state state;
	unsigned rush : 1, zone : 5;
	int delta : 7;
	bool gift;
	double price;
	float weight;
	short grid[2][3];
	union {
		long total;
		unsigned char low;
	};
	struct order *next;
};

struct point {
	int x, y;
	long z;
};

long settled = 40;
static const char *shop = "corner";
__thread int turn = 70;
volatile long sink;

APART void use(const volatile void *anything)
{
	__asm__ volatile("" : : "r"(anything) : "memory");
}

static inline __attribute__((always_inline)) long taxed(long amount, int rate)
{
	sink = amount * rate; /* @taxed */
	use(NULL);
	return amount + rate;
}

APART long settle(struct order *o, int batch)
{ /* @opening */
	long sum = o->total * batch;
	int counts[4] = { batch, batch + 1, batch + 2, batch + 3 };

	use(counts);
	settled += sum; /* @settle */
	turn++;
	/* @comment */
	use(shop);
	if (o->rush) {
		sum = taxed(sum, 3);
		use(&o->id); /* @rush */
	}
	use(o);
	return taxed(sum, batch) + batch;
}

APART long walk(const short *steps, int count)
{
	long far = 0;

	for (int i = 0; i < count; i++) { /* @for */
		use(steps);
		far += steps[i]; /* @walk */
		use(&steps[i]);
	}
	return far;
}

APART long unrolled(long start)
{
#pragma GCC unroll 4
	for (int i = 0; i < 4; i++) {
		sink = start + i; /* @unrolled */
	}
	return start;
}

#define BOTH(value) \
	do { \
		use(value); \
		sink = 1; \
		use(value); \
	} while (0)

APART int branches(int kind)
{
	BOTH(&sink); /* @macro */
	switch (kind) {
	case 0:
		use("a");
		break;
	case 1:
		sink = 4;
		/* fall through */
	case 2:
		use("b");
		break;
	case 3:
		sink = 5;
		break;
	case 4:
		sink = 6;
		break;
	}
	sink = kind; /* @merged */
	return kind;
}

APART long by_value(struct point p, double scale, int escapes)
{
	use(&escapes);
	sink = p.x + p.z; /* @by_value */
	return (long)(scale * p.y) + escapes;
}

APART int forgets(int gone)
{
	sink = gone;
	use(NULL);
	sink = getpid();
	use(&sink); /* @forgets */
	return (int)sink;
}

APART FOREIGN long foreign(int first, int second)
{
	sink = first;
	return second;
}

APART void query(const char *text, int sleep_ms, bool fails)
{
	DTRACE_PROBE1(shop, query__start, text);
	usleep(1000 * sleep_ms); /* @sleeps */
	if (fails)
		return;
	sink = sleep_ms; /* @woke */
	DTRACE_PROBE1(shop, query__done, sleep_ms);
}

APART void nests(int depth)
{
	DTRACE_PROBE1(shop, enter, depth);
	if (depth)
		nests(depth - 1);
	DTRACE_PROBE1(shop, leave, depth);
}

int main(int argc, char **argv)
{
	static const short steps[] = { 3, -4, 5, 60, 7 };
	struct customer ada = { "first", "ada" }, bob = { "second", "bob" };
	struct order last = {
		8, &bob, REFUNDED, 0, 31, 63, false, -0.25, 2, { { 7 }, { 8, 9, 10 } }, { 258 }
	};
	struct order first = { 7,	&ada, PAID, 1, 9, -5, true, 19.5, 0.5F, { { 1, 2, 3 }, { 4, 5, -6 } },
			       { 100 }, &last };
	int one = argc;

	usleep(20000); /* arm64's kernel knows where thread-local variables are only after a switch */
	sink = getopt(3, (char *[]){ "orders", "-x", "rest", NULL }, "x");
	sink = optind;
	settle(&first, 2 * one);
	settle(&last, -3 * one);
	walk(steps, 5 * one);
	unrolled(10 * one);
	for (int kind = 0; kind < 6 * one; kind++)
		branches(kind);
	by_value((struct point){ -one, 2 * one, 3L * one }, 1.5 * one, 44 * one);
	forgets(9 * one);
	sink = foreign(41 * one, -7 * one);
	query("fast", one, false);
	query("fails", one, one);
	query("slow", 60 * one, false);
	nests(2 * one);
	use(&first);
	return 0;
}
