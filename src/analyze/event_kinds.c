#include "analyze/event_kinds.h"

#include <stdlib.h>

/* A name that ends in a colon stands for its whole group. The first row that fits is taken. */
static const struct {
	const char *name;
	enum event_kind kind;
	const char *fields[ROLE_COUNT];
} rows[] = {
	{ "lost", KIND_LOSS, { [ROLE_NAME] = "source", [ROLE_NUMBER] = "count" } },
	{ "sched:switch", KIND_SWITCH, { "next_pid", "next_tid", "next_comm", "prev_state" } },
	{ "sched:waking",
	  KIND_WAKING,
	  { "target_pid", "target_tid", "target_comm", "prev_state", "cause", "in_interrupt" } },
	{ "sched:state", KIND_STATE, { "parent_pid", [ROLE_STATE] = "state", [ROLE_FLAG] = "running" } },
	{ "process:fork", KIND_FORK, { "child_pid", "child_tid", [ROLE_FLAG] = "thread" } },
	{ "process:exec", KIND_EXEC, { [ROLE_TID] = "old_tid", [ROLE_NAME] = "filename" } },
	{ "process:exit",
	  KIND_EXIT,
	  { [ROLE_CAUSE] = "signal", [ROLE_FLAG] = "last_thread", [ROLE_NUMBER] = "code" } },
	{ "syscall:", KIND_SYSCALL },
	{ "wait:blocked",
	  KIND_WAIT,
	  { "waker_pid", "waker_tid", "waker_comm", "state", [ROLE_FLAG] = "in_interrupt" } },
	{ "cpu:sample", KIND_SAMPLE },
	{ "irq:tasklet", KIND_IRQ, { [ROLE_NAME] = "function" } },
	{ "irq:work", KIND_IRQ, { [ROLE_NAME] = "function" } },
	{ "irq:", KIND_IRQ, { [ROLE_NAME] = "name", [ROLE_STATE] = "name" } },
	{ "pt:call", KIND_PROBE, { [ROLE_NAME] = "function" } },
	{ "usdt:", KIND_PROBE },
	{ "uprobe:", KIND_PROBE },
	{ "kprobe:", KIND_PROBE },
};

static bool row_fits(const char *row_name, const char *name)
{
	size_t size = strlen(row_name);

	return !strncmp(row_name, name, size) && (row_name[size - 1] == ':' || !name[size]);
}

/* A recording may describe any field in any way. */
static bool can_play(const struct field *field, enum field_role role)
{
	if (role == ROLE_NAME)
		return field_is_text(field);
	if (role == ROLE_STATE || role == ROLE_CAUSE)
		return field->type == FIELD_NAMES && field->names;
	return field->type >= FIELD_INT && field->type <= FIELD_BOOL;
}

const struct event_layout *event_kinds_learn(struct event_kinds *kinds, const struct event_type *type)
{
	struct event_layout *layout = NEW(struct event_layout);
	size_t row = 0;

	while (row < COUNT_OF(rows) && !row_fits(rows[row].name, type->name))
		row++;
	layout->kind = row < COUNT_OF(rows) ? rows[row].kind : KIND_OTHER;
	for (enum field_role role = 0; role < ROLE_COUNT; role++) {
		const char *name = row < COUNT_OF(rows) ? rows[row].fields[role] : NULL;
		int at = name ? event_type_find(type, name) : -1;

		layout->at[role] = at >= 0 && can_play(&type->fields[at], role) ? at : -1;
	}
	map_put(&kinds->by_type, (uintptr_t)type, layout);
	return layout;
}

void event_kinds_free(struct event_kinds *kinds)
{
	map_free(&kinds->by_type, free);
}

const char *role_enum(const struct event *event, const struct event_layout *layout, enum field_role role)
{
	const struct value *value = role_value(event, layout, role);
	const char *name = value ? names_find(event->type->fields[layout->at[role]].names, value->u) : NULL;

	return name ? name : "";
}

struct task_name role_task(const struct event *event, const struct event_layout *layout)
{
	struct task_name name = { role_id(event, layout, ROLE_PID), role_id(event, layout, ROLE_TID) };
	const struct value *comm = role_value(event, layout, ROLE_NAME);

	if (comm && comm->size)
		memcpy(name.comm, comm->bytes, MIN(comm->size, COMM_SZ));
	return name;
}
