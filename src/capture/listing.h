/* The events that some sources offer, and what to say of a selector that matches none. */
#pragma once

#include "capture/source.h"

/* `sources` ends with a NULL; `selector` may be NULL. A name may come again, with other fields. */
int sources_list(const struct source_type *const *sources, const struct target_request *target,
		 const char *selector, type_fn *found, void *context, struct error *err);
/* Fails with the nearest real names. */
int sources_refuse(const struct source_type *const *sources, const struct target_request *target,
		   const char *selector, struct error *err);
