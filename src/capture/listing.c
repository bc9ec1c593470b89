#include "capture/listing.h"

#include <stdlib.h>

#include "base/nearest.h"
#include "model/probe_selector.h"

int sources_list(const struct source_type *const *sources, const struct target_request *target,
		 const char *selector, type_fn *found, void *context, struct error *err)
{
	loader_init();
	for (const struct source_type *const *type = sources; *type; type++)
		if ((*type)->list && (*type)->list(target, selector, found, context, err))
			return -1;
	return 0;
}

static void offer(void *context, const struct event_type *type)
{
	struct nearest *nearest = context;
	const char *colon = strchrnul(type->name, ':');
	char group[32] = "";

	if (strchr(nearest->wrong, ':') || !*colon) {
		nearest_offer(nearest, type->name, type->name);
		return;
	}
	memcpy(group, type->name, MIN((size_t)(colon - type->name), sizeof(group) - 1));
	nearest_offer(nearest, group, group);
	nearest_offer(nearest, colon + 1, strcmp(group, "syscall") != 0 ? type->name : colon + 1);
}

/* Only the group can be at fault here: a probe's own source refuses the rest of its selector. */
static void offer_probes(struct nearest *nearest)
{
	const char *rest = strchrnul(nearest->wrong, ':');
	char *group = memory_format("%.*s", (int)(rest - nearest->wrong), nearest->wrong);

	for (size_t kind = 0; *rest && kind < PROBE_KIND_COUNT && !selector_is_group(group); kind++) {
		const char *right = probe_groups[kind];
		struct nearest near_group = { .wrong = group };
		struct buffer name = { 0 };
		/* bpftrace has u: for uprobe:, and uretprobe: for its result. */
		bool is_bpftrace = kind != PROBE_USDT && *group == *right &&
				   (!group[1] || !strcmp(group + 1, "retprobe"));

		if (strlen(group) > 2)
			nearest_offer(&near_group, right, right);
		if ((nearest_finish(&near_group, &name) && *group == *right) || is_bpftrace) {
			name.size = 0;
			buffer_printf(&name, "%s%s", right, rest);
			nearest_offer(nearest, nearest->wrong, buffer_text(&name));
		}
		buffer_free(&name);
	}
	free(group);
}

struct tracepoint_guess {
	char *selector;
	bool is_right;
};

static void check_guess(void *context, const struct event_type *type)
{
	struct tracepoint_guess *guess = context;

	guess->is_right |= selector_matches(guess->selector, type->name);
}

/* perf writes a tracepoint as sched:sched_switch, and bpftrace puts tracepoint: or t: before that. */
static void offer_tracepoint(const struct source_type *const *sources, const struct target_request *target,
			     struct nearest *nearest)
{
	const char *first = strchr(nearest->wrong, ':');
	struct error ignored;

	if (!first)
		return;
	struct tracepoint_guess guess = {
		.selector = memory_format("tp:%s", strchr(first + 1, ':') ? first + 1 : nearest->wrong)
	};

	sources_list(sources, target, guess.selector, check_guess, &guess, &ignored);
	if (guess.is_right)
		nearest_offer(nearest, nearest->wrong, guess.selector);
	free(guess.selector);
}

int sources_refuse(const struct source_type *const *sources, const struct target_request *target,
		   const char *selector, struct error *err)
{
	struct nearest nearest = { .wrong = selector };
	struct buffer names = { 0 };

	offer_probes(&nearest);
	offer_tracepoint(sources, target, &nearest);
	sources_list(sources, target, selector, offer, &nearest, err);
	if (nearest_finish(&nearest, &names))
		error_fill(err, ERROR_USAGE,
			   "there is no event '%s'; did you mean %s? ktape list shows them all", selector,
			   buffer_text(&names));
	else
		error_fill(err, ERROR_USAGE, "there is no event '%s'; ktape list shows them all", selector);
	buffer_free(&names);
	return -1;
}
