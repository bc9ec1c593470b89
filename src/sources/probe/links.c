#include "sources/probe/links.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define KERNEL_ENOTSUPP 524
#define SEMAPHORE_SHIFT 32 /* in the config of the uprobe PMU */

/* union bpf_attr, as Linux 6.6 reads it for ATTACH_UPROBE_MULTI. */
struct batch_attr {
	u32 program_fd, target_fd, attach_type, flags;
	const char *path;
	const u64 *offsets, *semaphore_offsets, *cookies;
	u32 count, probe_flags, pid, unused;
};

static int link_batch(struct batch_attr attr)
{
	attr.attach_type = ATTACH_UPROBE_MULTI;
	return (int)syscall(SYS_bpf, BPF_LINK_CREATE, &attr, sizeof(attr));
}

/*
 * A kernel that knows such links gets as far as seeing that a directory is no file. Early ones took `pid` for
 * one thread's, and so missed the others. The change that mended that also made a negative pid invalid.
 */
bool links_can_batch(void)
{
	const struct bpf_insn nothing[] = { { BPF_ALU64 | BPF_MOV | BPF_K }, { BPF_JMP | BPF_EXIT } };
	LIBBPF_OPTS(bpf_prog_load_opts, options, .expected_attach_type = ATTACH_UPROBE_MULTI);
	int fd = bpf_prog_load(BPF_PROG_TYPE_KPROBE, NULL, "GPL", nothing, COUNT_OF(nothing), &options);

	if (fd < 0)
		return false;
	struct batch_attr attr = { .program_fd = fd, .path = "/", .offsets = &(u64){ 0 }, .count = 1 };
	bool can = link_batch(attr) < 0 && errno == EBADF;

	attr.pid = (u32)-1;
	can = can && link_batch(attr) < 0 && errno == EINVAL;
	close(fd);
	return can;
}

/* 0 if there is none. */
static u32 pmu_type(const char *kind)
{
	char *path = memory_format("/sys/bus/event_source/devices/%s/type", kind), text[16] = "";
	FILE *file = fopen(path, "re");

	if (file) {
		(void)!fgets(text, sizeof(text), file);
		(void)fclose(file);
	}
	free(path);
	return (u32)strtoul(text, NULL, 10);
}

int links_check_kernel(const char *kind, struct error *err)
{
	bool is_kprobe = *kind == 'k';

	if (!pmu_type(kind))
		return error_set(err, "this kernel has no %ss: use one built with CONFIG_%cPROBE_EVENTS%s",
				 kind, is_kprobe ? 'K' : 'U',
				 is_kprobe ? ", or a tracepoint (ktape list tp)" : "");
	return 0;
}

static int keep(struct links *links, int fd)
{
	if (fd < 0)
		return errno;
	array_push(&links->fds, fd);
	return 0;
}

/* The program runs on every CPU, whichever the event is opened on. */
static int link_event(struct links *links, struct perf_event_attr attr, s32 pid, int program_fd, u32 site)
{
	LIBBPF_OPTS(bpf_link_create_opts, options, .perf_event.bpf_cookie = site);

	attr.size = sizeof(attr);
	int event = (int)syscall(SYS_perf_event_open, &attr, pid ? pid : -1, pid ? -1 : 0, -1,
				 PERF_FLAG_FD_CLOEXEC);

	if (event < 0)
		return errno;
	int error = keep(links, bpf_link_create(program_fd, event, BPF_PERF_EVENT, &options));

	close(event);
	return error;
}

int links_add_kprobe(struct links *links, int program_fd, u64 address, bool at_return, u32 site)
{
	struct perf_event_attr attr = { .type = pmu_type("kprobe"),
					.config = at_return,
					.kprobe_addr = address };

	return link_event(links, attr, 0, program_fd, site);
}

int links_add_fexit(struct links *links, int program_fd, u32 site)
{
	LIBBPF_OPTS(bpf_link_create_opts, options, .tracing.cookie = site);

	return keep(links, bpf_link_create(program_fd, 0, BPF_TRACE_FEXIT, &options));
}

/*
 * Of the probes on one instruction, the kernel runs the newest first. So entries are attached last, and
 * the exits of a function after those of its tail callers, which have more parts.
 */
static int compare_sites(const void *one, const void *other, void *context)
{
	const struct probe_plan *plan = context;
	u64 a = *(const u64 *)one, b = *(const u64 *)other;
	const struct probe *first = plan->points.items[a].probe, *second = plan->points.items[b].probe;
	int entries = (plan->sites.items[a].role <= SITE_ENTRY) - (plan->sites.items[b].role <= SITE_ENTRY);

	if (first->fd != second->fd)
		return first->fd - second->fd;
	if (entries)
		return entries;
	if (first->part_count != second->part_count)
		return first->part_count > second->part_count ? -1 : 1;
	return (a < b) - (a > b);
}

/* Sites of one file. `*failed` is the one to blame. */
static int link_file(struct links *links, const struct probe_plan *plan, struct batch_attr attr, bool batch,
		     u64 *failed)
{
	u64 *offsets = memory_new(2 * (size_t)attr.count, sizeof(u64)), *semaphores = offsets + attr.count;
	/* By the descriptor, so that it is the file that was read, even if deleted or in a container. */
	char *path = memory_format("/proc/self/fd/%d", plan->points.items[*attr.cookies].probe->fd);
	u32 type = pmu_type("uprobe");
	int error = 0;

	for (u32 i = 0; i < attr.count; i++) {
		offsets[i] = plan->points.items[attr.cookies[i]].offset;
		semaphores[i] = plan->points.items[attr.cookies[i]].semaphore_offset;
	}
	attr.path = path;
	attr.offsets = offsets;
	attr.semaphore_offsets = semaphores;
	*failed = *attr.cookies;
	if (batch)
		error = keep(links, link_batch(attr));
	for (u32 i = 0; !batch && !error && i < attr.count; i++) {
		struct perf_event_attr event = {
			.type = type,
			.config = semaphores[i] << SEMAPHORE_SHIFT,
			.uprobe_path = (uintptr_t)path,
			.probe_offset = offsets[i],
		};

		*failed = attr.cookies[i];
		error = link_event(links, event, (s32)attr.pid, (int)attr.program_fd, (u32)*failed);
	}
	free(offsets);
	free(path);
	return error == ESRCH ? 0 : error;
}

static int explain(const struct probe *probe, int error, struct error *err)
{
	const char *remedy = "check that the file is on a filesystem with a page cache";

	if (error == EACCES || error == EPERM)
		remedy = "run ktape as root";
	else if (error == EMFILE)
		remedy = "raise the limit with ulimit -n, or select fewer probes";
	else if (error == KERNEL_ENOTSUPP || error == ENOEXEC)
		remedy = "it cannot step an instruction there; select fewer functions";
	return error_set(err, "the kernel would not attach to the file of %s (%s): %s", probe->type->name,
			 strerror(error == KERNEL_ENOTSUPP ? ENOTSUP : error), remedy);
}

int links_add_uprobes(struct links *links, const struct probe_plan *plan, int program_fd, bool batch, s32 pid,
		      struct error *err)
{
	const struct probe_point *points = plan->points.items;
	size_t count = plan->points.count;
	u64 *order = memory_new(count, sizeof(u64)), failed = 0;
	int error = 0;

	for (size_t i = 0; i < count; i++)
		order[i] = i;
	qsort_r(order, count, sizeof(u64), compare_sites, (void *)plan);
	for (size_t start = 0, end = 0; start < count && !error; start = end) {
		while (end < count && points[order[end]].probe->fd == points[order[start]].probe->fd)
			end++;
		error = link_file(links, plan,
				  (struct batch_attr){
					  .program_fd = program_fd,
					  .cookies = order + start,
					  .count = (u32)(end - start),
					  .pid = (u32)pid,
				  },
				  batch, &failed);
	}
	free(order);
	return error ? explain(points[failed].probe, error, err) : 0;
}

void links_close(struct links *links)
{
	while (links->fds.count)
		close(links->fds.items[--links->fds.count]);
	free(links->fds.items);
	*links = (struct links){ 0 };
}
