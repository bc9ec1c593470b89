#pragma once

#include <err.h>

static inline long must_succeed(long result, const char *text)
{
	if (result < 0)
		err(1, "%s", text);
	return result;
}

/* The value of a call that must not fail. */
#define MUST(...) must_succeed((long)(__VA_ARGS__), #__VA_ARGS__)
