#include "analyze/report/histogram.h"

#include <stdlib.h>
#include <string.h>

#define STEP_BITS 5
#define STEPS (1U << STEP_BITS) /* buckets in an octave */

static u32 bucket_of(u64 ns)
{
	u32 shift = MAX(histogram_octave_of(ns), STEP_BITS) - STEP_BITS;

	return shift * STEPS + (u32)(ns >> shift);
}

static u64 middle_of(u32 bucket)
{
	u32 shift = MAX(bucket / STEPS, 1) - 1;

	return ((u64)(bucket - shift * STEPS) << shift) + ((u64)1 << shift) / 2;
}

static void widen(struct histogram *histogram, u32 bucket)
{
	u32 first = histogram->size ? MIN(histogram->first, bucket) : bucket;
	u32 size = MAX(histogram->first + histogram->size, bucket + 1) - first;
	u64 *buckets = memory_new(size, sizeof(*buckets));

	if (histogram->size)
		memcpy(buckets + (histogram->first - first), histogram->buckets,
		       histogram->size * sizeof(*buckets));
	free(histogram->buckets);
	histogram->buckets = buckets;
	histogram->first = first;
	histogram->size = size;
}

void histogram_add(struct histogram *histogram, u64 ns)
{
	u32 bucket = bucket_of(ns);

	if (bucket - histogram->first >= histogram->size)
		widen(histogram, bucket);
	histogram->buckets[bucket - histogram->first]++;
	histogram->least_ns = histogram->count++ ? MIN(histogram->least_ns, ns) : ns;
	histogram->most_ns = MAX(histogram->most_ns, ns);
	histogram->total_ns += ns;
}

u64 histogram_percentile(const struct histogram *histogram, unsigned percent)
{
	u64 rank = (histogram->count * percent + 99) / 100, seen = histogram->buckets[0];
	u32 at = 0;

	if (rank == histogram->count)
		return histogram->most_ns;
	while (seen < rank)
		seen += histogram->buckets[++at];
	return MIN(MAX(middle_of(histogram->first + at), histogram->least_ns), histogram->most_ns);
}

void histogram_octaves(const struct histogram *histogram, u64 counts[HISTOGRAM_OCTAVES])
{
	memset(counts, 0, HISTOGRAM_OCTAVES * sizeof(*counts));
	for (u32 at = 0; at < histogram->size; at++)
		counts[histogram_octave_of(middle_of(histogram->first + at))] += histogram->buckets[at];
}

void histogram_free(struct histogram *histogram)
{
	free(histogram->buckets);
}
