/* Lengths of time, counted in buckets so narrow that a percentile is right to within 1.6%. */
#pragma once

#include "base/base.h"

#define HISTOGRAM_OCTAVES 64

/* Starts out zeroed. */
struct histogram {
	u64 count, total_ns, least_ns, most_ns;
	u64 *buckets; /* only the range that is in use */
	u32 first, size;
};

void histogram_add(struct histogram *histogram, u64 ns);
/* By nearest rank. The histogram must not be empty. */
u64 histogram_percentile(const struct histogram *histogram, unsigned percent);
/* counts[i] is of the times from 2^i up to 2^(i+1) ns; counts[0] has those of 0 too. */
void histogram_octaves(const struct histogram *histogram, u64 counts[HISTOGRAM_OCTAVES]);
void histogram_free(struct histogram *histogram);

static inline u32 histogram_octave_of(u64 ns)
{
	return 63 - (u32)__builtin_clzll(ns | 1);
}
