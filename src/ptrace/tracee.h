/* The tracer process's state: its tasks, and the messages that it sends about each. */
#pragma once

#include "capture/config.h"
#include "ptrace/copy.h"
#include "ptrace/filter.h"
#include "ptrace/injection.h"
#include "ptrace/link.h"
#include "ptrace/tasks.h"
#include "sources/process/records.h"

struct tracee {
	struct call_copy copy;	      /* with its present ids */
	struct task_name_record name; /* as its calls are to be named */
	u64 comm_read_ns;
	bool is_named;	    /* the reader has `name` */
	bool is_held;	    /* the command, while it still runs ktape's code */
	bool awaits_parent; /* it has stopped before its parent's fork was seen */
	bool is_attached;   /* and has not stopped yet */
	s64 resumed_number; /* of the call that attaching has interrupted, and that comes again next; or -1 */
	u64 resume_ns;	    /* it is kept stopped until then; or 0 */
	int resume_signal;

	/* Of its present call. */
	bool in_call;		/* the next syscall stop is an exit */
	bool is_open;		/* `copy` has a record that is yet to be sent */
	bool should_not_return; /* it was sent at its entry, and is sent again if a filter refuses it */
	bool was_shown;		/* as unfinished */
	u8 effects;
	const struct injection *injection;
	bool was_poked;
	struct buffer stack;

	struct map injection_counts;
};

struct tracer {
	const struct capture_config *config;
	struct link *link;
	struct unprivileged *shared;
	s32 command_pid; /* or 0 */
	struct call_plans plans;
	struct call_effects effects;
	struct call_decoder *judge; /* decodes a call at its entry, for the test of its paths */
	bool wants_calls;
	bool wants[PROCESS_KIND_COUNT];
	struct stack_taker *stacks; /* or NULL */

	struct map tracees; /* by tid */
	u64 last_key;
	u64 now_ns;		 /* when the present stop was seen */
	bool has_foreign_filter; /* whose verdict may come before ours, so that ours cannot be relied on */
	bool is_passing;	 /* the trace is over, and stops are only passed on */
};

struct tracee *tracee_add(struct tracer *tracer, const struct task_status *task);

void tracee_remove(struct tracer *tracer, struct tracee *tracee);
void tracee_read_comm(struct tracer *tracer, struct tracee *tracee);
/* Sends its record as it stands. `flags` are the CALL_* to add. */
void tracee_send_call(struct tracer *tracer, struct tracee *tracee, enum call_kind kind, u8 flags);
/* Fills in the head, and sends the record with `text_sz` bytes of text, if its kind is wanted. */
void tracee_send_event(struct tracer *tracer, struct tracee *tracee, enum process_kind kind,
		       struct process_record *record, size_t text_sz);
void tracer_note(struct tracer *tracer, const char *format, ...) PRINTF_LIKE(2);
