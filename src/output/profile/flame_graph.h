#pragma once

#include "analyze/profile/profile.h"

/*
 * Appends one <svg> element with its own style and script, fit to be a file or a part of an HTML page. The
 * profile needs a tree. `id` is letters and dashes, and unique in the page; `title` may be any text.
 */
void flame_graph_add(struct buffer *out, const struct profile *profile, const char *id, const char *title);
