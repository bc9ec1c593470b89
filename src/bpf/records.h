/* What every BPF program shares with the user side. No record is ever stored, so all may change. */
#pragma once

typedef unsigned char __u8;
typedef unsigned short __u16;
typedef unsigned int __u32;
typedef unsigned long long __u64;
typedef signed char __s8;
typedef short __s16;
typedef int __s32;
typedef long long __s64;

#define OUTSIDE_ID (-1) /* of a task outside ktape's PID namespace */
#define TASK_COMM_SZ 16

/* The start of most records. */
struct record_head {
	__u64 time_ns; /* when the event ended: the order of the merge */
	__s32 pid, tid;
	__u16 kind; /* each source numbers its own */
	__u16 cpu;
	__u32 flags; /* likewise */
	char comm[TASK_COMM_SZ];
};

enum drop_reason {
	DROP_RING_FULL,
	DROP_TABLE_FULL, /* or the kernel had no memory for an entry */
	DROP_UNREADABLE,
	DROP_SKIPPED, /* the kernel did not run the program, and does not count that itself */
	DROP_REASON_COUNT
};

/* The user side alone writes `reported`. */
struct drop_count {
	__u64 count, reported;
	__u64 first_ns, last_ns; /* of those not yet reported */
};

/* Events that were not delivered. */
struct loss {
	struct drop_count by_reason[DROP_REASON_COUNT];
};

enum scope {
	SCOPE_TASKS, /* those in the map `traced` */
	SCOPE_CGROUP,
	SCOPE_ALL,
};

struct shared_config {
	__u32 scope;
	__u32 follow; /* new threads and children of a traced task are traced */
	__u64 cgroup_id;
	/* Where ktape itself stands. These are kernel addresses, found by tasks.bpf.c. */
	__u64 own_leader;
	__u64 pid_namespace;
	__u64 root_dentry, root_mount;
	__u32 pid_level;
	__u32 cgroup_level;
	__u64 held_command;    /* the task that waits to run the command; see TRACED_HELD */
	__s64 clock_offset_ns; /* of ktape's time namespace */
	__u32 preempts;	       /* the kernel may switch tasks in the middle of a tracepoint's program */
	__u32 classic;	       /* the programs of bpf/hook.bpf.h run as classic tracepoint programs */
};

/* A value of the map `traced`, whose keys are tasks' addresses. Only in SCOPE_TASKS does it hold them all. */
enum {
	TRACED_COMMAND = 1,	  /* marked itself just before its execve */
	TRACED_HELD = 2,	  /* the command before that, when it is still a part of ktape */
	TRACED_FOUND_IN_CALL = 4, /* was in the cgroup, and in a syscall, when the trace began */
};

#define TRACED_SLOT_BITS 15

/* In SCOPE_TASKS, the map `traced_slots` answers most questions about `traced` with two loads. */
struct traced_slot {
	__u64 task;  /* one of the traced tasks whose addresses lead here, or 0 */
	__u64 count; /* of them all */
};
