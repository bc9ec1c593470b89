#include "cli/triggers.h"

#include <stdlib.h>

#include "capture/sources.h"

#define NEVER UINT64_MAX

struct check {
	struct trigger *trigger;
	struct selection *recorded;
	bool any_recorded, any_span;
};

static void check_type(void *context, const struct event_type *type)
{
	struct check *check = context;

	if (selection_wants(&check->trigger->selection, type->name) &&
	    selection_wants(check->recorded, type->name)) {
		check->any_recorded = true;
		check->any_span |= type->shape == SHAPE_SPAN;
	}
}

/* A probe's events are named only once its file has been read. */
static bool names_probe(const struct selection *selection)
{
	static const char *const groups[] = { "usdt", "uprobe", "kprobe" };

	for (size_t i = 0; i < selection->selectors.count; i++) {
		const char *text = selection->selectors.items[i].text;

		for (size_t at = 0; at < COUNT_OF(groups); at++)
			if (!strncmp(text, groups[at], strlen(groups[at])))
				return true;
	}
	return false;
}

static int check_trigger(struct trigger *trigger, const struct options *options, struct selection *recorded,
			 struct error *err)
{
	struct selection *selection = &trigger->selection;
	struct check check = { trigger, recorded };

	if (names_probe(selection))
		return names_probe(recorded)
			       ? 0
			       : error_usage(err,
					     "--trigger '%s' names no recorded event; add the probe with -e",
					     trigger->text);
	for (size_t i = 0; i < selection->selectors.count; i++)
		if (sources_list(options, selection->selectors.items[i].text, check_type, &check, err))
			return -1;
	if (selection_unmatched(selection))
		return sources_refuse(options, selection_unmatched(selection)->text, err);
	if (!check.any_recorded)
		return error_usage(err, "--trigger '%s' names no recorded event; add it with -e",
				   trigger->text);
	if (trigger->timed && !check.any_span)
		return error_usage(err, "--trigger '%s' names events that have no length; leave out the time",
				   trigger->text);
	return 0;
}

static int read_trigger(struct trigger *trigger, struct error *err)
{
	const char *sign = strchrnul(trigger->text, '>');
	char *selectors = memory_format("%.*s", (int)(sign - trigger->text), trigger->text);
	struct options time = { 0 };

	trigger->timed = *sign;
	if (trigger->timed)
		options_add(&time, "trigger", sign + 1);
	bool failed = selection_add(&trigger->selection, selectors, err) ||
		      options_time(&time, "trigger", 0, &trigger->longer_than_ns, err);

	options_free(&time);
	free(selectors);
	return failed ? -1 : 0;
}

int triggers_read(struct triggers *triggers, const struct options *options, struct selection *recorded,
		  struct error *err)
{
	const char *text;

	for (size_t at = 0; (text = options_next(options, "trigger", &at));) {
		array_push(&triggers->list, (struct trigger){ text });
		struct trigger *trigger = &triggers->list.items[triggers->list.count - 1];

		if (read_trigger(trigger, err) || check_trigger(trigger, options, recorded, err))
			return -1;
	}
	return 0;
}

static u64 least_for(struct triggers *triggers, const struct event_type *type)
{
	u64 least = NEVER;

	for (size_t i = 0; i < triggers->list.count; i++) {
		struct trigger *trigger = &triggers->list.items[i];

		if (selection_wants(&trigger->selection, type->name))
			least = MIN(least, trigger->timed ? MIN(trigger->longer_than_ns, NEVER - 2) + 2 : 1);
	}
	return least;
}

bool triggers_fire(struct triggers *triggers, const struct event *event)
{
	/* A snapshot itself makes unfinished events. */
	if (!triggers->list.count || event->flags & EVENT_UNFINISHED)
		return false;
	u64 least = map_get_number(&triggers->least_by_type, (uintptr_t)event->type);

	if (!least) {
		least = least_for(triggers, event->type);
		map_put_number(&triggers->least_by_type, (uintptr_t)event->type, least);
	}
	return event->dur >= least - 1;
}

void triggers_free(struct triggers *triggers)
{
	for (size_t i = 0; i < triggers->list.count; i++)
		selection_free(&triggers->list.items[i].selection);
	free(triggers->list.items);
	map_free(&triggers->least_by_type, NULL);
}
