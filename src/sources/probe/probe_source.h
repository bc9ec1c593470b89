/* What the sources for probes in files and in the kernel share: the BPF object, and its records. */
#pragma once

#include "capture/source.h"
#include "probe/spans.h"
#include "sources/probe/links.h"

#include "probe.skel.h"

/* Each of those sources starts with this structure, and sets the source's `start` and `free`. */
struct prober {
	struct source source;
	struct capture *capture;
	struct plan plan;
	struct probe_bpf *bpf;
	struct links links;
	struct spans spans;
	struct feed *moments;
};

int prober_init(struct prober *prober, struct capture *capture, struct error *err);
/* Opens the object for a plan that is complete. */
int prober_open(struct prober *prober, bool in_kernel, struct error *err);
int prober_load(struct prober *prober, struct error *err);
/* Call it once every site is attached. */
int prober_start(struct prober *prober, struct error *err);
/* prober_init() makes it the source's `poll`. */
int prober_poll(struct source *source, u64 now_ns, struct error *err);
/* Does not free the structure itself. */
void prober_release(struct prober *prober);
