#include "analyze/call_filter.h"

#include "model/tags.h"

struct call_filter_stage {
	struct stage stage;
	const struct call_filter *filter;
};

static bool is_wanted_path(const struct call_filter *filter, const struct value *path)
{
	for (size_t i = 0; path->state == VALUE_SET && i < filter->paths.count; i++)
		if (value_equals(path, filter->paths.items[i]))
			return true;
	return false;
}

static bool holds_wanted_fd(const struct call_filter *filter, const struct field *field,
			    const struct value *value)
{
	if (value->state != VALUE_SET || !field_has_items(field))
		return false;
	if (field->type == FIELD_FD)
		return value->items[FD_NUMBER].i >= 0 && is_wanted_path(filter, &value->items[FD_PATH]);
	for (u32 i = 0; i < value->size; i++)
		if (holds_wanted_fd(filter, &field->members[field->type == FIELD_ARRAY ? 0 : i],
				    &value->items[i]))
			return true;
	return false;
}

/* A call that has yet to end may still have any. */
static unsigned outcomes_of(const struct event *call)
{
	if (call->flags & EVENT_UNFINISHED)
		return OUTCOME_ANY;
	if (call->error)
		return OUTCOME_FAILED;
	return call->ret.state == VALUE_ABSENT ? OUTCOME_UNFINISHED : OUTCOME_SUCCESSFUL;
}

static bool passes(const struct call_filter *filter, const struct event *call)
{
	if (outcomes_of(call) & ~filter->outcomes)
		return false;
	for (u32 i = 0; filter->paths.count && i < call->type->field_count; i++) {
		const struct field *field = &call->type->fields[i];

		/* What is known only at the end is left out, or a call could be begun and never ended. */
		if (!(field->flags & FIELD_AT_END) &&
		    (field->tag == TAG_PATH && field_is_text(field)
			     ? is_wanted_path(filter, &call->args[i])
			     : holds_wanted_fd(filter, field, &call->args[i])))
			return true;
	}
	return !filter->paths.count;
}

static int filter_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct call_filter_stage *self = (struct call_filter_stage *)sink;

	if (event->type->kind == KIND_SYSCALL && !passes(self->filter, event))
		return 0;
	return self->stage.next->event(self->stage.next, event, err);
}

struct sink *call_filter_new(const struct call_filter *filter, struct sink *next)
{
	struct call_filter_stage *self = NEW(struct call_filter_stage);

	stage_init(&self->stage, next, filter_event);
	self->filter = filter;
	return &self->stage.sink;
}
