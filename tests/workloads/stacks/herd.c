/*
 * herd THREADS KB: each thread waits under that much stack. It prints a line once they all wait. For each
 * line that it reads they all wake together, call lseek and wait again, and it prints another.
 */
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SPARE_SZ (64 << 10)

static pthread_barrier_t ready, go;
static size_t depth_sz;

__attribute__((noinline, noreturn)) static void graze(void)
{
	for (;;) {
		pthread_barrier_wait(&ready);
		pthread_barrier_wait(&go);
		lseek(-1, 0, SEEK_SET);
	}
}

__attribute__((noinline)) static void *descend(void *unused)
{
	char room[depth_sz + 1];

	memset(room, 1, sizeof(room));
	__asm__ volatile("" : : "r"(room) : "memory");
	graze();
}

int main(int argc, char **argv)
{
	unsigned count = argc == 3 ? strtoul(argv[1], NULL, 10) : 0;
	pthread_attr_t attributes;
	pthread_t thread;
	char line[16];

	if (!count)
		errx(2, "usage: herd THREADS KB");
	depth_sz = strtoul(argv[2], NULL, 10) << 10;
	pthread_barrier_init(&ready, NULL, count + 1);
	pthread_barrier_init(&go, NULL, count + 1);
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, depth_sz + SPARE_SZ);
	for (unsigned i = 0; i < count; i++)
		if (pthread_create(&thread, &attributes, descend, NULL))
			errx(1, "cannot start thread %u", i);
	for (;;) {
		pthread_barrier_wait(&ready);
		if (puts("waiting") < 0 || fflush(stdout) || !fgets(line, sizeof(line), stdin))
			return 0;
		pthread_barrier_wait(&go);
	}
}
