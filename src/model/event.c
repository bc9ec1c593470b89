#include "model/event.h"

static const struct field note_fields[] = { { "text", FIELD_STRING } };
const struct event_type note_event_type = { "note", SHAPE_INSTANT, EVENT_FIELDS(note_fields) };

const struct value *event_arg(const struct event *event, const char *name)
{
	int at = event_type_find(event->type, name);

	return at >= 0 && event->args[at].state == VALUE_SET ? &event->args[at] : NULL;
}
