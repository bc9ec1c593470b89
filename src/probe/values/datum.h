/* How an object is shown: as a number, by an enum's names, or as the text of a language's string. */
#pragma once

#include "probe/plan.h"
#include "probe/values/object.h"

/* `with_names` is false where a released field has the number of an enum or a bool. */
struct probe_datum datum_of_object(struct arena *arena, struct object object, enum field_form form,
				   bool with_names);
