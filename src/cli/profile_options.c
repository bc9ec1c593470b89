#include "cli/profile_options.h"

const struct option_spec profile_options[] = {
	{ "off-cpu", 0, NULL, "profile the time spent blocked, not on a CPU" },
	{ "wall", 0, NULL, "profile both" },
	{ 0 },
};

int profile_kind_read(const struct options *options, enum profile_kind *kind, struct error *err)
{
	bool off_cpu = options_count(options, "off-cpu"), wall = options_count(options, "wall");

	*kind = wall ? PROFILE_WALL : off_cpu ? PROFILE_OFF_CPU : PROFILE_CPU;
	return off_cpu && wall ? error_usage(err, "give only one of --off-cpu and --wall") : 0;
}
