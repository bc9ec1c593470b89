#include "import/pt_import.h"

#include <inttypes.h>
#include <stdlib.h>

#include "import/pt_buffers.h"
#include "import/sched.h"
#include "pt/decoder.h"

#define CONFIG_PASS_THROUGH 1
#define CONFIG_BRANCH 0x2000
#define MTC_PERIOD_SHIFT 14
#define SWITCHES_FROM_TRACEPOINT 1

struct pt_import {
	struct importer *importer;
	u32 auxtrace_type;
	u64 info[PT_INFO_COUNT];
	const struct perf_event_attr *attr;
	struct pt_buffers buffers;
	struct time_slices *slices;
	struct pt_decoder *decoder;
	bool timed, waits_for_end;
};

struct pt_import *pt_import_new(struct importer *importer)
{
	struct pt_import *pt = NEW(struct pt_import);

	pt->importer = importer;
	return pt;
}

void pt_import_free(struct pt_import *pt)
{
	if (!pt)
		return;
	pt_decoder_free(pt->decoder);
	time_slices_free(pt->slices);
	pt_buffers_free(&pt->buffers);
	free(pt);
}

void pt_import_survey(struct pt_import *pt, const struct perf_item *item)
{
	struct cursor body = item->record.body;

	if (item->record.type == RECORD_AUXTRACE_INFO) {
		pt->auxtrace_type = (u32)cursor_u64(&body);
		for (size_t i = 0; i < PT_INFO_COUNT; i++)
			pt->info[i] = cursor_u64(&body);
	} else if (item->record.type == RECORD_AUXTRACE) {
		pt_buffers_take_auxtrace(&pt->buffers, &item->record);
	} else if (item->record.type == PERF_RECORD_AUX) {
		pt_buffers_take_aux(&pt->buffers, item, pt->info[PT_INFO_PER_CPU]);
	}
}

static void take_switch(struct pt_import *pt, const struct perf_item *item, u32 cpu, struct task_id own)
{
	struct cursor body = item->record.body;
	struct task_id other = { .pid = (s32)cursor_u32(&body), .tid = 0 };
	bool wide = item->record.type == PERF_RECORD_SWITCH_CPU_WIDE;

	other.tid = wide ? (s32)cursor_u32(&body) : TID_NOBODY;
	if (item->record.misc & PERF_RECORD_MISC_SWITCH_OUT)
		time_slices_switch(pt->slices, cpu, item->origin.time_ns, own, other);
	else
		time_slices_arrive(pt->slices, cpu, item->origin.time_ns, wide ? &other : NULL, own);
}

static void take_slice(struct pt_import *pt, const struct perf_item *item)
{
	const struct origin *origin = &item->origin;
	struct task_id own = { .pid = origin->pid, .tid = origin->tid }, next;
	u32 type = item->record.type, cpu = (u32)origin->cpu;

	if (type == PERF_RECORD_LOST)
		time_slices_lose(pt->slices, origin->cpu, origin->time_ns);
	else if (origin->cpu == ID_UNKNOWN || !origin->time_ns)
		return;
	else if (type == PERF_RECORD_SWITCH || type == PERF_RECORD_SWITCH_CPU_WIDE)
		take_switch(pt, item, cpu, own);
	else if (type == PERF_RECORD_ITRACE_START)
		time_slices_begin(pt->slices, cpu, origin->time_ns, own);
	else if (type == PERF_RECORD_EXIT)
		time_slices_exit(pt->slices, cpu, origin->time_ns, own);
	else if (type == PERF_RECORD_SAMPLE && !pt->importer->survey.has_switch_records &&
		 sched_read_switch(pt->importer->sched, item, &own, &next))
		time_slices_switch(pt->slices, cpu, origin->time_ns, own, next);
}

static bool tracks_switches(const struct pt_import *pt)
{
	const struct perf_file *file = &pt->importer->file;
	bool asked = pt->info[PT_INFO_SWITCHES] == SWITCHES_FROM_TRACEPOINT;

	for (size_t i = 0; i < file->events.count; i++)
		asked |= file->events.items[i]->attr.context_switch;
	return asked || pt->importer->survey.has_switch_records;
}

static int gather_slices(struct pt_import *pt, struct error *err)
{
	pt->slices = time_slices_new();
	if (pt->waits_for_end || !tracks_switches(pt))
		return 0;
	struct order *order = order_new(&pt->importer->file);

	for (const struct perf_item *item; (item = order_next(order));)
		take_slice(pt, item);
	order_free(order);
	return time_slices_check(pt->slices, err);
}

static bool describe(void *context, struct task_id *id, char comm[COMM_SZ])
{
	struct importer *importer = context;
	const struct task *task = importer_find_task(importer, id->tid);

	if (task) {
		id->pid = id->pid == ID_UNKNOWN ? task->pid : id->pid;
		memcpy(comm, task->comm, COMM_SZ);
	}
	return !importer->request->named_only || (task && task->named);
}

static struct timing_setup read_timing(const struct pt_import *pt)
{
	const u64 *info = pt->info;
	u64 config = pt->attr->config;

	return (struct timing_setup){
		.usable = (config & info[PT_INFO_TSC_BIT]) && info[PT_INFO_HAS_TIME_ZERO] &&
			  info[PT_INFO_TIME_MULT],
		.shift = (u16)(info[PT_INFO_TIME_SHIFT] & 63),
		.mult = (u32)info[PT_INFO_TIME_MULT],
		.zero = info[PT_INFO_TIME_ZERO],
		.mtc_period = (u8)((config >> MTC_PERIOD_SHIFT) & 15),
		.tsc_per_ctc_numerator = (u32)info[PT_INFO_TSC_PER_CTC_NUMERATOR],
		.tsc_per_ctc_denominator =
			config & info[PT_INFO_MTC_BIT] ? (u32)info[PT_INFO_TSC_PER_CTC_DENOMINATOR] : 0,
		.nonturbo_ratio = (u8)info[PT_INFO_NONTURBO_RATIO],
	};
}

static bool has_branches(const struct perf_event_attr *attr)
{
	return !(attr->config & CONFIG_PASS_THROUGH) || (attr->config & CONFIG_BRANCH);
}

int pt_import_prepare(struct pt_import *pt, struct error *err)
{
	struct importer *importer = pt->importer;

	for (size_t i = 0; pt->auxtrace_type == AUXTRACE_INTEL_PT && i < importer->file.events.count; i++)
		if (importer->file.events.items[i]->attr.type == pt->info[PT_INFO_PMU_TYPE])
			pt->attr = &importer->file.events.items[i]->attr;
	if (!pt->attr || !has_branches(pt->attr))
		return 0;
	if (pt->buffers.too_many)
		return error_set(err, "%s has over %d buffers of Intel PT; record without --per-thread",
				 importer->file.name, PT_BUFFERS_MAX);
	struct pt_decoder_request request = {
		.timing = read_timing(pt),
		.spaces = importer->spaces,
		.sink = &importer->late_marker.sink,
		.describe = describe,
		.context = importer,
		.end_ns = importer->survey.last_ns,
		.snapshot = pt->info[PT_INFO_SNAPSHOT],
	};

	pt->timed = request.timing.usable;
	pt->waits_for_end = !pt->timed || !importer->survey.last_ns;
	request.start_ns = pt->timed ? 0 : importer->survey.last_ns;
	if (gather_slices(pt, err))
		return -1;
	request.slices = pt->slices;
	pt->decoder = pt_decoder_new(&request);
	for (size_t i = 0; i < pt->buffers.list.count; i++) {
		struct pt_buffer *buffer = pt->buffers.list.items[i];

		pt_buffer_join(buffer, request.snapshot);
		if (buffer->pieces.count)
			pt_decoder_add_buffer(pt->decoder, buffer->cpu, buffer->tid, buffer->pieces.items,
					      buffer->pieces.count);
	}
	u64 first_ns = pt_decoder_first_ns(pt->decoder);

	if (first_ns && (!importer->survey.first_ns || first_ns < importer->survey.first_ns))
		importer->survey.first_ns = first_ns;
	return 0;
}

int pt_import_catch_up(struct pt_import *pt, u64 ns, struct error *err)
{
	return pt->decoder && !pt->waits_for_end ? pt_decoder_catch_up(pt->decoder, ns, err) : 0;
}

void pt_import_remapped(struct pt_import *pt, s32 pid)
{
	if (pt->decoder)
		pt_decoder_remapped(pt->decoder, pid);
}

void pt_import_end_thread(struct pt_import *pt, s32 tid, u64 ns)
{
	if (pt->decoder)
		pt_decoder_end_thread(pt->decoder, tid, ns);
}

bool pt_import_waits_for_end(const struct pt_import *pt)
{
	return pt->waits_for_end;
}

static int note_gaps(struct pt_import *pt, struct error *err)
{
	const struct pt_output *output = pt_decoder_output(pt->decoder);
	struct buffer list = { 0 };

	for (enum gap_reason reason = GAP_KERNEL + 1; reason < GAP_REASON_COUNT; reason++)
		if (output->gap_counts[reason])
			buffer_printf(&list, "%s%" PRIu64 " %s", list.size ? ", " : "",
				      output->gap_counts[reason], gap_reason_names[reason]);
	if (output->first_missing_file)
		buffer_printf(&list, "; the first missing code is in %.200s%s", output->first_missing_file,
			      pt->importer->request->locate ? ""
							    : ", and --symfs says where to look for files");
	int failed = list.size ? importer_note(pt->importer, err, "Intel PT has gaps (pt:gap): %s",
					       buffer_text(&list))
			       : 0;

	buffer_free(&list);
	return failed;
}

static const char *find_shortfall(const struct pt_import *pt)
{
	if (!pt->attr)
		return pt->auxtrace_type || pt->buffers.list.count
			       ? "the file has a hardware trace that is not Intel PT, or does not say what "
				 "it is; it is left out"
			       : NULL;
	if (!pt->decoder)
		return "Intel PT was recorded without branches; leave out branch=0";
	if (pt->attr->exclude_user)
		return "ktape decodes Intel PT only in user mode; record intel_pt//u";
	if (!pt->buffers.list.count)
		return "the file has no Intel PT data";
	return pt->timed ? NULL
			 : "Intel PT has no times, so all its events are at one moment; record with tsc=1";
}

int pt_import_finish(struct pt_import *pt, struct error *err)
{
	const char *shortfall = find_shortfall(pt);
	u64 ns = pt->importer->newest_ns;

	if (pt->decoder && (pt_decoder_finish(pt->decoder, &ns, err) || note_gaps(pt, err)))
		return -1;
	return shortfall ? importer_note(pt->importer, err, "%s", shortfall) : 0;
}
