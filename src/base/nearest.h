/* Picks, from many names, the few that are nearest to a mistyped one. */
#pragma once

#include "base/buffer.h"

#define NEAREST_COUNT 3

struct nearest {
	const char *wrong; /* set this, zero the rest */
	char *names[NEAREST_COUNT];
	size_t distances[NEAREST_COUNT];
};

/* Measures `spelling`, and would suggest `name`. */
void nearest_offer(struct nearest *nearest, const char *spelling, const char *name);
/* Adds "a, b or c" and releases the names. False if none was near. */
bool nearest_finish(struct nearest *nearest, struct buffer *out);
