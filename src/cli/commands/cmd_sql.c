#include <errno.h>
#include <unistd.h>

#include "cli/query.h"

#define QUERY_SZ_MAX ((size_t)1 << 20)
#define READ_SZ ((size_t)64 << 10)

static int read_query(struct buffer *query, struct error *err)
{
	ssize_t got;

	while (query->size <= QUERY_SZ_MAX &&
	       (got = read(STDIN_FILENO, buffer_room(query, READ_SZ), READ_SZ))) {
		if (got < 0)
			return error_set(err, "cannot read the query: %s; give it as an argument",
					 strerror(errno));
		query->size += (size_t)got;
	}
	if (query->size > QUERY_SZ_MAX || strlen(buffer_text(query)) < query->size)
		return error_usage(err, "standard input is not a query: give up to 1 MiB of text, in UTF-8");
	return 0;
}

static int take_operands(const struct options *options, const char **path, struct buffer *query,
			 struct error *err)
{
	int count = options->operand_count;
	const char *last = count ? options->operands[count - 1] : NULL;

	if (count + options_count(options, "input") > 2)
		return error_usage(err, "give a recording and one query, with the whole query in quotes");
	if (!last || (strcmp(last, "-") != 0 && !access(last, F_OK)))
		return error_usage(err, "give a query last, such as 'SELECT * FROM threads', or - to read "
					"one from standard input");
	*path = count == 2 ? options->operands[0] : options_text(options, "input");
	if (strcmp(last, "-") != 0) {
		buffer_add_text(query, last);
		return 0;
	}
	if (*path && !strcmp(*path, "-"))
		return error_usage(
			err, "standard input cannot hold both the recording and the query; name the file");
	return read_query(query, err);
}

static int run_sql(struct options *options, struct error *err)
{
	struct recording recording = { 0 };
	bool csv = options_count(options, "csv"), json = options_count(options, "json");
	struct buffer query = { 0 };
	const char *path = NULL;
	int failed = -1;

	if (csv && json)
		return error_usage(err, "give --csv or --json, not both");
	if (!take_operands(options, &path, &query, err) && !recording_open(&recording, path, err) &&
	    !recording_choose(&recording, options, err))
		failed = query_run(&recording, buffer_text(&query),
				   csv	  ? RESULTS_CSV
				   : json ? RESULTS_JSON
					  : RESULTS_TABLE,
				   err);
	recording_close(&recording);
	buffer_free(&query);
	return failed;
}

/* A query that starts with a comment would be taken for an option. */
static void skip_comments(char **argv)
{
	for (; *argv; argv++)
		while (!strncmp(*argv, "--", 2) && strchr(*argv, '\n'))
			*argv = strchr(*argv, '\n') + 1;
}

const struct command sql_command = {
	.name = "sql",
	.summary = "Query a recording with SQLite's SQL",
	.usage = "[OPTION...] [FILE] QUERY",
	.examples =
		"  ktape sql 'SELECT name, count(*), percentile(dur, 99) FROM syscalls GROUP BY name'\n"
		"  ktape sql server.ktape \"SELECT path FROM syscalls WHERE errno = 'ENOENT'\" --csv\n"
		"  ktape sql \"SELECT args->>'filename' FROM events WHERE event = 'process:exec'\"\n"
		"  ktape sql server.ktape - < query.sql\n"
		"\nTables (times are in nanoseconds; args is JSON):\n"
		"  events         ts dur cpu pid tid comm event abi args ret ret_path errno unfinished late\n"
		"                 stack_id cut unreadable hex\n"
		"  syscalls       ts dur cpu pid tid comm name abi fd fd_path path args ret ret_path errno\n"
		"                 stack_id cut unreadable hex\n"
		"  threads        pid tid comm parent_pid first_ts last_ts exit_code exit_signal\n"
		"  thread_states  ts dur cpu pid tid comm state kernel_state preempted cause waker_pid\n"
		"                 waker_tid waker_comm unfinished\n"
		"  samples        ts cpu pid tid comm leaf_function leaf_file args stack_id stack_cut\n"
		"  requests       ts dur pid tid comm side port address peer socket first_bytes accept_dur\n"
		"                 unread_dur overlap unfinished began_earlier side_inferred crosses_loss\n"
		"  frames         stack_id depth function file offset source line runtime kernel inlined "
		"build_id\n"
		"  recording      start_ts wall_offset clock host kernel machine cpus target command_pid\n"
		"                 sample_hz filter\n",
	.options = (const struct option_spec[]){ { "csv", 0, NULL, "comma-separated values, under a header" },
						 { "json", 0, NULL, "one JSON object a row" },
						 { 0 } },
	.declare = recording_declare,
	.rewrite_args = skip_comments,
	.run = run_sql,
};
