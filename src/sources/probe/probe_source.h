/* What the sources for probes in files and in the kernel share: the BPF object, and its records. */
#pragma once

#include "capture/source.h"
#include "probe/spans.h"
#include "sources/probe/links.h"
#include "sources/probe/moved_code.h"

#include "probe.skel.h"
#include "probe/choice.h"

/* Each of those sources starts with this structure, and sets the source's `start` and `free`. */
struct probe_source {
	struct source source;
	struct capture *capture;
	struct probe_trace trace;
	struct probe_plan plan;
	struct probe_bpf *bpf;
	struct links links;
	struct spans spans;
	struct moved_code moved; /* only in files */
	struct feed *moments;
};

void probe_source_init(struct probe_source *probes, struct capture *capture);
/* Opens the object for a plan that is complete. */
int probe_source_open(struct probe_source *probes, bool in_kernel, struct error *err);
int probe_source_load(struct probe_source *probes, struct error *err);
/* Call it once every site is attached. */
int probe_source_start(struct probe_source *probes, struct error *err);
/* probe_source_init() makes it the source's `poll`. */
int probe_source_poll(struct source *source, u64 now_ns, struct error *err);
/* Does not free the structure itself. */
void probe_source_release(struct probe_source *probes);
