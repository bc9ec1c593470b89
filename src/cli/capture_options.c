#include "cli/capture_options.h"

#include "base/clock.h"
#include "cli/where.h"
#include "runtimes/common/runtime_set.h"
#include "sources/sources.h"

#define BUFFER_SZ_MAX ((u64)1 << 30)
#define STRING_SZ_MAX (1 << 20)

const struct option_spec capture_options[] = {
	{ "event", 'e', "SELECTOR,...", "what to trace; ktape list shows the choice" },
	WHERE_OPTION,
	{ "duration-limit", 0, "TIME", "stop after this long" },
	{ "buffer-size", 0, "SIZE", "of each group's ring, for all CPUs; it scales the spool too" },
	{ "runtimes", 0, "LIST", "whose frames to name: python,go,..., none (all)" },
	{ "stacks", 'k', NULL, "put a stack on each syscall, probe and tracepoint" },
	{ "with-stacks", 'g' }, /* perf's ways to ask for them */
	{ "call-graph", 0, "MODE" },
	{ "frequency", 'F', "HZ", "CPU samples a second (99)" },
	{ "min-wait", 0, "TIME", "the shortest wait that is recorded (1ms)" },
	{ "string-size", 0, "SIZE", "bytes kept of each data buffer (32), and of a probe's strings (4K)" },
	{ "environment", 0, NULL, "keep the environment of each execve" },
	{ 0 },
};

struct capture_config capture_config_default(const struct target_request *target, struct selection *selection)
{
	return (struct capture_config){
		.sources = source_types,
		.target = target,
		.selection = selection,
		.round_ns = 10 * NS_PER_MS,
		.data_sz = 32,
		.probe_string_sz = 4096,
		.sample_hz = 99,
		.min_wait_ns = NS_PER_MS,
		.runtimes = RUNTIMES_ALL,
		.source_lines = true,
	};
}

static int read_stack_options(struct capture_config *config, const struct options *options, struct error *err)
{
	const char *runtimes = options_text(options, "runtimes");
	bool as_perf = options_count(options, "with-stacks") || options_count(options, "call-graph");
	u64 sample_hz = config->sample_hz;

	if (options_number(options, "frequency", 1, SAMPLE_HZ_MAX, &sample_hz, err) ||
	    options_time(options, "min-wait", NS_PER_MS, &config->min_wait_ns, err) ||
	    (runtimes && runtimes_choose(runtimes, &config->runtimes, err)))
		return -1;
	if (options_count(options, "frequency") && !selection_wants(config->selection, cpu_sample_type.name))
		return error_usage(err, "-F sets the rate of cpu:sample, which is not chosen; add -e cpu");
	config->sample_hz = (u32)sample_hz;
	config->event_stacks = options_count(options, "stacks") || as_perf;
	return 0;
}

int capture_options_read(struct capture_config *config, const struct options *options, struct error *err)
{
	u64 string_sz = 0;

	if (options_size(options, "buffer-size", 1, BUFFER_SZ_MAX, &config->buffer_sz, err) ||
	    options_time(options, "duration-limit", NS_PER_S, &config->limit_ns, err) ||
	    read_stack_options(config, options, err) ||
	    options_size(options, "string-size", 0, STRING_SZ_MAX, &string_sz, err))
		return -1;
	if (options_count(options, "string-size"))
		config->data_sz = config->probe_string_sz = (u32)string_sz;
	config->environment = options_count(options, "environment");
	return 0;
}
