#include "cli/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/tally.h"
#include "cli/target_options.h"
#include "store/format.h"

void recording_declare(struct options *options)
{
	static const struct option_spec specs[] = {
		{ "input", 'i', "FILE", "the recording (" DEFAULT_RECORDING "); - is standard input" },
		{ "pid", 'p', "PID,...", "only these processes" },
		{ "tid", 't', "TID,...", "only these threads" },
		{ "from", 0, "TIME", "since the start; a bare number is in ms, as show prints it" },
		{ "to", 0, "TIME", "likewise" },
		{ 0 },
	};

	options_declare(options, specs);
}

const struct option_spec recording_choice_options[] = {
	{ "event", 'e', "SELECTOR,...", "only these events" },
	WHERE_OPTION,
	{ 0 },
};

int recording_open(struct recording *recording, const char *path, struct error *err)
{
	bool piped = path && !strcmp(path, "-");
	struct stat st;

	/* A reader that leaves, as head does, then ends the command quietly and with status 0. */
	(void)signal(SIGPIPE, SIG_IGN);
	*recording = (struct recording){ .name = piped ? "standard input" : path ? path : DEFAULT_RECORDING };
	recording->fd = piped ? STDIN_FILENO : open(recording->name, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	if (recording->fd < 0)
		return error_set(err, "cannot read %s: %s; %s", recording->name, strerror(errno),
				 errno == EACCES
					 ? "a recording is private to its maker: use sudo, or chown it"
					 : "name a recording, or make one with ktape record");
	if (isatty(recording->fd))
		return error_usage(err, "%s is a terminal; name a recording, or pipe one in",
				   recording->name);
	recording->size = fstat(recording->fd, &st) ? 0 : (u64)st.st_size;
	recording->reader = reader_new(recording->fd, recording->name);
	return 0;
}

int recording_open_operand(struct recording *recording, const struct options *options, struct error *err)
{
	const char *input = options_text(options, "input");

	*recording = (struct recording){ 0 };
	if (options->operand_count + !!input > 1)
		return error_usage(err, "give one recording, not both %s and %s", options->operands[0],
				   input ?: options->operands[1]);
	return recording_open(recording, input ?: options->operands[0], err);
}

bool recording_is_at(const char *path)
{
	char start[CHUNK_MAGIC_SZ];
	struct stat st;

	if (stat(path, &st) || !S_ISREG(st.st_mode))
		return false;
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	bool is_recording = fd >= 0 && read(fd, start, sizeof(start)) == sizeof(start) &&
			    !memcmp(start, CHUNK_MAGIC, sizeof(start));

	if (fd >= 0)
		close(fd);
	return is_recording;
}

bool recording_is_named(const struct options *options)
{
	return options_count(options, "input") ||
	       (options->operand_count && recording_is_at(options->operands[0]));
}

static int read_range(const struct options *options, u64 *from_ns, u64 *to_ns, struct error *err)
{
	if (options_time(options, "from", NS_PER_MS, from_ns, err) ||
	    options_time(options, "to", NS_PER_MS, to_ns, err))
		return -1;
	if (options_count(options, "to") && *to_ns <= *from_ns)
		return error_usage(err, "--to must come after --from, and after the start");
	return 0;
}

/* `*chosen` becomes `set` if the option was given. */
static int read_ids(const struct options *options, const char *name, struct map *set,
		    const struct map **chosen, struct error *err)
{
	struct target_request listed = { 0 };
	int failed = target_ids_read(&listed, options, name, err);

	for (size_t i = 0; i < listed.ids.count; i++)
		map_put_number(set, (u32)listed.ids.items[i].id, true);
	*chosen = set->count ? set : NULL;
	free(listed.ids.items);
	return failed;
}

int recording_choose(struct recording *recording, const struct options *options, struct error *err)
{
	struct filter *filter = &recording->filter;

	if (options_selection(options, "event", &recording->selection, err))
		return -1;
	filter->selection = options_count(options, "event") ? &recording->selection : NULL;
	selection_default(&recording->selection, "*:*");
	if (read_ids(options, "pid", &recording->pids, &filter->pids, err) ||
	    read_ids(options, "tid", &recording->tids, &filter->tids, err) ||
	    where_read(&recording->where, options, err))
		return -1;
	filter->where = recording->where.matcher;
	return read_range(options, &filter->from_ns, &filter->to_ns, err);
}

void recording_say_filter(const struct recording *recording, const struct trace_info *info)
{
	if (*info->filter)
		say("%s has only the events that matched this filter: %s", recording->name, info->filter);
}

void recording_warn(const struct recording *recording, const struct reader *reader)
{
	const struct reader_report *report = reader_report(reader);

	if (report->damaged_count)
		say("%s is damaged: skipped %" PRIu64 " bytes in %" PRIu64
		    " place%s, the first at byte %" PRIu64,
		    recording->name, report->damaged_sz, report->damaged_count,
		    report->damaged_count == 1 ? "" : "s", report->first_damaged_at);
	if (report->cut)
		say("%s is cut short, or still being written: it was read up to its last whole chunk",
		    recording->name);
}

/* Lends the caller's sink to stages that would own it, and keeps the progress line off its output. */
struct final_stage {
	struct stage stage;
	struct progress *progress; /* NULL unless the sink prints to the same terminal */
	u64 events;
};

static int final_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct final_stage *final = (struct final_stage *)sink;

	final->events += !(event->flags & EVENT_NO_TASK);
	if (final->progress)
		progress_give_way(final->progress);
	return final->stage.next->event(final->stage.next, event, err);
}

static void final_free(struct sink *sink)
{
}

/* `last` is the caller's sink, and `sink` the first of the stages before it. */
static int feed(struct recording *recording, struct sink *sink, struct sink *last, struct error *err)
{
	u64 from_ns = recording->filter.from_ns, to_ns = recording->filter.to_ns;

	if (from_ns || to_ns)
		reader_set_range(recording->reader, recording->earlier ? 0 : from_ns,
				 to_ns ? to_ns : UINT64_MAX);
	const struct trace_info *info = reader_begin(recording->reader, err);
	struct event event;
	int status;

	if (!info || sink_start(sink, info, err))
		return -1;
	recording_say_filter(recording, info);
	for (u32 count = 1; (status = reader_next(recording->reader, &event, err)) > 0; count++) {
		if (recording->earlier && from_ns && event_end(&event) < info->start_ns + from_ns)
			recording->earlier(last, &event);
		/* A note is said at once. */
		if (event.flags & EVENT_NO_TASK)
			progress_clear(&recording->progress);
		if (sink->event(sink, &event, err))
			return -1;
		if (count % PROGRESS_STEP == 0)
			progress_show(&recording->progress, "reading", reader_position(recording->reader),
				      recording->size);
	}
	if (status < 0)
		return -1;
	return recording->filter.where ? matcher_check(recording->filter.where, err) : 0;
}

static void explain_emptiness(const struct recording *recording, u64 events)
{
	const struct selector *unmatched = selection_unmatched(&recording->selection);
	const struct filter *filter = &recording->filter;

	if (!events && (filter->from_ns || filter->to_ns))
		say("no such event lies in that range; --from and --to count from the start of the "
		    "recording");
	else if (unmatched)
		say("no event that was read matches '%s'", unmatched->text);
	else if (!events && (filter->pids || filter->tids))
		say("no such event is of that %s; ktape sql 'SELECT * FROM threads' lists them",
		    filter->tids ? "thread" : "process");
}

int recording_run(struct recording *recording, struct sink *sink, struct error *err)
{
	bool shares_terminal = recording->prints && isatty(STDOUT_FILENO);
	struct final_stage final = { .progress = shares_terminal ? &recording->progress : NULL };
	struct tally tally = { .say_notes = !recording->shows_notes };

	stage_init(&final.stage, sink, final_event);
	final.stage.sink.free = final_free;
	struct sink *first = &final.stage.sink;

	first = filter_new(&recording->filter, tally_stage(&tally, first));
	first = recording->derive ? recording->derive(first) : first;
	progress_start(&recording->progress, recording->prints);
	int failed = feed(recording, first, sink, err);

	progress_clear(&recording->progress);
	if (!failed)
		failed = sink_finish(first, err);
	progress_clear(&recording->progress);
	sink_free(first);
	tally_finish(&tally, false);
	if (!failed) {
		recording_warn(recording, recording->reader);
		explain_emptiness(recording, final.events);
	}
	return failed;
}

void recording_close(struct recording *recording)
{
	reader_free(recording->reader);
	selection_free(&recording->selection);
	where_free(&recording->where);
	map_free(&recording->pids, NULL);
	map_free(&recording->tids, NULL);
	if (recording->fd > STDERR_FILENO)
		close(recording->fd);
}
