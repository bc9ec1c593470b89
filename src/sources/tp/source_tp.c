/*
 * tp:SUBSYSTEM:NAME, through plain perf events. A BPF program on such an event would make the kernel skip
 * other programs meanwhile, other tools' too.
 */
#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "perf/hotplug.h"
#include "perf/tracefs.h"
#include "sources/stack/collector.h"
#include "sources/tp/tp_queue.h"

#define RING_SZ ((size_t)2 << 20)
#define NAMES_RING_SZ ((size_t)512 << 10)
#define FENCED_EVENT_COUNT 3
#define HOTPLUG_EVERY_NS (100 * NS_PER_MS)

struct tp_cpu {
	struct tp_queue queue;
	struct tp_source *source;
	struct hotplug_watch hotplug;
};

struct tp_source {
	struct source source;
	struct capture *capture;
	struct tp_samples samples;

	struct tp_cpu *cpus;
	u32 cpu_count;
	u64 hotplug_seen_ns;
};

/* Whether the events are opened for each thread, rather than for whole CPUs. */
static bool follows_tasks(const struct tp_source *self)
{
	return target_config(self->capture->target)->scope == SCOPE_TASKS && !self->samples.filters_tasks;
}

static const char *remedy_for(int error, unsigned long flags)
{
	if (error == ENOENT && (flags & PERF_FLAG_PID_CGROUP))
		return "the cgroup lacks the perf_event controller, so enable any controller in its parent's "
		       "cgroup.subtree_control, or use -p";
	if (error == EMFILE)
		return "each takes a descriptor for each CPU, so choose fewer or raise the limit with ulimit "
		       "-n";
	return error == ENOMEM ? "give a smaller --buffer-size"
			       : "run ktape as the machine's root, or leave it out with -e '!NAME'";
}

static struct perf_event_attr common_attr(u32 type)
{
	return (struct perf_event_attr){
		.type = type,
		.size = sizeof(struct perf_event_attr),
		.sample_period = 1,
		.sample_type = TP_SAMPLE_TYPE,
		.read_format = PERF_FORMAT_LOST,
		.sample_id_all = true,
		.use_clockid = true,
		.clockid = CLOCK_MONOTONIC,

	};
}

/* The tracepoints that the kernel defines with __perf_task(). */
static bool is_about_another_task(const struct tracepoint *tracepoint)
{
	const char *name = tracepoint_type(tracepoint)->name;

	return selector_matches("tp:sched:sched_wak*", name) ||
	       selector_matches("tp:sched:sched_stat_*", name);
}

static int add_fenced(struct tp_events *events, const struct perf_event_attr *attr, int tid)
{
	int error = tp_events_add_fence(events, *attr, tid);

	if (!error)
		error = tp_events_add(events, attr, tid, 0);
	return error ? error : tp_events_add_fence(events, *attr, tid);
}

/* `pid` is a thread's id, a cgroup's descriptor or -1. */
static int open_events(struct tp_cpu *cpu, int pid, unsigned long flags, bool at_exec, struct error *err)
{
	const struct tp_source *self = cpu->source;
	struct perf_event_attr attr = common_attr(PERF_TYPE_TRACEPOINT);
	const struct map_slot *slot;

	attr.disabled = at_exec || !self->capture->started_ns;
	attr.enable_on_exec = at_exec;
	attr.inherit = follows_tasks(self) && target_config(self->capture->target)->follow;
	for (size_t at = 0; (slot = map_next(&self->samples.tracepoints, &at));) {
		attr.config = slot->key;
		int error = follows_tasks(self) && is_about_another_task(slot->value)
				    ? add_fenced(&cpu->queue.events, &attr, pid)
				    : tp_events_add(&cpu->queue.events, &attr, pid, flags);

		/* The thread has ended, or the CPU is offline. */
		if (error == ESRCH || error == ENODEV)
			return 0;
		if (error)
			return error_set(err, "cannot open %s: %s; %s", tracepoint_type(slot->value)->name,
					 strerror(error), remedy_for(error, flags));
	}
	return 0;
}

static int open_whole_cpu(struct tp_cpu *cpu, struct error *err)
{
	int cgroup_fd = target_cgroup_fd(cpu->source->capture->target);
	struct perf_event_attr attr = common_attr(PERF_TYPE_SOFTWARE);

	attr.config = PERF_COUNT_SW_DUMMY;
	attr.comm = true;
	attr.task = true;
	cpu->hotplug = hotplug_watch(cpu->queue.events.cpu);
	int error = tp_events_add(&cpu->queue.names, &attr, -1, 0);

	if (error && error != ENODEV)
		return error_set(err, "cannot open the perf events for the names of tasks: %s; %s",
				 strerror(error), remedy_for(error, 0));
	if (error || follows_tasks(cpu->source))
		return 0;
	return open_events(cpu, cgroup_fd, cgroup_fd < 0 ? 0 : PERF_FLAG_PID_CGROUP, false, err);
}

static int open_task(struct tp_source *self, s32 tid, bool at_exec, struct error *err)
{
	for (u32 i = 0; i < self->cpu_count; i++)
		if (open_events(&self->cpus[i], tid, 0, at_exec, err))
			return -1;
	return 0;
}

/* Names the tasks that have no name yet, and returns how many those were. */
static int name_new_tasks(struct tp_source *self, bool open_each, struct error *err)
{
	struct listed_task *tasks;
	size_t count = target_tasks(self->capture->target, &tasks);
	int named = 0;

	for (size_t i = 0; i < count && named >= 0; i++) {
		if (map_get(&self->samples.comms, (u32)tasks[i].tid))
			continue;
		tp_samples_name(&self->samples, tasks[i].tid, tasks[i].comm);
		named = open_each && open_task(self, tasks[i].tid, false, err) ? -1 : named + 1;
	}
	free(tasks);
	return named;
}

static void switch_all(struct tp_source *self, unsigned long request)
{
	for (u32 i = 0; i < self->cpu_count; i++)
		tp_events_switch(&self->cpus[i].queue.events, request);
}

/* Events for each thread take a descriptor for each CPU too. Half of the limit is left for other work. */
static bool has_too_many_threads(const struct tp_source *self)
{
	struct listed_task *tasks;
	u64 count = target_tasks(self->capture->target, &tasks), each = 0;
	const struct map_slot *slot;
	struct rlimit limit;

	free(tasks);
	for (size_t at = 0; (slot = map_next(&self->samples.tracepoints, &at));)
		each += is_about_another_task(slot->value) ? FENCED_EVENT_COUNT : 1;
	return count > 1 && !getrlimit(RLIMIT_NOFILE, &limit) &&
	       count * each * self->cpu_count > limit.rlim_cur / 2;
}

static int tp_start(struct source *source, struct error *err)
{
	struct tp_source *self = (struct tp_source *)source;
	s32 command_pid = target_command_pid(self->capture->target);

	self->samples.filters_tasks = follows_tasks(self) && !command_pid && has_too_many_threads(self);
	for (u32 i = 0; i < self->cpu_count; i++)
		if (open_whole_cpu(&self->cpus[i], err))
			return -1;
	if (self->samples.filters_tasks) {
		tp_samples_reset_filter(&self->samples);
		note_add(self->capture->notes, "there are too many threads to open tracepoints for each, so "
					       "other tasks pay for them too; "
					       "--cgroup, or a higher ulimit -Hn, avoids that");
	}

	if (name_new_tasks(self, follows_tasks(self), err) < 0)
		return -1;
	switch_all(self, PERF_EVENT_IOC_ENABLE);
	/* Such a thread may have inherited the events, and a second set would double them. */
	if (name_new_tasks(self, false, err) && follows_tasks(self))
		note_add(self->capture->notes,
			 "threads that began while tracepoints were being opened may lack them");
	self->hotplug_seen_ns = clock_ns(CLOCK_MONOTONIC);
	if (command_pid && open_task(self, command_pid, true, err))
		return -1;
	for (u32 i = 0; i < self->cpu_count; i++)
		tp_queue_start(&self->cpus[i].queue);
	return 0;
}

static int reopen_after_hotplug(struct tp_cpu *cpu, u64 now_ns, struct error *err)
{
	if (!hotplug_came_online(&cpu->hotplug, cpu->queue.names.ring.page))
		return 0;
	bool is_whole = !follows_tasks(cpu->source);
	struct drain *drain = cpu->source->capture->drain;

	drain_lock(drain);
	drain_flush(drain);
	tp_events_close(&cpu->queue.names);
	if (is_whole) {
		tp_queue_report_last_losses(&cpu->queue, now_ns);
		tp_events_close(&cpu->queue.events);
	}
	int failed = open_whole_cpu(cpu, err);

	drain_unlock(drain);
	if (failed)
		return -1;
	tp_queue_watch(&cpu->queue);
	if (is_whole && cpu->queue.events.ring.page)
		losses_add(cpu->source->capture->losses, (struct lost){
								 .source = "tp",
								 .cause = LOSS_CPU_HOTPLUG,
								 .count = LOST_UNCOUNTED,
								 .first_ns = cpu->source->hotplug_seen_ns,
								 .last_ns = clock_ns(CLOCK_MONOTONIC),
							 });
	return 0;
}

static int tp_poll(struct source *source, u64 now_ns, struct error *err)
{
	struct tp_source *self = (struct tp_source *)source;
	u64 stopped_ns = self->capture->stopped_ns;
	bool look = !stopped_ns && now_ns > self->hotplug_seen_ns + HOTPLUG_EVERY_NS;

	for (struct tp_cpu *cpu = self->cpus; cpu < self->cpus + self->cpu_count; cpu++) {
		if (stopped_ns)
			tp_queue_report_last_losses(&cpu->queue, stopped_ns);
		if (look && reopen_after_hotplug(cpu, now_ns, err))
			return -1;
	}
	if (look)
		self->hotplug_seen_ns = now_ns;
	return 0;
}

static void tp_stop(struct source *source)
{
	switch_all((struct tp_source *)source, PERF_EVENT_IOC_DISABLE);
}

static void tp_free(struct source *source)
{
	struct tp_source *self = (struct tp_source *)source;

	for (u32 i = 0; i < self->cpu_count; i++) {
		tp_events_close(&self->cpus[i].queue.events);
		tp_events_close(&self->cpus[i].queue.names);
	}
	tp_samples_free(&self->samples);
	free(self->cpus);
	free(self);
}

static void keep_tracepoint(void *context, struct tracepoint *tracepoint)
{
	map_put(context, tracepoint_id(tracepoint), tracepoint);
}

static int tp_open(struct capture *capture, struct source **source, struct error *err)
{
	size_t ring_sz = capture_buffer_sz(capture, RING_SZ);
	const struct map_slot *slot;

	if (!selection_names_group(capture->config->selection, "tp"))
		return 0;
	struct tp_source *self = NEW(struct tp_source);

	self->source =
		(struct source){ .start = tp_start, .poll = tp_poll, .stop = tp_stop, .free = tp_free };
	self->capture = capture;
	self->samples =
		(struct tp_samples){ .capture = capture,
				     .own_pid = getpid(),
				     .clock_offset_ns = target_config(capture->target)->clock_offset_ns };

	*source = &self->source;
	self->cpu_count = hotplug_cpu_count();
	self->cpus = memory_new(self->cpu_count, sizeof(*self->cpus));
	for (u32 i = 0; i < self->cpu_count; i++)
		self->cpus[i] = (struct tp_cpu){
			.queue.samples = &self->samples,
			.queue.events = { .cpu = i, .ring_sz = ring_sz },
			.queue.names = { .cpu = i, .ring_sz = NAMES_RING_SZ },
			.source = self,
		};
	if (tracefs_find(capture->config->selection, keep_tracepoint, &self->samples.tracepoints, err))
		return -1;
	for (size_t at = 0; (slot = map_next(&self->samples.tracepoints, &at));)
		queries_add_type(capture->queries, tracepoint_type(slot->value));
	if (!capture->config->event_stacks)
		return 0;
	if (capture_await_loads(capture, err))
		return -1;
	/* A stack must be taken before perf's sample, and a classic hook also attaches perf. */
	for (size_t at = 0; (slot = map_next(&self->samples.tracepoints, &at));)
		stack_collector_follow(capture->stack_collector, tracepoint_type(slot->value)->name);
	return 0;
}

struct tracepoint_listing {
	type_fn *found;
	void *context;
};

static void list_tracepoint(void *context, struct tracepoint *tracepoint)
{
	const struct tracepoint_listing *listing = context;

	listing->found(listing->context, tracepoint_type(tracepoint));
	tracepoint_free(tracepoint);
}

/* Only when asked for: there are thousands, and they take privilege to read. */
static int tp_list(const struct target_request *target, const char *selector, type_fn *found, void *context,
		   struct error *err)
{
	struct selection all = { 0 };

	if (!selector || !selector_names_group(selector, "tp"))
		return 0;
	selection_default(&all, "tp");
	int failed = tracefs_find(&all, list_tracepoint,
				  &(struct tracepoint_listing){ .found = found, .context = context }, err);

	selection_free(&all);
	return failed;
}

const struct source_type tp_source = {
	.stage = STAGE_EVENTS,
	.open = tp_open,
	.list = tp_list,
	.trials = "tp:sched:sched_process_exec",
};
