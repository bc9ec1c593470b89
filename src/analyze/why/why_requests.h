/* Sums up the requests to each port, and chooses the slowest to explain. */
#pragma once

#include "analyze/why/subjects.h"

/* Whether the wanted threads were asked anything at a port or a path, in the wanted time. */
bool why_has_requests(const struct why *why);
int why_choose_requests(struct why *why, struct error *err);
/* Gives each cause of an explained request the time that a median one spends on it. */
void why_compare_request(struct why *why, struct subject *subject);
void why_free_services(struct why *why);
