/*
 * Finds an event's fields by what they mean. A recording may describe any field in any way, so each getter
 * checks the field's type, and gives nothing where that is not what it needs.
 */
#pragma once

#include "model/event.h"

struct task_name {
	s32 pid, tid;
	char comm[COMM_SZ]; /* NUL-padded, perhaps not terminated */
};

/* These give NULL if the catalogue has no such group. */
const struct event_group *catalogue_group_named(const char *name, size_t size);
const struct event_group *catalogue_group_of(const char *event_name);
/* Gives a type that was read from a recording the catalogue's kind and tags. `fields` are the type's own. */
void catalogue_tag(struct event_type *type, struct field *fields);

/* The index of the first field with this tag, or -1. */
static inline int tag_find(const struct event_type *type, enum field_tag tag)
{
	for (u32 i = 0; i < type->field_count; i++)
		if (type->fields[i].tag == tag)
			return (int)i;
	return -1;
}

/* The argument, if it is set and its field's type lies between these two; or else NULL. */
static inline const struct value *tag_value(const struct event *event, enum field_tag tag,
					    enum field_type first, enum field_type last)
{
	int at = tag_find(event->type, tag);

	if (at < 0 || event->args[at].state != VALUE_SET)
		return NULL;
	enum field_type type = event->type->fields[at].type;

	return type >= first && type <= last ? &event->args[at] : NULL;
}

static inline const struct value *tag_number(const struct event *event, enum field_tag tag)
{
	return tag_value(event, tag, FIELD_INT, FIELD_BOOL);
}

static inline const struct value *tag_text(const struct event *event, enum field_tag tag)
{
	return tag_value(event, tag, FIELD_STRING, FIELD_SYMBOL);
}

static inline const struct value *tag_enum(const struct event *event, enum field_tag tag)
{
	return tag_value(event, tag, FIELD_NAMES, FIELD_NAMES);
}

/* ID_UNKNOWN unless it is set. */
static inline s32 tag_id(const struct event *event, enum field_tag tag)
{
	const struct value *value = tag_number(event, tag);

	return value ? (s32)value->i : ID_UNKNOWN;
}

static inline bool tag_flag(const struct event *event, enum field_tag tag)
{
	const struct value *value = tag_number(event, tag);

	return value && value->u;
}

/* The name of an enum's value, or "". */
const char *tag_enum_name(const struct event *event, enum field_tag tag);
/* The task that the event names beside its own. */
struct task_name event_peer(const struct event *event);

static inline struct task_name event_task(const struct event *event)
{
	struct task_name name = { .pid = event->pid, .tid = event->tid };

	memcpy(name.comm, event->comm, COMM_SZ);
	return name;
}

static inline bool event_is_note(const struct event *event)
{
	return (event->flags & EVENT_NO_TASK) && event_type_is(event->type, &note_event_type);
}
