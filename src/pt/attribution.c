/*
 * A run lies within one turn, but its times are only bounds. Where they fit several turns, it belongs to the
 * only thread that could go on at its first address, or else to no known thread.
 */
#include "pt/attribution.h"

#include "base/clock.h"

/* No thread gets from one CPU's user mode to another's this fast, so where it was last seen still holds. */
#define NO_MIGRATION_NS (2 * NS_PER_US)
#define CANDIDATES_MAX 64

struct candidates {
	size_t count, first_at;
};

static struct turn get_turn(const struct attribution *own, size_t index)
{
	if (own->cpu == ID_UNKNOWN)
		return (struct turn){ 0, UINT64_MAX, { ID_UNKNOWN, own->tid } };
	return turns_get(own->turns, (u32)own->cpu, index);
}

struct turn attribution_pass(struct attribution *own, u64 ns)
{
	struct turn turn;

	while ((turn = get_turn(own, own->turn)).end_ns <= ns && turn.end_ns != UINT64_MAX)
		own->turn++;
	return turn;
}

static void add_candidate(struct candidates *candidates, size_t at)
{
	if (!candidates->count++)
		candidates->first_at = at;
}

static struct candidates find_candidates(struct attribution *own, const struct pt_threads *threads,
					 const struct run *run, u64 ip)
{
	struct candidates all = { 0 }, fitting = { 0 };
	struct turn turn = attribution_pass(own, run->end_ns);
	s32 first_tid = TID_NOBODY;

	for (size_t at = own->turn; turn.start_ns < run->started_by_ns; turn = get_turn(own, ++at)) {
		s32 tid = turn.task.tid;

		if (tid != TID_NOBODY && tid != first_tid) {
			first_tid = all.count ? first_tid : tid;
			add_candidate(&all, at);
			if (!pt_thread_is_elsewhere(pt_threads_find(threads, tid), ip))
				add_candidate(&fitting, at);
		}
		if (turn.end_ns == UINT64_MAX)
			break;
		if (at - own->turn == CANDIDATES_MAX)
			return (struct candidates){ 0 };
	}
	return all.count > 1 && run->started_by_ns - run->start_ns <= NO_MIGRATION_NS ? fitting : all;
}

struct turn attribution_choose(struct attribution *own, const struct pt_threads *threads,
			       const struct run *run, u64 ip)
{
	struct candidates candidates = find_candidates(own, threads, run, ip);

	if (candidates.count != 1)
		return (struct turn){ .task = UNKNOWN_TASK };
	own->turn = candidates.first_at;
	struct turn turn = get_turn(own, own->turn);

	if (own->turn + 1 == own->doubted_turn)
		turn.task = UNKNOWN_TASK;
	return turn;
}

enum evidence attribution_enter(struct attribution *own)
{
	struct turn turn = get_turn(own, own->turn);
	bool first = own->last_entered_turn != own->turn + 1;

	own->last_entered_turn = own->turn + 1;
	if (own->cpu == ID_UNKNOWN)
		return EVIDENCE_SWITCH;
	if (turn.end_ns == UINT64_MAX)
		return EVIDENCE_OPEN;
	return first && turn.by_switch ? EVIDENCE_SWITCH : EVIDENCE_TURN;
}

void attribution_doubt(struct attribution *own)
{
	own->doubted_turn = own->turn + 1;
}
