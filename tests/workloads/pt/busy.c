/* For perf record: two threads and a child that take turns at computing, calling the kernel and waiting. */
#include <pthread.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define ROUNDS 10

static volatile long sink;
static int there[2], back[2];

static __attribute__((noinline)) void inner(void)
{
	volatile long count = 0;

	while (count < 1000000)
		count++;
}

static __attribute__((noinline)) void outer(void)
{
	inner();
	for (int i = 0; i < 2000; i++)
		sink = getppid();
}

static void *serve(void *unused)
{
	pthread_setname_np(pthread_self(), "server");
	for (char byte; read(there[0], &byte, 1) == 1;) {
		outer();
		nanosleep(&(struct timespec){ 0, 5000000 }, NULL);
		sink = write(back[1], &byte, 1);
	}
	return NULL;
}

int main(void)
{
	pthread_t server;
	char byte = 0;

	if (!fork()) {
		outer();
		return 0;
	}
	if (pipe(there) || pipe(back) || pthread_create(&server, NULL, serve, NULL))
		return 1;
	for (int i = 0; i < ROUNDS; i++) {
		outer();
		sink = write(there[1], &byte, 1);
		sink = read(back[0], &byte, 1);
	}
	close(there[1]);
	return pthread_join(server, NULL) || wait(NULL) < 0;
}
