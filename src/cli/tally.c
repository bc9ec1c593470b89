#include "cli/tally.h"

#include "cli/command.h"
#include "model/tags.h"

/* Nothing that the user can choose fixes the others. */
static const char *const remedies[LOSS_CAUSE_COUNT] = {
	[LOSS_BUFFER_FULL] = "give a larger --buffer-size, or fewer events with -e",
	[LOSS_TABLE_FULL] = "trace fewer tasks",
	[LOSS_THROTTLED] = "raise kernel.perf_event_max_sample_rate",
};

struct counting {
	struct stage stage;
	struct tally *tally;
};

static int tally_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct counting *self = (struct counting *)sink;
	const struct event_type *type = event->type;

	if (type->shape == SHAPE_LOSS)
		loss_totals_add(&self->tally->losses, event);
	else if (!event_is_note(event))
		self->tally->events++;
	else if (self->tally->say_notes && type->field_count && field_is_text(type->fields) &&
		 event->args->state == VALUE_SET)
		say("%.*s", (int)event->args->size, event->args->bytes);
	if (event->stack) {
		self->tally->stacks++;
		self->tally->cut_stacks += event->stack->cut;
	}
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
	for (enum loss_cause cause = 0; cause < LOSS_CAUSE_COUNT; cause++) {
		const char *remedy = live ? remedies[cause] : NULL;
		struct buffer line = { 0 };

		if (loss_totals_describe(&tally->losses, cause, &line))
			say("%s%s%s", buffer_text(&line), remedy ? "; " : "", remedy ? remedy : "");
		buffer_free(&line);
	}
	loss_totals_free(&tally->losses);
}
