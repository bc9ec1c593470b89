/* The expressions that strace's -e takes: trace=, signal= and status=. */
#pragma once

#include "cli/options.h"

struct qualifiers {
	struct buffer selectors; /* for the chosen calls, each followed by a comma */
	u64 signals;		 /* bit N - 1 for signal N */
	unsigned outcomes;	 /* OUTCOME_* */
};

/* Reads -e and its long forms in order; the last of a kind counts. Release `selectors` even if it fails. */
int qualifiers_read(struct qualifiers *qualifiers, const struct options *options, struct error *err);
