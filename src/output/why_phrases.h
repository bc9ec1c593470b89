/* The sentences of an explanation, which the terminal and the page share. */
#pragma once

#include "analyze/why.h"
#include "base/buffer.h"

enum stack_start {
	STACK_WHOLE,
	STACK_FROM_SLEEPER, /* the kernel function that called the scheduler */
	STACK_FROM_PROGRAM, /* past the kernel and libc, for which the syscall's name stands */
};

/* "running", "waiting for a CPU" and so on. */
extern const char *const cause_kind_phrases[CAUSE_KIND_COUNT];

/* "make (41)" */
void phrase_actor(struct buffer *out, const struct actor *actor);
/* "make -j4 took 512.3 ms" */
void phrase_subject(struct buffer *out, const struct why *why, const struct subject *subject);
/* "timer: sleep 0.5" */
void phrase_cause(struct buffer *out, const struct cause *cause);
/* What follows the actor: "waited 505.0 ms in wait4(child 42)". */
void phrase_link(struct buffer *out, const struct link *link);
/* Likewise for the end of a chain: "slept 500.1 ms in clock_nanosleep". */
void phrase_chain_end(struct buffer *out, const struct cause *cause);
void phrase_last_wait(struct buffer *out, const struct last_wait *wait);
/* "take_lock < worker". Shortens long names unless `frames` is STACK_DEPTH_MAX. */
void phrase_trimmed_stack(struct buffer *out, const struct stack *stack, enum stack_start start, u32 frames);
/* "at take_lock < worker", or nothing if the step has no stack. */
void phrase_step_stack(struct buffer *out, const struct step *step, u32 frames);
/* Fills `links`, the outermost first, and returns how many there are. */
size_t cause_chain(const struct cause *cause, const struct link *links[CHAIN_MAX]);
/* "7 smaller causes", for those past the first `shown`. Returns their time. */
u64 phrase_other_causes(struct buffer *out, const struct explanation *explanation, size_t shown);
