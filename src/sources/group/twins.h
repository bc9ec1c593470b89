/* Attaches the kprobes of twin_hook.bpf.h in one object, and counts the hits that neither program took. */
#pragma once

#include <bpf/libbpf.h>

#include "base/buffer.h"
#include "sources/group/records.h"

struct twin {
	const struct bpf_program *program; /* on the tracepoint */
	struct bpf_program *kprobe;
	struct bpf_link *kprobe_link, *callback_link;
};

/* Starts out zeroed. */
struct twins {
	ARRAY(struct twin) list;
	struct bpf_program *second_callback;
	volatile struct twin_state *state;
	struct bpf_map *marks;
	s64 missed;
};

/* Before loading: has the twins loaded of those programs that are to be. Returns whether there are any. */
bool twins_choose(struct twins *twins, struct bpf_object *object, volatile struct twin_state *state);
/* Once the programs are attached. On a kernel that refuses the kprobes, those go on alone. */
void twins_start(struct twins *twins);
/* Whether this is a program of the twins, or one that they stand in for. Its skips are then no loss. */
bool twins_cover(const struct twins *twins, const struct bpf_program *program);
/* A count_fn of capture/losses.h. */
u64 twins_missed(void *twins);
void twins_stop(struct twins *twins);
void twins_free(struct twins *twins);
