#include "cli/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_regular(const struct outfile *file)
{
	struct stat facts;

	return file->owned && !fstat(file->fd, &facts) && S_ISREG(facts.st_mode);
}

static int open_path(struct outfile *file, const char *path, struct error *err)
{
	int flags = O_WRONLY | O_CLOEXEC | O_NOCTTY | (file->how & OUTFILE_APPEND ? O_APPEND : 0);
	mode_t mode = file->how & OUTFILE_PRIVATE ? 0600 : 0666;

	file->name = path;
	file->fd = open(path, flags | O_CREAT | O_EXCL, mode);
	file->created = file->fd >= 0;
	if (!file->created && errno == EEXIST)
		file->fd = open(path, flags | O_CREAT, mode);
	file->owned = file->fd >= 0;
	if (!file->owned)
		return error_set(err, "cannot write %s: %s; name another file with -o", path,
				 strerror(errno));
	if (file->how & OUTFILE_BINARY && is_regular(file) && flock(file->fd, LOCK_EX | LOCK_NB) &&
	    errno == EWOULDBLOCK) {
		file->created = false;
		return error_set(err, "another ktape is writing %s; name another file with -o", path);
	}
	return 0;
}

int outfile_open(struct outfile *file, const char *path, int usual_fd, unsigned how, struct error *err)
{
	int fd = path ? STDOUT_FILENO : usual_fd;

	*file = (struct outfile){ fd, fd == STDOUT_FILENO ? "standard output" : "standard error", how };
	if (path && strcmp(path, "-") != 0 && open_path(file, path, err))
		return -1;
	if (how & OUTFILE_BINARY && isatty(file->fd))
		return error_usage(err, "%s is a terminal, and this output is binary; name a file with -o",
				   file->name);
	return 0;
}

int outfile_check_distinct(const struct outfile *file, int input_fd, struct error *err)
{
	struct stat in, out;

	if (!fstat(input_fd, &in) && !fstat(file->fd, &out) && S_ISREG(in.st_mode) &&
	    in.st_dev == out.st_dev && in.st_ino == out.st_ino)
		return error_usage(err, "%s is the file being read; name another with -o", file->name);
	return 0;
}

int outfile_begin(struct outfile *file, struct error *err)
{
	file->begun = true;
	if (file->created || !is_regular(file) || file->how & OUTFILE_APPEND)
		return 0;
	if ((file->how & OUTFILE_PRIVATE && fchmod(file->fd, 0600)) || ftruncate(file->fd, 0))
		return error_set(err, "cannot replace %s: %s; name another file with -o", file->name,
				 strerror(errno));
	return 0;
}

void outfile_close(struct outfile *file)
{
	if (file->created && !file->begun)
		unlink(file->name);
	if (file->owned)
		close(file->fd);
	file->owned = file->created = false;
}
