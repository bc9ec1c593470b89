/* In a deadlock nobody wakes anybody, so there is no chain: the answer is where each thread stands. */
#pragma once

#include "analyze/why/subjects.h"

/* Fills in why->stuck, once the one subject is explained. */
void why_find_stuck(struct why *why);
