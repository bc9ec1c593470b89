/* Finds a variable outside any function: by DWARF, or else by its symbol. */
#pragma once

#include "probe/values/location.h"

enum global_result {
	GLOBAL_NONE,
	GLOBAL_FOUND,
	GLOBAL_AMBIGUOUS, /* several files or namespaces have one of that name, and none is nearer */
};

enum global_result global_find(const struct probed_frame *frame, const char *name, struct object *object);
/* Offers the names of those that have symbols. */
void globals_offer(const struct probed_frame *frame, struct nearest *nearest);
