/* The optional sections of a perf.data. One that is damaged is read as far as it goes. */
#include "import/perf_file.h"

#define MISC_BUILD_ID_SIZE 0x8000

const char *perf_file_text(struct perf_file *file, struct cursor cur)
{
	size_t size = strnlen((const char *)cur.at, cursor_left(&cur));
	u32 number = intern_add(&file->texts, cur.at, size, NULL);

	return file->texts.entries.items[number].bytes;
}

static const char *take_text(struct perf_file *file, struct cursor *cur)
{
	struct cursor text = cursor_take(cur, cursor_u32(cur));

	return cursor_overran(cur) ? NULL : perf_file_text(file, text);
}

void perf_file_read_build_id(struct perf_file *file, u16 misc, struct cursor body)
{
	cursor_u32(&body); /* the pid of a virtual machine */
	struct cursor bytes = cursor_take(&body, PERF_BUILD_ID_SZ);
	u8 size = (u8)cursor_u32(&body);

	if (cursor_overran(&body))
		return;
	struct perf_build_id *id = arena_new(&file->texts.arena, 1, sizeof(*id));

	memcpy(id->bytes, bytes.at, PERF_BUILD_ID_SZ);
	id->size = misc & MISC_BUILD_ID_SIZE ? MIN(size, PERF_BUILD_ID_SZ) : PERF_BUILD_ID_SZ;
	map_put(&file->build_ids, hash_text(0, perf_file_text(file, body)), id);
}

static void read_build_ids(struct perf_file *file, struct cursor cur)
{
	while (cursor_left(&cur)) {
		cursor_u32(&cur);
		u16 misc = cursor_u16(&cur), size = cursor_u16(&cur);

		perf_file_read_build_id(file, misc,
					cursor_take(&cur, size - sizeof(struct perf_event_header)));
	}
}

static void read_command_line(struct perf_file *file, struct cursor cur)
{
	struct buffer line = { 0 };
	const char *word;

	for (u32 left = cursor_u32(&cur); left && (word = take_text(file, &cur)); left--)
		buffer_printf(&line, "%s%s", line.size ? " " : "", word);
	file->command_line = perf_file_text(file, cursor_over(line.data, line.size));
	buffer_free(&line);
}

static void read_event_names(struct perf_file *file, struct cursor cur)
{
	u32 count = cursor_u32(&cur), attr_sz = cursor_u32(&cur);

	for (u32 i = 0; i < MIN(count, file->events.count) && !cursor_overran(&cur); i++) {
		cursor_take(&cur, attr_sz);
		u32 id_count = cursor_u32(&cur);

		file->events.items[i]->name = take_text(file, &cur);
		cursor_take(&cur, (u64)id_count * sizeof(u64));
	}
}

void perf_file_read_feature(struct perf_file *file, u64 feature, struct cursor cur)
{
	switch (feature) {
	case FEATURE_TRACING_DATA:
		file->tracing_data.size = 0;
		buffer_add(&file->tracing_data, cur.at, cursor_left(&cur));
		break;
	case FEATURE_BUILD_ID:
		read_build_ids(file, cur);
		break;
	case FEATURE_HOSTNAME:
		file->host = take_text(file, &cur);
		break;
	case FEATURE_OSRELEASE:
		file->kernel = take_text(file, &cur);
		break;
	case FEATURE_ARCH:
		file->machine = take_text(file, &cur);
		break;
	case FEATURE_NRCPUS:
		file->cpu_count = cursor_u32(&cur);
		file->cpu_count = MIN(file->cpu_count, PERF_CPUS_MAX);
		break;
	case FEATURE_CMDLINE:
		read_command_line(file, cur);
		break;
	case FEATURE_EVENT_DESC:
		read_event_names(file, cur);
		break;
	case FEATURE_DIR_FORMAT:
		file->in_parts = true;
		break;
	case FEATURE_CLOCK_DATA:
		cursor_u64(&cur); /* a version, and the clock */
		file->wall_ns = cursor_u64(&cur);
		file->pair_ns = cursor_u64(&cur);
		break;
	default:
		break;
	}
}
