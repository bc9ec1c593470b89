/*
 * A header whose checksum holds says where the next chunk starts. Where it does not hold, the reader
 * searches onwards for the next header that does.
 */
#include "store/reader.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

#include "base/arena.h"
#include "model/loss.h"
#include "store/decoder.h"
#include "store/format.h"

#define READ_SZ_MAX ((size_t)1 << 20)
#define SEARCH_SZ ((size_t)64 << 10)
/* A file with no chunk this near its start is not a recording. */
#define FIRST_CHUNK_WITHIN ((u64)4 << 20)

struct reader {
	int fd;
	const char *name;
	off_t origin; /* where the recording starts in the file; negative for a pipe */
	struct buffer input, unpacked;
	size_t input_at;
	u64 position; /* of input_at, in the recording */
	int read_error;
	u64 from_ns, to_ns;

	bool used, started, seen_header, in_chunk, ended;
	struct chunk_header header; /* of the chunk at here() */
	u64 reached_ns;		    /* the end of the last good chunk */
	u64 damage_at, damage_sz;   /* the stretch not yet reported */
	struct value lost_args[LOST_FIELD_COUNT];
	struct trace_info info;
	struct arena info_arena;
	struct reader_report report;
	struct decoder *decoder;
	ZSTD_DCtx *zstd;
};

struct reader *reader_new(int fd, const char *name)
{
	struct reader *reader = NEW(struct reader);

	reader->fd = fd;
	reader->name = name;
	reader->origin = lseek(fd, 0, SEEK_CUR);
	reader->to_ns = UINT64_MAX;
	reader->decoder = decoder_new();
	reader->zstd = ZSTD_createDCtx();
	if (!reader->zstd)
		abort();
	return reader;
}

void reader_free(struct reader *reader)
{
	if (!reader)
		return;
	buffer_free(&reader->input);
	buffer_free(&reader->unpacked);
	arena_free(&reader->info_arena);
	decoder_free(reader->decoder);
	ZSTD_freeDCtx(reader->zstd);
	free(reader);
}

void reader_set_range(struct reader *reader, u64 from_ns, u64 to_ns)
{
	reader->from_ns = from_ns;
	reader->to_ns = to_ns;
}

u64 reader_position(const struct reader *reader)
{
	return reader->position;
}

const struct reader_report *reader_report(const struct reader *reader)
{
	return &reader->report;
}

static const char *here(const struct reader *reader)
{
	return reader->input.data + reader->input_at;
}

/* Returns how many bytes there are at here(): `size` or more, unless the file ends first. */
static size_t fill(struct reader *reader, size_t size)
{
	struct buffer *input = &reader->input;

	if (input->size - reader->input_at >= size)
		return input->size - reader->input_at;
	input->size -= reader->input_at;
	if (input->size)
		memmove(input->data, here(reader), input->size);
	reader->input_at = 0;
	while (input->size < size) {
		/* No more than is asked for, so that a chunk that is skipped is not read. */
		size_t wanted = MIN(size - input->size, READ_SZ_MAX);
		char *to = buffer_room(input, wanted);
		off_t at = reader->origin + (off_t)(reader->position + input->size);
		ssize_t got =
			reader->origin < 0 ? read(reader->fd, to, wanted) : pread(reader->fd, to, wanted, at);

		if (got < 0 && errno == EINTR)
			continue;
		if (got < 0)
			reader->read_error = errno;
		if (got <= 0)
			break;
		input->size += (size_t)got;
	}
	return input->size;
}

static void advance(struct reader *reader, size_t size)
{
	reader->input_at += size;
	reader->position += size;
}

/* Passes over bytes that may not have been read yet. False if the file ends first. */
static bool skip(struct reader *reader, size_t size)
{
	size_t held = reader->input.size - reader->input_at;

	/* Seeking stops a byte short: reading that byte shows that it is there. */
	if (size > held + 1 && reader->origin >= 0) {
		reader->position += size - 1;
		reader->input_at = reader->input.size;
		size = 1;
	}
	if (fill(reader, size) < size)
		return false;
	advance(reader, size);
	return true;
}

static void add_damage(struct reader *reader, u64 at, u64 size)
{
	if (!reader->damage_sz)
		reader->damage_at = at;
	reader->damage_sz += size;
}

static void keep_info(struct reader *reader, const struct trace_info *info)
{
	const char **texts[] = { &reader->info.clock,	&reader->info.host,   &reader->info.kernel,
				 &reader->info.machine, &reader->info.target, &reader->info.filter };

	reader->info = *info;
	for (size_t i = 0; i < COUNT_OF(texts); i++)
		*texts[i] = *texts[i] ? arena_copy(&reader->info_arena, *texts[i], strlen(*texts[i])) : "";
	reader->started = true;
	reader->reached_ns = info->start_ns;
}

static void report_damage(struct reader *reader, struct event *event)
{
	struct lost lost = {
		.source = "file",
		.cause = LOSS_DAMAGED,
		.count = LOST_UNCOUNTED,
		.first_ns = reader->reached_ns,
		.last_ns = reader->reached_ns,
	};

	*event = loss_event(&lost, reader->lost_args);
	if (!reader->report.damaged_count++)
		reader->report.first_damaged_at = reader->damage_at;
	reader->report.damaged_sz += reader->damage_sz;
	reader->damage_sz = 0;
}

static const struct trace_info *unpack(struct reader *reader, const struct chunk_header *header)
{
	const char *packed = here(reader) + sizeof(*header);
	char *unpacked = buffer_room(&reader->unpacked, header->unpacked_sz);

	if (chunk_packed_crc(packed, header->packed_sz) != header->packed_crc ||
	    ZSTD_decompressDCtx(reader->zstd, unpacked, header->unpacked_sz, packed, header->packed_sz) !=
		    header->unpacked_sz)
		return NULL;
	return decoder_begin(reader->decoder, unpacked, header->unpacked_sz);
}

static void note_passed(struct reader *reader, const struct chunk_header *header)
{
	if (!reader->damage_sz)
		reader->reached_ns = MAX(reader->reached_ns, header->latest_ns);
	reader->report.cut = !(header->flags & CHUNK_LAST);
}

static void leave_chunk(struct reader *reader, bool damaged)
{
	size_t size = sizeof(reader->header) + reader->header.packed_sz;

	if (damaged)
		add_damage(reader, reader->position, size);
	advance(reader, size);
	note_passed(reader, &reader->header);
	reader->in_chunk = false;
}

/* The whole chunk is at here(). */
static void enter_chunk(struct reader *reader, const struct chunk_header *header)
{
	const struct trace_info *info = unpack(reader, header);

	reader->header = *header;
	if (!info) {
		leave_chunk(reader, true);
		return;
	}
	if (!reader->started)
		keep_info(reader, info);
	reader->info.pair_ns = info->pair_ns;
	reader->info.wall_ns = info->wall_ns;
	reader->in_chunk = true;
}

static bool out_of_range(const struct reader *reader, const struct chunk_header *header)
{
	u64 start_ns = reader->info.start_ns;

	return reader->started && header->event_count &&
	       (MAX(header->latest_ns, start_ns) - start_ns < reader->from_ns ||
		MAX(header->earliest_ns, start_ns) - start_ns > reader->to_ns);
}

/* Returns 1 to go on, 0 at the end of the file. */
static int read_chunk(struct reader *reader, const struct chunk_header *header, struct error *err)
{
	size_t size = sizeof(*header) + header->packed_sz;

	if (header->version != FORMAT_VERSION)
		return error_set(err,
				 "%s has format version %u and this ktape reads version %d; upgrade ktape",
				 reader->name, header->version, FORMAT_VERSION);
	if (header->unpacked_sz > CHUNK_SZ_MAX || header->packed_sz > ZSTD_COMPRESSBOUND(CHUNK_SZ_MAX))
		return error_set(
			err, "%s has a chunk past the limit of %zu MiB at byte %lu; ktape did not write it",
			reader->name, CHUNK_SZ_MAX >> 20, reader->position);
	reader->seen_header = reader->report.cut = true;
	if (out_of_range(reader, header)) {
		if (!skip(reader, size))
			return 0;
		note_passed(reader, header);
	} else {
		if (fill(reader, size) < size)
			return 0;
		enter_chunk(reader, header);
	}
	return 1;
}

static int not_a_recording(const struct reader *reader, struct error *err)
{
	return error_set(err, "%s is not a ktape recording; make one with ktape record", reader->name);
}

/* Returns 1 to go on, 0 at the end of the file. */
static int read_next(struct reader *reader, struct error *err)
{
	struct chunk_header header;
	size_t held = fill(reader, sizeof(header));

	if (held < sizeof(header)) {
		bool header_start = !held || !memcmp(here(reader), CHUNK_MAGIC, MIN(held, CHUNK_MAGIC_SZ));

		if (!reader->seen_header && !reader->read_error && (reader->position || !header_start))
			return not_a_recording(reader, err);
		if (!header_start)
			add_damage(reader, reader->position, held);
		else if (held)
			reader->report.cut = true;
		return 0;
	}
	memcpy(&header, here(reader), sizeof(header));
	if (!reader->position && !memcmp(header.magic, "PERFILE2", CHUNK_MAGIC_SZ))
		return error_set(err, "%s was written by perf; convert it with ktape import", reader->name);
	if (!memcmp(header.magic, CHUNK_MAGIC, CHUNK_MAGIC_SZ) &&
	    header.header_crc == chunk_header_crc(&header))
		return read_chunk(reader, &header, err);
	if (!reader->seen_header && reader->position > FIRST_CHUNK_WITHIN)
		return not_a_recording(reader, err);
	held = held > sizeof(header) ? held : fill(reader, SEARCH_SZ);
	const char *next = memchr(here(reader) + 1, CHUNK_MAGIC[0], held - 1);
	size_t passed = next ? (size_t)(next - here(reader)) : held;

	add_damage(reader, reader->position, passed);
	advance(reader, passed);
	return 1;
}

/* Goes on to the next good chunk that is in range, or to the end. */
static int find_chunk(struct reader *reader, struct error *err)
{
	int status = 1;

	while (!reader->in_chunk && (status = read_next(reader, err)) > 0)
		;
	if (reader->read_error)
		return error_set(err, "cannot read %s: %s; name a file that ktape record wrote", reader->name,
				 strerror(reader->read_error));
	reader->ended = !status;
	return status < 0 ? -1 : 0;
}

const struct trace_info *reader_begin(struct reader *reader, struct error *err)
{
	if (reader->used && reader->origin < 0) {
		error_fill(err, ERROR_FAILURE, "%s must be read twice and is a pipe; save it to a file first",
			   reader->name);
		return NULL;
	}
	reader->used = true;
	reader->input.size = reader->input_at = reader->position = reader->damage_sz = 0;
	reader->started = reader->seen_header = reader->in_chunk = false;
	reader->report = (struct reader_report){ .cut = true };
	if (find_chunk(reader, err))
		return NULL;
	if (!reader->started)
		keep_info(reader, &(struct trace_info){ 0 });
	return &reader->info;
}

int reader_next(struct reader *reader, struct event *event, struct error *err)
{
	for (;;) {
		if (!reader->in_chunk && !reader->ended && find_chunk(reader, err))
			return -1;
		if (reader->damage_sz) {
			report_damage(reader, event);
			return 1;
		}
		if (reader->ended)
			return 0;
		int status = decoder_next(reader->decoder, event);

		if (status > 0)
			return 1;
		leave_chunk(reader, status < 0);
	}
}

int reader_run(struct reader *reader, struct sink *sink, struct error *err)
{
	const struct trace_info *info = reader_begin(reader, err);
	struct event event;
	int status;

	if (!info || sink_start(sink, info, err))
		return -1;
	while ((status = reader_next(reader, &event, err)) > 0)
		if (sink->event(sink, &event, err))
			return -1;
	return status ? -1 : sink_finish(sink, err);
}
