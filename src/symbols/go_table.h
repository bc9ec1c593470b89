/*
 * .gopclntab, the table of functions that Go keeps for its own tracebacks even when stripped. 1.18 and later.
 */
#pragma once

#include "symbols/cfi.h"
#include "symbols/source_lines.h"

/* NULL if the image has none. */
struct go_table *go_table_new(const struct image *image);
void go_table_free(struct go_table *table);

/* Each of these takes NULL for a table. Names last as long as the image. */

/* NULL if no Go function holds `address`. */
const char *go_table_function(const struct go_table *table, u64 address, u64 *start, u64 *end);
/* As source_lines_at(). */
size_t go_table_lines(const struct go_table *table, u64 address,
		      struct source_place places[INLINED_DEPTH_MAX]);
/* As cfi_rule(). */
const struct unwind_rule *go_table_rule(const struct go_table *table, u64 address, struct arena *arena);
