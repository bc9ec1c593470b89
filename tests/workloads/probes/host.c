/* probe-host LIBRARY STEP...: loads libgc.so with dlopen, and fires its probes as each step says. */
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PAGE sysconf(_SC_PAGESIZE)
#define THREADS 32

static void *library;
static void (*work)(void), (*text)(const char *, const char *, long);

static void *find(const char *name)
{
	void *found = dlsym(library, name);

	if (!found)
		errx(1, "%s", dlerror());
	return found;
}

static int is_mapped(const void *address)
{
	int fd = open("/proc/self/pagemap", O_RDONLY);
	unsigned long entry;

	if (pread(fd, &entry, sizeof(entry), (long)address / PAGE * 8) != sizeof(entry))
		err(1, "pagemap");
	close(fd);
	return (int)(entry >> 63);
}

static char *pages(long count)
{
	return mmap(NULL, count * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/* abc...zabc... */
static char *letters(char *at, long size)
{
	for (long i = 0; i < size; i++)
		at[i] = (char)('a' + i % 26);
	return at;
}

static void fire_texts(void)
{
	static const long sizes[] = { 0,   1,	63,   64,   65,	  192,	 193,  448,
				      449, 513, 4095, 4096, 4097, 65536, 65537 };
	char *edge = pages(2) + PAGE;
	int fd = memfd_create("cold", 0);

	for (size_t i = 0; i < sizeof(sizes) / sizeof(*sizes); i++)
		text("sized", letters(pages(20) + PAGE - 7, sizes[i]), sizes[i]);
	if (write(fd, letters(pages(3), 3000), 3 * PAGE) < 0)
		err(1, "write");
	text("file", mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, fd, 0), 3000);
	munmap(edge, PAGE);
	text("unterminated", letters(edge - 10, 10), 10);
	edge[-1] = '\0';
	text("at the edge", edge - 10, 9);
	text("unmapped", edge, 5);
	text("null", NULL, 5);
	text("negative", "abc", -1);
	text("binary", "a\0\xff\n", 4);
}

static void fire_swapped(void)
{
	char *at = letters(pages(2) + PAGE - 100, 400);

	madvise(at + 100 - PAGE, 2 * PAGE, MADV_PAGEOUT);
	printf("mapped %d\n", is_mapped(at) + is_mapped(at + 399));
	text("swapped", at, 400);
}

static void *fire_many(void *label)
{
	for (int i = 0; i < 100; i++)
		text(label, label, (long)strlen(label));
	return NULL;
}

static void fire_in_threads(void)
{
	static char labels[THREADS][300];
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, fire_many, memset(labels[i], 'A' + i, 200 + i));
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
}

static void fire_in_children(char **argv)
{
	for (int i = 0; i < 2; i++) {
		if (!fork()) {
			work();
			if (i)
				execl(argv[0], argv[0], argv[1], "1", NULL);
			_exit(0);
		}
		wait(NULL);
	}
}

/* Prints the nanoseconds that each took. */
static void fire_timed(long count)
{
	struct timespec start, end;

	clock_gettime(CLOCK_MONOTONIC, &start);
	for (long i = 0; i < count; i++)
		work();
	clock_gettime(CLOCK_MONOTONIC, &end);
	printf("%.1f\n", (1e9 * (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec)) /
				 (double)count);
}

/* A tracer raises the semaphore a little before it is ready. */
static void await_tracer(void)
{
	int (*is_traced)(void) = find("gc_is_traced");

	for (int i = 0; i < 3000 && !is_traced(); i++)
		usleep(10000);
	usleep(300000);
}

/* For each line of input: fires once, and says whether it is traced. */
static void serve(void)
{
	int (*is_traced)(void) = find("gc_is_traced");

	do {
		work();
		printf("%d\n", is_traced());
	} while (getchar() != EOF);
}

int main(int argc, char **argv)
{
	(void)setvbuf(stdout, NULL, _IOLBF, 0);
	if (argc < 2 || !(library = dlopen(argv[1], RTLD_NOW)))
		errx(1, "%s", argc < 2 ? "name the library" : dlerror());
	const char *name = ((const char *(*)(void))find("gc_name"))();

	work = find("gc_work");
	text = find("gc_text");
	for (char **step = argv + 2; *step; step++) {
		if (!strcmp(*step, "cold")) {
			printf("mapped %d\n", is_mapped(name) + is_mapped(name + 399));
			work();
		} else if (!strcmp(*step, "touch")) {
			printf("%.400s\n", name);
		} else if (!strcmp(*step, "texts")) {
			fire_texts();
		} else if (!strcmp(*step, "swapped")) {
			fire_swapped();
		} else if (!strcmp(*step, "threads")) {
			fire_in_threads();
		} else if (!strcmp(*step, "children")) {
			fire_in_children(argv);
		} else if (!strcmp(*step, "phases")) {
			((void (*)(long))find("gc_phases"))(-2);
		} else if (!strcmp(*step, "await")) {
			await_tracer();
		} else if (!strcmp(*step, "serve")) {
			serve();
		} else {
			fire_timed(strtol(*step, NULL, 10));
		}
	}
	return 0;
}
