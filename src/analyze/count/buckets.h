/* A count's histogram, in the buckets of model/query/count_records.h. */
#pragma once

#include "base/buffer.h"

struct count_bucket {
	int bucket;
	u64 count;
};

/* Starts out zeroed. */
struct buckets {
	ARRAY(struct count_bucket) used; /* in order */
};

/* [0, 1), [1, 2), [2, 4) and so on, or one of their mirrors below 0. */
struct octave {
	__int128 from, to;
	u64 count;
};

void buckets_add(struct buckets *buckets, int bucket, u64 count);
void buckets_free(struct buckets *buckets);
/* Iterates over the octaves that are not empty. `*at` starts at 0. */
bool buckets_next_octave(const struct buckets *buckets, size_t *at, struct octave *octave);
/* The empty one that starts at `from`. */
struct octave octave_from(__int128 from);
/* By nearest rank: the middle of that bucket. There must be one. */
__int128 buckets_percentile(const struct buckets *buckets, unsigned percent);
/* The octaves that are not empty, as an array of objects with "from", "to" and "count". */
void buckets_add_json(struct buffer *out, const struct buckets *buckets);
/* In decimal. */
void count_add_number(struct buffer *out, __int128 number);
