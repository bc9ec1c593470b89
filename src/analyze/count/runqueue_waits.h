/* Makes runqueue:wait events from the sched events of a recording that has none of its own. */
#pragma once

#include "model/sink.h"

/* Owns `next`, and passes every event on to it too. */
struct sink *runqueue_waits_new(struct sink *next);
