/* A unit's line table. It lives in the cache. */
#pragma once

#include "symbols/dwarf/die.h"

struct source_file {
	const char *directory; /* NULL if `name` is absolute */
	const char *name;      /* NULL for a number that no file has */
	const char *path;      /* the two joined, once asked for */
};

struct line_row {
	u64 address;
	u32 line, file;
	u16 column;
	bool is_statement, ends_prologue, ends_sequence;
};

struct line_table {
	struct unit *unit;
	const char *directory; /* of the compilation, or NULL */
	struct source_file *files;
	size_t file_count;

	/* Only from line_table_with_rows(). By address; rows at one address keep their order. */
	struct {
		const struct line_row *items;
		size_t count;
	} rows;
	bool has_rows;

	/* For reading the rows. */
	struct cursor program, operand_counts;
	u8 instruction_sz, line_range, opcode_base;
	s8 line_base;
	bool starts_as_statement;
};

/* These give an empty table where there is none. The first reads only the names of the files. */
struct line_table *line_table_of(struct unit *unit);
struct line_table *line_table_with_rows(struct unit *unit);
/* It may be relative to the table's directory. NULL if there is no such file. */
const char *line_table_path(struct line_table *table, u64 file);
/* The path in an attribute such as DW_AT_decl_file, or NULL. */
const char *die_path(const struct die *die, u16 name);
/* The last row at or before `address` in its sequence, or NULL. */
const struct line_row *line_table_row_at(const struct line_table *table, u64 address);
/* The index of the first row at or behind `address`. */
size_t line_table_first_from(const struct line_table *table, u64 address);
