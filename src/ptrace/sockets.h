/* Finds the endpoints of a stopped task's socket. */
#pragma once

#include "base/map.h"
#include "syscall/decode/file_records.h"

/* TCP connections that have been read from /proc, which is slow. Starts out zeroed. */
struct socket_cache {
	struct map by_inode;
	/* No endpoint is wanted, but a netlink socket's protocol tells what its bytes mean. */
	bool only_netlink;
};

struct task_socket {
	s32 pid, tid;
	int fd;
	u64 inode;
	const char *link; /* its path in /proc */
};

/*
 * `info` starts out zeroed, and what cannot be learnt stays so. `protocol` is the kernel's name, as "TCPv6".
 */
void socket_describe(struct socket_info *info, struct socket_cache *cache, const struct task_socket *socket,
		     const char *protocol);
/* Call it now and then, since a socket can be connected anew. */
void socket_cache_clear(struct socket_cache *cache);
