#include "cli/triggers.h"

#include <stdlib.h>

#include "capture/listing.h"
#include "model/probe_selector.h"
#include "sources/sources.h"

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

static bool names_probe(const char *text)
{
	for (size_t kind = 0; kind < PROBE_KIND_COUNT; kind++)
		if (!strncmp(text, probe_groups[kind], strlen(probe_groups[kind])) &&
		    (selector_is_group(text) || strchr(text, ':')))
			return true;
	return false;
}

static int check_trigger(struct trigger *trigger, struct live *live, struct error *err)
{

	struct selection *selection = &trigger->selection;
	struct check check = { .trigger = trigger, .recorded = &live->selection };

	for (size_t i = 0; i < selection->selectors.count; i++) {
		struct selector *selector = &selection->selectors.items[i];

		if (!names_probe(selector->text)) {
			if (sources_list(source_types, &live->target, selector->text, check_type, &check,
					 err))
				return -1;
			continue;
		}
		/* A probe's events are named only once its file has been read. */
		selector->matched = check.any_recorded = true;
		check.any_span |= strncmp(selector->text, "usdt", strlen("usdt")) != 0;
		if (selection_add(&live->awaited_probes, selector->text, err))
			return -1;
	}
	if (selection_unmatched(selection))
		return sources_refuse(source_types, &live->target, selection_unmatched(selection)->text, err);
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

int triggers_read(struct triggers *triggers, struct live *live, struct error *err)
{
	const char *text;

	for (size_t at = 0; (text = options_next(live->options, "trigger", &at));) {
		array_push(&triggers->list, (struct trigger){ .text = text });
		struct trigger *trigger = &triggers->list.items[triggers->list.count - 1];

		if (read_trigger(trigger, err) || check_trigger(trigger, live, err))
			return -1;
	}
	return 0;
}

static u64 least_for(struct triggers *triggers, const struct event_type *type)
{
	u64 min = NEVER;

	for (size_t i = 0; i < triggers->list.count; i++) {
		struct trigger *trigger = &triggers->list.items[i];

		if (selection_wants(&trigger->selection, type->name))
			min = MIN(min, trigger->timed ? MIN(trigger->longer_than_ns, NEVER - 2) + 2 : 1);
	}
	return min;
}

bool triggers_fire(struct triggers *triggers, const struct event *event)
{
	/* A snapshot itself makes unfinished events. */
	if (!triggers->list.count || (event->flags & EVENT_UNFINISHED))
		return false;
	u64 min = map_get_number(&triggers->least_by_type, (uintptr_t)event->type);

	if (!min) {
		min = least_for(triggers, event->type);
		map_put_number(&triggers->least_by_type, (uintptr_t)event->type, min);
	}
	return event->dur >= min - 1;
}

void triggers_free(struct triggers *triggers)
{
	for (size_t i = 0; i < triggers->list.count; i++)
		selection_free(&triggers->list.items[i].selection);
	free(triggers->list.items);
	map_free(&triggers->least_by_type, NULL);
}
