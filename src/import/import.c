#include "import/importer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "import/binaries.h"
#include "import/chains.h"
#include "import/import.h"
#include "import/kernel_names.h"
#include "import/pt_import.h"
#include "import/samples.h"
#include "import/sched.h"
#include "import/tasks.h"
#include "import/tracepoints.h"
#include "model/loss.h"

/* It ends at `origin`, and has no length unless its `first_ns` is set. */
static int emit_loss(struct importer *importer, struct lost lost, const struct origin *origin,
		     struct error *err)
{
	struct value args[LOST_FIELD_COUNT];

	lost.last_ns = origin->time_ns ? origin->time_ns : importer->newest_ns;
	lost.first_ns = lost.first_ns ? lost.first_ns : lost.last_ns;
	struct event event = loss_event(&lost, args);

	event.cpu = origin->cpu;
	return lost.count ? importer_emit(importer, &event, err) : 0;
}

static void survey_item(struct importer *importer, struct perf_item *item)
{
	struct survey *survey = &importer->survey;
	const struct origin *origin = &item->origin;
	const struct perf_event_attr *first = &importer->file.events.items[0]->attr;
	u32 type = item->record.type;
	struct cursor body = item->record.body;

	if (origin->time_ns) {
		survey->first_ns =
			survey->first_ns ? MIN(survey->first_ns, origin->time_ns) : origin->time_ns;
		survey->last_ns = MAX(survey->last_ns, origin->time_ns);
	}
	survey->cpu_count = MAX(survey->cpu_count, (u32)(origin->cpu + 1));
	survey->has_lost_records |= type == PERF_RECORD_LOST;
	survey->has_switch_records |= type == PERF_RECORD_SWITCH || type == PERF_RECORD_SWITCH_CPU_WIDE;
	/* perf names the command that it is about to run before any other task. */
	if (type == PERF_RECORD_COMM && !survey->command_pid && first->enable_on_exec)
		survey->command_pid = (s32)cursor_u32(&body);
	if (type == PERF_RECORD_SAMPLE && !sample_take(&origin->event->attr, body, &item->sample))
		survey->malformed_count++;
	else if (type == PERF_RECORD_SAMPLE && origin->event->attr.type == PERF_TYPE_TRACEPOINT)
		sched_survey(importer->sched, origin, item->sample.raw);
	if (type == RECORD_CALLCHAIN_DEFERRED && !chains_survey_deferred(importer->chains, item))
		survey->malformed_count++;
	pt_import_survey(importer->pt, item);
}

/* The pipe form has build ids anywhere among its records. */
static int learn_header(struct perf_file *file, struct error *err)
{
	struct records *records = records_new(file->parts.items[0]);
	struct record record;

	while (!file->too_many_events && records_next(records, &record))
		perf_file_learn(file, &record);
	int failed = records_check(records, file->name, err);

	records_free(records);
	return failed ? -1 : perf_file_check(file, err);
}

static int survey(struct importer *importer, struct error *err)
{
	struct survey *survey = &importer->survey;
	struct perf_item item = { 0 };
	int failed = 0;

	for (size_t i = 0; !failed && i < importer->file.parts.count; i++) {
		struct records *records = records_new(importer->file.parts.items[i]);

		while (records_next(records, &item.record)) {
			if (origin_take(&importer->file, &item.record, &item.origin, &item.sample))
				survey_item(importer, &item);
			else
				survey->malformed_count++;
		}
		if (!survey->damaged)
			survey->damaged = records_damaged(records, &survey->damaged_at);
		failed = records_check(records, importer->file.name, err);
		records_free(records);
	}
	return failed;
}

static const char *clock_name(const struct perf_event_attr *attr)
{
	static const char *const names[] = { [CLOCK_REALTIME] = "CLOCK_REALTIME",
					     [CLOCK_MONOTONIC] = "CLOCK_MONOTONIC",
					     [CLOCK_MONOTONIC_RAW] = "CLOCK_MONOTONIC_RAW",
					     [CLOCK_BOOTTIME] = "CLOCK_BOOTTIME",
					     [CLOCK_TAI] = "CLOCK_TAI" };
	u32 clock = (u32)attr->clockid;

	return attr->use_clockid && clock < COUNT_OF(names) && names[clock] ? names[clock] : "perf";
}

static void describe_trace(struct importer *importer)
{
	const struct perf_file *file = &importer->file;
	struct trace_info *info = &importer->info;

	info->start_ns = importer->newest_ns = importer->survey.first_ns;
	info->pair_ns = file->wall_ns ? file->pair_ns : info->start_ns;
	info->wall_ns = file->wall_ns;
	info->command_pid = MAX(importer->survey.command_pid, 0);
	info->cpu_count = MAX(file->cpu_count, importer->survey.cpu_count);
	info->clock = clock_name(&file->events.items[0]->attr);
	info->host = file->host ? file->host : "";
	info->kernel = file->kernel ? file->kernel : "";
	info->machine = file->machine ? file->machine : "";
	info->target = file->command_line ? file->command_line : file->name;
}

static int prepare(struct importer *importer, struct error *err)
{
	const struct import_request *request = importer->request;
	struct perf_file *file = &importer->file;

	if (perf_file_open(file, request->fd, request->name, err))
		return -1;
	if (!file->events.count && learn_header(file, err))
		return -1;
	if (!file->events.count)
		return error_set(err, "%s ends or is damaged before it names any event; record it again",
				 file->name);
	importer->spaces = address_spaces_new(request->symfs);
	importer->tracepoints =
		tracepoints_new(cursor_over(file->tracing_data.data, file->tracing_data.size));
	importer->binaries = binaries_new(importer);
	importer->samples = samples_new(importer);
	importer->sched = sched_new(importer);
	importer->pt = pt_import_new(importer);
	importer->kernel_names = kernel_names_new(importer, err);
	if (!importer->kernel_names)
		return -1;
	importer->chains = chains_new(importer);
	if (survey(importer, err) || pt_import_prepare(importer->pt, err))
		return -1;
	describe_trace(importer);
	return 0;
}

/* `since_ns` is the time of the record before, on the same CPU. */
static int take_item(struct importer *importer, const struct perf_item *item, u64 since_ns, struct error *err)
{
	struct cursor body = item->record.body;
	u64 first_word = cursor_u64(&body);

	switch (item->record.type) {
	case PERF_RECORD_SAMPLE:
		return samples_take(importer->samples, item, err);
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		binaries_take_mapping(importer->binaries, item);
		return 0;
	case PERF_RECORD_KSYMBOL:
		kernel_names_take_symbol(importer->kernel_names, item->record.body);
		return 0;
	case PERF_RECORD_COMM:
		return tasks_take_comm(importer, item, err);
	case PERF_RECORD_FORK:
		return tasks_take_fork(importer, item, err);
	case PERF_RECORD_EXIT:
		return tasks_take_exit(importer, item, err);
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
		return sched_take_switch(importer->sched, item, err);
	case PERF_RECORD_LOST:
		return emit_loss(importer,
				 (struct lost){
					 .source = "perf",
					 .cause = LOSS_BUFFER_FULL,
					 .count = cursor_u64(&body),
					 .first_ns = since_ns,
				 },
				 &item->origin, err);
	case PERF_RECORD_LOST_SAMPLES:
		/* perf ends a file with totals, which repeat what the kernel's own records have said. */
		if (!item->origin.time_ns && importer->survey.has_lost_records)
			return 0;
		return emit_loss(
			importer,
			(struct lost){ .source = "perf", .cause = LOSS_BUFFER_FULL, .count = first_word },
			&item->origin, err);
	case PERF_RECORD_THROTTLE:
		return emit_loss(
			importer,
			(struct lost){ .source = "cpu", .cause = LOSS_THROTTLED, .count = LOST_UNCOUNTED },
			&item->origin, err);
	default:
		return 0;
	}
}

static int take_items(struct importer *importer, struct error *err)
{
	struct order *order = order_new(&importer->file);
	u64 *cpu_times = memory_new(PERF_CPUS_MAX + 1, sizeof(u64));
	int failed = 0;

	for (const struct perf_item *item; !failed && (item = order_next(order));) {
		u64 *since_ns = &cpu_times[item->origin.cpu + 1];

		failed = pt_import_catch_up(importer->pt, item->origin.time_ns, err) ||
			 take_item(importer, item, *since_ns, err);
		*since_ns = MAX(*since_ns, item->origin.time_ns);
	}
	free(cpu_times);
	order_free(order);
	return failed ? -1 : 0;
}

static int report_damage(struct importer *importer, struct error *err)
{
	const struct survey *survey = &importer->survey;
	const struct origin nowhere = { .cpu = ID_UNKNOWN };
	const char *name = importer->file.name;

	if (emit_loss(importer,
		      (struct lost){ .source = "malformed",
				     .cause = LOSS_DAMAGED,
				     .count = survey->malformed_count },
		      &nowhere, err))
		return -1;
	if (survey->damaged &&
	    (emit_loss(importer,
		       (struct lost){ .source = "damaged", .cause = LOSS_DAMAGED, .count = LOST_UNCOUNTED },
		       &nowhere, err) ||
	     importer_note(importer, err,
			   "%s is cut short or damaged near byte %" PRIu64 "; all before that is imported",
			   name, survey->damaged_at)))
		return -1;
	if (!importer->file.unfinished)
		return 0;
	return importer_note(
		importer, err,
		"%s lacks its end, where perf puts build ids and the tracepoints' formats; let perf "
		"record finish, and copy all of the file",
		name);
}

int import_run(const struct import_request *request, struct sink *sink, struct error *err)
{
	struct importer importer;

	importer_init(&importer, request, sink);
	bool failed = prepare(&importer, err) || sink_start(sink, &importer.info, err) ||
		      take_items(&importer, err) || pt_import_finish(importer.pt, err) ||
		      chains_finish(importer.chains, err) ||
		      kernel_names_finish(importer.kernel_names, err) ||
		      binaries_finish(importer.binaries, err) || report_damage(&importer, err) ||
		      sink_finish(sink, err);

	pt_import_free(importer.pt);
	sched_free(importer.sched);
	samples_free(importer.samples);
	chains_free(importer.chains);
	kernel_names_free(importer.kernel_names);
	binaries_free(importer.binaries);
	tracepoints_free(importer.tracepoints);
	address_spaces_free(importer.spaces);
	map_free(&importer.tasks, free);
	map_free(&importer.thread_counts, NULL);
	perf_file_close(&importer.file);
	return failed ? -1 : 0;
}
