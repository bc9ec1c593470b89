/* C strings. */
#pragma once

#include <string.h>

#include "base/base.h"

static inline bool text_starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}
