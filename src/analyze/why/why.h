/* Chooses what in a recording to explain, and explains it. */
#pragma once

#include "analyze/why/subjects.h"

/* Feed it as a sink, call why_answer(), and release it with sink_free(). */
struct why *why_new(const struct why_request *request);
/* Fails if the recording has nothing that fits the request. */
int why_answer(struct why *why, struct error *err);
