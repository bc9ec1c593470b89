/*
 * The load of scripts/soak. It prints lines of an event's name and how often it made that happen.
 *
 *   churn DEVICE SECONDS   three processes fork, write to a block device and talk over loopback
 *   churn COUNT            makes and removes that many message queues
 */
#include <fcntl.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/msg.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "must.h"

#define BLOCK_SZ 4096
#define BLOCKS 1024
#define FORKS_AN_EXEC 8
#define DATAGRAMS 32L

static const char *device;
static time_t end;

static void make_queue(void)
{
	MUST(msgctl(MUST(msgget(IPC_PRIVATE, 0600)), IPC_RMID, NULL));
}

static int flood(long count)
{
	for (long i = 0; i < count; i++)
		make_queue();
	printf("ipc:msg_create %ld\n", count);
	return 0;
}

static void churn_processes(void)
{
	long rounds = 0;

	for (; time(NULL) < end; rounds++) {
		if (!MUST(fork())) {
			make_queue();
			if (rounds % FORKS_AN_EXEC == 0)
				MUST(execl("/bin/true", "true", NULL));
			_exit(0);
		}
		int status;

		MUST(wait(&status));
		if (status)
			errx(1, "a child failed");
	}
	printf("process:fork %ld\nipc:msg_create %ld\n", rounds, rounds);
}

static void churn_blocks(void)
{
	static _Alignas(BLOCK_SZ) char block[BLOCK_SZ];
	int fd = MUST(open(device, O_RDWR | O_DIRECT));
	long rounds = 0;

	for (; time(NULL) < end; rounds++) {
		MUST(pwrite(fd, block, BLOCK_SZ, rounds % BLOCKS * BLOCK_SZ));
		MUST(pread(fd, block, BLOCK_SZ, rounds % BLOCKS * BLOCK_SZ));
	}
	printf("block:io %ld\nsyscall:pwrite64 %ld\n", 2 * rounds, rounds);
}

static int bound(int type, struct sockaddr_in *address)
{
	int fd = MUST(socket(AF_INET, type, 0));

	*address = (struct sockaddr_in){ AF_INET, 0, { htonl(INADDR_LOOPBACK) } };
	MUST(bind(fd, address, sizeof(*address)));
	MUST(getsockname(fd, address, &(socklen_t){ sizeof(*address) }));
	return fd;
}

static void pass_byte(int from, int to)
{
	char byte = 'x';

	MUST(send(from, &byte, 1, 0));
	MUST(recv(to, &byte, 1, 0));
}

static void churn_sockets(void)
{
	struct sockaddr_in tcp, udp;
	int listener = bound(SOCK_STREAM, &tcp), echo = bound(SOCK_DGRAM, &udp);
	long rounds = 0;

	MUST(listen(listener, 1));
	MUST(connect(echo, &udp, sizeof(udp)));
	for (; time(NULL) < end; rounds++) {
		int client = MUST(socket(AF_INET, SOCK_STREAM, 0));

		MUST(connect(client, &tcp, sizeof(tcp)));
		int server = MUST(accept(listener, NULL, NULL));

		pass_byte(client, server);
		close(client);
		close(server);
		for (int i = 0; i < DATAGRAMS; i++)
			pass_byte(echo, echo);
	}
	long messages = rounds * (DATAGRAMS + 1);

	printf("socket:create %ld\nsocket:send %ld\nsocket:receive %ld\n", rounds + 2, messages, messages);
}

int main(int argc, char **argv)
{
	void (*const loads[])(void) = { churn_processes, churn_blocks, churn_sockets };
	int status, failed = 0;

	if (argc == 2)
		return flood(strtol(argv[1], NULL, 10));
	if (argc != 3)
		errx(2, "usage: churn DEVICE SECONDS, or churn COUNT");
	device = argv[1];
	end = time(NULL) + strtol(argv[2], NULL, 10);
	for (size_t i = 0; i < sizeof(loads) / sizeof(*loads); i++) {
		if (!MUST(fork())) {
			loads[i]();
			return 0;
		}
	}
	while (wait(&status) > 0)
		failed |= status;
	return !!failed;
}
