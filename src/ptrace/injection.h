/* What strace's -e inject= and -e fault= ask for. */
#pragma once

#include "base/buffer.h"
#include "base/map.h"
#include "syscall/decode/call_records.h"

struct injection {
	bool replaces_result; /* the call is not made */
	s64 result;
	s64 substitute[CALL_ABI_COUNT]; /* the number of the call that is made in its place, or -1 */
	/* What to write where each argument points. */
	struct buffer entry_pokes[CALL_ARG_COUNT], exit_pokes[CALL_ARG_COUNT];
	int signal; /* or 0 */
	u64 entry_delay_ns, exit_delay_ns;
	/* Of each thread's calls of one name, counted from 1: the first, the last, and the step between. */
	u32 first, last, step;
};

/* Starts out zeroed. */
struct injections {
	ARRAY(struct injection) rules;
	struct matcher *paths;	 /* a call must match this too; may be NULL, and is not owned */
	struct map rule_of_call; /* from injection_key() to a rule's index plus 1 */
};

static inline u64 injection_key(u32 abi, u32 number)
{
	return (u64)abi << 32 | number;
}

/* Counts the call in `counts`, which are one thread's. NULL if it is to be left alone. */
const struct injection *injections_judge(const struct injections *injections, struct map *counts, u32 abi,
					 u32 number);
void injections_free(struct injections *injections);
