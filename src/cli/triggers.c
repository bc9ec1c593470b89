#include "cli/triggers.h"

#include <stdlib.h>

#include "analyze/filter.h"
#include "base/quantity.h"
#include "base/text.h"
#include "capture/listing.h"
#include "model/probe_selector.h"
#include "sources/sources.h"

struct check {
	struct trigger *trigger;
	struct selection *recorded;
	bool any_recorded, any_span, any_field;
};

static void check_type(void *context, const struct event_type *type)
{
	struct check *check = context;
	struct selection *selection = &check->trigger->selection;

	check->any_field |= term_bind(type, selection->selectors.items->text).root != TERM_NONE;
	if (selection_wants(selection, type->name) && selection_wants(check->recorded, type->name)) {
		check->any_recorded = true;
		check->any_span |= type->shape == SHAPE_SPAN;
	}
}

static bool names_probe(const char *text)
{
	for (size_t kind = 0; kind < PROBE_KIND_COUNT; kind++)
		if (text_starts_with(text, probe_groups[kind]) &&
		    (selector_is_group(text) || strchr(text, ':')))
			return true;
	return false;
}

static int check_selectors(struct check *check, struct live *live, struct error *err)
{
	struct selection *selection = &check->trigger->selection;

	for (size_t i = 0; i < selection->selectors.count; i++) {
		struct selector *selector = &selection->selectors.items[i];

		if (!names_probe(selector->text)) {
			if (sources_list(source_types, &live->target, selector->text, check_type, check, err))
				return -1;
			continue;
		}
		/* A probe's events are named only once its file has been read. */
		selector->matched = check->any_recorded = true;
		check->any_span |= !text_starts_with(selector->text, "usdt") || strstr(selector->text, "..");
		if (selection_add(&live->awaited_probes, selector->text, err))
			return -1;
	}
	return 0;
}

/* The > of SELECTOR>TIME, or the text's end; NULL if the text can only be an expression. */
static const char *find_time_sign(const char *text)
{
	const char *sign = strrchr(text, '>'), *end = text + strlen(text);

	/* A probe's selector has signs of its own, in its fields and in C++ names. */
	if (names_probe(text))
		return sign && !strpbrk(sign, "):") && strpbrk(sign, "0123456789") ? sign : end;
	if (strpbrk(text, "=<~&|(\"'") || strstr(text, " and ") || strstr(text, " or ") ||
	    strstr(text, "not "))
		return NULL;
	return sign ?: end;
}

static int read_expression(struct trigger *trigger, struct error *err)
{
	selection_free(&trigger->selection);
	return expression_add(&trigger->where.expression, trigger->text, "--trigger", err);
}

static int read_trigger(struct trigger *trigger, struct live *live, struct error *err)
{
	struct check check = { .trigger = trigger, .recorded = &live->selection };
	const char *sign = find_time_sign(trigger->text);
	long double ns = 0;

	if (!sign)
		return read_expression(trigger, err);
	char *selectors = memory_format("%.*s", (int)(sign - trigger->text), trigger->text);
	int failed = selection_add(&trigger->selection, selectors, err);

	free(selectors);
	if (failed || check_selectors(&check, live, err))
		return -1;
	const struct selector *unmatched = selection_unmatched(&trigger->selection);
	bool lacks_time = *sign && !quantity_time(sign + 1, 0, &ns);

	/* dur>50ms and size>100 have the same shape. */
	if (unmatched && (check.any_field || lacks_time))
		return read_expression(trigger, err);
	if (unmatched)
		return sources_refuse(source_types, &live->target, unmatched->text, err);
	if (lacks_time)
		return error_usage(err, "--trigger takes a time such as 200ms, 1.5s or 2m, not '%s'",
				   sign + 1);
	if (!check.any_recorded)
		return error_usage(err, "--trigger '%s' names no recorded event; add it with -e",
				   trigger->text);
	if (*sign && !check.any_span)
		return error_usage(err, "--trigger '%s' names events that have no length; leave out the time",
				   trigger->text);
	return *sign ? where_add_duration(&trigger->where, (u64)ns, err) : 0;
}

static int check_names(void *context, const struct event_type *const *types, size_t count, struct error *err)
{
	struct triggers *triggers = context;

	for (size_t i = 0; i < triggers->list.count; i++) {
		struct matcher *matcher = triggers->list.items[i].where.matcher;

		for (size_t at = 0; at < count; at++)
			matcher_bind(matcher, types[at]);
		if (matcher_check(matcher, err))
			return -1;
	}
	return 0;
}

int triggers_read(struct triggers *triggers, struct live *live, struct error *err)
{
	const char *text;

	for (size_t at = 0; (text = options_next(live->options, "trigger", &at));)
		array_push(&triggers->list, (struct trigger){ .text = text });
	for (size_t i = 0; i < triggers->list.count; i++) {
		struct trigger *trigger = &triggers->list.items[i];

		if (read_trigger(trigger, live, err))
			return -1;
		trigger->where.matcher = matcher_new(&trigger->where.expression);
	}
	live->config.check_types = check_names;
	live->config.check_context = triggers;
	return 0;
}

static bool fires(struct trigger *trigger, const struct event *event)
{
	bool applies = trigger->selection.selectors.count
			       ? filter_selects(&trigger->selection, &trigger->verdicts, event->type)
			       : !(event->flags & EVENT_NO_TASK);

	return applies && matcher_judge(trigger->where.matcher, event) == MATCH_YES;
}

bool triggers_fire(struct triggers *triggers, const struct event *event)
{
	/* A snapshot itself makes unfinished events. */
	for (size_t i = 0; i < triggers->list.count && !(event->flags & EVENT_UNFINISHED); i++)
		if (fires(&triggers->list.items[i], event))
			return true;
	return false;
}

void triggers_free(struct triggers *triggers)
{
	for (size_t i = 0; i < triggers->list.count; i++) {
		selection_free(&triggers->list.items[i].selection);
		map_free(&triggers->list.items[i].verdicts, NULL);
		where_free(&triggers->list.items[i].where);
	}
	free(triggers->list.items);
}
