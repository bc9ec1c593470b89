#include "model/query/glob.h"

#include <string.h>

static void take_range(struct glob_step *step, u8 first, u8 last)
{
	for (unsigned byte = first; byte <= last; byte++)
		step->bytes[byte / 64] |= (u64)1 << (byte % 64);
}

/* `at` is behind the [. Returns what follows the set, or NULL if it is never closed. */
static const char *read_set(struct glob_step *step, const char *at, const char *end)
{
	bool is_inverted = at < end && (*at == '!' || *at == '^');

	at += is_inverted;
	/* As in the shell, a ] that comes first is a member. */
	const char *close = at < end ? memchr(at + 1, ']', (size_t)(end - at - 1)) : NULL;

	if (!close)
		return NULL;
	while (at < close) {
		bool is_range = close - at >= 3 && at[1] == '-';

		take_range(step, (u8)at[0], (u8)at[is_range ? 2 : 0]);
		at += is_range ? 3 : 1;
	}
	for (size_t i = 0; is_inverted && i < COUNT_OF(step->bytes); i++)
		step->bytes[i] = ~step->bytes[i];
	return close + 1;
}

struct glob glob_compile(struct arena *arena, const char *pattern, size_t size, bool is_literal)
{
	struct glob_step *steps = arena_new(arena, size + 1, sizeof(*steps)), *step = steps;

	for (const char *at = pattern, *end = pattern + size, *rest; at < end;) {
		char byte = *at++;

		if (!is_literal && byte == '*') {
			step->after_star = true;
		} else if (!is_literal && byte == '?') {
			take_range(step++, 0, UINT8_MAX);
		} else if (!is_literal && byte == '[' && (rest = read_set(step, at, end))) {
			at = rest;
			step++;
		} else {
			if (!is_literal && byte == '\\' && at < end)
				byte = *at++;
			take_range(step++, (u8)byte, (u8)byte);
		}
	}
	return (struct glob){ .steps = steps,
			      .count = (u32)(step - steps),
			      .ends_in_star = step->after_star };
}

/* After a mismatch only the latest star need take another byte: what came before it has matched for good. */
bool glob_matches(const struct glob *glob, const char *text, size_t size)
{
	size_t step = 0, at = 0, star_step = 0, star_at = SIZE_MAX;

	for (;;) {
		if (step == glob->count && (at == size || glob->ends_in_star))
			return true;
		if (at == size)
			return false;
		if (step < glob->count && glob->steps[step].after_star) {
			star_step = step;
			star_at = at;
		}
		if (step < glob->count && glob_step_takes(&glob->steps[step], (u8)text[at])) {
			step++;
			at++;
		} else if (star_at != SIZE_MAX) {
			step = star_step;
			at = star_at + 1;
		} else {
			return false;
		}
	}
}

bool glob_may_match(const struct glob *glob, const char *start, size_t size)
{
	for (size_t at = 0; at < size; at++) {
		if (at == glob->count)
			return glob->ends_in_star;
		if (glob->steps[at].after_star)
			return true;
		if (!glob_step_takes(&glob->steps[at], (u8)start[at]))
			return false;
	}
	return true;
}
