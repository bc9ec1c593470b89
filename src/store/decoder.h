/* Turns the unpacked bytes of chunks back into events. It trusts none of them. */
#pragma once

#include "model/sink.h"

struct decoder;

struct decoder *decoder_new(void);
void decoder_free(struct decoder *decoder);

/* Starts on a chunk and returns its facts, or NULL if it is malformed. Both last until the next call. */
const struct trace_info *decoder_begin(struct decoder *decoder, const void *bytes, size_t size);
/*
 * 1 with an event, 0 at the end of the chunk, -1 if it is malformed. Equal descriptions yield one and the
 * same event type, in any chunk, which lasts as long as the decoder.
 */
int decoder_next(struct decoder *decoder, struct event *event);
