/* Makes the calls whose structures a tracer decodes, with values that are the same in every run. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <linux/netlink.h>
#include <linux/openat2.h>
#include <poll.h>
#include <pty.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/msg.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sem.h>
#include <sys/sendfile.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "must.h"

static void files(void)
{
	struct open_how how = { O_CREAT | O_RDWR | O_TRUNC, 0640, RESOLVE_NO_SYMLINKS };
	int fd = (int)MUST(syscall(SYS_openat2, AT_FDCWD, "file", &how, sizeof(how)));
	struct flock lock = { F_WRLCK, SEEK_SET, 1, 2 };
	char first[3], second[64];
	struct statx extended;
	struct stat facts;

	MUST(writev(fd, (struct iovec[]){ { "one", 3 }, { "\0\1two\n", 6 } }, 2));
	MUST(preadv(fd, (struct iovec[]){ { first, sizeof(first) }, { second, sizeof(second) } }, 2, 1));
	MUST(fstat(fd, &facts));
	MUST(stat("/dev/null", &facts));
	MUST(statx(AT_FDCWD, "file", 0, STATX_SIZE, &extended));
	MUST(futimens(fd, (struct timespec[]){ { 1500000000, 5 }, { 0, UTIME_OMIT } }));
	MUST(fcntl(fd, F_SETLK, &lock));
	MUST(fcntl(fd, F_GETLK, &lock));
	MUST(fcntl(fd, F_GETFL));
	MUST(fcntl(fd, F_GETFD));
	MUST(fcntl(fd, F_SETFD, FD_CLOEXEC));
	MUST(fcntl(fd, F_GETFD));
	MUST(fcntl(fd, F_DUPFD_CLOEXEC, 20));
	MUST(flock(fd, LOCK_EX | LOCK_NB));
	MUST(fchmod(fd, 04755));
	MUST(fchown(fd, -1, 0));
	MUST(ftruncate(fd, 5));
	MUST(lseek(fd, -2, SEEK_END));
	MUST(sendfile(fd, fd, &(off_t){ 1 }, 2));
	MUST(symlink("a target that is longer than is shown of it", "link"));
	MUST(readlink("link", second, 64));
	MUST(mknod("fifo", S_IFIFO | 0600, 0));
	MUST(renameat2(AT_FDCWD, "fifo", AT_FDCWD, "link", RENAME_EXCHANGE));
	MUST(unlink("file"));
	MUST(unlink("fifo"));
	MUST(unlink("link"));
	MUST(umask(027));
	syscall(SYS_openat, AT_FDCWD, "missing", O_RDONLY | O_DIRECTORY | 0x10000000, 0);
}

static void terminal(void)
{
	struct winsize size = { 24, 80 };
	int master, slave, count;
	struct termios modes;

	if (openpty(&master, &slave, NULL, NULL, &size))
		return;
	MUST(ioctl(slave, TIOCGWINSZ, &size));
	MUST(tcgetattr(slave, &modes));
	MUST(tcsetattr(slave, TCSADRAIN, &modes));
	MUST(ioctl(master, FIONREAD, &count));
	MUST(ioctl(master, FIONBIO, &(int){ 1 }));
	MUST(ioctl(master, FIOCLEX));
}

static void sockets(void)
{
	struct sockaddr_in four = { AF_INET, htons(9), { htonl(INADDR_LOOPBACK) } };
	struct sockaddr_in6 six = { AF_INET6, htons(9), 0, IN6ADDR_LOOPBACK_INIT };
	struct sockaddr_un name = { AF_UNIX, "socket" }, abstract = { AF_UNIX, "\0ktape test" };
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = { 0 };
	char data[8] = "data";
	struct msghdr message = { NULL, 0, &(struct iovec){ data, 4 }, 1, control, sizeof(control) };
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), client = socket(AF_UNIX, SOCK_STREAM, 0),
	    value;

	MUST(bind(fd, &name, sizeof(name)));
	MUST(listen(fd, 1));
	MUST(getsockname(fd, &name, &(socklen_t){ sizeof(name) }));
	MUST(connect(client, &name, sizeof(name)));
	MUST(unlink("socket"));
	int server = (int)MUST(accept4(fd, &name, &(socklen_t){ sizeof(name) }, SOCK_NONBLOCK));

	*CMSG_FIRSTHDR(&message) = (struct cmsghdr){ CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS };
	memcpy(CMSG_DATA(CMSG_FIRSTHDR(&message)), &fd, sizeof(fd));
	MUST(sendmsg(client, &message, MSG_NOSIGNAL));
	MUST(recvmsg(server, &message, MSG_CMSG_CLOEXEC));
	(void)recvmsg(server, &message, 0);
	MUST(send(client, "abc", 3, 0));
	MUST(recv(server, data, 2, MSG_PEEK));
	MUST(shutdown(client, SHUT_WR));
	MUST(setsockopt(fd, SOL_SOCKET, SO_LINGER, &(struct linger){ 1, 2 }, sizeof(struct linger)));
	MUST(setsockopt(fd, SOL_SOCKET, SO_KEEPALIVE, &(int){ 1 }, sizeof(int)));
	MUST(getsockopt(fd, SOL_SOCKET, SO_TYPE, &value, &(socklen_t){ sizeof(value) }));
	MUST(setsockopt(socket(AF_INET, SOCK_STREAM, IPPROTO_TCP), IPPROTO_TCP, 1, &(int){ 1 }, sizeof(int)));
	/* These only show addresses: there is no descriptor 99. */
	(void)!connect(99, &four, sizeof(four));
	(void)!connect(99, &six, sizeof(six));
	(void)!connect(99, &abstract, 13);
	(void)!bind(99, (struct sockaddr *)&(struct sockaddr_nl){ AF_NETLINK, 0, 5, 0x100000 },
		    sizeof(struct sockaddr_nl));
	MUST(socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE));
}

static void waiting(void)
{
	int ends[2], poller = epoll_create1(EPOLL_CLOEXEC), word = 1;
	struct epoll_event event = { EPOLLOUT | EPOLLET, { .u64 = 5 } };
	fd_set readable, writable;

	MUST(pipe2(ends, O_NONBLOCK | O_CLOEXEC));
	MUST(poll((struct pollfd[]){ { ends[0], POLLIN }, { -1 }, { ends[1], POLLOUT } }, 3, -1));
	MUST(poll(&(struct pollfd){ ends[0], POLLIN | POLLPRI }, 1, 0));
	FD_ZERO(&readable);
	FD_ZERO(&writable);
	FD_SET(ends[0], &readable);
	FD_SET(ends[1], &writable);
	MUST(select(ends[1] + 1, &readable, &writable, NULL, NULL));
	MUST(epoll_ctl(poller, EPOLL_CTL_ADD, ends[1], &event));
	MUST(epoll_wait(poller, &event, 1, 0));
	syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 1, &(struct timespec){ 0, 1000 });
	syscall(SYS_futex, &word, FUTEX_WAIT_BITSET | FUTEX_CLOCK_REALTIME, 0, NULL, NULL,
		FUTEX_BITSET_MATCH_ANY);
	MUST(syscall(SYS_futex, &word, FUTEX_WAKE, 3));
	MUST(eventfd(1, EFD_CLOEXEC));
	MUST(usleep(1));
	MUST(timerfd_settime(timerfd_create(CLOCK_MONOTONIC, 0), 0,
			     &(struct itimerspec){ { 1, 2 }, { 3, 4 } }, NULL));
}

static void process(void)
{
	struct sigaction action = { .sa_handler = SIG_IGN, .sa_flags = SA_RESTART | SA_ONSTACK };
	struct rlimit limit = { 8192, 8192 };
	siginfo_t info;
	sigset_t set;
	int status;

	sigemptyset(&set);
	sigaddset(&set, SIGUSR2);
	sigaddset(&set, SIGRTMIN + 1);
	action.sa_mask = set;
	MUST(sigaction(SIGHUP, &action, &(struct sigaction){ 0 }));
	MUST(sigprocmask(SIG_BLOCK, &set, &action.sa_mask));
	MUST(sigqueue(getpid(), SIGUSR2, (union sigval){ .sival_ptr = (void *)7 }));
	MUST(sigwaitinfo(&set, &info));
	MUST(setrlimit(RLIMIT_CORE, &limit));
	MUST(getrlimit(RLIMIT_CORE, &limit));
	MUST(prctl(PR_SET_NAME, "renamed"));
	MUST(prctl(PR_SET_PDEATHSIG, SIGTERM));
	MUST(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
	MUST(madvise(mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0), 4096,
		     MADV_DONTNEED));
	sigaddset(&set, SIGCHLD);
	sigprocmask(SIG_BLOCK, &set, NULL);
	if (!MUST(fork()))
		_exit(3);
	MUST(waitid(P_ALL, 0, &info, WEXITED | WNOWAIT));
	MUST(wait(&status));
}

static void system_v(void)
{
	struct {
		long type;
		char text[8];
	} message = { 4, "message" };
	int queue = (int)MUST(msgget(IPC_PRIVATE, IPC_CREAT | 0600)),
	    set = (int)MUST(semget(IPC_PRIVATE, 2, 0600));
	int segment = (int)MUST(shmget(IPC_PRIVATE, 4096, IPC_CREAT | IPC_EXCL | 0600));

	MUST(msgsnd(queue, &message, 7, IPC_NOWAIT));
	MUST(msgrcv(queue, &message, 7, 4, MSG_NOERROR));
	MUST(semop(set, &(struct sembuf){ 1, 2, SEM_UNDO }, 1));
	MUST(shmdt(shmat(segment, NULL, SHM_RDONLY)));
	MUST(msgctl(queue, IPC_RMID, NULL));
	MUST(semctl(set, 0, IPC_RMID, 0));
	MUST(shmctl(segment, IPC_RMID, NULL));
}

int main(void)
{
	/* The ids of its queues and sets are then the same in every run. */
	MUST(unshare(CLONE_NEWIPC));
	files();
	terminal();
	sockets();
	waiting();
	system_v();
	process();
	return 0;
}
