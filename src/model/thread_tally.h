/* A thread's syscalls in four numbers, which cost the kernel less than a count by any keys. */
#pragma once

#include "model/tags.h"

struct thread_tally {
	struct task_name name; /* as at its first call, or at its exit */
	bool has_exited;
	u64 calls, errors, read_sz, written_sz;
};

/* An implementation starts with this. */
struct tally_sink {
	/* Takes what a thread has done since its last tally. */
	void (*add)(struct tally_sink *sink, const struct thread_tally *tally);
};
