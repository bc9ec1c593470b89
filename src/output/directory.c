#include "output/directory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int folder_open(struct folder *folder, const char *out, const char *name, struct error *err)
{
	char *path = memory_format("%s%s%s", out, *out && out[strlen(out) - 1] == '/' ? "" : "/", name);
	int fd = -1;

	if ((!mkdir(out, 0700) || errno == EEXIST) && (!mkdir(path, 0700) || errno == EEXIST))
		fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (fd < 0) {
		error_fill(err, ERROR_FAILURE, "cannot make the folder %s: %s; name another with -o", path,
			   strerror(errno));
		free(path);
		return -1;
	}
	*folder = (struct folder){ fd, path };
	return 0;
}

int folder_create(const struct folder *folder, const char *name, struct error *err)
{
	unlinkat(folder->fd, name, 0);
	int fd = openat(folder->fd, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (fd < 0)
		return error_set(err, "cannot write %s/%s: %s; name another folder with -o", folder->path,
				 name, strerror(errno));
	return fd;
}

void folder_close(struct folder *folder)
{
	if (folder->path)
		close(folder->fd);
	free(folder->path);
	folder->path = NULL;
}
