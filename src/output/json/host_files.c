/*
 * A file is named for the times at which the trace started and its first event ended, so an export replaces
 * one that began with the same event, and no other. It gets that name only when whole: engines that read the
 * directory meanwhile pass over names that start with a dot.
 */
#include "output/json/host_files.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <isa-l/igzip_lib.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "analyze/event_row.h"
#include "base/arena.h"
#include "base/clock.h"
#include "base/escape.h"
#include "base/map.h"
#include "base/stream.h"
#include "output/directory.h"

/* An engine cannot split a gzip file, so several are what lets it work in parallel. */
#define LINES_PER_FILE 1000000
#define BATCH_SZ ((size_t)256 << 10)
#define KEPT_STACKS_SZ ((size_t)64 << 20)

struct host_files {
	struct sink sink;
	const char *out, *host;
	const struct trace_info *info;
	struct directory directory;
	char *stem;
	u32 file_count;

	/* Of the file being written. */
	char *hidden_name; /* NULL if there is none */
	u32 line_count;
	struct buffer lines;
	struct stream packed;
	struct isal_zstream gzip;
	u8 gzip_space[ISAL_DEF_LVL1_DEFAULT];

	struct event_row row;
	struct buffer scratch;
	u64 second;
	char second_text[40];
	/* Stacks repeat, and are most of the text where there are any. */
	struct map stack_texts;
	struct arena stack_arena;
};

static int host_files_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	struct host_files *self = (struct host_files *)sink;
	const char *host = self->host ? self->host : info->host;
	struct buffer name = { 0 };

	self->info = info;
	if (!*host)
		return error_usage(err, "the host has no name; give one with --host");
	/* As Hive escapes a partition's value, which engines undo. */
	buffer_add_text(&name, "host=");
	for (const char *at = host; *at; at++)
		buffer_printf(&name, isalnum((u8)*at) || strchr("-._", *at) ? "%c" : "%%%02X", (u8)*at);
	int failed = directory_open(&self->directory, self->out, buffer_text(&name), err);

	buffer_free(&name);
	return failed;
}

static u64 wall_time(const struct trace_info *info, u64 ns)
{
	return ns - info->pair_ns + info->wall_ns;
}

static void format_second(char *text, size_t size, const char *format, u64 wall_ns)
{
	time_t second = (time_t)(wall_ns / NS_PER_S);
	struct tm parts;

	(void)strftime(text, size, format, gmtime_r(&second, &parts));
}

static int begin_file(struct host_files *self, const struct event *event, struct error *err)
{
	const struct trace_info *info = self->info;

	if (!self->stem) {
		char date[40];

		format_second(date, sizeof(date), "%Y%m%dT%H%M%SZ",
			      info->wall_ns ? wall_time(info, event_end(event)) : 0);
		self->stem = memory_format("%s-%" PRIu64 "-%" PRIu64, date, info->start_ns, event_end(event));
	}
	char *name = memory_format(".%s-%05u.partial", self->stem, self->file_count);

	self->packed.fd = directory_create(&self->directory, name, err);
	self->packed.name = self->directory.path;
	if (self->packed.fd < 0) {
		free(name);
		return -1;
	}
	self->hidden_name = name;
	self->line_count = 0;
	isal_deflate_init(&self->gzip);
	self->gzip.gzip_flag = IGZIP_GZIP;
	self->gzip.level = 1;
	self->gzip.level_buf = self->gzip_space;
	self->gzip.level_buf_size = sizeof(self->gzip_space);
	return 0;
}

static int pack_lines(struct host_files *self, bool last, struct error *err)
{
	struct isal_zstream *gzip = &self->gzip;

	gzip->next_in = (u8 *)self->lines.data;
	gzip->avail_in = (u32)self->lines.size;
	gzip->end_of_stream = last;
	do {
		gzip->next_out = (u8 *)buffer_room(&self->packed.buf, BATCH_SZ);
		gzip->avail_out = BATCH_SZ;
		if (isal_deflate(gzip) != COMP_OK)
			abort();
		self->packed.buf.size += BATCH_SZ - gzip->avail_out;
	} while (last ? gzip->internal_state.state != ZSTATE_END : gzip->avail_in);
	self->lines.size = 0;
	return last ? stream_flush(&self->packed, err) : stream_spill(&self->packed, err);
}

static void drop_file(struct host_files *self)
{
	close(self->packed.fd);
	unlinkat(self->directory.fd, self->hidden_name, 0);
	free(self->hidden_name);
	self->hidden_name = NULL;
}

static char *whole_name(const struct host_files *self, u32 number)
{
	return memory_format("%s-%05u.jsonl.gz", self->stem, number);
}

static int end_file(struct host_files *self, struct error *err)
{
	char *name = whole_name(self, self->file_count++);
	int failed = pack_lines(self, true, err);

	if (!failed && renameat(self->directory.fd, self->hidden_name, self->directory.fd, name))
		failed = error_set(err, "cannot write %s/%s: %s; name another directory with -o",
				   self->directory.path, name, strerror(errno));
	drop_file(self);
	free(name);
	return failed;
}

static void add_time(struct host_files *self, struct buffer *out, u64 ns)
{
	u64 wall_ns = wall_time(self->info, ns);

	if (!self->info->wall_ns) {
		buffer_add_text(out, "{\"time\":null");
		return;
	}
	if (wall_ns / NS_PER_S != self->second || !*self->second_text) {
		self->second = wall_ns / NS_PER_S;
		format_second(self->second_text, sizeof(self->second_text), "{\"time\":\"%FT%T.", wall_ns);
	}
	buffer_add_text(out, self->second_text);
	buffer_add_padded(out, wall_ns % NS_PER_S, 9, '0');
	buffer_add_text(out, "Z\"");
}

/* JSON as a string. Only its quotes and backslashes are left to escape. */
static void add_quoted(struct buffer *out, const char *json, size_t size)
{
	static const u8 escaped[256] = { ['"'] = 1, ['\\'] = 1 };
	char *to = buffer_room(out, 2 * size + 2);

	*to++ = '"';
#pragma GCC unroll 8
	for (const u8 *at = (const u8 *)json, *end = at + size; at < end; at++) {
		u8 byte = *at;

		*to = '\\';
		to += escaped[byte];
		*to++ = (char)byte;
	}
	*to++ = '"';
	out->size = (size_t)(to - out->data);
}

static void add_stack(struct host_files *self, struct buffer *out, const struct stack *stack)
{
	const char *text = stack ? map_get(&self->stack_texts, stack->id) : "null";
	size_t start = out->size;

	if (text) {
		buffer_add_text(out, text);
		return;
	}
	if (self->stack_arena.total_sz > KEPT_STACKS_SZ) {
		map_clear(&self->stack_texts);
		arena_reset(&self->stack_arena);
	}
	self->scratch.size = 0;
	json_add_stack(&self->scratch, stack);
	add_quoted(out, self->scratch.data, self->scratch.size);
	map_put(&self->stack_texts, stack->id,
		arena_copy(&self->stack_arena, out->data + start, out->size - start));
}

static void add_line(struct host_files *self, struct buffer *out, const struct event *event)
{
	/* Keys are padded to one size, so that copying one takes no call. */
	static const struct {
		char key[16];
		u8 key_sz;
		bool is_bool, is_json;
	} columns[EVENT_COLUMN_COUNT] = {
#define KEY(name) ",\"" name "\":", sizeof(name) + 3
		[COLUMN_TS] = { KEY("ts") },
		[COLUMN_DUR] = { KEY("dur") },
		[COLUMN_CPU] = { KEY("cpu") },
		[COLUMN_PID] = { KEY("pid") },
		[COLUMN_TID] = { KEY("tid") },
		[COLUMN_COMM] = { KEY("comm") },
		[COLUMN_EVENT] = { KEY("event") },
		[COLUMN_ABI] = { KEY("abi") },
		[COLUMN_ARGS] = { KEY("args"), .is_json = true },
		[COLUMN_RET] = { KEY("ret") },
		[COLUMN_RET_PATH] = { KEY("ret_path") },
		[COLUMN_ERRNO] = { KEY("errno") },
		[COLUMN_UNFINISHED] = { KEY("unfinished"), .is_bool = true },
		[COLUMN_LATE] = { KEY("late"), .is_bool = true },
		[COLUMN_CUT] = { KEY("cut"), .is_json = true },
		[COLUMN_UNREADABLE] = { KEY("unreadable"), .is_json = true },
		[COLUMN_HEX] = { KEY("hex"), .is_json = true },
	};

	event_row_set(&self->row, event);
	add_time(self, out, event->ts);
#pragma GCC unroll 32
	for (enum event_column i = 0; i < EVENT_COLUMN_COUNT; i++) {
		struct cell cell = event_row_cell(&self->row, i);

		memcpy(buffer_room(out, sizeof(columns->key)), columns[i].key, sizeof(columns->key));
		out->size += columns[i].key_sz;
		if (cell.type == CELL_NULL)
			buffer_add_text(out, "null");
		else if (columns[i].is_bool && cell.i)
			buffer_add_text(out, "true");
		else if (columns[i].is_bool)
			buffer_add_text(out, "false");
		else if (cell.type == CELL_INT)
			buffer_add_signed(out, cell.i);
		else if (columns[i].is_json)
			add_quoted(out, cell.text, cell.size);
		else
			escape_json(out, cell.text, cell.size);
	}
	buffer_add_text(out, ",\"stack\":");
	add_stack(self, out, event->stack);
	buffer_add_text(out, "}\n");
}

static int host_files_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct host_files *self = (struct host_files *)sink;

	if (!self->hidden_name && begin_file(self, event, err))
		return -1;
	add_line(self, &self->lines, event);
	if (++self->line_count == LINES_PER_FILE)
		return end_file(self, err);
	return self->lines.size < BATCH_SZ ? 0 : pack_lines(self, false, err);
}

static int host_files_finish(struct sink *sink, struct error *err)
{
	struct host_files *self = (struct host_files *)sink;

	if (self->hidden_name && end_file(self, err))
		return -1;
	/* The rest of a longer export that this one replaces would follow it after a gap. */
	bool found = self->file_count > 0;

	for (u32 number = self->file_count; found; number++) {
		char *name = whole_name(self, number);

		found = !unlinkat(self->directory.fd, name, 0);
		free(name);
	}
	return 0;
}

static void host_files_free(struct sink *sink)
{
	struct host_files *self = (struct host_files *)sink;

	if (self->hidden_name)
		drop_file(self);
	directory_close(&self->directory);
	free(self->stem);
	buffer_free(&self->lines);
	buffer_free(&self->packed.buf);
	buffer_free(&self->scratch);
	event_row_free(&self->row);
	map_free(&self->stack_texts, NULL);
	arena_free(&self->stack_arena);
	free(self);
}

struct sink *host_files_new(const char *out, const char *host)
{
	struct host_files *self = NEW(struct host_files);

	self->sink = (struct sink){
		.start = host_files_start,
		.event = host_files_event,
		.finish = host_files_finish,
		.free = host_files_free,
	};
	self->out = out;
	self->host = host;
	return &self->sink;
}
