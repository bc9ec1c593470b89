/* From what a walker sent to frames, or labels. */
#pragma once

#include "base/arena.h"
#include "model/stack.h"
#include "runtimes/common/runtime.h"

struct walk_reader {
	struct walk_head head;
	struct cursor frames, texts;
};

/* False if the bytes are no walk. It points into them. */
bool walk_open(struct walk_reader *walk, struct cursor bytes);
/* `index` is below head.frame_count. */
struct walk_frame walk_frame_at(const struct walk_reader *walk, u32 index);
/* The bytes as the target has them. */
struct cursor walk_bytes(const struct walk_reader *walk, struct walk_text text);
/* Sealed. It and its texts are in `arena`. */
const struct frame *walk_name(const struct walk_reader *walk, const struct walk_frame *raw,
			      const struct runtime_build *build, struct arena *arena);
/* In UTF-8, in `arena`. */
const char *utf16_text(const u16 *units, size_t count, bool cut, struct arena *arena);
