/* Finds the file in which a live process names its JIT-compiled code, and keeps up with it. */
#pragma once

#include "base/arena.h"
#include "runtimes/common/runtime_set.h"
#include "unwind/address_spaces.h"

/* It is told the same `topic` for the same trouble in any process. */
typedef void jit_note_fn(void *context, u64 topic, const char *text);

struct jit *jit_new(s32 pid, u32 chosen, jit_note_fn *note, void *context);
void jit_free(struct jit *jit);
/* Whether a mapping of this path is a sign of a JIT compiler. */
bool jit_is_shown_by(const char *path);
/*
 * A sealed frame in `arena`, or NULL if no JIT compiler has named that address. It clears `*whole` where
 * the unwinder may have passed callers over. `whole` is NULL if the runtime's own code is named otherwise,
 * so that it needs no file.
 */
const struct frame *jit_frame_at(struct jit *jit, const struct address_space *space, u64 address, u64 time_ns,
				 struct arena *arena, bool *whole);
