#include "sources/tp/tp_samples.h"

#include <stdio.h>
#include <stdlib.h>

#include "target/task_status.h"

struct sample_id {
	s32 pid, tid;
	u64 time_ns, event_id;
	u32 cpu, reserved;
};

struct tp_sample {
	struct perf_event_header header;
	struct sample_id id;
	u64 period;
	u32 raw_sz;
	/* The raw record starts here. */
	u16 type;
	u8 flags, preempt_count;
	s32 first_namespace_tid;
};

struct comm_record {
	struct perf_event_header header;
	s32 pid, tid;
	char comm[];
};

/* Of a fork or an exit. */
struct task_record {
	struct perf_event_header header;
	s32 pid, parent_pid, tid, parent_tid;
};

u64 tp_record_time(const struct tp_samples *samples, const struct perf_event_header *record)
{
	size_t at = record->type == PERF_RECORD_SAMPLE ? sizeof(*record)
						       : record->size - sizeof(struct sample_id);

	return ((const struct sample_id *)((const char *)record + at))->time_ns + samples->clock_offset_ns;
}

u64 tp_sample_event_id(const struct perf_event_header *sample)
{
	return ((const struct tp_sample *)sample)->id.event_id;
}

void tp_samples_name(struct tp_samples *samples, s32 tid, const char *comm)
{
	char *kept = map_get(&samples->comms, (u32)tid);

	if (!kept)
		map_put(&samples->comms, (u32)tid, kept = memory_new(COMM_SZ, 1));
	if (kept != comm)
		strncpy(kept, comm, COMM_SZ - 1);
}

/* A task that enters a cgroup, or wakes a traced one, is in no record. Its name is empty if it has gone. */
static const char *comm_of(struct tp_samples *samples, s32 tid)
{
	if (map_get(&samples->comms, (u32)tid))
		return map_get(&samples->comms, (u32)tid);
	char comm[COMM_SZ] = "";

	task_read_comm(tid, comm);
	tp_samples_name(samples, tid, comm);
	return map_get(&samples->comms, (u32)tid);
}

/* The records are of the whole machine, so most parents are of no interest. */
static void inherit_name(struct tp_samples *samples, const struct task_record *fork)
{
	const char *comm = map_get(&samples->comms, (u32)fork->parent_tid);

	if (comm)
		tp_samples_name(samples, fork->tid, comm);
	else
		free(map_remove(&samples->comms, (u32)fork->tid));
}

static void inherit_tracing(struct tp_samples *samples, const struct task_record *fork)
{
	if (target_config(samples->capture->target)->follow &&
	    map_get_number(&samples->traced, (u32)fork->parent_tid))
		map_put_number(&samples->traced, (u32)fork->tid, true);
	else
		map_remove(&samples->traced, (u32)fork->tid);
}

void tp_samples_reset_filter(struct tp_samples *samples)
{
	struct listed_task *tasks;
	size_t count = target_tasks(samples->capture->target, &tasks);

	map_clear(&samples->traced);
	for (size_t i = 0; i < count; i++)
		map_put_number(&samples->traced, (u32)tasks[i].tid, true);
	free(tasks);
}

void tp_samples_report_missed_forks(struct tp_samples *samples, u64 first_ns, u64 last_ns)
{
	if (samples->filters_tasks)
		losses_add(samples->capture->losses,
			   (struct lost){
				   .source = "tp",
				   .cause = LOSS_BUFFER_FULL,
				   .count = LOST_UNCOUNTED,
				   .first_ns = MAX(first_ns, samples->capture->info.start_ns),
				   .last_ns = last_ns,
			   });
}

static void start_over(struct tp_samples *samples)
{
	map_free(&samples->comms, free);
	if (samples->filters_tasks)
		tp_samples_reset_filter(samples);
}

/* A task still has events after the record of its exit, so its name goes only after many more exits. */
static void retire(struct tp_samples *samples, s32 tid)
{
	s32 *oldest = &samples->exited[samples->exit_count++ % COUNT_OF(samples->exited)];

	free(map_remove(&samples->comms, (u32)*oldest));
	map_remove(&samples->traced, (u32)*oldest);
	*oldest = tid;
}

static int take_sample(struct tp_samples *samples, const struct tp_sample *sample, struct error *err)
{
	struct tracepoint *tracepoint = map_get(&samples->tracepoints, sample->type);
	const struct sample_id *id = &sample->id;

	if (!tracepoint || (id->pid == samples->own_pid && !(sample->flags & TRACEPOINT_IN_INTERRUPT)))
		return 0;
	if (samples->filters_tasks && !map_get_number(&samples->traced, (u32)id->tid))
		return 0;
	/* perf gives 0 for the idle task and for one outside the namespace, and -1 for one that is gone. */
	bool idle = !sample->first_namespace_tid, known = idle || id->tid > 0;
	struct event event = {
		.type = tracepoint_type(tracepoint),
		.ts = tp_record_time(samples, &sample->header),
		.dur = 0,
		.cpu = (s32)id->cpu,
		.pid = known ? id->pid : ID_UNKNOWN,
		.tid = known ? id->tid : ID_UNKNOWN,
		.args = tracepoint_decode(tracepoint, &sample->type, sample->raw_sz),
	};

	if (idle)
		(void)snprintf(event.comm, COMM_SZ, "swapper/%u", (u16)id->cpu);
	else if (known)
		memcpy(event.comm, comm_of(samples, id->tid), COMM_SZ);
	return capture_emit(samples->capture, &event, err);
}

int tp_samples_take(void *owner, const void *record, size_t size, struct error *err)
{
	const struct comm_record *renamed = record;
	const struct task_record *task = record;

	switch (((const struct perf_event_header *)record)->type) {
	case PERF_RECORD_SAMPLE:
		return take_sample(owner, record, err);
	case PERF_RECORD_COMM:
		tp_samples_name(owner, renamed->tid, renamed->comm);
		return 0;
	case PERF_RECORD_FORK:
		inherit_name(owner, task);
		inherit_tracing(owner, task);
		return 0;
	case PERF_RECORD_LOST:
		start_over(owner);
		return 0;
	case PERF_RECORD_EXIT:
		retire(owner, task->tid);
		return 0;
	default:
		return 0;
	}
}

static void release_tracepoint(void *tracepoint)
{
	tracepoint_free(tracepoint);
}

void tp_samples_free(struct tp_samples *samples)
{
	map_free(&samples->tracepoints, release_tracepoint);
	map_free(&samples->traced, NULL);
	map_free(&samples->comms, free);
}
