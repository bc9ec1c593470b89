#include "import/perf_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/scratch.h"
#include "base/stream.h"

#define EVENTS_MAX 65536
#define IDS_MAX ((size_t)1 << 22)
#define SECTION_SZ_MAX ((u64)64 << 20)
#define SPOOL_STEP_SZ ((size_t)64 << 10)
#define EVENT_UPDATE_NAME 2

static bool lies_in(struct file_range whole, u64 start, u64 size)
{
	return start <= whole.end && size <= whole.end - start;
}

/* The bytes of a section, in `into`; an overran cursor if they are not all in `whole`. */
static struct cursor load(struct file_range whole, u64 start, u64 size, struct buffer *into)
{
	struct cursor none = cursor_over(NULL, 0);

	if (lies_in(whole, start, size) && size <= SECTION_SZ_MAX &&
	    file_range_read((struct file_range){ .fd = whole.fd, .start = start, .end = start + size },
			    buffer_room(into, size)))
		return cursor_over(into->data, size);
	cursor_fail(&none);
	return none;
}

/* `place` holds a section's offset and size. */
static struct cursor load_section(struct file_range whole, struct cursor *place, struct buffer *into)
{
	u64 start = cursor_u64(place), size = cursor_u64(place);

	return load(whole, cursor_overran(place) ? UINT64_MAX : start, size, into);
}

static void add_event(struct perf_file *file, struct cursor attr, struct cursor ids)
{
	file->id_count += cursor_left(&ids) / sizeof(u64);
	file->too_many_events |= file->events.count == EVENTS_MAX || file->id_count > IDS_MAX;
	if (file->too_many_events || cursor_left(&attr) < PERF_ATTR_SIZE_VER0)
		return;
	struct recorded_event *event = arena_new(&file->texts.arena, 1, sizeof(*event));

	memcpy(&event->attr, attr.at, MIN(cursor_left(&attr), sizeof(event->attr)));
	event->index = file->events.count;
	array_push(&file->events, event);
	while (cursor_left(&ids) >= sizeof(u64))
		map_put(&file->events_by_id, cursor_u64(&ids), event);
}

int perf_file_check(const struct perf_file *file, struct error *err)
{
	if (!file->too_many_events)
		return 0;
	return error_set(err, "%s has over %d events, or over %zu on all its CPUs and threads; record fewer",
			 file->name, EVENTS_MAX, IDS_MAX);
}

static bool read_events(struct perf_file *file, struct file_range whole, struct cursor *header)
{
	struct buffer table = { 0 }, id_list = { 0 };
	u64 entry_sz = cursor_u64(header);
	struct cursor entries = load_section(whole, header, &table);

	while (entry_sz >= PERF_ATTR_SIZE_VER0 + 2 * sizeof(u64) && cursor_left(&entries) >= entry_sz &&
	       !file->too_many_events) {
		struct cursor attr = cursor_take(&entries, entry_sz - 2 * sizeof(u64));
		struct cursor ids = load_section(whole, &entries, &id_list);

		add_event(file, attr, ids);
	}
	buffer_free(&table);
	buffer_free(&id_list);
	return file->events.count && !cursor_left(&entries);
}

static void read_features(struct perf_file *file, struct file_range whole, struct cursor present,
			  u64 table_at)
{
	struct buffer table = { 0 }, section = { 0 };
	u64 table_sz = MIN(whole.end - table_at, 2 * sizeof(u64) * FEATURE_COUNT), bits = 0;
	struct cursor places = load(whole, table_at, table_sz, &table);

	for (u64 feature = 0; feature < FEATURE_COUNT; feature++) {
		bits = feature % 8 ? bits >> 1 : cursor_u8(&present);
		if (!(bits & 1))
			continue;
		u64 start = cursor_u64(&places), size = cursor_u64(&places);

		file->unfinished |= cursor_overran(&places) || !lies_in(whole, start, size);
		if (feature <= FEATURE_LAST_READ)
			perf_file_read_feature(file, feature, load(whole, start, size, &section));
	}
	buffer_free(&table);
	buffer_free(&section);
}

static int check_magic(const struct perf_file *file, const char *bytes, size_t size, struct error *err)
{
	static const struct {
		const char *start, *problem;
	} others[] = {
		{ "2ELIFREP", "comes from a big-endian machine, whose perf.data ktape does not read" },
		{ "\x89KTAPE", "is a ktape recording already; read it with ktape show" },
		{ "\x1f\x8b", "is compressed with gzip; pipe it through zcat to ktape import -" },
		{ "\x28\xb5\x2f\xfd", "is compressed with zstd; pipe it through zstdcat to ktape import -" },
		{ "\xfd\x37zXZ", "is compressed with xz; pipe it through xzcat to ktape import -" },
	};

	if (size >= PERF_PIPE_HEADER_SZ && !memcmp(bytes, PERF_MAGIC, strlen(PERF_MAGIC)))
		return 0;
	for (size_t i = 0; i < COUNT_OF(others); i++)
		if (size >= strlen(others[i].start) &&
		    !memcmp(bytes, others[i].start, strlen(others[i].start)))
			return error_set(err, "%s %s", file->name, others[i].problem);
	return error_set(err, "%s is %s; give a file that perf record wrote", file->name,
			 size ? "not a perf.data" : "empty");
}

static int read_header(struct perf_file *file, struct file_range whole, struct error *err)
{
	char bytes[PERF_FILE_HEADER_SZ];
	size_t size = MIN(whole.end, sizeof(bytes));
	struct cursor header = cursor_over(bytes, size);

	if (!file_range_read((struct file_range){ .fd = whole.fd, .start = 0, .end = size }, bytes))
		return error_set(err, "cannot read %s: %s", file->name, strerror(errno));
	if (check_magic(file, bytes, size, err))
		return -1;
	cursor_u64(&header);
	if (cursor_u64(&header) == PERF_PIPE_HEADER_SZ) {
		array_push(&file->parts, (struct file_range){ .fd = whole.fd,
							      .start = PERF_PIPE_HEADER_SZ,
							      .end = whole.end });
		return 0;
	}
	bool has_events = read_events(file, whole, &header);
	u64 start = cursor_u64(&header), data_sz = cursor_u64(&header);

	cursor_take(&header, 2 * sizeof(u64)); /* a section that perf no longer writes */
	if (perf_file_check(file, err))
		return -1;
	if (!has_events || cursor_overran(&header) || start > whole.end)
		return error_set(err, "the header of %s is damaged or cut short; record or copy it again",
				 file->name);
	/* perf fills in the size when it ends. */
	file->unfinished = !data_sz || data_sz > whole.end - start;
	array_push(&file->parts,
		   (struct file_range){ .fd = whole.fd,
					.start = start,
					.end = file->unfinished ? whole.end : start + data_sz });
	if (!file->unfinished)
		read_features(file, whole, header, start + data_sz);
	return 0;
}

/* Intel PT and the header of the pipe form take several passes, so a pipe's bytes are kept in a file. */
static int spool(struct perf_file *file, int fd, struct file_range *whole, struct error *err)
{
	struct stream out = { .fd = scratch_open(err), .name = SCRATCH_NAME };
	int failed = out.fd < 0;

	if (!failed)
		array_push(&file->owned_fds, out.fd);
	*whole = (struct file_range){ .fd = out.fd };
	for (ssize_t got = 1; got && !failed;) {
		got = read(fd, buffer_room(&out.buf, SPOOL_STEP_SZ), SPOOL_STEP_SZ);
		if (got < 0) {
			failed = error_set(err, "cannot read %s: %s", file->name, strerror(errno));
			break;
		}
		out.buf.size += (size_t)got;
		if (!whole->end && got && out.buf.size < PERF_PIPE_HEADER_SZ)
			continue;
		failed = !whole->end && check_magic(file, out.buf.data, out.buf.size, err);
		whole->end += out.buf.size;
		failed = failed || stream_flush(&out, err);
	}
	buffer_free(&out.buf);
	return failed ? -1 : 0;
}

static bool open_part(struct perf_file *file, int directory, const char *name, struct file_range *part)
{
	int fd = openat(directory, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	struct stat st;

	if (fd < 0)
		return false;
	array_push(&file->owned_fds, fd);
	if (fstat(fd, &st) || !S_ISREG(st.st_mode))
		return false;
	*part = (struct file_range){ .fd = fd, .start = 0, .end = (u64)st.st_size };
	return true;
}

/* What perf record --threads and --kcore write. */
static int read_directory(struct perf_file *file, int directory, struct error *err)
{
	struct file_range part;
	char name[32];

	if (!open_part(file, directory, "data", &part))
		return error_set(err, "%s is a directory with no file 'data'; give what perf record wrote",
				 file->name);
	if (read_header(file, part, err))
		return -1;
	for (unsigned i = 0; i < PERF_CPUS_MAX; i++) {
		(void)snprintf(name, sizeof(name), "data.%u", i);
		errno = EINVAL;
		if (open_part(file, directory, name, &part))
			array_push(&file->parts, part);
		else if (errno == ENOENT)
			break;
		else
			return error_set(err, "cannot read %s/%s: %s", file->name, name, strerror(errno));
	}
	return 0;
}

int perf_file_open(struct perf_file *file, int fd, const char *name, struct error *err)
{
	struct stat st;

	file->name = name;
	if (fstat(fd, &st))
		return error_set(err, "cannot read %s: %s", name, strerror(errno));
	if (S_ISDIR(st.st_mode))
		return read_directory(file, fd, err);
	struct file_range whole = { .fd = fd, .start = 0, .end = (u64)st.st_size };

	if ((!S_ISREG(st.st_mode) && spool(file, fd, &whole, err)) || read_header(file, whole, err))
		return -1;
	if (file->in_parts)
		return error_set(
			err, "%s is one part of what perf record --threads wrote; give its directory", name);
	return 0;
}

void perf_file_close(struct perf_file *file)
{
	for (size_t i = 0; i < file->owned_fds.count; i++)
		close(file->owned_fds.items[i]);
	free(file->owned_fds.items);
	free(file->parts.items);
	free(file->events.items);
	map_free(&file->events_by_id, NULL);
	map_free(&file->build_ids, NULL);
	intern_free(&file->texts);
	buffer_free(&file->tracing_data);
}

void perf_file_learn(struct perf_file *file, const struct record *record)
{
	struct cursor body = record->body, start = body;
	struct file_range payload = record->payload;
	struct buffer section = { 0 };

	if (record->type == RECORD_ATTR) {
		cursor_u32(&start);
		struct cursor attr = cursor_take(&body, cursor_u32(&start));

		add_event(file, attr, body);
	} else if (record->type == RECORD_FEATURE) {
		u64 feature = cursor_u64(&body);

		perf_file_read_feature(file, feature, body);
	} else if (record->type == RECORD_TRACING_DATA) {
		perf_file_read_feature(file, FEATURE_TRACING_DATA,
				       load(payload, payload.start, payload.end - payload.start, &section));
		buffer_free(&section);
	} else if (record->type == RECORD_BUILD_ID) {
		perf_file_read_build_id(file, record->misc, body);
	} else if (record->type == RECORD_EVENT_UPDATE && cursor_u64(&body) == EVENT_UPDATE_NAME) {
		struct recorded_event *event = map_get(&file->events_by_id, cursor_u64(&body));

		if (event)
			event->name = perf_file_text(file, body);
	}
}
