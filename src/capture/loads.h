/*
 * Loads the sources' BPF objects, each in a thread of its own, since the verifier takes most of the time that
 * ktape needs to start.
 */
#pragma once

#include <semaphore.h>

#include "base/buffer.h"
#include "bpf/loader.h"

/* Starts out zeroed. */
struct loads {
	ARRAY(struct load *) running;
	sem_t free_cpus; /* while any is running */
};

/* As loader_load(). Leave the object alone until loads_finish(). */
void loads_begin(struct loads *loads, struct bpf_object_skeleton *skeleton, bool classic, const char *what);
/* Waits for all that have begun, and gives the first failure. */
int loads_finish(struct loads *loads, struct error *err);
