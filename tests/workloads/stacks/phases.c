/*
 * A program whose every phase costs what it is told to, for planting a regression.
 *
 *   phases PARSE_MS HASH_MS SLEEP_MS PAGES
 */
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../must.h"
#include "burn.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

APART static void parse(long ms)
{
	burn(ms);
}

APART static void hash(long ms)
{
	burn(ms);
}

APART static void *take_turn(void *unused)
{
	pthread_mutex_lock(&lock);
	pthread_mutex_unlock(&lock);
	return NULL;
}

/* Sleeps with a lock for which another thread waits. */
APART static void back_off(long ms)
{
	pthread_t other;

	pthread_mutex_lock(&lock);
	MUST(-pthread_create(&other, NULL, take_turn, NULL));
	usleep((useconds_t)ms * 1000);
	pthread_mutex_unlock(&lock);
	pthread_join(other, NULL);
}

APART static char *reserve(size_t size)
{
	char *memory =
		(char *)MUST(mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));

	/* A kernel without huge pages refuses this, and has no need of it. */
	(void)madvise(memory, size, MADV_NOHUGEPAGE);
	return memory;
}

APART static void fill(volatile char *memory, long pages, long page_sz)
{
	for (long page = 0; page < pages; page++)
		memory[page * page_sz] = 1; /* the first touch */
}

int main(int argc, char **argv)
{
	if (argc != 5)
		return 2;
	long pages = strtol(argv[4], NULL, 10), page_sz = sysconf(_SC_PAGESIZE);

	parse(strtol(argv[1], NULL, 10));
	hash(strtol(argv[2], NULL, 10));
	back_off(strtol(argv[3], NULL, 10));
	fill(reserve((size_t)((pages + 1) * page_sz)), pages, page_sz);
	return 0;
}
