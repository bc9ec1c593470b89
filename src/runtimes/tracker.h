/* Knows which processes run which runtime, tells the walkers, and turns what they send into frames. */
#pragma once

#include "sources/stack/stacker.h"
#include "unwind/mapping_change.h"

/* Before the programs for stacks are loaded. */
void languages_size_pool(struct bpf_map *walks);
/* `chosen` is as from runtimes_choose(). */
struct languages *languages_new(struct stacker *stacker, u32 chosen);
void languages_free(struct languages *languages);

/* These two take NULL for `languages`. */

/* For a change that has just been located, from any thread: the walkers must know at once. */
void languages_foresee(struct languages *languages, const struct change *change);
/* For the same change when the merge reaches it, before it is applied. */
void languages_follow(struct languages *languages, const struct change *change);

/* As stacks_add_raw(). `raw` is that of `record`. */
bool languages_add_raw(struct languages *languages, const struct stack_record *record,
		       const struct raw_stack *raw);
/* Gives a CPU sample whose stack has just been added the labels that came with it. */
void languages_label(struct languages *languages, struct event *event);
