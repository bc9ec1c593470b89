/* Records of stack.bpf.c, and of the programs elsewhere that send stacks to its ring. */
#pragma once

#include "bpf/records.h"

#include "arch/arch.h"

#define STACK_PAGE_SZ ARCH_PAGE_SZ_MIN
/* How much is copied: of a thread's own stack, and of one whose top is not known, such as a coroutine's. */
#define STACK_COPY_SZ_MAX (2 << 20)
#define STACK_PAGES_MAX (STACK_COPY_SZ_MAX / STACK_PAGE_SZ)
#define STACK_GUESS_SZ_MAX (256 << 10)
#define STACK_COPY_STEP 64	       /* a span starts and ends at a multiple of it */
#define KERNEL_DEPTH_MAX 127	       /* the default of kernel.perf_event_max_stack */
#define SAMPLER_TAG 0x6b74617065637075 /* in config1 of the perf events that take samples */

/* A tracepoint's event cannot name its stack, so each thread's last drop is kept. Slots are shared. */
struct stack_drops {
	__u64 last_ns[1024];
};

static inline __u32 stack_drop_slot(__s32 tid)
{
	return (__u32)tid % (sizeof(struct stack_drops) / sizeof(__u64));
}

enum stack_kind {
	/* Stacks for an event that follows. */
	STACK_OF_CALL,
	STACK_OF_BLOCKED_CALL, /* that began before the trace, and so knows no id */
	STACK_OF_PROBE,
	STACK_OF_TRACEPOINT,
	STACK_OF_CALL_TRACEPOINT, /* sys_enter or sys_exit: most of these have no event */
	STACK_OF_WAIT,
	STACK_PREVIEW, /* of a wait that has just begun; it is unwound only for what that reads */
	/* Events. */
	STACK_SAMPLE,
	STACK_TIMER_SAMPLE, /* its kernel frames start with those of the timer's interrupt */
	STACK_WAIT,
	STACK_KIND_COUNT
};

enum {
	STACK_HAS_USER = 1, /* a kernel thread has no user side, nor has a task deep in exit or exec */
	STACK_HAS_HOLES = 2,
	STACK_KERNEL_CUT = 4,
	WAIT_USER_CAME_EARLIER = 8, /* in a STACK_OF_WAIT */
	WAIT_USER_LOST = 16,
	WAIT_UNFINISHED = 32,
	WAIT_BEGAN_EARLIER = 64,
	STACK_IS_DEEP = 128, /* a sample that its CPU's next deep one may repeat a part of */
	STACK_IN_EXEC = 256,
	STACK_WAS_SKIPPED = 512, /* a sample that the kernel skipped, which therefore fell in kernel code */
};

struct stack_span {
	__u64 address;
	__u32 size, at; /* in the record */
};

/* The time in its head is its id, by which an event of the same thread names it. */
struct stack_record {
	struct record_head head;

	__u64 registers[ARCH_REGS_WORDS];
	struct stack_span spans[2];
	__u32 walk_at, walk_sz; /* where an interpreter's frames are: a struct walk_head */
	__u64 kernel_depth;
	__u64 cgroup_id;
	__u64 code_end; /* of the task's program; 0 if it has none */
};

/* Pages between a sample's two spans, which are as they were in an earlier sample. */
struct stack_repeat {
	__u64 of_id; /* or 0 if there are none */
	__u64 address, end;
};

/* With the kernel's frames. Of every kind but those of calls, STACK_OF_WAIT and STACK_PREVIEW. */
struct full_record {
	struct stack_record stack;
	struct stack_repeat repeat;
	__u64 kernel[KERNEL_DEPTH_MAX];
};

struct wait_info {
	__u64 blocked_ns;
	__u64 ended_ns; /* if not 0, in place of the record's time */
	__s32 waker_pid, waker_tid;
	char waker_comm[TASK_COMM_SZ];
	__u16 cpu;
	__u8 state, has_waker, in_interrupt;
};

struct blocked_record {
	struct full_record full;
	struct wait_info info;
};

/* What the iterator over blocked threads is asked. */
enum blocked_question {
	BLOCKED_IN_CALL,  /* the stacks of calls that began before the trace */
	BLOCKED_AT_START, /* waits that began before the trace */
	BLOCKED_FOR_LONG, /* waits that began before `since_ns`, each once */
	BLOCKED_NOW,
};
