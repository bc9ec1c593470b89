/*
 * Picks the addresses at which a line is entered. The line table has a row for each piece that the compiler
 * has cut a line into, and for each copy that it has made. A probe belongs on every copy, and on only one
 * piece.
 */
#pragma once

#include "probe/sites/place.h"
#include "symbols/dwarf/line_table.h"

/* The rows of one line in one unit. */
struct line_rows {
	struct line_table *table;
	const bool *is_wanted; /* for each of its files */
	u32 line;
};

void statements_find(struct places *places, struct binary *binary, const struct line_rows *rows);
