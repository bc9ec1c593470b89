/*
 * Threads that preempt each other on one CPU. Every value that one passes is made of its own number and the
 * round's, so a tracer that mixes two up shows it.
 *
 *   crowd ROUNDS STEP...
 *
 * Each thread prints its number and its tid.
 */
#include <fcntl.h>
#include <linux/io_uring.h>
#include <netinet/in.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/msg.h>
#include <sys/sdt.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "must.h"

#define THREADS 8
#define NAP_EVERY 25
#define NAP_US 1500
#define TEXT_SZ 200
#define PAGE_SZ ((long)getpagesize())
#define BLOCK_SZ 4096L
#define PAGES_AT 0x10000000L

struct member {
	long number;
	char text[TEXT_SZ + 1];
	int file, disk, udp, ring;
	struct io_uring_params ring_layout;
	char *ring_memory, *pages;
	struct io_uring_sqe *entry;
};

struct step {
	const char *name;
	void (*prepare)(struct member *member); /* may be NULL */
	void (*run)(struct member *member, long round);
	int chosen;
};

static long rounds;
static pthread_barrier_t start;
static volatile int finished;

static long stamp(const struct member *member, long round)
{
	return member->number * rounds + round;
}

static void open_file(struct member *member)
{
	member->file = (int)MUST(memfd_create(member->text + TEXT_SZ - 4, 0));
}

__attribute__((noipa)) static void call(struct member *member, long round)
{
	MUST(lseek(member->file, stamp(member, round), SEEK_SET));
	if (!access(member->text, F_OK))
		errx(1, "%s exists", member->text);
}

__attribute__((noipa)) long probed(long value, const char *text)
{
	DTRACE_PROBE2(crowd, hit, value, text);
	return 3 * value;
}

static void probe(struct member *member, long round)
{
	probed(stamp(member, round), member->text);
}

static void open_sockets(struct member *member)
{
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	socklen_t size = sizeof(address);

	member->udp = (int)MUST(socket(AF_INET, SOCK_DGRAM, 0));
	MUST(bind(member->udp, (struct sockaddr *)&address, size));
	MUST(getsockname(member->udp, (struct sockaddr *)&address, &size));
	MUST(connect(member->udp, (struct sockaddr *)&address, size));
}

static void talk(struct member *member, long round)
{
	char reply[TEXT_SZ];

	MUST(send(member->udp, member->text, 100 + member->number, 0));
	MUST(recv(member->udp, reply, sizeof(reply), 0));
}

static void make_queue(struct member *member, long round)
{
	MUST(msgctl((int)MUST(msgget(IPC_PRIVATE, 0600 | (int)member->number)), IPC_RMID, NULL));
}

static void take_signal(int signal)
{
}

static void send_signal(struct member *member, long round)
{
	MUST(tgkill(getpid(), gettid(), SIGUSR1));
}

static void start_child(struct member *member, long round)
{
	if (round % NAP_EVERY)
		return;
	pid_t child = (pid_t)MUST(fork());

	if (!child)
		_exit((int)member->number);
	MUST(waitpid(child, NULL, 0));
}

static void map_pages(struct member *member)
{
	void *pages = (void *)(PAGES_AT + stamp(member, 0) * PAGE_SZ);

	MUST(mmap(pages, rounds * PAGE_SZ, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1,
		  0));
	madvise(pages, rounds * PAGE_SZ, MADV_NOHUGEPAGE);
}

static void touch_page(struct member *member, long round)
{
	(void)*(volatile char *)(PAGES_AT + stamp(member, round) * PAGE_SZ);
}

/* With its page tables in place, so that a write allocates one page and no more. */
static void map_written_pages(struct member *member)
{
	size_t size = rounds * PAGE_SZ;

	member->pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	madvise(member->pages, size, MADV_NOHUGEPAGE);
	*member->pages = 1;
	MUST(madvise(member->pages, size, MADV_DONTNEED));
	MUST(madvise(member->pages, size, MADV_POPULATE_READ));
}

static void write_page(struct member *member, long round)
{
	getuid();
	*(volatile char *)(member->pages + round * PAGE_SZ) = 1;
	getgid();
}

static void listen_briefly(struct member *member, long round)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_addr.s_addr = htonl(INADDR_LOOPBACK + member->number) };
	int fd = (int)MUST(socket(AF_INET, SOCK_STREAM, 0));

	MUST(bind(fd, (struct sockaddr *)&address, sizeof(address)));
	MUST(listen(fd, 1));
	close(fd);
}

static void open_ring(struct member *member)
{
	member->ring = (int)MUST(syscall(SYS_io_uring_setup, 1, &member->ring_layout));
	member->ring_memory =
		mmap(NULL, PAGE_SZ, PROT_READ | PROT_WRITE, MAP_SHARED, member->ring, IORING_OFF_SQ_RING);
	member->entry = mmap(NULL, sizeof(*member->entry), PROT_READ | PROT_WRITE, MAP_SHARED, member->ring,
			     IORING_OFF_SQES);
}

static void submit(struct member *member, long round)
{
	*member->entry = (struct io_uring_sqe){ .opcode = IORING_OP_NOP, .user_data = stamp(member, round) };
	*(unsigned *)(member->ring_memory + member->ring_layout.sq_off.tail) = round + 1;
	MUST(syscall(SYS_io_uring_enter, member->ring, 1, 1, IORING_ENTER_GETEVENTS, NULL, 0));
	*(unsigned *)(member->ring_memory + member->ring_layout.cq_off.head) = round + 1;
}

static void open_disk(struct member *member)
{
	member->disk = (int)MUST(open("disk", O_RDONLY | O_DIRECT));
}

static void read_disk(struct member *member, long round)
{
	_Alignas(BLOCK_SZ) char block[BLOCK_SZ];

	MUST(pread(member->disk, block, sizeof(block), stamp(member, round) * BLOCK_SZ));
}

static struct step steps[] = {
	{ "call", open_file, call },	    { "probe", NULL, probe },
	{ "talk", open_sockets, talk },	    { "queue", NULL, make_queue },
	{ "signal", NULL, send_signal },    { "fork", NULL, start_child },
	{ "fault", map_pages, touch_page }, { "uring", open_ring, submit },
	{ "disk", open_disk, read_disk },   { "write", map_written_pages, write_page },
	{ "listen", NULL, listen_briefly }, { NULL },
};

static void *work(void *context)
{
	struct member *member = context;

	printf("%ld %d\n", member->number, gettid());
	memset(member->text, 'a' + (int)member->number, TEXT_SZ);
	for (const struct step *step = steps; step->name; step++)
		if (step->chosen && step->prepare)
			step->prepare(member);
	pthread_barrier_wait(&start);
	for (long round = 0; round < rounds; round++) {
		if (round % NAP_EVERY == 0)
			usleep(NAP_US);
		for (const struct step *step = steps; step->name; step++)
			if (step->chosen)
				step->run(member, round);
	}
	return NULL;
}

/* Each of its wake-ups takes the CPU from one of the others, wherever that is. */
static void *heckle(void *context)
{
	for (long naps = 0; naps < rounds * THREADS && !finished; naps++)
		usleep(NAP_US);
	return NULL;
}

static void choose(const char *name)
{
	struct step *step = steps;

	while (step->name && strcmp(step->name, name) != 0)
		step++;
	if (!step->name)
		errx(2, "there is no step %s", name);
	step->chosen = 1;
}

int main(int argc, char **argv)
{
	static struct member members[THREADS];
	pthread_t threads[THREADS], heckler;
	cpu_set_t one = { 0 };

	rounds = strtol(argv[1], NULL, 10);
	for (int i = 2; i < argc; i++)
		choose(argv[i]);
	CPU_SET(sched_getcpu(), &one);
	MUST(sched_setaffinity(0, sizeof(one), &one));
	(void)signal(SIGUSR1, take_signal);
	pthread_barrier_init(&start, NULL, THREADS);
	pthread_create(&heckler, NULL, heckle, NULL);
	for (long i = 0; i < THREADS; i++) {
		members[i].number = i;
		pthread_create(&threads[i], NULL, work, &members[i]);
	}
	for (long i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	finished = 1;
	pthread_join(heckler, NULL);
	return 0;
}
