/* One process's .NET runtime, and the way from an address to its method. */
#pragma once

#include "runtimes/common/code_reader.h"
#include "runtimes/dotnet/layout.h"

#define DOTNET_FRAME_TYPE "dotnet"

struct clr {
	struct code_context *context;
	struct remote_memory *memory;
	u32 major;
	u64 descriptor, debugger_table; /* addresses */
	bool has_layout;
	struct dotnet_layout layout;
	struct named_frames stub_name;
};

/* A place in a method, or in one of the funclets that handle its exceptions. */
struct clr_site {
	u64 start, end;	 /* of that part */
	u64 unwind_info; /* its UNWIND_INFO */
	u64 header_at;	 /* in compiled code: where the pointer to its header is */
	u64 identity, seen_ns;
	u64 trusted_from_ns; /* earlier stacks may be of the code that it replaced */
	struct named_frames name;
};

/* NULL if no method has code there, or it may have been another at the time of the stack. */
const struct clr_site *clr_site_at(struct clr *clr, u64 address);
