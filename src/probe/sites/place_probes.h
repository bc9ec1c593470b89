/* Probes that are instants at a line, an inlined call or an instruction, in a file or in the kernel. */
#pragma once

#include "probe/choice.h"
#include "probe/flow.h"
#include "probe/sites/places.h"
#include "symbols/kallsyms.h"

/* The code that they go into. */
struct probed_code {
	struct binary *binary; /* may be NULL in the kernel */
	const char *path;      /* NULL for the kernel and its modules */
	struct map *taken;
	u64 go_start, go_end;
	/* Of the kernel. */
	const struct kallsyms *symbols;
	const char *module; /* as in struct kernel_symbol */
	u64 slide;
};

/*
 * For a selector with a line. It matches nothing where the code lacks that file or function, and fails if
 * only the line is at fault.
 */
int lines_choose(struct choice *choice, const struct probed_code *code, struct error *err);
/* For a selector of a function: its inlined calls. Sets `*is_from_header` if it is defined in one. */
int inlined_choose(struct choice *choice, const struct probed_code *code, bool *is_from_header,
		   struct error *err);
/* For a selector with an offset or an address. */
int instruction_choose(struct choice *choice, const struct probed_code *code, u64 address, struct error *err);
/* For a selector with a line that has matched nothing. `code` is the first that was searched. */
int lines_refuse(struct choice *choice, const struct probed_code *code, struct error *err);

/* Whether Go's calling convention holds in the function of that symbol. */
bool probed_code_is_go(const struct probed_code *code, u64 address, const char *symbol);
/* The instructions of the function that holds `address`. False if there is none. */
bool probed_code_flow(const struct probed_code *code, u64 address, struct function *function,
		      struct flow *flow);
