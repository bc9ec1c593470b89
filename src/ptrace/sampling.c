/*
 * An ordinary user may open perf events only on tasks, and one that children inherit must be bound to a CPU.
 * So there is an event for each CPU and each task that exists at the start, and those of a CPU share a ring.
 */
#include "ptrace/sampling.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "arch/arch.h"
#include "base/clock.h"
#include "capture/perf_channel.h"
#include "perf/event.h"
#include "perf/hotplug.h"
#include "ptrace/perf_records.h"
#include "target/unprivileged.h"

/* The most that the kernel copies of a stack. */
#define STACK_COPY_SZ 65528
#define RECORD_SZ_MAX ((size_t)64 << 10)
#define ALL_RINGS_SZ ((size_t)4 << 20)
#define RING_SZ_MIN ((size_t)256 << 10)
/* What kernel.perf_event_mlock_kb allows each CPU by default. More counts against ulimit -l. */
#define RING_SZ_FREE ((size_t)512 << 10)
#define WAKE_AT_SZ (64 << 10)

struct cpu_ring {
	struct perf_channel channel;
	struct perf_ring ring;
	struct sampling *sampling;
	struct feed *feed;
	ARRAY(int) fds; /* of its events; it is mapped from the first */
	u64 newest_ns;
	u64 lost_announced, lost_reported;
};

struct sampling {
	struct source source;
	struct capture *capture;
	struct perf_event_attr attr;
	struct perf_decoder *decoder;
	struct cpu_ring *rings;
	u32 cpu_count;
	size_t ring_sz;
};

static int explain(int error, s32 tid, struct error *err)
{
	if (error == EMFILE)
		return error_set(err, "perf events take a descriptor for each thread and CPU; raise the "
				      "limit with ulimit -n");
	if (error == EINVAL)
		return error_set(err, "the kernel refuses this perf event; give an -F below "
				      "kernel.perf_event_max_sample_rate");
	if (tid)
		return error_set(
			err, "cannot open perf events on %d (%s): run ktape as its user, or as root (sudo)",
			tid, strerror(error));
	return error_set(err,
			 "cannot open perf events (%s): set kernel.perf_event_paranoid to 2 or less, or run "
			 "ktape as root (sudo) outside a container",
			 strerror(error));
}

static void add_loss(struct cpu_ring *ring, enum loss_cause cause, u64 count, u64 until_ns)
{
	losses_add(ring->sampling->capture->losses, (struct lost){
							    .source = "perf",
							    .cause = cause,
							    .count = count,
							    .first_ns = ring->newest_ns,
							    .last_ns = until_ns,
						    });
}

static void report_lost(struct cpu_ring *ring, u64 total, u64 until_ns)
{
	if (total <= ring->lost_reported)
		return;
	add_loss(ring, LOSS_BUFFER_FULL, total - ring->lost_reported, until_ns);
	ring->lost_reported = total;
}

static void split_record(void *owner, const struct perf_event_header *record)
{
	struct cpu_ring *ring = owner;
	u64 time_ns = perf_origin_of(ring->sampling->decoder, record).time_ns;

	if (record->type == PERF_RECORD_LOST) {
		/* The count follows the event's id. */
		ring->lost_announced += ((const u64 *)(record + 1))[1];
		report_lost(ring, ring->lost_announced, time_ns);
	} else if (record->type == PERF_RECORD_THROTTLE) {
		add_loss(ring, LOSS_THROTTLED, LOST_UNCOUNTED, time_ns);
	}
	ring->newest_ns = time_ns;
	feed_lend(ring->feed, time_ns, record, record->size);
}

static int map_ring(struct sampling *self, struct cpu_ring *ring, int fd, struct error *err)
{
	struct capture *capture = self->capture;
	int error;

	while ((error = perf_ring_map(&ring->ring, fd, self->ring_sz)) && self->ring_sz > RING_SZ_MIN)
		self->ring_sz /= 2;
	if (error)
		return error_set(
			err,
			"cannot map a perf event's ring (%s): raise ulimit -l or kernel.perf_event_mlock_kb",
			strerror(error));
	ring->sampling = self;
	ring->newest_ns = capture->info.start_ns;
	ring->feed = merge_add_feed(capture->merge, perf_decoder_take, self->decoder);
	ring->channel = (struct perf_channel){ .ring = &ring->ring, .take = split_record, .owner = ring };
	perf_channel_add(&ring->channel, capture->drain);
	drain_wake_on(capture->drain, fd);
	return 0;
}

static int watch_task(void *context, const struct task_status *task, struct error *err)
{
	struct sampling *self = context;
	bool is_command = task->pid == target_command_pid(self->capture->target);

	self->attr.enable_on_exec = is_command;
	for (u32 cpu = 0; cpu < self->cpu_count; cpu++) {
		struct cpu_ring *ring = &self->rings[cpu];
		int fd = perf_event_open(&self->attr, task->tid, (int)cpu, 0);

		if (fd < 0 && (errno == ESRCH || errno == ENODEV))
			continue;
		if (fd < 0 && errno == EACCES && task->is_descendant) {
			if (task->tid == task->pid)
				note_add(self->capture->notes,
					 "a descendant is not sampled: this user may not watch process %d",
					 task->pid);
			return 0;
		}
		if (fd < 0)
			return explain(errno, task->tid, err);
		array_push(&ring->fds, fd);
		if (ring->ring.page && ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fds.items[0]))
			return explain(errno, task->tid, err);
		if (!ring->ring.page && map_ring(self, ring, fd, err))
			return -1;
		if (!is_command)
			ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
	}
	perf_decoder_adopt(self->decoder, task, is_command);
	return 0;
}

/* Beside the tracer, its note says enough. */
static void note_lacks(const struct sampling *self)
{
	struct capture *capture = self->capture;
	const char *reason = capture->config->target->ptrace->reason;

	if (!reason || target_unprivileged(capture->target)->has_tracer)
		return;
	if (self->attr.freq)
		note_add(capture->notes,
			 "sampling by perf events, which lack %s, interpreters' frames, and a stack beyond "
			 "64 KiB; %s",
			 self->attr.exclude_kernel ? "the time spent in the kernel"
						   : "the kernel's functions",
			 reason);
	else
		note_add(capture->notes,
			 "taking switches from perf events, which lack wake-ups and the kind of a sleep; %s",
			 reason);
}

static int sampling_start(struct source *source, struct error *err)
{
	struct sampling *self = (struct sampling *)source;
	struct capture *capture = self->capture;
	const struct target_request *request = capture->config->target;
	s32 command_pid = target_command_pid(capture->target);
	struct task_status command;

	note_lacks(self);
	if (command_pid && task_read_status(command_pid, &command) && watch_task(self, &command, err))
		return -1;
	/* A second round would find threads that have inherited the events, and count those twice. */
	return tasks_visit(request, getpid(), false, watch_task, self, err);
}

static int sampling_poll(struct source *source, u64 now_ns, struct error *err)
{
	perf_decoder_poll(((struct sampling *)source)->decoder, now_ns);
	return 0;
}

static bool ended_full(struct cpu_ring *ring)
{
	struct drain *drain = ring->sampling->capture->drain;

	drain_lock(drain);
	size_t used_sz = perf_ring_ready_sz(&ring->ring) ?: ring->channel.last_move_sz;

	drain_unlock(drain);
	return used_sz + RECORD_SZ_MAX >= ring->ring.data_sz;
}

/* A loss gets its record only with the next one that fits. Before Linux 6.0 nothing else counts it. */
static void report_last_losses(struct cpu_ring *ring, u64 now_ns)
{
	u64 total = 0, counts[2];

	for (size_t i = 0; i < ring->fds.count; i++)
		if (read(ring->fds.items[i], counts, sizeof(counts)) == sizeof(counts))
			total += counts[1];
	report_lost(ring, total, now_ns);
	if (!ring->sampling->attr.read_format && ended_full(ring))
		add_loss(ring, LOSS_BUFFER_FULL, LOST_UNCOUNTED, now_ns);
}

static void sampling_stop(struct source *source)
{
	struct sampling *self = (struct sampling *)source;

	for (struct cpu_ring *ring = self->rings; ring < self->rings + self->cpu_count; ring++) {
		for (size_t i = 0; i < ring->fds.count; i++)
			ioctl(ring->fds.items[i], PERF_EVENT_IOC_DISABLE, 0);
		if (ring->ring.page)
			report_last_losses(ring, clock_ns(CLOCK_MONOTONIC));
	}
}

static void sampling_free(struct source *source)
{
	struct sampling *self = (struct sampling *)source;

	for (struct cpu_ring *ring = self->rings; ring < self->rings + self->cpu_count; ring++) {
		perf_ring_unmap(&ring->ring);
		for (size_t i = 0; i < ring->fds.count; i++)
			close(ring->fds.items[i]);
		free(ring->fds.items);
	}
	perf_decoder_free(self->decoder);
	free(self->rings);
	free(self);
}

static struct perf_event_attr attr_for(const struct capture_config *config, bool with_samples,
				       bool with_switches)
{
	return (struct perf_event_attr){
		.size = sizeof(struct perf_event_attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = with_samples ? PERF_COUNT_SW_CPU_CLOCK : PERF_COUNT_SW_DUMMY,
		.sample_freq = with_samples ? config->sample_hz : 0,
		.freq = with_samples,
		.sample_type = PERF_ORIGIN_TYPE | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
		.sample_regs_user = ARCH_PERF_REGS,
		.sample_stack_user = STACK_COPY_SZ,
		.read_format = PERF_FORMAT_LOST,
		.sample_id_all = 1,
		.disabled = 1,
		.inherit = !config->target->alone,
		.exclude_hv = 1,
		.mmap = with_samples,
		.mmap2 = with_samples,
		.comm = 1,
		.comm_exec = 1,
		.task = 1,
		.context_switch = with_switches,
		.watermark = 1,
		.wakeup_watermark = WAKE_AT_SZ,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
	};
}

/* On ktape itself. Returns an errno, or 0. */
static int try_attr(const struct perf_event_attr *attr)
{
	int fd = perf_event_open(attr, 0, -1, 0);

	if (fd < 0)
		return errno;
	close(fd);
	return 0;
}

/* Leaves out what this user or this kernel cannot have. Returns an errno, or 0. */
static int settle_attr(struct perf_event_attr *attr)
{
	if (try_attr(attr) == EINVAL)
		attr->read_format = 0;
	if (try_attr(attr))
		attr->exclude_kernel = 1;
	return try_attr(attr);
}

/* Whether these events are only among a command's defaults, beside others that ptrace gives. */
static bool can_do_without(struct selection *selection)
{
	for (size_t i = 0; i < selection->selectors.count; i++)
		if (!selection->selectors.items[i].optional && !selection->selectors.items[i].exclude)
			return false;
	return selection_wants(selection, process_exit_type.name);
}

/* Large rings for the first CPUs must not leave the last with none. */
static size_t choose_ring_sz(struct capture *capture, u32 cpu_count)
{
	size_t size = capture_buffer_sz(capture, MAX(ALL_RINGS_SZ / cpu_count, RING_SZ_FREE));
	struct rlimit locked = { 0 };

	getrlimit(RLIMIT_MEMLOCK, &locked);
	while (size > RING_SZ_FREE && (size - RING_SZ_FREE) * cpu_count > locked.rlim_cur)
		size /= 2;
	return MAX(size, RING_SZ_MIN);
}

static int sampling_open(struct capture *capture, struct source **source, struct error *err)
{
	const struct capture_config *config = capture->config;
	bool with_samples = selection_wants(config->selection, cpu_sample_type.name);
	bool with_switches = selection_wants(config->selection, sched_switch_type.name);

	if (!with_samples && !with_switches)
		return 0;
	struct perf_event_attr attr = attr_for(config, with_samples, with_switches);
	int error = settle_attr(&attr);

	if (error) {
		explain(error, 0, err);
		if (!can_do_without(config->selection))
			return -1;
		note_add(capture->notes, "there are no CPU samples or switches: %s", err->text);
		return 0;
	}
	struct sampling *self = NEW(struct sampling);

	self->source = (struct source){
		.start = sampling_start,
		.poll = sampling_poll,
		.stop = sampling_stop,
		.free = sampling_free,
	};
	self->capture = capture;
	self->attr = attr;
	self->decoder = perf_decoder_new(capture, with_samples, with_switches);
	self->cpu_count = hotplug_cpu_count();
	self->rings = memory_new(self->cpu_count, sizeof(*self->rings));
	self->ring_sz = choose_ring_sz(capture, self->cpu_count);
	if (with_samples)
		capture->info.sample_hz = config->sample_hz;
	*source = &self->source;
	return 0;
}

const struct source_type sampling_source = {
	.stage = STAGE_CONTEXT,
	.open = sampling_open,
	.trials = "cpu sched:switch",
};
