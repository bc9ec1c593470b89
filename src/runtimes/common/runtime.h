/* What ktape knows of each runtime, and how it is recognised in a file. */
#pragma once

#include <assert.h>

#include "runtimes/common/layout.h"
#include "runtimes/common/runtime_set.h"
#include "symbols/image.h"

/* What a program or library holds. Addresses are those that it was linked for. */
struct runtime_build {
	const struct runtime *runtime; /* NULL if it holds none */
	bool has_layout;	       /* false if this build is not known */
	/* As in struct walked_process. */
	s32 layout[WALK_LAYOUT_WORDS];
	u64 root;
	u64 loop_offset; /* in the file, of a function of `loops` that may have no name; or 0 */
	u32 minor;	 /* of its version */
	char version[64];
};

/* `layout` may be NULL. */
static inline void runtime_build_use(struct runtime_build *build, const struct versioned_layout *layout)
{
	if (!layout)
		return;
	assert(layout->size <= sizeof(build->layout));
	memcpy(build->layout, layout->offsets, layout->size);
	build->has_layout = true;
	build->minor = layout->minor;
}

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
	u32 (*find_line)(u32 minor, struct cursor table, u32 first_line, u32 instruction);
	/* For one that compiles, and describes itself. It has no layouts. */
	const struct code_reader *reader;
	const char *versions; /* those that are known without a row of `layouts` */
};
