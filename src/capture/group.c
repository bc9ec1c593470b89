#include "capture/group.h"

#include <errno.h>
#include <stdlib.h>

#include "capture/groundwork.h"

static void group_free(struct source *source)
{
	struct group *group = (struct group *)source;

	if (group->object.skeleton)
		bpf_object__destroy_skeleton(group->object.skeleton);
	for (size_t i = 0; i < GROUP_FIELDS_MAX; i++)
		buffer_free(&group->texts[i]);
	free(group->object.memory);
	free(group->types);
	free(group->fields);
	free(group);
}

static struct group *describe(const struct group_type *type)
{
	struct group *group = NEW(struct group);

	group->type = type;
	group->types = memory_new(type->kind_count, sizeof(struct event_type));
	group->fields = memory_new(type->kind_count * GROUP_FIELDS_MAX, sizeof(struct field));
	for (size_t i = 0; i < type->kind_count; i++) {
		const struct group_kind *kind = &type->kinds[i];
		struct field *fields = group->fields + i * GROUP_FIELDS_MAX;
		u32 count = 0;

		for (; kind->fields[count].field.name; count++)
			fields[count] = kind->fields[count].field;
		group->types[i] = (struct event_type){ kind->name, kind->shape, count, fields };
	}
	return group;
}

int group_list(const struct group_type *type, type_fn *found, void *context)
{
	struct group *group = describe(type);

	for (size_t i = 0; i < type->kind_count; i++)
		found(context, &group->types[i]);
	group_free(&group->source);
	return 0;
}

static inline u64 number_at(const char *at, size_t size, bool is_signed)
{
	switch (size) {
	case 1:
		return *(const u8 *)at;
	case 2:
		return *(const u16 *)at;
	case 4:
		return is_signed ? (u64) * (const s32 *)at : *(const u32 *)at;
	default:
		return *(const u64 *)at;
	}
}

static inline struct value read_field(struct group *group, const struct group_field *field, const char *at,
				      struct buffer *text)
{
	switch (field->reading) {
	case READ_ID:
		return value_id(*(const s32 *)at);
	default:
		if (field_is_text(&field->field))
			return value_bytes(at, strnlen(at, field->size));
		return value_uint(number_at(at, field->size, field->field.type == FIELD_INT));
	}
}

static int take_record(void *owner, const void *bytes, size_t size, struct error *err)
{
	const struct record_head *head = bytes;
	struct group *group = owner;
	const struct group_field *fields = group->type->kinds[head->kind].fields;
	struct value args[GROUP_FIELDS_MAX];
	struct event event = event_from_head(&group->types[head->kind], head, args);

	for (u32 i = 0; i < event.type->field_count; i++) {
		if (head->flags & (GROUP_ABSENT(i) | GROUP_UNREADABLE(i)))
			args[i] = head->flags & GROUP_ABSENT(i) ? (struct value){ 0 } : value_unreadable(0);
		else
			args[i] = read_field(group, &fields[i], (const char *)bytes + fields[i].offset,
					     &group->texts[i]);
	}
	if (event.type->shape == SHAPE_SPAN) {
		event.ts = MIN(((const struct span_head *)bytes)->start_ns, head->time_ns);
		event.dur = head->time_ns - event.ts;
		event.flags = (head->flags & GROUP_BEGAN_EARLIER ? EVENT_BEGAN_EARLIER : 0) |
			      (head->flags & GROUP_UNFINISHED ? EVENT_UNFINISHED : 0);
	}
	return capture_emit(group->capture, &event, err);
}

int group_start(struct source *source, struct error *err)
{
	struct group *group = (struct group *)source;

	return loader_attach(group->object.skeleton, group->type->name, err);
}

static void group_stop(struct source *source)
{
	bpf_object__detach_skeleton(((struct group *)source)->object.skeleton);
}

struct group *group_new(struct capture *capture, const struct group_type *type, struct source **source)
{
	u32 wanted = 0;

	for (size_t i = 0; i < type->kind_count; i++)
		wanted |= (u32)selection_wants(capture->selection, type->kinds[i].name) << i;
	if (!wanted)
		return NULL;
	struct group *group = describe(type);

	group->source = (struct source){ .start = group_start, .stop = group_stop, .free = group_free };
	group->capture = capture;
	group->wanted = wanted;
	*source = &group->source;
	return group;
}

/* Returns the section of a program that the kind cannot do without and cannot have, or NULL. */
static const char *choose_programs(struct group *group, const struct group_kind *kind, bool really)
{
	char *names = memory_format("%s", kind->programs), *rest = names;
	const char *missing = NULL;

	for (char *name; (name = strtok_r(rest, " ", &rest));) {
		char *mark = strchrnul(name, '?');
		bool optional = *mark;

		*mark = '\0';
		struct bpf_program *program =
			bpf_object__find_program_by_name(*group->object.skeleton->obj, name);

		if (!groundwork_can_attach(group->capture, program))
			missing = optional ? missing : bpf_program__section_name(program);
		else if (really)
			bpf_program__set_autoload(program, true);
	}
	free(names);
	return missing;
}

int group_choose(struct group *group, struct group_object object, struct error *err)
{
	struct bpf_program *program;

	group->object = object;
	if (!object.skeleton)
		return error_set(err, "cannot open the programs for %s: %s", group->type->name,
				 strerror(errno));
	bpf_object__for_each_program(program, *object.skeleton->obj)
		bpf_program__set_autoload(program, false);
	for (size_t i = 0; i < group->type->kind_count; i++) {
		const struct group_kind *kind = &group->type->kinds[i];
		const char *missing = group->wanted >> i & 1 ? choose_programs(group, kind, false) : NULL;

		if (missing) {
			capture_note(group->capture, "%s is not recorded: this kernel has no tracepoint %s",
				     kind->name, strchr(missing, '/') + 1);
			group->wanted &= ~(1U << i);
		}
		if (group->wanted >> i & 1)
			choose_programs(group, kind, true);
	}
	return 0;
}

int group_load(struct group *group, struct error *err)
{
	struct capture *capture = group->capture;
	const struct group_type *type = group->type;
	struct bpf_object *object = *group->object.skeleton->obj;
	struct bpf_map *ring = bpf_object__find_map_by_name(object, "ring");
	struct bpf_program *program;
	bool needs_cause = false;

	for (size_t i = 0; i < type->kind_count; i++)
		needs_cause |= group->wanted >> i & 1 && type->kinds[i].needs_cause;
	*group->object.wanted = group->wanted;
	capture_size_ring(capture, ring, type->ring_sz);
	if ((needs_cause && groundwork_share_interrupts(capture, object, err)) ||
	    capture_load(capture, group->object.skeleton, group->object.config, type->name, err))
		return -1;
	losses_watch(capture->losses, type->name, group->object.lost);
	bpf_object__for_each_program(program, object)
		losses_watch_program(capture->losses, type->name, program);
	return capture_read_ring(capture, ring, GROUP_RECORD_SZ_MAX, take_record, group, err);
}
