/* Explains a stretch of one thread's time: each moment of it goes to exactly one cause. */
#pragma once

#include "analyze/why/explanation.h"

/*
 * With `of_process`, the thread's end stands for its process's. Takes time in proportion to the timeline's
 * size. The result points into the timeline.
 */
void critical_path_explain(struct explanation *out, const struct timeline *timeline,
			   const struct timeline_thread *thread, bool of_process, u64 from_ns, u64 to_ns);
