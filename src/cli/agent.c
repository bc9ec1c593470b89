#include "cli/agent.h"

#include <stdlib.h>
#include <unistd.h>

#include "agent/reporter.h"
#include "base/clock.h"
#include "capture/capture.h"
#include "cli/command.h"
#include "runtimes/common/runtime_set.h"
#include "sources/stack/origins.h"

/* Waking up is most of the cost on a quiet machine, but an interpreter's frames are named from its memory. */
#define ROUND_NS (50 * NS_PER_MS)
#define SAMPLE_HZ_MOST 20000

static const struct option_spec profile_options[] = {
	{ "samples-per-second", 0, "HZ", "on each busy CPU (20)" },
	{ "tracers", 't', "LIST", "whose frames to name: python,go,..., none (all)" },
	{ "off-cpu", 0, NULL, "send waits too" },
	{ "min-wait", 0, "TIME", "the shortest wait that is sent (10ms)" },
	{ "source-lines", 0, NULL, "read files, lines and inlined calls from DWARF, which takes memory" },
	{ "buffer-size", 0, "SIZE", "of the ring between the kernel and ktape" },
	{ "duration-limit", 0, "TIME", "stop after this long" },
	{ 0 },
};

void agent_declare(struct options *options)
{
	options->as_go = true;
	options_declare(options, otlp_options);
	options_declare(options, profile_options);
}

struct agent {
	struct otlp_settings settings;
	struct selection selection;
	struct buffer runtimes;
	char *ring_size;
	bool source_lines;
};

/* Beside its names for runtimes, opentelemetry-ebpf-profiler has four that ktape lacks. */
static int choose_runtimes(struct buffer *runtimes, const char *tracers, struct error *err)
{
	char *copy = memory_format("%s", tracers), *rest = copy;
	u32 chosen;

	buffer_add_text(runtimes, "none");
	for (const char *name; (name = strtok_r(rest, ", \t\r\n", &rest));) {
		if (!strcasecmp(name, "beam") || !strcasecmp(name, "luajit"))
			say("ktape has no tracer for %s, so its programs show native frames", name);
		else if (strcasecmp(name, "native") != 0)
			buffer_printf(runtimes, ",%s", strcasecmp(name, "labels") ? name : "go");
	}
	free(copy);
	return runtimes_choose(buffer_text(runtimes), &chosen, err);
}

static void add_default(struct options *options, const char *name, const char *value)
{
	if (!options_count(options, name))
		options_add(options, name, value);
}

/* Restates the agent's options as those that the sources read. */
static int read_options(struct agent *agent, struct options *options, struct error *err)
{
	const char *tracers = options_text(options, "tracers");
	bool off_cpu = false;
	u64 hz;

	add_default(options, "samples-per-second", "20");
	if (options_number(options, "samples-per-second", 1, SAMPLE_HZ_MOST, &hz, err) ||
	    options_flag(options, "off-cpu", &off_cpu, err) ||
	    options_flag(options, "source-lines", &agent->source_lines, err) ||
	    (tracers && choose_runtimes(&agent->runtimes, tracers, err)))
		return -1;
	if (!off_cpu && options_count(options, "min-wait"))
		return error_usage(err, "--min-wait is about waits, which are not sent; add --off-cpu");
	/* The ring counts as our memory. This is room for two seconds of stacks of 25 KB. */
	u64 ring_mb = off_cpu ? 32 : MAX(MIN((u64)sysconf(_SC_NPROCESSORS_CONF) * hz / 20, 32), 8);

	agent->ring_size = memory_format("%luM", ring_mb);
	add_default(options, "buffer-size", agent->ring_size);
	add_default(options, "min-wait", "10ms");
	options_add(options, "frequency", options_text(options, "samples-per-second"));
	if (tracers)
		options_add(options, "runtimes", buffer_text(&agent->runtimes));
	return selection_add(&agent->selection, off_cpu ? "cpu,wait" : "cpu", err);
}

/* Takes over `sender`. */
static int report(const struct agent *agent, struct capture *capture, struct sender *sender,
		  struct error *err)
{
	struct origins *origins = origins_new(capture->stacker);
	struct sink *sink = reporter_new(&agent->settings, sender, origins, say);

	if (!agent->source_lines)
		spaces_skip_lines(capture->stacker->spaces);
	int failed = capture_run(capture, sink, err);

	sink_free(sink);
	origins_free(origins);
	return failed;
}

int agent_profile(struct options *options, const struct target_request *target, struct error *err)
{
	struct agent agent = { 0 };
	struct sender *sender = NULL;
	struct capture *capture = NULL;
	int failed = -1;

	if (!read_options(&agent, options, err) && !otlp_settings_read(&agent.settings, options, err))
		sender = sender_new(&agent.settings, say, err);
	if (sender)
		capture = capture_new(
			&(struct capture_request){ options, &agent.selection, target, .round_ns = ROUND_NS });
	if (capture && !capture_start(capture, err))
		failed = report(&agent, capture, sender, err);
	else
		sender_free(sender);
	capture_free(capture);
	otlp_settings_free(&agent.settings);
	selection_free(&agent.selection);
	buffer_free(&agent.runtimes);
	free(agent.ring_size);
	return failed;
}
