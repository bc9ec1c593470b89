#include "perf/tracefs.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/vfs.h>
#include <unistd.h>

#define READ_SZ 8192

struct filesystem {
	const char *type, *mount_point;
	long magic;
};

static const struct filesystem tracefs = { .type = "tracefs",
					   .mount_point = "/sys/kernel/tracing",
					   .magic = TRACEFS_MAGIC };
static const struct filesystem debugfs = { .type = "debugfs",
					   .mount_point = "/sys/kernel/debug",
					   .magic = DEBUGFS_MAGIC };

/* A mount that is attached nowhere is in no mount table, and goes with its descriptor. */
static int open_root(const struct filesystem *filesystem, struct error *err)
{
	int root = open(filesystem->mount_point, O_PATH | O_DIRECTORY | O_CLOEXEC);
	struct statfs st;

	if (root >= 0 && !fstatfs(root, &st) && st.f_type == filesystem->magic)
		return root;
	if (root >= 0)
		close(root);
	int context = fsopen(filesystem->type, FSOPEN_CLOEXEC);

	root = context < 0 || fsconfig(context, FSCONFIG_CMD_CREATE, NULL, NULL, 0)
		       ? -1
		       : fsmount(context, FSMOUNT_CLOEXEC, MOUNT_ATTR_RDONLY);
	if (root < 0)
		error_fill(err, ERROR_FAILURE, "cannot open %s: %s; run ktape as root, or mount it at %s",
			   filesystem->type, strerror(errno), filesystem->mount_point);
	if (context >= 0)
		close(context);
	return root;
}

static int read_file(int root, const char *path, struct buffer *out, struct error *err)
{
	int fd = openat(root, path, O_RDONLY | O_CLOEXEC);
	ssize_t got = -1;

	out->size = 0;
	while (fd >= 0 && (got = read(fd, buffer_room(out, READ_SZ), READ_SZ)) > 0)
		out->size += (size_t)got;
	if (got)
		error_fill(err, ERROR_FAILURE, "cannot read %s in tracefs: %s; run ktape as root", path,
			   strerror(errno));
	if (fd >= 0)
		close(fd);
	return got ? -1 : 0;
}

static int read_one_file(const struct filesystem *filesystem, const char *path, struct buffer *out,
			 struct error *err)
{
	int root = open_root(filesystem, err);

	if (root < 0)
		return -1;
	int failed = read_file(root, path, out, err);

	close(root);
	return failed;
}

int debugfs_read(const char *path, struct buffer *out, struct error *err)
{
	return read_one_file(&debugfs, path, out, err);
}

int tracefs_read_id(const char *tracepoint, u64 *id, struct error *err)
{
	char *path = memory_format("events/%s/id", tracepoint);
	struct buffer text = { 0 };
	int failed = read_one_file(&tracefs, path, &text, err);

	*id = strtoull(buffer_text(&text), NULL, 10);
	buffer_free(&text);
	free(path);
	return failed;
}

/* `line` is SUBSYSTEM:NAME. */
static struct tracepoint *read_tracepoint(int root, char *line, struct error *err)
{
	const char *subsystem = strsep(&line, ":");
	char *path = memory_format("events/%s/%s/format", subsystem, line ? line : "");
	struct buffer format = { 0 };
	struct tracepoint *tracepoint = read_file(root, path, &format, err)
						? NULL
						: tracepoint_new(subsystem, format.data, format.size, err);

	buffer_free(&format);
	free(path);
	return tracepoint;
}

int tracefs_find(struct selection *selection, tracepoint_fn *found, void *context, struct error *err)
{
	struct buffer names = { 0 };
	int root = open_root(&tracefs, err);
	bool failed = root < 0 || read_file(root, "available_events", &names, err);
	char *rest = (char *)buffer_text(&names);

	for (char *line; !failed && (line = strtok_r(rest, "\n", &rest));) {
		char *name = memory_format("tp:%s", line);

		if (selection_wants(selection, name)) {
			struct tracepoint *tracepoint = read_tracepoint(root, line, err);

			failed = !tracepoint;
			if (tracepoint)
				found(context, tracepoint);
		}
		free(name);
	}
	if (root >= 0)
		close(root);
	buffer_free(&names);
	return failed ? -1 : 0;
}
