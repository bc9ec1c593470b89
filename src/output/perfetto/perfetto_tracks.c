/*
 * Perfetto sorts the beginnings and ends on a track by time, keeps the file's order among equal times, and
 * pairs each end with the latest open beginning. Our spans come in order of their ends. So two that overlap
 * need a track each, a lane; and a call that starts together with its callee must be moved ahead of it.
 */
#include "output/perfetto/perfetto_tracks.h"

#include <stdlib.h>

/* Past this many, a span gets a lane that is not used again. */
#define LANES_MAX 256
#define STRETCHES_MAX 256
#define HELD_SZ_MAX ((size_t)16 << 20)

enum {
	DESCRIPTOR_UUID = 1,
	DESCRIPTOR_NAME = 2,
	DESCRIPTOR_THREAD = 4,
	DESCRIPTOR_PARENT = 5,
	THREAD_PID = 1,
	THREAD_TID = 2,
};

enum slice_mark {
	SLICE_BEGIN = 1,
	SLICE_END,
	SLICE_INSTANT,
};

struct track_interval {
	u64 ts, end_ns;
};

struct track_lane {
	u64 uuid;
	ARRAY(struct track_interval) taken; /* by outermost slices, in order */
};

/* The packets at `ts` of the first calls at one depth, whose caller has yet to come. */
struct first_calls {
	s64 depth;
	u64 ts;
	struct buffer packets;
};

struct track {
	struct track_name name;
	s32 cpu;
	u64 parent_uuid;
	ARRAY(struct track_lane) lanes;
	ARRAY(struct first_calls) held; /* the deepest last */
	/* A span that was seen before its end, and that its whole self may yet replace. */
	bool has_unfinished;
	struct track_interval unfinished;
	struct buffer unfinished_body;
};

static void add_mark(struct buffer *out, u64 uuid, u64 ts, enum slice_mark mark, const struct buffer *body)
{
	size_t packet = perfetto_begin_packet(out);

	protobuf_number(out, PACKET_TIMESTAMP, ts);
	size_t event = protobuf_begin(out, PACKET_TRACK_EVENT);

	protobuf_number(out, TRACK_EVENT_TYPE, mark);
	protobuf_number(out, TRACK_EVENT_TRACK, uuid);
	if (body)
		buffer_add(out, body->data, body->size);
	protobuf_end(out, event);
	protobuf_end(out, packet);
}

/* `owner` is given for the first lane of a thread's own track, which stands for the thread. */
static u64 describe_lane(struct perfetto_tracks *tracks, const struct track *track, const struct event *owner)
{
	struct buffer *out = &tracks->writer->stream.buf;
	size_t packet = perfetto_begin_packet(out), descriptor = protobuf_begin(out, PACKET_TRACK_DESCRIPTOR);
	size_t inner = protobuf_begin(out, owner ? DESCRIPTOR_THREAD : DESCRIPTOR_NAME);

	if (owner) {
		protobuf_number(out, THREAD_PID, (u64)owner->pid);
		protobuf_number(out, THREAD_TID, (u64)owner->tid);
	} else {
		if (track->name.owner == TRACK_OF_CPU)
			buffer_printf(out, "CPU %d ", track->cpu);
		buffer_add_text(out, track->name.label ? track->name.label : "syscall");
	}
	protobuf_end(out, inner);
	protobuf_number(out, DESCRIPTOR_UUID, ++tracks->count);
	if (track->parent_uuid)
		protobuf_number(out, DESCRIPTOR_PARENT, track->parent_uuid);
	protobuf_end(out, descriptor);
	protobuf_end(out, packet);
	return tracks->count;
}

static struct track *find_track(struct perfetto_tracks *tracks, const struct track_name *name,
				const struct event *event)
{
	bool of_thread = name->owner == TRACK_OF_THREAD;
	s32 owner_id = of_thread ? event->tid : name->owner == TRACK_OF_CPU ? event->cpu : 0;
	u64 key = ((u64)name->owner << 62) | (name->label_id << 32) | (u32)owner_id;
	struct track *track = map_get(&tracks->by_name, key);

	if (track)
		return track;
	track = NEW(struct track);
	*track = (struct track){ .name = *name, .cpu = event->cpu };
	map_put(&tracks->by_name, key, track);
	if (of_thread && name->label) {
		struct track_name own = { .owner = TRACK_OF_THREAD };

		track->parent_uuid = find_track(tracks, &own, event)->parent_uuid;
	}
	bool is_own = of_thread && !name->label;

	array_push(&track->lanes,
		   (struct track_lane){ .uuid = describe_lane(tracks, track, is_own ? event : NULL) });
	if (is_own)
		track->parent_uuid = track->lanes.items[0].uuid;
	return track;
}

/* Takes the stretch if it lies behind, or strictly around, all that it meets. */
static bool take_stretch(struct track_lane *lane, struct track_interval span, bool nests)
{
	struct track_interval *taken = lane->taken.items;
	size_t count = lane->taken.count;

	if (count && taken[count - 1].end_ns > span.end_ns)
		return false;
	while (nests && count && taken[count - 1].ts > span.ts)
		count--;
	if (count && taken[count - 1].end_ns > span.ts)
		return false;
	/* Callers start in the oldest and newest gaps. Forgetting the rest costs at most a lane. */
	if (count == STRETCHES_MAX) {
		size_t kept = STRETCHES_MAX / 4;

		taken[kept - 1].end_ns = taken[count - kept - 1].end_ns;
		memcpy(&taken[kept], &taken[count - kept], kept * sizeof(*taken));
		count = 2 * kept;
	}
	lane->taken.count = nests ? count : 0;
	array_push(&lane->taken, span);
	return true;
}

static void add_span(struct perfetto_tracks *tracks, struct track *track, struct track_interval span,
		     const struct buffer *body)
{
	size_t at = 0;

	while (at < track->lanes.count && !take_stretch(&track->lanes.items[at], span, track->name.nests))
		at++;
	u64 uuid = at < track->lanes.count ? track->lanes.items[at].uuid : describe_lane(tracks, track, NULL);

	if (at == track->lanes.count && at < LANES_MAX) {
		array_push(&track->lanes, (struct track_lane){ .uuid = uuid });
		take_stretch(&track->lanes.items[at], span, track->name.nests);
	}
	add_mark(&tracks->writer->stream.buf, uuid, span.ts, SLICE_BEGIN, body);
	add_mark(&tracks->writer->stream.buf, uuid, span.end_ns, SLICE_END, NULL);
}

static void release(struct buffer *packets, struct buffer *out)
{
	buffer_add(out, packets->data, packets->size);
	buffer_free(packets);
}

/* Calls with a depth nest by their making. Only the first ones at a depth can start with their caller. */
static void add_call(struct buffer *out, struct track *track, struct track_interval span, s64 depth,
		     const struct buffer *body)
{
	u64 uuid = track->lanes.items[0].uuid;
	size_t count = track->held.count;

	while (count && track->held.items[count - 1].depth > depth)
		count--;
	struct first_calls *siblings =
		count && track->held.items[count - 1].depth == depth ? &track->held.items[count - 1] : NULL;
	struct first_calls first = { .depth = depth, .ts = span.ts };
	struct buffer *at_start = !siblings		    ? &first.packets
				  : siblings->ts == span.ts ? &siblings->packets
							    : out;

	add_mark(at_start, uuid, span.ts, SLICE_BEGIN, body);
	for (size_t i = count; i < track->held.count; i++)
		release(&track->held.items[i].packets, track->held.items[i].ts == span.ts ? at_start : out);
	add_mark(span.end_ns == span.ts ? at_start : out, uuid, span.end_ns, SLICE_END, NULL);
	track->held.count = count;
	if (at_start != out && at_start->size > HELD_SZ_MAX)
		release(at_start, out);
	if (!siblings)
		array_push(&track->held, first);
}

static void release_unfinished(struct perfetto_tracks *tracks, struct track *track)
{
	if (track->has_unfinished)
		add_span(tracks, track, track->unfinished, &track->unfinished_body);
	track->has_unfinished = false;
}

void perfetto_tracks_add(struct perfetto_tracks *tracks, const struct track_name *name,
			 const struct event *event, const struct buffer *body, s64 depth)
{
	struct track *track = find_track(tracks, name, event);
	struct track_interval span = { .ts = event->ts, .end_ns = MAX(event->ts, event_end(event)) };
	struct buffer *out = &tracks->writer->stream.buf;

	if (event->type->shape != SHAPE_SPAN && event->type->shape != SHAPE_LOSS) {
		add_mark(out, track->lanes.items[0].uuid, event->ts, SLICE_INSTANT, body);
		return;
	}
	if (depth != DEPTH_UNKNOWN) {
		add_call(out, track, span, depth, body);
		return;
	}
	if (track->unfinished.ts == span.ts && name->owner == TRACK_OF_THREAD && !name->nests)
		track->has_unfinished = false;
	release_unfinished(tracks, track);
	if (event->flags & EVENT_UNFINISHED) {
		track->has_unfinished = true;
		track->unfinished = span;
		track->unfinished_body.size = 0;
		buffer_add(&track->unfinished_body, body->data, body->size);
	} else {
		add_span(tracks, track, span, body);
	}
}

void perfetto_tracks_finish(struct perfetto_tracks *tracks)
{
	const struct map_slot *slot;

	for (size_t at = 0; (slot = map_next(&tracks->by_name, &at));) {
		struct track *track = slot->value;

		release_unfinished(tracks, track);
		for (size_t i = 0; i < track->held.count; i++)
			release(&track->held.items[i].packets, &tracks->writer->stream.buf);
	}
}

static void track_free(void *value)
{
	struct track *track = value;

	for (size_t i = 0; i < track->lanes.count; i++)
		free(track->lanes.items[i].taken.items);
	for (size_t i = 0; i < track->held.count; i++)
		buffer_free(&track->held.items[i].packets);
	free(track->lanes.items);
	free(track->held.items);
	buffer_free(&track->unfinished_body);
	free(track);
}

void perfetto_tracks_free(struct perfetto_tracks *tracks)
{
	map_free(&tracks->by_name, track_free);
}
