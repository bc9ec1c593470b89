#include "sources/pt/buffers.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#define RECORDS_SZ ((size_t)1 << 20)

static int refuse(const char *doing, int cpu, struct error *err)
{
	const char *remedy = "check that the kernel's log says nothing against it, or use ktape profile";

	if (errno == EBUSY)
		remedy = "stop the other user of PT, LBR or BTS";
	else if (errno == ENOMEM)
		remedy = "give a smaller --buffer-size";
	else if (errno == EPERM || errno == EACCES)
		remedy = "run ktape as the machine's root";
	else if (errno == ENOENT)
		remedy = "if the target is a cgroup, enable any controller in its parent's "
			 "cgroup.subtree_control";
	else if (errno == EMFILE)
		remedy = "raise the limit with ulimit -n";
	return error_set(err, "cannot %s Intel PT on CPU %d: %s; %s", doing, cpu, strerror(errno), remedy);
}

int pt_cpu_open(struct pt_cpu_buffers *buffers, const struct pt_scope *scope, int cpu, struct error *err)
{
	int fd = pmu_open(&scope->trace, scope->pid, cpu, scope->flags);
	size_t records_end = (size_t)getpagesize() + RECORDS_SZ;

	*buffers = (struct pt_cpu_buffers){
		.cpu = cpu,
		.trace_fd = fd,
		.tracking_fd = -1,
		.trace_sz = scope->trace_sz,
	};
	if (fd < 0)
		return errno == ENODEV ? 0 : refuse("open", cpu, err);
	buffers->records.data_sz = RECORDS_SZ;
	if (!(buffers->records.page = pmu_map(fd, 0, records_end, true)))
		return refuse("map the records of", cpu, err);
	buffers->records.page->aux_offset = records_end;
	buffers->records.page->aux_size = scope->trace_sz;
	/* The kernel overwrites a buffer whose reader cannot say how far it has read. */
	if (!(buffers->trace = pmu_map(fd, records_end, scope->trace_sz, !scope->overwrite)))
		return refuse("map the buffer of", cpu, err);
	/* An event of its own: a full buffer disables PT, and a disabled event reports nothing. */
	buffers->tracking_fd = pmu_open(&scope->tracking, scope->pid, cpu, scope->flags);
	if (buffers->tracking_fd < 0 || pmu_control(buffers->tracking_fd, PERF_EVENT_IOC_SET_OUTPUT, fd))
		return refuse("track switches for", cpu, err);
	return 1;
}

void pt_cpu_close(struct pt_cpu_buffers *buffers)
{
	if (buffers->trace)
		munmap((void *)buffers->trace, buffers->trace_sz);
	perf_ring_unmap(&buffers->records);
	if (buffers->tracking_fd >= 0)
		close(buffers->tracking_fd);
	if (buffers->trace_fd >= 0)
		close(buffers->trace_fd);
}

int pt_cpu_read_scale(const struct pt_cpu_buffers *buffers, struct timing_setup *scale, struct error *err)
{
	const volatile struct perf_event_mmap_page *page = buffers->records.page;
	u32 version;

	do {
		version = page->lock;
		*scale = (struct timing_setup){
			.usable = page->cap_user_time_zero,
			.shift = page->time_shift,
			.mult = page->time_mult,
			.zero = page->time_zero,
		};
	} while (version != page->lock || version % 2);
	if (scale->usable)
		return 0;
	return error_set(err, "the kernel does not keep time by the TSC here, so Intel PT cannot be matched "
			      "with threads; ktape profile samples stacks on any machine");
}

static struct pt_bytes cut(const char *ring, size_t ring_sz, u64 offset, size_t size)
{
	size_t at = offset % ring_sz, first_sz = MIN(size, ring_sz - at);

	return (struct pt_bytes){ .parts = { ring + at, ring },
				  .sizes = { first_sz, size - first_sz },
				  .offset = offset };
}

struct pt_bytes pt_cpu_new_trace(const struct pt_cpu_buffers *buffers)
{
	u64 head = __atomic_load_n(&buffers->records.page->aux_head, __ATOMIC_ACQUIRE),
	    tail = buffers->records.page->aux_tail;
	size_t size = MIN(head - tail, buffers->trace_sz);

	return cut(buffers->trace, buffers->trace_sz, head - size, size);
}

void pt_cpu_release_trace(struct pt_cpu_buffers *buffers, const struct pt_bytes *bytes)
{
	__atomic_store_n(&buffers->records.page->aux_tail, bytes->offset + bytes->sizes[0] + bytes->sizes[1],
			 __ATOMIC_RELEASE);
}

static void copy_tail(const struct pt_cpu_buffers *buffers, size_t end, char *to)
{
	struct pt_bytes tail = cut(buffers->trace, buffers->trace_sz,
				   end + buffers->trace_sz - SNAPSHOT_TAIL_SZ, SNAPSHOT_TAIL_SZ);

	memcpy(mempcpy(to, tail.parts[0], tail.sizes[0]), tail.parts[1], tail.sizes[1]);
}

/* Here the head is only a place in the buffer, so a lap shows only in that old bytes have changed. */
struct pt_bytes pt_cpu_snapshot(struct pt_cpu_buffers *buffers, bool *wrapped)
{
	size_t ring_sz = buffers->trace_sz;
	size_t head = __atomic_load_n(&buffers->records.page->aux_head, __ATOMIC_ACQUIRE) % ring_sz;
	size_t size = (head + ring_sz - buffers->snapshot_end) % ring_sz;
	char tail[SNAPSHOT_TAIL_SZ];

	copy_tail(buffers, buffers->snapshot_end, tail);
	if (memcmp(tail, buffers->snapshot_tail, sizeof(tail)) != 0) {
		*wrapped = true;
		size = ring_sz - SNAPSHOT_TAIL_SZ;
	}
	buffers->snapshot_end = head;
	copy_tail(buffers, head, buffers->snapshot_tail);
	return cut(buffers->trace, ring_sz, head + ring_sz - size, size);
}
