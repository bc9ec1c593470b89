#include "capture/drain.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "base/lock.h"
#include "bpf/priority.h"
#include "capture/prefault.h"

/* How long a record that is reserved but not yet written may hold up all others. */
#define STALL_NS_MAX NS_PER_S
/* A ring that stays full cannot ring again, so after a sweep that left something the thread polls. */
#define RETRY_MS 2
#define BURST_SZ ((size_t)2 << 20) /* of a batch */

struct drained {
	struct channel *channel;
	size_t ready_sz;
};

/* In a batch. Its bytes follow. */
struct run_header {
	struct channel *channel;
	size_t size;
};

struct drain {
	int epoll_fd, wake_fd, doorbell_fd;
	struct ring_buffer *doorbell;
	pthread_t thread;
	bool has_thread, is_stopping;

	pthread_mutex_t lock; /* over sweeps and the channels */
	ARRAY(struct drained) channels;
	struct spool *spool;
};

struct drain *drain_new(struct spool *spool)
{
	struct drain *drain = NEW(struct drain);

	drain->epoll_fd = drain->wake_fd = drain->doorbell_fd = -1;
	drain->spool = spool;
	lock_init_inheriting(&drain->lock);
	return drain;
}

static void stop_thread(struct drain *drain)
{
	if (drain->has_thread) {
		__atomic_store_n(&drain->is_stopping, true, __ATOMIC_RELEASE);
		eventfd_write(drain->wake_fd, 1);
		pthread_join(drain->thread, NULL);
	}
	drain->has_thread = false;
}

void drain_free(struct drain *drain)
{
	if (!drain)
		return;
	const int fds[] = { drain->epoll_fd, drain->wake_fd, drain->doorbell_fd };

	stop_thread(drain);
	ring_buffer__free(drain->doorbell);
	for (size_t i = 0; i < COUNT_OF(fds); i++)
		if (fds[i] >= 0)
			close(fds[i]);

	free(drain->channels.items);
	free(drain);
}

void drain_lock(struct drain *drain)
{
	pthread_mutex_lock(&drain->lock);
}

void drain_unlock(struct drain *drain)
{
	pthread_mutex_unlock(&drain->lock);
}

static void fill_batch(struct drain *drain, struct batch *batch)
{
	char *at = batch->bytes;

	for (size_t i = 0; i < drain->channels.count; i++) {
		const struct drained *drained = &drain->channels.items[i];
		struct run_header *run = (struct run_header *)at;

		if (!drained->ready_sz)
			continue;
		*run = (struct run_header){ .channel = drained->channel, .size = drained->ready_sz };
		run->channel->move(run->channel, (char *)(run + 1), run->size);
		at += sizeof(*run) + run->size;
	}
}

struct sweep_plan {
	u64 horizon_ns;
	size_t size;
	bool is_whole; /* no record is hidden */
};

/* This and take_batch() make a sweep, and need the lock. */
static struct sweep_plan look(struct drain *drain, u64 horizon_ns)
{
	u64 whole_ns = horizon_ns;
	size_t size = 0;

	for (size_t i = 0; i < drain->channels.count; i++) {
		struct drained *drained = &drain->channels.items[i];
		struct channel_state state = drained->channel->look(drained->channel, horizon_ns);

		drained->ready_sz = state.ready_sz;
		size += state.ready_sz ? sizeof(struct run_header) + state.ready_sz : 0;
		whole_ns = MIN(whole_ns, state.whole_ns);
	}
	return (struct sweep_plan){
		.horizon_ns = MAX(whole_ns, horizon_ns - MIN(horizon_ns, STALL_NS_MAX)),
		.size = size,
		.is_whole = whole_ns == horizon_ns,
	};
}

static void take_batch(struct drain *drain, struct sweep_plan plan)
{
	struct batch *batch = memory_resize(NULL, sizeof(*batch) + plan.size, 1);

	batch->horizon_ns = plan.horizon_ns;
	batch->size = plan.size;
	/* Page faults cost several times the copy: one CPU would not keep up with a burst of stacks. */
	if (plan.size >= BURST_SZ)
		prefault(batch->bytes, plan.size);
	fill_batch(drain, batch);
	spool_push(drain->spool, batch);
}

static u64 present_horizon(void)
{
	return clock_ns(CLOCK_MONOTONIC) - DRAIN_WINDOW_NS;
}

/* It only copies, and must get a CPU before those who fill the rings. */
static void raise_priority(void)
{
	if (!priority_raise().was_raised)
		setpriority(PRIO_PROCESS, 0, PRIO_MIN);
}

static void *watch(void *context)
{
	struct drain *drain = context;
	struct epoll_event woken;
	int timeout_ms = -1;

	raise_priority();
	for (;;) {
		epoll_wait(drain->epoll_fd, &woken, 1, timeout_ms);
		if (__atomic_load_n(&drain->is_stopping, __ATOMIC_ACQUIRE))
			return NULL;
		if (drain->doorbell)
			ring_buffer__consume(drain->doorbell);
		drain_lock(drain);
		struct sweep_plan plan = look(drain, present_horizon());
		bool has_room = !spool_is_full(drain->spool, plan.size);

		if (has_room)
			take_batch(drain, plan);
		drain_unlock(drain);
		timeout_ms = has_room && plan.is_whole ? -1 : RETRY_MS;
	}
}

void drain_wake_on(struct drain *drain, int fd)
{
	epoll_ctl(drain->epoll_fd, EPOLL_CTL_ADD, fd,
		  &(struct epoll_event){ .events = EPOLLIN | EPOLLET, .data = { .fd = fd } });
}

static int ignore_ring(void *context, void *record, size_t size)
{
	return 0;
}

static bool make_doorbell(struct drain *drain)
{
	drain->doorbell_fd = bpf_map_create(BPF_MAP_TYPE_RINGBUF, "doorbell", 0, 0, (u32)getpagesize(), NULL);
	if (drain->doorbell_fd < 0 ||
	    !(drain->doorbell = ring_buffer__new(drain->doorbell_fd, ignore_ring, NULL, NULL)))
		return false;
	drain_wake_on(drain, drain->doorbell_fd);
	return true;
}

int drain_start(struct drain *drain, bool with_doorbell, struct error *err)
{
	if ((drain->epoll_fd = epoll_create1(EPOLL_CLOEXEC)) < 0 ||
	    (drain->wake_fd = eventfd(0, EFD_CLOEXEC)) < 0 || (with_doorbell && !make_doorbell(drain)))
		return error_set(err,
				 "cannot set up the draining of rings: %s; check the limits of ulimit -a",
				 strerror(errno));
	drain_wake_on(drain, drain->wake_fd);
	int error = pthread_create(&drain->thread, NULL, watch, drain);

	drain->has_thread = !error;
	return error ? error_set(err, "cannot start a thread: %s; check the limits of ulimit -a",
				 strerror(error))
		     : 0;
}

int drain_doorbell_fd(const struct drain *drain)
{
	return drain->doorbell_fd;
}

void drain_add(struct drain *drain, struct channel *channel)
{
	drain_lock(drain);
	array_push(&drain->channels, (struct drained){ .channel = channel });
	drain_unlock(drain);
}

void drain_sweep(struct drain *drain)
{
	drain_lock(drain);
	struct sweep_plan plan = look(drain, present_horizon());

	if (plan.size >= BURST_SZ && drain->has_thread)
		eventfd_write(drain->wake_fd, 1);
	else if (!spool_is_full(drain->spool, plan.size))
		take_batch(drain, plan);

	drain_unlock(drain);
}

void drain_flush(struct drain *drain)
{
	take_batch(drain, look(drain, present_horizon()));
}

void drain_finish(struct drain *drain)
{
	stop_thread(drain);
	struct sweep_plan plan = look(drain, UINT64_MAX);

	plan.horizon_ns = UINT64_MAX;
	take_batch(drain, plan);
}

void drain_split(const struct batch *batch)
{
	for (const char *at = batch->bytes; at < batch->bytes + batch->size;) {
		const struct run_header *run = (const struct run_header *)at;

		run->channel->split(run->channel, (const char *)(run + 1), run->size);
		at += sizeof(*run) + run->size;
	}
}
