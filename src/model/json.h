/* An event as JSON, for every output and table that shows one. docs/json.md describes the fields. */
#pragma once

#include "model/event.h"

/* The members of the lists that say what is amiss in an event. Starts out zeroed. */
struct json_marks {
	struct buffer cut, unreadable, hex;
};

/* One object, with no newline. `marks` is working space. */
void json_add_event(struct buffer *out, const struct event *event, struct json_marks *marks);
/* Just the object under "args". Leaves in `marks` what was amiss in it. */
void json_add_args(struct buffer *out, const struct event *event, struct json_marks *marks);
/* Just the array under "stack". */
void json_add_stack(struct buffer *out, const struct stack *stack);
void json_marks_free(struct json_marks *marks);
