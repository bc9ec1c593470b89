#include "sources/sources.h"

#include "registry.h"

#define DECLARE(name) extern const struct source_type name##_source;
#define ADDRESS_OF(name) &name##_source,

FOR_EACH_SOURCE(DECLARE)
const struct source_type *const source_types[] = { FOR_EACH_SOURCE(ADDRESS_OF) NULL };
