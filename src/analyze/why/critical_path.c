#include "analyze/why/critical_path.h"

#include <stdlib.h>

#include "analyze/why/request_path.h"
#include "analyze/why/thread_path.h"

void critical_path_explain(struct explanation *out, const struct socket_traffic *traffic,
			   const struct path_question *question)
{
	const struct timeline *timeline = traffic->timeline;

	*out = (struct explanation){ .thread = question->thread,
				     .from_ns = question->from_ns,
				     .to_ns = question->to_ns };
	struct path_walk walk = {
		.timeline = timeline,
		.traffic = traffic,
		.causes = causes_new(out, question->keeps_path),
		.positions = memory_new(timeline->threads.count, sizeof(struct position)),
		.now_ns = question->to_ns,
		.of_process = question->of_process,
		.cut = question->cut,
		.budget = 8 * timeline->event_count,
	};

	walk_enter(&walk, (struct level){ .thread = question->thread, .floor_ns = question->from_ns });
	if (question->request)
		request_path_begin(&walk, question->request);
	/* Unless events contradict each other, the walk makes only a few moves at one moment. */
	for (size_t moves = 0; walk.levels.count;) {
		u64 before_ns = walk.now_ns;

		if (walk.now_ns <= walk_top(&walk)->floor_ns)
			walk_leave(&walk);
		else if (moves > 2 * timeline->threads.count + 4 * (size_t)CHAIN_MAX)
			walk_spend(&walk, (struct path_piece){ .kind = CAUSE_UNKNOWN },
				   walk_top(&walk)->floor_ns);
		else if (!request_path_step(&walk))
			thread_path_step(&walk);
		moves = walk.now_ns < before_ns ? 0 : moves + 1;
	}
	causes_finish(walk.causes);
	free(walk.positions);
	free(walk.levels.items);
}
