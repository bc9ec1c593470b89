/*
 * Puts descriptors through all that can change their names. At each point it makes a call of fadvise64 whose
 * offset is a serial number, and prints that number, the case, and the name that a tracer must give.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "must.h"

static long serial;

static void expect_name(const char *label, int fd, const char *name)
{
	syscall(SYS_fadvise64, fd, ++serial, 0, 0);
	dprintf(STDOUT_FILENO, "%ld\t%s\t%s\n", serial, label, name);
}

/* The name is empty for a descriptor that is not open. */
static void look_up(int fd, char *name)
{
	char link[32];

	(void)snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	ssize_t size = readlink(link, name, PATH_MAX - 1);

	name[size < 0 ? 0 : size] = '\0';
}

static int expect(const char *label, long fd)
{
	char name[PATH_MAX];

	look_up((int)fd, name);
	expect_name(label, (int)fd, name);
	return (int)fd;
}

static int make(const char *name)
{
	return (int)MUST(open(name, O_CREAT | O_RDWR, 0600));
}

static void in_child(void (*run)(void))
{
	int status;

	serial += 1000;
	if (!MUST(fork())) {
		run();
		_exit(0);
	}
	if (wait(&status) < 0 || status)
		errx(1, "a child failed");
	serial += 1000;
}

static void numbers_change_hands(void)
{
	int fd = expect("dup2", make("first")), other = make("second");

	expect("dup2", dup2(other, fd));
	close(fd);
	expect("close", fd);
	MUST(syscall(SYS_close_range, expect("close_range", other), ~0U, 0));
	expect("close_range", other);
	for (int i = 0; i < 300; i++) {
		char name[16];

		(void)snprintf(name, sizeof(name), "reused%d", i % 50);
		close(expect("reuse", make(name)));
	}
}

static void files_move(void)
{
	MUST(mkdir("directory", 0700));
	int fd = expect("rename", make("directory/old"));

	MUST(rename("directory/old", "directory/new"));
	expect("rename", fd);
	MUST(rename("directory", "moved"));
	expect("rename_directory", fd);
	MUST(unlink("moved/new"));
	expect("delete", fd);
	expect("delete", MUST(open(".", O_TMPFILE | O_RDWR, 0600)));
}

static void passed(void)
{
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
	struct iovec data = { "x", 1 };
	struct msghdr message = { NULL, 0, &data, 1, control, sizeof(control) };
	struct cmsghdr *header = (struct cmsghdr *)control;
	int ends[2], fd = make("passed");

	*header = (struct cmsghdr){ CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS };
	memcpy(CMSG_DATA(header), &fd, sizeof(fd));
	MUST(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
	MUST(sendmsg(expect("socket", ends[0]), &message, 0));
	close(fd);
	expect("scm_rights", make("in_its_place"));
	data.iov_base = &fd;
	MUST(recvmsg(ends[1], &message, 0));
	memcpy(&fd, CMSG_DATA(header), sizeof(fd));
	expect("scm_rights", fd);
}

static void without_a_place(void)
{
	int ends[2];

	MUST(pipe(ends));
	expect("pipe", ends[0]);
	expect("memfd", MUST(memfd_create("one", 0)));
	expect("memfd", MUST(memfd_create("two", 0)));
	expect("anonymous", MUST(eventfd(0, 0)));
	expect("anonymous", MUST(epoll_create1(0)));
	expect("anonymous", MUST(syscall(SYS_pidfd_open, getpid(), 0)));
	expect("anonymous", MUST(open("/proc/self/ns/net", O_RDONLY)));
	expect("device", MUST(open("/dev/null", O_RDONLY)));
	expect("root", MUST(open("/", O_RDONLY)));
}

static void long_path(void)
{
	char name[PATH_MAX], part[51] = "";

	memset(part, 'd', sizeof(part) - 1);
	while (getcwd(name, sizeof(name)) && strlen(name) < 4000) {
		MUST(mkdir(part, 0700));
		MUST(chdir(part));
	}
	expect("long", make("leaf"));
}

static void mounts(void)
{
	MUST(unshare(CLONE_NEWNS));
	/* Where the root is no mount point, as in a chroot, no mount is shared to begin with. */
	if (mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) && errno != EINVAL)
		err(1, "cannot make the mounts private");
	MUST(mkdir("outer", 0700));
	MUST(mount("none", "outer", "tmpfs", 0, NULL));
	MUST(mkdir("outer/inner", 0700));
	MUST(mount("none", "outer/inner", "tmpfs", 0, NULL));
	expect("mount_namespace", make("outer/inner/file"));
}

/* The name stays the one by which the tracer's user can find the file. */
static void confined(void)
{
	char name[PATH_MAX];

	MUST(mkdir("jail", 0700));
	look_up(make("jail/file"), name);
	MUST(chroot("jail"));
	expect_name("chroot", make("/file"), name);
}

static void brief(void)
{
	expect("brief", make("brief"));
}

int main(int argc, char **argv)
{
	if (argc > 1) {
		serial = 1000000;
		expect("close_on_exec", 100);
		expect("close_on_exec", 101);
		return 0;
	}
	expect("inherited", STDIN_FILENO);
	void (*cases[])(void) = {
		numbers_change_hands, files_move, passed, without_a_place, long_path, mounts, confined, brief
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++)
		in_child(cases[i]);
	expect("close_on_exec", dup3(make("closed"), 100, O_CLOEXEC));
	expect("close_on_exec", dup2(make("kept"), 101));
	return execl(argv[0], argv[0], "again", NULL);
}
