/* What the files behind why.h share. */
#pragma once

#include "analyze/why/why.h"

/* Makes the event a subject if the request wants it, and it is among the slowest so far. */
void why_offer_span(struct why *why, const struct event *event);
void why_drop_subject(struct why *why, size_t at);
/* Fills in why->stuck, once the one subject is explained. */
void why_find_stuck(struct why *why);
