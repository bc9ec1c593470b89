/* Knows which processes run which runtime, tells the walkers, and turns what they send into frames. */
#pragma once

#include <bpf/libbpf.h>

#include "model/note.h"
#include "unwind/mapping_change.h"
#include "unwind/unwinder.h"

/* A user stack, as it came from the kernel. */
struct runtime_stack {
	s32 pid;
	u64 time_ns;
	const struct address_space *space;
	const struct raw_stack *raw;
	struct cursor walk; /* what a walker sent with it; may be empty */
};

/* Before the programs of runtimes/walkers.bpf.h are loaded: sizes their map `walks`. */
void runtime_tracker_size_pool(struct bpf_map *walks);
/*
 * `chosen` is as from runtimes_choose(). `walked` is the walkers' map, which must be loaded before any
 * change.
 */
struct runtime_tracker *runtime_tracker_new(u32 chosen, const struct bpf_map *walked,
					    struct note_sink *notes);
void runtime_tracker_free(struct runtime_tracker *tracker);

/* For a change that has just been located: the walkers must know at once. Any thread may call this one. */
void runtime_tracker_foresee(struct runtime_tracker *tracker, const struct mapping_change *change);
/* For the same change when the merge reaches it, before it is applied. */
void runtime_tracker_follow(struct runtime_tracker *tracker, const struct mapping_change *change);

/* As unwinder_add_raw(), with the frames of the process's runtime. */
bool runtime_tracker_unwind(struct runtime_tracker *tracker, struct unwinder *unwinder,
			    const struct runtime_stack *stack);
/* The labels that came with the last such stack, or NULL. They last until the next. */
const struct value *runtime_tracker_labels(struct runtime_tracker *tracker);
