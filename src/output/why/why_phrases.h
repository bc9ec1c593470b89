/* The sentences of an explanation, which the terminal and the page share. */
#pragma once

#include "analyze/why/why.h"
#include "base/buffer.h"

/* "running", "waiting for a CPU" and so on. */
extern const char *const cause_kind_phrases[CAUSE_KIND_COUNT];

/* "the GIL", "a monitor" and so on; NULL for LABEL_NONE. */
extern const char *const stack_label_phrases[STACK_LABEL_COUNT];

/* "make (41)" */
void phrase_actor(struct buffer *out, const struct actor *actor);
/* "make -j4 took 512.3 ms" */
void phrase_subject(struct buffer *out, const struct why *why, const struct subject *subject);
/* "timer: sleep 0.5". The command is shortened to fit in `columns`, if that leaves enough of it. */
void phrase_cause(struct buffer *out, const struct cause *cause, size_t columns);
/* What follows the actor: "waited 505.0 ms in wait4(child 42)". */
void phrase_link(struct buffer *out, const struct link *link);
/* Likewise for the end of a chain: "slept 500.1 ms in clock_nanosleep". */
void phrase_chain_end(struct buffer *out, const struct cause *cause);
/* "port 80", "/run/socket" or "to 10.0.0.5:5432" */
void phrase_server(struct buffer *out, const struct connection *connection);
/* What follows the actor: "holds 0x10 and waits for 0x20". */
void phrase_deadlocked(struct buffer *out, const struct why *why, size_t index);
void phrase_last_wait(struct buffer *out, const struct last_wait *wait);
/* "at take_lock < worker", or nothing if the step has no stack. */
void phrase_step_stack(struct buffer *out, const struct chain_step *step, u32 frames);
/* "7 smaller causes", for those past the first `shown`. Returns their time. */
u64 phrase_other_causes(struct buffer *out, const struct explanation *explanation, size_t shown);
