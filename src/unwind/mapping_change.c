/*
 * A file is known by its inode and by not having changed since it was mapped. The kernel could report build
 * ids instead, but asking for them marks the records of every other perf session as having one.
 */
#include "unwind/mapping_change.h"

#include <dirent.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/proc.h"
#include "symbols/safe_open.h"

#define VDSO_SZ_MAX 32768
#define MMAP2_FIXED_SZ 64

struct change *change_new(enum change_kind kind, u64 time_ns, s32 pid, const char *path, size_t path_sz)
{
	struct change *change = memory_new(1, sizeof(*change) + path_sz + 1);

	*change = (struct change){ time_ns, kind, pid, pid, .file = { .is_live = true, .located_fd = -1 } };
	memcpy(change->path, path, path_sz);
	return change;
}

struct change *change_from_record(struct cursor body, u64 time_ns)
{
	struct cursor fixed = cursor_take(&body, MMAP2_FIXED_SZ);
	const char *path = (const char *)body.at;
	struct change *change = change_new(CHANGE_MAP, time_ns, (s32)cursor_u32(&fixed), path,
					   strnlen(path, cursor_left(&body)));

	change->tid = (s32)cursor_u32(&fixed);
	change->start = cursor_u64(&fixed);
	change->size = cursor_u64(&fixed);
	change->offset = cursor_u64(&fixed);
	u32 major = cursor_u32(&fixed), minor = cursor_u32(&fixed);

	change->file.device = makedev(major, minor);
	change->file.inode = cursor_u64(&fixed);
	change->generation = cursor_u64(&fixed);
	return change;
}

size_t change_size(const struct change *change)
{
	return sizeof(*change) + strlen(change->path) + 1;
}

/* A time in the future comes from another machine's clock, and tells nothing. */
static bool is_after_mapping(const struct change *change, struct timespec when)
{
	u64 wall_ns = clock_ns(CLOCK_REALTIME), age_ns = clock_ns(CLOCK_MONOTONIC) - change->time_ns;

	return wall_ns - ((u64)when.tv_sec * NS_PER_S + (u64)when.tv_nsec) < age_ns;
}

static bool links_to(const char *link, const char *path)
{
	char target[PATH_MAX];
	ssize_t size = readlink(link, target, sizeof(target));

	return size == (ssize_t)strlen(path) && !memcmp(target, path, (size_t)size);
}

/*
 * `link` is the one in /proc that `fd` came through, or NULL if it came by a path. Overlayfs and btrfs show
 * stat another device than the mapping's, and overlayfs may change the inode's number too.
 */
static bool accept_file(struct change *change, int fd, const char *link)
{
	struct stat facts;

	if (fd < 0)
		return false;
	if (fstat(fd, &facts) || is_after_mapping(change, link ? facts.st_mtim : facts.st_ctim) ||
	    ((u32)facts.st_ino != (u32)change->file.inode && !(link && links_to(link, change->path)))) {
		close(fd);
		return false;
	}
	change->file.located_fd = fd;
	change->file.written = facts.st_mtim;
	return true;
}

/* A 32-bit process has another vDSO than ours. */
static int copy_narrow_vdso(const struct change *change)
{
	char bytes[VDSO_SZ_MAX];
	struct iovec to = { bytes, MIN(change->size, sizeof(bytes)) },
		     from = { (void *)change->start, to.iov_len };
	ssize_t got = process_vm_readv(change->tid, &to, 1, &from, 1, 0);
	int fd = got > 0 ? memfd_create("vdso", MFD_CLOEXEC) : -1;

	if (fd >= 0 && write(fd, bytes, (size_t)got) != got) {
		close(fd);
		return -1;
	}
	return fd;
}

static void locate_vdso(struct change *change)
{
	bool narrow = change->start <= UINT32_MAX;
	struct stat facts;

	change->file.inode = narrow;
	change->file.located_fd = narrow ? copy_narrow_vdso(change) : vdso_open();
	if (!fstat(change->file.located_fd, &facts))
		change->file.written = facts.st_mtim;
}

bool change_maps_file(const struct change *change)
{
	return change->kind == CHANGE_MAP && !path_is_anonymous(change->path);
}

static bool accept_link(struct change *change, struct proc_path link)
{
	return accept_file(change, safe_locate(NULL, link.text), link.text);
}

void change_locate(struct change *change)
{
	u64 start = change->start, end = start + change->size;

	if (!change_maps_file(change))
		return;
	if (!strcmp(change->path, "[vdso]"))
		locate_vdso(change);
	else if (!accept_link(change, proc_path(change->tid, "map_files/%" PRIx64 "-%" PRIx64, start, end)) &&
		 !accept_link(change, proc_path(change->tid, "exe")) &&
		 !accept_file(change, safe_locate(proc_path(change->tid, "root").text, change->path), NULL))
		accept_file(change, safe_locate("/", change->path), NULL);
}

/* START-END MODE OFFSET MAJOR:MINOR INODE PATH. NULL unless it is executable. */
static struct change *parse_line(char *line, s32 pid, u64 time_ns)
{
	u64 start = strtoull(line, &line, 16), end = strtoull(line + 1, &line, 16);

	if (strlen(line) < sizeof(" rwxp 0 0:0 0") || line[3] != 'x')
		return NULL;
	u64 offset = strtoull(line + 5, &line, 16), major = strtoull(line, &line, 16);
	u64 minor = strtoull(line + 1, &line, 16), inode = strtoull(line, &line, 10);

	line += strspn(line, " ");
	struct change *change = change_new(CHANGE_MAP, time_ns, pid, line, strcspn(line, "\n"));

	change->start = start;
	change->size = end - start;
	change->offset = offset;
	change->file.device = makedev(major, minor);
	change->file.inode = inode;
	return change;
}

static bool read_thread(change_list *changes, s32 pid, s32 tid, u64 time_ns)
{
	FILE *file = fopen(proc_path(pid, "task/%d/maps", tid).text, "re");
	char *line = NULL;
	size_t capacity = 0, count = changes->count;

	while (file && getline(&line, &capacity, file) > 0) {
		struct change *change = parse_line(line, pid, clock_ns(CLOCK_MONOTONIC));

		if (!change)
			continue;
		change->tid = tid;
		change_locate(change);
		change->time_ns = time_ns;
		array_push(changes, change);
	}
	if (file)
		(void)fclose(file);
	free(line);
	return changes->count > count;
}

void changes_read_process(change_list *changes, s32 pid, u64 time_ns)
{
	if (read_thread(changes, pid, pid, time_ns))
		return;
	/* A first thread that has ended shows no memory. */
	DIR *folder = opendir(proc_path(pid, "task").text);

	for (const struct dirent *entry; folder && (entry = readdir(folder));)
		if (read_thread(changes, pid, (s32)strtol(entry->d_name, NULL, 10), time_ns))
			break;
	if (folder)
		closedir(folder);
}

void change_apply(const struct change *change, struct spaces *spaces)
{
	struct file_request file = change->file;

	file.path = change->path;
	if (change->kind == CHANGE_MAP)
		spaces_map(spaces, change->pid, change->start, change->size, change->offset, &file);
	else if (change->kind == CHANGE_FORK)
		spaces_fork(spaces, change->parent_pid, change->pid);
	else if (change->kind == CHANGE_MISSED)
		spaces_forget_all(spaces);
	else
		spaces_forget(spaces, change->pid);
}
