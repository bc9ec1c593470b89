#include "cli/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "cli/tally.h"

int recording_open(struct recording *recording, const char *path, struct error *err)
{
	bool piped = path && !strcmp(path, "-");

	*recording = (struct recording){ .name = piped ? "standard input" : path ? path : USUAL_RECORDING };
	recording->fd = piped ? STDIN_FILENO : open(recording->name, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	if (recording->fd < 0)
		return error_set(err, "cannot read %s: %s; %s", recording->name, strerror(errno),
				 errno == EACCES
					 ? "a recording is private to its maker: use sudo, or chown it"
					 : "name a recording, or make one with ktape record");
	recording->reader = reader_new(recording->fd, recording->name);
	return 0;
}

int recording_open_operand(struct recording *recording, const struct options *options, struct error *err)
{
	*recording = (struct recording){ 0 };
	if (options->operand_count > 1)
		return error_usage(err, "give one recording, not both %s and %s", options->operands[0],
				   options->operands[1]);
	return recording_open(recording, options->operands[0], err);
}

static void warn_of_faults(const struct recording *recording)
{
	const struct reader_report *report = reader_report(recording->reader);

	if (report->damaged_count)
		say("%s is damaged: skipped %" PRIu64 " bytes in %" PRIu64
		    " place%s, the first at byte %" PRIu64,
		    recording->name, report->damaged_sz, report->damaged_count,
		    report->damaged_count == 1 ? "" : "s", report->first_damaged_at);
	if (report->cut)
		say("%s is cut short, or still being written: it was read up to its last whole chunk",
		    recording->name);
}

int recording_run(struct recording *recording, struct sink *sink, struct error *err)
{
	if (recording->warned)
		return reader_run(recording->reader, sink, err);
	struct tally tally = { .say_notes = !recording->shows_notes };
	struct sink *counting = tally_stage(&tally, sink);
	int failed = reader_run(recording->reader, counting, err);

	((struct stage *)counting)->next = NULL;
	sink_free(counting);
	tally_finish(&tally, false);
	if (!failed)
		warn_of_faults(recording);
	recording->warned = true;
	return failed;
}

void recording_close(struct recording *recording)
{
	reader_free(recording->reader);
	if (recording->fd > STDERR_FILENO)
		close(recording->fd);
}
