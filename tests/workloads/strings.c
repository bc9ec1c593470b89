/* Passes strings that are hard to read. A call's mode, or its descriptor, tells the cases apart. */
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "must.h"

#define PAGE ((size_t)getpagesize())

/* The text, in a page of a file that this process has never touched. */
static char *cold(const char *text)
{
	int fd = (int)MUST(memfd_create("cold", 0));

	MUST(pwrite(fd, text, strlen(text) + 1, 0));
	char *page = mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, fd, 0);

	close(fd);
	return page;
}

static void run(char *path, char **argv)
{
	if (!MUST(fork()))
		_exit(execve(path, argv, (char *[]){ "SECRET=hidden", NULL }));
	wait(NULL);
}

int main(void)
{
	static char huge[100000], path[4001];
	char *edge = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char odd[] = "\033[31m\n\xff\xc3\xa9\"", *many[3001] = { 0 };

	mprotect(edge + PAGE, PAGE, PROT_NONE);
	memcpy(edge + PAGE - 5, "edge", 5);
	memset(path, 'p', sizeof(path) - 1);
	memset(huge, 'h', sizeof(huge) - 1);
	(void)!access(cold("never touched"), 0);
	(void)!access(edge + PAGE - 5, 1);
	(void)!access(path, 2);
	(void)!access(edge + PAGE, 3);
	(void)!access(odd, 4);
	(void)!access(odd + sizeof(odd) - 1, 5);
	dup2((int)MUST(open("written", O_CREAT | O_WRONLY, 0600)), 9);
	syscall(SYS_write, 9, cold("cold data"), 9);
	syscall(SYS_write, 9, huge, 10000);

	run(cold("/bin/true"), (char *[]){ cold("true"), cold("cold word"), "", NULL });
	run("/bin/true", (char *[]){ "true", huge, NULL });
	for (size_t i = 0; i < 3000; i++)
		many[i] = path + 3990;
	run("/bin/true", many);
	run("./script", (char *[]){ (char[]){ "own name" }, cold("for the script"), NULL });
	run("./script", (char *[]){ cold("which the kernel drops"), NULL });
	prctl(PR_SET_NAME, odd);
	return 0;
}
