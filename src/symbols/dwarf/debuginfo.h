/* All the DWARF of one program: its units, and the functions and blocks that hold an address. */
#pragma once

#include "symbols/dwarf/lists.h"
#include "symbols/dwarf/split.h"

struct debuginfo {
	struct dwarf_cache cache;
	struct dwarf_file file, shared;
	struct split_files split;
	bool is_indexed;
	struct ranges code; /* the numbers are indexes of units */
};

/* From the function down to the innermost block or inlined call. */
struct scopes {
	struct die items[DIE_DEPTH_MAX];
	size_t count;
};

/*
 * NULL if `image` has none. `shared` is dwz's file, or NULL. `root` and `path` are the program's, for split
 * DWARF. All must outlive the result.
 */
struct debuginfo *debuginfo_new(const struct image *image, const struct image *shared, const char *root,
				const char *path);
void debuginfo_free(struct debuginfo *info);
/* Call it before each question: it allows that a bounded amount of work. */
void debuginfo_begin(struct debuginfo *info);
/* Whether that work was used up, so that the answer is incomplete. */
bool debuginfo_gave_up(const struct debuginfo *info);

/* Unit `index` of the file, with its entries if it is split; NULL past the last. */
struct unit *debuginfo_unit(struct debuginfo *info, size_t index);
/* NULL if none holds `address`. */
struct unit *debuginfo_unit_at(struct debuginfo *info, u64 address);
/* The function, not inlined, that holds `address`. */
bool debuginfo_function_at(struct debuginfo *info, u64 address, struct die *function);
/* There are none if no function holds it. */
void debuginfo_scopes_at(struct debuginfo *info, u64 address, struct scopes *scopes);
/* Adds the scopes inside the last that hold `address`; with `blocks_only`, no inlined call. */
void scopes_descend(struct scopes *scopes, u64 address, bool blocks_only);
/* The entries from `outer` down to `inner`, both included. There are none if it does not lie inside. */
void scopes_between(const struct die *outer, const struct die *inner, struct scopes *scopes);
/* Whether it lies inside a function. */
bool die_is_local(const struct die *die);
/* Appends its name, behind those of the namespaces and classes around its declaration. */
void die_add_full_name(const struct die *die, struct buffer *out);
