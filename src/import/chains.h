/* A sample's call chain, or its copy of the stack, as named frames. */
#pragma once

#include "import/importer.h"

struct chains *chains_new(struct importer *importer);
void chains_free(struct chains *chains);
/*
 * A deferred chain is recorded when its thread returns from the kernel, any time after the samples that refer
 * to it. So the survey gathers them. False if the record is malformed.
 */
bool chains_survey_deferred(struct chains *chains, const struct perf_item *item);
/* With neither a chain nor a copy, it is the sample's own address. It lasts until the next call. */
const struct stack *chains_stack(struct chains *chains, const struct perf_item *item,
				 const struct perf_sample *sample);
/* Says if stack copies were passed over. */
int chains_finish(struct chains *chains, struct error *err);
