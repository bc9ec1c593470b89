#include "analyze/filter.h"

#include "base/map.h"
#include "model/tags.h"

enum {
	UNWANTED = 1,
	WANTED
};

struct filter_stage {
	struct stage stage;
	struct filter filter;
	struct map verdicts; /* by type */
	u64 start_ns;
};

static int filter_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	((struct filter_stage *)sink)->start_ns = info->start_ns;
	return sink_start(((struct stage *)sink)->next, info, err);
}

bool filter_selects(struct selection *selection, struct map *verdicts, const struct event_type *type)
{
	u64 verdict = map_get_number(verdicts, (uintptr_t)type);

	if (!verdict) {
		verdict = selection_wants(selection, type->name) ? WANTED : UNWANTED;
		map_put_number(verdicts, (uintptr_t)type, verdict);
	}
	return verdict == WANTED;
}

static bool passes(struct filter_stage *self, const struct event *event)
{
	const struct filter *filter = &self->filter;

	/* These pass whatever is selected, but a selector may be there to ask for them alone. */
	if ((event->flags & EVENT_NO_TASK) && filter->selection)
		filter_selects(filter->selection, &self->verdicts, event->type);
	if (event_is_note(event))
		return true;
	if ((filter->from_ns && event_end(event) < self->start_ns + filter->from_ns) ||
	    (filter->to_ns && event->ts > self->start_ns + filter->to_ns))
		return false;
	if (event->type->shape == SHAPE_LOSS)
		return true;
	return (!filter->selection || filter_selects(filter->selection, &self->verdicts, event->type)) &&
	       (!filter->pid || event->pid == filter->pid) && (!filter->tid || event->tid == filter->tid) &&
	       (!filter->only_failed || event->error) &&
	       (!filter->longer_than_ns || event->dur > filter->longer_than_ns);
}

static int filter_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct filter_stage *self = (struct filter_stage *)sink;

	return passes(self, event) ? self->stage.next->event(self->stage.next, event, err) : 0;
}

static void filter_free(struct sink *sink)
{
	map_free(&((struct filter_stage *)sink)->verdicts, NULL);
	stage_free(sink);
}

struct sink *filter_new(const struct filter *filter, struct sink *next)
{
	if (!filter->selection && !filter->pid && !filter->tid && !filter->from_ns && !filter->to_ns &&
	    !filter->longer_than_ns && !filter->only_failed)
		return next;
	struct filter_stage *self = NEW(struct filter_stage);

	stage_init(&self->stage, next, filter_event);
	self->stage.sink.start = filter_start;
	self->stage.sink.free = filter_free;
	self->filter = *filter;
	return &self->stage.sink;
}
