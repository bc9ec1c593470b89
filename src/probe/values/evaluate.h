/* Works out a field's expression in a scope. */
#pragma once

#include "probe/plan.h"
#include "probe/values/scope.h"

/* A resolve_fn whose context is a struct probe_scope. */
int scope_resolve(void *context, const struct term *term, enum field_form form, struct probe_datum *datum,
		  struct error *err);
