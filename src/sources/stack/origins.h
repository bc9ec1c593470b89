/* The program, container and files behind a CPU sample or a wait. */
#pragma once

#include "model/note.h"
#include "model/origins.h"
#include "unwind/address_spaces.h"

struct origins *origins_new(const struct address_spaces *spaces, struct note_sink *notes);
void origins_free(struct origins *origins);

/* For the events that follow: their task's cgroup, and where the code of its program ends. */
void origins_set_task(struct origins *origins, u64 cgroup_id, u64 code_end);
