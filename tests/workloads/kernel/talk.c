/* Steps for packets, sockets and SysV IPC, each in a namespace of its own. */
#include <arpa/inet.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/uio.h>

#include "provoke.h"

#define PORT 7001
#define KEY 0x6b74

static char bytes[1000];

static void enter_own_network(void)
{
	MUST(unshare(CLONE_NEWNET));
	int fd = MUST(socket(AF_UNIX, SOCK_SEQPACKET, 0));

	MUST(ioctl(fd, SIOCSIFFLAGS, &(struct ifreq){ .ifr_name = "lo", .ifr_flags = IFF_UP }));
	close(fd);
}

void step_udp(const char *argument)
{
	struct sockaddr_in address = { AF_INET, htons(PORT), { htonl(INADDR_LOOPBACK) } };

	enter_own_network();
	int server = MUST(socket(AF_INET, SOCK_DGRAM, 0));

	MUST(bind(server, (struct sockaddr *)&address, sizeof(address)));
	pid_t child = MUST(fork());

	if (!child) {
		for (int i = 0; i < ROUNDS; i++)
			MUST(recv(server, bytes, sizeof(bytes), 0));
		_exit(0);
	}
	tell("receiver", child);
	int client = MUST(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));

	for (int i = 0; i < ROUNDS; i++) {
		await_sleep(child);
		MUST(sendto(client, bytes, 701 + i, 0, (struct sockaddr *)&address, sizeof(address)));
	}
	wait(NULL);
}

/* `version` is "4" or "6". */
void step_tcp(const char *version)
{
	union {
		struct sockaddr any;
		struct sockaddr_in v4;
		struct sockaddr_in6 v6;
	} address = { .v6 = { AF_INET6, htons(PORT + *version - '0'), 0, IN6ADDR_LOOPBACK_INIT } };
	socklen_t size = sizeof(address);

	if (*version == '4')
		address.v4 =
			(struct sockaddr_in){ AF_INET, address.v6.sin6_port, { htonl(INADDR_LOOPBACK) } };
	enter_own_network();
	int listener = MUST(socket(address.any.sa_family, SOCK_STREAM, 0));
	int client = MUST(socket(address.any.sa_family, SOCK_STREAM, 0));

	MUST(bind(listener, &address.any, size));
	MUST(listen(listener, 1));
	MUST(connect(client, &address.any, size));
	int server = MUST(accept(listener, &address.any, &size));

	tell("client_port", ntohs(address.v4.sin_port));
	MUST(write(client, bytes, 300));
	MUST(read(server, bytes, sizeof(bytes)));
	MUST(shutdown(client, SHUT_WR));
	MUST(read(server, bytes, sizeof(bytes)));
	close(server);
	MUST(read(client, bytes, sizeof(bytes)));
	close(listener);
}

/* Sends 1 to 6 bytes, each time by another call. */
void step_unix(const char *argument)
{
	struct iovec parts[] = { { bytes, 3 }, { bytes, 4 }, { bytes, 5 }, { bytes, 6 } },
		     room = { bytes, 100 };
	struct mmsghdr out[] = { { { .msg_iov = parts + 2, 1 } }, { { .msg_iov = parts + 3, 1 } } };
	struct mmsghdr in[] = { { { .msg_iov = &room, 1 } }, { { .msg_iov = &room, 1 } } };
	int ends[2];

	MUST(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends));
	tell("fd", ends[0]);
	tell("fd", ends[1]);
	MUST(write(ends[0], bytes, 1));
	MUST(send(ends[0], bytes, 2, 0));
	MUST(writev(ends[0], parts, 1));
	MUST(sendmsg(ends[0], &(struct msghdr){ .msg_iov = parts + 1, 1 }, 0));
	MUST(sendmmsg(ends[0], out, 2, 0));
	MUST(read(ends[1], bytes, 100));
	MUST(recv(ends[1], bytes, 100, 0));
	MUST(readv(ends[1], &room, 1));
	MUST(recvmsg(ends[1], &in->msg_hdr, 0));
	MUST(recvmmsg(ends[1], in, 2, 0, NULL));
	if (recv(ends[1], bytes, 100, MSG_DONTWAIT) != -1)
		errx(1, "a message too many");
}

/* Each object is asked for three times, and made once. */
void step_ipc(const char *argument)
{
	MUST(unshare(CLONE_NEWIPC));
	tell("queue", MUST(msgget(IPC_PRIVATE, 0640)));
	for (int i = 0; i < 3; i++) {
		int flags = i < 2 ? IPC_CREAT | 0600 : 0;
		long queue = MUST(msgget(KEY, flags)), set = MUST(semget(KEY, 3, flags));
		long segment = MUST(shmget(KEY, 8192, i ? flags : flags | IPC_EXCL));

		if (i)
			continue;
		tell("queue", queue);
		tell("set", set);
		tell("segment", segment);
	}
}
