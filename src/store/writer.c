/*
 * Chunks stand alone, so a ring or a series of files is made by choosing which go where. What a later part
 * lacks is its own start time and the notes from before it: a chunk at its head gives it those.
 */
#include "store/writer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/intern.h"
#include "base/stream.h"
#include "model/note.h"
#include "store/encoder.h"
#include "store/format.h"

/* A bound is met in whole chunks, so they must be small beside it. */
#define CHUNKS_IN_BOUND 16
/* One thread is not enough once it has been this busy throughout a chunk. */
#define BUSY_PERCENT 80
#define NOTES_SZ_MAX 8192
/* Room for the description of notes, and the ring's own. */
#define HEAD_EXTRA_SZ 512

struct held_chunk {
	struct held_chunk *newer;
	struct chunk_header header;
	char packed[];
};

struct writer {
	struct sink sink;
	struct stream stream;
	struct encoder *encoder;
	struct packer *packer;
	const struct trace_info *info;
	struct writer_bounds bounds;
	size_t chunk_sz, types_room_sz, empty_chunk_sz;
	u64 sealed_ns, sealed_cpu_ns;
	struct intern notes;
	size_t notes_sz;
	size_t head_note_count; /* those that the head of a new part is to repeat */
	bool file_has_events;
	u64 used_sz;   /* of the file or the ring */
	u64 passed_ns; /* the end of what has left the ring, or been written */
	u64 overwritten_count;
	struct held_chunk *oldest, *newest;
};

/* Adds any earlier chunk that is still being packed to `to`. */
static int begin_packing(struct writer *writer, const struct trace_info *info, unsigned flags, bool in_thread,
			 struct stream *to, struct error *err)
{
	if (packer_finish(writer->packer, &to->buf, err))
		return -1;
	writer->sealed_ns = clock_ns(CLOCK_MONOTONIC);
	writer->sealed_cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);

	encoder_seal(writer->encoder, info, flags, packer_chunk(writer->packer));
	packer_begin(writer->packer, in_thread);
	return 0;
}

static int seal(struct writer *writer, const struct trace_info *info, unsigned flags, struct stream *to,
		struct error *err)
{
	return begin_packing(writer, info, flags, false, to, err)
		       ? -1
		       : packer_finish(writer->packer, &to->buf, err);
}

/* Bounds are met chunk by chunk, so a writer with any must know each one's size at once. */
static bool wants_second_thread(const struct writer *writer)
{
	u64 busy_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) - writer->sealed_cpu_ns;

	return !writer->bounds.file_sz &&
	       100 * busy_ns >= BUSY_PERCENT * (clock_ns(CLOCK_MONOTONIC) - writer->sealed_ns);
}

/* The chunk is written along with the next. */
static int write_chunk_aside(struct writer *writer, struct error *err)
{
	return begin_packing(writer, writer->info, 0, true, &writer->stream, err)
		       ? -1
		       : stream_flush(&writer->stream, err);
}

static size_t size_of(const struct held_chunk *chunk)
{
	return sizeof(chunk->header) + chunk->header.packed_sz;
}

static void drop_oldest(struct writer *writer)
{
	struct held_chunk *chunk = writer->oldest;

	writer->oldest = chunk->newer;
	writer->used_sz -= size_of(chunk);
	writer->overwritten_count += chunk->header.event_count;
	writer->passed_ns = MAX(writer->passed_ns, chunk->header.latest_ns);
	free(chunk);
}

static int hold_chunk(struct writer *writer, struct error *err)
{
	struct buffer *sealed = &writer->stream.buf;
	size_t frame_sz = 2 * writer->empty_chunk_sz + writer->notes_sz + HEAD_EXTRA_SZ;

	if (seal(writer, writer->info, 0, &writer->stream, err))
		return -1;
	struct held_chunk *chunk = memory_resize(NULL, offsetof(struct held_chunk, header) + sealed->size, 1);

	memcpy((char *)chunk + offsetof(struct held_chunk, header), sealed->data, sealed->size);
	sealed->size = 0;
	chunk->newer = NULL;
	if (writer->oldest)
		writer->newest->newer = chunk;
	else
		writer->oldest = chunk;
	writer->newest = chunk;
	writer->used_sz += size_of(chunk);
	while (writer->oldest != chunk && writer->used_sz + frame_sz > writer->bounds.ring_sz)
		drop_oldest(writer);
	return 0;
}

static void add_note(struct writer *writer, struct value text)
{
	struct event note = note_event(writer->passed_ns, &text);

	encoder_add(writer->encoder, &note);
}

static int seal_head(struct writer *writer, struct stream *to, struct error *err)
{
	struct trace_info info = *writer->info;

	info.start_ns = writer->passed_ns;
	for (size_t i = 0; i < writer->head_note_count; i++)
		add_note(writer, value_bytes(writer->notes.entries.items[i].bytes,
					     writer->notes.entries.items[i].size));
	return seal(writer, &info, 0, to, err);
}

static int write_ring(struct writer *writer, struct stream *to, struct error *err)
{
	if (writer->overwritten_count) {
		char *text = memory_format("%" PRIu64 " earlier events had left the ring when it was written",
					   writer->overwritten_count);

		add_note(writer, value_text(text));
		free(text);
	}
	writer->head_note_count = writer->notes.entries.count;
	if (seal_head(writer, to, err))
		return -1;
	for (const struct held_chunk *chunk = writer->oldest; chunk; chunk = chunk->newer) {
		buffer_add(&to->buf, (const char *)chunk + offsetof(struct held_chunk, header),
			   size_of(chunk));
		if (stream_spill(to, err))
			return -1;
	}
	return seal(writer, writer->info, CHUNK_LAST, to, err) ? -1 : stream_flush(to, err);
}

int writer_snapshot(struct sink *sink, int fd, const char *name, struct error *err)
{
	struct writer *writer = (struct writer *)sink;
	struct stream to = { .fd = fd, .name = name };
	bool failed =
		(encoder_size(writer->encoder) && hold_chunk(writer, err)) || write_ring(writer, &to, err);

	buffer_free(&to.buf);
	return failed ? -1 : 0;
}

/* Closes the file, and starts the next with its head. */
static int change_file(struct writer *writer, struct error *err)
{
	if (seal(writer, writer->info, CHUNK_LAST, &writer->stream, err) ||
	    stream_flush(&writer->stream, err))
		return -1;
	writer->stream.fd = writer->bounds.next_file(writer->bounds.context, err);
	if (writer->stream.fd < 0 || seal_head(writer, &writer->stream, err))
		return -1;
	writer->used_sz = writer->stream.buf.size;
	return stream_flush(&writer->stream, err);
}

/* Changes the file if the chunk that has been sealed would leave no room for the closing one. */
static int make_room(struct writer *writer, struct error *err)
{
	struct buffer sealed = writer->stream.buf;

	if (!writer->bounds.file_sz || !writer->file_has_events ||
	    writer->used_sz + sealed.size + 2 * writer->empty_chunk_sz <= writer->bounds.file_sz)
		return 0;
	writer->stream.buf = (struct buffer){ 0 };
	int failed = change_file(writer, err);

	buffer_free(&writer->stream.buf);
	writer->stream.buf = sealed;
	return failed;
}

static int write_chunk(struct writer *writer, unsigned flags, struct error *err)
{
	struct buffer *sealed = &writer->stream.buf;

	if (seal(writer, writer->info, flags, &writer->stream, err) || make_room(writer, err))
		return -1;
	writer->used_sz += sealed->size;
	writer->passed_ns = MAX(writer->passed_ns, ((const struct chunk_header *)sealed->data)->latest_ns);
	writer->head_note_count = writer->notes.entries.count;
	writer->file_has_events = true;
	return stream_flush(&writer->stream, err);
}

/* An empty chunk makes the file a recording at once, and finds a full disk at once. */
static int writer_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	struct writer *writer = (struct writer *)sink;

	writer->info = info;
	writer->passed_ns = info->start_ns;
	if (seal(writer, info, 0, &writer->stream, err))
		return -1;
	writer->empty_chunk_sz = writer->stream.buf.size;
	if (writer->bounds.ring_sz)
		writer->stream.buf.size = 0;
	writer->used_sz = writer->stream.buf.size;
	return stream_flush(&writer->stream, err);
}

static bool keep_note(struct writer *writer, const struct value *text)
{
	if (writer->notes_sz + text->size > NOTES_SZ_MAX)
		return false;
	writer->notes_sz += text->size;
	intern_add(&writer->notes, text->bytes, text->size, NULL);
	return true;
}

static int writer_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct writer *writer = (struct writer *)sink;

	if (event->type == &note_event_type && keep_note(writer, event->args) && writer->bounds.ring_sz)
		return 0;
	encoder_add(writer->encoder, event);
	if (!encoder_is_full(writer->encoder, writer->chunk_sz, writer->types_room_sz))
		return 0;
	if (writer->bounds.ring_sz)
		return hold_chunk(writer, err);
	return wants_second_thread(writer) ? write_chunk_aside(writer, err) : write_chunk(writer, 0, err);
}

static int writer_tick(struct sink *sink, struct error *err)
{
	struct writer *writer = (struct writer *)sink;

	if (writer->bounds.ring_sz || (!encoder_size(writer->encoder) && !packer_has_begun(writer->packer)) ||
	    clock_ns(CLOCK_MONOTONIC) - writer->sealed_ns < WRITER_CHUNK_NS)
		return 0;
	return write_chunk(writer, 0, err);
}

static int writer_finish(struct sink *sink, struct error *err)
{
	struct writer *writer = (struct writer *)sink;

	if (writer->bounds.ring_sz)
		return writer_snapshot(sink, writer->stream.fd, writer->stream.name, err);
	return write_chunk(writer, CHUNK_LAST, err);
}

static void writer_free(struct sink *sink)
{
	struct writer *writer = (struct writer *)sink;

	while (writer->oldest)
		drop_oldest(writer);
	encoder_free(writer->encoder);
	packer_free(writer->packer);
	intern_free(&writer->notes);
	buffer_free(&writer->stream.buf);
	free(writer);
}

struct sink *writer_new_bounded(int fd, const char *name, const struct writer_bounds *bounds)
{
	struct writer *writer = NEW(struct writer);
	u64 bound_sz = MAX(bounds->ring_sz, bounds->file_sz);

	writer->sink = (struct sink){
		.start = writer_start,
		.event = writer_event,
		.tick = writer_tick,
		.finish = writer_finish,
		.free = writer_free,
	};
	writer->stream = (struct stream){ .fd = fd, .name = name };
	writer->encoder = encoder_new();
	writer->packer = packer_new();
	writer->bounds = *bounds;
	writer->chunk_sz = bound_sz ? MIN(bound_sz / CHUNKS_IN_BOUND, WRITER_CHUNK_SZ) : WRITER_CHUNK_SZ;
	/* Each chunk describes its types anew, which could leave a small one no room for events. */
	writer->types_room_sz = bound_sz / 2;
	return &writer->sink;
}

struct sink *writer_new(int fd, const char *name)
{
	return writer_new_bounded(fd, name, &(struct writer_bounds){ 0 });
}
