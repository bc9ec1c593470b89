/* A sample's call chain, or its copy of the stack, as named frames. */
#pragma once

#include "import/importer.h"

struct chains *chains_new(struct importer *importer, struct error *err);
void chains_free(struct chains *chains);
void chains_take_kernel_mapping(struct chains *chains, const char *name, u64 start, u64 size, u64 offset);
/* With neither a chain nor a copy, it is the sample's own address. It lasts until the next call. */
const struct stack *chains_stack(struct chains *chains, const struct item *item, const struct sample *sample);
/* Says why the kernel's frames have no names, if that is so. */
int chains_finish(struct chains *chains, struct error *err);
