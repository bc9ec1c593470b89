#include "capture/source.h"

#include <errno.h>
#include <unistd.h>

int capture_emit(struct capture *capture, struct event *event, struct error *err)
{
	for (size_t i = 0; i < capture->decorators.count; i++)
		capture->decorators.items[i]->decorate(capture->decorators.items[i], event);
	if (event_end(event) < capture->newest_ns)
		event->flags |= EVENT_LATE;
	else
		capture->newest_ns = event_end(event);
	return capture->sink->event(capture->sink, event, err);
}

int capture_load(struct capture *capture, struct bpf_object_skeleton *skeleton, volatile void *config,
		 const char *what, struct error *err)
{
	struct bpf_map *traced = bpf_object__find_map_by_name(*skeleton->obj, "traced");

	memcpy((void *)config, target_config(capture->target), sizeof(struct shared_config));
	if (bpf_map__reuse_fd(traced, target_map_fd(capture->target)))
		return error_set(err, "cannot share a map with the programs for %s: %s", what,
				 strerror(errno));
	return loader_load(skeleton, target_config(capture->target)->classic, what, err);
}

size_t capture_buffer_sz(const struct capture *capture, size_t min_sz, size_t default_sz)
{
	u64 wanted_sz = capture->config->buffer_sz ?: default_sz;
	size_t size = min_sz;

	while (size < wanted_sz)
		size *= 2;
	return size;
}

void capture_size_ring(struct capture *capture, struct bpf_map *ring, size_t default_sz)
{
	bpf_map__set_max_entries(ring, (u32)capture_buffer_sz(capture, (size_t)getpagesize(), default_sz));
}

int capture_read_ring(struct capture *capture, struct bpf_map *ring, size_t record_sz, take_fn *take,
		      void *owner, struct error *err)
{
	return merge_add_ring(capture->merge, bpf_map__fd(ring), bpf_map__max_entries(ring), record_sz, take,
			      owner, err);
}
