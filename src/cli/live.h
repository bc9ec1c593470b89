/* What the commands that trace have in common: a target, a selection, and how the run ends. */
#pragma once

#include "base/clock.h"
#include "capture/capture.h"
#include "cli/command.h"
#include "cli/options.h"
#include "cli/outfile.h"
#include "cli/tally.h"
#include "cli/where.h"

#define LIVE_USAGE "[OPTION...] [--] COMMAND... | -p PID | --cgroup PATH | -a"

#define BACKEND_OPTION \
	{ \
		"backend", 0, "bpf|ptrace", "how to trace (bpf where it is allowed)" \
	}

/* For where the kernel drops or counts most events. A ring that fills up wakes the drain by itself. */
#define QUIET_ROUND_NS (50 * NS_PER_MS)

/* Starts out zeroed. */
struct live {
	const struct options *options;
	struct selection selection;
	struct selection awaited_probes;
	struct where where;
	struct target_request target;
	struct ptrace_request ptrace; /* if `target` points to it */
	struct error no_bpf;	      /* what its reason points to */
	struct capture_config config;
	struct outfile file; /* begun once the trace has started; may stay unopened */
	struct tally tally;
	struct capture *capture;
	bool watched;	/* show calls that are blocked without waiting for their end */
	bool needs_bpf; /* the ptrace back end is no substitute */
	bool started;
	int wait_status; /* as from capture_wait_status(), once it is finished */
};

/* The options of the target and of the capture. */
void live_declare(struct options *options);
/* Reads those options. `defaults` is the selection where -e chooses none. */
int live_prepare(struct live *live, const struct options *options, const char *defaults, struct error *err);
/* Keeps the command's output out of a file that no text may enter, by sending it to standard error. */
int live_guard_file(struct live *live, const struct outfile *file, struct error *err);
/* Traces into `sink`, and releases it. */
int live_run(struct live *live, struct sink *sink, struct error *err);
/* Releases `live`, says what failed if `failed`, and returns ktape's exit status. */
int live_finish(struct live *live, bool failed, const struct error *err);
