/* Turns DWARF's description of where a variable is into pieces, for one instruction. */
#pragma once

#include "probe/values/object.h"
#include "symbols/binary.h"

/* The instruction, and the function that it is in. */
struct probed_frame {
	struct arena *arena;
	struct binary *binary; /* may be NULL in the kernel */
	u64 pc;		       /* as linked */
	u64 site; /* where the probe is: `pc`, or behind instructions there that change nothing */
	bool in_kernel;
	u64 slide; /* from the kernel's addresses as linked to those that it runs at */

	struct die function; /* not inlined; its unit is NULL if there is none */
	bool at_entry;	     /* of that function */
	bool at_any_entry;   /* or of an inlined one */
	bool in_prologue;
};

enum location_kind {
	LOCATION_NONE,	    /* nothing is said of it here */
	LOCATION_UNSETTLED, /* it is in a part of the frame that the prologue has yet to fill in */
	LOCATION_KNOWN,
};

enum location_kind location_of(const struct probed_frame *frame, const struct die *variable,
			       struct pieces *pieces);
/* Whether it has one place in the frame throughout, as all variables have without optimization. */
bool location_is_fixed_slot(const struct die *variable);
/* Where a variable that was linked for `address` is at run time. */
const struct formula *frame_address_of(const struct probed_frame *frame, u64 address);
/* The same for code, or for anything else that cannot have been copied elsewhere. */
const struct formula *frame_relocate(const struct probed_frame *frame, u64 address);
/* Where a thread-local variable is, that lies at `offset` in its file's block. */
const struct formula *frame_thread_local(const struct probed_frame *frame, const struct formula *offset);
/* The canonical frame address. */
const struct formula *frame_cfa(const struct probed_frame *frame);
