/* A BPF program that a software event of perf's runs, on each CPU. */
#pragma once

#include <bpf/libbpf.h>

#include "capture/losses.h"
#include "perf/cpu_events.h"

struct cpu_program {
	const struct bpf_program *program;
	const char *source; /* as its losses name it */
	/* The caller fills in `attr`, and the rest starts out zeroed. */
	struct cpu_events events;
	u64 hotplug_seen_ns;
};

/* `what` is a noun for messages. */
int cpu_program_start(struct cpu_program *self, const char *what, struct error *err);
/* Takes in CPUs that have come online, and reports the time in which they were not watched. */
void cpu_program_poll(struct cpu_program *self, struct losses *losses, u64 now_ns);
void cpu_program_stop(struct cpu_program *self);
