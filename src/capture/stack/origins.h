/* The program, container and files behind a CPU sample or a wait. */
#pragma once

#include "capture/stack/stacker.h"
#include "model/origins.h"

struct origins *origins_new(struct stacker *stacker);
void origins_free(struct origins *origins);
