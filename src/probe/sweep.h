/* What exits.c asks of the processor: one pass over a piece of a function. The functions are in arch/. */
#pragma once

#include "probe/code_exit.h"
#include "symbols/binary.h"

/* A breakpoint in data or inside an instruction would change the program, so any doubt is a refusal. */
#define SWEEP_HOLDS_DATA "it holds bytes that are no instructions"
#define SWEEP_RUNS_ON "it runs on past its end"
#define SWEEP_EXIT_REFUSED "the kernel cannot probe one of its exits"

/* A jump that may lead out of its part. */
struct sweep_jump {
	struct code_exit exit; /* `taken` is 0 if the kernel cannot probe it */
	u64 target;
	bool is_indirect;
	bool is_frameless; /* by its instructions, whatever the unwind table says */
};

struct sweep {
	const struct image *image;
	struct function part;
	u64 inner_start; /* behind the function's entry, if that is in this part */
	bool is_first;	 /* another may be cold code, which starts with the function's frame */

	/* Their kinds and parts are filled in afterwards. */
	ARRAY(struct code_exit) returns;
	ARRAY(struct sweep_jump) jumps;
};

/*
 * Moves `*entry` to the first instruction of `code` that can be probed; or to one just behind it that is
 * cheaper, and sure to be reached. False if an argument would have changed by then.
 */
bool sweep_find_entry(struct cursor code, u64 *entry);
/* Adds the part's returns and jumps. Returns why they cannot be trusted, or NULL. */
const char *sweep_part(struct sweep *sweep, struct cursor code);

/* Whether a direct jump to `target` is no exit. */
static inline bool sweep_stays(const struct sweep *sweep, u64 target)
{
	return target >= sweep->inner_start && target < sweep->part.end;
}
