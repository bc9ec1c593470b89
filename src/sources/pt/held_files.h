/* The files that the target has mapped, held until the trace is decoded. Their paths may be gone by then. */
#pragma once

#include "unwind/mapping_change.h"

/* It takes `change` over. The map starts out zeroed. */
void held_files_add_located(struct map *files, struct mapping_change *change);
/* From the body of an MMAP2 record. */
void held_files_add_record(struct map *files, struct cursor body, u64 monotonic_ns);
/* For an import_request, with the map as its context. */
void held_files_locate(void *files, struct file_request *file);
void held_files_free(struct map *files);
