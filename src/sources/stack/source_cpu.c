/*
 * The group cpu. It samples by the kernel's clock even where there is a PMU: a cycle counter is tuned to its
 * rate by feedback, so its samples stand for uneven times, most of all on a CPU that is often idle.
 */
#include <stdlib.h>

#include "capture/cpu_program.h"
#include "sources/stack/collector.h"
#include "sources/stack/decoder.h"

#include "stack.skel.h"

struct sampler {
	struct source source;
	struct capture *capture;
	struct stack_bpf *bpf;
	struct cpu_program timer;
};

static int take_sample(void *owner, const void *record, size_t size, struct error *err)
{
	struct capture *capture = owner;
	const struct stack *stack = stack_decoder_unwind(capture->stack_decoder, record);
	const struct value *labels = stack_decoder_labels(capture->stack_decoder);
	struct event event;

	event_from_head(&event, labels ? &cpu_labelled_sample_type : &cpu_sample_type, record, labels);
	event.stack = stack;
	return capture_emit(capture, &event, err);
}

/* Above its limit the kernel refuses a rate. */
static int check_rate(u64 hz, struct error *err)
{
	FILE *file = fopen("/proc/sys/kernel/perf_event_max_sample_rate", "re");
	char line[32];
	u64 max = file && fgets(line, sizeof(line), file) ? strtoull(line, NULL, 10) : UINT64_MAX;

	if (file)
		(void)fclose(file);
	if (hz > max)
		return error_set(err,
				 "the kernel allows at most %lu samples a second; give a lower -F, or raise "
				 "kernel.perf_event_max_sample_rate",
				 max);
	return 0;
}

static int sampler_start(struct source *source, struct error *err)
{
	struct sampler *self = (struct sampler *)source;

	if (stack_collector_attach(self->capture->stack_collector, self->bpf->progs.after_sample,
				   "CPU samples", err))
		return -1;
	return cpu_program_start(&self->timer, "CPU samples", err);
}

static int sampler_poll(struct source *source, u64 now_ns, struct error *err)
{
	struct sampler *self = (struct sampler *)source;

	cpu_program_poll(&self->timer, self->capture->losses, now_ns);
	return 0;
}

static void sampler_stop(struct source *source)
{
	cpu_program_stop(&((struct sampler *)source)->timer);
}

static void sampler_free(struct source *source)
{
	free(source);
}

static int sampler_open(struct capture *capture, struct source **source, struct error *err)
{
	struct stack_collector *collector = capture->stack_collector;
	u32 sample_hz = capture->config->sample_hz;

	if (!selection_wants(capture->config->selection, cpu_sample_type.name))
		return 0;
	struct sampler *self = NEW(struct sampler);

	self->source = (struct source){
		.start = sampler_start,
		.poll = sampler_poll,
		.stop = sampler_stop,
		.free = sampler_free,
	};
	self->capture = capture;
	self->bpf = stack_collector_bpf(collector);
	self->timer = (struct cpu_program){ .program = self->bpf->progs.on_sample, .source = "cpu" };
	self->timer.events.attr = (struct perf_event_attr){
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_freq = sample_hz,
		.freq = 1,
		.config1 = SAMPLER_TAG,
	};
	*source = &self->source;
	stack_collector_subscribe(collector, STACK_SAMPLE, take_sample, capture);
	stack_collector_subscribe(collector, STACK_TIMER_SAMPLE, take_sample, capture);
	capture->info.sample_hz = sample_hz;
	losses_watch(capture->losses, "cpu", &self->bpf->bss->lost_samples);
	return check_rate(sample_hz, err);
}

static int sampler_list(const struct target_request *target, const char *selector, type_fn *found,
			void *context, struct error *err)
{
	found(context, &cpu_sample_type);
	return 0;
}

const struct source_type cpu_source = {
	.stage = STAGE_EVENTS,
	.open = sampler_open,
	.list = sampler_list,
	.trials = "cpu",
};
