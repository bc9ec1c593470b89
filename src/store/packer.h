/*
 * Compresses encoded chunks. It can do one in a thread while the next is being encoded: that costs a little
 * more CPU, so it is for when one thread is not enough.
 */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "store/format.h"

enum chunk_part {
	PART_LEAD,
	PART_TIMES,
	PART_RECORDS,
	CHUNK_PART_COUNT
};

struct plain_chunk {
	struct chunk_header header; /* but for its sizes and checksums */
	struct buffer parts[CHUNK_PART_COUNT];
};

struct packer *packer_new(void);
void packer_free(struct packer *packer);
/* Where the next chunk is to be put. Not between the two calls below. */
struct plain_chunk *packer_chunk(struct packer *packer);
void packer_begin(struct packer *packer, bool in_thread);
/* Whether a chunk waits for packer_finish(). */
bool packer_has_begun(const struct packer *packer);
/* Adds the chunk that was begun, if one was, to `out`. */
int packer_finish(struct packer *packer, struct buffer *out, struct error *err);
