/* One thread's branches, made into calls and gaps. */
#pragma once

#include "model/sink.h"
#include "pt/code.h"
#include "pt/gap_reasons.h"
#include "pt/time_slices.h"

/* After a failure, which stays in `failure`, nothing more goes to the sink. */
struct pt_output {
	struct sink *sink;
	u64 gap_counts[GAP_REASON_COUNT];
	const char *first_missing_file;
	bool failed;
	struct error failure;
};

struct activation {
	const struct routine *routine;
	u64 low, high; /* of the part of it that ran last */
	u64 return_to; /* 0 if the call was not seen; for a signal, where the thread was */
	u64 landing;   /* where its last call of setjmp returns to */
	u64 start_ns;
	u8 entry;
	bool for_signal;
	bool handler_returned; /* so this is the code that calls sigreturn */
};

/* Starts out zeroed, but for the output and the task. Release `stack.items` with free(). */
struct pt_call_stack {
	struct pt_output *output;
	struct task_id task;
	s32 cpu;
	char comm[COMM_SZ];
	ARRAY(struct activation) stack;
	s64 first_depth; /* of the stack's first item */
	u64 known_since_ns;
	struct {
		enum gap_reason reason;
		const char *file;
		u64 since_ns;
	} gap;
};

/* In these, `to` is the place of `ip`, and has its code. All but calls_begin() need a stack. */

/* The thread is found to be there, with no stack. */
void calls_begin(struct pt_call_stack *calls, u64 ns, const struct code_location *to);
void calls_call(struct pt_call_stack *calls, u64 ns, const struct code_location *to, u64 return_to);
void calls_signal(struct pt_call_stack *calls, u64 ns, const struct code_location *to, u64 interrupted_at);
/* `to` may lack its code. */
void calls_return(struct pt_call_stack *calls, u64 ns, const struct code_location *to, u64 ip);
/* Any other way out of the present function. `far` if it could have gone anywhere. */
void calls_jump(struct pt_call_stack *calls, u64 ns, const struct code_location *to, u64 ip, bool far);
/* Ends the innermost call. */
void calls_pop(struct pt_call_stack *calls, u64 ns);

/* Ends every call as unfinished, after any gap inside them: what follows is not known. */
void calls_break(struct pt_call_stack *calls, u64 ns);
/* Ends the open gap if it is another, and opens this one unless it is GAP_NONE. `file` may be NULL. */
void calls_gap(struct pt_call_stack *calls, u64 ns, enum gap_reason reason, const char *file);

static inline struct activation *calls_top(const struct pt_call_stack *calls)
{
	return &calls->stack.items[calls->stack.count - 1];
}
