/* Attaches programs to places in files and in the kernel. Closing a link takes all that it did away. */
#pragma once

#include "probe/plan.h"

/* Not in the headers of Linux 6.1. */
#define ATTACH_UPROBE_MULTI 48

/* Starts out zeroed. */
struct links {
	ARRAY(int) fds;
};

/* Whether the kernel takes many uprobes in one link, which it also removes much faster. */
bool links_can_batch(void);
/* `kind` is "uprobe" or "kprobe". */
int links_check_kernel(const char *kind, struct error *err);
/* Every site of the plan, in the process `pid` or, if that is 0, in all. */
int links_add_uprobes(struct links *links, const struct probe_plan *plan, int program_fd, bool batch, s32 pid,
		      struct error *err);
/* These return an errno, or 0. */
int links_add_kprobe(struct links *links, int program_fd, u64 address, bool at_return, u32 site);
int links_add_fexit(struct links *links, int program_fd, u32 site);
void links_close(struct links *links);
