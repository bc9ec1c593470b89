/* The expressions that strace's -e takes: trace=, signal= and status=. */
#pragma once

#include "cli/options.h"

enum {
	OUTCOME_SUCCESSFUL = 1,
	OUTCOME_FAILED = 2,
	OUTCOME_UNFINISHED = 4, /* it never returned */
	OUTCOME_ANY = 7,
};

struct qualifiers {
	struct buffer selectors; /* for the chosen calls, each followed by a comma */
	u64 signals;		 /* bit N - 1 for signal N */
	unsigned outcomes;	 /* OUTCOME_* */
};

/* Reads -e and its long forms in order; the last of a kind counts. Release `selectors` even if it fails. */
int qualifiers_read(struct qualifiers *qualifiers, const struct options *options, struct error *err);
