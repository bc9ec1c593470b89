#pragma once

#include "analyze/profile/profile.h"

/* Appends a whole SVG file, with its own style and script. The profile needs a TREE_OF_FRAMES. */
void flame_graph_add(struct buffer *out, const struct profile *profile);
