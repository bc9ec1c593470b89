#include "import/samples.h"

#include <stdlib.h>

#include "base/clock.h"
#include "import/chains.h"
#include "import/sched.h"
#include "import/tracepoints.h"

struct kind {
	struct tracepoint *tracepoint;
	bool profiles;
	struct event_type own_type;
	char *own_name;
};

struct samples {
	struct importer *importer;
	struct kind *kinds; /* one for each of the file's events */
};

static bool is_clock(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE &&
	       (attr->config == PERF_COUNT_SW_CPU_CLOCK || attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

/* On a processor with two kinds of core, the top half says which. */
static bool is_cycles(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_HARDWARE && (u32)attr->config == PERF_COUNT_HW_CPU_CYCLES;
}

/* A profile of several events would count time twice, so only the first that measures time makes it. */
static void choose_profile(struct samples *samples)
{
	const struct perf_file *file = &samples->importer->file;
	const struct perf_event_attr *chosen = NULL;

	for (size_t i = 0; i < file->events.count; i++) {
		const struct perf_event_attr *attr = &file->events.items[i]->attr;

		if (!chosen && attr->sample_period && (is_clock(attr) || is_cycles(attr)))
			chosen = attr;
		samples->kinds[i].profiles =
			attr == chosen ||
			(chosen && is_cycles(chosen) && is_cycles(attr) && attr->config != chosen->config);
	}
	if (chosen && chosen->freq)
		samples->importer->info.sample_hz = (u32)chosen->sample_freq;
	else if (chosen && is_clock(chosen))
		samples->importer->info.sample_hz = (u32)(NS_PER_S / chosen->sample_period);
}

struct samples *samples_new(struct importer *importer)
{
	struct samples *samples = NEW(struct samples);

	samples->importer = importer;
	samples->kinds = memory_new(importer->file.events.count, sizeof(struct kind));
	for (size_t i = 0; i < importer->file.events.count; i++) {
		const struct recorded_event *event = importer->file.events.items[i];
		struct kind *kind = &samples->kinds[i];

		if (event->attr.type == PERF_TYPE_TRACEPOINT && (event->attr.sample_type & PERF_SAMPLE_RAW))
			kind->tracepoint = tracepoints_find(importer->tracepoints, event->attr.config);
		kind->own_name =
			event->name ? memory_format("perf:%.200s", event->name)
				    : memory_format("perf:%u:%llx", event->attr.type, event->attr.config);
		kind->own_type = (struct event_type){
			.name = kind->own_name,
			.shape = SHAPE_INSTANT,
			.field_count = IMPORTED_FIELD_COUNT,
			.fields = cpu_imported_sample_type.fields,
		};
	}
	choose_profile(samples);
	return samples;
}

void samples_free(struct samples *samples)
{
	if (!samples)
		return;
	for (size_t i = 0; i < samples->importer->file.events.count; i++)
		free(samples->kinds[i].own_name);
	free(samples->kinds);
	free(samples);
}

int samples_take(struct samples *samples, const struct perf_item *item, struct error *err)
{
	struct importer *importer = samples->importer;
	const struct recorded_event *source = item->origin.event;
	const struct kind *kind = &samples->kinds[source->index];
	struct perf_sample sample = item->sample;
	struct value args[IMPORTED_FIELD_COUNT] = { 0 };
	struct event event = importer_event(
		importer, kind->profiles ? &cpu_imported_sample_type : &kind->own_type, &item->origin, args);

	/* The survey has counted it. */
	if (!sample_take(&source->attr, item->record.body, &sample))
		return 0;
	if (!kind->tracepoint || (source->attr.sample_type & PERF_SAMPLE_CALLCHAIN))
		event.stack = chains_stack(importer->chains, item, &sample);
	if (kind->tracepoint) {
		event.type = tracepoint_type(kind->tracepoint);
		event.args = tracepoint_decode(kind->tracepoint, sample.raw.at, cursor_left(&sample.raw));
		return sched_take_tracepoint(importer->sched, &event, sample.raw, err);
	}
	if (source->name)
		args[IMPORTED_EVENT] = value_text(source->name);
	if (sample.period)
		args[IMPORTED_PERIOD] = value_uint(sample.period);
	if (source->attr.sample_type & PERF_SAMPLE_ADDR)
		args[IMPORTED_ADDRESS] = value_uint(sample.address);
	return importer_emit(importer, &event, err);
}
