#include "analyze/count/buckets.h"

#include <assert.h>
#include <stdlib.h>

#include "model/query/count_records.h"

#define STEPS (1 << BUCKET_STEP_BITS)

void buckets_add(struct buckets *buckets, int bucket, u64 count)
{
	size_t low = 0, high = buckets->used.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (buckets->used.items[middle].bucket < bucket)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == buckets->used.count || buckets->used.items[low].bucket != bucket) {
		array_push(&buckets->used, (struct count_bucket){ 0 });
		struct count_bucket *at = &buckets->used.items[low];

		memmove(at + 1, at, (buckets->used.count - 1 - low) * sizeof(*at));
		*at = (struct count_bucket){ .bucket = bucket };
	}
	buckets->used.items[low].count += count;
}

void buckets_free(struct buckets *buckets)
{
	free(buckets->used.items);
}

/* The least number in the bucket. */
static __int128 start_of(int bucket)
{
	if (bucket < 0)
		return -start_of(-bucket);
	int shift = MAX(bucket / STEPS, 1) - 1;

	assert(shift < 64);
	return (__int128)(bucket - shift * STEPS) << shift;
}

struct octave octave_from(__int128 from)
{
	return (struct octave){ .from = from, .to = from > 0 ? 2 * from : from < 0 ? from / 2 : 1 };
}

bool buckets_next_octave(const struct buckets *buckets, size_t *at, struct octave *octave)
{
	if (*at == buckets->used.count)
		return false;
	__int128 start = start_of(buckets->used.items[*at].bucket);

	*octave = octave_from(start < 0 ? INT64_MIN : 0);
	while (octave->to <= start)
		*octave = octave_from(octave->to);
	while (*at < buckets->used.count && start_of(buckets->used.items[*at].bucket) < octave->to)
		octave->count += buckets->used.items[(*at)++].count;
	return true;
}

__int128 buckets_percentile(const struct buckets *buckets, unsigned percent)
{
	const struct count_bucket *at = buckets->used.items;
	__int128 total = 0;

	for (size_t i = 0; i < buckets->used.count; i++)
		total += buckets->used.items[i].count;
	for (__int128 left = (total * percent + 99) / 100; left > at->count; at++)
		left -= at->count;
	return start_of(at->bucket) + (start_of(at->bucket + 1) - start_of(at->bucket)) / 2;
}

void count_add_number(struct buffer *out, __int128 number)
{
	static const u64 chunk = 1000000000000000000;
	unsigned __int128 size = number < 0 ? -(unsigned __int128)number : (unsigned __int128)number;

	buffer_add_text(out, number < 0 ? "-" : "");
	if (size >= chunk)
		count_add_number(out, (__int128)(size / chunk));
	buffer_add_padded(out, (u64)(size % chunk), size >= chunk ? 18 : 0, '0');
}

void buckets_add_json(struct buffer *out, const struct buckets *buckets)
{
	const char *comma = "";
	struct octave octave;

	buffer_add_char(out, '[');
	for (size_t at = 0; buckets_next_octave(buckets, &at, &octave); comma = ",") {
		buffer_printf(out, "%s{\"from\":", comma);
		count_add_number(out, octave.from);
		buffer_add_text(out, ",\"to\":");
		count_add_number(out, octave.to);
		buffer_add_text(out, ",\"count\":");
		buffer_add_unsigned(out, octave.count);
		buffer_add_char(out, '}');
	}
	buffer_add_char(out, ']');
}
