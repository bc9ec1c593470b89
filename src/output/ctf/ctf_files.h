/* A CTF 1.8 trace in the layout of LTTng: OUT/kernel/ with the metadata and a stream for each CPU. */
#pragma once

#include "base/map.h"
#include "model/sink.h"
#include "output/directory.h"

/* Starts out zeroed. */
struct ctf_files {
	struct directory directory;
	struct map streams; /* by CPU */
	u64 first_ns, last_ns;
};

/* Refuses a directory that holds another program's trace. An export of ours stays until ctf_files_clear(). */
int ctf_files_open(struct ctf_files *files, const char *out, struct error *err);
int ctf_files_clear(struct ctf_files *files, struct error *err);
/* Events come in order of time. `lost` is the count of events that this one reports as lost. */
int ctf_files_add(struct ctf_files *files, u32 cpu, u64 ts, u32 class_id, const char *bytes, size_t size,
		  u64 lost, struct error *err);
/* `classes` declares the events. The metadata comes last, so a trace that was cut short does not open. */
int ctf_files_finish(struct ctf_files *files, const struct trace_info *info, const struct buffer *classes,
		     struct error *err);
void ctf_files_free(struct ctf_files *files);
