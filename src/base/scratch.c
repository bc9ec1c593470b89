#include "base/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int scratch_open(struct error *err)
{
	const char *chosen = getenv("TMPDIR");
	/* /tmp is often memory. */
	const char *directory = chosen && *chosen ? chosen : "/var/tmp";
	char *path = memory_format("%s/ktape-XXXXXX", directory);
	int fd = mkostemp(path, O_CLOEXEC);

	if (fd < 0)
		error_fill(err, ERROR_FAILURE,
			   "cannot make a file in %s: %s; set TMPDIR to another directory", directory,
			   strerror(errno));
	else
		unlink(path);
	free(path);
	return fd;
}
