/* Keeps the slowest of the spans that --span chose. */
#pragma once

#include "analyze/why/subjects.h"

/* Makes the event a subject if the request wants it, and it is among the slowest so far. */
void why_offer_span(struct why *why, const struct event *event);
void why_drop_subject(struct why *why, size_t at);
