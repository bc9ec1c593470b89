/*
 * A file is known by its inode and by not having changed since it was mapped. The kernel could report build
 * ids instead, but asking for them marks the records of every other perf session as having one.
 */
#include "unwind/mapping_change.h"

#include <dirent.h>
#include <fcntl.h>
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
#include "symbols/loaded_code.h"
#include "symbols/safe_open.h"

#define VDSO_SZ_MAX 32768
#define MMAP2_FIXED_SZ 64

struct mapping_change *mapping_change_new(enum mapping_change_kind kind, u64 time_ns, s32 pid,
					  const char *path, size_t path_sz)
{
	struct mapping_change *change = memory_new(1, sizeof(*change) + path_sz + 1);

	*change = (struct mapping_change){
		.time_ns = time_ns,
		.kind = kind,
		.pid = pid,
		.tid = pid,
		.file = { .is_live = true, .located_fd = -1 },
	};
	memcpy(change->path, path, path_sz);
	return change;
}

struct mapping_change *mapping_change_from_record(struct cursor body, u64 time_ns)
{
	struct cursor fixed = cursor_take(&body, MMAP2_FIXED_SZ);
	const char *path = (const char *)body.at;
	struct mapping_change *change = mapping_change_new(CHANGE_MAP, time_ns, (s32)cursor_u32(&fixed), path,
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

size_t mapping_change_size(const struct mapping_change *change)
{
	return sizeof(*change) + strlen(change->path) + 1;
}

/* A time in the future comes from another machine's clock, and tells nothing. */
static bool is_after_mapping(const struct mapping_change *change, struct timespec when)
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
static bool accept_file(struct mapping_change *change, int fd, const char *link)
{
	struct stat st;

	if (fd < 0)
		return false;
	if (fstat(fd, &st) || is_after_mapping(change, link ? st.st_mtim : st.st_ctim) ||
	    ((u32)st.st_ino != (u32)change->file.inode && !(link && links_to(link, change->path)))) {
		close(fd);
		return false;
	}
	change->file.located_fd = fd;
	change->file.written = st.st_mtim;
	return true;
}

/* A 32-bit process has another vDSO than ours. */
static int copy_compat_vdso(const struct mapping_change *change)
{
	char bytes[VDSO_SZ_MAX];
	struct iovec to = { .iov_base = bytes, .iov_len = MIN(change->size, sizeof(bytes)) },
		     from = { .iov_base = (void *)change->start, .iov_len = to.iov_len };
	ssize_t got = process_vm_readv(change->tid, &to, 1, &from, 1, 0);
	int fd = got > 0 ? memfd_create("vdso", MFD_CLOEXEC) : -1;

	if (fd >= 0 && write(fd, bytes, (size_t)got) != got) {
		close(fd);
		return -1;
	}
	return fd;
}

static void locate_vdso(struct mapping_change *change)
{
	bool compat = change->start <= UINT32_MAX;
	struct stat st;

	change->file.inode = compat;
	change->file.located_fd = compat ? copy_compat_vdso(change) : vdso_open();
	if (!fstat(change->file.located_fd, &st))
		change->file.written = st.st_mtim;
}

bool mapping_change_maps_file(const struct mapping_change *change)
{
	return change->kind == CHANGE_MAP && !path_is_anonymous(change->path);
}

static bool accept_link(struct mapping_change *change, struct proc_path link)
{
	return accept_file(change, safe_locate(NULL, link.text), link.text);
}

/* A process in a container has, as a rule, the root of its parent. */
static void accept_after_exit(struct mapping_change *change)
{
	if (!change->parent_pid ||
	    !accept_file(change, safe_locate(proc_path(change->parent_pid, "root").text, change->path), NULL))
		accept_file(change, safe_locate("/", change->path), NULL);
}

void mapping_change_locate(struct mapping_change *change)
{
	u64 start = change->start, end = start + change->size;

	if (!mapping_change_maps_file(change))
		return;
	if (!strcmp(change->path, "[vdso]"))
		locate_vdso(change);
	else if (!accept_link(change, proc_path(change->tid, "map_files/%" PRIx64 "-%" PRIx64, start, end)) &&
		 !accept_link(change, proc_path(change->tid, "exe")) &&
		 !accept_file(change, safe_locate(proc_path(change->tid, "root").text, change->path), NULL))
		accept_after_exit(change);
}

/* START-END MODE OFFSET MAJOR:MINOR INODE PATH. NULL unless it is executable. */
static struct mapping_change *parse_line(char *line, s32 pid, u64 time_ns)
{
	u64 start = strtoull(line, &line, 16), end = strtoull(line + 1, &line, 16);

	if (strlen(line) < sizeof(" rwxp 0 0:0 0") || line[3] != 'x')
		return NULL;
	u64 offset = strtoull(line + 5, &line, 16), major = strtoull(line, &line, 16);
	u64 minor = strtoull(line + 1, &line, 16), inode = strtoull(line, &line, 10);

	line += strspn(line, " ");
	struct mapping_change *change =
		mapping_change_new(CHANGE_MAP, time_ns, pid, line, strcspn(line, "\n"));

	change->start = start;
	change->size = end - start;
	change->offset = offset;
	change->file.device = makedev(major, minor);
	change->file.inode = inode;
	return change;
}

/* A copy of a file's code covers the anonymous mapping that holds it, which is among those listed before. */
static void add_copy(void *context, const struct copied_code *copy)
{
	mapping_change_list *changes = context;
	const struct mapping_change *last = changes->items[changes->count - 1];
	struct mapping_change *change =
		mapping_change_new(CHANGE_MAP, last->time_ns, last->pid, copy->path, strlen(copy->path));

	change->tid = last->tid;
	change->start = copy->start;
	change->size = copy->end - copy->start;
	change->offset = copy->offset;
	change->file.device = copy->device;
	change->file.inode = copy->inode;
	change->file.located_fd = fcntl(copy->image->fd, F_DUPFD_CLOEXEC, 0);
	change->file.written = copy->image->st.st_mtim;
	array_push(changes, change);
}

static bool read_thread(mapping_change_list *changes, s32 pid, s32 tid, u64 time_ns)
{
	FILE *file = fopen(proc_path(pid, "task/%d/maps", tid).text, "re");
	char *line = NULL;
	size_t capacity = 0, count = changes->count;
	bool may_have_copy = false;

	while (file && getline(&line, &capacity, file) > 0) {
		struct mapping_change *change = parse_line(line, pid, clock_ns(CLOCK_MONOTONIC));

		if (!change)
			continue;
		may_have_copy |=
			!*change->path || strstr(change->path, "anon") || strstr(change->path, "(deleted)");
		change->tid = tid;
		mapping_change_locate(change);
		change->time_ns = time_ns;
		array_push(changes, change);
	}
	if (file)
		(void)fclose(file);
	free(line);
	if (may_have_copy)
		loaded_code_find_copies(tid, add_copy, changes);
	return changes->count > count;
}

void mapping_changes_read_process(mapping_change_list *changes, s32 pid, u64 time_ns)
{
	if (read_thread(changes, pid, pid, time_ns))
		return;
	/* A first thread that has ended shows no memory. */
	DIR *directory = opendir(proc_path(pid, "task").text);

	for (const struct dirent *entry; directory && (entry = readdir(directory));)
		if (read_thread(changes, pid, (s32)strtol(entry->d_name, NULL, 10), time_ns))
			break;
	if (directory)
		closedir(directory);
}

void mapping_change_apply(const struct mapping_change *change, struct address_spaces *spaces)
{
	struct file_request file = change->file;

	file.path = change->path;
	if (change->kind == CHANGE_MAP && path_is_anonymous(change->path) &&
	    address_spaces_holds_copy(spaces, change->pid, change->start, change->size))
		return;
	if (change->kind == CHANGE_MAP)
		address_spaces_map(spaces, change->pid, change->start, change->size, change->offset, &file);
	else if (change->kind == CHANGE_FORK)
		address_spaces_fork(spaces, change->parent_pid, change->pid);
	else if (change->kind == CHANGE_MISSED)
		address_spaces_forget_all(spaces);
	else
		address_spaces_forget(spaces, change->pid);
	if (file.borrowers)
		(*file.borrowers)--;
}
