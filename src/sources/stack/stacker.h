/*
 * What the sources that take stacks share: stack.bpf.c and its ring, the mappings, and the way from a record
 * to frames. source_stack.c makes it, before the others open.
 */
#pragma once

#include "capture/source.h"
#include "sources/stack/mappings.h"
#include "sources/stack/pending_stacks.h"
#include "unwind/unwinder.h"

#define SAMPLE_EVENT "cpu:sample"
#define WAIT_EVENT "wait:blocked"

struct stacker {
	struct source source;
	struct capture *capture;
	struct stack_bpf *bpf;
	bool on_events; /* -k */
	u64 sample_hz, least_wait_ns;
	/* Who takes the records that are events. */
	struct {
		take_fn *take;
		void *owner;
	} takers[STACK_KIND_COUNT];
	struct spaces *spaces;
	struct mappings *mappings;
	struct stacks *stacks;
	struct languages *languages; /* NULL with --runtimes none */
	struct kept kept;
	const struct stack_record *taking; /* that of the event being emitted */
	const u64 *drops;
	struct map tracepoints; /* hashes of the names of those that are followed */
	struct map orders;	/* by the type of a tracepoint: whether its stacks come before its events */
	ARRAY(struct bpf_link *) links;
	u64 swept_ns;
};

/* Begins a stack with the record's kernel frames. Returns whether they are whole. */
bool stacker_add_kernel(struct stacker *stacker, const struct stack_record *record);
/* Returns whether the user frames reach their root. */
bool stacker_add_user(struct stacker *stacker, const struct stack_record *record);
/* Both of the above. The stack lasts until the next. */
const struct stack *stacker_unwind(struct stacker *stacker, const struct stack_record *record);
kernel_name_fn stacker_name_kernel;

/* Before an object that includes sources/stack/send.bpf.h is loaded: has it send to our ring. */
int stacker_share(struct stacker *stacker, struct bpf_object *object, struct error *err);
/* Until the trace stops. */
int stacker_attach(struct stacker *stacker, const struct bpf_program *program, const char *what,
		   struct error *err);
/* With -k, takes a stack at each hit of "tp:SUBSYSTEM:NAME". Call it before that is opened. */
void stacker_follow(struct capture *capture, const char *event_name);
int stacker_find_blocked(struct stacker *stacker, enum blocked_question question, u64 since_ns,
			 struct error *err);
