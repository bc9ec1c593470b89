/* A profile's tree, summed up as rows: by function or source line, or around one function. */
#pragma once

#include "analyze/profile/profile.h"

/*
 * `self` is the weight of the stacks that end in it, and `total` of those that hold it, each counted once.
 * The stack of any event but a sample ends in the program's innermost function, and all that this called is
 * plumbing.
 */
struct ranked {
	const struct profile_function *function;
	const struct frame *line;	      /* NULL unless it is of one source line */
	const struct profile_function *group; /* NULL unless it is of one thread or process */
	u64 self, total;
	bool in_program; /* somewhere it is no plumbing */
	u32 counted_in;	 /* the last leaf in `total` */
};

/* Release with free(ranking.items). */
typedef ARRAY(struct ranked) ranking;

struct ranking_request {
	bool by_line; /* needs a TREE_OF_FRAMES */
	bool by_group;
	bool by_total;
};

/* The heaviest first, and plumbing last. By group, a group's own row comes before its functions'. */
ranking rank_functions(const struct profile *profile, const struct ranking_request *request);
/* The direct callers or callees of `function`, with `total` as the weight of those calls. */
ranking rank_callers(const struct profile *profile, const struct profile_function *function);
ranking rank_callees(const struct profile *profile, const struct profile_function *function);
