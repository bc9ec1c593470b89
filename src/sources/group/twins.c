#include "sources/group/twins.h"

#include <bpf/bpf.h>
#include <stdlib.h>

#include "bpf/hooks.h"
#include "bpf/loader.h"

#define TWIN_MARKS_MAX 8192

bool twins_choose(struct twins *twins, struct bpf_object *object, volatile struct twin_state *state)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, object)
	{
		char *name = memory_format("%s_twin", bpf_program__name(program));
		struct bpf_program *kprobe = bpf_object__find_program_by_name(object, name);

		free(name);
		if (kprobe && bpf_program__autoload(program)) {
			bpf_program__set_autoload(kprobe, true);
			array_push(&twins->list, (struct twin){ .program = program, .kprobe = kprobe });
		}
	}
	if (!twins->list.count)
		return false;
	twins->state = state;
	twins->marks = bpf_object__find_map_by_name(object, "twin_marks");
	bpf_map__set_max_entries(twins->marks, TWIN_MARKS_MAX);
	twins->second_callback = bpf_object__find_program_by_name(object, "second_callback");
	bpf_program__set_autoload(twins->second_callback, true);
	return true;
}

static bool attach(const struct twins *twins, struct twin *twin)
{
	const char *tracepoint = hooks_tracepoint(twin->program);
	char *function = memory_format("__traceiter_%s", tracepoint);
	struct bpf_kprobe_multi_opts options = { .sz = sizeof(options),
						 .syms = (const char *[]){ function },
						 .cnt = 1 };

	twin->kprobe_link = bpf_program__attach_kprobe_multi_opts(twin->kprobe, NULL, &options);
	free(function);
	if (twin->kprobe_link)
		twin->callback_link = bpf_program__attach_raw_tracepoint(twins->second_callback, tracepoint);
	return twin->callback_link;
}

static void detach(struct twins *twins)
{
	for (; twins->list.count; twins->list.count--) {
		bpf_link__destroy(twins->list.items[twins->list.count - 1].callback_link);
		hooks_detach_aside(twins->list.items[twins->list.count - 1].kprobe_link);
	}
}

/* The walk starts over when its last key has been deleted, so it needs a bound. */
static s64 count_marks(const struct twins *twins)
{
	u64 key = 0;
	s64 count = 0;

	while (count < TWIN_MARKS_MAX && !bpf_map_get_next_key(bpf_map__fd(twins->marks), &key, &key))
		count++;
	return count;
}

/* The skips that no twin stood in for. A mark comes before its skip, so the skips are read first. */
static s64 count_missed(const struct twins *twins)
{
	s64 missed = 0;

	for (size_t i = 0; i < twins->list.count; i++)
		missed += (s64)loader_misses(twins->list.items[i].program);
	if (!missed)
		return 0;
	missed -= count_marks(twins);
	return missed - (s64)twins->state->marks_reused;
}

void twins_start(struct twins *twins)
{
	for (size_t i = 0; i < twins->list.count; i++)
		if (!attach(twins, &twins->list.items[i]))
			detach(twins);
	if (twins->list.count)
		twins->state->on = true;
}

bool twins_cover(const struct twins *twins, const struct bpf_program *program)
{
	for (size_t i = 0; i < twins->list.count; i++)
		if (program == twins->list.items[i].program || program == twins->list.items[i].kprobe)
			return true;
	return program == twins->second_callback;
}

u64 twins_missed(void *context)
{
	struct twins *twins = context;

	if (twins->list.count) {
		s64 missed = count_missed(twins);

		twins->missed = MAX(twins->missed, missed);
	}
	return (u64)twins->missed;
}

void twins_stop(struct twins *twins)
{
	if (!twins->list.count)
		return;
	twins_missed(twins);
	detach(twins);
}

void twins_free(struct twins *twins)
{
	detach(twins);
	free(twins->list.items);
}
