#include "model/tags.h"

#include <fnmatch.h>

const struct event_group *catalogue_group_named(const char *name, size_t size)
{
	for (const struct event_group *group = catalogue_groups; group->name; group++)
		if (strlen(group->name) == size && !memcmp(group->name, name, size))
			return group;
	return NULL;
}

const struct event_group *catalogue_group_of(const char *event_name)
{
	const char *colon = strchr(event_name, ':');

	return colon ? catalogue_group_named(event_name, (size_t)(colon - event_name)) : NULL;
}

static void copy_tags(struct event_type *type, struct field *fields, const struct event_type *defined)
{
	type->kind = defined->kind;
	for (u32 i = 0; i < defined->field_count; i++) {
		int at = event_type_find(type, defined->fields[i].name);

		if (at >= 0)
			fields[at].tag = defined->fields[i].tag;
	}
}

void catalogue_tag(struct event_type *type, struct field *fields)
{
	const struct event_group *group = catalogue_group_of(type->name) ?: &catalogue_ungrouped;

	type->kind = group->kind;
	for (const struct event_type *const *defined = group->types; defined && *defined; defined++)
		if (!fnmatch((*defined)->name, type->name, 0))
			copy_tags(type, fields, *defined);
}

const char *tag_enum_name(const struct event *event, enum field_tag tag)
{
	const struct value *value = tag_enum(event, tag);
	const char *name =
		value ? names_find(event->type->fields[value - event->args].names, value->u) : NULL;

	return name ? name : "";
}

struct task_name event_peer(const struct event *event)
{
	struct task_name name = { .pid = tag_id(event, TAG_PEER_PID), .tid = tag_id(event, TAG_PEER_TID) };
	const struct value *comm = tag_text(event, TAG_PEER_COMM);

	if (comm && comm->size)
		memcpy(name.comm, comm->bytes, MIN(comm->size, COMM_SZ));
	return name;
}
