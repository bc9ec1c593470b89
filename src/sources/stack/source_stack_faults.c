/*
 * Stacks for memory:fault, where a fault is only a software event of perf's. Of two such events on a CPU the
 * kernel serves the later first. This source starts after the group memory, so a stack precedes its fault.
 */
#include <stdlib.h>

#include "capture/cpu_program.h"
#include "sources/stack/collector.h"

#include "stack.skel.h"

struct fault_stacks {
	struct source source;
	struct capture *capture;
	struct cpu_program counter;
};

static int fault_stacks_start(struct source *source, struct error *err)
{
	return cpu_program_start(&((struct fault_stacks *)source)->counter, "stacks", err);
}

static int fault_stacks_poll(struct source *source, u64 now_ns, struct error *err)
{
	struct fault_stacks *self = (struct fault_stacks *)source;

	cpu_program_poll(&self->counter, self->capture->losses, now_ns);
	return 0;
}

static void fault_stacks_stop(struct source *source)
{
	cpu_program_stop(&((struct fault_stacks *)source)->counter);
}

static void fault_stacks_free(struct source *source)
{
	free(source);
}

static int fault_stacks_open(struct capture *capture, struct source **source, struct error *err)
{
	struct stack_collector *collector = capture->stack_collector;
	struct bpf_program *program =
		collector ? stack_collector_bpf(collector)->progs.on_counted_fault : NULL;

	if (!program || !bpf_program__autoload(program))
		return 0;
	struct fault_stacks *self = NEW(struct fault_stacks);

	self->source = (struct source){
		.start = fault_stacks_start,
		.poll = fault_stacks_poll,
		.stop = fault_stacks_stop,
		.free = fault_stacks_free,
	};
	self->capture = capture;
	self->counter = (struct cpu_program){ .program = program, .source = "memory" };
	self->counter.events.attr =
		(struct perf_event_attr){ .config = PERF_COUNT_SW_PAGE_FAULTS, .sample_period = 1 };
	*source = &self->source;
	return 0;
}

const struct source_type stack_faults_source = { .stage = STAGE_EVENTS, .open = fault_stacks_open };
