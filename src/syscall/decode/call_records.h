/*
 * Syscalls. The user side compiles its table into plans, each a list of steps that say what to copy.
 * The kernel side follows a plan and sends the call's registers with the items that the steps made.
 * A read that fails makes an item of what lies before the fault, if anything does.
 */
#pragma once

#include "bpf/records.h"

#define CALL_ARG_COUNT 6
#define ERESTARTSYS 512
#define ERESTART_RESTARTBLOCK 516
#define ERRNO_MAX 4095 /* a result from minus this to -1 is a failure */
#define CALL_NUMBER_LIMIT 1024
#define CALL_ABI_COUNT 2 /* native, and 32-bit */
#define PLAN_COUNT_MAX 2048
#define PLAN_STEPS_MAX 12

#define PATH_SZ_MAX 4096	    /* with its NUL */
#define ARGUMENT_SZ_MAX (128 << 10) /* of one string of an execve, as in the kernel */
#define ARGUMENTS_MAX (1 << 20)
#define VECTOR_MAX 1024 /* of iovecs or messages in one call, as in the kernel */
#define CONTROL_SZ_MAX 2048
#define SOCKADDR_SZ_MAX 128

enum step_op {
	STEP_NONE,
	STEP_FD,
	STEP_STRING,
	STEP_BYTES,
	STEP_TYPED_BYTES, /* behind a word that the count leaves out */
	STEP_FDS,	  /* the descriptor at the start of each element */
	STEP_FD_SET,
	STEP_STRINGS, /* an array of pointers that ends in NULL */
	STEP_COUNT,   /* only the length of such an array */
	STEP_IOVEC,
	STEP_DIRENTS, /* only their count; each has its length at `unit_sz` */
	STEP_MESSAGES,
};

enum {
	STEP_AT_EXIT = 1,
	STEP_ON_SUCCESS = 2,
	STEP_RETRY = 4,	  /* the call does not change this memory, so a failed read may be made up at exit */
	STEP_THROUGH = 8, /* the address is stored at `offset` behind the argument */
	STEP_CWD = 16,	  /* AT_FDCWD has its meaning */
	STEP_DIRECT = 32, /* bytes or a string, whose address and count are in registers */
};

/* Where a number comes from. Below FROM_RESULT it is an argument's index. */
enum {
	FROM_RESULT = CALL_ARG_COUNT,
	FROM_LIMIT,	  /* a count: the step's limit itself */
	FROM_POINTED = 8, /* plus an index: the int that this argument points to */
	FROM_INT = 16,	  /* plus an index: the low half of this argument */
};

struct plan_step {
	__u8 op, flags;
	__u8 arg;
	__u8 count_from;
	__u16 offset;
	__u16 unit_sz;
	__u32 limit; /* of the count */
};

enum {
	PLAN_WANTED = 1,
	PLAN_NO_RETURN = 2,
	PLAN_FORKS = 4,
	PLAN_MOVES_ARGS = 8,
	PLAN_HAS_VARIANTS = 16,
	PLAN_READS_STACK = 32, /* the stack pointer stands in for the first argument */
};

/* A plan's query_flags. */
enum {
	QUERY_CALL_BARE = 1,	 /* it is counted by its numbers alone, so the steps are left out */
	QUERY_CALL_UNTIMED = 2,	 /* nor is the clock read */
	QUERY_CALL_AT_ENTRY = 4, /* nor is its exit waited for */
	QUERY_CALL_RENAMES = 8,	 /* its task may have another name by then */
};

/* In a plan's arg_from: the 32-bit word `word` of what argument `arg` points to. */
#define ARG_IN_MEMORY(arg, word) (0x80 | (arg) << 4 | (word))

struct call_plan {
	__u8 flags;
	__u8 step_count, entry_step_count; /* those for the entry come first */
	__u8 arg_from[CALL_ARG_COUNT];
	__u8 variant_arg;
	__u8 arg_count; /* of registers that the call uses */
	__u8 query_flags;
	__u32 query; /* a handle of bpf/query/records.h */
	__u32 variant_mask;
	struct plan_step steps[PLAN_STEPS_MAX];
};

/* Leads from a plan to another, for an ioctl's request and the like. */
struct variant_key {
	__u32 plan, value;
};

enum item_kind {
	ITEM_MEMORY,  /* `key` is the address */
	ITEM_STRING,  /* the same, up to a NUL or a piece's end */
	ITEM_FILE,    /* `key` is a fingerprint; a struct file_info follows unless the thread has sent it */
	ITEM_NO_FILE, /* the descriptor is not open */
	ITEM_COUNT,
	ITEM_STACK,	/* `key` is the id of the stack that was taken for the call */
	ITEM_IP,	/* `key` is the address behind the instruction that made the call */
	ITEM_EXEC_PATH, /* from the kernel's copies, after an execve whose own could not be read */
	ITEM_EXEC_ARGS,
	ITEM_EXEC_ENVIRONMENT,
};

#define ITEM_PIECE_SZ 4096
#define ITEM_ALIGN(size) (((size) + 7) & ~7U)

struct call_item_head {
	__u64 key;
	__s32 number; /* a descriptor, or a count; for a string, whether its NUL was found */
	__u16 size;   /* of what follows, before padding */
	__u8 kind;
	__u8 at_exit;
};

enum call_kind {
	CALL_ENDED,
	CALL_UNFINISHED,
	CALL_PART,	 /* one item, sent ahead since its call had no room for it */
	CALL_TASK_NAMED, /* comes before a task's first call, and again when its ids or name have changed */
	CALL_TASK_GONE,
};

enum {
	CALL_NO_RESULT = 1,
	CALL_BEGAN_EARLIER = 2,
	CALL_ARGS_UNREADABLE = 4,
	CALL_MEMORY_UNREAD = 8, /* found blocked at attach: the user side reads what it needs */
	CALL_RAN_SCRIPT = 16,	/* so ITEM_EXEC_ARGS starts with the interpreter's arguments */
};

struct call_head {
	__u64 time_ns;
	__u64 task;
	__u32 serial; /* of the call in its task */
	__u8 kind, flags;
	__u16 cpu;
};

/* Its first `arg_count` arguments follow, and then its items. */
struct call_record {
	struct call_head call;
	__u64 start_ns;
	__s64 result;
	__s32 number;
	__u16 plan;
	__u8 abi;
	__u8 arg_count;
};

struct task_name_record {
	struct call_head call;
	__s32 pid, tid;
	char comm[TASK_COMM_SZ];
};

/* Which calls that are under way to send as unfinished. */
struct blocked_search {
	__u64 begun_before_ns;
	__u64 stopped_ns;   /* if set, also those sent once already, as they were then */
	__u32 with_earlier; /* also those that began before the trace */
	__u32 is_first;
};
