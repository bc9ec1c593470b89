/* Gathers events into one chunk that stands alone. */
#pragma once

#include "model/sink.h"
#include "store/packer.h"

struct encoder;

struct encoder *encoder_new(void);
void encoder_free(struct encoder *encoder);

/* The event's type must stay in place for as long as the encoder. */
void encoder_add(struct encoder *encoder, const struct event *event);
/* The bytes gathered, before compression; 0 without events. */
size_t encoder_size(const struct encoder *encoder);
/*
 * Whether the chunk has reached `chunk_sz`, not counting up to `types_room_sz` of its types' descriptions; or
 * another event might take it past a limit of the format.
 */
bool encoder_is_full(const struct encoder *encoder, size_t chunk_sz, size_t types_room_sz);
/* Moves what has been added into `chunk`, and starts a new one. */
void encoder_seal(struct encoder *encoder, const struct trace_info *info, unsigned chunk_flags,
		  struct plain_chunk *chunk);
