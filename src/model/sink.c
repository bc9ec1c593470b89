#include "model/sink.h"

#include <stdlib.h>

static int stage_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	return sink_start(((struct stage *)sink)->next, info, err);
}

static int stage_tick(struct sink *sink, struct error *err)
{
	return sink_tick(((struct stage *)sink)->next, err);
}

static int stage_finish(struct sink *sink, struct error *err)
{
	return sink_finish(((struct stage *)sink)->next, err);
}

void stage_free(struct sink *sink)
{
	sink_free(((struct stage *)sink)->next);
	free(sink);
}

void stage_init(struct stage *stage, struct sink *next,
		int (*event)(struct sink *, const struct event *, struct error *))
{
	stage->sink = (struct sink){
		.start = stage_start,
		.event = event,
		.tick = stage_tick,
		.finish = stage_finish,
		.free = stage_free,
	};
	stage->next = next;
}

struct tee {
	struct stage stage;
	struct sink *first;
};

static int tee_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	return sink_start(((struct tee *)sink)->first, info, err) ? -1 : stage_start(sink, info, err);
}

static int tee_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct tee *tee = (struct tee *)sink;

	if (tee->first->event(tee->first, event, err))
		return -1;
	return tee->stage.next->event(tee->stage.next, event, err);
}

static int tee_tick(struct sink *sink, struct error *err)
{
	return sink_tick(((struct tee *)sink)->first, err) ? -1 : stage_tick(sink, err);
}

static int tee_finish(struct sink *sink, struct error *err)
{
	return sink_finish(((struct tee *)sink)->first, err) ? -1 : stage_finish(sink, err);
}

static void tee_free(struct sink *sink)
{
	sink_free(((struct tee *)sink)->first);
	stage_free(sink);
}

struct sink *sink_tee(struct sink *first, struct sink *second)
{
	struct tee *tee = NEW(struct tee);

	tee->stage.sink = (struct sink){
		.start = tee_start,
		.event = tee_event,
		.tick = tee_tick,
		.finish = tee_finish,
		.free = tee_free,
	};
	tee->stage.next = second;
	tee->first = first;
	return &tee->stage.sink;
}
