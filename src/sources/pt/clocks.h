/* From perf's clock, which is the TSC scaled, to CLOCK_MONOTONIC, which NTP steers. Starts out zeroed. */
#pragma once

#include "base/buffer.h"
#include "pt/timing.h"

struct clock_pair {
	u64 perf_ns, monotonic_ns;
};

struct pt_clocks {
	struct timing_setup scale;
	ARRAY(struct clock_pair) pairs; /* release with free() */
	size_t last_used;
};

/* Reads both clocks. Returns the TSC. */
u64 pt_clocks_pair(struct pt_clocks *clocks);
/* It takes at least one pair. */
u64 pt_clocks_convert(struct pt_clocks *clocks, u64 perf_ns);
