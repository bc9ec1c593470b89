/* Takes the place of pt_import.c where there is no libipt: a hardware trace is left out, with a note. */
#include <stdlib.h>

#include "import/pt_import.h"

struct pt_import {
	struct importer *importer;
	bool has_trace;
};

struct pt_import *pt_import_new(struct importer *importer)
{
	struct pt_import *pt = NEW(struct pt_import);

	pt->importer = importer;
	return pt;
}

void pt_import_free(struct pt_import *pt)
{
	free(pt);
}

void pt_import_survey(struct pt_import *pt, const struct perf_item *item)
{
	pt->has_trace |= item->record.type == RECORD_AUXTRACE_INFO || item->record.type == RECORD_AUXTRACE;
}

int pt_import_prepare(struct pt_import *pt, struct error *err)
{
	return 0;
}

int pt_import_catch_up(struct pt_import *pt, u64 ns, struct error *err)
{
	return 0;
}

void pt_import_remapped(struct pt_import *pt, s32 pid)
{
}

void pt_import_end_thread(struct pt_import *pt, s32 tid, u64 ns)
{
}

bool pt_import_waits_for_end(const struct pt_import *pt)
{
	return false;
}

int pt_import_finish(struct pt_import *pt, struct error *err)
{
	if (!pt->has_trace)
		return 0;
	return importer_note(pt->importer, err,
			     "the file's hardware trace is left out; if it is Intel PT, import it on x86-64 "
			     "with a ktape that is not static, and the recording can be read here");
}
