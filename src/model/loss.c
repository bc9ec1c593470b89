#include "model/loss.h"

#include <inttypes.h>
#include <stdlib.h>

/* A file may name any number of sources. */
#define SOURCES_MAX 32

static const struct {
	const char *name, *text;
} causes[LOSS_CAUSE_COUNT] = {
	[LOSS_BUFFER_FULL] = { "buffer_full", "a buffer was full" },
	[LOSS_TABLE_FULL] = { "table_full", "a table in the kernel was full" },
	[LOSS_PROGRAM_SKIPPED] = { "program_skipped",
				   "the kernel skipped a program that was already running" },
	[LOSS_CPU_HOTPLUG] = { "cpu_hotplug", "a CPU came online" },
	[LOSS_THROTTLED] = { "throttled", "the kernel throttled a perf event" },
	[LOSS_UNREADABLE] = { "unreadable", "memory could not be read" },
	[LOSS_DAMAGED] = { "damaged", "the file is damaged" },
	[LOSS_INTERRUPTED] = { "interrupted", "ktape was interrupted before it had decoded them" },
};

struct event loss_event(const struct lost *lost, struct value args[LOST_FIELD_COUNT])
{
	u64 first_ns = MIN(lost->first_ns, lost->last_ns);

	args[LOST_SOURCE] = value_text(lost->source);
	args[LOST_COUNT] = lost->count == LOST_UNCOUNTED ? value_unreadable(0) : value_uint(lost->count);
	args[LOST_CAUSE] = lost->cause ? value_text(causes[lost->cause].name) : (struct value){ 0 };
	return (struct event){
		.type = &lost_event_type,
		.ts = first_ns,
		.dur = lost->last_ns - first_ns,
		.cpu = ID_UNKNOWN,
		.pid = ID_UNKNOWN,
		.tid = ID_UNKNOWN,
		.flags = EVENT_NO_TASK,
		.args = args,
	};
}

enum loss_cause loss_cause_of(const struct event *event)
{
	if (event->type->field_count <= LOST_CAUSE || !field_is_text(&event->type->fields[LOST_CAUSE]))
		return LOSS_UNEXPLAINED;
	const struct value *name = &event->args[LOST_CAUSE];

	for (enum loss_cause cause = LOSS_BUFFER_FULL; name->state == VALUE_SET && cause < LOSS_CAUSE_COUNT;
	     cause++)
		if (value_equals(name, causes[cause].name))
			return cause;
	return LOSS_UNEXPLAINED;
}

const char *loss_cause_text(enum loss_cause cause)
{
	return causes[cause].text;
}

void loss_totals_add(struct loss_totals *totals, const struct event *event)
{
	const struct value *source = &event->args[LOST_SOURCE], *count = &event->args[LOST_COUNT];
	typeof(totals->by_cause[0]) *losses = &totals->by_cause[loss_cause_of(event)];
	bool named = source->state == VALUE_SET && losses->count < SOURCES_MAX;
	char *name = named ? memory_format("%.*s", (int)source->size, source->bytes) : memory_format("other");
	size_t at = 0;

	while (at < losses->count && strcmp(losses->items[at].source, name) != 0)
		at++;
	if (at == losses->count)
		array_push(losses, (struct source_loss){ .source = name });
	else
		free(name);
	losses->items[at].count += count->state == VALUE_SET ? count->u : 0;
	losses->items[at].uncounted |= count->state != VALUE_SET;
}

bool loss_totals_describe(const struct loss_totals *totals, enum loss_cause cause, struct buffer *out)
{
	size_t count = totals->by_cause[cause].count;

	for (size_t i = 0; i < count; i++) {
		const struct source_loss *loss = &totals->by_cause[cause].items[i];

		buffer_add_text(out, i ? ", " : "events were lost: ");
		if (loss->count)
			buffer_printf(out, "%s%" PRIu64 " %s", loss->uncounted ? "over " : "", loss->count,
				      loss->source);
		else
			buffer_printf(out, "an unknown number (%s)", loss->source);
	}
	if (count && cause)
		buffer_printf(out, ", as %s", causes[cause].text);
	return count;
}

void loss_totals_free(struct loss_totals *totals)
{
	for (size_t cause = 0; cause < LOSS_CAUSE_COUNT; cause++) {
		for (size_t i = 0; i < totals->by_cause[cause].count; i++)
			free(totals->by_cause[cause].items[i].source);
		free(totals->by_cause[cause].items);
	}
	*totals = (struct loss_totals){ 0 };
}
