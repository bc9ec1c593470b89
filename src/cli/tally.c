#include "cli/tally.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analyze/event_kinds.h"
#include "cli/command.h"

/* A file may name any number of sources. */
#define SOURCES_MAX 32

struct counting {
	struct stage stage;
	struct tally *tally;
};

static void count_loss(struct tally *tally, const struct event *event)
{
	const struct value *source = event_text_arg(event, "source"), *count = event_arg(event, "count");
	bool named = source && tally->losses.count < SOURCES_MAX;
	char *name = memory_format("%.*s", named ? (int)source->size : 5, named ? source->bytes : "other");
	size_t at = 0;

	while (at < tally->losses.count && strcmp(tally->losses.items[at].source, name) != 0)
		at++;
	if (at == tally->losses.count)
		array_push(&tally->losses, (struct tally_loss){ name });
	else
		free(name);
	tally->losses.items[at].count += count ? count->u : 0;
	tally->losses.items[at].uncounted |= !count;
}

static int tally_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct counting *self = (struct counting *)sink;
	const struct event_type *type = event->type;

	if (type->shape == SHAPE_LOSS)
		count_loss(self->tally, event);
	else if (!event_is_note(event))
		self->tally->events++;
	else if (self->tally->say_notes && type->field_count && field_is_text(type->fields) &&
		 event->args->state == VALUE_SET)
		say("%.*s", (int)event->args->size, event->args->bytes);
	return self->stage.next->event(self->stage.next, event, err);
}

struct sink *tally_stage(struct tally *tally, struct sink *next)
{
	struct counting *self = NEW(struct counting);

	stage_init(&self->stage, next, tally_event);
	self->tally = tally;
	return &self->stage.sink;
}

void tally_finish(struct tally *tally, bool live)
{
	struct buffer list = { 0 };

	for (size_t i = 0; i < tally->losses.count; i++) {
		const struct tally_loss *loss = &tally->losses.items[i];

		buffer_add_text(&list, i ? ", " : "");
		if (loss->count)
			buffer_printf(&list, "%s%" PRIu64 " %s", loss->uncounted ? "over " : "", loss->count,
				      loss->source);
		else
			buffer_printf(&list, "an unknown number (%s)", loss->source);
		free(loss->source);
	}
	if (list.size)
		say("events were lost: %s%s", buffer_text(&list),
		    live ? "; give a larger --buffer-size, or fewer events with -e" : "");
	buffer_free(&list);
	free(tally->losses.items);
	*tally = (struct tally){ tally->events };
}
