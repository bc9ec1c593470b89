/* A diff for a terminal, as JSON, or as a page. docs/diff.md describes them. */
#pragma once

#include "analyze/diff/diff.h"

struct diff_style {
	size_t limit; /* of the rows of each view */
	bool with_noise;
	bool colour;
};

void diff_text_add(struct buffer *out, const struct diff *diff, const struct diff_style *style);
void diff_json_add(struct buffer *out, const struct diff *diff, const struct diff_style *style);
void diff_html_add(struct buffer *out, const struct diff *diff, const struct diff_style *style);

static inline bool diff_shows(const struct diff_style *style, const struct diff_row *row)
{
	return style->with_noise || diff_stands_out(row);
}
