#include "output/directory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int directory_open(struct directory *directory, const char *out, const char *name, struct error *err)
{
	char *path = memory_format("%s%s%s", out, *out && out[strlen(out) - 1] == '/' ? "" : "/", name);
	int fd = -1;

	if ((!mkdir(out, 0700) || errno == EEXIST) && (!mkdir(path, 0700) || errno == EEXIST))
		fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (fd < 0) {
		error_fill(err, ERROR_FAILURE, "cannot make the directory %s: %s; name another with -o", path,
			   strerror(errno));
		free(path);
		return -1;
	}
	*directory = (struct directory){ .fd = fd, .path = path };
	return 0;
}

int directory_create(const struct directory *directory, const char *name, struct error *err)
{
	unlinkat(directory->fd, name, 0);
	int fd = openat(directory->fd, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (fd < 0)
		return error_set(err, "cannot write %s/%s: %s; name another directory with -o",
				 directory->path, name, strerror(errno));
	return fd;
}

void directory_close(struct directory *directory)
{
	if (directory->path)
		close(directory->fd);
	free(directory->path);
	directory->path = NULL;
}
