/*
 * The few kernel types that several programs read. libbpf finds each member in the running kernel's BTF,
 * so neither order nor offsets matter here. A program that needs more declares a flavour of its own, such
 * as struct task_struct___sched.
 */
#pragma once

#include <linux/bpf.h>
#include <stdbool.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct llist_node {
	struct llist_node *next;
};

struct upid {
	int nr;
	struct pid_namespace *ns;
};

struct pid {
	unsigned int level;
	struct upid numbers[1];
};

struct qstr {
	__u64 hash_len;
	const unsigned char *name;
};

struct hlist_bl_node {
	struct hlist_bl_node **pprev;
};

struct dentry_operations {
	void *d_dname;
};

struct super_block {
	unsigned long s_magic;
};

struct inode {
	unsigned short i_mode;
	unsigned long i_ino;
	__u32 i_rdev;
	struct super_block *i_sb;
	void *i_private;
};

struct dentry {
	struct hlist_bl_node d_hash;
	struct dentry *d_parent;
	struct qstr d_name;
	struct inode *d_inode;
	const struct dentry_operations *d_op;
};

struct vfsmount {
	struct dentry *mnt_root;
};

struct mount {
	struct mount *mnt_parent;
	struct dentry *mnt_mountpoint;
	struct vfsmount mnt;
};

struct path {
	struct vfsmount *mnt;
	struct dentry *dentry;
};

struct file {
	struct path f_path;
	void *private_data;
};

struct fdtable {
	unsigned int max_fds;
	struct file **fd;
};

struct files_struct {
	struct fdtable *fdt;
};

struct fs_struct {
	struct path root, pwd;
};

struct mm_struct {
	unsigned long arg_start, arg_end, env_start, env_end;
};

struct kernfs_node {
	__u64 id;
	void *priv;
};

struct cgroup {
	struct kernfs_node *kn;
	int level;
	struct cgroup *ancestors[1];
};

struct css_set {
	struct cgroup *dfl_cgrp;
};

struct signal_struct {
	struct {
		int counter;
	} live;
	int group_exit_code;
};

struct sigpending {
	struct {
		unsigned long sig[1];
	} signal;
};

struct nsproxy {
	struct ipc_namespace *ipc_ns;
	struct time_namespace *time_ns;
};

struct thread_info {
	__u32 status;
};

struct task_struct {
	struct thread_info thread_info;
	unsigned int __state;
	unsigned int flags;
	int pid, tgid;
	int exit_code;
	__u64 start_time;
	char comm[16];
	struct task_struct *group_leader, *real_parent;
	struct pid *thread_pid;
	struct mm_struct *mm;
	struct fs_struct *fs;
	struct files_struct *files;
	struct signal_struct *signal;
	struct sigpending pending;
	struct css_set *cgroups;
	struct nsproxy *nsproxy;
};

struct linux_binprm {
	const char *filename, *interp, *fdpath;
};

struct timespec64 {
	__s64 tv_sec;
	long tv_nsec;
};

struct bpf_iter_meta {
	struct seq_file *seq;
};

struct bpf_iter__task {
	struct bpf_iter_meta *meta;
	struct task_struct *task;
};

#pragma clang attribute pop

/* task_struct's __state, from just before its last switch */
#define TASK_DEAD 0x80

/* task_struct's flags */
#define PF_EXITING 0x4
#define PF_IO_WORKER 0x10
#define PF_KTHREAD 0x200000

enum special_kfunc_type {
	KF_bpf_rdonly_cast
};

extern void *bpf_rdonly_cast(const void *object, __u32 btf_id) __ksym __weak;

/* The verifier allows little arithmetic on a pointer, but takes its negation for a number. */
static __always_inline __u64 as_number(__u64 pointer)
{
	asm("%0 = -%0; %0 = -%0" : "+r"(pointer));
	return pointer;
}

/*
 * PEEK(struct dentry, address, d_parent) reads a member at a kernel address, or gives 0. It is a plain
 * load where the kernel has bpf_rdonly_cast, and elsewhere a helper call, which costs ten times as much.
 */
#define PEEK(type, address, member) \
	({ \
		type *object_ = (type *)(address); \
		__u64 word_ = 0; \
		if (bpf_core_enum_value_exists(enum special_kfunc_type, KF_bpf_rdonly_cast)) \
			word_ = (__u64)((type *)bpf_rdonly_cast(object_, bpf_core_type_id_kernel(type))) \
					->member; \
		else \
			bpf_core_read(&word_, sizeof(object_->member), &object_->member); \
		as_number(word_); \
	})

/* Any structure that starts with a pointer turns this into a PEEK. */
static __always_inline __u64 peek_word(__u64 address)
{
	return PEEK(struct llist_node, address, next);
}
