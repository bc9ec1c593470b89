#include "capture/perf_channel.h"

static struct channel_state perf_look(struct channel *channel, u64 horizon_ns)
{
	return (struct channel_state){ .ready_sz = perf_ring_ready_sz(((struct perf_channel *)channel)->ring),
				       .whole_ns = horizon_ns };
}

static void perf_move(struct channel *channel, char *to, size_t size)
{
	struct perf_channel *self = (struct perf_channel *)channel;

	perf_ring_move(self->ring, to, size);
	self->last_move_sz = size;
}

static void perf_split(struct channel *channel, const char *bytes, size_t size)
{
	const struct perf_channel *self = (struct perf_channel *)channel;

	for (const char *end = bytes + size; bytes < end;) {
		const struct perf_event_header *record = (const struct perf_event_header *)bytes;

		self->take(self->owner, record);
		bytes += record->size;
	}
}

void perf_channel_add(struct perf_channel *channel, struct drain *drain)
{
	channel->channel = (struct channel){ .look = perf_look, .move = perf_move, .split = perf_split };
	drain_add(drain, &channel->channel);
}
