/*
 * Moves records from the kernel's rings to the spool, whatever the rest of ktape is waiting for. A sweep
 * copies all that is ready into one batch, and reads none of it.
 *
 * The main thread sweeps once a round. A thread of the drain's own sleeps until a ring says that it is
 * filling up. Only the main thread calls these functions.
 */
#pragma once

#include "capture/spool.h"

/* How far back a batch's horizon is. Records from different CPUs have come up to 2.5 ms out of order. */
#define DRAIN_WINDOW_NS (20 * NS_PER_MS)

struct channel_state {
	size_t ready_sz; /* of whole records; a multiple of 8 */
	u64 whole_ns;	 /* the horizon that was asked for, or an earlier one if records may be hidden */
};

/* One ring that the kernel writes to. An implementation starts with this structure. */
struct channel {
	/* These two run on either thread, with the lock. */
	struct channel_state (*look)(struct channel *channel, u64 horizon_ns);
	void (*move)(struct channel *channel, char *to, size_t size);
	/* On the main thread: hands what was moved to the merge. */
	void (*split)(struct channel *channel, const char *bytes, size_t size);
};

/* `spool` must outlive it. */
struct drain *drain_new(struct spool *spool);
/* Ends its thread. */
void drain_free(struct drain *drain);
/* Starts the thread. BPF programs need the doorbell, which is the map of that name in bpf/ring.bpf.h. */
int drain_start(struct drain *drain, bool with_doorbell, struct error *err);
int drain_doorbell_fd(const struct drain *drain);

/* `channel` must outlive the drain. */
void drain_add(struct drain *drain, struct channel *channel);
/* Sweeps also whenever `fd` signals that it has become readable, until it is closed. */
void drain_wake_on(struct drain *drain, int fd);
/* For a change to what a channel reads from. */
void drain_lock(struct drain *drain);
void drain_unlock(struct drain *drain);
/* With the lock: sweeps at once, however full the spool is. */
void drain_flush(struct drain *drain);

/* It leaves a burst to the drain's thread, whose helpers have the priority for it. */
void drain_sweep(struct drain *drain);
/* Once the rings have no writer: ends the thread, and sweeps up everything, however full the spool is. */
void drain_finish(struct drain *drain);
/* Gives each channel its part of a batch. */
void drain_split(const struct batch *batch);
