/*
 * A trace has a task outside the target only where that meets a traced one, so nobody knows for how long it
 * ran. Perfetto would draw it until the next switch that we saw. It is written as the idle task instead.
 */
#include "output/perfetto/perfetto_sched.h"

#include <stdlib.h>

#include "output/task_state.h"

#define BUNDLE_SZ ((size_t)32 << 10)
#define PRIORITY_UNKNOWN UINT32_MAX /* read as -1 */
#define FLAG_HARD_IRQ 8

enum {
	BUNDLE_CPU = 1,
	BUNDLE_EVENT = 2,
	FTRACE_TIMESTAMP = 1,
	FTRACE_TID = 2,
	FTRACE_SWITCH = 4,
	FTRACE_FLAGS = 5,
	FTRACE_WAKING = 20,
	/* A task is three fields in a row: its name, id and priority. */
	SWITCH_PREV = 1,
	SWITCH_PREV_STATE = 4,
	SWITCH_NEXT = 5,
	WAKING_TASK = 1,
};

struct cpu {
	s32 number;
	struct task_name running;
	struct buffer events;
};

static const struct task_name idle = { .comm = "swapper" };

static struct cpu *find_cpu(struct perfetto_sched *sched, s32 number)
{
	struct cpu *cpu = map_get(&sched->cpus, (u32)number);

	if (!cpu) {
		cpu = NEW(struct cpu);
		*cpu = (struct cpu){ .number = number, .running = idle };
		map_put(&sched->cpus, (u32)number, cpu);
	}
	return cpu;
}

static void write_bundle(struct buffer *out, struct cpu *cpu)
{
	size_t packet = perfetto_begin_packet(out), bundle = protobuf_begin(out, PACKET_FTRACE_EVENTS);

	protobuf_number(out, BUNDLE_CPU, (u64)cpu->number);
	buffer_add(out, cpu->events.data, cpu->events.size);
	protobuf_end(out, bundle);
	protobuf_end(out, packet);
	cpu->events.size = 0;
}

static size_t begin_event(struct buffer *out, u64 ts, s32 tid)
{
	size_t event = protobuf_begin(out, BUNDLE_EVENT);

	protobuf_number(out, FTRACE_TIMESTAMP, ts);
	protobuf_number(out, FTRACE_TID, (u64)tid);
	return event;
}

static void add_task(struct buffer *out, u32 field, const struct task_name *task)
{
	perfetto_add_text(out, field, task->comm, strnlen(task->comm, COMM_SZ));
	protobuf_number(out, field + 1, (u64)task->tid);
	protobuf_number(out, field + 2, PRIORITY_UNKNOWN);
}

static void add_switch(struct perfetto_sched *sched, struct cpu *cpu, u64 ts, const struct task_name *prev,
		       u32 state, const struct task_name *next)
{
	struct buffer *out = &cpu->events;

	if (sched->writing) {
		size_t event = begin_event(out, ts, prev->tid), payload = protobuf_begin(out, FTRACE_SWITCH);

		add_task(out, SWITCH_PREV, prev);
		protobuf_number(out, SWITCH_PREV_STATE, state);
		add_task(out, SWITCH_NEXT, next);
		protobuf_end(out, payload);
		protobuf_end(out, event);
	}
	cpu->running = *next;
}

static void add_waking(struct buffer *out, const struct event *event, bool in_interrupt,
		       const struct task_name *target)
{
	/* The task that an interrupt happened to hit woke nobody. */
	size_t ftrace = begin_event(out, event->ts, in_interrupt ? 0 : MAX(event->tid, 0));
	size_t payload = protobuf_begin(out, FTRACE_WAKING);

	add_task(out, WAKING_TASK, target);
	protobuf_end(out, payload);
	protobuf_number(out, FTRACE_FLAGS, in_interrupt ? FLAG_HARD_IRQ : 0);
	protobuf_end(out, ftrace);
}

static const struct task_name *traced_or_idle(const struct perfetto_sched *sched, s32 tid)
{
	const struct listed_thread *thread = thread_list_find(sched->threads, tid);

	return thread ? &thread->name : &idle;
}

void perfetto_sched_add(struct perfetto_sched *sched, const struct event *event)
{
	if (event->cpu == ID_UNKNOWN)
		return;
	struct cpu *cpu = find_cpu(sched, event->cpu);
	const struct task_name *own = traced_or_idle(sched, event->tid);
	const struct task_name *other = traced_or_idle(sched, tag_id(event, TAG_PEER_TID));
	bool runs = event->type->kind == KIND_SWITCH ||
		    (event->type->kind == KIND_STATE && tag_flag(event, TAG_RUNNING));

	if (runs && own->tid && !cpu->running.tid)
		add_switch(sched, cpu, event->ts, &idle, 0, own);
	if (event->type->kind == KIND_SWITCH && (own->tid || other->tid))
		add_switch(sched, cpu, event->ts, own,
			   own->tid ? task_state_number(*tag_enum_name(event, TAG_STATE)) : 0, other);
	if (event->type->kind == KIND_WAKING && other->tid && sched->writing)
		add_waking(&cpu->events, event, tag_flag(event, TAG_IN_INTERRUPT), other);
	if (cpu->events.size >= BUNDLE_SZ)
		write_bundle(sched->out, cpu);
}

void perfetto_sched_begin(struct perfetto_sched *sched, u64 ts)
{
	const struct map_slot *slot;

	sched->writing = true;
	for (size_t at = 0; (slot = map_next(&sched->cpus, &at));) {
		struct cpu *cpu = slot->value;

		if (cpu->running.tid)
			add_switch(sched, cpu, ts, &idle, 0, traced_or_idle(sched, cpu->running.tid));
	}
}

void perfetto_sched_finish(struct perfetto_sched *sched)
{
	const struct map_slot *slot;

	for (size_t at = 0; (slot = map_next(&sched->cpus, &at));)
		write_bundle(sched->out, slot->value);
}

static void cpu_free(void *cpu)
{
	buffer_free(&((struct cpu *)cpu)->events);
	free(cpu);
}

void perfetto_sched_free(struct perfetto_sched *sched)
{
	map_free(&sched->cpus, cpu_free);
}
