/* Takes the place of sources/pt where there is no libipt, and says so to whoever asks for it. */
#include "capture/source.h"
#include "model/catalogue.h"

#define ABSENCE \
	"this build has no Intel PT, which takes x86-64 and libipt, and is not in the static build; " \
	"ktape profile samples stacks on any machine"

static int refuse(struct capture *capture, struct source **source, struct error *err)
{
	struct selection *selection = capture->config->selection;

	if (selection_wants(selection, pt_call_type.name) || selection_wants(selection, pt_gap_type.name))
		return error_set(err, ABSENCE);
	return 0;
}

static void examine(feature_fn *report, void *context)
{
	report(context, "pt", ABSENCE);
}

const struct source_type pt_source = { .stage = STAGE_EVENTS, .open = refuse, .examine = examine };
