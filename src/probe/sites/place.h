/* The instructions that a search of DWARF has found. */
#pragma once

#include "symbols/binary.h"
#include "symbols/dwarf/die.h"

struct place {
	u64 address;
	struct die instance; /* the function or inlined call that it belongs to; its unit may be NULL */
	const char *name;    /* of a function that was searched for */
	bool is_entry;	     /* of that instance */
};

/* A file whose name fits, and its lines with code on either side of the one that was asked for. */
struct source_match {
	const char *path;
	u32 before, after; /* 0 if there is none */
	bool has_line;
};

/* Starts out zeroed. */
struct places {
	ARRAY(struct place) list;
	ARRAY(struct source_match) sources;
	bool is_partial; /* a line has pieces that may be copies of it, and those are not probed */
	struct arena arena;
};
