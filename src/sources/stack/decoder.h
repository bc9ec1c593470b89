/*
 * Turns the records of the stack ring into named frames, by the traced processes' mappings at that moment.
 * Only the capture's own thread calls it; the thread of mappings.c is its private affair.
 *
 * A stack that it returns lasts until the next call.
 */
#pragma once

#include "capture/source.h"
#include "sources/stack/pending_stacks.h"
#include "sources/stack/records.h"

/* `walked` is as for runtime_tracker_new(). NULL on failure. */
struct stack_decoder *stack_decoder_new(struct capture *capture, const struct bpf_map *walked,
					struct error *err);
void stack_decoder_free(struct stack_decoder *decoder);
/* Starts to follow mappings. */
int stack_decoder_start(struct stack_decoder *decoder, struct error *err);
/* Before each round of the merge. */
void stack_decoder_poll(struct stack_decoder *decoder, u64 now_ns, u64 merged_ns);
/* Whether any of the process's mappings are known. */
bool stack_decoder_knows(const struct stack_decoder *decoder, s32 pid);
/* They tell of the last record that was unwound. NULL unless the configuration asks for them. */
struct origins *stack_decoder_origins(const struct stack_decoder *decoder);

const struct stack *stack_decoder_unwind(struct stack_decoder *decoder, const struct stack_record *record);
/* The labels of the record that was just unwound, as for the field `labels` of a sample; or NULL. */
const struct value *stack_decoder_labels(struct stack_decoder *decoder);
/* For a STACK_WAIT, whose user frames may have come earlier. `wait` is its event. */
const struct stack *stack_decoder_unwind_wait(struct stack_decoder *decoder,
					      const struct stack_record *record, const struct event *wait);

/* A take_fn for the stacks of events that follow: it keeps them for stack_decoder_claim(). */
int stack_decoder_keep(void *decoder, const void *record, size_t size, struct error *err);
/* As pending_stacks_take(). */
const struct pending_stack *stack_decoder_claim(struct stack_decoder *decoder, const struct event *event,
						enum stack_kind kind, u64 from_ns, u64 until_ns);
