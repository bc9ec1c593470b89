/*
 * Calls with rich arguments, in parts that are chosen by name and start with getppid. Each call is refused or
 * only asks, so nothing changes.
 */
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/aio_abi.h>
#include <linux/bpf.h>
#include <linux/capability.h>
#include <linux/dqblk_xfs.h>
#include <linux/fanotify.h>
#include <linux/filter.h>
#include <linux/genetlink.h>
#include <linux/if_packet.h>
#include <linux/inet_diag.h>
#include <linux/io_uring.h>
#include <linux/kcmp.h>
#include <linux/kexec.h>
#include <linux/keyctl.h>
#include <linux/kvm.h>
#include <linux/mempolicy.h>
#include <linux/mount.h>
#include <linux/openat2.h>
#include <linux/perf_event.h>
#include <linux/quota.h>
#include <linux/rtnetlink.h>
#include <linux/seccomp.h>
#include <linux/sock_diag.h>
#include <linux/unix_diag.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "must.h"

#define PAGE_SZ getpagesize()
/* Where a page ends that has none behind it. It is fixed, so that two runs print the same addresses. */
#define EDGE ((char *)0x10010000)
#define AT_EDGE(...) at_edge(&(__VA_ARGS__), sizeof(__VA_ARGS__))
#define LOOPBACK_INDEX 1

/* Calls that are newer than the oldest headers that build this. */
enum {
	NR_LISTMOUNT = 458,
	NR_SETXATTRAT = 463,
	NR_LISTNS = 470,
};

static char missing[] = "/missing/file";

static void *at_edge(const void *bytes, size_t size)
{
	return memcpy(EDGE - size, bytes, size);
}

static void security(void)
{
	struct sock_filter instructions[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 3, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | 1),
		BPF_STMT(BPF_RET | BPF_K, 0x60000),
	};
	struct __user_cap_data_struct sets[2] = { { .effective = 1 << CAP_KILL },
						  { .permitted = 1 << (CAP_SYSLOG - 32) } };

	syscall(SYS_capset, &(struct __user_cap_header_struct){ _LINUX_CAPABILITY_VERSION_3, -1 }, sets);
	syscall(SYS_keyctl, KEYCTL_LINK, 0, KEY_SPEC_GROUP_KEYRING);
	syscall(SYS_keyctl, KEYCTL_SETPERM, 0, 0x01000042);
	syscall(SYS_keyctl, KEYCTL_REJECT, 0, 5, ENODEV, 0);
	syscall(SYS_keyctl, KEYCTL_MOVE, 0, 0, 0, KEYCTL_MOVE_EXCL);
	syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 1 << 30, &(struct sock_fprog){ 4, instructions });
	syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 1 << 30,
		&(struct sock_fprog){ 5, AT_EDGE(instructions) });
	syscall(SYS_bpf, BPF_MAP_CREATE, &(union bpf_attr){ .map_type = BPF_MAP_TYPE_HASH, .value_size = 8 },
		16);
	syscall(SYS_bpf, BPF_PROG_LOAD, &(union bpf_attr){ .insn_cnt = 1, .kern_version = 0x60102 }, 44);
}

static void resources(void)
{
	unsigned long nodes[2] = { 5, 0 };
	unsigned char resident[1];
	int status[1];

	ioctl(-1, KVM_RUN, 0x10);
	ioctl(-1, _IOWR(0xee, 0xee, char[0x123]), 0x10);
	syscall(SYS_quotactl, QCMD(Q_SETINFO, GRPQUOTA), missing, 0,
		&(struct if_dqinfo){ 1, 2, 0, IIF_FLAGS });
	syscall(SYS_quotactl, QCMD(Q_XSETQLIM, PRJQUOTA), missing, 7,
		&(struct fs_disk_quota){ 1, FS_PROJ_QUOTA, .d_bcount = 3, .d_rtbcount = 4 });
	syscall(SYS_set_mempolicy, MPOL_DEFAULT, nodes, 66);
	syscall(SYS_mbind, 1, 0, MPOL_BIND | MPOL_F_STATIC_NODES, nodes, 65, MPOL_MF_STRICT);
	syscall(SYS_move_pages, 0, 1, (void *[]){ EDGE }, NULL, status, 0);
	mincore(EDGE - PAGE_SZ, PAGE_SZ, resident);
	syscall(SYS_ioprio_get, 1, 0);
	syscall(SYS_ioprio_set, 0, 0, 2 << 13 | 4);
	syscall(SYS_swapon, missing, 0x8000 | 42);
	syscall(SYS_mount, missing, missing, missing, MS_BIND, missing);
	syscall(SYS_kexec_load, NULL, 1, &(struct kexec_segment){ .bufsz = 1 }, 0x1000 | KEXEC_ON_CRASH);
	syscall(SYS_io_uring_setup, 0,
		&(struct io_uring_params){ .flags = IORING_SETUP_ATTACH_WQ, .wq_fd = -1 });
	syscall(SYS_io_pgetevents, 1, 0, 0, NULL, NULL, (void *[]){ nodes, (void *)8 });
	syscall(SYS_timer_create, CLOCK_REALTIME,
		&(struct sigevent){ .sigev_signo = SIGALRM, .sigev_notify = SIGEV_THREAD }, NULL);
}

/* The kernel writes no usage if there is no child to report. */
static void wait_in_vain(void)
{
	sigset_t child;
	int ends[2];
	char byte;

	sigemptyset(&child);
	sigaddset(&child, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child, NULL);
	MUST(pipe(ends));
	if (!MUST(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0))) {
		close(ends[1]);
		_exit((int)read(ends[0], &byte, 1));
	}
	wait4(-1, NULL, WNOHANG, &(struct rusage){ 0 });
}

static void edges(void)
{
	char text[] = { 'a', 'b', 'c' }, long_text[40];
	unsigned long how[4] = { O_RDONLY, 0, 0, 0x41 };
	struct sockaddr_in address = { AF_INET, htons(80) };
	struct iovec part = { missing, 2 };

	memset(long_text, 'x', sizeof(long_text));
	syscall(SYS_writev, -1, AT_EDGE(part), 2);
	syscall(SYS_move_pages, -1, 3, NULL, AT_EDGE((int[]){ 1, 2 }), NULL, 0);
	syscall(SYS_chdir, AT_EDGE(text));
	syscall(SYS_fremovexattr, -1, AT_EDGE(long_text));
	syscall(SYS_connect, -1, at_edge(&address, 8), sizeof(address));
	syscall(SYS_connect, -1, &address, 6);
	syscall(SYS_connect, -1, &address, 1);
	syscall(SYS_madvise, NULL, 0, 0x1234);
	syscall(SYS_unshare, 0xf);
	syscall(SYS_memfd_create, NULL, 30 << 26 | MFD_CLOEXEC | 0x100);
	syscall(SYS_fanotify_init, 0xc | FAN_CLOEXEC, O_RDONLY);
	syscall(SYS_remap_file_pages, NULL, 0, 0, 0, 0xf | MAP_FIXED | 21 << 26);
	syscall(SYS_kcmp, -1, -1, 99, 16, 17);
	syscall(SYS_openat2, -1, missing, how, sizeof(how));
	syscall(SYS_openat2, -1, missing, how, 8);
	syscall(SYS_openat2, -1, missing, at_edge(how, 24), sizeof(how));
	syscall(SYS_rt_sigprocmask, 0, how, NULL, 4);
	syscall(SYS_rt_sigpending, how, 2);
	syscall(SYS_sethostname, EDGE - 65, 65);
	syscall(SYS_setgroups, 65537, EDGE - 8);
	syscall(SYS_fsetxattr, -1, missing, missing, sizeof(missing), 0);
	wait_in_vain();
}

static void sockets(void)
{
	struct sockaddr_in self = { AF_INET, 0, { htonl(INADDR_LOOPBACK) } };
	struct sock_filter load = BPF_STMT(BPF_LD | BPF_B | BPF_ABS, SKF_AD_OFF + SKF_AD_PROTOCOL);
	struct ip_mreq membership = { { htonl(0xe0000003) }, { htonl(INADDR_LOOPBACK) } };
	struct group_req group = { LOOPBACK_INDEX, { AF_INET } };
	struct linger linger;
	char control[128], name[16], byte;
	int fd = MUST(socket(AF_INET, SOCK_DGRAM, 0)), error;

	setsockopt(-1, IPPROTO_IP, IP_ADD_MEMBERSHIP, &membership, sizeof(membership));
	setsockopt(-1, IPPROTO_IP, IP_ADD_MEMBERSHIP, &membership, sizeof(membership) - 1);
	setsockopt(-1, IPPROTO_IP, MCAST_JOIN_GROUP, &group, sizeof(group));
	setsockopt(-1, IPPROTO_IPV6, IPV6_ADD_MEMBERSHIP,
		   &(struct ipv6_mreq){ IN6ADDR_LOOPBACK_INIT, LOOPBACK_INDEX }, sizeof(struct ipv6_mreq));
	setsockopt(-1, SOL_PACKET, PACKET_RX_RING, &(struct tpacket_req){ 1, 2, 3, 4 },
		   sizeof(struct tpacket_req));
	setsockopt(-1, SOL_PACKET, PACKET_ADD_MEMBERSHIP,
		   &(struct packet_mreq){ 0, PACKET_MR_UNICAST, 2, { 0xab, 1 } }, sizeof(struct packet_mreq));
	setsockopt(-1, SOL_RAW, 1, &(unsigned){ ~9U }, sizeof(unsigned));
	setsockopt(-1, SOL_SOCKET, SO_ATTACH_FILTER, &(struct sock_fprog){ 1, &load },
		   sizeof(struct sock_fprog));
	setsockopt(-1, SOL_SOCKET, SO_LINGER, &(struct linger){ 1, 2 }, -1);
	getsockopt(fd, SOL_SOCKET, SO_LINGER, &linger, &(socklen_t){ 7 });
	getsockopt(fd, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){ 3 });

	MUST(bind(fd, (struct sockaddr *)&self, sizeof(self)));
	MUST(getsockname(fd, (struct sockaddr *)&self, &(socklen_t){ sizeof(self) }));
	MUST(setsockopt(fd, IPPROTO_IP, IP_PKTINFO, &(int){ 1 }, sizeof(int)));
	MUST(setsockopt(fd, IPPROTO_IP, IP_RECVTTL, &(int){ 1 }, sizeof(int)));
	MUST(setsockopt(fd, SOL_SOCKET, SO_TIMESTAMP, &(int){ 1 }, sizeof(int)));
	MUST(sendto(fd, missing, 1, 0, (struct sockaddr *)&self, sizeof(self)));
	MUST(recvmsg(fd,
		     &(struct msghdr){ name, 2, &(struct iovec){ &byte, 1 }, 1, control, sizeof(control) },
		     0));
}

/* One attribute follows the payload, if `value` is set. */
struct netlink_request {
	int type, flags;
	const void *payload;
	size_t payload_sz;
	int attribute;
	const void *value;
	size_t value_sz;
};

#define PAYLOAD(...) .payload = &(__VA_ARGS__), .payload_sz = sizeof(__VA_ARGS__)
#define ATTRIBUTE(type, ...) .attribute = (type), .value = &(__VA_ARGS__), .value_sz = sizeof(__VA_ARGS__)

/* The kernel passes over a message without NLM_F_REQUEST. */
static int ask(int protocol, struct netlink_request request)
{
	size_t size = NLMSG_LENGTH(request.payload_sz);
	struct nlmsghdr message[16] = { { 0, request.type, request.flags, 7 } };
	struct nlattr *attribute = (struct nlattr *)((char *)message + size);
	int fd = MUST(socket(AF_NETLINK, SOCK_RAW, protocol));

	MUST(connect(fd, (struct sockaddr *)&(struct sockaddr_nl){ AF_NETLINK }, sizeof(struct sockaddr_nl)));
	memcpy(NLMSG_DATA(message), request.payload, request.payload_sz);
	if (request.value) {
		*attribute = (struct nlattr){ NLA_HDRLEN + request.value_sz, request.attribute };
		memcpy(attribute + 1, request.value, request.value_sz);
		size += NLA_ALIGN(attribute->nla_len);
	}
	message->nlmsg_len = size;
	MUST(sendto(fd, message, size, 0, NULL, 0));
	return fd;
}

static void receive(int fd)
{
	char answer[8192];

	MUST(recvmmsg(fd, &(struct mmsghdr){ { .msg_iov = &(struct iovec){ answer, sizeof(answer) }, 1 } }, 1,
		      0, NULL));
}

static void netlink(void)
{
	char answer[256];
	int fd = ask(NETLINK_ROUTE, (struct netlink_request){ RTM_NEWLINK, NLM_F_ACK | NLM_F_CREATE,
							      PAYLOAD((struct ifinfomsg){ .ifi_flags = 1 }),
							      ATTRIBUTE(IFLA_IFNAME, "name") });

	MUST(recvfrom(fd, answer, sizeof(answer), 0, NULL, NULL));
	ask(NETLINK_ROUTE, (struct netlink_request){
				   RTM_NEWADDR, 0, PAYLOAD((struct ifaddrmsg){ AF_INET, 8, .ifa_index = 1 }),
				   ATTRIBUTE(IFA_LOCAL, (char[]){ 10, 0, 0, 1 }) });
	ask(NETLINK_ROUTE,
	    (struct netlink_request){ RTM_GETROUTE, NLM_F_DUMP,
				      PAYLOAD((struct rtmsg){ AF_INET6, .rtm_table = RT_TABLE_MAIN }),
				      ATTRIBUTE(RTA_DST, in6addr_loopback) });
	ask(NETLINK_ROUTE, (struct netlink_request){ RTM_DELNEIGH, 0, PAYLOAD((struct ndmsg){ AF_INET }),
						     ATTRIBUTE(NDA_LLADDR, (char[]){ 1, 2, 3, 4, 5, 6 }) });
	ask(NETLINK_ROUTE,
	    (struct netlink_request){ RTM_GETLINK, 0, PAYLOAD((struct rtgenmsg){ AF_PACKET }) });
	ask(NETLINK_SOCK_DIAG,
	    (struct netlink_request){
		    SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST,
		    PAYLOAD((struct inet_diag_req_v2){ AF_INET, IPPROTO_TCP, .idiag_states = 6 }) });
	ask(NETLINK_SOCK_DIAG, (struct netlink_request){ SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST,
							 PAYLOAD((struct unix_diag_req){
								 AF_UNIX, .udiag_show = UDIAG_SHOW_NAME }) });
}

/* What Debian 12's strace does not know, or prints in an older form. */
static void newer(void)
{
	struct {
		__u32 size, spare;
		__u64 words[4];
	} request = { 32, 0, { -1, 2, 3, 0x41 } };

	syscall(NR_LISTMOUNT, &request, request.words, 0, 2);
	request.size = sizeof(request);
	syscall(NR_LISTNS, at_edge(&request, 32), NULL, 0, 1);
	syscall(NR_SETXATTRAT, -1, missing, 0, missing, (void *[]){ missing, (void *)3 }, 16);
	syscall(SYS_sched_setparam, -1, &(int){ 5 });
	syscall(SYS_fcntl, -1, F_SET_RW_HINT, &(__u64){ RWH_WRITE_LIFE_SHORT });
	syscall(SYS_bpf, BPF_LINK_DETACH, &(union bpf_attr){ .link_detach.link_fd = -1 }, 4);
	syscall(SYS_perf_event_open,
		&(struct perf_event_attr){ PERF_TYPE_SOFTWARE, PERF_ATTR_SIZE_VER0, PERF_COUNT_SW_DUMMY,
					   .disabled = 1, .precise_ip = 2 },
		-1, -1, -1, 0);
	syscall(SYS_membarrier, 0, 0, 0);
	receive(ask(NETLINK_ROUTE,
		    (struct netlink_request){ RTM_GETLINK, NLM_F_REQUEST,
					      PAYLOAD((struct ifinfomsg){ .ifi_index = 1 }) }));
	receive(ask(NETLINK_GENERIC,
		    (struct netlink_request){ GENL_ID_CTRL, NLM_F_REQUEST,
					      PAYLOAD((struct genlmsghdr){ CTRL_CMD_GETFAMILY, 1 }),
					      ATTRIBUTE(CTRL_ATTR_FAMILY_NAME, "nlctrl") }));
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} parts[] = { { "security", security }, { "resources", resources }, { "edges", edges },
		      { "sockets", sockets },	{ "netlink", netlink },	    { "newer", newer } };

	MUST(mmap(EDGE - PAGE_SZ, PAGE_SZ, PROT_READ | PROT_WRITE,
		  MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE | MAP_FIXED_NOREPLACE, -1, 0));
	/* The kernel side cannot read a page that nothing has touched. */
	*(volatile char *)missing = '/';
	getppid();
	for (size_t i = 0; i < sizeof(parts) / sizeof(*parts); i++)
		if (argc < 2 || !strcmp(argv[1], parts[i].name))
			parts[i].run();
	return 0;
}
