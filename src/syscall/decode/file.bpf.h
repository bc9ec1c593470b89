/*
 * Describes an open file as it is now. file_fingerprint() is cheap and changes whenever the description
 * would; file_describe() is for when the reader has not seen that fingerprint.
 */
#pragma once

#include "bpf/common.bpf.h"

#include "syscall/decode/file_records.h"

#define PIPEFS_MAGIC 0x50495045
#define SOCKFS_MAGIC 0x534f434b
#define NSFS_MAGIC 0x6e736673
#define AF_UNIX 1
#define AF_INET 2
#define AF_INET6 10
#define AF_NETLINK 16

#define AT_FDCWD (-100)

#define NAME_SZ 256
#define SHORT_NAME_SZ 24 /* a dentry has room for more in itself */
#define PATH_STEPS_MAX 4096
#define STEPS_A_TURN 6

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct proc_ns_operations {
	const char *name;
};

struct ns_common {
	const struct proc_ns_operations *ops;
};

struct sock_common {
	__u32 skc_daddr, skc_rcv_saddr;
	__u16 skc_dport, skc_num;
	unsigned short skc_family;
	struct in6_addr {
	} skc_v6_daddr, skc_v6_rcv_saddr;
};

struct socket {
	struct file *file;
	struct sock *sk;
};

struct sock {
	struct sock_common __sk_common;
	__u16 sk_protocol;
	struct socket *sk_socket;
};

struct unix_address {
	int len;
	struct sockaddr_un {
		char sun_path[UNIX_PATH_SZ];
	} name[1];
};

struct unix_sock {
	struct unix_address *addr;
	struct sock *peer;
};

struct netlink_sock {
	__u32 portid;
};

#pragma clang attribute pop

/*
 * Working space, which must lie in a map's value. The caller sets `dentry` and `mount`, or calls file_set().
 */
struct file_work {
	__u64 dentry, mount, socket;
	__u64 hash;
	__u64 at_dentry, at_mount;
	__u32 naming, reached_root;
	__u32 described_sz, padding;
	struct socket_info endpoints;
	/* A caller may put its own header here, and send it with what follows. */
	char header[96];
	struct file_info info;
	char names[FILE_NAMES_SZ + NAME_SZ + sizeof(struct socket_info)];
};

static __always_inline void file_set_path(struct file_work *work, __u64 dentry, __u64 vfsmount)
{
	work->dentry = dentry;
	work->mount = vfsmount - bpf_core_field_offset(struct mount, mnt);
}

static __always_inline void file_set(struct file_work *work, __u64 file)
{
	file_set_path(work, PEEK(struct file, file, f_path.dentry), PEEK(struct file, file, f_path.mnt));
	work->socket = PEEK(struct file, file, private_data);
}

/* False if the task has no such descriptor open. */
static __always_inline bool file_set_fd(struct file_work *work, __u64 task, int fd)
{
	if (fd == AT_FDCWD) {
		__u64 fs = PEEK(struct task_struct, task, fs);

		file_set_path(work, PEEK(struct fs_struct, fs, pwd.dentry),
			      PEEK(struct fs_struct, fs, pwd.mnt));
		return fs;
	}
	__u64 files = PEEK(struct task_struct, task, files);
	__u64 table = PEEK(struct files_struct, files, fdt);

	if ((__u32)fd >= PEEK(struct fdtable, table, max_fds))
		return false;
	__u64 file = peek_word(PEEK(struct fdtable, table, fd) + (__u32)fd * sizeof(void *));

	if (file)
		file_set(work, file);
	return file;
}

static __always_inline bool add_name(struct file_work *work, __u64 name)
{
	__u64 used = work->info.names_sz;
	long size;

	if (used >= FILE_NAMES_SZ)
		return false;
	size = bpf_probe_read_kernel_str(&work->names[used], NAME_SZ, (void *)name);
	work->info.names_sz = used + (size > 0 ? size : 0);
	return size > 0;
}

/*
 * Goes a few steps towards the root, as the kernel's d_path() would for ktape, and within one mount. A turn
 * of bpf_loop costs more than a step, so each takes several.
 */
static long walk_up(__u32 index, struct file_work **context)
{
	struct file_work *work = *context;
	__u64 dentry = work->at_dentry, mount = work->at_mount, hash = work->hash;
	__u64 top = PEEK(struct mount, mount, mnt.mnt_root);
	__u64 root = mount == config.root_mount ? config.root_dentry : 0;

	for (int step = 0; step < STEPS_A_TURN && dentry != top && dentry != root; step++) {
		__u64 parent = PEEK(struct dentry, dentry, d_parent);

		work->at_dentry = parent;

		if (parent == dentry || !parent)
			return 1;
		work->hash = hash = mix(hash + dentry, PEEK(struct dentry, dentry, d_name.hash_len));
		if (work->naming)
			return !add_name(work, PEEK(struct dentry, dentry, d_name.name));
		dentry = parent;
	}
	work->reached_root = dentry == root;
	if (dentry != top || dentry == root)
		return dentry == root;
	__u64 parent = PEEK(struct mount, mount, mnt_parent);

	work->at_mount = parent;

	work->reached_root = parent == mount;
	work->at_dentry = PEEK(struct mount, mount, mnt_mountpoint);
	return parent == mount || !parent;
}

static __always_inline __u64 walk(struct file_work *work, bool naming)
{
	work->at_dentry = work->dentry;
	work->at_mount = work->mount;
	work->hash = 0;
	work->naming = naming;
	work->reached_root = false;
	bpf_loop(PATH_STEPS_MAX, walk_up, &work, 0);
	return work->hash;
}

static __always_inline struct unix_address *unix_address_of(struct sock *sk)
{
	return bpf_core_type_exists(struct unix_sock) ? (void *)PEEK(struct unix_sock, sk, addr) : NULL;
}

static __always_inline __u64 peer_inode_of(struct sock *sk)
{
	__u64 peer = PEEK(struct unix_sock, sk, peer), socket = PEEK(struct sock, peer, sk_socket);
	__u64 file = PEEK(struct socket, socket, file), dentry = PEEK(struct file, file, f_path.dentry);
	__u64 inode = PEEK(struct dentry, dentry, d_inode);

	return PEEK(struct inode, inode, i_ino);
}

static __always_inline void peek_ipv6(__u8 *to, const struct in6_addr *address)
{
	((__u64 *)to)[0] = peek_word((__u64)address);
	((__u64 *)to)[1] = peek_word((__u64)address + sizeof(__u64));
}

/* Fills work->endpoints but for the path, and leaves their hash in work->hash. */
static __always_inline void read_endpoints(struct file_work *work)
{

	struct socket_info *info = &work->endpoints;
	struct sock *sk = (void *)PEEK(struct socket, work->socket, sk);
	__u64 *words = (__u64 *)info, hash = 0;

	__builtin_memset(info, 0, offsetof(struct socket_info, path));
	info->family = PEEK(struct sock, sk, __sk_common.skc_family);
	info->protocol = PEEK(struct sock, sk, sk_protocol);
	if (info->family == AF_INET || info->family == AF_INET6) {
		info->local_port = PEEK(struct sock, sk, __sk_common.skc_num);
		info->remote_port = __builtin_bswap16(PEEK(struct sock, sk, __sk_common.skc_dport));
	}
	if (info->family == AF_INET) {
		*(__u32 *)info->local = PEEK(struct sock, sk, __sk_common.skc_rcv_saddr);
		*(__u32 *)info->remote = PEEK(struct sock, sk, __sk_common.skc_daddr);
	} else if (info->family == AF_INET6 && bpf_core_field_exists(sk->__sk_common.skc_v6_daddr)) {
		peek_ipv6(info->local, &sk->__sk_common.skc_v6_rcv_saddr);
		peek_ipv6(info->remote, &sk->__sk_common.skc_v6_daddr);
	} else if (info->family == AF_UNIX && bpf_core_type_exists(struct unix_sock)) {
		info->peer_inode = peer_inode_of(sk);
		hash = (__u64)unix_address_of(sk);
	} else if (info->family == AF_NETLINK) {
		info->port_id = BPF_CORE_READ((struct netlink_sock *)sk, portid);
	}
	for (__u32 i = 0; i < offsetof(struct socket_info, path) / 8; i++)
		hash = mix(hash, words[i]);
	work->hash = hash;
}

static __always_inline __u64 seal(struct file_work *work, __u64 hash)
{
	const struct file_info *info = &work->info;

	return mix(mix(hash, info->inode), ((__u64)info->magic << 32) ^ (info->mode << 16) ^ info->flags) | 1;
}

/* Such dentries hold no hash of their names. 0 for a name that is too long to lie in the dentry. */
static __always_inline __u64 hash_pseudo_name(__u64 dentry)
{
	__u64 name = PEEK(struct dentry, dentry, d_name.name);
	__u64 size = PEEK(struct dentry, dentry, d_name.hash_len) >> 32, hash = 1;

	if (size > SHORT_NAME_SZ)
		return 0;
#pragma unroll
	for (__u64 at = 0; at < SHORT_NAME_SZ; at += sizeof(__u64))
		hash = mix(hash + size, peek_word(name + at));
	return hash;
}

/* Fills work->info, and leaves in work->hash the fingerprint, or 0 for a file that has none. */
static __always_inline void file_fingerprint(struct file_work *work)
{

	struct file_info *info = &work->info;
	__u64 dentry = work->dentry;
	__u64 inode = PEEK(struct dentry, dentry, d_inode);
	__u64 operations = PEEK(struct dentry, dentry, d_op);
	bool is_top = dentry == PEEK(struct dentry, dentry, d_parent);

	info->inode = PEEK(struct inode, inode, i_ino);
	info->mode = PEEK(struct inode, inode, i_mode);
	info->flags = 0;
	if (!is_top || !operations || !PEEK(struct dentry_operations, operations, d_dname) ||
	    dentry == PEEK(struct mount, work->mount, mnt.mnt_root)) {
		info->magic = 0;
		if (!is_top && !PEEK(struct dentry, dentry, d_hash.pprev))
			info->flags = FILE_DELETED;
		work->hash = seal(work, walk(work, false));
		return;
	}
	info->flags = FILE_PSEUDO;
	__u64 file_system = PEEK(struct inode, inode, i_sb);

	info->magic = PEEK(struct super_block, file_system, s_magic);
	if (info->magic == SOCKFS_MAGIC) {
		info->flags |= FILE_SOCKET;
		read_endpoints(work);
		work->hash = seal(work, work->hash);
		return;
	}
	/* Many of these share one inode. */
	__u64 name = info->magic == PIPEFS_MAGIC ? 1 : hash_pseudo_name(dentry);

	work->hash = name ? seal(work, name) : 0;
}

static __always_inline void describe_pseudo(struct file_work *work)
{
	struct dentry *dentry = (void *)work->dentry;
	struct ns_common *namespace = BPF_CORE_READ(dentry, d_inode, i_private);

	add_name(work, work->info.magic == NSFS_MAGIC ? (__u64)BPF_CORE_READ(namespace, ops, name)
						      : (__u64)BPF_CORE_READ(dentry, d_name.name));
	__u64 used = work->info.names_sz;

	work->described_sz = sizeof(work->info) + used;
	if (!(work->info.flags & FILE_SOCKET) || used > NAME_SZ)
		return;
	struct socket *socket = (void *)work->socket;
	struct unix_address *address = NULL;

	if (work->endpoints.family == AF_UNIX)
		address = unix_address_of(BPF_CORE_READ(socket, sk));
	if (address) {
		work->endpoints.path_sz = BPF_CORE_READ(address, len) - sizeof(short);
		bpf_core_read(work->endpoints.path, UNIX_PATH_SZ, &address->name[0].sun_path);
	}
	bpf_probe_read_kernel(&work->names[used], sizeof(work->endpoints), &work->endpoints);
	work->described_sz += sizeof(work->endpoints);
}

/*
 * After file_fingerprint(): leaves work->described_sz bytes at work->info, and their fingerprint in
 * work->hash. The size is 0 if the file was being renamed each time that it was looked at.
 */
__noinline int file_describe(struct file_work *work)
{
	if (!work)
		return 0;
	struct dentry *dentry = (void *)work->dentry;

	work->info.device = BPF_CORE_READ(dentry, d_inode, i_rdev);
	work->info.names_sz = work->described_sz = 0;
	if (work->info.flags & FILE_PSEUDO) {
		describe_pseudo(work);
		return 0;
	}
	for (int attempt = 0; attempt < 3; attempt++) {
		work->info.names_sz = 0;
		__u64 named = walk(work, true);
		bool whole = work->reached_root, overflowed = work->info.names_sz >= FILE_NAMES_SZ;

		if (walk(work, false) != named && !overflowed)
			continue;
		work->hash = seal(work, work->hash);
		work->info.flags |= whole ? 0 : FILE_CUT;
		work->described_sz = sizeof(work->info) + work->info.names_sz;
		break;
	}
	return 0;
}
