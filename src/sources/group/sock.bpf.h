/* Sockets, and the calls that make and use them. */
#pragma once

#include "bpf/hook.bpf.h"
#include "sources/group/group.bpf.h"
#include "sources/group/roles.bpf.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct in6_addr {
	__u32 words[4];
};

typedef struct {
	struct net *net;
} possible_net_t;

struct sock_common {
	__u32 skc_daddr, skc_rcv_saddr;
	__u16 skc_dport, skc_num, skc_family;
	unsigned char skc_state;
	possible_net_t skc_net;
	struct in6_addr skc_v6_daddr, skc_v6_rcv_saddr;
};

struct sock {
	struct sock_common __sk_common;
	__u16 sk_type, sk_protocol;
};

struct socket {
	struct sock *sk;
};

#pragma clang attribute pop

#define S_IFMT 0170000
#define S_IFSOCK 0140000

/* NULL if it is no socket. A socket's node in a directory can be opened too, but then has no private data. */
static __always_inline struct sock *sock_of_file(struct file *file)
{
	__u64 dentry = PEEK(struct file, file, f_path.dentry), inode = PEEK(struct dentry, dentry, d_inode);

	if ((PEEK(struct inode, inode, i_mode) & S_IFMT) != S_IFSOCK)
		return NULL;
	__u64 socket = PEEK(struct file, file, private_data);

	return (struct sock *)PEEK(struct socket, socket, sk);
}

static __always_inline struct sock *sock_of_fd(struct task_struct *task, __u32 fd)
{
	__u64 files = PEEK(struct task_struct, task, files), table = PEEK(struct files_struct, files, fdt);

	if (fd >= PEEK(struct fdtable, table, max_fds))
		return NULL;
	return sock_of_file((void *)peek_word(PEEK(struct fdtable, table, fd) + fd * sizeof(void *)));
}
