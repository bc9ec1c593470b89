/* Patterns over bytes: * is any run of them, / included; ? is one; [a-z] and [!a-z] are sets; \ quotes. */
#pragma once

#include "base/arena.h"

/* Matches one byte. */
struct glob_step {
	u64 bytes[4];	 /* a bit for each that it takes */
	bool after_star; /* any bytes may come before it */
};

struct glob {
	const struct glob_step *steps;
	u32 count;
	bool ends_in_star;
};

/* With `is_literal`, no byte has a meaning. */
struct glob glob_compile(struct arena *arena, const char *pattern, size_t size, bool is_literal);
bool glob_matches(const struct glob *glob, const char *text, size_t size);
/* Whether it matches some text that starts so. */
bool glob_may_match(const struct glob *glob, const char *start, size_t size);

static inline bool glob_step_takes(const struct glob_step *step, u8 byte)
{
	return (step->bytes[byte / 64] >> (byte % 64)) & 1;
}
