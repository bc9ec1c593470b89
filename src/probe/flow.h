/* A function's instructions, and how control passes between them. */
#pragma once

#include "symbols/binary.h"

struct flow_step {
	u64 address;
	u64 target;	/* of a direct jump, or 0 */
	u64 referenced; /* the address that it puts in a register, or 0 */
	u8 size;
	bool falls_through, jumps_indirectly, is_padding;
	bool can_be_probed; /* in a process */
	bool may_write_memory;
	bool is_target; /* of a direct jump */
};

/* Starts out zeroed; free `steps.items`. */
struct flow {
	ARRAY(struct flow_step) steps; /* by address, once finished */
};

/* Adds the instructions from `start` up to `end`, or up to bytes that are none. */
void flow_add(struct flow *flow, const struct image *image, u64 start, u64 end);
/* The same from bytes that are at `address`. It is the processor's, in arch/. */
void flow_decode(struct flow *flow, struct cursor code, u64 address);
/* Call it after adding. */
void flow_finish(struct flow *flow);
/* The instruction that holds `address`, or NULL. */
struct flow_step *flow_around(const struct flow *flow, u64 address);
/* The instruction that starts at `address`, or NULL. */
struct flow_step *flow_at(const struct flow *flow, u64 address);
/* Whether each run from `from` comes to `to` at once, and nothing else leads there. */
bool flow_is_straight(const struct flow *flow, u64 from, u64 to);
