/* The kernel's functions and their types, from which selectors choose kprobes. */
#pragma once

#include <bpf/btf.h>

#include "probe/choice.h"
#include "symbols/kallsyms.h"
#include "symbols/kernel_files.h"

struct kernel_function {
	const struct btf *btf;
	const struct btf_type *prototype; /* NULL if it is not known */
};

/* Starts out zeroed. */
struct kernel_functions {
	struct kallsyms *symbols;
	struct btf *btf;
	struct map modules;    /* the address of a module's name to its BTF */
	struct map prototypes; /* the hash of a module and function name to a type's id */
	struct map namesakes;  /* the same hash to how many functions have that name */
	struct kernel_files files;
	struct map taken;   /* addresses */
	struct map by_name; /* the addresses of those that were asked for without a glob */
};

/*
 * A choose_fn whose context is a struct kernel_functions. A probe with a result gets two sites: its entry,
 * then its return.
 */
int kernel_functions_choose(void *context, struct choice *choice, struct error *err);
struct kernel_function kernel_functions_describe(struct kernel_functions *functions,
						 const struct kernel_symbol *symbol);
void kernel_functions_free(struct kernel_functions *functions);
