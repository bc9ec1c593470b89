/* Reads what follows the set of calls in -e inject= and -e fault=. */
#pragma once

#include "base/error.h"
#include "model/call_set.h"
#include "ptrace/injection.h"

/* `actions` is such as "error=EIO:when=3". A later rule for a call replaces an earlier one. */
int injections_add(struct injections *injections, const struct call_set *calls, const char *actions,
		   bool is_fault, struct error *err);
