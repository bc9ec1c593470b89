/* The code that one process's runtime has compiled, as its reader finds it. */
#pragma once

#include "runtimes/common/code_reader.h"

/* Code of the runtime's own file is mapped at `mapped_at`. */
struct compiled_code *compiled_code_new(const struct runtime_build *build, struct remote_memory memory,
					u64 mapped_at);
void compiled_code_free(struct compiled_code *code);

/* Before each stack. The names of the one before are then gone. `walk` may be NULL. */
void compiled_code_begin(struct compiled_code *code, const struct address_space *space, u64 time_ns,
			 const struct walk_reader *walk);
/* As that of a struct code_reader. */
enum walk_result compiled_code_step(struct compiled_code *code, struct frame_walk *walk,
				    const struct mapping *mapping, struct named_frames *names);

enum code_trouble {
	CODE_READABLE,
	CODE_UNKNOWN_BUILD,
	CODE_REFUSED,
	CODE_GONE, /* before anything of use was read */
};

enum code_trouble compiled_code_trouble(const struct compiled_code *code);
