/* Finds the Intel PT in a perf.data, and has it decoded in step with the other records. */
#pragma once

#include "import/importer.h"

struct pt_import *pt_import_new(struct importer *importer);
void pt_import_free(struct pt_import *pt);

/* For each record, as it is stored. */
void pt_import_survey(struct pt_import *pt, const struct perf_item *item);
/* After the survey. It may move the start of the trace. Without Intel PT, this and the rest do nothing. */
int pt_import_prepare(struct pt_import *pt, struct error *err);

int pt_import_catch_up(struct pt_import *pt, u64 ns, struct error *err);
void pt_import_remapped(struct pt_import *pt, s32 pid);
void pt_import_end_thread(struct pt_import *pt, s32 tid, u64 ns);
/* Where the trace or the records have no times, it is decoded last, with the mappings as they were left. */
bool pt_import_waits_for_end(const struct pt_import *pt);
/* Decodes the rest, and says what could not be decoded. */
int pt_import_finish(struct pt_import *pt, struct error *err);
