/* The runtimes whose frames can be named, and the user's choice among them. */
#pragma once

#include "base/error.h"

enum runtime_kind {
	RUNTIME_PYTHON,
	RUNTIME_PERL,
	RUNTIME_PHP,
	RUNTIME_RUBY,
	RUNTIME_GO,
	RUNTIME_HOTSPOT,
	RUNTIME_V8,
	RUNTIME_DOTNET,
	RUNTIME_COUNT
};

#define RUNTIMES_ALL ((1U << RUNTIME_COUNT) - 1)

/* From a list such as "python,go", "all" or "none", to a bit for each kind. */
int runtimes_choose(const char *list, u32 *chosen, struct error *err);
