/*
 * A runtime that compiles describes its code in its own memory. Its reader goes by that to unwind and name
 * those frames. It runs some time after the stack was taken, so it must check that what it reads fits the
 * stack, and give no name where it does not.
 */
#pragma once

#include "base/clock.h"
#include "runtimes/common/remote_memory.h"
#include "runtimes/common/walk_reader.h"
#include "unwind/frame_walk.h"
#include "unwind/lookahead.h"

#define INLINED_FRAMES_MAX 64
/* Within this time of a look, what is at an address is not taken to have been replaced unseen. */
#define CODE_RECENT_NS NS_PER_S

/* What one place in the code stands for, the innermost first. */
struct named_frames {
	const struct frame *frames;
	u32 count;
};

/* A reader's view of one process. */
struct code_context {
	struct remote_memory memory;
	/* All that the reader keeps. Once that is much, it is dropped between two stacks, and opened anew. */
	struct arena arena;
	struct map cache;
	bool is_unreadable;		/* set by the reader, for a build that it does not understand */
	const struct walk_reader *walk; /* what the kernel side sent with this stack, or NULL */
};

struct code_reader {
	/*
	 * Returns its state, which is in the arena. The build's `root` is how far the file is from its
	 * addresses.
	 */
	void *(*open)(struct code_context *context, const struct runtime_build *build,
		      const struct image *image);
	/* As that of a struct walk_guide. It may name a frame that it leaves undecided, or cannot leave. */
	enum walk_result (*step)(void *state, struct frame_walk *walk, const struct mapping *mapping,
				 struct named_frames *names);
};

/* For the cache. Each reader numbers its own kinds of entry. */
static inline u64 code_key(unsigned kind, u64 first, u64 second)
{
	return hash_mix(hash_mix(hash_mix(0, kind), first), second);
}

/* Seals frames of which all but the last were inlined, and keeps a copy. */
struct named_frames code_keep_frames(struct code_context *context, struct frame *frames, u32 count);
/* One frame with only a name, which is copied. */
struct named_frames code_name(struct code_context *context, const char *runtime, const char *name);
/* False if the code where the thread was stopped has been replaced since. */
bool code_is_as_sampled(struct code_context *context, const struct frame_walk *walk);
bool code_follows_call(struct code_context *context, u64 address);
/* Ready for machine_look_ahead(), in the function from `start` to `end`. */
struct lookahead code_lookahead(struct code_context *context, const struct frame_walk *walk, u64 start,
				u64 end, unsigned steps_max);
/* The same with no stack, for code from `pc` to `end`. Its stack pointer tells only how far it has moved. */
struct lookahead code_lookahead_at(struct code_context *context, u64 pc, u64 end, unsigned steps_max);
