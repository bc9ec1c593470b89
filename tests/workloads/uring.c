/*
 * Works through io_uring; each operation's user_data is its number, from 1.
 *
 *   uring [sqpoll]    on a file
 *   uring serve       prints a port, and answers each byte of one connection after as many milliseconds
 */
#include <fcntl.h>
#include <linux/io_uring.h>
#include <netinet/in.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "must.h"

static struct io_uring_params parameters;
static struct io_uring_sqe *entries;
static char *shared;
static int ring;

static unsigned *word(unsigned offset)
{
	return (unsigned *)(shared + offset);
}

static int submit(struct io_uring_sqe entry, unsigned wait)
{
	unsigned number = *word(parameters.sq_off.tail), mask = parameters.sq_entries - 1;
	struct io_uring_cqe *completions = (struct io_uring_cqe *)word(parameters.cq_off.cqes);

	/* Entries are used from the last to the first, so a tracer must follow the ring's indexes. */
	entry.user_data = number + 1;
	entries[mask - (number & mask)] = entry;
	word(parameters.sq_off.array)[number & mask] = mask - (number & mask);
	__atomic_store_n(word(parameters.sq_off.tail), number + 1, __ATOMIC_RELEASE);
	MUST(syscall(SYS_io_uring_enter, ring, 1, wait, IORING_ENTER_GETEVENTS | IORING_ENTER_SQ_WAKEUP, NULL,
		     0));
	return wait ? completions[(*word(parameters.cq_off.head))++ % parameters.cq_entries].res : 0;
}

static int serve(void)
{
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	int listener = (int)MUST(socket(AF_INET, SOCK_STREAM, 0));
	unsigned char ms = 0;

	MUST(bind(listener, (struct sockaddr *)&address, sizeof(address)));
	MUST(listen(listener, 1));
	MUST(getsockname(listener, (struct sockaddr *)&address, &(socklen_t){ sizeof(address) }));
	printf("%d\n", ntohs(address.sin_port));
	(void)fflush(stdout);
	int peer = submit((struct io_uring_sqe){ IORING_OP_ACCEPT, .fd = listener }, 1);

	while (submit((struct io_uring_sqe){ IORING_OP_RECV, .fd = peer, .addr = (uintptr_t)&ms, .len = 1 },
		      1) > 0) {
		usleep(ms * 1000);
		submit((struct io_uring_sqe){ IORING_OP_SEND, .fd = peer, .addr = (uintptr_t)&ms, .len = 1 },
		       1);
	}
	return 0;
}

int main(int argc, char **argv)
{
	char path[] = "data", missing[] = "missing", text[] = "hello";
	int ends[2];

	bool serves = argc > 1 && !strcmp(argv[1], "serve");

	parameters.flags = argc > 1 && !serves ? IORING_SETUP_SQPOLL : 0;
	ring = (int)MUST(syscall(SYS_io_uring_setup, 8, &parameters));
	shared = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, ring, IORING_OFF_SQ_RING);
	entries = mmap(NULL, 8 * sizeof(*entries), PROT_READ | PROT_WRITE, MAP_SHARED, ring, IORING_OFF_SQES);
	if (serves)
		return serve();
	int fd = submit((struct io_uring_sqe){ IORING_OP_OPENAT, .fd = AT_FDCWD, .addr = (uintptr_t)path,
					       .len = 0600, .open_flags = O_CREAT | O_RDWR },
			1);

	submit((struct io_uring_sqe){ IORING_OP_WRITE, .fd = fd, .off = 7, .addr = (uintptr_t)text,
				      .len = 5 },
	       1);
	MUST(syscall(SYS_io_uring_register, ring, IORING_REGISTER_FILES, &fd, 1));
	submit((struct io_uring_sqe){ IORING_OP_READ, IOSQE_FIXED_FILE, .off = 9, .addr = (uintptr_t)text,
				      .len = 5 },
	       1);
	submit((struct io_uring_sqe){ IORING_OP_FSYNC, IOSQE_ASYNC, .fd = fd }, 1);
	submit((struct io_uring_sqe){ IORING_OP_CLOSE, .fd = fd }, 1);
	submit((struct io_uring_sqe){ IORING_OP_OPENAT, .fd = AT_FDCWD, .addr = (uintptr_t)missing }, 1);
	submit((struct io_uring_sqe){ IORING_OP_NOP }, 1);
	MUST(pipe(ends));
	submit((struct io_uring_sqe){ IORING_OP_READ, .fd = ends[0], .addr = (uintptr_t)text, .len = 5 }, 0);
	submit((struct io_uring_sqe){ IORING_OP_NOP }, 1);
	return 0;
}
