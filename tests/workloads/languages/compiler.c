/*
 * Stands for a JIT compiler: makes a piece of code for each NAME, names it in a file, runs it in a thread
 * of that name, and waits for a line of input.
 *
 *   compiler map|dump|none NAME...
 */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "../must.h"
#include "../stacks/burn.h"
#include "../stacks/caller.h"

#define CODE_AT 0x10000000UL
#define PAGE_SZ 65536 /* the largest */

APART static void leaf(void)
{
	burn(150);
}

static int create(const char *pattern)
{
	char path[64];

	(void)snprintf(path, sizeof(path), pattern, getpid());
	return (int)MUST(open(path, O_RDWR | O_CREAT | O_TRUNC, 0644));
}

/* The layouts are those of jitdump-specification.txt, in Linux's tools/perf/Documentation. */
static int create_dump(void)
{
	const uint32_t head[10] = { 0x4a695444, 1, sizeof(head), 62, 0, (uint32_t)getpid() };
	int fd = create("jit-%d.dump");

	MUST(write(fd, head, sizeof(head)));
	MUST(mmap(NULL, PAGE_SZ, PROT_READ | PROT_EXEC, MAP_PRIVATE, fd, 0));
	return fd;
}

static void add_to_dump(int fd, uint64_t address, const char *name)
{
	uint64_t record[7] = { (sizeof(record) + strlen(name) + 1 + sizeof(caller_code)) << 32,
			       0,
			       0,
			       address,
			       address,
			       sizeof(caller_code) };

	MUST(write(fd, record, sizeof(record)));
	MUST(write(fd, name, strlen(name) + 1));
	MUST(write(fd, caller_code, sizeof(caller_code)));
}

int main(int argc, char **argv)
{
	int map = strcmp(argv[1], "map") ? -1 : create("/tmp/perf-%d.map");
	int dump = strcmp(argv[1], "dump") ? -1 : create_dump();
	uint64_t address = CODE_AT;

	for (char **name = argv + 2; *name; name++, address += PAGE_SZ) {
		void *page = (void *)MUST(mmap((void *)address, PAGE_SZ, PROT_READ | PROT_WRITE | PROT_EXEC,
					       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0));

		if (map >= 0)
			dprintf(map, "%lx %zx %s\n", address, sizeof(caller_code), *name);
		if (dump >= 0)
			add_to_dump(dump, address, *name);
		prctl(PR_SET_NAME, *name);
		caller_put(page)(leaf);
		getchar();
	}
	return 0;
}
