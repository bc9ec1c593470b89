/*
 * Judges and counts events, by the plans of bpf/query/records.h.
 *
 * Context: any. An event's state is its caller's. Each CPU has totals of its own, which are added to
 * atomically unless the source defines QUERY_NEVER_OVERLAPS.
 */
#pragma once

#include "bpf/query/texts.bpf.h"
#include "model/query/count_records.h"

/* Larger numbers are added up by the user side, so that a total cannot wrap between two readings. */
#define QUERY_SUMMAND_BITS 38

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct query_plan);
} query_plans SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_HASH);
	__uint(max_entries, 1);
	__uint(key_size, sizeof(struct query_key));
	__uint(value_size, sizeof(struct query_total));
} query_totals SEC(".maps");

static __always_inline void query_begin(struct query_subject *subject, __u32 handle, __u64 base)
{
	*subject = (struct query_subject){
		.base = base,
		.handle = handle,
		.key = { .type = QUERY_TYPE_OF(handle), .epoch = query_control.epoch },
	};
}

static __always_inline const struct query_plan *query_plan_of(const struct query_subject *subject)
{
	__u32 index = QUERY_PLAN_OF(subject->handle);

	return bpf_map_lookup_elem(&query_plans, &index);
}

static __always_inline enum query_outcome query_read(const struct query_subject *subject,
						     const struct query_operand *operand, __u64 *number)
{
	if (operand->kind == OPERAND_UNKNOWN || (subject->unknown & operand->bit))
		return OUTCOME_UNKNOWN;
	if (operand->kind == OPERAND_ABSENT || (subject->absent & operand->bit))
		return OUTCOME_ABSENT;
	__u64 address = subject->base + operand->offset;

	if (operand->kind == OPERAND_DUR || operand->kind == OPERAND_CHARS ||
	    operand->kind == OPERAND_SLICE) {
		*number = operand->kind == OPERAND_DUR ? subject->dur : address;
		return OUTCOME_TRUE;
	}
	__u64 word = peek_word(address) << operand->left;

	*number = operand->flags & OPERAND_SIGNED ? (__s64)word >> operand->right : word >> operand->right;
	if (((operand->flags & OPERAND_ID) && *number == (__u64)OUTSIDE_ID) ||
	    ((operand->flags & OPERAND_NOT_ZERO) && !*number))
		return OUTCOME_ABSENT;
	return OUTCOME_TRUE;
}

static __always_inline enum query_outcome query_test_text(const struct query_test *test, __u64 number)
{
	struct query_text *text = query_claim(&query_slots);

	if (!text)
		return OUTCOME_UNKNOWN;
	enum query_outcome outcome = query_read_text(text, &test->operand, number);

	if (outcome == OUTCOME_TRUE)
		outcome = query_match_text(text, test->pattern);
	query_release(text);
	return outcome;
}

/* Returns where the test leads: both ways if its outcome is unknown. `bit` is the test's own. */
__noinline __u32 query_run_test(struct query_subject *subject, const struct query_test *test, __u32 bit)
{
	if (!query_config.has_tests || !subject || !test)
		return QUERY_EITHER;
	if (!(subject->judged & bit)) {
		__u64 number = 0;
		enum query_outcome outcome = query_read(subject, &test->operand, &number);

		if (outcome == OUTCOME_TRUE && query_config.has_texts && test->operand.kind >= OPERAND_CHARS)
			outcome = query_test_text(test, number);
		else if (outcome == OUTCOME_TRUE && (number & test->mask) - test->low > test->span)
			outcome = OUTCOME_FALSE;
		if (outcome == OUTCOME_UNKNOWN)
			return test->if_true | test->if_false;
		subject->judged |= bit;
		subject->held |= outcome == OUTCOME_TRUE ? bit : 0;
		subject->lacked |= outcome == OUTCOME_ABSENT ? bit : 0;
	}
	return subject->lacked & bit ? test->if_absent : subject->held & bit ? test->if_true : test->if_false;
}

/* Returns QUERY_MATCH, QUERY_NO_MATCH or QUERY_EITHER. */
static __always_inline __u32 query_judge(struct query_subject *subject)
{
	if (!query_config.has_tests)
		return QUERY_MATCH;
	const struct query_plan *plan = query_plan_of(subject);

	if (!plan)
		return QUERY_EITHER;
	__u32 reached = plan->start;

#pragma nounroll
	for (__u32 i = 0; i < QUERY_TESTS_MAX && i < plan->test_count; i++)
		if ((reached >> i) & 1)
			reached |= query_run_test(subject, &plan->tests[i], 1U << i);
	return reached & QUERY_EITHER;
}

static __always_inline enum query_outcome query_take_text(const struct query_subject *subject,
							  const struct query_operand *operand, __u64 *number)
{
	struct query_text *text = query_claim(&query_slots);

	if (!text)
		return OUTCOME_UNKNOWN;
	enum query_outcome outcome = query_read_text(text, operand, *number);

	if (outcome == OUTCOME_TRUE && !(*number = query_keep_text(text, subject->key.epoch)))
		outcome = OUTCOME_UNKNOWN;
	query_release(text);
	return outcome;
}

__noinline int query_take_word(struct query_subject *subject, const struct query_operand *operand,
			       __u32 index)
{
	if (!query_config.counts || !subject || !operand)
		return 0;
	__u64 number = 0;
	enum query_outcome outcome = query_read(subject, operand, &number);

	if (outcome == OUTCOME_TRUE && query_config.has_texts && operand->kind >= OPERAND_CHARS) {
		outcome = query_take_text(subject, operand, &number);
		subject->has_text = true;
	}
	index %= QUERY_KEY_WORDS;
	if (outcome == OUTCOME_TRUE)
		subject->key.words[index] = number;
	if (outcome == OUTCOME_ABSENT)
		subject->key.absent |= 1U << index;
	if (outcome != OUTCOME_UNKNOWN)
		subject->taken |= 1U << index;
	return 0;
}

/* Takes those words of the key that can be known now. Returns whether it has them all. */
static __always_inline bool query_take_key(struct query_subject *subject, const struct query_plan *plan)
{
#pragma nounroll
	for (__u32 i = 0; i < QUERY_KEY_WORDS && i < plan->word_count; i++)
		if (!((subject->taken >> i) & 1))
			query_take_word(subject, &plan->words[i], i);
	return subject->taken == (1U << plan->word_count) - 1;
}

/* A function of its own, or the verifier would follow each of its 128 outcomes through its caller. */
__noinline int query_bucket(__u64 number, int is_signed)
{
	return query_config.counts ? count_bucket(number, is_signed) : 0;
}

/* Completes the key and the summand. Returns whether they are known. */
__noinline int query_measure(struct query_subject *subject)
{
	if (!query_config.counts || !subject || !query_control.is_counting)
		return false;
	const struct query_plan *plan = query_plan_of(subject);
	__u64 summand = 0, number = 0;

	if (!plan || !plan->counts || !query_take_key(subject, plan))
		return false;
	/* A text that was taken in an earlier epoch may have been deleted since. */
	if (subject->has_text && subject->key.epoch != (__u16)query_control.epoch)
		return false;
	subject->key.epoch = query_control.epoch;
	enum query_outcome outcome = query_read(subject, &plan->sum, &summand);

	if (outcome != OUTCOME_TRUE)
		summand = 0;
	bool is_negative = (plan->sum.flags & OPERAND_SIGNED) && (__s64)summand < 0;

	if (outcome == OUTCOME_UNKNOWN || (is_negative ? -summand : summand) >> QUERY_SUMMAND_BITS)
		return false;
	outcome = query_read(subject, &plan->hist, &number);
	if (outcome == OUTCOME_TRUE)
		subject->key.bucket = query_bucket(number, plan->hist.flags & OPERAND_SIGNED);
	else
		subject->key.absent |= KEY_LACKS_BUCKET;
	subject->summand = summand;
	return outcome != OUTCOME_UNKNOWN;
}

/*
 * For an event that matches: returns whether it has been counted. Inline, since Linux 6.1 takes no key from
 * memory that a global function was given.
 */
static __always_inline bool query_count(struct query_subject *subject)
{
	static const struct query_total nothing;

	if (!query_measure(subject))
		return false;
	struct query_total *total = bpf_map_lookup_elem(&query_totals, &subject->key);

	if (!total) {
		bpf_map_update_elem(&query_totals, &subject->key, &nothing, BPF_NOEXIST);
		total = bpf_map_lookup_elem(&query_totals, &subject->key);
	}
	if (!total)
		return false;
#ifdef QUERY_NEVER_OVERLAPS
	total->sum += subject->summand;
	total->count++;
#else
	if (subject->summand)
		__sync_fetch_and_add(&total->sum, subject->summand);
	__sync_fetch_and_add(&total->count, 1);
#endif
	return true;
}

/* Some callers have little of their 512 bytes of stack left. A slot is claimed as a text's is. */
struct query_subject_slot {
	__u32 is_claimed;
	struct query_subject subject;
};

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, QUERY_SLOTS);
	__type(key, __u32);
	__type(value, struct query_subject_slot);
} query_subjects SEC(".maps");

/* For an event that is whole: returns whether it has been dropped or counted, and so need not be sent. */
__noinline int query_settle(__u32 handle, __u64 base, __u32 absent, __u32 unknown, __u64 dur)
{
	if (!query_config.is_on || !handle)
		return false;
	struct query_subject_slot *slot = query_claim(&query_subjects);

	if (!slot)
		return false;
	query_begin(&slot->subject, handle, base);
	slot->subject.absent = absent;
	slot->subject.unknown = unknown;
	slot->subject.dur = dur;
	__u32 verdict = query_judge(&slot->subject);
	bool is_settled = verdict == QUERY_NO_MATCH ||
			  (verdict == QUERY_MATCH && query_config.counts && query_count(&slot->subject));

	query_release(slot);
	return is_settled;
}
