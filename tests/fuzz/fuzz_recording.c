/*
 * The body of a chunk, as it is once unpacked. It is given a good header, so that it reaches the decoder,
 * and then to every command that reads a recording: to them its descriptions are outside input too. Input
 * that starts with the magic number is taken as a whole file instead.
 */
#include <ftw.h>
#include <sqlite3.h>
#include <stdio.h>
#include <zstd.h>

#include "base/cursor.h"
#include "cli/command.h"
#include "fuzz.h"
#include "model/loss.h"
#include "output/strace/strace.h"
#include "output/strace/strace_summary.h"
#include "registry.h"
#include "store/format.h"
#include "store/reader.h"

#define EXPORT_DIRECTORY "exported"
#define RUN(name, path, ...) run(&name##_command, (char *[]){ #name, path, __VA_ARGS__, NULL })

extern const struct command show_command, why_command, report_command, diff_command, profile_command,
	sql_command, export_command;

static const char every_table[] =
	"SELECT * FROM events; SELECT * FROM syscalls; SELECT * FROM threads;"
	"SELECT * FROM thread_states; SELECT * FROM samples; SELECT * FROM frames; SELECT * FROM recording";

static int wrap(const u8 *body, size_t size)
{
	size_t room = ZSTD_compressBound(size);
	struct chunk_header *header = memory_new(1, sizeof(*header) + room);
	u32 packed_sz = (u32)ZSTD_compress(header + 1, room, body, size, ZSTD_minCLevel());

	*header = (struct chunk_header){
		.magic = CHUNK_MAGIC,
		.version = FORMAT_VERSION,
		.flags = CHUNK_LAST,
		.event_count = 1,
		.packed_sz = packed_sz,
		.unpacked_sz = (u32)size,
	};
	header->latest_ns = INT64_MAX;
	header->packed_crc = chunk_packed_crc(header + 1, packed_sz);
	header->header_crc = chunk_header_crc(header);
	int fd = fuzz_file(header, sizeof(*header) + packed_sz);

	free(header);
	return fd;
}

static bool holds_an_event(int fd)
{
	struct reader *reader = reader_new(fd, "input");
	struct event event;
	struct error err;
	bool found = false;

	if (reader_begin(reader, &err))
		while (reader_next(reader, &event, &err) > 0)
			found |= event.type != &lost_event_type;
	reader_free(reader);
	return found;
}

static bool is_json(struct cursor line)
{
	static sqlite3_stmt *judge;
	sqlite3 *database;

	if (!judge)
		fuzz_require(!sqlite3_open(":memory:", &database) &&
			     !sqlite3_prepare_v2(database, "SELECT json_valid(?)", -1, &judge, NULL));
	sqlite3_reset(judge);
	sqlite3_bind_text(judge, 1, (const char *)line.at, (int)cursor_left(&line), SQLITE_STATIC);
	return sqlite3_step(judge) == SQLITE_ROW && sqlite3_column_int(judge, 0);
}

static void catch_output(void)
{
	int fd = fuzz_file("", 0);

	dup2(fd, STDOUT_FILENO);
	close(fd);
}

/* Nothing in a recording may act on a terminal, or break out of a JSON string. */
static void check_output(bool json)
{
	size_t size = (size_t)lseek(STDOUT_FILENO, 0, SEEK_CUR);
	u8 *text = memory_new(size, 1);
	struct cursor rest = cursor_over(text, (size_t)pread(STDOUT_FILENO, text, size, 0));

	for (int control = 0; control < ' '; control++)
		fuzz_require(control == '\n' || control == '\t' || !memchr(text, control, size));
	for (const u8 *end; json && (end = memchr(rest.at, '\n', cursor_left(&rest)));)
		fuzz_require(is_json(cursor_take(&rest, (size_t)(end + 1 - rest.at))));
	free(text);
}

static void run(const struct command *command, char **words)
{
	struct options options = { 0 };
	struct error err = { 0 };
	bool json = false;
	int count = 0;

	for (; words[count]; count++)
		json |= !strcmp(words[count], "--json");
	options_declare(&options, command->options);
	if (command->declare)
		command->declare(&options);
	fuzz_require(!options_parse(&options, count, words, false, &err));
	catch_output();
	if (command->run(&options, &err))
		fuzz_require(*err.text);
	check_output(json);
	options_free(&options);
}

static int remove_one(const char *path, const struct stat *st, int kind, struct FTW *place)
{
	return remove(path);
}

static void export_as(char *format, char *path, char *from)
{
	RUN(export, path, "--format", format, "--from", from, "-o", EXPORT_DIRECTORY);
	nftw(EXPORT_DIRECTORY, remove_one, 4, FTW_DEPTH | FTW_PHYS);
}

/* No command does this, but ktape strace gives these sinks the same events live. */
static void print_as_strace(int fd, bool fully)
{
	struct strace_options options = { .style = { .strace = true,
						     .verbose = fully,
						     .paths = fully,
						     .endpoints = fully,
						     .hex = fully,
						     .limit = 32, },
					  .clock = 2 * fully,
					  .durations = fully,
					  .say_attached = true,
					  .say_exits = true,
					  .signals = UINT64_MAX, };
	struct reader *reader = reader_new(fd, "input");
	struct error err;
	struct sink *sink = sink_tee(strace_new(STDOUT_FILENO, "output", &options),
				     strace_summary_new(STDOUT_FILENO, "output", NULL, &err));

	catch_output();
	reader_run(reader, sink, &err);
	check_output(false);
	sink_free(sink);
	reader_free(reader);
}

/* Each input takes one of two sets of options, which halves the time that it takes. */
static void read_every_way(int fd, bool other)
{
	char *path = memory_format("/proc/self/fd/%d", fd);

	RUN(show, path, "--json");
	RUN(show, path, other ? "-Sv" : "-T");
	RUN(why, path, other ? "--json" : "--all");
	RUN(why, path, "--span=*:*", other ? "--slowest=2" : "--json");
	RUN(report, path, other ? "--html=-" : "--limit=3");
	RUN(diff, path, path, "--all", other ? "--json" : "--html=-");
	RUN(profile, "-i", path, "--flamegraph=-", other ? "--by=thread" : "--function=a",
	    other ? "--wall" : "--lines");
	RUN(sql, path, other ? "--json" : "--", (char *)every_table);
#define EXPORT(name) export_as(#name, path, other ? "1us" : "0");
	FOR_EACH_EXPORTER(EXPORT)
	print_as_strace(fd, other);
	free(path);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	bool whole = size >= CHUNK_MAGIC_SZ && !memcmp(data, CHUNK_MAGIC, CHUNK_MAGIC_SZ);
	int fd = whole ? fuzz_file(data, size) : wrap(data, size);

	if (holds_an_event(fd))
		read_every_way(fd, size % 2);
	close(fd);
	return 0;
}
