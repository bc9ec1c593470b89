#include "sources/pt/perf_stream.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>
#include <sys/utsname.h>

#include "sources/pt/held_files.h"

/* Returns where it starts, for end_record(). */
static size_t begin_record(struct buffer *out, u32 type, u16 misc, const void *body, size_t body_sz)
{
	size_t start = out->size;

	buffer_add(out, &(struct perf_event_header){ .type = type, .misc = misc },
		   sizeof(struct perf_event_header));
	buffer_add(out, body, body_sz);
	return start;
}

static void end_record(struct buffer *out, size_t start)
{
	memcpy(out->data + start + offsetof(struct perf_event_header, size),
	       &(u16){ (u16)(out->size - start) }, sizeof(u16));
}

/* It has no time, which puts it before all that the kernel reports. */
static void end_with_text(struct buffer *out, size_t start, const char *text, size_t text_sz)
{
	buffer_add(out, text, text_sz);
	buffer_add_char(out, '\0');
	buffer_add(out, &(struct perf_stream_trailer){ 0 }, sizeof(struct perf_stream_trailer));
	end_record(out, start);
}

/* The tracking event has the same layout and is not told apart, so one attr describes both. */
void perf_stream_add_header(struct buffer *out, const struct perf_event_attr *attr)
{
	struct perf_event_attr both = *attr;
	struct utsname system;

	both.context_switch = true;
	buffer_add_text(out, PERF_MAGIC);
	buffer_add(out, &(u64){ PERF_PIPE_HEADER_SZ }, sizeof(u64));
	end_record(out, begin_record(out, RECORD_ATTR, 0, &both, sizeof(both)));
	uname(&system);
	size_t start = begin_record(out, RECORD_FEATURE, 0, &(u64){ FEATURE_OSRELEASE }, sizeof(u64));

	buffer_add(out, &(u32){ (u32)strlen(system.release) }, sizeof(u32));
	buffer_add_text(out, system.release);
	end_record(out, start);
}

void perf_stream_add_info(struct buffer *out, const u64 info[PT_INFO_COUNT])
{
	size_t start = begin_record(out, RECORD_AUXTRACE_INFO, 0, &(u64){ AUXTRACE_INTEL_PT }, sizeof(u64));

	buffer_add(out, info, PT_INFO_COUNT * sizeof(u64));
	end_record(out, start);
}

static void add_thread(struct buffer *out, s32 pid, s32 tid, const char *comm, size_t comm_sz)
{
	const s32 ids[] = { pid, tid };

	end_with_text(out, begin_record(out, PERF_RECORD_COMM, 0, ids, sizeof(ids)), comm, comm_sz);
}

static void add_mapping(struct buffer *out, const struct mapping_change *change)
{
	const struct {
		s32 pid, tid;
		u64 start, size, offset;
		u32 major, minor;
		u64 inode, generation;
		u32 protection, flags;
	} body = {
		.pid = change->pid,
		.tid = change->tid,
		.start = change->start,
		.size = change->size,
		.offset = change->offset,
		.major = major(change->file.device),
		.minor = minor(change->file.device),
		.inode = change->file.inode,
		.protection = PROT_EXEC,
	};

	end_with_text(out, begin_record(out, PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER, &body, sizeof(body)),
		      change->path, strnlen(change->path, PATH_MAX));
}

void perf_stream_add_target(struct buffer *out, struct target *target, struct map *files)
{
	struct listed_task *tasks;
	size_t count = target_tasks(target, &tasks);
	mapping_change_list changes = { 0 };
	struct map seen = { 0 };

	for (size_t i = 0; i < count; i++) {
		add_thread(out, tasks[i].pid, tasks[i].tid, tasks[i].comm, strnlen(tasks[i].comm, COMM_SZ));
		if (tasks[i].is_kernel_thread || map_get_number(&seen, (u32)tasks[i].pid))
			continue;
		map_put_number(&seen, (u32)tasks[i].pid, true);
		mapping_changes_read_process(&changes, tasks[i].pid, 0);
		for (size_t at = 0; at < changes.count; at++) {
			add_mapping(out, changes.items[at]);
			held_files_add_located(files, changes.items[at]);
		}
		changes.count = 0;
	}
	map_free(&seen, NULL);
	free(changes.items);
	free(tasks);
}

void perf_stream_add_trace(struct buffer *out, int cpu, u64 tsc, const struct pt_bytes *bytes)
{
	struct auxtrace body = {
		.size = bytes->sizes[0] + bytes->sizes[1],
		.offset = bytes->offset,
		.reference = tsc,
		.buffer = (u32)cpu,
		.tid = -1,
		.cpu = cpu,
	};

	if (!body.size)
		return;
	end_record(out, begin_record(out, RECORD_AUXTRACE, 0, &body, sizeof(body)));
	buffer_add(out, bytes->parts[0], bytes->sizes[0]);
	buffer_add(out, bytes->parts[1], bytes->sizes[1]);
}

void perf_stream_end_round(struct buffer *out)
{
	end_record(out, begin_record(out, RECORD_FINISHED_ROUND, 0, NULL, 0));
}
