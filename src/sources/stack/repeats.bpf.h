/*
 * Most of a deep stack stays as it is from one sample to the next. So each CPU keeps a hash of every page of
 * its last deep sample, and the next leaves out the longest run of pages that have not changed. repeats.c
 * puts them back.
 *
 * Context: only the interrupt of the timer that takes samples.
 */
#pragma once

#include "sources/stack/bounds.bpf.h"

/* Under this, hashing saves too little when it works to pay for when it does not. */
#define DEEP_STACK_SZ (64 << 10)
#define PAGE_WORDS (STACK_PAGE_SZ / sizeof(__u64))

struct deep_sample {
	__u64 id;	    /* 0 if the recorder did not get its bytes */
	__u64 address, end; /* of its whole pages */
	struct stack_repeat repeat;
	__u64 hashes[STACK_PAGES_MAX]; /* by the page's number; 0 if it could not be read */
	__u64 words[PAGE_WORDS];
};

PER_CPU(struct deep_sample, last_deep_sample)

struct repeat_search {
	struct deep_sample *last;
	__u64 address, run_address;
};

/* Never 0. Four sums, so that no multiplication waits for the one before it. */
static __always_inline __u64 hash_page(const __u64 *words)
{
	__u64 a = 1, b = 2, c = 3, d = 4;

	for (__u32 i = 0; i < PAGE_WORDS; i += 4) {
		a = mix(a, words[i]);
		b = mix(b, words[i + 1]);
		c = mix(c, words[i + 2]);
		d = mix(d, words[i + 3]);
	}
	return mix(mix(mix(mix(0, a), b), c), d) | 1;
}

/* A global function, so that the verifier goes through the loop once. */
__noinline __u64 hash_user_page(__u64 address)
{
	struct deep_sample *last = last_deep_sample_here();

	if (!last || bpf_probe_read_user(last->words, sizeof(last->words), (void *)address))
		return 0;
	return hash_page(last->words);
}

static long compare_page(__u32 index, struct repeat_search *search)
{
	struct deep_sample *last = search->last;
	__u64 address = search->address + (__u64)index * STACK_PAGE_SZ, end = address + STACK_PAGE_SZ;
	__u64 hash = hash_user_page(address);
	__u64 *known = &last->hashes[address / STACK_PAGE_SZ % STACK_PAGES_MAX];
	bool is_same = hash && hash == *known && address >= last->address && end <= last->end;

	*known = hash;
	if (!is_same) {
		search->run_address = end;
	} else if (end - search->run_address > last->repeat.end - last->repeat.address) {
		last->repeat.address = search->run_address;
		last->repeat.end = end;
	}
	return 0;
}

/* Makes these bytes the CPU's last deep sample, with no id as yet, and fills in its `repeat`. */
__noinline int find_repeat(__u64 address, __u64 size)
{
	struct deep_sample *last = last_deep_sample_here();
	__u64 first = (address + STACK_PAGE_SZ - 1) & -STACK_PAGE_SZ, end = (address + size) & -STACK_PAGE_SZ;
	struct repeat_search search = { .last = last, .address = first, .run_address = first };

	if (!last)
		return 0;
	last->repeat = (struct stack_repeat){ 0 };
	bpf_loop((end - first) / STACK_PAGE_SZ, compare_page, &search, 0);
	last->repeat.of_id = last->repeat.end ? last->id : 0;
	last->id = 0;
	last->address = first;
	last->end = end;
	return 0;
}

/*
 * Leaves of a deep stack what lies below and above its repeat, if it has one. Gives NULL for any other stack.
 * The caller sets the `id` once the bytes are in the ring.
 */
static __always_inline struct deep_sample *leave_out_repeat(struct stack_span spans[2])
{
	if (spans[0].size < DEEP_STACK_SZ || spans[0].size == STACK_GUESS_SZ_MAX || spans[1].size)
		return NULL;
	struct deep_sample *sample = last_deep_sample_here();

	find_repeat(spans[0].address, spans[0].size);
	if (sample && sample->repeat.of_id) {
		spans[1].address = sample->repeat.end;
		spans[1].size = spans[0].address + spans[0].size - sample->repeat.end;
		spans[0].size = sample->repeat.address - spans[0].address;
	}
	return sample;
}
