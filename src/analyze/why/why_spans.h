/* Keeps the slowest of the spans that were asked for. */
#pragma once

#include "analyze/why/subjects.h"

/* Give it each event once the timeline has had it. */
void why_offer_span(struct why *why, const struct event *event);
int why_choose_spans(struct why *why, struct error *err);
