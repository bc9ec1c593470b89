#include "output/strace/strace_paths.h"

#include <stdlib.h>

struct paths_stage {
	struct stage stage;
	struct matcher *matcher;
};

static bool is_on_other_files(struct matcher *matcher, const struct event *call)
{
	struct value *args = memory_new(call->type->field_count + 1, sizeof(*args));
	struct event judged = *call;

	for (u32 i = 0; i < call->type->field_count; i++) {
		const struct value *arg = &call->args[i];

		if (call->type->fields[i].tag != TAG_PATH || (arg->state == VALUE_SET && !arg->cut))
			args[i] = *arg;
	}
	judged.args = args;
	enum match verdict = matcher_judge(matcher, &judged);

	free(args);
	return verdict == MATCH_NO;
}

static int paths_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct paths_stage *self = (struct paths_stage *)sink;

	if (event->type->kind == KIND_SYSCALL && event->error && is_on_other_files(self->matcher, event))
		return 0;
	return self->stage.next->event(self->stage.next, event, err);
}

struct sink *strace_paths_new(struct sink *next, struct matcher *matcher)
{
	struct paths_stage *self = NEW(struct paths_stage);

	stage_init(&self->stage, next, paths_event);
	self->matcher = matcher;
	return &self->stage.sink;
}
