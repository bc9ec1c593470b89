#include "store/writer.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/stream.h"
#include "store/encoder.h"
#include "store/format.h"

struct writer {
	struct sink sink;
	struct stream stream;
	struct encoder *encoder;
	const struct trace_info *info;
	u64 sealed_ns;
};

static int write_chunk(struct writer *writer, unsigned flags, struct error *err)
{
	writer->sealed_ns = clock_ns(CLOCK_MONOTONIC);
	if (encoder_seal(writer->encoder, writer->info, flags, &writer->stream.buf, err))
		return -1;
	return stream_flush(&writer->stream, err);
}

/* An empty chunk makes the file a recording at once, and finds a full disk at once. */
static int writer_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	struct writer *writer = (struct writer *)sink;

	writer->info = info;
	return write_chunk(writer, 0, err);
}

static int writer_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct writer *writer = (struct writer *)sink;

	encoder_add(writer->encoder, event);
	return encoder_size(writer->encoder) < WRITER_CHUNK_SZ ? 0 : write_chunk(writer, 0, err);
}

static int writer_tick(struct sink *sink, struct error *err)
{
	struct writer *writer = (struct writer *)sink;

	if (!encoder_size(writer->encoder) || clock_ns(CLOCK_MONOTONIC) - writer->sealed_ns < WRITER_CHUNK_NS)
		return 0;
	return write_chunk(writer, 0, err);
}

static int writer_finish(struct sink *sink, struct error *err)
{
	return write_chunk((struct writer *)sink, CHUNK_LAST, err);
}

static void writer_free(struct sink *sink)
{
	struct writer *writer = (struct writer *)sink;

	encoder_free(writer->encoder);
	buffer_free(&writer->stream.buf);
	free(writer);
}

struct sink *writer_new(int fd, const char *name)
{
	struct writer *writer = NEW(struct writer);

	writer->sink = (struct sink){ writer_start, writer_event, writer_tick, writer_finish, writer_free };
	writer->stream = (struct stream){ .fd = fd, .name = name };
	writer->encoder = encoder_new();
	return &writer->sink;
}
