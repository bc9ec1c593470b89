/*
 * perf reports each executable mapping, fork and exec. A thread of our own waits for those records and takes
 * hold of each file at once, since by the time of the merge the process and the file may both be gone. Each
 * wake-up costs the process that caused it, so with `lazy_mappings` the records wait for the next round.
 */
#include "sources/stack/mappings.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/pidfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/proc.h"
#include "base/sort.h"
#include "perf/cpu_events.h"
#include "perf/ring.h"
#include "unwind/file_locator.h"
#include "unwind/mapping_change.h"

#define BUFFER_SZ ((size_t)512 << 10)
#define BUFFER_SHARE 16 /* of --buffer-size, if that makes it larger: each CPU has one */
#define RECORD_SZ_MAX ((size_t)2 * PATH_MAX)
#define SWEEP_EVERY_NS (500 * NS_PER_MS)

struct cpu_buffer {
	struct mappings *mappings;
	struct perf_ring ring;
	u64 newest_ns;
};

struct mappings {
	struct capture *capture;
	struct address_spaces *spaces;
	struct runtime_tracker *runtimes;
	struct feed *feed;
	bool follows_all;
	size_t buffer_sz;
	u64 swept_ns, trimmed_ns;
	int epoll_fd, stop_fd;
	pthread_t thread;
	bool has_thread;

	pthread_mutex_t lock; /* over the rest */
	struct cpu_events events;
	struct cpu_buffer *buffers;
	struct map followed; /* pids */
	struct map parents;  /* of those of them that were seen to be forked */
	struct map ending;   /* those of them whose first thread has ended */
	struct file_locator locator;
	mapping_change_list read; /* from the buffers, and not yet sifted */
	mapping_change_list ready;
	u64 missed_since_ns; /* 0 if nothing was missed */
	enum loss_cause missed_for;
};

static void miss(struct mappings *self, u64 since_ns, enum loss_cause cause)
{
	self->missed_for = cause;
	self->missed_since_ns = self->missed_since_ns ? MIN(self->missed_since_ns, since_ns) : since_ns;
}

static void take_record(void *owner, const struct perf_event_header *header)
{
	struct cpu_buffer *buffer = owner;
	struct mappings *self = buffer->mappings;
	struct cursor rest = cursor_over(header + 1, header->size - sizeof(*header));
	struct cursor body = cursor_take(&rest, cursor_left(&rest) - sizeof(u64));
	struct cursor ids = body;
	u64 time_ns = cursor_u64(&rest) + target_config(self->capture->target)->clock_offset_ns;
	s32 pid = (s32)cursor_u32(&ids);
	struct mapping_change *change = NULL;

	if (header->type == PERF_RECORD_LOST) {
		miss(self, buffer->newest_ns, LOSS_BUFFER_FULL);
	} else if (header->type == PERF_RECORD_MMAP2) {
		change = mapping_change_from_record(body, time_ns);
	} else if (header->type == PERF_RECORD_COMM && (header->misc & PERF_RECORD_MISC_COMM_EXEC)) {
		change = mapping_change_new(CHANGE_EXEC, time_ns, pid, "", 0);
	} else if (header->type == PERF_RECORD_FORK) {
		s32 parent_pid = (s32)cursor_u32(&ids);

		if (parent_pid != pid) {
			change = mapping_change_new(CHANGE_FORK, time_ns, pid, "", 0);
			change->parent_pid = parent_pid;
		}
	} else if (header->type == PERF_RECORD_EXIT) {
		cursor_u32(&ids);
		if ((s32)cursor_u32(&ids) == pid)
			change = mapping_change_new(CHANGE_LEADER_EXIT, time_ns, pid, "", 0);
	}
	if (change)
		array_push(&self->read, change);
	buffer->newest_ns = time_ns;
}

/* perf tells of a loss only with the next record that fits, which may be long in coming. */
static void read_buffer(struct mappings *self, struct cpu_buffer *buffer)
{
	size_t used_sz = perf_ring_drain(&buffer->ring, take_record, buffer);

	if (used_sz + RECORD_SZ_MAX > self->buffer_sz)
		miss(self, buffer->newest_ns, LOSS_BUFFER_FULL);
}

/* Keeps the set of processes up to date, and says whether the change is to one of them. */
static bool concerns_us(struct mappings *self, const struct mapping_change *change)
{
	if (change->pid <= 0)
		return false;
	bool was_followed = map_get_number(&self->followed, (u64)change->pid);

	if (change->kind == CHANGE_LEADER_EXIT) {
		if (was_followed)
			map_put_number(&self->ending, (u64)change->pid, true);
		return false;
	}
	if (change->kind != CHANGE_MAP)
		map_remove(&self->ending, (u64)change->pid);
	if (change->kind == CHANGE_FORK ? map_get_number(&self->followed, (u64)change->parent_pid)
					: change->kind == CHANGE_EXEC && self->follows_all) {
		map_put_number(&self->followed, (u64)change->pid, true);
		return true;
	}
	if (change->kind == CHANGE_FORK)
		map_remove(&self->followed, (u64)change->pid);
	return was_followed;
}

static void note_parent(struct mappings *self, struct mapping_change *change)
{
	if (change->kind == CHANGE_FORK)
		map_put_number(&self->parents, (u64)change->pid, (u64)change->parent_pid);
	else
		change->parent_pid = (s32)map_get_number(&self->parents, (u64)change->pid);
}

static int compare_changes(const void *first, const void *second)
{
	const struct mapping_change *a = *(struct mapping_change *const *)first,
				    *b = *(struct mapping_change *const *)second;

	return ascending(a->time_ns, b->time_ns);
}

/* A change from after the first buffer was read waits for the next time: its fork may not have been seen. */
static void gather(struct mappings *self)
{
	u64 now_ns = clock_ns(CLOCK_MONOTONIC);
	size_t kept = 0;

	for (u32 cpu = 0; cpu < self->events.count; cpu++)
		read_buffer(self, &self->buffers[cpu]);
	array_sort(&self->read, compare_changes);
	for (size_t i = 0; i < self->read.count; i++) {
		struct mapping_change *change = self->read.items[i];

		if (change->time_ns > now_ns) {
			self->read.items[kept++] = change;
		} else if (concerns_us(self, change)) {
			note_parent(self, change);
			file_locator_locate(&self->locator, change);
			runtime_tracker_foresee(self->runtimes, change);
			array_push(&self->ready, change);
		} else {
			free(change);
		}
	}
	self->read.count = kept;
}

static void *watch(void *context)
{
	struct mappings *self = context;
	struct epoll_event woken;
	int timeout_ms = -1;

	/* It does little, but is in a race with the processes that it watches. Only this thread gains. */
	setpriority(PRIO_PROCESS, 0, PRIO_MIN);
	while (epoll_wait(self->epoll_fd, &woken, 1, timeout_ms) < 1 || woken.data.fd != self->stop_fd) {
		pthread_mutex_lock(&self->lock);
		gather(self);
		timeout_ms = self->read.count ? 0 : -1;
		pthread_mutex_unlock(&self->lock);
	}
	return NULL;
}

static int wake_on(struct mappings *self, int fd)
{
	return epoll_ctl(self->epoll_fd, EPOLL_CTL_ADD, fd,
			 &(struct epoll_event){ .events = EPOLLIN | EPOLLET, .data = { .fd = fd } })
		       ? errno
		       : 0;
}

static int map_buffer(void *owner, u32 cpu, int fd)
{
	struct mappings *self = owner;
	struct cpu_buffer *buffer = &self->buffers[cpu];
	int error = perf_ring_map(&buffer->ring, fd, self->buffer_sz);

	if (error)
		return error;
	buffer->mappings = self;
	buffer->newest_ns = clock_ns(CLOCK_MONOTONIC);
	return wake_on(self, fd);
}

static int take_change(void *owner, const void *record, size_t size, struct error *err)
{
	struct mappings *self = owner;

	runtime_tracker_follow(self->runtimes, record);
	mapping_change_apply(record, self->spaces);
	return 0;
}

struct mappings *mappings_new(struct capture *capture, struct address_spaces *spaces,
			      struct runtime_tracker *runtimes)
{
	struct mappings *self = NEW(struct mappings);

	*self = (struct mappings){
		.capture = capture,
		.spaces = spaces,
		.runtimes = runtimes,
		.feed = merge_add_feed(capture->merge, take_change, self),
		.follows_all = target_config(capture->target)->scope != SCOPE_TASKS,
		.buffer_sz = MAX(BUFFER_SZ, capture_buffer_sz(capture, 0) / BUFFER_SHARE),
		.epoll_fd = epoll_create1(EPOLL_CLOEXEC),
		.stop_fd = eventfd(0, EFD_CLOEXEC),
		.lock = PTHREAD_MUTEX_INITIALIZER,
	};
	self->buffers = memory_new(hotplug_cpu_count(), sizeof(*self->buffers));
	self->events = (struct cpu_events){ .attr = { .type = PERF_TYPE_SOFTWARE,
						      .config = PERF_COUNT_SW_DUMMY,
						      .sample_type = PERF_SAMPLE_TIME,
						      .mmap = 1,
						      .comm = 1,
						      .task = 1,
						      .watermark = 1,
						      .sample_id_all = 1,
						      .mmap2 = 1,
						      .comm_exec = 1,
						      .use_clockid = 1,
						      .wakeup_watermark = capture->config->lazy_mappings ? self->buffer_sz / 4 : 1,
						      .clockid = CLOCK_MONOTONIC, },
					    .prepare = map_buffer,
					    .owner = self, };
	return self;
}

static void free_changes(mapping_change_list *changes)
{
	for (size_t i = 0; i < changes->count; i++)
		free(changes->items[i]);
	free(changes->items);
}

void mappings_free(struct mappings *self)
{
	if (!self)
		return;
	if (self->has_thread) {
		eventfd_write(self->stop_fd, 1);
		pthread_join(self->thread, NULL);
	}
	for (u32 cpu = 0; cpu < self->events.count; cpu++)
		perf_ring_unmap(&self->buffers[cpu].ring);
	cpu_events_close(&self->events);
	close(self->epoll_fd);
	close(self->stop_fd);
	map_free(&self->followed, NULL);
	map_free(&self->parents, NULL);
	map_free(&self->ending, NULL);
	file_locator_free(&self->locator);
	free_changes(&self->read);
	free_changes(&self->ready);
	free(self->buffers);
	free(self);
}

/* Releases `changes`. */
static void push_changes(struct mappings *self, mapping_change_list *changes)
{
	for (size_t i = 0; i < changes->count; i++)
		feed_push(self->feed, changes->items[i]->time_ns, changes->items[i],
			  mapping_change_size(changes->items[i]));
	free_changes(changes);
}

static void read_process(struct mappings *self, s32 pid, u64 time_ns)
{
	mapping_change_list changes = { 0 };

	mapping_changes_read_process(&changes, pid, time_ns);
	for (size_t i = 0; i < changes.count; i++)
		runtime_tracker_foresee(self->runtimes, changes.items[i]);
	push_changes(self, &changes);
}

/*
 * What /proc shows is dated `time_ns`, before any of it is read, so the changes made meanwhile come on top.
 * It is called with the lock, and lets go of it while it reads.
 */
static void read_target(struct mappings *self, u64 time_ns)
{
	s32 *pids;
	size_t count = target_pids(self->capture->target, &pids);

	for (size_t i = 0; i < count; i++)
		map_put_number(&self->followed, (u64)pids[i], true);
	pthread_mutex_unlock(&self->lock);
	for (size_t i = 0; i < count; i++)
		read_process(self, pids[i], time_ns);
	pthread_mutex_lock(&self->lock);
	free(pids);
}

int mappings_start(struct mappings *self, struct error *err)
{
	u64 now_ns = self->swept_ns = self->trimmed_ns = clock_ns(CLOCK_MONOTONIC);

	if (!proc_is_ours())
		note_add(self->capture->notes,
			 "code that was mapped before the trace, or compiled at run time, "
			 "has no names: " PROC_REMEDY);
	if (cpu_events_open(&self->events, "mappings", err))
		return -1;
	pthread_mutex_lock(&self->lock);
	int error = wake_on(self, self->stop_fd);

	if (!error)
		error = pthread_create(&self->thread, NULL, watch, self);
	self->has_thread = !error;
	if (!error)
		read_target(self, now_ns);
	pthread_mutex_unlock(&self->lock);
	return error ? error_set(err, "cannot start a thread: %s; check the limits of ulimit -a",
				 strerror(error))
		     : 0;
}

void mappings_adopt(struct mappings *self, s32 pid)
{
	pthread_mutex_lock(&self->lock);
	bool known = map_get_number(&self->followed, (u64)pid);

	map_put_number(&self->followed, (u64)pid, true);
	pthread_mutex_unlock(&self->lock);
	if (!known)
		read_process(self, pid, clock_ns(CLOCK_MONOTONIC));
}

/* For those whose first thread's exit came before the trace, or was missed. */
static void sweep(struct mappings *self)
{
	const struct map_slot *slot;

	for (size_t at = 0; (slot = map_next(&self->followed, &at));)
		if (proc_is_gone((s32)slot->key))
			map_put_number(&self->ending, slot->key, true);
}

/* Also true for one that its parent has not waited for. */
static bool has_ended(s32 pid)
{
	struct pollfd process = { .fd = pidfd_open(pid, 0), .events = POLLIN };

	if (process.fd < 0)
		return proc_is_gone(pid);
	bool ended = poll(&process, 1, 0) > 0;

	close(process.fd);
	return ended;
}

/* A process outlives its first thread, and perf does not say which exit is the last. So ask. */
static void find_ended(struct mappings *self)
{
	const struct map_slot *slot;
	size_t first = self->ready.count;

	for (size_t at = 0; (slot = map_next(&self->ending, &at));)
		if (has_ended((s32)slot->key))
			array_push(&self->ready, mapping_change_new(CHANGE_GONE, clock_ns(CLOCK_MONOTONIC),
								    (s32)slot->key, "", 0));
	size_t after = self->ready.count;

	/* Their last records may have come meanwhile. */
	if (after > first)
		gather(self);
	for (size_t i = first; i < after; i++) {
		runtime_tracker_foresee(self->runtimes, self->ready.items[i]);
		map_remove(&self->followed, (u64)self->ready.items[i]->pid);
		map_remove(&self->parents, (u64)self->ready.items[i]->pid);
		map_remove(&self->ending, (u64)self->ready.items[i]->pid);
	}
}

static void recover(struct mappings *self)
{
	u64 now_ns = clock_ns(CLOCK_MONOTONIC), since_ns = self->missed_since_ns;

	self->missed_since_ns = 0;
	array_push(&self->ready, mapping_change_new(CHANGE_MISSED, since_ns, 0, "", 0));
	losses_add(self->capture->losses, (struct lost){
						  .source = "mappings",
						  .cause = self->missed_for,
						  .count = LOST_UNCOUNTED,
						  .first_ns = since_ns,
						  .last_ns = now_ns,
					  });
	read_target(self, now_ns);
}

void mappings_poll(struct mappings *self, u64 now_ns)
{
	bool trims = now_ns - self->trimmed_ns >= FILES_TRIM_NS;

	pthread_mutex_lock(&self->lock);
	gather(self);
	if (now_ns - self->swept_ns >= SWEEP_EVERY_NS) {
		sweep(self);
		if (cpu_events_reopen(&self->events))
			miss(self, self->swept_ns, LOSS_CPU_HOTPLUG);
		self->swept_ns = now_ns;
	}
	find_ended(self);
	if (trims) {
		file_locator_trim(&self->locator);
		self->locator.copied_sz = address_spaces_copied_sz(self->spaces);
	}
	if (self->missed_since_ns)
		recover(self);
	mapping_change_list ready = self->ready;

	self->ready = (mapping_change_list){ 0 };
	pthread_mutex_unlock(&self->lock);
	push_changes(self, &ready);
	if (trims) {
		address_spaces_trim(self->spaces);
		self->trimmed_ns = now_ns;
	}
}
