#include "cli/agent.h"

#include <stdlib.h>
#include <unistd.h>

#include "agent/reporter.h"
#include "base/clock.h"
#include "capture/capture.h"
#include "cli/capture_options.h"
#include "cli/command.h"
#include "runtimes/common/runtime_set.h"

/* Waking up is most of the cost on a quiet machine, but an interpreter's frames are named from its memory. */
#define ROUND_NS (50 * NS_PER_MS)

static const struct option_spec otlp_options[] = {
	{ "collection-agent", 0, "ADDRESS", "the collector: HOST:PORT, or a URL" },
	{ "protocol", 0, "NAME", "grpc or http/protobuf, where the address does not tell" },
	{ "disable-tls", 0, NULL, "send in the clear" },
	{ "reporter-interval", 0, "TIME", "between two requests (5s)" },
	{ "queue-size", 0, "SIZE", "kept while the collector is down or slow (16M)" },
	{ "retry-for", 0, "TIME", "before a request is dropped (15m)" },
	{ 0 },
};

static const struct option_spec profile_options[] = {
	{ "samples-per-second", 0, "HZ", "on each busy CPU (20)" },
	{ "tracers", 't', "LIST", "whose frames to name: python,go,..., none (all)" },
	{ "off-cpu", 0, NULL, "send waits too" },
	{ "min-wait", 0, "TIME", "the shortest wait that is sent (10ms)" },
	{ "symbol-memory", 0, "SIZE", "for symbols and unwind tables (64M)" },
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

int agent_read_otlp(struct otlp_settings *settings, const struct options *options, struct error *err)
{
	struct otlp_request request = {
		.address = options_text(options, "collection-agent"),
		.protocol = options_text(options, "protocol"),
		.chooses_tls = options_count(options, "disable-tls"),
		.interval_ns = 5 * NS_PER_S,
		.retry_ns = NS_PER_S * 15 * 60,
		.queue_sz = (u64)16 << 20,
	};

	if (options_flag(options, "disable-tls", &request.disables_tls, err) ||
	    options_time(options, "reporter-interval", NS_PER_S, &request.interval_ns, err) ||
	    options_time(options, "retry-for", NS_PER_S, &request.retry_ns, err) ||
	    options_size(options, "queue-size", 1 << 10, (u64)4 << 30, &request.queue_sz, err))
		return -1;
	if (request.interval_ns < 100 * NS_PER_MS)
		return error_usage(err, "--reporter-interval takes a time of 100ms or more");
	return otlp_settings_read(settings, &request, err);
}

/* Beside its names for runtimes, opentelemetry-ebpf-profiler has four that ktape lacks. */
static int choose_runtimes(const char *tracers, u32 *chosen, struct error *err)
{
	char *copy = memory_format("%s", tracers), *rest = copy;
	struct buffer runtimes = { 0 };

	buffer_add_text(&runtimes, "none");
	for (const char *name; (name = strtok_r(rest, ", \t\r\n", &rest));) {
		if (!strcasecmp(name, "beam") || !strcasecmp(name, "luajit"))
			say("ktape has no tracer for %s, so its programs show native frames", name);
		else if (strcasecmp(name, "native") != 0)
			buffer_printf(&runtimes, ",%s", strcasecmp(name, "labels") ? name : "go");
	}
	int failed = runtimes_choose(buffer_text(&runtimes), chosen, err);

	buffer_free(&runtimes);
	free(copy);
	return failed;
}

static int read_config(struct capture_config *config, const struct options *options, struct error *err)
{
	const char *tracers = options_text(options, "tracers");
	bool off_cpu = false;
	u64 hz = 20;

	config->source_lines = false;
	config->tables_sz = (u64)64 << 20;
	if (options_number(options, "samples-per-second", 1, SAMPLE_HZ_MAX, &hz, err) ||
	    options_size(options, "symbol-memory", 1 << 20, (u64)1 << 40, &config->tables_sz, err) ||
	    options_flag(options, "off-cpu", &off_cpu, err) ||
	    options_flag(options, "source-lines", &config->source_lines, err) ||
	    (tracers && choose_runtimes(tracers, &config->runtimes, err)))
		return -1;
	if (!off_cpu && options_count(options, "min-wait"))
		return error_usage(err, "--min-wait is about waits, which are not sent; add --off-cpu");
	/* The ring counts as our memory. This is room for two seconds of stacks of 25 KB. */
	u64 ring_mb = off_cpu ? 32 : MAX(MIN((u64)sysconf(_SC_NPROCESSORS_CONF) * hz / 20, 32), 8);

	config->buffer_sz = ring_mb << 20;
	config->sample_hz = (u32)hz;
	config->min_wait_ns = 10 * NS_PER_MS;
	config->round_ns = ROUND_NS;
	config->origins = true;
	config->lazy_mappings = true;
	if (selection_add(config->selection, off_cpu ? "cpu,wait" : "cpu", err))
		return -1;
	return capture_options_read(config, options, err);
}

/* Takes over `sender`. */
static int report(const struct otlp_settings *settings, struct capture *capture, struct sender *sender,
		  struct error *err)
{
	struct sink *sink = reporter_new(settings, sender, capture->origins, say);
	int failed = capture_run(capture, sink, err);

	sink_free(sink);
	return failed;
}

int agent_profile(const struct options *options, const struct target_request *target, struct error *err)
{
	struct otlp_settings settings = { 0 };
	struct selection selection = { 0 };
	struct capture_config config = capture_config_default(target, &selection);
	struct sender *sender = NULL;
	struct capture *capture = NULL;
	int failed = -1;

	if (!read_config(&config, options, err) && !agent_read_otlp(&settings, options, err))
		sender = sender_new(&settings, say, err);
	if (sender)
		capture = capture_new(&config);
	if (capture && !capture_start(capture, err))
		failed = report(&settings, capture, sender, err);
	else
		sender_free(sender);
	capture_free(capture);
	otlp_settings_free(&settings);
	selection_free(&selection);
	return failed;
}
