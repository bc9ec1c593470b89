/* Adds the frames of interpreted and JIT-compiled code to the stacks that others take. */
#include <stdlib.h>

#include "runtimes/common/runtime.h"
#include "runtimes/tracker.h"

struct runtimes {
	struct source source;
	struct languages *languages; /* the stacker's */
};

static bool runtimes_decorate(struct source *source, struct event *event)
{
	if (event->stack)
		languages_label(((struct runtimes *)source)->languages, event);
	return true;
}

static void runtimes_free(struct source *source)
{
	free(source);
}

static int runtimes_open(struct capture *capture, struct source **source, struct error *err)
{
	const char *list = options_text(capture->options, "runtimes");
	struct stacker *stacker = capture->stacker;
	u32 chosen;

	if (runtimes_choose(list ? list : "all", &chosen, err))
		return -1;
	if (!stacker || !chosen)
		return 0;
	struct runtimes *self = NEW(struct runtimes);

	stacker->languages = languages_new(stacker, chosen);
	*self = (struct runtimes){ { .decorate = runtimes_decorate, .free = runtimes_free },
				   stacker->languages };
	*source = &self->source;
	return 0;
}

/* The walkers are a part of the programs for stacks, which the trial of cpu loads. */
static void runtimes_examine(feature_fn *report, void *context)
{
	struct error err;

	if (loader_check_privilege(&err) || loader_check_btf(&err))
		return;
	for (const struct runtime *const *runtime = walked_runtimes; *runtime; runtime++) {
		struct buffer text = { 0 };

		buffer_printf(&text, "%s of %s ", (*runtime)->walker == WALKER_GO ? "labels" : "frames",
			      (*runtime)->title);
		runtime_list_versions(*runtime, &text);
		report(context, buffer_text(&text), NULL);
		buffer_free(&text);
	}
}

const struct source_type runtimes_source = {
	.stage = STAGE_STATE,
	.options =
		(const struct option_spec[]){
			{ "runtimes", 0, "LIST", "whose frames to name: python,go,..., none (all)" }, { 0 } },
	.open = runtimes_open,
	.examine = runtimes_examine,
};
