/* What tally.bpf.h keeps for each thread, by its tid in the first PID namespace. */
#pragma once

#include "syscall/decode/call_records.h"

#define TALLIED_THREADS_MAX 65536

/* What the positive result of a call counts. */
enum {
	TALLY_READ = 1,
	TALLY_WRITTEN = 2,
};

struct tally_record {
	__u64 calls, errors, read_sz, written_sz;
	char comm[16] __attribute__((aligned(8)));
	__s32 pid, tid;
	__u32 has_exited;
};
