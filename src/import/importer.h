/* What the parts of an import share. */
#pragma once

#include "import/order.h"
#include "import/request.h"
#include "model/sink.h"
#include "pt/time_slices.h"
#include "unwind/address_spaces.h"

struct task {
	s32 pid;
	char comm[COMM_SZ];
	bool named;    /* at the start of the file, or descended from one that was */
	bool alive;    /* counted among its process's threads */
	bool arriving; /* a switch to it is out, so its own record of arrival is a repeat */
	u8 state;      /* in which it last left a CPU, plus 1 */
};

/* What one pass over the file finds, before any event goes out. */
struct survey {
	u64 first_ns, last_ns;
	u64 malformed_count;
	bool damaged, has_lost_records, has_switch_records;
	u64 damaged_at;
	s32 command_pid;
	u32 cpu_count;
};

struct importer {
	const struct import_request *request;
	struct perf_file file;
	struct survey survey;
	struct trace_info info;
	struct stage late_marker; /* marks what is late, on the way to the caller's sink */
	u64 newest_ns;
	struct map tasks;	  /* by tid */
	struct map thread_counts; /* by pid */
	struct address_spaces *spaces;
	size_t inherited_count; /* about how many mappings in `spaces` came by a fork */
	struct binaries *binaries;
	struct kernel_names *kernel_names;
	struct chains *chains;
	struct samples *samples;
	struct tracepoints *tracepoints;
	struct sched *sched;
	struct pt_import *pt;
};

void importer_init(struct importer *importer, const struct import_request *request, struct sink *sink);

/* NULL if nothing is known of it. */
struct task *importer_find_task(const struct importer *importer, s32 tid);
/* NULL for the idle task and for an unknown one. `pid` may be ID_UNKNOWN. */
struct task *importer_get_task(struct importer *importer, s32 pid, s32 tid);

/* An event at the record's time, of its task. */
struct event importer_event(struct importer *importer, const struct event_type *type,
			    const struct origin *origin, const struct value *args);
int importer_emit(struct importer *importer, const struct event *event, struct error *err);
int importer_note(struct importer *importer, struct error *err, const char *format, ...) PRINTF_LIKE(3);
/* Whether the file's kernel has the running one's release and processor. */
bool importer_is_local(const struct importer *importer);
