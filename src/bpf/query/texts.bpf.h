/*
 * A query's texts: reading one, matching it, and giving it a number that can be a key.
 *
 * Context: any. Working space is claimed from a few slots for each CPU, and where none is free the text is
 * unknown. A source that has descriptors defines QUERY_HAS_PATHS, and query_read_path().
 */
#pragma once

#include "bpf/common.bpf.h"

#include "arch/arch.bpf.h"
#include "bpf/query/records.h"

#define QUERY_SLOTS 4
#define E2BIG 7

enum query_outcome {
	OUTCOME_UNKNOWN,
	OUTCOME_ABSENT,
	OUTCOME_FALSE,
	OUTCOME_TRUE, /* of a read: there is a value */
};

const volatile struct query_config query_config;
struct query_control query_control;

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, QUERY_SLOTS);
	__type(key, __u32);
	__type(value, struct query_text);
} query_slots SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct query_pattern);
} query_patterns SEC(".maps");

/* By their hashes. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 1);
	__type(key, __u64);
	__type(value, struct query_text);
} query_texts SEC(".maps");

#ifdef QUERY_HAS_PATHS
static __always_inline int query_read_path(struct query_text *text, int fd, bool may_be_cwd);
#endif

/*
 * Gives a free one of this CPU's slots in `map`, or NULL. Each starts with a __u32 that is 0 while it is
 * free.
 */
static __always_inline void *query_claim(void *map)
{
	for (__u32 i = 0; i < QUERY_SLOTS; i++) {
		__u32 key = i, *is_claimed = bpf_map_lookup_elem(map, &key);

		if (is_claimed && !__sync_lock_test_and_set(is_claimed, true))
			return is_claimed;
	}
	return NULL;
}

static __always_inline void query_release(void *slot)
{
	store_release((__u32 *)slot, false);
}

static __always_inline int query_read_slice(struct query_text *text, __u64 address, __u64 size, __u64 limit)
{
	barrier_var(size);
	if (size >= QUERY_TEXT_SZ || size > limit)
		return OUTCOME_UNKNOWN;
	text->size = size;
	if (!size || !address)
		return size ? OUTCOME_ABSENT : OUTCOME_TRUE;
	long failed = (__s64)address < 0 ? bpf_probe_read_kernel(text->bytes, size, (void *)address)
					 : bpf_probe_read_user(text->bytes, size, (void *)address);

	return failed ? OUTCOME_UNKNOWN : OUTCOME_TRUE;
}

/* `number` is the operand's; or for one that lies in place, its address. */
__noinline int query_read_text(struct query_text *text, const struct query_operand *operand, __u64 number)
{
	if (!query_config.has_texts || !text || !operand)
		return OUTCOME_UNKNOWN;
#ifdef QUERY_HAS_PATHS
	if (query_config.has_paths && operand->kind == OPERAND_PATH)
		return query_read_path(text, (int)number, operand->flags & OPERAND_CWD);
#endif
	if (operand->kind == OPERAND_SLICE)
		return query_read_slice(text, peek_word(number), peek_word(number + sizeof(__u64)),
					operand->limit);
	bool is_kernels = operand->kind != OPERAND_USER_STRING && (__s64)number < 0;

	if (!number)
		return OUTCOME_ABSENT;
	long size = is_kernels ? bpf_probe_read_kernel_str(text->bytes, QUERY_TEXT_SZ, (void *)number)
			       : read_user_string(text->bytes, QUERY_TEXT_SZ, number);

	text->size = size - 1;
	return size > 0 && size < QUERY_TEXT_SZ && size <= operand->limit ? OUTCOME_TRUE : OUTCOME_UNKNOWN;
}

__noinline int query_match_text(const struct query_text *text, __u32 index)
{
	if (!query_config.has_texts || !query_config.has_tests || !text)
		return OUTCOME_UNKNOWN;
	const struct query_pattern *pattern = bpf_map_lookup_elem(&query_patterns, &index);

	if (!pattern)
		return OUTCOME_UNKNOWN;
	__u64 state = 1, stars = pattern->stars, size = text->size;

	for (__u64 at = 0; at < QUERY_TEXT_SZ && at < size && state; at++)
		state = ((state << 1) & pattern->takes[(__u8)text->bytes[at]]) | (state & stars);
	if (!(state & pattern->last))
		return OUTCOME_FALSE;
	return pattern->is_prefix ? OUTCOME_UNKNOWN : OUTCOME_TRUE;
}

/* Returns the text's key in `query_texts`, or 0 if there is no room for it. */
static __always_inline __u64 query_keep_text(struct query_text *text, __u32 epoch)
{
	__u64 size = text->size % QUERY_TEXT_SZ, hash = (size << 16) + epoch;

	__builtin_memset(&text->bytes[size], 0, sizeof(__u64));
	for (__u64 at = 0; at < QUERY_TEXT_SZ && at <= size; at += sizeof(__u64)) {
		hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15ULL;
		hash = (hash ^ (hash >> 29)) * 0xbf58476d1ce4e5b9ULL + *(__u64 *)&text->bytes[at];
	}
	text->epoch = epoch;
	if (bpf_map_lookup_elem(&query_texts, &hash))
		return hash;
	long failed = bpf_map_update_elem(&query_texts, &hash, text, BPF_NOEXIST);

	if (failed == -E2BIG)
		query_control.lacked_room = true;
	return failed ? 0 : hash;
}
