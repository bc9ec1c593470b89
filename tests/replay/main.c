/* ktape-replay DUMP [CPUS] */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "dump.h"

int main(int argc, char **argv)
{
	int fd = open(argc >= 2 ? argv[1] : "", O_RDONLY | O_CLOEXEC);
	struct stat st;

	if (fd < 0 || fstat(fd, &st))
		err(2, "usage: ktape-replay DUMP [CPUS]");
	struct cursor dump = cursor_over(mmap(NULL, st.st_size, PROT_READ, MAP_PRIVATE, fd, 0), st.st_size);

	return dump_replay(dump, argc > 2 ? (u32)strtoul(argv[2], NULL, 10) : 1);
}
