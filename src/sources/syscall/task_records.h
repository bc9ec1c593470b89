/* What syscall.bpf.c keeps for each thread. The user side needs only its offsets, for a query's operands. */
#pragma once

#include "bpf/query/records.h"
#include "syscall/decode/call_records.h"
#include "syscall/decode/file_records.h"

#define SMALL_SZ 256
#define ITEMS_SZ 1024

/* The bits of a query's operands: when they can be read. */
enum {
	KNOWN_AT_ENTRY = 1, /* and no later: the memory may change, and the descriptor be closed */
	KNOWN_AT_EXIT = 2,
	KNOWN_AS_NAMED = 4, /* at either time, unless the call renames its task */
	ABSENT_ON_FAILURE = 8,
};

/* What a query reads beside the registers, as the event will have it. */
struct call_facts {
	char comm[TASK_COMM_SZ];
	__s64 ret;
	__u32 error, cpu;
};

/* In task storage. */
struct syscall_task {
	__u32 in_call;
	__u32 announced;    /* the serial of the last call that was sent as unfinished */
	__u32 failed_steps; /* a bit for each step to try again at exit */
	__u32 parts_sz;
	__u32 data_sz;
	__u8 is_named;	    /* the reader has `name` */
	__u8 has_described; /* a file, in this call; so the reader must get it */
	__u8 query_flags;   /* of this call */
	struct task_name_record name;
	__u64 operands[FROM_RESULT + 1];
	struct call_record record;
	char data[ITEMS_SZ + sizeof(struct call_item_head) +
		  SMALL_SZ]; /* the arguments in use, and the items */
	struct call_facts facts;
	struct query_subject subject;
	__u64 known_files[FILE_CACHE_SLOTS];
};
