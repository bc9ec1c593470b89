/* Pairs the records of io_uring's operations into spans, from submission to each completion. */
#pragma once

#include "model/sink.h"
#include "sources/uring/records.h"

struct operations *operations_new(emit_fn *emit, void *owner);
void operations_free(struct operations *operations);

const struct event_type *operations_type(const struct operations *operations, u8 opcode);
/* Its OP_* flags, but for OP_WANTED. */
u8 operations_meaning(const struct operations *operations, u8 opcode);

int operations_take(struct operations *operations, const struct uring_record *record, size_t size,
		    struct error *err);
/* Emits those that have not completed, as unfinished. */
int operations_end(struct operations *operations, u64 now_ns, struct error *err);
