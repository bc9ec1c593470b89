/* What a stack shows its thread to be in, where that is a thing that its user knows by name. */
#pragma once

#include "model/stack.h"

/* Of two that one stack shows, the later counts: a collection may wait for a mutex. */
enum stack_label {
	LABEL_NONE,
	LABEL_MUTEX,
	LABEL_JAVA_LOCK,
	LABEL_MONITOR,
	LABEL_GIL,
	LABEL_SAFEPOINT,
	LABEL_GC,
	LABEL_SYN_RETRY, /* no stack shows this one */
	STACK_LABEL_COUNT
};

/* NULL, "mutex" and so on. */
extern const char *const stack_label_names[STACK_LABEL_COUNT];

enum stack_label stack_label_of_frame(const struct frame *frame);
/* For what no one frame shows. */
enum stack_label stack_label_of_call(const struct frame *frame, const struct frame *caller);
/* For the threads that a runtime keeps for one such thing. */
enum stack_label stack_label_of_thread(const char *comm);
