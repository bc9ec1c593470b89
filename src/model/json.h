/* An event as JSON, for every output and table that shows one. docs/json.md describes the fields. */
#pragma once

#include "model/event.h"

/* The members of the lists that say what is amiss in an event. Starts out zeroed. */
struct json_marks {
	struct buffer cut, unreadable, optimized_out, hex;
};

/* One object, with no newline. `marks` is working space. */
void json_add_event(struct buffer *out, const struct event *event, struct json_marks *marks);
/* Just the object under "args". Leaves in `marks` what was amiss in it. */
void json_add_args(struct buffer *out, const struct event *event, struct json_marks *marks);
/* Just one value, likewise. */
void json_add_value(struct buffer *out, const struct field *field, const struct value *value,
		    struct json_marks *marks);
/* The members of `marks` that are not empty, each behind a comma. */
void json_add_marks(struct buffer *out, const struct json_marks *marks);
/* Just the array under "stack". */
void json_add_stack(struct buffer *out, const struct stack *stack);
void json_marks_free(struct json_marks *marks);
