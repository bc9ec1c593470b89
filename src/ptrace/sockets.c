/*
 * A copy of the descriptor answers in microseconds. But a container's seccomp filter usually refuses
 * pidfd_getfd, and it reaches only the first thread's descriptors. The kernel's tables are searched then.
 */
#include "ptrace/sockets.h"

#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/pidfd.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>
#include <linux/unix_diag.h>

#include "base/cursor.h"
#include "base/proc.h"

/* Each table below has a socket's inode in its last column of these. */
#define COLUMN_COUNT 10
#define HEX_WORD_SZ 8

static const struct socket_table {
	const char *protocol, *file;
	u16 family;
	bool is_cached;
} tables[] = {
	{ "TCP", "tcp", AF_INET, .is_cached = true },
	{ "TCPv6", "tcp6", AF_INET6, .is_cached = true },
	{ "UDP", "udp", AF_INET },
	{ "UDPv6", "udp6", AF_INET6 },
	{ "NETLINK", "netlink", AF_NETLINK },
};

union socket_address {
	struct sockaddr any;
	struct sockaddr_in inet;
	struct sockaddr_in6 inet6;
	struct sockaddr_un local;
	struct sockaddr_nl netlink;
	struct sockaddr_storage room;
};

static u16 take_endpoint(u8 *to, const union socket_address *address)
{
	if (address->any.sa_family == AF_INET6)
		memcpy(to, &address->inet6.sin6_addr, sizeof(address->inet6.sin6_addr));
	else
		memcpy(to, &address->inet.sin_addr, sizeof(address->inet.sin_addr));
	return ntohs(address->inet.sin_port);
}

static void read_endpoints(struct socket_info *info, int fd)
{
	union socket_address address = { 0 };
	socklen_t size = sizeof(address), protocol_sz = sizeof(int);
	int protocol = 0;

	if (getsockname(fd, &address.any, &size))
		return;
	info->family = address.any.sa_family;
	if (info->family == AF_INET || info->family == AF_INET6) {
		info->local_port = take_endpoint(info->local, &address);
		/* Unlike getpeername(), this answers while the socket is connecting, and after a reset. */
		if (!getsockopt(fd, SOL_SOCKET, SO_PEERNAME, &address, &size))
			info->remote_port = take_endpoint(info->remote, &address);
	} else if (info->family == AF_UNIX) {
		info->path_sz = MIN(size - sizeof(sa_family_t), UNIX_PATH_SZ);
		memcpy(info->path, address.local.sun_path, info->path_sz);
	} else if (info->family == AF_NETLINK) {
		getsockopt(fd, SOL_SOCKET, SO_PROTOCOL, &protocol, &protocol_sz);
		info->protocol = (u16)protocol;
		info->port_id = address.netlink.nl_pid;
	}
}

static bool ask_copy(struct socket_info *info, const struct task_socket *socket)
{
	int process = pidfd_open(socket->pid, 0),
	    copy = process < 0 ? -1 : pidfd_getfd(process, socket->fd, 0);
	struct stat st;
	bool is_same = copy >= 0 && !fstat(copy, &st) && S_ISSOCK(st.st_mode) && st.st_ino == socket->inode;

	if (is_same)
		read_endpoints(info, copy);
	if (copy >= 0)
		close(copy);
	if (process >= 0)
		close(process);
	return is_same;
}

static void read_unix_attributes(struct socket_info *info, struct cursor cur)
{
	while (cursor_left(&cur) >= sizeof(struct rtattr)) {
		size_t whole_sz = cursor_u16(&cur), size = whole_sz - MIN(whole_sz, sizeof(struct rtattr));
		u16 type = cursor_u16(&cur);
		struct cursor value = cursor_take(&cur, RTA_ALIGN(size));

		if (type == UNIX_DIAG_PEER) {
			info->peer_inode = cursor_u32(&value);
		} else if (type == UNIX_DIAG_NAME && cursor_left(&value)) {
			info->path_sz = MIN(size, UNIX_PATH_SZ);
			memcpy(info->path, value.at, info->path_sz);
		}
	}
}

/* Nothing else tells a Unix socket's peer. It finds none in another network namespace. */
static void ask_unix_diag(struct socket_info *info, u64 inode)
{
	struct {
		struct nlmsghdr head;
		struct unix_diag_req body;
	} request = {
		.head = { .nlmsg_len = sizeof(request),
			  .nlmsg_type = SOCK_DIAG_BY_FAMILY,
			  .nlmsg_flags = NLM_F_REQUEST },
		.body = { .sdiag_family = AF_UNIX,
			  .udiag_ino = (u32)inode,
			  .udiag_show = UDIAG_SHOW_PEER | UDIAG_SHOW_NAME,
			  .udiag_cookie = { UINT32_MAX, UINT32_MAX } },
	};
	struct {
		struct nlmsghdr head;
		struct unix_diag_msg body;
		char attributes[256];
	} reply;
	int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);

	info->family = AF_UNIX;
	if (fd < 0)
		return;
	ssize_t size = send(fd, &request, sizeof(request), 0) > 0
			       ? recv(fd, &reply, sizeof(reply), MSG_DONTWAIT)
			       : 0;
	ssize_t attributes_sz = size - (ssize_t)offsetof(typeof(reply), attributes);

	close(fd);
	if (attributes_sz > 0 && reply.head.nlmsg_type == SOCK_DIAG_BY_FAMILY)
		read_unix_attributes(info, cursor_over(reply.attributes, (size_t)attributes_sz));
}

/* "0100007F:1F90": the address as words of this machine, and the port. */
static u16 parse_endpoint(u8 address[sizeof(struct in6_addr)], const char *text)
{
	size_t digit_count = strcspn(text, ":");

	for (size_t i = 0; i < MIN(digit_count / HEX_WORD_SZ, sizeof(struct in6_addr) / sizeof(u32)); i++) {
		char digits[HEX_WORD_SZ + 1] = "";

		memcpy(digits, text + i * HEX_WORD_SZ, HEX_WORD_SZ);
		u32 word = (u32)strtoul(digits, NULL, 16);

		memcpy(address + i * sizeof(word), &word, sizeof(word));
	}
	return text[digit_count] ? (u16)strtoul(text + digit_count + 1, NULL, 16) : 0;
}

/* Returns its inode, or 0 for the heading and for a connection that has no socket. */
static u64 parse_row(struct socket_info *info, u16 family, char *line)
{
	char *columns[COLUMN_COUNT];

	*info = (struct socket_info){ .family = family };
	for (size_t i = 0; i < COLUMN_COUNT; i++)
		if (!(columns[i] = strtok_r(line, " ", &line)))
			return 0;
	if (family == AF_NETLINK) {
		info->protocol = (u16)strtoul(columns[1], NULL, 10);
		info->port_id = (u32)strtoul(columns[2], NULL, 10);
	} else {
		info->local_port = parse_endpoint(info->local, columns[1]);
		info->remote_port = parse_endpoint(info->remote, columns[2]);
	}
	return strtoull(columns[COLUMN_COUNT - 1], NULL, 10);
}

static void search_table(struct socket_info *info, struct socket_cache *cache,
			 const struct task_socket *socket, const struct socket_table *table)
{
	FILE *file = fopen(proc_path(socket->tid, "net/%s", table->file).text, "re");
	struct socket_info row;
	char line[256];

	if (!file)
		return;
	while (fgets(line, sizeof(line), file)) {
		u64 inode = parse_row(&row, table->family, line);

		if (table->is_cached && inode && row.remote_port && !map_get(&cache->by_inode, inode))
			map_put(&cache->by_inode, inode, memcpy(NEW(struct socket_info), &row, sizeof(row)));
		if (inode == socket->inode) {
			*info = row;
			break;
		}
	}
	(void)fclose(file);
}

void socket_describe(struct socket_info *info, struct socket_cache *cache, const struct task_socket *socket,
		     const char *protocol)
{
	const struct socket_info *cached = map_get(&cache->by_inode, socket->inode);

	if (cached)
		*info = *cached;
	else if (!ask_copy(info, socket))
		for (size_t i = 0; i < COUNT_OF(tables); i++)
			if (!strcmp(protocol, tables[i].protocol))
				search_table(info, cache, socket, &tables[i]);
	if (!strncmp(protocol, "UNIX", strlen("UNIX")))
		ask_unix_diag(info, socket->inode);
}

void socket_cache_clear(struct socket_cache *cache)
{
	map_free(&cache->by_inode, free);
}
