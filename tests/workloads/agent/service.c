/*
 * Work with a known call chain: main, serve, then compute or nap.
 *
 *   service ROUNDS BUSY_MS NAP_MS   no end if ROUNDS is 0
 */
#include <stdlib.h>
#include <time.h>

static volatile unsigned long sum;

__attribute__((noipa)) static void compute(long ms)
{
	for (clock_t end = clock() + ms * (CLOCKS_PER_SEC / 1000); clock() < end;)
		for (unsigned long i = 0; i < 200000; i++)
			sum += i;
}

__attribute__((noipa)) static void nap(long ms)
{
	nanosleep(&(struct timespec){ ms / 1000, ms % 1000 * 1000000 }, NULL);
	sum++;
}

__attribute__((noipa)) static void serve(long busy_ms, long nap_ms)
{
	compute(busy_ms);
	if (nap_ms)
		nap(nap_ms);
	sum++;
}

int main(int argc, char **argv)
{
	if (argc != 4)
		return 2;
	for (long rounds = atol(argv[1]), i = 0; !rounds || i < rounds; i++)
		serve(atol(argv[2]), atol(argv[3]));
	return 0;
}
