/* Symbols, and a table that finds them by address. */
#pragma once

#include "base/arena.h"
#include "symbols/image.h"

enum symbol_kind {
	SYMBOL_FUNCTION,
	SYMBOL_RESOLVER, /* an IFUNC: it runs once, and chooses the function of that name */
	SYMBOL_STUB,	 /* in the PLT */
	SYMBOL_DATA,
};

struct symbol {
	const char *name; /* as in the file: see demangle() */
	u64 address;
	u32 size; /* 0 if the file does not say */
	u8 kind;
	bool local;
};

/* Starts out zeroed. Names last as long as the table and the images that they came from. */
struct symbols {
	ARRAY(struct symbol) list; /* once sorted: by address, and the best known of several names last */
	struct arena names;
};

/* Adds .symtab and .dynsym. */
void symbols_add_tables(struct symbols *symbols, const struct image *image);
/* Adds NAME@plt for each stub. */
void symbols_add_stubs(struct symbols *symbols, const struct image *image);
/* Call it after adding. It drops repeats. */
void symbols_sort(struct symbols *symbols);
/* The code that holds `address`, or that has no size and starts there; or NULL. */
const struct symbol *symbols_at(const struct symbols *symbols, u64 address);
void symbols_free(struct symbols *symbols);
