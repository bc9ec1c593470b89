#include <stdlib.h>

#include "cli/agent.h"
#include "cli/command.h"
#include "cli/target_options.h"

static int run_agent(struct options *options, struct error *err)
{
	struct target_request target = { 0 };

	if (options->operand_count)
		return error_usage(err,
				   "agent takes no operand, such as '%s'; name the collector with "
				   "--collection-agent, and give a flag its value after =",
				   options->operands[0]);
	if (!options_count(options, "pid") && !options_count(options, "cgroup"))
		options_add(options, "all", "");
	int failed = target_request_read(&target, options, err) || agent_profile(options, &target, err);

	free(target.ids.items);
	return failed ? -1 : 0;
}

static void declare(struct options *options)
{
	static const struct option_spec targets[] = {
		{ "pid", 'p', "PID,...", "only these processes, with their threads and children" },
		{ "cgroup", 0, "PATH", "only the tasks in a cgroup, or below it" },
		{ 0 },
	};

	agent_declare(options);
	options_declare(options, targets);
}

const struct command agent_command = {
	.name = "agent",
	.summary = "Profile the machine continuously, and send OTLP to a collector",
	.usage = "--collection-agent ADDRESS [OPTION...]",
	.examples = "  ktape agent -collection-agent=127.0.0.1:4317 -disable-tls   # one dash will do\n"
		    "  ktape agent --collection-agent https://collector.example.com:4318 --off-cpu\n"
		    "  OTEL_EXPORTER_OTLP_ENDPOINT=https://collector.example.com:4317 \\\n"
		    "      OTEL_EXPORTER_OTLP_HEADERS=api-key=SECRET ktape agent\n",
	.declare = declare,
	.run = run_agent,
};
