/*
 * The group cpu. It samples by the kernel's clock even where there is a PMU: a cycle counter is tuned to its
 * rate by feedback, so its samples stand for uneven times, most of all on a CPU that is often idle.
 */
#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "base/clock.h"
#include "perf/cpu_events.h"
#include "sources/stack/stacker.h"

#include "stack.skel.h"

#define REVIVE_EVERY_NS (500 * NS_PER_MS)

static const struct event_type sample_type = { SAMPLE_EVENT, SHAPE_SAMPLE };

struct sampler {
	struct source source;
	struct stacker *stacker;
	struct cpu_events events;
	u64 revived_ns;
};

static int take_sample(void *owner, const void *record, size_t size, struct error *err)
{
	struct stacker *stacker = owner;
	struct event event = event_from_head(&sample_type, record, NULL);

	event.stack = stacker_unwind(stacker, record);
	return capture_emit(stacker->capture, &event, err);
}

static int attach_program(void *owner, u32 cpu, int fd)
{
	int program_fd = bpf_program__fd(((struct stacker *)owner)->bpf->progs.on_sample);

	return ioctl(fd, PERF_EVENT_IOC_SET_BPF, program_fd) || ioctl(fd, PERF_EVENT_IOC_ENABLE, 0) ? errno
												    : 0;
}

/* Above its limit the kernel refuses a rate. */
static int check_rate(u64 hz, struct error *err)
{
	FILE *file = fopen("/proc/sys/kernel/perf_event_max_sample_rate", "re");
	char line[32];
	u64 most = file && fgets(line, sizeof(line), file) ? strtoull(line, NULL, 10) : UINT64_MAX;

	if (file)
		(void)fclose(file);
	if (hz > most)
		return error_set(err,
				 "the kernel allows at most %lu samples a second; give a lower -F, or raise "
				 "kernel.perf_event_max_sample_rate",
				 most);
	return 0;
}

static int sampler_start(struct source *source, struct error *err)
{
	struct sampler *self = (struct sampler *)source;

	self->revived_ns = clock_ns(CLOCK_MONOTONIC);
	if (stacker_attach(self->stacker, self->stacker->bpf->progs.after_sample, "CPU samples", err))
		return -1;
	return cpu_events_open(&self->events, "CPU samples", err);
}

static int sampler_poll(struct source *source, u64 now_ns, struct error *err)
{
	struct sampler *self = (struct sampler *)source;

	if (now_ns - self->revived_ns < REVIVE_EVERY_NS)
		return 0;
	if (cpu_events_revive(&self->events))
		losses_add(
			self->stacker->capture->losses,
			(struct lost){ "cpu", LOSS_CPU_HOTPLUG, LOST_UNCOUNTED, self->revived_ns, now_ns });
	self->revived_ns = now_ns;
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
	struct stacker *stacker = capture->stacker;

	if (!selection_wants(capture->selection, SAMPLE_EVENT))
		return 0;
	struct sampler *self = NEW(struct sampler);

	*self = (struct sampler){ { sampler_start, sampler_poll, .stop = sampler_stop, sampler_free },
				  stacker };
	self->events = (struct cpu_events){ { PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_CPU_CLOCK,
					      .sample_freq = stacker->sample_hz, .disabled = 1, .freq = 1,
					      .config1 = SAMPLER_TAG },
					    attach_program,
					    stacker };
	*source = &self->source;
	stacker->takers[STACK_SAMPLE].take = take_sample;
	stacker->takers[STACK_SAMPLE].owner = stacker;
	stacker->takers[STACK_TIMER_SAMPLE] = stacker->takers[STACK_SAMPLE];
	capture->info.sample_hz = (u32)stacker->sample_hz;
	losses_watch(capture->losses, "cpu", &stacker->bpf->bss->lost_samples);
	return check_rate(stacker->sample_hz, err);
}

static int sampler_list(const struct options *options, const char *selector, type_fn *found, void *context,
			struct error *err)
{
	found(context, &sample_type);
	return 0;
}

const struct source_type cpu_source = { STAGE_EVENTS, .open = sampler_open, sampler_list, "cpu" };
