/* The jobs that an event loop hands to other threads, which ring a doorbell when they are done. */
#pragma once

#include "analyze/traffic/stretch.h"

/* For the job that this worker finished at `done_ns`. */
struct gap job_of_worker(const struct stretch *stretch, const struct timeline_thread *worker, u64 done_ns);
/*
 * Of the doorbells that the loop has polled after, but neither slept nor gone round for long: the one whose
 * job began as the stretch did, or else the last. `idle` is its last sleep, or NULL. The stretch must have a
 * poll.
 */
struct gap job_likeliest(const struct stretch *stretch, const struct segment *idle);
