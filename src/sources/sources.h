/* Every live source. */
#pragma once

#include "capture/source.h"

/* In the order of their names, up to a NULL. */
extern const struct source_type *const source_types[];
