/* Tells analyses what an event is and where its fields are, at the cost of one look-up. */
#pragma once

#include "base/map.h"
#include "model/event.h"

enum event_kind {
	KIND_OTHER,
	KIND_LOSS,
	KIND_SWITCH,
	KIND_WAKING,
	KIND_STATE,
	KIND_FORK,
	KIND_EXEC,
	KIND_EXIT,
	KIND_SYSCALL,
	KIND_WAIT,
	KIND_SAMPLE,
	KIND_IRQ,
	KIND_PROBE, /* usdt, uprobe, kprobe and pt:call */
	KIND_COUNT
};

/* The part that a field plays. Kinds name the same part differently: next_tid, target_tid, child_tid. */
enum field_role {
	ROLE_PID,
	ROLE_TID,
	ROLE_NAME,
	ROLE_STATE,
	ROLE_CAUSE,
	ROLE_FLAG,
	ROLE_NUMBER,
	ROLE_COUNT
};

struct event_layout {
	enum event_kind kind;
	int at[ROLE_COUNT]; /* -1 where the field is missing, or is not of the type that its role needs */
};

struct task_name {
	s32 pid, tid;
	char comm[COMM_SZ]; /* NUL-padded, perhaps not terminated */
};

/* Starts out zeroed. */
struct event_kinds {
	struct map by_type;
};

const struct event_layout *event_kinds_learn(struct event_kinds *kinds, const struct event_type *type);
void event_kinds_free(struct event_kinds *kinds);

static inline const struct event_layout *event_kinds_find(struct event_kinds *kinds,
							  const struct event_type *type)
{
	const struct event_layout *layout = map_get(&kinds->by_type, (uintptr_t)type);

	return layout ? layout : event_kinds_learn(kinds, type);
}

/* NULL unless it is set. */
static inline const struct value *role_value(const struct event *event, const struct event_layout *layout,
					     enum field_role role)
{
	int at = layout->at[role];

	return at >= 0 && event->args[at].state == VALUE_SET ? &event->args[at] : NULL;
}

static inline s32 role_id(const struct event *event, const struct event_layout *layout, enum field_role role)
{
	const struct value *value = role_value(event, layout, role);

	return value ? (s32)value->i : ID_UNKNOWN;
}

static inline bool role_flag(const struct event *event, const struct event_layout *layout)
{
	const struct value *value = role_value(event, layout, ROLE_FLAG);

	return value && value->u;
}

/* The name of an enum's value, or "". */
const char *role_enum(const struct event *event, const struct event_layout *layout, enum field_role role);
/* The task that the event names beside its own. */
struct task_name role_task(const struct event *event, const struct event_layout *layout);

static inline struct task_name event_task(const struct event *event)
{
	struct task_name name = { event->pid, event->tid };

	memcpy(name.comm, event->comm, COMM_SZ);
	return name;
}

static inline bool event_is_note(const struct event *event)
{
	return event->flags & EVENT_NO_TASK && !strcmp(event->type->name, note_event_type.name);
}

/* As event_arg(), but NULL too if the recording says that the field is not text. */
static inline const struct value *event_text_arg(const struct event *event, const char *name)
{
	const struct value *value = event_arg(event, name);

	return value && field_is_text(&event->type->fields[value - event->args]) ? value : NULL;
}

/* For a text that is set. */
static inline bool value_equals(const struct value *value, const char *text)
{
	return value->size == strlen(text) && (!value->size || !memcmp(value->bytes, text, value->size));
}
