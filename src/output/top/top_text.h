/* The lines of ktape top, for its screen and for its tables. None ends in a newline. */
#pragma once

#include "analyze/top/top_rows.h"

void top_add_summary(struct buffer *out, const struct activity_snapshot *snapshot, u64 start_ns);
/* `columns` is the room for a line, or 0 for any. */
void top_add_header(struct buffer *out, struct top_view view, size_t columns);
void top_add_row(struct buffer *out, const struct top_row *row, struct top_view view, size_t columns);
/* Who the row is about, and all of what it is doing. */
void top_add_title(struct buffer *out, const struct top_row *row, struct top_view view);
void top_add_doing(struct buffer *out, const struct top_row *row);

/* All of them, as lines: up to `row_limit` rows, or all if that is 0. */
void top_add_table(struct buffer *out, const struct activity_snapshot *snapshot, struct top_view view,
		   u64 start_ns, size_t row_limit);
