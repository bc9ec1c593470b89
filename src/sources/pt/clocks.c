#include "sources/pt/clocks.h"

#include "base/clock.h"
#include "base/sort.h"
#include "sources/pt/pmu.h"

#define TRIES 3
#define PAIRS_MAX 65536

/* The older half keeps every other pair. */
static void thin_out(struct pt_clocks *clocks)
{
	size_t kept = 0;

	for (size_t i = 0; i < clocks->pairs.count; i++)
		if (i % 2 == 0 || i >= PAIRS_MAX / 2)
			clocks->pairs.items[kept++] = clocks->pairs.items[i];
	clocks->pairs.count = kept;
	clocks->last_used = 0;
}

u64 pt_clocks_pair(struct pt_clocks *clocks)
{
	struct clock_pair pair = { 0 };
	u64 tsc = 0, least_ns = UINT64_MAX;

	/* The quickest try is the one that was not interrupted. */
	for (int i = 0; i < TRIES; i++) {
		u64 before_ns = clock_ns(CLOCK_MONOTONIC);

		tsc = pmu_tsc();
		u64 took_ns = clock_ns(CLOCK_MONOTONIC) - before_ns;

		if (took_ns < least_ns)
			pair = (struct clock_pair){ .perf_ns = timing_to_ns(&clocks->scale, tsc),
						    .monotonic_ns = before_ns + took_ns / 2 };
		least_ns = MIN(least_ns, took_ns);
	}
	if (clocks->pairs.count == PAIRS_MAX)
		thin_out(clocks);
	if (!clocks->pairs.count || pair.perf_ns > clocks->pairs.items[clocks->pairs.count - 1].perf_ns)
		array_push(&clocks->pairs, pair);
	return tsc;
}

u64 pt_clocks_convert(struct pt_clocks *clocks, u64 perf_ns)
{
	const struct clock_pair *pairs = clocks->pairs.items, *last = &pairs[clocks->pairs.count - 1];
	size_t low = clocks->last_used;

	if (perf_ns <= pairs->perf_ns)
		return pairs->monotonic_ns - MIN(pairs->perf_ns - perf_ns, pairs->monotonic_ns);
	if (perf_ns >= last->perf_ns)
		return last->monotonic_ns + (perf_ns - last->perf_ns);
	if (perf_ns < pairs[low].perf_ns || perf_ns >= pairs[low + 1].perf_ns) {
		low = array_count_up_to(&clocks->pairs, perf_ns, perf_ns) - 1;
		clocks->last_used = low;
	}
	const struct clock_pair *from = &pairs[low], *to = from + 1;

	return from->monotonic_ns +
	       (u64)((__uint128_t)(perf_ns - from->perf_ns) * (to->monotonic_ns - from->monotonic_ns) /
		     (to->perf_ns - from->perf_ns));
}
