#include "capture/cpu_program.h"

#include <errno.h>
#include <sys/ioctl.h>

#include "base/clock.h"

#define HOTPLUG_EVERY_NS (500 * NS_PER_MS)

static int attach_program(void *owner, u32 cpu, int fd)
{
	const struct cpu_program *self = owner;
	bool failed = ioctl(fd, PERF_EVENT_IOC_SET_BPF, bpf_program__fd(self->program)) ||
		      ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);

	return failed ? errno : 0;
}

int cpu_program_start(struct cpu_program *self, const char *what, struct error *err)
{
	self->events.attr.type = PERF_TYPE_SOFTWARE;
	self->events.attr.disabled = true;
	self->events.prepare = attach_program;
	self->events.owner = self;
	self->hotplug_seen_ns = clock_ns(CLOCK_MONOTONIC);
	return cpu_events_open(&self->events, what, err);
}

void cpu_program_poll(struct cpu_program *self, struct losses *losses, u64 now_ns)
{
	if (now_ns - self->hotplug_seen_ns < HOTPLUG_EVERY_NS)
		return;
	if (cpu_events_reopen(&self->events))
		losses_add(losses, (struct lost){
					   .source = self->source,
					   .cause = LOSS_CPU_HOTPLUG,
					   .count = LOST_UNCOUNTED,
					   .first_ns = self->hotplug_seen_ns,
					   .last_ns = now_ns,
				   });
	self->hotplug_seen_ns = now_ns;
}

void cpu_program_stop(struct cpu_program *self)
{
	cpu_events_close(&self->events);
}
