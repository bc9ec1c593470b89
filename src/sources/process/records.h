/* Records of process.bpf.c. */
#pragma once

#include "bpf/records.h"

enum process_kind {
	PROCESS_FORK,
	PROCESS_EXEC,
	PROCESS_EXIT,
	PROCESS_WAIT,
	PROCESS_FREE,
	PROCESS_RENAME,
	SIGNAL_SEND,
	SIGNAL_DELIVER,
	PROCESS_KIND_COUNT
};

enum {
	PROCESS_NO_SENDER = 1, /* a signal from the kernel, perhaps in an interrupt: the head names no task */
	PROCESS_TO_GROUP = 2,
	PROCESS_LAST_THREAD = 4,
	PROCESS_TEXT_UNREADABLE = 8,
};

#define PROCESS_TEXT_SZ 4160 /* a path, behind the /dev/fd/N/ that execveat adds */
#define SIGINFO_SZ 48

struct process_record {
	struct record_head head;
	__s32 other_pid, other_tid;
	__s32 number; /* a wait status, a signal or a type of id */
	__s32 result;
	char text[PROCESS_TEXT_SZ]; /* a path, a name or a siginfo; the record ends where this does */
};
