/* Explains a stretch of a thread's or a request's time: each moment of it goes to exactly one cause. */
#pragma once

#include "analyze/traffic/traffic.h"
#include "analyze/why/explanation.h"

struct path_question {
	const struct timeline_thread *thread;
	const struct request *request; /* if set, that is followed and not the thread */
	bool of_process;	       /* the thread's end stands for its process's */
	bool cut;		       /* the recording ends early */
	bool keeps_path;
	u64 from_ns, to_ns;
};

/* Its cost is linear in the events of that time. The result points into the traffic and its timeline. */
void critical_path_explain(struct explanation *out, const struct socket_traffic *traffic,
			   const struct path_question *question);
