/*
 * A run lies within one time slice, but its times are only bounds. Where they fit several time slices, it
 * belongs to the only thread that could go on at its first address, or else to no known thread.
 */
#include "pt/attribution.h"

#include "base/clock.h"

/* No thread gets from one CPU's user mode to another's this fast, so where it was last seen still holds. */
#define NO_MIGRATION_NS (2 * NS_PER_US)
#define CANDIDATES_MAX 64

struct candidates {
	size_t count, first_at;
};

static struct time_slice get_slice(const struct attribution *own, size_t index)
{
	if (own->cpu == ID_UNKNOWN)
		return (struct time_slice){
			.start_ns = 0,
			.end_ns = UINT64_MAX,
			.task = { .pid = ID_UNKNOWN, .tid = own->tid },
		};
	return time_slices_get(own->slices, (u32)own->cpu, index);
}

struct time_slice attribution_pass(struct attribution *own, u64 ns)
{
	struct time_slice slice;

	while ((slice = get_slice(own, own->slice)).end_ns <= ns && slice.end_ns != UINT64_MAX)
		own->slice++;
	return slice;
}

static void add_candidate(struct candidates *candidates, size_t at)
{
	if (!candidates->count++)
		candidates->first_at = at;
}

static struct candidates find_candidates(struct attribution *own, const struct pt_threads *threads,
					 const struct pt_run *run, u64 ip)
{
	struct candidates all = { 0 }, fitting = { 0 };
	struct time_slice slice = attribution_pass(own, run->end_ns);
	s32 first_tid = TID_NOBODY;

	for (size_t at = own->slice; slice.start_ns < run->started_by_ns; slice = get_slice(own, ++at)) {
		s32 tid = slice.task.tid;

		if (tid != TID_NOBODY && tid != first_tid) {
			first_tid = all.count ? first_tid : tid;
			add_candidate(&all, at);
			if (!pt_thread_is_elsewhere(pt_threads_find(threads, tid), ip))
				add_candidate(&fitting, at);
		}
		if (slice.end_ns == UINT64_MAX)
			break;
		if (at - own->slice == CANDIDATES_MAX)
			return (struct candidates){ 0 };
	}
	return all.count > 1 && run->started_by_ns - run->start_ns <= NO_MIGRATION_NS ? fitting : all;
}

struct time_slice attribution_choose(struct attribution *own, const struct pt_threads *threads,
				     const struct pt_run *run, u64 ip)
{
	struct candidates candidates = find_candidates(own, threads, run, ip);

	if (candidates.count != 1)
		return (struct time_slice){ .task = UNKNOWN_TASK };
	own->slice = candidates.first_at;
	struct time_slice slice = get_slice(own, own->slice);

	if (own->slice + 1 == own->doubted_slice)
		slice.task = UNKNOWN_TASK;
	return slice;
}

enum evidence attribution_enter(struct attribution *own)
{
	struct time_slice slice = get_slice(own, own->slice);
	bool first = own->last_entered_slice != own->slice + 1;

	own->last_entered_slice = own->slice + 1;
	if (own->cpu == ID_UNKNOWN)
		return EVIDENCE_SWITCH;
	if (slice.end_ns == UINT64_MAX)
		return EVIDENCE_OPEN;
	return first && slice.by_switch ? EVIDENCE_SWITCH : EVIDENCE_SLICE;
}

void attribution_doubt(struct attribution *own)
{
	own->doubted_slice = own->slice + 1;
}
