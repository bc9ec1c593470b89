/* What ktape knows of each runtime, and how it is recognised in a file. */
#pragma once

#include "runtimes/common/layout.h"
#include "runtimes/common/runtime_set.h"
#include "symbols/image.h"

/* What a program or library holds. Addresses are those that it was linked for. */
struct runtime_build {
	const struct runtime *runtime;	       /* NULL if it holds none */
	const struct versioned_layout *layout; /* NULL if this build is not known */
	u64 root, check;		       /* as in struct walked_process */
	char version[64];
};

struct runtime {
	enum runtime_kind kind;
	enum walker walker;
	const char *title;
	const char *name; /* on frames, as in OpenTelemetry's profile.frame.type */
	const struct versioned_layout *layouts;
	/* Returns whether the file holds the runtime, of whatever version. */
	bool (*recognise)(const struct image *image, struct runtime_build *build);
	/* How the names start of the native functions that each serve a run of frames. */
	const char *loops[5]; /* up to a NULL */
	const char *top_level;
	/* For frames that come with a table of lines. 0 if it does not tell. */
	u32 (*find_line)(struct cursor table, u32 first_line, u32 instruction);
	/* For one that compiles, and describes itself. It has no layouts. */
	const struct code_reader *reader;
	const char *versions; /* those that the reader was made for */
};
