/*
 * Intel PT to pt:call and pt:gap events, in order of time. The caller keeps `spaces` up to date, and before
 * each change lets the decoder catch up with it.
 */
#pragma once

#include "pt/calls.h"
#include "pt/packets.h"
#include "pt/timing.h"

#define PT_BUFFERS_MAX 8192

/* All that it points to must outlive the decoder. */
struct pt_decoder_request {
	struct timing_setup timing;
	struct time_slices *slices; /* complete */
	const struct address_spaces *spaces;
	struct sink *sink;
	/* Fills in the pid if that is unknown, and the name. False for a thread that is not wanted. */
	bool (*describe)(void *context, struct task_id *task, char comm[COMM_SZ]);
	void *context;
	u64 start_ns;  /* the time of a trace that has none */
	u64 end_ns;    /* a loss at the end of a buffer lasts until then */
	bool snapshot; /* the older part of each buffer was overwritten */
};

struct pt_decoder *pt_decoder_new(const struct pt_decoder_request *request);
void pt_decoder_free(struct pt_decoder *decoder);

/* A CPU's buffer, or if `cpu` is ID_UNKNOWN a thread's. */
void pt_decoder_add_buffer(struct pt_decoder *decoder, s32 cpu, s32 tid, const struct pt_piece *pieces,
			   size_t piece_count);
/* When the earliest buffer begins; 0 if none says. */
u64 pt_decoder_first_ns(const struct pt_decoder *decoder);

/* Decodes all that happened before `ns`. */
int pt_decoder_catch_up(struct pt_decoder *decoder, u64 ns, struct error *err);
void pt_decoder_remapped(struct pt_decoder *decoder, s32 pid);
/* The thread has called exec, or exited. */
void pt_decoder_end_thread(struct pt_decoder *decoder, s32 tid, u64 ns);
/* Decodes the rest, and ends the calls that are open, not before `*ns`. Moves that to the last event. */
int pt_decoder_finish(struct pt_decoder *decoder, u64 *ns, struct error *err);

const struct pt_output *pt_decoder_output(const struct pt_decoder *decoder);
