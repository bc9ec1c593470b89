/* The program, container and files behind a CPU sample or a wait. */
#pragma once

#include "model/origins.h"
#include "sources/stack/stacker.h"

struct origins *origins_new(struct stacker *stacker);
void origins_free(struct origins *origins);
