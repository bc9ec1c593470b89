/*
 * The kernel side of stacks: stack.bpf.c and its ring, which the sources cpu and wait, and -k, all use.
 * source_stack.c makes it before the others open. Only the capture's own thread uses it.
 */
#pragma once

#include "capture/source.h"
#include "sources/stack/records.h"

/* Which programs to load. */
struct stack_needs {
	bool samples, waits;
};

/* NULL on failure. */
struct stack_collector *stack_collector_open(struct capture *capture, struct error *err);
int stack_collector_load(struct stack_collector *collector, struct stack_needs needs, struct error *err);
/* Once it is loaded. */
int stack_collector_start(struct stack_collector *collector, struct error *err);
/* Detaches all that was attached. */
void stack_collector_stop(struct stack_collector *collector);
void stack_collector_free(struct stack_collector *collector);

struct stack_bpf *stack_collector_bpf(const struct stack_collector *collector);
/* Has the merge hand records of this kind to `take`. */
void stack_collector_subscribe(struct stack_collector *collector, enum stack_kind kind, take_fn *take,
			       void *owner);
/* When a stack for one of the thread's tracepoints last found no room, or later; 0 if none has. */
u64 stack_collector_last_drop(const struct stack_collector *collector, s32 tid);

/*
 * Before another object is loaded: gives it those of our maps that it has. `shape` is its stack_ring_shape,
 * if it sends stacks.
 */
int stack_collector_share(struct stack_collector *collector, struct bpf_object *object,
			  volatile struct ring_shape *shape, struct error *err);
/* Until the trace stops. `what` is a noun for messages. */
int stack_collector_attach(struct stack_collector *collector, const struct bpf_program *program,
			   const char *what, struct error *err);
/* With -k, takes a stack at each hit of "tp:SUBSYSTEM:NAME". Call it before that is opened. */
void stack_collector_follow(struct stack_collector *collector, const char *event_name);
int stack_collector_find_blocked(struct stack_collector *collector, enum blocked_question question,
				 u64 since_ns, struct error *err);
