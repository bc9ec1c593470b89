/* An explanation for a terminal, or as JSON. docs/why.md describes both. */
#pragma once

#include "analyze/why/why.h"

struct why_style {
	size_t lines; /* to fit in, or 0 to show every cause and whole chains */
	bool colour;
};

void why_text_add(struct buffer *out, const struct why *why, const struct why_style *style);
void why_json_add(struct buffer *out, const struct why *why);
