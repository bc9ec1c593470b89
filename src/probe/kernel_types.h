/* The arguments of a kernel function, and the members behind them, from the running kernel's BTF. */
#pragma once

#include <bpf/btf.h>

#include "probe/plan.h"

struct kernel_function {
	const struct probe_selector *selector;
	const struct btf *btf;
	const struct btf_type *prototype; /* NULL if it is not known */
};

/* Each argument by its name; or, with no prototype, the registers. */
void kernel_function_fields(const struct kernel_function *function, struct probe_fields *fields,
			    struct arena *arena);
/* A resolve_fn whose context is a struct kernel_function. */
int kernel_function_resolve(void *context, const struct term *term, struct probe_datum *datum,
			    struct error *err);
