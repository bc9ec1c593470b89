#include "capture/source.h"

#include <sys/sysinfo.h>
#include <unistd.h>

int capture_emit(struct capture *capture, struct event *event, struct error *err)
{
	for (size_t i = 0; i < capture->decorators.count; i++)
		capture->decorators.items[i]->decorate(capture->decorators.items[i], event);
	struct matcher *where = capture->config->question.where;

	if (where && event->type->shape != SHAPE_LOSS && matcher_judge(where, event) == MATCH_NO)
		return 0;
	if (event_end(event) < capture->newest_ns)
		event->flags |= EVENT_LATE;
	else
		capture->newest_ns = event_end(event);
	return capture->sink->event(capture->sink, event, err);
}

void capture_add_ring(struct capture *capture, const struct ring_request *request)
{
	struct ring_layout layout =
		ring_lay_out(&request->needs, (u32)get_nprocs(), capture->config->buffer_sz);

	*request->shape = layout.shape;
	bpf_map__set_max_entries(request->map, layout.shape.shard_mask + 1);
	bpf_map__set_value_size(request->map, (u32)layout.value_sz);
	array_push(&capture->rings, (struct source_ring){ .request = *request, .layout = layout });
}

int capture_load(struct capture *capture, struct bpf_object_skeleton *skeleton, volatile void *config,
		 const char *what, struct error *err)
{
	memcpy((void *)config, target_config(capture->target), sizeof(struct shared_config));
	if (target_share_maps(capture->target, *skeleton->obj, err) ||
	    loader_share_map(*skeleton->obj, "doorbell", drain_doorbell_fd(capture->drain), err))
		return -1;
	queries_size_object(capture->queries, *skeleton->obj);
	loads_begin(&capture->loads, skeleton, target_config(capture->target)->classic, what);
	return 0;
}

int capture_await_loads(struct capture *capture, struct error *err)
{
	return loads_finish(&capture->loads, err);
}

size_t capture_buffer_sz(const struct capture *capture, size_t default_sz)
{
	u64 wanted_sz = capture->config->buffer_sz ?: default_sz;

	return power_of_two_from(MAX(wanted_sz, (u64)getpagesize()));
}
