/* What `why` was asked, and what it has found to explain. */
#pragma once

#include "analyze/why/explanation.h"
#include "model/selector.h"

/* Zero in any member leaves the choice to ktape. */
struct why_request {
	s32 tid;
	u64 from_ns, to_ns;	 /* since the start of the trace */
	struct selection *spans; /* explain the slowest of these events */
	size_t span_count;
};

enum subject_kind {
	SUBJECT_COMMAND,
	SUBJECT_THREAD,
	SUBJECT_SPAN,
};

struct subject {
	enum subject_kind kind;
	const struct timeline_thread *thread;
	u64 from_ns, to_ns;
	char *event, *detail; /* of a span: its name; its object, function or arguments */
	bool unfinished, began_earlier;
	struct explanation explanation;
};

/* A wait that lasted until the end of the trace, or until its thread was killed. */
struct last_wait {
	struct chain_step step;
	bool killed;
};

struct why {
	struct sink sink;
	struct why_request request;
	struct timeline *timeline;
	ARRAY(struct subject) subjects; /* the longest first */
	ARRAY(struct last_wait) stuck;	/* only if such a wait is the answer */
	ARRAY(const char *) notes;	/* what the recording lacks, and how the subject was chosen */
	struct map wanted_types;
};

static inline u64 subject_length(const struct subject *subject)
{
	return subject->to_ns - subject->from_ns;
}
