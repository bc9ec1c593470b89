/* The buckets of a count's histogram, which the kernel side and the user side must agree on. */
#pragma once

/* Each power of two has 8 buckets, so the middle of one is within 6.25% of all that it holds. */
#define BUCKET_STEP_BITS 3

/* Bucket -1 - N mirrors bucket N: it holds -1 - V for each V of that one. */
static inline int count_bucket(unsigned long long number, int is_signed)
{
	int is_negative = is_signed && (long long)number < 0, shift = 0;

	number = is_negative ? ~number : number;
	for (int step = 32; step; step /= 2)
		if (number >> (shift + step) >> BUCKET_STEP_BITS)
			shift += step;
	int bucket = (shift << BUCKET_STEP_BITS) + (int)(number >> shift);

	return is_negative ? -1 - bucket : bucket;
}
