/* The packets of a Perfetto trace, on one sequence whose interned names last to its end. */
#pragma once

#include "base/map.h"
#include "base/protobuf.h"
#include "base/stream.h"
#include "model/event.h"

/* Field numbers, as Perfetto's protos have them. */
enum {
	TRACE_PACKET = 1,

	PACKET_FTRACE_EVENTS = 1,
	PACKET_PROCESS_TREE = 2,
	PACKET_CLOCK_SNAPSHOT = 6,
	PACKET_TIMESTAMP = 8,
	PACKET_SEQUENCE_ID = 10,
	PACKET_TRACK_EVENT = 11,
	PACKET_INTERNED_DATA = 12,
	PACKET_SEQUENCE_FLAGS = 13,
	PACKET_SYSTEM_INFO = 45,
	PACKET_TRACK_DESCRIPTOR = 60,
	PACKET_PERF_SAMPLE = 66,

	TRACK_EVENT_CATEGORY_IID = 3,
	TRACK_EVENT_ANNOTATION = 4,
	TRACK_EVENT_TYPE = 9,
	TRACK_EVENT_NAME_IID = 10,
	TRACK_EVENT_TRACK = 11,
};

/* The fields of InternedData. */
enum interned_kind {
	INTERNED_CATEGORY = 1,
	INTERNED_EVENT_NAME = 2,
	INTERNED_ANNOTATION_NAME = 3,
	INTERNED_FUNCTION = 5,
	INTERNED_FRAME = 6,
	INTERNED_CALLSTACK = 7,
	INTERNED_PATH = 17,
	INTERNED_MAPPING = 19,
	INTERNED_ANNOTATION_TEXT = 29,
};

/* Set `stream`, zero the rest. */
struct perfetto_writer {
	struct stream stream;
	struct map iids; /* by a hash of the kind and of what tells such things apart */
};

/* Give the result to protobuf_end(). */
static inline size_t perfetto_begin_packet(struct buffer *out)
{
	size_t packet = protobuf_begin(out, TRACE_PACKET);

	protobuf_number(out, PACKET_SEQUENCE_ID, 1);
	return packet;
}

/* A target's bytes as valid UTF-8, with escapes. */
void perfetto_add_text(struct buffer *out, u32 field, const char *bytes, size_t size);

/* These may write to the stream, so none is called while a packet is open there. */
u64 perfetto_intern(struct perfetto_writer *writer, enum interned_kind kind, const char *bytes, size_t size);
u64 perfetto_intern_callstack(struct perfetto_writer *writer, const struct stack *stack);
/* Adds the event's arguments, result and stack to `body`, the fields of a TrackEvent. */
void perfetto_annotate(struct perfetto_writer *writer, struct buffer *body, const struct event *event);

void perfetto_writer_free(struct perfetto_writer *writer);
