/*
 * Opens a file that is there and one that is not, and then has many threads in one kernel function at once.
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#define THREADS 40

static int ends[2];
static _Atomic int started;

static void *reader(void *unused)
{
	char bytes[77];

	started++;
	return (void *)read(ends[0], bytes, sizeof(bytes));
}

int main(void)
{
	pthread_t threads[THREADS];
	char missing[] = "/no/such/file";

	printf("%d\n", open("/dev/null", O_RDONLY));
	if (open(missing, O_RDONLY) >= 0 || pipe(ends))
		return 1;
	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, reader, NULL);
	while (started < THREADS)
		usleep(10000);
	close(ends[1]);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
