#include "sources/group/group.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "bpf/hooks.h"
#include "capture/kernel_info.h"

static void group_free(struct source *source)
{
	struct group *group = (struct group *)source;

	twins_free(&group->twins);
	cpu_program_stop(&group->on_software_event);
	if (group->object.skeleton)
		bpf_object__destroy_skeleton(group->object.skeleton);
	for (size_t i = 0; i < GROUP_FIELDS_MAX; i++)
		buffer_free(&group->texts[i]);
	free(group->object.memory);
	free(group);
}

int group_list(const struct group_type *type, type_fn *found, void *context)
{
	for (size_t i = 0; i < type->kind_count; i++)
		found(context, type->kinds[i].type);
	return 0;
}

static struct bpf_map *find_map(const struct group *group, const char *name)
{
	return bpf_object__find_map_by_name(*group->object.skeleton->obj, name);
}

/* With no preemption, a program is skipped only in an interrupt that lands on it. */
static bool are_skips_harmless(const struct group *group, const struct bpf_program *program)
{
	const struct shared_config *config = target_config(group->capture->target);

	if (config->preempts || config->scope == SCOPE_ALL)
		return false;
	for (size_t i = 0; i < group->type->kind_count; i++) {
		const char *name = group->type->kinds[i].task_program;

		if (name && !strcmp(name, bpf_program__name(program)))
			return true;
	}
	return false;
}

static void watch_skips(struct group *group)
{
	struct losses *losses = group->capture->losses;
	struct bpf_program *program;

	losses_watch_skips(losses, group->type->name, twins_missed, &group->twins);
	bpf_object__for_each_program(program, *group->object.skeleton->obj)
	{
		if (!twins_cover(&group->twins, program) && !are_skips_harmless(group, program))
			losses_watch_program(losses, group->type->name, program);
	}
}

static int start_software_event(struct group *group, struct error *err)
{
	struct cpu_program *self = &group->on_software_event;
	struct bpf_program *program;

	bpf_object__for_each_program(program, *group->object.skeleton->obj)
	{
		if (bpf_program__autoload(program) && bpf_program__type(program) == BPF_PROG_TYPE_PERF_EVENT)
			self->program = program;
	}
	self->source = group->type->name;
	self->events.attr =
		(struct perf_event_attr){ .config = group->type->software_event, .sample_period = 1 };
	return self->program ? cpu_program_start(self, group->type->name, err) : 0;
}

static int group_poll(struct source *source, u64 now_ns, struct error *err)
{
	struct group *group = (struct group *)source;

	cpu_program_poll(&group->on_software_event, group->capture->losses, now_ns);
	return 0;
}

static int group_start(struct source *source, struct error *err)
{
	struct group *group = (struct group *)source;

	if (loader_attach(group->object.skeleton, group->type->name, err) || start_software_event(group, err))
		return -1;
	twins_start(&group->twins);
	watch_skips(group);
	return group->type->dump ? group->type->dump(group, err) : 0;
}

/* The spans in the map of sources/group/pending.bpf.h, with their lengths so far. */
static void report_unfinished(struct group *group)
{
	const struct bpf_map *pending = find_map(group, "pending");
	union {
		struct span_head span;
		char bytes[GROUP_RECORD_SZ_MAX];
	} record;
	u64 key = 0;

	/* The walk starts over when its last key has been deleted, so it needs a bound. */
	for (u32 left = pending ? bpf_map__max_entries(pending) : 0;
	     left && !bpf_map_get_next_key(bpf_map__fd(pending), &key, &key); left--) {
		if (bpf_map_lookup_elem(bpf_map__fd(pending), &key, &record) || !record.span.start_ns)
			continue;
		record.span.head.time_ns = clock_ns(CLOCK_MONOTONIC);
		record.span.head.flags |= GROUP_UNFINISHED;
		feed_push(group->unfinished, record.span.head.time_ns, &record, sizeof(record));
	}
}

static int group_dump(struct source *source, struct error *err)
{
	struct group *group = (struct group *)source;

	report_unfinished(group);
	return group->type->dump ? group->type->dump(group, err) : 0;
}

/* The programs stay attached meanwhile: otherwise a span could end unseen, and seem to be open. */
static void group_stop(struct source *source)
{
	struct group *group = (struct group *)source;

	report_unfinished(group);
	twins_stop(&group->twins);
	cpu_program_stop(&group->on_software_event);
	loader_detach(group->object.skeleton);
}

/* Returns the tracepoint of a program that the kind cannot do without and cannot have, or NULL. */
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

		if (!kernel_info_can_attach(group->capture->kernel, program))
			missing = optional ? missing : hooks_tracepoint(program);
		else if (really)
			bpf_program__set_autoload(program, true);
	}
	free(names);
	return missing;
}

static bool names_functions(const struct group_kind *kind)
{
	for (u32 i = 0; i < kind->type->field_count; i++)
		if (kind->fields[i].reading == READ_FUNCTION)
			return true;
	return false;
}

/* False if the kernel has none of the functions that one of the bits stands for. */
static bool place_marks(struct group *group, const struct group_mark *marks)
{
	const struct kallsyms *kallsyms = kernel_info_kallsyms(group->capture->kernel);
	size_t count = 0;
	const struct kernel_symbol *symbols = kallsyms ? kallsyms_list(kallsyms, &count) : NULL;
	u32 needed = 0, found = 0;

	for (const struct group_mark *mark = marks; mark->function; mark++) {
		size_t size = strlen(mark->function);

		needed |= mark->bits;
		for (const struct kernel_symbol *at = symbols; at < symbols + count; at++) {
			/* The compiler's copies of a function have names such as NAME.isra.0. */
			if (*at->name != *mark->function || strncmp(at->name, mark->function, size) != 0 ||
			    (at->name[size] && at->name[size] != '.') || strstr(at->name, ".cold") ||
			    group->mark_count == MARKS_MAX)
				continue;
			group->object.marks[group->mark_count++] = (struct mark){ .start = at->start,
										  .size = at->end - at->start,
										  .bits = mark->bits };
			found |= mark->bits;
		}
	}
	return found == needed;
}

/* False, with a note, if the kind cannot be had. */
static bool choose_kind(struct group *group, const struct group_kind *kind)
{
	const char *missing = choose_programs(group, kind, false);

	if (missing) {
		note_add(group->capture->notes, "%s is not recorded: this kernel has no tracepoint %s",
			 kind->type->name, missing);
		return false;
	}
	if (kind->marks && !place_marks(group, kind->marks)) {
		note_add(group->capture->notes,
			 "%s is not recorded: " KALLSYMS_PATH " does not give the address of %s",
			 kind->type->name, kind->marks->function);
		return false;
	}
	choose_programs(group, kind, true);
	return true;
}

static int load(struct group *group, struct error *err)
{
	struct capture *capture = group->capture;
	const struct group_type *type = group->type;
	struct bpf_object *object = *group->object.skeleton->obj;

	bool has_twins = target_config(capture->target)->classic &&
			 twins_choose(&group->twins, object, group->object.twins);
	bool needs_context = has_twins, needs_names = false;

	for (size_t i = 0; i < type->kind_count; i++) {
		if (!group_wants(group, i))
			continue;
		needs_context |= type->kinds[i].needs_context;
		needs_names |= names_functions(&type->kinds[i]);
	}
	if (needs_names && !(group->symbolizer = kernel_info_symbolizer(capture->kernel, err)))
		return -1;
	*group->object.wanted = group->wanted;
	group_plan_query(group);
	capture_add_ring(capture, &(struct ring_request){
					  .map = find_map(group, "ring"),
					  .shape = group->object.ring_shape,
					  .needs = { .cpu_sz = type->ring_sz },
					  .take = group_take_record,
					  .owner = group,
				  });
	losses_watch(capture->losses, type->name, group->object.lost);
	group->unfinished = merge_add_feed(capture->merge, group_take_record, group);
	if (needs_context && kernel_info_share_interrupts(capture->kernel, object, err))
		return -1;
	return capture_load(capture, group->object.skeleton, group->object.config, type->name, err);
}

int group_open(struct capture *capture, const struct group_type *type,
	       struct group_object (*open_object)(void), struct source **source, struct error *err)
{
	struct bpf_program *program;
	u32 wanted = 0;

	for (size_t i = 0; i < type->kind_count; i++)
		wanted |= (u32)selection_wants(capture->config->selection, type->kinds[i].type->name) << i;
	if (!wanted)
		return 0;
	struct group *group = NEW(struct group);

	group->source = (struct source){
		.start = group_start,
		.poll = group_poll,
		.dump = group_dump,
		.stop = group_stop,
		.free = group_free,
	};
	group->capture = capture;
	group->type = type;
	group->object = open_object();
	*source = &group->source;
	if (!group->object.skeleton)
		return error_set(err, "cannot open the programs for %s: %s", type->name, strerror(errno));
	bpf_object__for_each_program(program, *group->object.skeleton->obj)
		bpf_program__set_autoload(program, false);
	for (size_t i = 0; i < type->kind_count; i++)
		if (((wanted >> i) & 1) && choose_kind(group, &type->kinds[i]))
			group->wanted |= 1U << i;
	if (type->adjust)
		type->adjust(group);
	return load(group, err);
}
