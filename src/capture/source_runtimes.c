/* Adds the frames of interpreted and JIT-compiled code to the stacks that others take. */
#include "capture/source.h"
#include "runtimes/choice.h"

static int languages_open(struct capture *capture, struct source **source, struct error *err)
{
	const char *list = options_text(capture->options, "runtimes");
	u32 chosen;

	return runtimes_choose(list ? list : "all", &chosen, err);
}

const struct source_type runtimes_source = {
	.stage = STAGE_STATE,
	.options = (const struct option_spec[]){ { "runtimes", 0, "LIST",
						   "whose frames to name: python,go,..., none (all)" },
						 { 0 } },
	.open = languages_open,
};
