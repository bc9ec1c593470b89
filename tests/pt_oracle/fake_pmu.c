/*
 * A model of the kernel and the processor, which build/ktape-fake-pmu has in place of sources/pt/pmu.c. It
 * works in the directory that FAKE_PMU names:
 *
 *	sysfs/		stands for the PMU's directory
 *	perf.data	is played back, a thousand times slower, from the moment that PT is first enabled
 *	burst		if it is there, nothing is played until all of it is due
 *	log		gets a line for each request
 *	done		appears when all has been played
 *
 * As in the kernel, what happens while its event is disabled is not written, and a full buffer disables PT.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "import/perf_file.h"
#include "sources/pt/perf_stream.h"
#include "sources/pt/pmu.h"

/* As in perf_data.py. */
#define FIRST_TSC ((u64)3 << 56 | 2000000000)
#define TIME_SHIFT 31
#define TIME_MULT ((u32)1 << 30)
#define TIME_ZERO (-((u64)3 << 55))
#define NS_PER_TICK 500
#define PAGE_SZ 4096
#define CPUS_MAX 4096

struct fake_cpu {
	int trace_fd, tracking_fd;
	bool tracing, tracking, has_output, overwrites;
	struct perf_event_mmap_page *page;
	char *trace;
};

static struct fake_cpu cpus[CPUS_MAX];
static int cpu_count, awaited_pid;
static u64 began_ns, played_ns, idle_ticks;
static struct perf_file script;
static struct records *records;
static struct record next;
static bool has_next;

static int open_own(const char *name, int flags)
{
	char *path = memory_format("%s/%s", getenv("FAKE_PMU"), name);
	int fd = open(path, flags | O_CLOEXEC, 0600);

	free(path);
	return fd;
}

static int log_fd(void)
{
	static int fd;

	return fd ? fd : (fd = open_own("log", O_WRONLY | O_CREAT | O_TRUNC));
}

bool pmu_read(const char *name, char text[PMU_TEXT_SZ])
{
	char *path = memory_format("sysfs/%s", name);
	int fd = open_own(path, O_RDONLY);
	bool found = read(fd, memset(text, 0, PMU_TEXT_SZ), PMU_TEXT_SZ - 1) > 0;

	close(fd);
	free(path);
	return found;
}

int pmu_open(const struct perf_event_attr *attr, int pid, int cpu, unsigned long flags)
{
	bool tracking = attr->type == PERF_TYPE_SOFTWARE;
	const char *scope = flags & PERF_FLAG_PID_CGROUP ? "cgroup" : pid < 0 ? "cpu" : "task";

	dprintf(log_fd(), "open %s %d %s %#llx\n", tracking ? "tracking" : "pt", cpu, scope, attr->config);
	cpu_count = MAX(cpu_count, cpu + 1);
	if (!attr->disabled || attr->sample_type != PT_SAMPLE_TYPE || !attr->exclude_kernel ||
	    cpu >= CPUS_MAX) {
		errno = EINVAL;
		return -1;
	}
	if (attr->enable_on_exec)
		awaited_pid = pid;
	if (!tracking)
		return cpus[cpu].trace_fd = memfd_create("pt", MFD_CLOEXEC);
	/* The real kernel judges the attributes. The event is never enabled there. */
	return cpus[cpu].tracking_fd =
		       (int)syscall(SYS_perf_event_open, attr, pid, cpu, -1, flags | PERF_FLAG_FD_CLOEXEC);
}

static struct fake_cpu *owner_of(int fd)
{
	for (int cpu = 0; cpu < cpu_count; cpu++)
		if (fd == cpus[cpu].trace_fd || fd == cpus[cpu].tracking_fd)
			return &cpus[cpu];
	abort();
}

void *pmu_map(int fd, size_t offset, size_t size, bool writable)
{
	struct fake_cpu *cpu = owner_of(fd);
	size_t ring_sz = offset ? size : size - PAGE_SZ;

	errno = EINVAL;
	if (ring_sz < PAGE_SZ || ring_sz & (ring_sz - 1) ||
	    (offset && (!cpu->page || offset != cpu->page->aux_offset || size != cpu->page->aux_size ||
			offset < PAGE_SZ + cpu->page->data_size)))
		return NULL;
	void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (offset) {
		cpu->overwrites = !writable;
		return cpu->trace = mapped;
	}
	cpu->page = mapped;
	*cpu->page = (struct perf_event_mmap_page){
		.cap_user_time_zero = 1,
		.time_shift = TIME_SHIFT,
		.time_mult = TIME_MULT,
		.time_zero = TIME_ZERO,
		.data_size = ring_sz,
	};
	return mapped;
}

static void begin(void)
{
	struct error err;

	if (began_ns)
		return;
	if (!perf_file_open(&script, open_own("perf.data", O_RDONLY), "perf.data", &err)) {
		records = records_new(script.parts.items[0]);
		has_next = records_next(records, &next);
	}
	began_ns = clock_ns(CLOCK_MONOTONIC);
	dprintf(log_fd(), "begin %llu\n", (unsigned long long)began_ns);
}

int pmu_control(int fd, unsigned long request, int argument)
{
	struct fake_cpu *cpu = owner_of(fd);
	bool tracking = fd == cpu->tracking_fd, enable = request == PERF_EVENT_IOC_ENABLE;
	bool *state = tracking ? &cpu->tracking : &cpu->tracing;

	if (request == PERF_EVENT_IOC_SET_OUTPUT) {
		cpu->has_output = argument == cpu->trace_fd && cpu->page;
		return 0;
	}
	if (*state != enable)
		dprintf(log_fd(), "%s %s %d\n", enable ? "enable" : "disable", tracking ? "tracking" : "pt",
			(int)(cpu - cpus));
	*state = enable;
	if (enable && !tracking)
		begin();
	return 0;
}

static void put(char *ring, size_t ring_sz, __u64 *head, const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		memcpy(&ring[(*head)++ % ring_sz], (const char *)bytes + i, 1);
}

static void put_record(struct fake_cpu *cpu, u32 type, u16 misc, const void *body, size_t size)
{
	struct perf_event_header header = { .type = type,
					    .misc = misc,
					    .size = (u16)(sizeof(header) + size) };
	char *ring = (char *)cpu->page + PAGE_SZ;

	put(ring, cpu->page->data_size, &cpu->page->data_head, &header, sizeof(header));
	put(ring, cpu->page->data_size, &cpu->page->data_head, body, size);
}

/* Returns whether the buffer was full. */
static bool put_trace(const struct auxtrace *chunk)
{
	struct fake_cpu *cpu = &cpus[chunk->cpu];
	struct perf_event_mmap_page *page = cpu->page;

	if (!cpu->tracing)
		return false;
	if (!cpu->overwrites && page->aux_head + chunk->size > page->aux_tail + page->aux_size) {
		u64 ns = TIME_ZERO + chunk->reference / 2;
		const u64 body[] = { page->aux_head, 0, PERF_AUX_FLAG_TRUNCATED, 0, ns, (u64)chunk->cpu, 1 };

		put_record(cpu, PERF_RECORD_AUX, 0, body, sizeof(body));
		dprintf(log_fd(), "full pt %d\n", chunk->cpu);
		cpu->tracing = false;
		return true;
	}
	char *bytes = memory_new(chunk->size, 1);

	file_range_read(next.payload, bytes);
	put(cpu->trace, page->aux_size, &page->aux_head, bytes, chunk->size);
	if (cpu->overwrites)
		page->aux_head %= page->aux_size;
	free(bytes);
	return false;
}

static void play(u64 tsc)
{
	for (bool full = false; has_next && !full; has_next = records_next(records, &next)) {
		struct perf_stream_trailer trailer;
		struct auxtrace chunk;

		if (next.type == RECORD_AUXTRACE) {
			memcpy(&chunk, next.body.at, sizeof(chunk));
			if (chunk.reference > tsc)
				return;
			full = put_trace(&chunk);
		} else if (next.type < RECORD_FIRST_OWN) {
			memcpy(&trailer, next.body.end - sizeof(trailer), sizeof(trailer));
			struct fake_cpu *cpu = &cpus[trailer.cpu];

			if (trailer.time_ns > TIME_ZERO + tsc / 2)
				return;
			if (next.type == PERF_RECORD_ITRACE_START ? cpu->tracing
								  : cpu->tracking && cpu->has_output)
				put_record(cpu, next.type, next.misc, next.body.at, cursor_left(&next.body));
		}
	}
	if (!has_next)
		close(open_own("done", O_WRONLY | O_CREAT));
}

static bool has_called_exec(int pid)
{
	char *path = memory_format("/proc/%d/exe", pid);
	struct stat own, other;
	bool differs = stat("/proc/self/exe", &own) || stat(path, &other) || own.st_ino != other.st_ino;

	free(path);
	return differs;
}

/* The recorder reads the TSC several times a round. Time passes in the model with the first. */
u64 pmu_tsc(void)
{
	if (!began_ns && awaited_pid && has_called_exec(awaited_pid))
		for (int cpu = 0; cpu < cpu_count; cpu++)
			pmu_control(cpus[cpu].trace_fd, PERF_EVENT_IOC_ENABLE, 0);
	if (!began_ns)
		return FIRST_TSC - 1000000 + idle_ticks++;
	u64 now_ns = clock_ns(CLOCK_MONOTONIC), tsc = FIRST_TSC + (now_ns - began_ns) / NS_PER_TICK;

	if (now_ns - played_ns > 5 * NS_PER_MS) {
		int burst = open_own("burst", O_RDONLY);

		if (burst < 0 || now_ns - began_ns > NS_PER_S)
			play(tsc);
		close(burst);
		played_ns = clock_ns(CLOCK_MONOTONIC);
	}
	return tsc;
}
