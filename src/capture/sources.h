/* All live sources: their options, their events, and whether they work here. */
#pragma once

#include "capture/source.h"

/* Up to a NULL. */
extern const struct source_type *const source_types[];

void sources_declare_options(struct options *options);
/* `selector` may be NULL. A name may come more than once, with different fields. */
int sources_list(const struct options *options, const char *selector, type_fn *found, void *context,
		 struct error *err);
/* Fails with the nearest real names. */
int sources_refuse(const struct options *options, const char *selector, struct error *err);
