#include "cli/live.h"

#include <stdlib.h>
#include <sys/wait.h>

#include "capture/sources.h"

void live_declare(struct options *options)
{
	options_declare(options, target_options);
	options_declare(options, capture_options);
	sources_declare_options(options);
}

int live_prepare(struct live *live, const struct options *options, const char *usual, struct error *err)
{
	const char *list;

	live->options = options;
	for (size_t at = 0; (list = options_next(options, "event", &at));)
		if (selection_add(&live->selection, list, err))
			return -1;
	selection_default(&live->selection, usual);
	return target_request_read(&live->target, options, err);
}

int live_run(struct live *live, struct sink *sink, struct error *err)
{
	live->capture = capture_new(&(struct capture_request){ live->options, &live->selection, &live->target,
							       live->watched,
							       .awaited_probes = &live->awaited_probes });
	sink = tally_stage(&live->tally, sink);
	live->started = !capture_start(live->capture, err);
	bool failed =
		!live->started || outfile_begin(&live->file, err) || capture_run(live->capture, sink, err);

	sink_free(sink);
	tally_finish(&live->tally, true);
	return failed ? -1 : 0;
}

int live_finish(struct live *live, bool failed, const struct error *err)
{
	int status = live->capture ? capture_wait_status(live->capture) : 0;

	status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
	if (failed) {
		int own = say_error(err);

		if (live->started && own)
			status = live->target.command.argv ? STATUS_FAILED_BESIDE_COMMAND : own;
		else if (!status)
			status = own;
	}
	capture_free(live->capture);
	outfile_close(&live->file);
	selection_free(&live->selection);
	selection_free(&live->awaited_probes);
	free(live->target.ids.items);
	return status;
}
