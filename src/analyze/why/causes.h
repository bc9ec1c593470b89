/* Adds up the pieces of a critical path, by place and then by cause. */
#pragma once

#include "analyze/why/explanation.h"

/* Some time on the path. */
struct path_piece {
	enum cause_kind kind, doing;
	const struct actor *actor, *other;
	const struct call_name *call;
	struct link *waiter;
	const struct stack *stack; /* of a wait, or NULL */
	enum stack_label label;	   /* where the stack of a wait does not give it */
	enum request_queue queue;
	u64 from_ns, ns;
	bool waiting, running, crosses_loss, inferred;
};

struct causes;

struct causes *causes_new(struct explanation *out, bool keeps_path);
/* The one link that has these three. */
struct link *causes_link(struct causes *causes, struct link *waiter, const struct actor *actor,
			 const struct call_name *call, bool unborn);
/* Returns the piece's place, for causes_add_stack(). */
struct chain_step *causes_add(struct causes *causes, const struct path_piece *piece);
void causes_add_stack(struct causes *causes, struct chain_step *step, const struct stack *stack, u64 weight);
/* Fills in the explanation, and releases `causes`. */
void causes_finish(struct causes *causes);
