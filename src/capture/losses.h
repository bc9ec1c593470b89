/* Watches the kernel side's counts of what it could not deliver, and puts each rise into the stream. */
#pragma once

#include <bpf/libbpf.h>

#include "bpf/records.h"
#include "capture/merge.h"
#include "model/loss.h"
#include "model/sink.h"

/* Gives a total that never falls. */
typedef u64 count_fn(void *context);

struct losses *losses_new(struct merge *merge, emit_fn *emit, void *owner);
void losses_free(struct losses *losses);

/* `source` names what was lost, and like the counter or program must last as long as `losses`. */
void losses_watch(struct losses *losses, const char *source, struct loss *counter);
/* Counts each time that the kernel skips the program as one lost event. */
void losses_watch_program(struct losses *losses, const char *source, const struct bpf_program *program);
/* The same, for skips that take more than one program to count. */
void losses_watch_skips(struct losses *losses, const char *source, count_fn *count, void *context);
/* For a loss that the user side has learnt of. */
void losses_add(struct losses *losses, struct lost lost);
/* Programs cost a syscall each to ask, so they are asked now and then, and when `last`. */
void losses_poll(struct losses *losses, u64 now_ns, bool last);
