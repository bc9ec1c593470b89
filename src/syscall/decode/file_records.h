/* An open file, as the kernel side describes it. */
#pragma once

#include "bpf/records.h"

/* Each thread remembers this many fingerprints that it has described, and the user side does likewise. */
#define FILE_CACHE_SLOTS 256
#define FILE_SLOT(fingerprint) ((fingerprint) >> 1 & (FILE_CACHE_SLOTS - 1))
/* The descriptor's number picks the slot, so that two files in use never push each other out by chance. */
#define FILE_IN_SLOT(hash, fd) ((hash) << 9 | ((fd) & (FILE_CACHE_SLOTS - 1)) << 1 | 1)
#define FILE_NAMES_SZ 8192
/* Of a device's number, in the kernel's encoding. */
#define MINOR_BITS 20

enum {
	FILE_DELETED = 1,
	/* It has no place in any directory: the one name is its dentry's, or its namespace's. */
	FILE_PSEUDO = 2,
	FILE_CUT = 4,	 /* too deep: the names stop short of the root */
	FILE_SOCKET = 8, /* a struct socket_info follows the name */
};

/* Names follow, leaf first, each with a NUL. */
struct file_info {
	__u64 inode;
	__u32 magic;  /* of the file system */
	__u32 device; /* that a device file stands for, in the kernel's encoding */
	__u16 mode;
	__u16 flags;
	__u32 names_sz;
};

#define UNIX_PATH_SZ 108

struct socket_info {
	__u16 family, protocol;
	__u16 local_port, remote_port; /* in host order */
	__u8 local[16], remote[16];
	__u64 peer_inode;
	__u32 port_id; /* netlink's */
	__u32 path_sz;
	char path[UNIX_PATH_SZ + 4];
};
