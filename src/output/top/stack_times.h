/* The stacks of a short recording, as text: those in which its threads spent the most time come first. */
#pragma once

#include "model/sink.h"

/* Its finish adds the lines to `out`. */
struct sink *stack_times_new(struct buffer *out);
