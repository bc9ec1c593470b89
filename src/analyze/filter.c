#include "analyze/filter.h"

#include "model/tags.h"

enum {
	UNWANTED = 1,
	WANTED
};

struct filter_stage {
	struct stage stage;
	struct filter_run run;
};

static int filter_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	((struct filter_stage *)sink)->run.start_ns = info->start_ns;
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

bool filter_wants_task(const struct filter *filter, s32 pid, s32 tid)
{
	return (!filter->pids && !filter->tids) || (filter->pids && map_get(filter->pids, (u32)pid)) ||
	       (filter->tids && map_get(filter->tids, (u32)tid));
}

static bool is_of_wanted_task(const struct filter *filter, const struct event *event)
{
	enum event_kind kind = event->type->kind;

	return filter_wants_task(filter, event->pid, event->tid) ||
	       (filter->with_peers && (kind == KIND_SWITCH || kind == KIND_WAKING) &&
		filter_wants_task(filter, tag_id(event, TAG_PEER_PID), tag_id(event, TAG_PEER_TID)));
}

bool filter_passes(struct filter_run *self, const struct event *event)
{
	const struct filter *filter = &self->filter;

	/* These pass whatever is selected, but a selector may be there to ask for them alone. */
	if ((event->flags & EVENT_NO_TASK) && filter->selection)
		filter_selects(filter->selection, &self->verdicts, event->type);
	if (event_is_note(event))
		return true;
	bool is_in_range = !(filter->from_ns && event_end(event) < self->start_ns + filter->from_ns) &&
			   !(filter->to_ns && event->ts > self->start_ns + filter->to_ns);

	if (event->type->shape == SHAPE_LOSS)
		return is_in_range;
	if (filter->selection && !filter_selects(filter->selection, &self->verdicts, event->type))
		return false;
	if (is_in_range && is_of_wanted_task(filter, event))
		return !filter->where || matcher_judge(filter->where, event) != MATCH_NO;
	/* A name is no mistake just because its events lie elsewhere. */
	if (filter->where)
		matcher_bind(filter->where, event->type);
	return false;
}

static int filter_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct filter_stage *self = (struct filter_stage *)sink;

	return filter_passes(&self->run, event) ? self->stage.next->event(self->stage.next, event, err) : 0;
}

void filter_run_free(struct filter_run *run)
{
	map_free(&run->verdicts, NULL);
}

static void filter_free(struct sink *sink)
{
	filter_run_free(&((struct filter_stage *)sink)->run);
	stage_free(sink);
}

struct sink *filter_new(const struct filter *filter, struct sink *next)
{
	if (!filter->selection && !filter->pids && !filter->tids && !filter->from_ns && !filter->to_ns &&
	    !filter->where)
		return next;
	struct filter_stage *self = NEW(struct filter_stage);

	stage_init(&self->stage, next, filter_event);
	self->stage.sink.start = filter_start;
	self->stage.sink.free = filter_free;
	self->run.filter = *filter;
	return &self->stage.sink;
}
