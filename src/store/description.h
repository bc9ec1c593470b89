/* Event types and facts about the trace, to bytes and back. */
#pragma once

#include "base/arena.h"
#include "base/cursor.h"
#include "model/sink.h"

void description_put_type(struct buffer *out, const struct event_type *type);
void description_put_info(struct buffer *out, const struct trace_info *info);

/* Both allocate from `arena`, and fail `cur` on bad input. */
struct event_type *description_take_type(struct cursor *cur, struct arena *arena);
void description_take_info(struct cursor *cur, struct arena *arena, struct trace_info *info);
