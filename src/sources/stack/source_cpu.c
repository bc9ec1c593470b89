/*
 * The group cpu. It samples by the kernel's clock even where there is a PMU: a cycle counter is tuned to its
 * rate by feedback, so its samples stand for uneven times, most of all on a CPU that is often idle.
 */
#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "base/clock.h"
#include "perf/cpu_events.h"
#include "sources/stack/collector.h"
#include "sources/stack/decoder.h"

#include "stack.skel.h"

#define HOTPLUG_EVERY_NS (500 * NS_PER_MS)

struct sampler {
	struct source source;
	struct capture *capture;
	struct stack_bpf *bpf;
	struct cpu_events events;
	u64 hotplug_seen_ns;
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

static int attach_program(void *owner, u32 cpu, int fd)
{
	int program_fd = bpf_program__fd(((struct sampler *)owner)->bpf->progs.on_sample);

	return ioctl(fd, PERF_EVENT_IOC_SET_BPF, program_fd) || ioctl(fd, PERF_EVENT_IOC_ENABLE, 0) ? errno
												    : 0;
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

	self->hotplug_seen_ns = clock_ns(CLOCK_MONOTONIC);
	if (stack_collector_attach(self->capture->stack_collector, self->bpf->progs.after_sample,
				   "CPU samples", err))
		return -1;
	return cpu_events_open(&self->events, "CPU samples", err);
}

static int sampler_poll(struct source *source, u64 now_ns, struct error *err)
{
	struct sampler *self = (struct sampler *)source;

	if (now_ns - self->hotplug_seen_ns < HOTPLUG_EVERY_NS)
		return 0;
	if (cpu_events_reopen(&self->events))
		losses_add(self->capture->losses, (struct lost){
							  .source = "cpu",
							  .cause = LOSS_CPU_HOTPLUG,
							  .count = LOST_UNCOUNTED,
							  .first_ns = self->hotplug_seen_ns,
							  .last_ns = now_ns,
						  });
	self->hotplug_seen_ns = now_ns;
	return 0;
}

static void sampler_stop(struct source *source)
{
	cpu_events_close(&((struct sampler *)source)->events);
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
	self->events.attr = (struct perf_event_attr){
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_freq = sample_hz,
		.disabled = 1,
		.freq = 1,
		.config1 = SAMPLER_TAG,
	};
	self->events.prepare = attach_program;
	self->events.owner = self;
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
