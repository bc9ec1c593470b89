/* Written by scripts/update-names from uapi_names.spec. Change that, not this. */
/* clang-format off */
#include "model/uapi_names.h"

static const struct name native_call_items[] = {
	NAME_OF("io_setup", 0),
	NAME_OF("io_destroy", 1),
	NAME_OF("io_submit", 2),
	NAME_OF("io_cancel", 3),
	NAME_OF("io_getevents", 4),
	NAME_OF("setxattr", 5),
	NAME_OF("lsetxattr", 6),
	NAME_OF("fsetxattr", 7),
	NAME_OF("getxattr", 8),
	NAME_OF("lgetxattr", 9),
	NAME_OF("fgetxattr", 10),
	NAME_OF("listxattr", 11),
	NAME_OF("llistxattr", 12),
	NAME_OF("flistxattr", 13),
	NAME_OF("removexattr", 14),
	NAME_OF("lremovexattr", 15),
	NAME_OF("fremovexattr", 16),
	NAME_OF("getcwd", 17),
	NAME_OF("lookup_dcookie", 18),
	NAME_OF("eventfd2", 19),
	NAME_OF("epoll_create1", 20),
	NAME_OF("epoll_ctl", 21),
	NAME_OF("epoll_pwait", 22),
	NAME_OF("dup", 23),
	NAME_OF("dup3", 24),
	NAME_OF("fcntl", 25),
	NAME_OF("inotify_init1", 26),
	NAME_OF("inotify_add_watch", 27),
	NAME_OF("inotify_rm_watch", 28),
	NAME_OF("ioctl", 29),
	NAME_OF("ioprio_set", 30),
	NAME_OF("ioprio_get", 31),
	NAME_OF("flock", 32),
	NAME_OF("mknodat", 33),
	NAME_OF("mkdirat", 34),
	NAME_OF("unlinkat", 35),
	NAME_OF("symlinkat", 36),
	NAME_OF("linkat", 37),
	NAME_OF("renameat", 38),
	NAME_OF("umount2", 39),
	NAME_OF("mount", 40),
	NAME_OF("pivot_root", 41),
	NAME_OF("nfsservctl", 42),
	NAME_OF("statfs", 43),
	NAME_OF("fstatfs", 44),
	NAME_OF("truncate", 45),
	NAME_OF("ftruncate", 46),
	NAME_OF("fallocate", 47),
	NAME_OF("faccessat", 48),
	NAME_OF("chdir", 49),
	NAME_OF("fchdir", 50),
	NAME_OF("chroot", 51),
	NAME_OF("fchmod", 52),
	NAME_OF("fchmodat", 53),
	NAME_OF("fchownat", 54),
	NAME_OF("fchown", 55),
	NAME_OF("openat", 56),
	NAME_OF("close", 57),
	NAME_OF("vhangup", 58),
	NAME_OF("pipe2", 59),
	NAME_OF("quotactl", 60),
	NAME_OF("getdents64", 61),
	NAME_OF("lseek", 62),
	NAME_OF("read", 63),
	NAME_OF("write", 64),
	NAME_OF("readv", 65),
	NAME_OF("writev", 66),
	NAME_OF("pread64", 67),
	NAME_OF("pwrite64", 68),
	NAME_OF("preadv", 69),
	NAME_OF("pwritev", 70),
	NAME_OF("sendfile", 71),
	NAME_OF("pselect6", 72),
	NAME_OF("ppoll", 73),
	NAME_OF("signalfd4", 74),
	NAME_OF("vmsplice", 75),
	NAME_OF("splice", 76),
	NAME_OF("tee", 77),
	NAME_OF("readlinkat", 78),
	NAME_OF("newfstatat", 79),
	NAME_OF("fstat", 80),
	NAME_OF("sync", 81),
	NAME_OF("fsync", 82),
	NAME_OF("fdatasync", 83),
	NAME_OF("sync_file_range", 84),
	NAME_OF("timerfd_create", 85),
	NAME_OF("timerfd_settime", 86),
	NAME_OF("timerfd_gettime", 87),
	NAME_OF("utimensat", 88),
	NAME_OF("acct", 89),
	NAME_OF("capget", 90),
	NAME_OF("capset", 91),
	NAME_OF("personality", 92),
	NAME_OF("exit", 93),
	NAME_OF("exit_group", 94),
	NAME_OF("waitid", 95),
	NAME_OF("set_tid_address", 96),
	NAME_OF("unshare", 97),
	NAME_OF("futex", 98),
	NAME_OF("set_robust_list", 99),
	NAME_OF("get_robust_list", 100),
	NAME_OF("nanosleep", 101),
	NAME_OF("getitimer", 102),
	NAME_OF("setitimer", 103),
	NAME_OF("kexec_load", 104),
	NAME_OF("init_module", 105),
	NAME_OF("delete_module", 106),
	NAME_OF("timer_create", 107),
	NAME_OF("timer_gettime", 108),
	NAME_OF("timer_getoverrun", 109),
	NAME_OF("timer_settime", 110),
	NAME_OF("timer_delete", 111),
	NAME_OF("clock_settime", 112),
	NAME_OF("clock_gettime", 113),
	NAME_OF("clock_getres", 114),
	NAME_OF("clock_nanosleep", 115),
	NAME_OF("syslog", 116),
	NAME_OF("ptrace", 117),
	NAME_OF("sched_setparam", 118),
	NAME_OF("sched_setscheduler", 119),
	NAME_OF("sched_getscheduler", 120),
	NAME_OF("sched_getparam", 121),
	NAME_OF("sched_setaffinity", 122),
	NAME_OF("sched_getaffinity", 123),
	NAME_OF("sched_yield", 124),
	NAME_OF("sched_get_priority_max", 125),
	NAME_OF("sched_get_priority_min", 126),
	NAME_OF("sched_rr_get_interval", 127),
	NAME_OF("restart_syscall", 128),
	NAME_OF("kill", 129),
	NAME_OF("tkill", 130),
	NAME_OF("tgkill", 131),
	NAME_OF("sigaltstack", 132),
	NAME_OF("rt_sigsuspend", 133),
	NAME_OF("rt_sigaction", 134),
	NAME_OF("rt_sigprocmask", 135),
	NAME_OF("rt_sigpending", 136),
	NAME_OF("rt_sigtimedwait", 137),
	NAME_OF("rt_sigqueueinfo", 138),
	NAME_OF("rt_sigreturn", 139),
	NAME_OF("setpriority", 140),
	NAME_OF("getpriority", 141),
	NAME_OF("reboot", 142),
	NAME_OF("setregid", 143),
	NAME_OF("setgid", 144),
	NAME_OF("setreuid", 145),
	NAME_OF("setuid", 146),
	NAME_OF("setresuid", 147),
	NAME_OF("getresuid", 148),
	NAME_OF("setresgid", 149),
	NAME_OF("getresgid", 150),
	NAME_OF("setfsuid", 151),
	NAME_OF("setfsgid", 152),
	NAME_OF("times", 153),
	NAME_OF("setpgid", 154),
	NAME_OF("getpgid", 155),
	NAME_OF("getsid", 156),
	NAME_OF("setsid", 157),
	NAME_OF("getgroups", 158),
	NAME_OF("setgroups", 159),
	NAME_OF("uname", 160),
	NAME_OF("sethostname", 161),
	NAME_OF("setdomainname", 162),
	NAME_OF("getrlimit", 163),
	NAME_OF("setrlimit", 164),
	NAME_OF("getrusage", 165),
	NAME_OF("umask", 166),
	NAME_OF("prctl", 167),
	NAME_OF("getcpu", 168),
	NAME_OF("gettimeofday", 169),
	NAME_OF("settimeofday", 170),
	NAME_OF("adjtimex", 171),
	NAME_OF("getpid", 172),
	NAME_OF("getppid", 173),
	NAME_OF("getuid", 174),
	NAME_OF("geteuid", 175),
	NAME_OF("getgid", 176),
	NAME_OF("getegid", 177),
	NAME_OF("gettid", 178),
	NAME_OF("sysinfo", 179),
	NAME_OF("mq_open", 180),
	NAME_OF("mq_unlink", 181),
	NAME_OF("mq_timedsend", 182),
	NAME_OF("mq_timedreceive", 183),
	NAME_OF("mq_notify", 184),
	NAME_OF("mq_getsetattr", 185),
	NAME_OF("msgget", 186),
	NAME_OF("msgctl", 187),
	NAME_OF("msgrcv", 188),
	NAME_OF("msgsnd", 189),
	NAME_OF("semget", 190),
	NAME_OF("semctl", 191),
	NAME_OF("semtimedop", 192),
	NAME_OF("semop", 193),
	NAME_OF("shmget", 194),
	NAME_OF("shmctl", 195),
	NAME_OF("shmat", 196),
	NAME_OF("shmdt", 197),
	NAME_OF("socket", 198),
	NAME_OF("socketpair", 199),
	NAME_OF("bind", 200),
	NAME_OF("listen", 201),
	NAME_OF("accept", 202),
	NAME_OF("connect", 203),
	NAME_OF("getsockname", 204),
	NAME_OF("getpeername", 205),
	NAME_OF("sendto", 206),
	NAME_OF("recvfrom", 207),
	NAME_OF("setsockopt", 208),
	NAME_OF("getsockopt", 209),
	NAME_OF("shutdown", 210),
	NAME_OF("sendmsg", 211),
	NAME_OF("recvmsg", 212),
	NAME_OF("readahead", 213),
	NAME_OF("brk", 214),
	NAME_OF("munmap", 215),
	NAME_OF("mremap", 216),
	NAME_OF("add_key", 217),
	NAME_OF("request_key", 218),
	NAME_OF("keyctl", 219),
	NAME_OF("clone", 220),
	NAME_OF("execve", 221),
	NAME_OF("mmap", 222),
	NAME_OF("fadvise64", 223),
	NAME_OF("swapon", 224),
	NAME_OF("swapoff", 225),
	NAME_OF("mprotect", 226),
	NAME_OF("msync", 227),
	NAME_OF("mlock", 228),
	NAME_OF("munlock", 229),
	NAME_OF("mlockall", 230),
	NAME_OF("munlockall", 231),
	NAME_OF("mincore", 232),
	NAME_OF("madvise", 233),
	NAME_OF("remap_file_pages", 234),
	NAME_OF("mbind", 235),
	NAME_OF("get_mempolicy", 236),
	NAME_OF("set_mempolicy", 237),
	NAME_OF("migrate_pages", 238),
	NAME_OF("move_pages", 239),
	NAME_OF("rt_tgsigqueueinfo", 240),
	NAME_OF("perf_event_open", 241),
	NAME_OF("accept4", 242),
	NAME_OF("recvmmsg", 243),
	NAME_OF("wait4", 260),
	NAME_OF("prlimit64", 261),
	NAME_OF("fanotify_init", 262),
	NAME_OF("fanotify_mark", 263),
	NAME_OF("name_to_handle_at", 264),
	NAME_OF("open_by_handle_at", 265),
	NAME_OF("clock_adjtime", 266),
	NAME_OF("syncfs", 267),
	NAME_OF("setns", 268),
	NAME_OF("sendmmsg", 269),
	NAME_OF("process_vm_readv", 270),
	NAME_OF("process_vm_writev", 271),
	NAME_OF("kcmp", 272),
	NAME_OF("finit_module", 273),
	NAME_OF("sched_setattr", 274),
	NAME_OF("sched_getattr", 275),
	NAME_OF("renameat2", 276),
	NAME_OF("seccomp", 277),
	NAME_OF("getrandom", 278),
	NAME_OF("memfd_create", 279),
	NAME_OF("bpf", 280),
	NAME_OF("execveat", 281),
	NAME_OF("userfaultfd", 282),
	NAME_OF("membarrier", 283),
	NAME_OF("mlock2", 284),
	NAME_OF("copy_file_range", 285),
	NAME_OF("preadv2", 286),
	NAME_OF("pwritev2", 287),
	NAME_OF("pkey_mprotect", 288),
	NAME_OF("pkey_alloc", 289),
	NAME_OF("pkey_free", 290),
	NAME_OF("statx", 291),
	NAME_OF("io_pgetevents", 292),
	NAME_OF("rseq", 293),
	NAME_OF("kexec_file_load", 294),
	NAME_OF("pidfd_send_signal", 424),
	NAME_OF("io_uring_setup", 425),
	NAME_OF("io_uring_enter", 426),
	NAME_OF("io_uring_register", 427),
	NAME_OF("open_tree", 428),
	NAME_OF("move_mount", 429),
	NAME_OF("fsopen", 430),
	NAME_OF("fsconfig", 431),
	NAME_OF("fsmount", 432),
	NAME_OF("fspick", 433),
	NAME_OF("pidfd_open", 434),
	NAME_OF("clone3", 435),
	NAME_OF("close_range", 436),
	NAME_OF("openat2", 437),
	NAME_OF("pidfd_getfd", 438),
	NAME_OF("faccessat2", 439),
	NAME_OF("process_madvise", 440),
	NAME_OF("epoll_pwait2", 441),
	NAME_OF("mount_setattr", 442),
	NAME_OF("quotactl_fd", 443),
	NAME_OF("landlock_create_ruleset", 444),
	NAME_OF("landlock_add_rule", 445),
	NAME_OF("landlock_restrict_self", 446),
	NAME_OF("memfd_secret", 447),
	NAME_OF("process_mrelease", 448),
	NAME_OF("futex_waitv", 449),
	NAME_OF("set_mempolicy_home_node", 450),
	NAME_OF("cachestat", 451),
	NAME_OF("fchmodat2", 452),
	NAME_OF("map_shadow_stack", 453),
	NAME_OF("futex_wake", 454),
	NAME_OF("futex_wait", 455),
	NAME_OF("futex_requeue", 456),
	NAME_OF("statmount", 457),
	NAME_OF("listmount", 458),
	NAME_OF("lsm_get_self_attr", 459),
	NAME_OF("lsm_set_self_attr", 460),
	NAME_OF("lsm_list_modules", 461),
	NAME_OF("mseal", 462),
	NAME_OF("setxattrat", 463),
	NAME_OF("getxattrat", 464),
	NAME_OF("listxattrat", 465),
	NAME_OF("removexattrat", 466),
	NAME_OF("open_tree_attr", 467),
	NAME_OF("file_getattr", 468),
	NAME_OF("file_setattr", 469),
	NAME_OF("listns", 470),
	NAME_OF("rseq_slice_yield", 471),
	NAME_OF("fchroot", 472),
};
const struct names native_call_names = { NULL, REST_DECIMAL, NAMES_ITEMS(native_call_items) };

static const struct name compat_call_items[] = {
	NAME_OF("restart_syscall", 0),
	NAME_OF("exit", 1),
	NAME_OF("fork", 2),
	NAME_OF("read", 3),
	NAME_OF("write", 4),
	NAME_OF("open", 5),
	NAME_OF("close", 6),
	NAME_OF("creat", 8),
	NAME_OF("link", 9),
	NAME_OF("unlink", 10),
	NAME_OF("execve", 11),
	NAME_OF("chdir", 12),
	NAME_OF("mknod", 14),
	NAME_OF("chmod", 15),
	NAME_OF("lchown", 16),
	NAME_OF("lseek", 19),
	NAME_OF("getpid", 20),
	NAME_OF("mount", 21),
	NAME_OF("setuid", 23),
	NAME_OF("getuid", 24),
	NAME_OF("ptrace", 26),
	NAME_OF("pause", 29),
	NAME_OF("access", 33),
	NAME_OF("nice", 34),
	NAME_OF("sync", 36),
	NAME_OF("kill", 37),
	NAME_OF("rename", 38),
	NAME_OF("mkdir", 39),
	NAME_OF("rmdir", 40),
	NAME_OF("dup", 41),
	NAME_OF("pipe", 42),
	NAME_OF("times", 43),
	NAME_OF("brk", 45),
	NAME_OF("setgid", 46),
	NAME_OF("getgid", 47),
	NAME_OF("geteuid", 49),
	NAME_OF("getegid", 50),
	NAME_OF("acct", 51),
	NAME_OF("umount2", 52),
	NAME_OF("ioctl", 54),
	NAME_OF("fcntl", 55),
	NAME_OF("setpgid", 57),
	NAME_OF("umask", 60),
	NAME_OF("chroot", 61),
	NAME_OF("ustat", 62),
	NAME_OF("dup2", 63),
	NAME_OF("getppid", 64),
	NAME_OF("getpgrp", 65),
	NAME_OF("setsid", 66),
	NAME_OF("sigaction", 67),
	NAME_OF("setreuid", 70),
	NAME_OF("setregid", 71),
	NAME_OF("sigsuspend", 72),
	NAME_OF("sigpending", 73),
	NAME_OF("sethostname", 74),
	NAME_OF("setrlimit", 75),
	NAME_OF("getrusage", 77),
	NAME_OF("gettimeofday", 78),
	NAME_OF("settimeofday", 79),
	NAME_OF("getgroups", 80),
	NAME_OF("setgroups", 81),
	NAME_OF("symlink", 83),
	NAME_OF("readlink", 85),
	NAME_OF("uselib", 86),
	NAME_OF("swapon", 87),
	NAME_OF("reboot", 88),
	NAME_OF("munmap", 91),
	NAME_OF("truncate", 92),
	NAME_OF("ftruncate", 93),
	NAME_OF("fchmod", 94),
	NAME_OF("fchown", 95),
	NAME_OF("getpriority", 96),
	NAME_OF("setpriority", 97),
	NAME_OF("statfs", 99),
	NAME_OF("fstatfs", 100),
	NAME_OF("syslog", 103),
	NAME_OF("setitimer", 104),
	NAME_OF("getitimer", 105),
	NAME_OF("stat", 106),
	NAME_OF("lstat", 107),
	NAME_OF("fstat", 108),
	NAME_OF("vhangup", 111),
	NAME_OF("wait4", 114),
	NAME_OF("swapoff", 115),
	NAME_OF("sysinfo", 116),
	NAME_OF("fsync", 118),
	NAME_OF("sigreturn", 119),
	NAME_OF("clone", 120),
	NAME_OF("setdomainname", 121),
	NAME_OF("uname", 122),
	NAME_OF("adjtimex", 124),
	NAME_OF("mprotect", 125),
	NAME_OF("sigprocmask", 126),
	NAME_OF("init_module", 128),
	NAME_OF("delete_module", 129),
	NAME_OF("quotactl", 131),
	NAME_OF("getpgid", 132),
	NAME_OF("fchdir", 133),
	NAME_OF("bdflush", 134),
	NAME_OF("sysfs", 135),
	NAME_OF("personality", 136),
	NAME_OF("setfsuid", 138),
	NAME_OF("setfsgid", 139),
	NAME_OF("_llseek", 140),
	NAME_OF("getdents", 141),
	NAME_OF("_newselect", 142),
	NAME_OF("flock", 143),
	NAME_OF("msync", 144),
	NAME_OF("readv", 145),
	NAME_OF("writev", 146),
	NAME_OF("getsid", 147),
	NAME_OF("fdatasync", 148),
	NAME_OF("_sysctl", 149),
	NAME_OF("mlock", 150),
	NAME_OF("munlock", 151),
	NAME_OF("mlockall", 152),
	NAME_OF("munlockall", 153),
	NAME_OF("sched_setparam", 154),
	NAME_OF("sched_getparam", 155),
	NAME_OF("sched_setscheduler", 156),
	NAME_OF("sched_getscheduler", 157),
	NAME_OF("sched_yield", 158),
	NAME_OF("sched_get_priority_max", 159),
	NAME_OF("sched_get_priority_min", 160),
	NAME_OF("sched_rr_get_interval", 161),
	NAME_OF("nanosleep", 162),
	NAME_OF("mremap", 163),
	NAME_OF("setresuid", 164),
	NAME_OF("getresuid", 165),
	NAME_OF("poll", 168),
	NAME_OF("nfsservctl", 169),
	NAME_OF("setresgid", 170),
	NAME_OF("getresgid", 171),
	NAME_OF("prctl", 172),
	NAME_OF("rt_sigreturn", 173),
	NAME_OF("rt_sigaction", 174),
	NAME_OF("rt_sigprocmask", 175),
	NAME_OF("rt_sigpending", 176),
	NAME_OF("rt_sigtimedwait", 177),
	NAME_OF("rt_sigqueueinfo", 178),
	NAME_OF("rt_sigsuspend", 179),
	NAME_OF("pread64", 180),
	NAME_OF("pwrite64", 181),
	NAME_OF("chown", 182),
	NAME_OF("getcwd", 183),
	NAME_OF("capget", 184),
	NAME_OF("capset", 185),
	NAME_OF("sigaltstack", 186),
	NAME_OF("sendfile", 187),
	NAME_OF("vfork", 190),
	NAME_OF("ugetrlimit", 191),
	NAME_OF("mmap2", 192),
	NAME_OF("truncate64", 193),
	NAME_OF("ftruncate64", 194),
	NAME_OF("stat64", 195),
	NAME_OF("lstat64", 196),
	NAME_OF("fstat64", 197),
	NAME_OF("lchown32", 198),
	NAME_OF("getuid32", 199),
	NAME_OF("getgid32", 200),
	NAME_OF("geteuid32", 201),
	NAME_OF("getegid32", 202),
	NAME_OF("setreuid32", 203),
	NAME_OF("setregid32", 204),
	NAME_OF("getgroups32", 205),
	NAME_OF("setgroups32", 206),
	NAME_OF("fchown32", 207),
	NAME_OF("setresuid32", 208),
	NAME_OF("getresuid32", 209),
	NAME_OF("setresgid32", 210),
	NAME_OF("getresgid32", 211),
	NAME_OF("chown32", 212),
	NAME_OF("setuid32", 213),
	NAME_OF("setgid32", 214),
	NAME_OF("setfsuid32", 215),
	NAME_OF("setfsgid32", 216),
	NAME_OF("getdents64", 217),
	NAME_OF("pivot_root", 218),
	NAME_OF("mincore", 219),
	NAME_OF("madvise", 220),
	NAME_OF("fcntl64", 221),
	NAME_OF("gettid", 224),
	NAME_OF("readahead", 225),
	NAME_OF("setxattr", 226),
	NAME_OF("lsetxattr", 227),
	NAME_OF("fsetxattr", 228),
	NAME_OF("getxattr", 229),
	NAME_OF("lgetxattr", 230),
	NAME_OF("fgetxattr", 231),
	NAME_OF("listxattr", 232),
	NAME_OF("llistxattr", 233),
	NAME_OF("flistxattr", 234),
	NAME_OF("removexattr", 235),
	NAME_OF("lremovexattr", 236),
	NAME_OF("fremovexattr", 237),
	NAME_OF("tkill", 238),
	NAME_OF("sendfile64", 239),
	NAME_OF("futex", 240),
	NAME_OF("sched_setaffinity", 241),
	NAME_OF("sched_getaffinity", 242),
	NAME_OF("io_setup", 243),
	NAME_OF("io_destroy", 244),
	NAME_OF("io_getevents", 245),
	NAME_OF("io_submit", 246),
	NAME_OF("io_cancel", 247),
	NAME_OF("exit_group", 248),
	NAME_OF("lookup_dcookie", 249),
	NAME_OF("epoll_create", 250),
	NAME_OF("epoll_ctl", 251),
	NAME_OF("epoll_wait", 252),
	NAME_OF("remap_file_pages", 253),
	NAME_OF("set_tid_address", 256),
	NAME_OF("timer_create", 257),
	NAME_OF("timer_settime", 258),
	NAME_OF("timer_gettime", 259),
	NAME_OF("timer_getoverrun", 260),
	NAME_OF("timer_delete", 261),
	NAME_OF("clock_settime", 262),
	NAME_OF("clock_gettime", 263),
	NAME_OF("clock_getres", 264),
	NAME_OF("clock_nanosleep", 265),
	NAME_OF("statfs64", 266),
	NAME_OF("fstatfs64", 267),
	NAME_OF("tgkill", 268),
	NAME_OF("utimes", 269),
	NAME_OF("arm_fadvise64_64", 270),
	NAME_OF("pciconfig_iobase", 271),
	NAME_OF("pciconfig_read", 272),
	NAME_OF("pciconfig_write", 273),
	NAME_OF("mq_open", 274),
	NAME_OF("mq_unlink", 275),
	NAME_OF("mq_timedsend", 276),
	NAME_OF("mq_timedreceive", 277),
	NAME_OF("mq_notify", 278),
	NAME_OF("mq_getsetattr", 279),
	NAME_OF("waitid", 280),
	NAME_OF("socket", 281),
	NAME_OF("bind", 282),
	NAME_OF("connect", 283),
	NAME_OF("listen", 284),
	NAME_OF("accept", 285),
	NAME_OF("getsockname", 286),
	NAME_OF("getpeername", 287),
	NAME_OF("socketpair", 288),
	NAME_OF("send", 289),
	NAME_OF("sendto", 290),
	NAME_OF("recv", 291),
	NAME_OF("recvfrom", 292),
	NAME_OF("shutdown", 293),
	NAME_OF("setsockopt", 294),
	NAME_OF("getsockopt", 295),
	NAME_OF("sendmsg", 296),
	NAME_OF("recvmsg", 297),
	NAME_OF("semop", 298),
	NAME_OF("semget", 299),
	NAME_OF("semctl", 300),
	NAME_OF("msgsnd", 301),
	NAME_OF("msgrcv", 302),
	NAME_OF("msgget", 303),
	NAME_OF("msgctl", 304),
	NAME_OF("shmat", 305),
	NAME_OF("shmdt", 306),
	NAME_OF("shmget", 307),
	NAME_OF("shmctl", 308),
	NAME_OF("add_key", 309),
	NAME_OF("request_key", 310),
	NAME_OF("keyctl", 311),
	NAME_OF("semtimedop", 312),
	NAME_OF("vserver", 313),
	NAME_OF("ioprio_set", 314),
	NAME_OF("ioprio_get", 315),
	NAME_OF("inotify_init", 316),
	NAME_OF("inotify_add_watch", 317),
	NAME_OF("inotify_rm_watch", 318),
	NAME_OF("mbind", 319),
	NAME_OF("get_mempolicy", 320),
	NAME_OF("set_mempolicy", 321),
	NAME_OF("openat", 322),
	NAME_OF("mkdirat", 323),
	NAME_OF("mknodat", 324),
	NAME_OF("fchownat", 325),
	NAME_OF("futimesat", 326),
	NAME_OF("fstatat64", 327),
	NAME_OF("unlinkat", 328),
	NAME_OF("renameat", 329),
	NAME_OF("linkat", 330),
	NAME_OF("symlinkat", 331),
	NAME_OF("readlinkat", 332),
	NAME_OF("fchmodat", 333),
	NAME_OF("faccessat", 334),
	NAME_OF("pselect6", 335),
	NAME_OF("ppoll", 336),
	NAME_OF("unshare", 337),
	NAME_OF("set_robust_list", 338),
	NAME_OF("get_robust_list", 339),
	NAME_OF("splice", 340),
	NAME_OF("arm_sync_file_range", 341),
	NAME_OF("tee", 342),
	NAME_OF("vmsplice", 343),
	NAME_OF("move_pages", 344),
	NAME_OF("getcpu", 345),
	NAME_OF("epoll_pwait", 346),
	NAME_OF("kexec_load", 347),
	NAME_OF("utimensat", 348),
	NAME_OF("signalfd", 349),
	NAME_OF("timerfd_create", 350),
	NAME_OF("eventfd", 351),
	NAME_OF("fallocate", 352),
	NAME_OF("timerfd_settime", 353),
	NAME_OF("timerfd_gettime", 354),
	NAME_OF("signalfd4", 355),
	NAME_OF("eventfd2", 356),
	NAME_OF("epoll_create1", 357),
	NAME_OF("dup3", 358),
	NAME_OF("pipe2", 359),
	NAME_OF("inotify_init1", 360),
	NAME_OF("preadv", 361),
	NAME_OF("pwritev", 362),
	NAME_OF("rt_tgsigqueueinfo", 363),
	NAME_OF("perf_event_open", 364),
	NAME_OF("recvmmsg", 365),
	NAME_OF("accept4", 366),
	NAME_OF("fanotify_init", 367),
	NAME_OF("fanotify_mark", 368),
	NAME_OF("prlimit64", 369),
	NAME_OF("name_to_handle_at", 370),
	NAME_OF("open_by_handle_at", 371),
	NAME_OF("clock_adjtime", 372),
	NAME_OF("syncfs", 373),
	NAME_OF("sendmmsg", 374),
	NAME_OF("setns", 375),
	NAME_OF("process_vm_readv", 376),
	NAME_OF("process_vm_writev", 377),
	NAME_OF("kcmp", 378),
	NAME_OF("finit_module", 379),
	NAME_OF("sched_setattr", 380),
	NAME_OF("sched_getattr", 381),
	NAME_OF("renameat2", 382),
	NAME_OF("seccomp", 383),
	NAME_OF("getrandom", 384),
	NAME_OF("memfd_create", 385),
	NAME_OF("bpf", 386),
	NAME_OF("execveat", 387),
	NAME_OF("userfaultfd", 388),
	NAME_OF("membarrier", 389),
	NAME_OF("mlock2", 390),
	NAME_OF("copy_file_range", 391),
	NAME_OF("preadv2", 392),
	NAME_OF("pwritev2", 393),
	NAME_OF("pkey_mprotect", 394),
	NAME_OF("pkey_alloc", 395),
	NAME_OF("pkey_free", 396),
	NAME_OF("statx", 397),
	NAME_OF("rseq", 398),
	NAME_OF("io_pgetevents", 399),
	NAME_OF("migrate_pages", 400),
	NAME_OF("kexec_file_load", 401),
	NAME_OF("clock_gettime64", 403),
	NAME_OF("clock_settime64", 404),
	NAME_OF("clock_adjtime64", 405),
	NAME_OF("clock_getres_time64", 406),
	NAME_OF("clock_nanosleep_time64", 407),
	NAME_OF("timer_gettime64", 408),
	NAME_OF("timer_settime64", 409),
	NAME_OF("timerfd_gettime64", 410),
	NAME_OF("timerfd_settime64", 411),
	NAME_OF("utimensat_time64", 412),
	NAME_OF("pselect6_time64", 413),
	NAME_OF("ppoll_time64", 414),
	NAME_OF("io_pgetevents_time64", 416),
	NAME_OF("recvmmsg_time64", 417),
	NAME_OF("mq_timedsend_time64", 418),
	NAME_OF("mq_timedreceive_time64", 419),
	NAME_OF("semtimedop_time64", 420),
	NAME_OF("rt_sigtimedwait_time64", 421),
	NAME_OF("futex_time64", 422),
	NAME_OF("sched_rr_get_interval_time64", 423),
	NAME_OF("pidfd_send_signal", 424),
	NAME_OF("io_uring_setup", 425),
	NAME_OF("io_uring_enter", 426),
	NAME_OF("io_uring_register", 427),
	NAME_OF("open_tree", 428),
	NAME_OF("move_mount", 429),
	NAME_OF("fsopen", 430),
	NAME_OF("fsconfig", 431),
	NAME_OF("fsmount", 432),
	NAME_OF("fspick", 433),
	NAME_OF("pidfd_open", 434),
	NAME_OF("clone3", 435),
	NAME_OF("close_range", 436),
	NAME_OF("openat2", 437),
	NAME_OF("pidfd_getfd", 438),
	NAME_OF("faccessat2", 439),
	NAME_OF("process_madvise", 440),
	NAME_OF("epoll_pwait2", 441),
	NAME_OF("mount_setattr", 442),
	NAME_OF("quotactl_fd", 443),
	NAME_OF("landlock_create_ruleset", 444),
	NAME_OF("landlock_add_rule", 445),
	NAME_OF("landlock_restrict_self", 446),
	NAME_OF("process_mrelease", 448),
	NAME_OF("futex_waitv", 449),
	NAME_OF("set_mempolicy_home_node", 450),
	NAME_OF("cachestat", 451),
	NAME_OF("fchmodat2", 452),
	NAME_OF("map_shadow_stack", 453),
	NAME_OF("futex_wake", 454),
	NAME_OF("futex_wait", 455),
	NAME_OF("futex_requeue", 456),
	NAME_OF("statmount", 457),
	NAME_OF("listmount", 458),
	NAME_OF("lsm_get_self_attr", 459),
	NAME_OF("lsm_set_self_attr", 460),
	NAME_OF("lsm_list_modules", 461),
	NAME_OF("mseal", 462),
	NAME_OF("setxattrat", 463),
	NAME_OF("getxattrat", 464),
	NAME_OF("listxattrat", 465),
	NAME_OF("removexattrat", 466),
	NAME_OF("open_tree_attr", 467),
	NAME_OF("file_getattr", 468),
	NAME_OF("file_setattr", 469),
	NAME_OF("listns", 470),
	NAME_OF("rseq_slice_yield", 471),
	NAME_OF("fchroot", 472),
};
const struct names compat_call_names = { NULL, REST_DECIMAL, NAMES_ITEMS(compat_call_items) };

static const struct name socketcall_items[] = {
	NAME_OF("SYS_SOCKET", 1),
	NAME_OF("SYS_BIND", 2),
	NAME_OF("SYS_CONNECT", 3),
	NAME_OF("SYS_LISTEN", 4),
	NAME_OF("SYS_ACCEPT", 5),
	NAME_OF("SYS_GETSOCKNAME", 6),
	NAME_OF("SYS_GETPEERNAME", 7),
	NAME_OF("SYS_SOCKETPAIR", 8),
	NAME_OF("SYS_SEND", 9),
	NAME_OF("SYS_RECV", 10),
	NAME_OF("SYS_SENDTO", 11),
	NAME_OF("SYS_RECVFROM", 12),
	NAME_OF("SYS_SHUTDOWN", 13),
	NAME_OF("SYS_SETSOCKOPT", 14),
	NAME_OF("SYS_GETSOCKOPT", 15),
	NAME_OF("SYS_SENDMSG", 16),
	NAME_OF("SYS_RECVMSG", 17),
	NAME_OF("SYS_ACCEPT4", 18),
	NAME_OF("SYS_RECVMMSG", 19),
	NAME_OF("SYS_SENDMMSG", 20),
};
const struct names socketcall_names = { "SYS_", REST_DECIMAL, NAMES_ITEMS(socketcall_items) };

static const struct name ipc_call_items[] = {
	NAME_OF("SEMOP", 1),
	NAME_OF("SEMGET", 2),
	NAME_OF("SEMCTL", 3),
	NAME_OF("SEMTIMEDOP", 4),
	NAME_OF("MSGSND", 11),
	NAME_OF("MSGRCV", 12),
	NAME_OF("MSGGET", 13),
	NAME_OF("MSGCTL", 14),
	NAME_OF("SHMAT", 21),
	NAME_OF("SHMDT", 22),
	NAME_OF("SHMGET", 23),
	NAME_OF("SHMCTL", 24),
};
const struct names ipc_call_names = { NULL, REST_DECIMAL, NAMES_ITEMS(ipc_call_items) };

static const struct name dirfd_items[] = {
	NAME_OF("AT_FDCWD", 0xffffffffffffff9c),
};
const struct names dirfd_names = { "AT_FD", REST_DECIMAL, NAMES_ITEMS(dirfd_items) };

static const struct name open_items[] = {
	{ "O_RDONLY", 0x0, 0x3 },
	{ "O_WRONLY", 0x1, 0x3 },
	{ "O_RDWR", 0x2, 0x3 },
	NAME_BIT("O_ACCMODE", 0x3),
	NAME_BIT("O_CREAT", 0x40),
	NAME_BIT("O_EXCL", 0x80),
	NAME_BIT("O_NOCTTY", 0x100),
	NAME_BIT("O_TRUNC", 0x200),
	NAME_BIT("O_APPEND", 0x400),
	NAME_BIT("O_NONBLOCK", 0x800),
	NAME_BIT("O_SYNC", 0x101000),
	NAME_BIT("O_DSYNC", 0x1000),
	NAME_BIT("O_DIRECT", 0x10000),
	NAME_BIT("O_LARGEFILE", 0x20000),
	NAME_BIT("O_NOFOLLOW", 0x8000),
	NAME_BIT("O_NOATIME", 0x40000),
	NAME_BIT("O_CLOEXEC", 0x80000),
	NAME_BIT("O_PATH", 0x200000),
	NAME_BIT("O_TMPFILE", 0x404000),
	NAME_BIT("O_DIRECTORY", 0x4000),
	NAME_BIT("FASYNC", 0x2000),
};
const struct names open_names = { "O_", REST_HEX, NAMES_ITEMS(open_items), .unknown = "O_" };

static const struct name open2_items[] = {
	{ "O_RDONLY", 0x0, 0x3 },
	{ "O_WRONLY", 0x1, 0x3 },
	{ "O_RDWR", 0x2, 0x3 },
	NAME_BIT("O_ACCMODE", 0x3),
	NAME_BIT("O_CREAT", 0x40),
	NAME_BIT("O_EXCL", 0x80),
	NAME_BIT("O_NOCTTY", 0x100),
	NAME_BIT("O_TRUNC", 0x200),
	NAME_BIT("O_APPEND", 0x400),
	NAME_BIT("O_NONBLOCK", 0x800),
	NAME_BIT("O_SYNC", 0x101000),
	NAME_BIT("O_DSYNC", 0x1000),
	NAME_BIT("O_DIRECT", 0x10000),
	NAME_BIT("O_LARGEFILE", 0x20000),
	NAME_BIT("O_NOFOLLOW", 0x8000),
	NAME_BIT("O_NOATIME", 0x40000),
	NAME_BIT("O_CLOEXEC", 0x80000),
	NAME_BIT("O_PATH", 0x200000),
	NAME_BIT("O_TMPFILE", 0x404000),
	NAME_BIT("O_DIRECTORY", 0x4000),
	NAME_BIT("FASYNC", 0x2000),
	NAME_BIT("OPENAT2_REGULAR", 0x100000000),
};
const struct names open2_names = { "O_", REST_HEX, NAMES_ITEMS(open2_items), .unknown = "O_" };

static const struct name close_on_exec_items[] = {
	NAME_BIT("O_CLOEXEC", 0x80000),
};
const struct names close_on_exec_names = { "O_", REST_HEX, NAMES_ITEMS(close_on_exec_items) };

static const struct name module_delete_items[] = {
	NAME_BIT("O_NONBLOCK", 0x800),
	NAME_BIT("O_TRUNC", 0x200),
};
const struct names module_delete_names = { "O_", REST_HEX, NAMES_ITEMS(module_delete_items), .unknown = "O_" };

static const struct name nonblock_items[] = {
	NAME_BIT("O_NONBLOCK", 0x800),
};
const struct names nonblock_names = { "O_", REST_HEX, NAMES_ITEMS(nonblock_items), .unknown = "O_" };

static const struct name open_bits_items[] = {
	NAME_BIT("O_EXCL", 0x80),
	NAME_BIT("O_NONBLOCK", 0x800),
	NAME_BIT("O_DIRECT", 0x10000),
	NAME_BIT("O_CLOEXEC", 0x80000),
};
const struct names open_bits_names = { "O_", REST_HEX, NAMES_ITEMS(open_bits_items), .unknown = "O_" };

static const struct name resolve_items[] = {
	NAME_BIT("RESOLVE_NO_XDEV", 0x1),
	NAME_BIT("RESOLVE_NO_MAGICLINKS", 0x2),
	NAME_BIT("RESOLVE_NO_SYMLINKS", 0x4),
	NAME_BIT("RESOLVE_BENEATH", 0x8),
	NAME_BIT("RESOLVE_IN_ROOT", 0x10),
	NAME_BIT("RESOLVE_CACHED", 0x20),
};
const struct names resolve_names = { "RESOLVE_", REST_HEX, NAMES_ITEMS(resolve_items), .unknown = "RESOLVE_" };

static const struct name at_items[] = {
	NAME_BIT("AT_SYMLINK_NOFOLLOW", 0x100),
	NAME_BIT("AT_REMOVEDIR", 0x200),
	NAME_BIT("AT_SYMLINK_FOLLOW", 0x400),
	NAME_BIT("AT_NO_AUTOMOUNT", 0x800),
	NAME_BIT("AT_EMPTY_PATH", 0x1000),
	NAME_BIT("AT_RECURSIVE", 0x8000),
};
const struct names at_names = { "AT_", REST_HEX, NAMES_ITEMS(at_items), .unknown = "AT_" };

static const struct name at_path_items[] = {
	NAME_BIT("AT_SYMLINK_NOFOLLOW", 0x100),
	NAME_BIT("AT_EMPTY_PATH", 0x1000),
};
const struct names at_path_names = { "AT_", REST_HEX, NAMES_ITEMS(at_path_items), .unknown = "AT_" };

static const struct name xflags_items[] = {
	NAME_BIT("FS_XFLAG_REALTIME", 0x1),
	NAME_BIT("FS_XFLAG_PREALLOC", 0x2),
	NAME_BIT("FS_XFLAG_IMMUTABLE", 0x8),
	NAME_BIT("FS_XFLAG_APPEND", 0x10),
	NAME_BIT("FS_XFLAG_SYNC", 0x20),
	NAME_BIT("FS_XFLAG_NOATIME", 0x40),
	NAME_BIT("FS_XFLAG_NODUMP", 0x80),
	NAME_BIT("FS_XFLAG_RTINHERIT", 0x100),
	NAME_BIT("FS_XFLAG_PROJINHERIT", 0x200),
	NAME_BIT("FS_XFLAG_NOSYMLINKS", 0x400),
	NAME_BIT("FS_XFLAG_EXTSIZE", 0x800),
	NAME_BIT("FS_XFLAG_EXTSZINHERIT", 0x1000),
	NAME_BIT("FS_XFLAG_NODEFRAG", 0x2000),
	NAME_BIT("FS_XFLAG_FILESTREAM", 0x4000),
	NAME_BIT("FS_XFLAG_DAX", 0x8000),
	NAME_BIT("FS_XFLAG_COWEXTSIZE", 0x10000),
	NAME_BIT("FS_XFLAG_VERITY", 0x20000),
	NAME_BIT("FS_XFLAG_HASATTR", 0x80000000),
	NAME_BIT("FS_XFLAG_CASEFOLD", 0x40000),
	NAME_BIT("FS_XFLAG_CASENONPRESERVING", 0x80000),
};
const struct names xflags_names = { "FS_XFLAG_", REST_HEX, NAMES_ITEMS(xflags_items), .unknown = "FS_XFLAG_" };

static const struct name at_access_items[] = {
	NAME_BIT("AT_SYMLINK_NOFOLLOW", 0x100),
	NAME_BIT("AT_EACCESS", 0x200),
	NAME_BIT("AT_EMPTY_PATH", 0x1000),
};
const struct names at_access_names = { "AT_", REST_HEX, NAMES_ITEMS(at_access_items), .unknown = "AT_" };

static const struct name at_statx_items[] = {
	{ "AT_STATX_SYNC_AS_STAT", 0x0, 0x6000 },
	NAME_BIT("AT_STATX_FORCE_SYNC", 0x2000),
	NAME_BIT("AT_STATX_DONT_SYNC", 0x4000),
	NAME_BIT("AT_SYMLINK_NOFOLLOW", 0x100),
	NAME_BIT("AT_REMOVEDIR", 0x200),
	NAME_BIT("AT_SYMLINK_FOLLOW", 0x400),
	NAME_BIT("AT_NO_AUTOMOUNT", 0x800),
	NAME_BIT("AT_EMPTY_PATH", 0x1000),
	NAME_BIT("AT_RECURSIVE", 0x8000),
};
const struct names at_statx_names = { "AT_", REST_HEX, NAMES_ITEMS(at_statx_items), .unknown = "AT_" };

static const struct name at_handle_items[] = {
	NAME_BIT("AT_HANDLE_FID", 0x200),
	NAME_BIT("AT_HANDLE_MNT_ID_UNIQUE", 0x1),
	NAME_BIT("AT_HANDLE_CONNECTABLE", 0x2),
	NAME_BIT("AT_SYMLINK_FOLLOW", 0x400),
	NAME_BIT("AT_EMPTY_PATH", 0x1000),
};
const struct names at_handle_names = { "AT_", REST_HEX, NAMES_ITEMS(at_handle_items), .unknown = "AT_" };

static const struct name at_exec_items[] = {
	NAME_BIT("AT_SYMLINK_NOFOLLOW", 0x100),
	NAME_BIT("AT_EMPTY_PATH", 0x1000),
	NAME_BIT("AT_EXECVE_CHECK", 0x10000),
};
const struct names at_exec_names = { "AT_", REST_HEX, NAMES_ITEMS(at_exec_items), .unknown = "AT_" };

static const struct name access_items[] = {
	NAME_OF("F_OK", 0x0),
	NAME_BIT("R_OK", 0x4),
	NAME_BIT("W_OK", 0x2),
	NAME_BIT("X_OK", 0x1),
};
const struct names access_names = { NULL, REST_HEX, NAMES_ITEMS(access_items), .unknown = "?_OK" };

static const struct name file_mode_items[] = {
	{ "S_IFREG", 0x8000, 0xf000 },
	{ "S_IFDIR", 0x4000, 0xf000 },
	{ "S_IFLNK", 0xa000, 0xf000 },
	{ "S_IFCHR", 0x2000, 0xf000 },
	{ "S_IFBLK", 0x6000, 0xf000 },
	{ "S_IFIFO", 0x1000, 0xf000 },
	{ "S_IFSOCK", 0xc000, 0xf000 },
	NAME_BIT("S_ISUID", 0x800),
	NAME_BIT("S_ISGID", 0x400),
	NAME_BIT("S_ISVTX", 0x200),
};
const struct names file_mode_names = { "S_", REST_OCTAL, NAMES_ITEMS(file_mode_items) };

static const struct name statx_mask_items[] = {
	NAME_BIT("STATX_ALL", 0xfff),
	NAME_BIT("STATX_BASIC_STATS", 0x7ff),
	NAME_BIT("STATX_TYPE", 0x1),
	NAME_BIT("STATX_MODE", 0x2),
	NAME_BIT("STATX_NLINK", 0x4),
	NAME_BIT("STATX_UID", 0x8),
	NAME_BIT("STATX_GID", 0x10),
	NAME_BIT("STATX_ATIME", 0x20),
	NAME_BIT("STATX_MTIME", 0x40),
	NAME_BIT("STATX_CTIME", 0x80),
	NAME_BIT("STATX_INO", 0x100),
	NAME_BIT("STATX_SIZE", 0x200),
	NAME_BIT("STATX_BLOCKS", 0x400),
	NAME_BIT("STATX_BTIME", 0x800),
	NAME_BIT("STATX_MNT_ID", 0x1000),
	NAME_BIT("STATX_DIOALIGN", 0x2000),
	NAME_BIT("STATX_MNT_ID_UNIQUE", 0x4000),
	NAME_BIT("STATX_SUBVOL", 0x8000),
	NAME_BIT("STATX_WRITE_ATOMIC", 0x10000),
	NAME_BIT("STATX_DIO_READ_ALIGN", 0x20000),
};
const struct names statx_mask_names = { "STATX_", REST_HEX, NAMES_ITEMS(statx_mask_items), .unknown = "STATX_" };

static const struct name statx_attribute_items[] = {
	NAME_BIT("STATX_ATTR_COMPRESSED", 0x4),
	NAME_BIT("STATX_ATTR_IMMUTABLE", 0x10),
	NAME_BIT("STATX_ATTR_APPEND", 0x20),
	NAME_BIT("STATX_ATTR_NODUMP", 0x40),
	NAME_BIT("STATX_ATTR_ENCRYPTED", 0x800),
	NAME_BIT("STATX_ATTR_AUTOMOUNT", 0x1000),
	NAME_BIT("STATX_ATTR_MOUNT_ROOT", 0x2000),
	NAME_BIT("STATX_ATTR_VERITY", 0x100000),
	NAME_BIT("STATX_ATTR_DAX", 0x200000),
	NAME_BIT("STATX_ATTR_WRITE_ATOMIC", 0x400000),
};
const struct names statx_attribute_names = { "STATX_ATTR_", REST_HEX, NAMES_ITEMS(statx_attribute_items), .unknown = "STATX_ATTR_" };

static const struct name fs_magic_items[] = {
	NAME_OF("EXT2_SUPER_MAGIC", 0xef53),
	NAME_OF("ADFS_SUPER_MAGIC", 0xadf5),
	NAME_OF("AFFS_SUPER_MAGIC", 0xadff),
	NAME_OF("AFS_SUPER_MAGIC", 0x5346414f),
	NAME_OF("AUTOFS_SUPER_MAGIC", 0x187),
	NAME_OF("CEPH_SUPER_MAGIC", 0xc36400),
	NAME_OF("CODA_SUPER_MAGIC", 0x73757245),
	NAME_OF("CONFIGFS_MAGIC", 0x62656570),
	NAME_OF("CRAMFS_MAGIC", 0x28cd3d45),
	NAME_OF("DEBUGFS_MAGIC", 0x64626720),
	NAME_OF("SECURITYFS_MAGIC", 0x73636673),
	NAME_OF("SELINUX_MAGIC", 0xf97cff8c),
	NAME_OF("SMACK_MAGIC", 0x43415d53),
	NAME_OF("RAMFS_MAGIC", 0x858458f6),
	NAME_OF("TMPFS_MAGIC", 0x1021994),
	NAME_OF("HUGETLBFS_MAGIC", 0x958458f6),
	NAME_OF("SQUASHFS_MAGIC", 0x73717368),
	NAME_OF("ECRYPTFS_SUPER_MAGIC", 0xf15f),
	NAME_OF("EFS_SUPER_MAGIC", 0x414a53),
	NAME_OF("XENFS_SUPER_MAGIC", 0xabba1974),
	NAME_OF("BTRFS_SUPER_MAGIC", 0x9123683e),
	NAME_OF("NILFS_SUPER_MAGIC", 0x3434),
	NAME_OF("F2FS_SUPER_MAGIC", 0xf2f52010),
	NAME_OF("HPFS_SUPER_MAGIC", 0xf995e849),
	NAME_OF("ISOFS_SUPER_MAGIC", 0x9660),
	NAME_OF("JFFS2_SUPER_MAGIC", 0x72b6),
	NAME_OF("XFS_SUPER_MAGIC", 0x58465342),
	NAME_OF("PSTOREFS_MAGIC", 0x6165676c),
	NAME_OF("EFIVARFS_MAGIC", 0xde5e81e4),
	NAME_OF("HOSTFS_SUPER_MAGIC", 0xc0ffee),
	NAME_OF("OVERLAYFS_SUPER_MAGIC", 0x794c7630),
	NAME_OF("FUSE_SUPER_MAGIC", 0x65735546),
	NAME_OF("BCACHEFS_SUPER_MAGIC", 0xca451a4e),
	NAME_OF("MINIX_SUPER_MAGIC", 0x137f),
	NAME_OF("MINIX2_SUPER_MAGIC", 0x2468),
	NAME_OF("MINIX3_SUPER_MAGIC", 0x4d5a),
	NAME_OF("MSDOS_SUPER_MAGIC", 0x4d44),
	NAME_OF("EXFAT_SUPER_MAGIC", 0x2011bab0),
	NAME_OF("NCP_SUPER_MAGIC", 0x564c),
	NAME_OF("NFS_SUPER_MAGIC", 0x6969),
	NAME_OF("OCFS2_SUPER_MAGIC", 0x7461636f),
	NAME_OF("OPENPROM_SUPER_MAGIC", 0x9fa1),
	NAME_OF("QNX4_SUPER_MAGIC", 0x2f),
	NAME_OF("QNX6_SUPER_MAGIC", 0x68191122),
	NAME_OF("AFS_FS_MAGIC", 0x6b414653),
	NAME_OF("REISERFS_SUPER_MAGIC", 0x52654973),
	NAME_OF("SMB_SUPER_MAGIC", 0x517b),
	NAME_OF("CIFS_SUPER_MAGIC", 0xff534d42),
	NAME_OF("SMB2_SUPER_MAGIC", 0xfe534d42),
	NAME_OF("CGROUP_SUPER_MAGIC", 0x27e0eb),
	NAME_OF("CGROUP2_SUPER_MAGIC", 0x63677270),
	NAME_OF("RDTGROUP_SUPER_MAGIC", 0x7655821),
	NAME_OF("TRACEFS_MAGIC", 0x74726163),
	NAME_OF("V9FS_MAGIC", 0x1021997),
	NAME_OF("BDEVFS_MAGIC", 0x62646576),
	NAME_OF("DAXFS_MAGIC", 0x64646178),
	NAME_OF("BINFMTFS_MAGIC", 0x42494e4d),
	NAME_OF("DEVPTS_SUPER_MAGIC", 0x1cd1),
	NAME_OF("BINDERFS_SUPER_MAGIC", 0x6c6f6f70),
	NAME_OF("FUTEXFS_SUPER_MAGIC", 0xbad1dea),
	NAME_OF("PIPEFS_MAGIC", 0x50495045),
	NAME_OF("PROC_SUPER_MAGIC", 0x9fa0),
	NAME_OF("SOCKFS_MAGIC", 0x534f434b),
	NAME_OF("SYSFS_MAGIC", 0x62656572),
	NAME_OF("USBDEVICE_SUPER_MAGIC", 0x9fa2),
	NAME_OF("MTD_INODE_FS_MAGIC", 0x11307854),
	NAME_OF("ANON_INODE_FS_MAGIC", 0x9041934),
	NAME_OF("BTRFS_TEST_MAGIC", 0x73727279),
	NAME_OF("NSFS_MAGIC", 0x6e736673),
	NAME_OF("BPF_FS_MAGIC", 0xcafe4a11),
	NAME_OF("AAFS_MAGIC", 0x5a3c69f0),
	NAME_OF("ZONEFS_MAGIC", 0x5a4f4653),
	NAME_OF("UDF_SUPER_MAGIC", 0x15013346),
	NAME_OF("DMA_BUF_MAGIC", 0x444d4142),
	NAME_OF("DEVMEM_MAGIC", 0x454d444d),
	NAME_OF("SECRETMEM_MAGIC", 0x5345434d),
	NAME_OF("PID_FS_MAGIC", 0x50494446),
	NAME_OF("GUEST_MEMFD_MAGIC", 0x474d454d),
	NAME_OF("NULL_FS_MAGIC", 0x4e554c4c),
	NAME_OF("FAIL_FS_MAGIC", 0x4641494c),
	NAME_OF("MINIX_SUPER_MAGIC2", 0x138f),
	NAME_OF("MINIX2_SUPER_MAGIC2", 0x2478),
};
const struct names fs_magic_names = { NULL, REST_HEX, NAMES_ITEMS(fs_magic_items) };

static const struct name statfs_items[] = {
	NAME_BIT("ST_VALID", 0x20),
	NAME_BIT("ST_RDONLY", 0x1),
	NAME_BIT("ST_NOSUID", 0x2),
	NAME_BIT("ST_NODEV", 0x4),
	NAME_BIT("ST_NOEXEC", 0x8),
	NAME_BIT("ST_SYNCHRONOUS", 0x10),
	NAME_BIT("ST_MANDLOCK", 0x40),
	NAME_BIT("ST_NOATIME", 0x400),
	NAME_BIT("ST_NODIRATIME", 0x800),
	NAME_BIT("ST_RELATIME", 0x1000),
	NAME_BIT("ST_NOSYMFOLLOW", 0x2000),
};
const struct names statfs_names = { "ST_", REST_HEX, NAMES_ITEMS(statfs_items), .unknown = "ST_" };

static const struct name rename_items[] = {
	NAME_BIT("RENAME_NOREPLACE", 0x1),
	NAME_BIT("RENAME_EXCHANGE", 0x2),
	NAME_BIT("RENAME_WHITEOUT", 0x4),
};
const struct names rename_names = { "RENAME_", REST_HEX, NAMES_ITEMS(rename_items), .unknown = "RENAME_" };

static const struct name whence_items[] = {
	NAME_OF("SEEK_SET", 0x0),
	NAME_OF("SEEK_CUR", 0x1),
	NAME_OF("SEEK_END", 0x2),
	NAME_OF("SEEK_DATA", 0x3),
	NAME_OF("SEEK_HOLE", 0x4),
};
const struct names whence_names = { "SEEK_", REST_HEX, NAMES_ITEMS(whence_items), .unknown = "SEEK_" };

static const struct name rw_items[] = {
	NAME_BIT("RWF_HIPRI", 0x1),
	NAME_BIT("RWF_DSYNC", 0x2),
	NAME_BIT("RWF_SYNC", 0x4),
	NAME_BIT("RWF_NOWAIT", 0x8),
	NAME_BIT("RWF_APPEND", 0x10),
	NAME_BIT("RWF_NOAPPEND", 0x20),
	NAME_BIT("RWF_ATOMIC", 0x40),
	NAME_BIT("RWF_DONTCACHE", 0x80),
	NAME_BIT("RWF_NOSIGNAL", 0x100),
};
const struct names rw_names = { "RWF_", REST_HEX, NAMES_ITEMS(rw_items), .unknown = "RWF_" };

static const struct name sync_range_items[] = {
	NAME_BIT("SYNC_FILE_RANGE_WAIT_BEFORE", 0x1),
	NAME_BIT("SYNC_FILE_RANGE_WRITE", 0x2),
	NAME_BIT("SYNC_FILE_RANGE_WAIT_AFTER", 0x4),
};
const struct names sync_range_names = { "SYNC_FILE_RANGE_", REST_HEX, NAMES_ITEMS(sync_range_items), .unknown = "SYNC_FILE_RANGE_" };

static const struct name fallocate_items[] = {
	NAME_BIT("FALLOC_FL_KEEP_SIZE", 0x1),
	NAME_BIT("FALLOC_FL_PUNCH_HOLE", 0x2),
	NAME_BIT("FALLOC_FL_NO_HIDE_STALE", 0x4),
	NAME_BIT("FALLOC_FL_COLLAPSE_RANGE", 0x8),
	NAME_BIT("FALLOC_FL_ZERO_RANGE", 0x10),
	NAME_BIT("FALLOC_FL_INSERT_RANGE", 0x20),
	NAME_BIT("FALLOC_FL_UNSHARE_RANGE", 0x40),
	NAME_BIT("FALLOC_FL_WRITE_ZEROES", 0x80),
};
const struct names fallocate_names = { "FALLOC_FL_", REST_HEX, NAMES_ITEMS(fallocate_items), .unknown = "FALLOC_FL_" };

static const struct name fadvise_items[] = {
	NAME_OF("POSIX_FADV_NORMAL", 0x0),
	NAME_OF("POSIX_FADV_RANDOM", 0x1),
	NAME_OF("POSIX_FADV_SEQUENTIAL", 0x2),
	NAME_OF("POSIX_FADV_WILLNEED", 0x3),
	NAME_OF("POSIX_FADV_DONTNEED", 0x4),
	NAME_OF("POSIX_FADV_NOREUSE", 0x5),
};
const struct names fadvise_names = { "POSIX_FADV_", REST_HEX, NAMES_ITEMS(fadvise_items), .unknown = "POSIX_FADV_" };

static const struct name splice_items[] = {
	NAME_BIT("SPLICE_F_MOVE", 0x1),
	NAME_BIT("SPLICE_F_NONBLOCK", 0x2),
	NAME_BIT("SPLICE_F_MORE", 0x4),
	NAME_BIT("SPLICE_F_GIFT", 0x8),
};
const struct names splice_names = { "SPLICE_F_", REST_HEX, NAMES_ITEMS(splice_items), .unknown = "SPLICE_F_" };

static const struct name flock_items[] = {
	NAME_BIT("LOCK_SH", 0x1),
	NAME_BIT("LOCK_EX", 0x2),
	NAME_BIT("LOCK_NB", 0x4),
	NAME_BIT("LOCK_UN", 0x8),
};
const struct names flock_names = { "LOCK_", REST_HEX, NAMES_ITEMS(flock_items), .unknown = "LOCK_" };

static const struct name close_range_items[] = {
	NAME_BIT("CLOSE_RANGE_UNSHARE", 0x2),
	NAME_BIT("CLOSE_RANGE_CLOEXEC", 0x4),
};
const struct names close_range_names = { "CLOSE_RANGE_", REST_HEX, NAMES_ITEMS(close_range_items), .unknown = "CLOSE_RANGE_" };

static const struct name xattr_items[] = {
	NAME_BIT("XATTR_CREATE", 0x1),
	NAME_BIT("XATTR_REPLACE", 0x2),
};
const struct names xattr_names = { "XATTR_", REST_HEX, NAMES_ITEMS(xattr_items), .unknown = "XATTR_" };

static const struct name utime_items[] = {
	NAME_OF("UTIME_NOW", 1073741823),
	NAME_OF("UTIME_OMIT", 1073741822),
};
const struct names utime_names = { "UTIME_", REST_DECIMAL, NAMES_ITEMS(utime_items) };

static const struct name fcntl_items[] = {
	NAME_OF("F_DUPFD", 0x0),
	NAME_OF("F_DUPFD_QUERY", 0x403),
	NAME_OF("F_DUPFD_CLOEXEC", 0x406),
	NAME_OF("F_GETFD", 0x1),
	NAME_OF("F_GETFL", 0x3),
	NAME_OF("F_GETLK", 0x5),
	NAME_OF("F_GETOWN", 0x9),
	NAME_OF("F_GETSIG", 0xb),
	NAME_OF("F_GETOWN_EX", 0x10),
	NAME_OF("F_GETOWNER_UIDS", 0x11),
	NAME_OF("F_GETLEASE", 0x401),
	NAME_OF("F_GETPIPE_SZ", 0x408),
	NAME_OF("F_GET_SEALS", 0x40a),
	NAME_OF("F_GET_RW_HINT", 0x40b),
	NAME_OF("F_GET_FILE_RW_HINT", 0x40d),
	NAME_OF("F_GETDELEG", 0x40f),
	NAME_OF("F_SETFD", 0x2),
	NAME_OF("F_SETFL", 0x4),
	NAME_OF("F_SETLK", 0x6),
	NAME_OF("F_SETLKW", 0x7),
	NAME_OF("F_SETOWN", 0x8),
	NAME_OF("F_SETSIG", 0xa),
	NAME_OF("F_SETOWN_EX", 0xf),
	NAME_OF("F_SETLEASE", 0x400),
	NAME_OF("F_SETPIPE_SZ", 0x407),
	NAME_OF("F_SET_RW_HINT", 0x40c),
	NAME_OF("F_SET_FILE_RW_HINT", 0x40e),
	NAME_OF("F_SETDELEG", 0x410),
	NAME_OF("F_OFD_GETLK", 0x24),
	NAME_OF("F_OFD_SETLK", 0x25),
	NAME_OF("F_OFD_SETLKW", 0x26),
	NAME_OF("F_NOTIFY", 0x402),
	NAME_OF("F_ADD_SEALS", 0x409),
	NAME_OF("F_CREATED_QUERY", 0x404),
	NAME_OF("F_CANCELLK", 0x405),
	NAME_OF("F_GETLK64", 0xc),
	NAME_OF("F_SETLK64", 0xd),
	NAME_OF("F_SETLKW64", 0xe),
};
const struct names fcntl_names = { "F_", REST_HEX, NAMES_ITEMS(fcntl_items), .unknown = "F_" };

static const struct name write_life_items[] = {
	NAME_OF("RWH_WRITE_LIFE_NOT_SET", 0x0),
	NAME_OF("RWH_WRITE_LIFE_NONE", 0x1),
	NAME_OF("RWH_WRITE_LIFE_SHORT", 0x2),
	NAME_OF("RWH_WRITE_LIFE_MEDIUM", 0x3),
	NAME_OF("RWH_WRITE_LIFE_LONG", 0x4),
	NAME_OF("RWH_WRITE_LIFE_EXTREME", 0x5),
};
const struct names write_life_names = { "RWH_WRITE_LIFE_", REST_HEX, NAMES_ITEMS(write_life_items), .unknown = "RWH_WRITE_LIFE_" };

static const struct name fd_items[] = {
	NAME_BIT("FD_CLOEXEC", 0x1),
};
const struct names fd_names = { "FD_", REST_HEX, NAMES_ITEMS(fd_items), .unknown = "FD_" };

static const struct name lock_type_items[] = {
	NAME_OF("F_RDLCK", 0x0),
	NAME_OF("F_WRLCK", 0x1),
	NAME_OF("F_UNLCK", 0x2),
};
const struct names lock_type_names = { "F_", REST_HEX, NAMES_ITEMS(lock_type_items), .unknown = "F_" };

static const struct name seal_items[] = {
	NAME_BIT("F_SEAL_SEAL", 0x1),
	NAME_BIT("F_SEAL_SHRINK", 0x2),
	NAME_BIT("F_SEAL_GROW", 0x4),
	NAME_BIT("F_SEAL_WRITE", 0x8),
	NAME_BIT("F_SEAL_FUTURE_WRITE", 0x10),
	NAME_BIT("F_SEAL_EXEC", 0x20),
};
const struct names seal_names = { "F_SEAL_", REST_HEX, NAMES_ITEMS(seal_items), .unknown = "F_SEAL_" };

static const struct name dnotify_items[] = {
	NAME_BIT("DN_ACCESS", 0x1),
	NAME_BIT("DN_MODIFY", 0x2),
	NAME_BIT("DN_CREATE", 0x4),
	NAME_BIT("DN_DELETE", 0x8),
	NAME_BIT("DN_RENAME", 0x10),
	NAME_BIT("DN_ATTRIB", 0x20),
	NAME_BIT("DN_MULTISHOT", 0x80000000),
};
const struct names dnotify_names = { "DN_", REST_HEX, NAMES_ITEMS(dnotify_items), .unknown = "DN_" };

static const struct name owner_items[] = {
	NAME_OF("F_OWNER_TID", 0x0),
	NAME_OF("F_OWNER_PID", 0x1),
	NAME_OF("F_OWNER_PGRP", 0x2),
};
const struct names owner_names = { "F_OWNER_", REST_HEX, NAMES_ITEMS(owner_items), .unknown = "F_OWNER_" };

static const struct name memfd_items[] = {
	NAME_BIT("MFD_CLOEXEC", 0x1),
	NAME_BIT("MFD_ALLOW_SEALING", 0x2),
	NAME_BIT("MFD_HUGETLB", 0x4),
	NAME_BIT("MFD_NOEXEC_SEAL", 0x8),
	NAME_BIT("MFD_EXEC", 0x10),
};
const struct names memfd_names = { "MFD_", REST_HEX, NAMES_ITEMS(memfd_items), .unknown = "MFD_" };

static const struct name eventfd_items[] = {
	NAME_BIT("EFD_SEMAPHORE", 0x1),
	NAME_BIT("EFD_CLOEXEC", 0x80000),
	NAME_BIT("EFD_NONBLOCK", 0x800),
};
const struct names eventfd_names = { "EFD_", REST_HEX, NAMES_ITEMS(eventfd_items), .unknown = "EFD_" };

static const struct name inotify_init_items[] = {
	NAME_BIT("IN_NONBLOCK", 0x800),
	NAME_BIT("IN_CLOEXEC", 0x80000),
};
const struct names inotify_init_names = { "IN_", REST_HEX, NAMES_ITEMS(inotify_init_items), .unknown = "IN_" };

static const struct name inotify_items[] = {
	NAME_BIT("IN_ACCESS", 0x1),
	NAME_BIT("IN_MODIFY", 0x2),
	NAME_BIT("IN_ATTRIB", 0x4),
	NAME_BIT("IN_CLOSE_WRITE", 0x8),
	NAME_BIT("IN_CLOSE_NOWRITE", 0x10),
	NAME_BIT("IN_OPEN", 0x20),
	NAME_BIT("IN_MOVED_FROM", 0x40),
	NAME_BIT("IN_MOVED_TO", 0x80),
	NAME_BIT("IN_CREATE", 0x100),
	NAME_BIT("IN_DELETE", 0x200),
	NAME_BIT("IN_DELETE_SELF", 0x400),
	NAME_BIT("IN_MOVE_SELF", 0x800),
	NAME_BIT("IN_UNMOUNT", 0x2000),
	NAME_BIT("IN_Q_OVERFLOW", 0x4000),
	NAME_BIT("IN_IGNORED", 0x8000),
	NAME_BIT("IN_ONLYDIR", 0x1000000),
	NAME_BIT("IN_DONT_FOLLOW", 0x2000000),
	NAME_BIT("IN_EXCL_UNLINK", 0x4000000),
	NAME_BIT("IN_MASK_CREATE", 0x10000000),
	NAME_BIT("IN_MASK_ADD", 0x20000000),
	NAME_BIT("IN_ISDIR", 0x40000000),
	NAME_BIT("IN_ONESHOT", 0x80000000),
};
const struct names inotify_names = { "IN_", REST_HEX, NAMES_ITEMS(inotify_items), .unknown = "IN_" };

static const struct name fanotify_init_items[] = {
	{ "FAN_CLASS_NOTIF", 0x0, 0xc },
	{ "FAN_CLASS_CONTENT", 0x4, 0xc },
	{ "FAN_CLASS_PRE_CONTENT", 0x8, 0xc },
	NAME_BIT("FAN_CLOEXEC", 0x1),
	NAME_BIT("FAN_NONBLOCK", 0x2),
	NAME_BIT("FAN_UNLIMITED_QUEUE", 0x10),
	NAME_BIT("FAN_UNLIMITED_MARKS", 0x20),
	NAME_BIT("FAN_ENABLE_AUDIT", 0x40),
	NAME_BIT("FAN_REPORT_PIDFD", 0x80),
	NAME_BIT("FAN_REPORT_TID", 0x100),
	NAME_BIT("FAN_REPORT_FID", 0x200),
	NAME_BIT("FAN_REPORT_DIR_FID", 0x400),
	NAME_BIT("FAN_REPORT_NAME", 0x800),
	NAME_BIT("FAN_REPORT_TARGET_FID", 0x1000),
	NAME_BIT("FAN_REPORT_FD_ERROR", 0x2000),
	NAME_BIT("FAN_REPORT_MNT", 0x4000),
};
const struct names fanotify_init_names = { "FAN_", REST_HEX, NAMES_ITEMS(fanotify_init_items), .unknown = "FAN_" };

static const struct name fanotify_class_items[] = {
	NAME_OF("FAN_CLASS_NOTIF", 0x0),
	NAME_OF("FAN_CLASS_CONTENT", 0x4),
	NAME_OF("FAN_CLASS_PRE_CONTENT", 0x8),
};
const struct names fanotify_class_names = { "FAN_CLASS_", REST_HEX, NAMES_ITEMS(fanotify_class_items), .unknown = "FAN_CLASS_" };

static const struct name fanotify_option_items[] = {
	NAME_BIT("FAN_CLOEXEC", 0x1),
	NAME_BIT("FAN_NONBLOCK", 0x2),
	NAME_BIT("FAN_UNLIMITED_QUEUE", 0x10),
	NAME_BIT("FAN_UNLIMITED_MARKS", 0x20),
	NAME_BIT("FAN_ENABLE_AUDIT", 0x40),
	NAME_BIT("FAN_REPORT_PIDFD", 0x80),
	NAME_BIT("FAN_REPORT_TID", 0x100),
	NAME_BIT("FAN_REPORT_FID", 0x200),
	NAME_BIT("FAN_REPORT_DIR_FID", 0x400),
	NAME_BIT("FAN_REPORT_NAME", 0x800),
	NAME_BIT("FAN_REPORT_TARGET_FID", 0x1000),
	NAME_BIT("FAN_REPORT_FD_ERROR", 0x2000),
	NAME_BIT("FAN_REPORT_MNT", 0x4000),
};
const struct names fanotify_option_names = { "FAN_", REST_HEX, NAMES_ITEMS(fanotify_option_items), .unknown = "FAN_" };

static const struct name fanotify_mark_items[] = {
	NAME_BIT("FAN_MARK_ADD", 0x1),
	NAME_BIT("FAN_MARK_REMOVE", 0x2),
	NAME_BIT("FAN_MARK_FLUSH", 0x80),
	NAME_BIT("FAN_MARK_DONT_FOLLOW", 0x4),
	NAME_BIT("FAN_MARK_ONLYDIR", 0x8),
	NAME_BIT("FAN_MARK_MNTNS", 0x110),
	NAME_BIT("FAN_MARK_MOUNT", 0x10),
	NAME_BIT("FAN_MARK_FILESYSTEM", 0x100),
	NAME_BIT("FAN_MARK_IGNORED_MASK", 0x20),
	NAME_BIT("FAN_MARK_IGNORED_SURV_MODIFY", 0x40),
	NAME_BIT("FAN_MARK_IGNORE", 0x400),
	NAME_BIT("FAN_MARK_EVICTABLE", 0x200),
};
const struct names fanotify_mark_names = { "FAN_MARK_", REST_HEX, NAMES_ITEMS(fanotify_mark_items), .unknown = "FAN_MARK_" };

static const struct name fanotify_dirfd_items[] = {
	NAME_OF("AT_FDCWD", 0xffffffffffffff9c),
	NAME_OF("FAN_NOFD", 0xffffffffffffffff),
};
const struct names fanotify_dirfd_names = { "AT_FD", REST_DECIMAL, NAMES_ITEMS(fanotify_dirfd_items) };

static const struct name fanotify_items[] = {
	NAME_BIT("FAN_ACCESS", 0x1),
	NAME_BIT("FAN_MODIFY", 0x2),
	NAME_BIT("FAN_ATTRIB", 0x4),
	NAME_BIT("FAN_CLOSE_WRITE", 0x8),
	NAME_BIT("FAN_CLOSE_NOWRITE", 0x10),
	NAME_BIT("FAN_OPEN", 0x20),
	NAME_BIT("FAN_MOVED_FROM", 0x40),
	NAME_BIT("FAN_MOVED_TO", 0x80),
	NAME_BIT("FAN_CREATE", 0x100),
	NAME_BIT("FAN_DELETE", 0x200),
	NAME_BIT("FAN_DELETE_SELF", 0x400),
	NAME_BIT("FAN_MOVE_SELF", 0x800),
	NAME_BIT("FAN_OPEN_EXEC", 0x1000),
	NAME_BIT("FAN_Q_OVERFLOW", 0x4000),
	NAME_BIT("FAN_FS_ERROR", 0x8000),
	NAME_BIT("FAN_OPEN_PERM", 0x10000),
	NAME_BIT("FAN_ACCESS_PERM", 0x20000),
	NAME_BIT("FAN_OPEN_EXEC_PERM", 0x40000),
	NAME_BIT("FAN_DIR_MODIFY", 0x80000),
	NAME_BIT("FAN_PRE_ACCESS", 0x100000),
	NAME_BIT("FAN_MNT_ATTACH", 0x1000000),
	NAME_BIT("FAN_MNT_DETACH", 0x2000000),
	NAME_BIT("FAN_EVENT_ON_CHILD", 0x8000000),
	NAME_BIT("FAN_RENAME", 0x10000000),
	NAME_BIT("FAN_ONDIR", 0x40000000),
};
const struct names fanotify_names = { "FAN_", REST_HEX, NAMES_ITEMS(fanotify_items), .unknown = "FAN_" };

static const struct name mount_items[] = {
	{ "MS_MGC_VAL", 0xc0ed0000, 0xffff0000 },
	NAME_BIT("MS_RDONLY", 0x1),
	NAME_BIT("MS_NOSUID", 0x2),
	NAME_BIT("MS_NODEV", 0x4),
	NAME_BIT("MS_NOEXEC", 0x8),
	NAME_BIT("MS_SYNCHRONOUS", 0x10),
	NAME_BIT("MS_REMOUNT", 0x20),
	NAME_BIT("MS_MANDLOCK", 0x40),
	NAME_BIT("MS_DIRSYNC", 0x80),
	NAME_BIT("MS_NOSYMFOLLOW", 0x100),
	NAME_BIT("MS_NOATIME", 0x400),
	NAME_BIT("MS_NODIRATIME", 0x800),
	NAME_BIT("MS_BIND", 0x1000),
	NAME_BIT("MS_MOVE", 0x2000),
	NAME_BIT("MS_REC", 0x4000),
	NAME_BIT("MS_SILENT", 0x8000),
	NAME_BIT("MS_POSIXACL", 0x10000),
	NAME_BIT("MS_UNBINDABLE", 0x20000),
	NAME_BIT("MS_PRIVATE", 0x40000),
	NAME_BIT("MS_SLAVE", 0x80000),
	NAME_BIT("MS_SHARED", 0x100000),
	NAME_BIT("MS_RELATIME", 0x200000),
	NAME_BIT("MS_KERNMOUNT", 0x400000),
	NAME_BIT("MS_I_VERSION", 0x800000),
	NAME_BIT("MS_STRICTATIME", 0x1000000),
	NAME_BIT("MS_LAZYTIME", 0x2000000),
	NAME_BIT("MS_SUBMOUNT", 0x4000000),
	NAME_BIT("MS_NOREMOTELOCK", 0x8000000),
	NAME_BIT("MS_NOSEC", 0x10000000),
	NAME_BIT("MS_BORN", 0x20000000),
	NAME_BIT("MS_ACTIVE", 0x40000000),
	NAME_BIT("MS_NOUSER", 0x80000000),
};
const struct names mount_names = { "MS_", REST_HEX, NAMES_ITEMS(mount_items), .unknown = "MS_" };

static const struct name umount_items[] = {
	NAME_BIT("MNT_FORCE", 0x1),
	NAME_BIT("MNT_DETACH", 0x2),
	NAME_BIT("MNT_EXPIRE", 0x4),
	NAME_BIT("UMOUNT_NOFOLLOW", 0x8),
};
const struct names umount_names = { NULL, REST_HEX, NAMES_ITEMS(umount_items) };

static const struct name open_tree_items[] = {
	NAME_BIT("OPEN_TREE_CLONE", 0x1),
	NAME_BIT("OPEN_TREE_NAMESPACE", 0x2),
	NAME_BIT("OPEN_TREE_CLOEXEC", 0x80000),
	NAME_BIT("AT_SYMLINK_NOFOLLOW", 0x100),
	NAME_BIT("AT_NO_AUTOMOUNT", 0x800),
	NAME_BIT("AT_EMPTY_PATH", 0x1000),
	NAME_BIT("AT_RECURSIVE", 0x8000),
};
const struct names open_tree_names = { NULL, REST_HEX, NAMES_ITEMS(open_tree_items) };

static const struct name move_mount_items[] = {
	NAME_BIT("MOVE_MOUNT_F_SYMLINKS", 0x1),
	NAME_BIT("MOVE_MOUNT_F_AUTOMOUNTS", 0x2),
	NAME_BIT("MOVE_MOUNT_F_EMPTY_PATH", 0x4),
	NAME_BIT("MOVE_MOUNT_T_SYMLINKS", 0x10),
	NAME_BIT("MOVE_MOUNT_T_AUTOMOUNTS", 0x20),
	NAME_BIT("MOVE_MOUNT_T_EMPTY_PATH", 0x40),
	NAME_BIT("MOVE_MOUNT_SET_GROUP", 0x100),
	NAME_BIT("MOVE_MOUNT_BENEATH", 0x200),
};
const struct names move_mount_names = { "MOVE_MOUNT_", REST_HEX, NAMES_ITEMS(move_mount_items), .unknown = "MOVE_MOUNT_" };

static const struct name fsopen_items[] = {
	NAME_BIT("FSOPEN_CLOEXEC", 0x1),
};
const struct names fsopen_names = { "FSOPEN_", REST_HEX, NAMES_ITEMS(fsopen_items), .unknown = "FSOPEN_" };

static const struct name fspick_items[] = {
	NAME_BIT("FSPICK_CLOEXEC", 0x1),
	NAME_BIT("FSPICK_SYMLINK_NOFOLLOW", 0x2),
	NAME_BIT("FSPICK_NO_AUTOMOUNT", 0x4),
	NAME_BIT("FSPICK_EMPTY_PATH", 0x8),
};
const struct names fspick_names = { "FSPICK_", REST_HEX, NAMES_ITEMS(fspick_items), .unknown = "FSPICK_" };

static const struct name fsmount_items[] = {
	NAME_BIT("FSMOUNT_CLOEXEC", 0x1),
	NAME_BIT("FSMOUNT_NAMESPACE", 0x2),
};
const struct names fsmount_names = { "FSMOUNT_", REST_HEX, NAMES_ITEMS(fsmount_items), .unknown = "FSMOUNT_" };

static const struct name fsconfig_items[] = {
	NAME_OF("FSCONFIG_SET_FLAG", 0x0),
	NAME_OF("FSCONFIG_SET_STRING", 0x1),
	NAME_OF("FSCONFIG_SET_BINARY", 0x2),
	NAME_OF("FSCONFIG_SET_PATH", 0x3),
	NAME_OF("FSCONFIG_SET_PATH_EMPTY", 0x4),
	NAME_OF("FSCONFIG_SET_FD", 0x5),
	NAME_OF("FSCONFIG_CMD_CREATE", 0x6),
	NAME_OF("FSCONFIG_CMD_RECONFIGURE", 0x7),
	NAME_OF("FSCONFIG_CMD_CREATE_EXCL", 0x8),
};
const struct names fsconfig_names = { "FSCONFIG_", REST_HEX, NAMES_ITEMS(fsconfig_items), .unknown = "FSCONFIG_" };

static const struct name mount_attribute_items[] = {
	NAME_BIT("MOUNT_ATTR_RDONLY", 0x1),
	NAME_BIT("MOUNT_ATTR_NOSUID", 0x2),
	NAME_BIT("MOUNT_ATTR_NODEV", 0x4),
	NAME_BIT("MOUNT_ATTR_NOEXEC", 0x8),
	NAME_BIT("MOUNT_ATTR_NOATIME", 0x10),
	NAME_BIT("MOUNT_ATTR_STRICTATIME", 0x20),
	NAME_BIT("MOUNT_ATTR_NODIRATIME", 0x80),
	NAME_BIT("MOUNT_ATTR_IDMAP", 0x100000),
	NAME_BIT("MOUNT_ATTR_NOSYMFOLLOW", 0x200000),
};
const struct names mount_attribute_names = { "MOUNT_ATTR_", REST_HEX, NAMES_ITEMS(mount_attribute_items), .unknown = "MOUNT_ATTR_" };

static const struct name mount_new_items[] = {
	NAME_BIT("MOUNT_ATTR_RDONLY", 0x1),
	NAME_BIT("MOUNT_ATTR_NOSUID", 0x2),
	NAME_BIT("MOUNT_ATTR_NODEV", 0x4),
	NAME_BIT("MOUNT_ATTR_NOEXEC", 0x8),
	NAME_BIT("MOUNT_ATTR__ATIME", 0x70),
	NAME_BIT("MOUNT_ATTR_NOATIME", 0x10),
	NAME_BIT("MOUNT_ATTR_STRICTATIME", 0x20),
	NAME_BIT("MOUNT_ATTR_NODIRATIME", 0x80),
	NAME_BIT("MOUNT_ATTR_NOSYMFOLLOW", 0x200000),
};
const struct names mount_new_names = { "MOUNT_ATTR_", REST_HEX, NAMES_ITEMS(mount_new_items), .unknown = "MOUNT_ATTR_" };

static const struct name mount_id_items[] = {
	NAME_OF("LSMT_ROOT", 0xffffffffffffffff),
};
const struct names mount_id_names = { "LSMT_", REST_DECIMAL, NAMES_ITEMS(mount_id_items) };

static const struct name statmount_items[] = {
	NAME_BIT("STATMOUNT_SB_BASIC", 0x1),
	NAME_BIT("STATMOUNT_MNT_BASIC", 0x2),
	NAME_BIT("STATMOUNT_PROPAGATE_FROM", 0x4),
	NAME_BIT("STATMOUNT_MNT_ROOT", 0x8),
	NAME_BIT("STATMOUNT_MNT_POINT", 0x10),
	NAME_BIT("STATMOUNT_FS_TYPE", 0x20),
	NAME_BIT("STATMOUNT_MNT_NS_ID", 0x40),
	NAME_BIT("STATMOUNT_MNT_OPTS", 0x80),
	NAME_BIT("STATMOUNT_FS_SUBTYPE", 0x100),
	NAME_BIT("STATMOUNT_SB_SOURCE", 0x200),
	NAME_BIT("STATMOUNT_OPT_ARRAY", 0x400),
	NAME_BIT("STATMOUNT_OPT_SEC_ARRAY", 0x800),
	NAME_BIT("STATMOUNT_SUPPORTED_MASK", 0x1000),
	NAME_BIT("STATMOUNT_MNT_UIDMAP", 0x2000),
	NAME_BIT("STATMOUNT_MNT_GIDMAP", 0x4000),
};
const struct names statmount_names = { "STATMOUNT_", REST_HEX, NAMES_ITEMS(statmount_items), .unknown = "STATMOUNT_" };

static const struct name statmount_flag_items[] = {
	NAME_BIT("STATMOUNT_BY_FD", 0x1),
};
const struct names statmount_flag_names = { "STATMOUNT_", REST_HEX, NAMES_ITEMS(statmount_flag_items), .unknown = "STATMOUNT_" };

static const struct name listmount_items[] = {
	NAME_BIT("LISTMOUNT_REVERSE", 0x1),
};
const struct names listmount_names = { "LISTMOUNT_", REST_HEX, NAMES_ITEMS(listmount_items), .unknown = "LISTMOUNT_" };

static const struct name quota_items[] = {
	NAME_OF("Q_SYNC", 0x800001),
	NAME_OF("Q_QUOTAON", 0x800002),
	NAME_OF("Q_QUOTAOFF", 0x800003),
	NAME_OF("Q_GETFMT", 0x800004),
	NAME_OF("Q_GETINFO", 0x800005),
	NAME_OF("Q_SETINFO", 0x800006),
	NAME_OF("Q_GETQUOTA", 0x800007),
	NAME_OF("Q_SETQUOTA", 0x800008),
	NAME_OF("Q_GETNEXTQUOTA", 0x800009),
	NAME_OF("Q_XQUOTAON", 0x5801),
	NAME_OF("Q_XQUOTAOFF", 0x5802),
	NAME_OF("Q_XGETQUOTA", 0x5803),
	NAME_OF("Q_XSETQLIM", 0x5804),
	NAME_OF("Q_XGETQSTAT", 0x5805),
	NAME_OF("Q_XQUOTARM", 0x5806),
	NAME_OF("Q_XQUOTASYNC", 0x5807),
	NAME_OF("Q_XGETQSTATV", 0x5808),
	NAME_OF("Q_XGETNEXTQUOTA", 0x5809),
};
const struct names quota_names = { "Q_", REST_HEX, NAMES_ITEMS(quota_items), .unknown = "Q_" };

static const struct name quota_type_items[] = {
	NAME_OF("USRQUOTA", 0x0),
	NAME_OF("GRPQUOTA", 0x1),
	NAME_OF("PRJQUOTA", 0x2),
};
const struct names quota_type_names = { NULL, REST_HEX, NAMES_ITEMS(quota_type_items), .unknown = "???QUOTA" };

static const struct name quota_format_items[] = {
	NAME_OF("QFMT_VFS_OLD", 0x1),
	NAME_OF("QFMT_VFS_V0", 0x2),
	NAME_OF("QFMT_OCFS2", 0x3),
	NAME_OF("QFMT_VFS_V1", 0x4),
	NAME_OF("QFMT_SHMEM", 0x5),
};
const struct names quota_format_names = { "QFMT_", REST_HEX, NAMES_ITEMS(quota_format_items), .unknown = "QFMT_" };

static const struct name quota_valid_items[] = {
	NAME_BIT("QIF_BLIMITS", 0x1),
	NAME_BIT("QIF_SPACE", 0x2),
	NAME_BIT("QIF_ILIMITS", 0x4),
	NAME_BIT("QIF_INODES", 0x8),
	NAME_BIT("QIF_BTIME", 0x10),
	NAME_BIT("QIF_ITIME", 0x20),
};
const struct names quota_valid_names = { "QIF_", REST_HEX, NAMES_ITEMS(quota_valid_items), .unknown = "QIF_" };

static const struct name quota_info_items[] = {
	NAME_BIT("DQF_ROOT_SQUASH", 0x1),
	NAME_BIT("DQF_SYS_FILE", 0x10000),
};
const struct names quota_info_names = { "DQF_", REST_HEX, NAMES_ITEMS(quota_info_items), .unknown = "DQF_" };

static const struct name quota_info_valid_items[] = {
	NAME_BIT("IIF_BGRACE", 0x1),
	NAME_BIT("IIF_IGRACE", 0x2),
	NAME_BIT("IIF_FLAGS", 0x4),
};
const struct names quota_info_valid_names = { "IIF_", REST_HEX, NAMES_ITEMS(quota_info_valid_items), .unknown = "IIF_" };

static const struct name xfs_quota_items[] = {
	NAME_BIT("FS_QUOTA_UDQ_ACCT", 0x1),
	NAME_BIT("FS_QUOTA_UDQ_ENFD", 0x2),
	NAME_BIT("FS_QUOTA_GDQ_ACCT", 0x4),
	NAME_BIT("FS_QUOTA_GDQ_ENFD", 0x8),
	NAME_BIT("FS_QUOTA_PDQ_ACCT", 0x10),
	NAME_BIT("FS_QUOTA_PDQ_ENFD", 0x20),
};
const struct names xfs_quota_names = { "FS_QUOTA_", REST_HEX, NAMES_ITEMS(xfs_quota_items), .unknown = "FS_QUOTA_" };

static const struct name xfs_quota_kind_items[] = {
	NAME_BIT("FS_USER_QUOTA", 0x1),
	NAME_BIT("FS_PROJ_QUOTA", 0x2),
	NAME_BIT("FS_GROUP_QUOTA", 0x4),
};
const struct names xfs_quota_kind_names = { NULL, REST_HEX, NAMES_ITEMS(xfs_quota_kind_items) };

static const struct name swap_items[] = {
	NAME_BIT("SWAP_FLAG_PREFER", 0x8000),
	NAME_BIT("SWAP_FLAG_DISCARD", 0x10000),
	NAME_BIT("SWAP_FLAG_DISCARD_ONCE", 0x20000),
	NAME_BIT("SWAP_FLAG_DISCARD_PAGES", 0x40000),
};
const struct names swap_names = { "SWAP_FLAG_", REST_HEX, NAMES_ITEMS(swap_items), .unknown = "SWAP_FLAG_" };

static const struct name ioctl_items[] = {
	NAME_OF("TCGETS", 0x5401),
	NAME_OF("TCSETS", 0x5402),
	NAME_OF("TCSETSW", 0x5403),
	NAME_OF("TCSETSF", 0x5404),
	NAME_OF("TCGETS2", 0x802c542a),
	NAME_OF("TCSETS2", 0x402c542b),
	NAME_OF("TCSETSW2", 0x402c542c),
	NAME_OF("TCSETSF2", 0x402c542d),
	NAME_OF("TCGETA", 0x5405),
	NAME_OF("TCSETA", 0x5406),
	NAME_OF("TCSETAW", 0x5407),
	NAME_OF("TCSETAF", 0x5408),
	NAME_OF("TCSBRK", 0x5409),
	NAME_OF("TCSBRKP", 0x5425),
	NAME_OF("TCXONC", 0x540a),
	NAME_OF("TCFLSH", 0x540b),
	NAME_OF("FIONREAD", 0x541b),
	NAME_OF("FIONBIO", 0x5421),
	NAME_OF("FIOCLEX", 0x5451),
	NAME_OF("FIONCLEX", 0x5450),
	NAME_OF("FIOASYNC", 0x5452),
	NAME_OF("FIOQSIZE", 0x5460),
	NAME_OF("TIOCEXCL", 0x540c),
	NAME_OF("TIOCNXCL", 0x540d),
	NAME_OF("TIOCSCTTY", 0x540e),
	NAME_OF("TIOCGPGRP", 0x540f),
	NAME_OF("TIOCSPGRP", 0x5410),
	NAME_OF("TIOCOUTQ", 0x5411),
	NAME_OF("TIOCSTI", 0x5412),
	NAME_OF("TIOCGWINSZ", 0x5413),
	NAME_OF("TIOCSWINSZ", 0x5414),
	NAME_OF("TIOCMGET", 0x5415),
	NAME_OF("TIOCMBIS", 0x5416),
	NAME_OF("TIOCMBIC", 0x5417),
	NAME_OF("TIOCMSET", 0x5418),
	NAME_OF("TIOCGSOFTCAR", 0x5419),
	NAME_OF("TIOCSSOFTCAR", 0x541a),
	NAME_OF("TIOCLINUX", 0x541c),
	NAME_OF("TIOCCONS", 0x541d),
	NAME_OF("TIOCGSERIAL", 0x541e),
	NAME_OF("TIOCSSERIAL", 0x541f),
	NAME_OF("TIOCPKT", 0x5420),
	NAME_OF("TIOCNOTTY", 0x5422),
	NAME_OF("TIOCSETD", 0x5423),
	NAME_OF("TIOCGETD", 0x5424),
	NAME_OF("TIOCSBRK", 0x5427),
	NAME_OF("TIOCCBRK", 0x5428),
	NAME_OF("TIOCGSID", 0x5429),
	NAME_OF("TIOCGRS485", 0x542e),
	NAME_OF("TIOCSRS485", 0x542f),
	NAME_OF("TIOCGPTN", 0x80045430),
	NAME_OF("TIOCSPTLCK", 0x40045431),
	NAME_OF("TIOCGDEV", 0x80045432),
	NAME_OF("TIOCSIG", 0x40045436),
	NAME_OF("TIOCVHANGUP", 0x5437),
	NAME_OF("TIOCGPKT", 0x80045438),
	NAME_OF("TIOCGPTLCK", 0x80045439),
	NAME_OF("TIOCGEXCL", 0x80045440),
	NAME_OF("TIOCGPTPEER", 0x5441),
	NAME_OF("TIOCGISO7816", 0x80285442),
	NAME_OF("TIOCSISO7816", 0xc0285443),
	NAME_OF("TIOCSERCONFIG", 0x5453),
	NAME_OF("TIOCSERGWILD", 0x5454),
	NAME_OF("TIOCSERSWILD", 0x5455),
	NAME_OF("TIOCGLCKTRMIOS", 0x5456),
	NAME_OF("TIOCSLCKTRMIOS", 0x5457),
	NAME_OF("TIOCSERGSTRUCT", 0x5458),
	NAME_OF("TIOCSERGETLSR", 0x5459),
	NAME_OF("TIOCSERGETMULTI", 0x545a),
	NAME_OF("TIOCSERSETMULTI", 0x545b),
	NAME_OF("TIOCMIWAIT", 0x545c),
	NAME_OF("TIOCGICOUNT", 0x545d),
	NAME_OF("FICLONE", 0x40049409),
	NAME_OF("FICLONERANGE", 0x4020940d),
	NAME_OF("FIDEDUPERANGE", 0xc0189436),
	NAME_OF("FIBMAP", 0x1),
	NAME_OF("FIGETBSZ", 0x2),
	NAME_OF("FIFREEZE", 0xc0045877),
	NAME_OF("FITHAW", 0xc0045878),
	NAME_OF("FITRIM", 0xc0185879),
	NAME_OF("FS_IOC_GETFLAGS", 0x80086601),
	NAME_OF("FS_IOC_SETFLAGS", 0x40086602),
	NAME_OF("FS_IOC_GETVERSION", 0x80087601),
	NAME_OF("FS_IOC_FIEMAP", 0xc020660b),
	NAME_OF("FS_IOC_FSGETXATTR", 0x801c581f),
	NAME_OF("FS_IOC_FSSETXATTR", 0x401c5820),
	NAME_OF("FS_IOC_GETFSLABEL", 0x81009431),
	NAME_OF("FS_IOC32_GETFLAGS", 0x80046601),
	NAME_OF("FS_IOC32_SETFLAGS", 0x40046602),
	NAME_OF("BLKROSET", 0x125d),
	NAME_OF("BLKROGET", 0x125e),
	NAME_OF("BLKRRPART", 0x125f),
	NAME_OF("BLKGETSIZE", 0x1260),
	NAME_OF("BLKFLSBUF", 0x1261),
	NAME_OF("BLKRAGET", 0x1263),
	NAME_OF("BLKRASET", 0x1262),
	NAME_OF("BLKSSZGET", 0x1268),
	NAME_OF("BLKBSZGET", 0x80081270),
	NAME_OF("BLKGETSIZE64", 0x80081272),
	NAME_OF("BLKDISCARD", 0x1277),
	NAME_OF("BLKIOMIN", 0x1278),
	NAME_OF("BLKIOOPT", 0x1279),
	NAME_OF("BLKALIGNOFF", 0x127a),
	NAME_OF("BLKPBSZGET", 0x127b),
	NAME_OF("BLKZEROOUT", 0x127f),
	NAME_OF("BLKROTATIONAL", 0x127e),
	NAME_OF("BLKGETDISKSEQ", 0x80081280),
	NAME_OF("SIOCGIFNAME", 0x8910),
	NAME_OF("SIOCGIFCONF", 0x8912),
	NAME_OF("SIOCGIFFLAGS", 0x8913),
	NAME_OF("SIOCGIFADDR", 0x8915),
	NAME_OF("SIOCGIFDSTADDR", 0x8917),
	NAME_OF("SIOCGIFBRDADDR", 0x8919),
	NAME_OF("SIOCGIFNETMASK", 0x891b),
	NAME_OF("SIOCGIFMETRIC", 0x891d),
	NAME_OF("SIOCGIFMEM", 0x891f),
	NAME_OF("SIOCGIFMTU", 0x8921),
	NAME_OF("SIOCGIFENCAP", 0x8925),
	NAME_OF("SIOCGIFHWADDR", 0x8927),
	NAME_OF("SIOCGIFSLAVE", 0x8929),
	NAME_OF("SIOCGIFINDEX", 0x8933),
	NAME_OF("SIOCGIFPFLAGS", 0x8935),
	NAME_OF("SIOCGIFCOUNT", 0x8938),
	NAME_OF("SIOCGIFBR", 0x8940),
	NAME_OF("SIOCGIFTXQLEN", 0x8942),
	NAME_OF("SIOCGIFMAP", 0x8970),
	NAME_OF("SIOCGIFVLAN", 0x8982),
	NAME_OF("SIOCSIFLINK", 0x8911),
	NAME_OF("SIOCSIFFLAGS", 0x8914),
	NAME_OF("SIOCSIFADDR", 0x8916),
	NAME_OF("SIOCSIFDSTADDR", 0x8918),
	NAME_OF("SIOCSIFBRDADDR", 0x891a),
	NAME_OF("SIOCSIFNETMASK", 0x891c),
	NAME_OF("SIOCSIFMETRIC", 0x891e),
	NAME_OF("SIOCSIFMEM", 0x8920),
	NAME_OF("SIOCSIFMTU", 0x8922),
	NAME_OF("SIOCSIFNAME", 0x8923),
	NAME_OF("SIOCSIFHWADDR", 0x8924),
	NAME_OF("SIOCSIFENCAP", 0x8926),
	NAME_OF("SIOCSIFSLAVE", 0x8930),
	NAME_OF("SIOCSIFPFLAGS", 0x8934),
	NAME_OF("SIOCSIFHWBROADCAST", 0x8937),
	NAME_OF("SIOCSIFBR", 0x8941),
	NAME_OF("SIOCSIFTXQLEN", 0x8943),
	NAME_OF("SIOCSIFMAP", 0x8971),
	NAME_OF("SIOCSIFVLAN", 0x8983),
	NAME_OF("SIOCADDRT", 0x890b),
	NAME_OF("SIOCDELRT", 0x890c),
	NAME_OF("SIOCETHTOOL", 0x8946),
	NAME_OF("SIOCATMARK", 0x8905),
	NAME_OF("SIOCOUTQNSD", 0x894b),
	NAME_OF("LOOP_SET_FD", 0x4c00),
	NAME_OF("LOOP_SET_STATUS", 0x4c02),
	NAME_OF("LOOP_SET_STATUS64", 0x4c04),
	NAME_OF("LOOP_SET_CAPACITY", 0x4c07),
	NAME_OF("LOOP_SET_DIRECT_IO", 0x4c08),
	NAME_OF("LOOP_SET_BLOCK_SIZE", 0x4c09),
	NAME_OF("LOOP_GET_STATUS", 0x4c03),
	NAME_OF("LOOP_GET_STATUS64", 0x4c05),
	NAME_OF("LOOP_CLR_FD", 0x4c01),
	NAME_OF("LOOP_CONFIGURE", 0x4c0a),
	NAME_OF("LOOP_CTL_ADD", 0x4c80),
	NAME_OF("LOOP_CTL_REMOVE", 0x4c81),
	NAME_OF("LOOP_CTL_GET_FREE", 0x4c82),
	NAME_OF("RNDGETENTCNT", 0x80045200),
	NAME_OF("RNDADDENTROPY", 0x40085203),
	NAME_OF("NS_GET_USERNS", 0xb701),
	NAME_OF("NS_GET_PARENT", 0xb702),
	NAME_OF("NS_GET_NSTYPE", 0xb703),
	NAME_OF("NS_GET_OWNER_UID", 0xb704),
	NAME_OF("NS_GET_PID_FROM_PIDNS", 0x8004b706),
	NAME_OF("NS_GET_TGID_FROM_PIDNS", 0x8004b707),
	NAME_OF("NS_GET_PID_IN_PIDNS", 0x8004b708),
	NAME_OF("NS_GET_TGID_IN_PIDNS", 0x8004b709),
	NAME_OF("NS_GET_MNTNS_ID", 0x8008b705),
	NAME_OF("NS_GET_ID", 0x8008b70d),
	NAME_OF("TUNSETIFF", 0x400454ca),
	NAME_OF("TUNGETIFF", 0x800454d2),
	NAME_OF("TUNSETPERSIST", 0x400454cb),
	NAME_OF("PERF_EVENT_IOC_ENABLE", 0x2400),
	NAME_OF("PERF_EVENT_IOC_DISABLE", 0x2401),
	NAME_OF("PERF_EVENT_IOC_REFRESH", 0x2402),
	NAME_OF("PERF_EVENT_IOC_RESET", 0x2403),
	NAME_OF("PERF_EVENT_IOC_PERIOD", 0x40082404),
	NAME_OF("PERF_EVENT_IOC_SET_OUTPUT", 0x2405),
	NAME_OF("PERF_EVENT_IOC_SET_FILTER", 0x40082406),
	NAME_OF("PERF_EVENT_IOC_ID", 0x80082407),
	NAME_OF("PERF_EVENT_IOC_SET_BPF", 0x40042408),
	NAME_OF("PERF_EVENT_IOC_PAUSE_OUTPUT", 0x40042409),
	NAME_OF("PERF_EVENT_IOC_QUERY_BPF", 0xc008240a),
	NAME_OF("PERF_EVENT_IOC_MODIFY_ATTRIBUTES", 0x4008240b),
	NAME_OF("UFFDIO_API", 0xc018aa3f),
	NAME_OF("UFFDIO_REGISTER", 0xc020aa00),
	NAME_OF("UFFDIO_UNREGISTER", 0x8010aa01),
	NAME_OF("UFFDIO_WAKE", 0x8010aa02),
	NAME_OF("UFFDIO_COPY", 0xc028aa03),
	NAME_OF("UFFDIO_ZEROPAGE", 0xc020aa04),
	NAME_OF("UFFDIO_WRITEPROTECT", 0xc018aa06),
	NAME_OF("UFFDIO_CONTINUE", 0xc020aa07),
	NAME_OF("SECCOMP_IOCTL_NOTIF_RECV", 0xc0502100),
	NAME_OF("SECCOMP_IOCTL_NOTIF_SEND", 0xc0182101),
	NAME_OF("SECCOMP_IOCTL_NOTIF_ID_VALID", 0x40082102),
	NAME_OF("SECCOMP_IOCTL_NOTIF_ADDFD", 0x40182103),
	NAME_OF("RTC_RD_TIME", 0x80247009),
	NAME_OF("RTC_SET_TIME", 0x4024700a),
};
const struct names ioctl_names = { NULL, REST_HEX, NAMES_ITEMS(ioctl_items) };

static const struct name tty_input_items[] = {
	NAME_BIT("IGNBRK", 0x1),
	NAME_BIT("BRKINT", 0x2),
	NAME_BIT("IGNPAR", 0x4),
	NAME_BIT("PARMRK", 0x8),
	NAME_BIT("INPCK", 0x10),
	NAME_BIT("ISTRIP", 0x20),
	NAME_BIT("INLCR", 0x40),
	NAME_BIT("IGNCR", 0x80),
	NAME_BIT("ICRNL", 0x100),
	NAME_BIT("IUCLC", 0x200),
	NAME_BIT("IXON", 0x400),
	NAME_BIT("IXANY", 0x800),
	NAME_BIT("IXOFF", 0x1000),
	NAME_BIT("IMAXBEL", 0x2000),
	NAME_BIT("IUTF8", 0x4000),
};
const struct names tty_input_names = { NULL, REST_HEX, NAMES_ITEMS(tty_input_items) };

static const struct name tty_output_items[] = {
	{ "NL0", 0x0, 0x100 },
	NAME_BIT("NL1", 0x100),
	{ "CR0", 0x0, 0x600 },
	{ "CR1", 0x200, 0x600 },
	{ "CR2", 0x400, 0x600 },
	NAME_BIT("CR3", 0x600),
	{ "TAB0", 0x0, 0x1800 },
	{ "TAB1", 0x800, 0x1800 },
	{ "TAB2", 0x1000, 0x1800 },
	NAME_BIT("XTABS", 0x1800),
	{ "BS0", 0x0, 0x2000 },
	NAME_BIT("BS1", 0x2000),
	{ "VT0", 0x0, 0x4000 },
	NAME_BIT("VT1", 0x4000),
	{ "FF0", 0x0, 0x8000 },
	NAME_BIT("FF1", 0x8000),
	NAME_BIT("OPOST", 0x1),
	NAME_BIT("OLCUC", 0x2),
	NAME_BIT("ONLCR", 0x4),
	NAME_BIT("OCRNL", 0x8),
	NAME_BIT("ONOCR", 0x10),
	NAME_BIT("ONLRET", 0x20),
	NAME_BIT("OFILL", 0x40),
	NAME_BIT("OFDEL", 0x80),
};
const struct names tty_output_names = { NULL, REST_HEX, NAMES_ITEMS(tty_output_items) };

static const struct name tty_control_items[] = {
	{ "B0", 0x0, 0x100f },
	{ "B50", 0x1, 0x100f },
	{ "B75", 0x2, 0x100f },
	{ "B110", 0x3, 0x100f },
	{ "B134", 0x4, 0x100f },
	{ "B150", 0x5, 0x100f },
	{ "B200", 0x6, 0x100f },
	{ "B300", 0x7, 0x100f },
	{ "B600", 0x8, 0x100f },
	{ "B1200", 0x9, 0x100f },
	{ "B1800", 0xa, 0x100f },
	{ "B2400", 0xb, 0x100f },
	{ "B4800", 0xc, 0x100f },
	{ "B9600", 0xd, 0x100f },
	{ "B19200", 0xe, 0x100f },
	{ "B38400", 0xf, 0x100f },
	{ "B57600", 0x1001, 0x100f },
	{ "B115200", 0x1002, 0x100f },
	{ "B230400", 0x1003, 0x100f },
	{ "B460800", 0x1004, 0x100f },
	{ "B500000", 0x1005, 0x100f },
	{ "B576000", 0x1006, 0x100f },
	{ "B921600", 0x1007, 0x100f },
	{ "B1000000", 0x1008, 0x100f },
	{ "B1152000", 0x1009, 0x100f },
	{ "B1500000", 0x100a, 0x100f },
	{ "B2000000", 0x100b, 0x100f },
	{ "B2500000", 0x100c, 0x100f },
	{ "B3000000", 0x100d, 0x100f },
	{ "B3500000", 0x100e, 0x100f },
	NAME_BIT("B4000000", 0x100f),
	{ "BOTHER", 0x1000, 0x100f },
	{ "CS5", 0x0, 0x30 },
	{ "CS6", 0x10, 0x30 },
	{ "CS7", 0x20, 0x30 },
	NAME_BIT("CS8", 0x30),
	NAME_BIT("CSTOPB", 0x40),
	NAME_BIT("CREAD", 0x80),
	NAME_BIT("PARENB", 0x100),
	NAME_BIT("PARODD", 0x200),
	NAME_BIT("HUPCL", 0x400),
	NAME_BIT("CLOCAL", 0x800),
	NAME_BIT("CMSPAR", 0x40000000),
	NAME_BIT("CRTSCTS", 0x80000000),
};
const struct names tty_control_names = { NULL, REST_HEX, NAMES_ITEMS(tty_control_items) };

static const struct name tty_local_items[] = {
	NAME_BIT("ISIG", 0x1),
	NAME_BIT("ICANON", 0x2),
	NAME_BIT("XCASE", 0x4),
	NAME_BIT("ECHO", 0x8),
	NAME_BIT("ECHOE", 0x10),
	NAME_BIT("ECHOK", 0x20),
	NAME_BIT("ECHONL", 0x40),
	NAME_BIT("NOFLSH", 0x80),
	NAME_BIT("IEXTEN", 0x8000),
	NAME_BIT("ECHOCTL", 0x200),
	NAME_BIT("ECHOPRT", 0x400),
	NAME_BIT("ECHOKE", 0x800),
	NAME_BIT("FLUSHO", 0x1000),
	NAME_BIT("PENDIN", 0x4000),
	NAME_BIT("TOSTOP", 0x100),
	NAME_BIT("EXTPROC", 0x10000),
};
const struct names tty_local_names = { NULL, REST_HEX, NAMES_ITEMS(tty_local_items) };

static const struct name tty_flush_items[] = {
	NAME_OF("TCIFLUSH", 0x0),
	NAME_OF("TCOFLUSH", 0x1),
	NAME_OF("TCIOFLUSH", 0x2),
};
const struct names tty_flush_names = { NULL, REST_HEX, NAMES_ITEMS(tty_flush_items) };

static const struct name tty_flow_items[] = {
	NAME_OF("TCOOFF", 0x0),
	NAME_OF("TCOON", 0x1),
	NAME_OF("TCIOFF", 0x2),
	NAME_OF("TCION", 0x3),
};
const struct names tty_flow_names = { NULL, REST_HEX, NAMES_ITEMS(tty_flow_items) };

static const struct name modem_items[] = {
	NAME_BIT("TIOCM_LE", 0x1),
	NAME_BIT("TIOCM_DTR", 0x2),
	NAME_BIT("TIOCM_RTS", 0x4),
	NAME_BIT("TIOCM_ST", 0x8),
	NAME_BIT("TIOCM_SR", 0x10),
	NAME_BIT("TIOCM_CTS", 0x20),
	NAME_BIT("TIOCM_CAR", 0x40),
	NAME_BIT("TIOCM_RNG", 0x80),
	NAME_BIT("TIOCM_DSR", 0x100),
	NAME_BIT("TIOCM_OUT1", 0x2000),
	NAME_BIT("TIOCM_OUT2", 0x4000),
	NAME_BIT("TIOCM_LOOP", 0x8000),
};
const struct names modem_names = { "TIOCM_", REST_HEX, NAMES_ITEMS(modem_items), .unknown = "TIOCM_" };

static const struct name inode_items[] = {
	NAME_BIT("FS_SECRM_FL", 0x1),
	NAME_BIT("FS_UNRM_FL", 0x2),
	NAME_BIT("FS_COMPR_FL", 0x4),
	NAME_BIT("FS_SYNC_FL", 0x8),
	NAME_BIT("FS_IMMUTABLE_FL", 0x10),
	NAME_BIT("FS_APPEND_FL", 0x20),
	NAME_BIT("FS_NODUMP_FL", 0x40),
	NAME_BIT("FS_NOATIME_FL", 0x80),
	NAME_BIT("FS_DIRTY_FL", 0x100),
	NAME_BIT("FS_COMPRBLK_FL", 0x200),
	NAME_BIT("FS_NOCOMP_FL", 0x400),
	NAME_BIT("FS_ENCRYPT_FL", 0x800),
	NAME_BIT("FS_INDEX_FL", 0x1000),
	NAME_BIT("FS_IMAGIC_FL", 0x2000),
	NAME_BIT("FS_JOURNAL_DATA_FL", 0x4000),
	NAME_BIT("FS_NOTAIL_FL", 0x8000),
	NAME_BIT("FS_DIRSYNC_FL", 0x10000),
	NAME_BIT("FS_TOPDIR_FL", 0x20000),
	NAME_BIT("FS_HUGE_FILE_FL", 0x40000),
	NAME_BIT("FS_EXTENT_FL", 0x80000),
	NAME_BIT("FS_VERITY_FL", 0x100000),
	NAME_BIT("FS_EA_INODE_FL", 0x200000),
	NAME_BIT("FS_EOFBLOCKS_FL", 0x400000),
	NAME_BIT("FS_NOCOW_FL", 0x800000),
	NAME_BIT("FS_DAX_FL", 0x2000000),
	NAME_BIT("FS_INLINE_DATA_FL", 0x10000000),
	NAME_BIT("FS_PROJINHERIT_FL", 0x20000000),
	NAME_BIT("FS_CASEFOLD_FL", 0x40000000),
	NAME_BIT("FS_RESERVED_FL", 0x80000000),
};
const struct names inode_names = { "FS_", REST_HEX, NAMES_ITEMS(inode_items), .unknown = "FS_" };

static const struct name interface_items[] = {
	NAME_BIT("IFF_UP", 0x1),
	NAME_BIT("IFF_BROADCAST", 0x2),
	NAME_BIT("IFF_DEBUG", 0x4),
	NAME_BIT("IFF_LOOPBACK", 0x8),
	NAME_BIT("IFF_POINTOPOINT", 0x10),
	NAME_BIT("IFF_NOTRAILERS", 0x20),
	NAME_BIT("IFF_RUNNING", 0x40),
	NAME_BIT("IFF_NOARP", 0x80),
	NAME_BIT("IFF_PROMISC", 0x100),
	NAME_BIT("IFF_ALLMULTI", 0x200),
	NAME_BIT("IFF_MASTER", 0x400),
	NAME_BIT("IFF_SLAVE", 0x800),
	NAME_BIT("IFF_MULTICAST", 0x1000),
	NAME_BIT("IFF_PORTSEL", 0x2000),
	NAME_BIT("IFF_AUTOMEDIA", 0x4000),
	NAME_BIT("IFF_DYNAMIC", 0x8000),
};
const struct names interface_names = { "IFF_", REST_HEX, NAMES_ITEMS(interface_items), .unknown = "IFF_" };

static const struct name prot_items[] = {
	NAME_OF("PROT_NONE", 0x0),
	NAME_BIT("PROT_READ", 0x1),
	NAME_BIT("PROT_WRITE", 0x2),
	NAME_BIT("PROT_EXEC", 0x4),
	NAME_BIT("PROT_SEM", 0x8),
	NAME_BIT("PROT_GROWSDOWN", 0x1000000),
	NAME_BIT("PROT_GROWSUP", 0x2000000),
	NAME_BIT("PROT_BTI", 0x10),
	NAME_BIT("PROT_MTE", 0x20),
};
const struct names prot_names = { "PROT_", REST_HEX, NAMES_ITEMS(prot_items), .unknown = "PROT_" };

static const struct name map_items[] = {
	{ "MAP_SHARED", 0x1, 0xf },
	{ "MAP_PRIVATE", 0x2, 0xf },
	{ "MAP_SHARED_VALIDATE", 0x3, 0xf },
	{ "MAP_DROPPABLE", 0x8, 0xf },
	NAME_BIT("MAP_FIXED", 0x10),
	NAME_BIT("MAP_ANONYMOUS", 0x20),
	NAME_BIT("MAP_NORESERVE", 0x4000),
	NAME_BIT("MAP_POPULATE", 0x8000),
	NAME_BIT("MAP_NONBLOCK", 0x10000),
	NAME_BIT("MAP_GROWSDOWN", 0x100),
	NAME_BIT("MAP_DENYWRITE", 0x800),
	NAME_BIT("MAP_EXECUTABLE", 0x1000),
	NAME_BIT("MAP_LOCKED", 0x2000),
	NAME_BIT("MAP_STACK", 0x20000),
	NAME_BIT("MAP_HUGETLB", 0x40000),
	NAME_BIT("MAP_SYNC", 0x80000),
	NAME_BIT("MAP_FIXED_NOREPLACE", 0x100000),
};
const struct names map_names = { "MAP_", REST_HEX, NAMES_ITEMS(map_items), .unknown = "MAP_" };

static const struct name map_type_items[] = {
	NAME_OF("MAP_FILE", 0x0),
	NAME_OF("MAP_SHARED", 0x1),
	NAME_OF("MAP_PRIVATE", 0x2),
	NAME_OF("MAP_SHARED_VALIDATE", 0x3),
	NAME_OF("MAP_DROPPABLE", 0x8),
};
const struct names map_type_names = { "MAP_", REST_HEX, NAMES_ITEMS(map_type_items), .unknown = "MAP_" };

static const struct name mremap_items[] = {
	NAME_BIT("MREMAP_MAYMOVE", 0x1),
	NAME_BIT("MREMAP_FIXED", 0x2),
	NAME_BIT("MREMAP_DONTUNMAP", 0x4),
};
const struct names mremap_names = { "MREMAP_", REST_HEX, NAMES_ITEMS(mremap_items), .unknown = "MREMAP_" };

static const struct name madvise_items[] = {
	NAME_OF("MADV_NORMAL", 0x0),
	NAME_OF("MADV_RANDOM", 0x1),
	NAME_OF("MADV_SEQUENTIAL", 0x2),
	NAME_OF("MADV_WILLNEED", 0x3),
	NAME_OF("MADV_DONTNEED", 0x4),
	NAME_OF("MADV_FREE", 0x8),
	NAME_OF("MADV_REMOVE", 0x9),
	NAME_OF("MADV_DONTFORK", 0xa),
	NAME_OF("MADV_DOFORK", 0xb),
	NAME_OF("MADV_HWPOISON", 0x64),
	NAME_OF("MADV_SOFT_OFFLINE", 0x65),
	NAME_OF("MADV_MERGEABLE", 0xc),
	NAME_OF("MADV_UNMERGEABLE", 0xd),
	NAME_OF("MADV_HUGEPAGE", 0xe),
	NAME_OF("MADV_NOHUGEPAGE", 0xf),
	NAME_OF("MADV_DONTDUMP", 0x10),
	NAME_OF("MADV_DODUMP", 0x11),
	NAME_OF("MADV_WIPEONFORK", 0x12),
	NAME_OF("MADV_KEEPONFORK", 0x13),
	NAME_OF("MADV_COLD", 0x14),
	NAME_OF("MADV_PAGEOUT", 0x15),
	NAME_OF("MADV_POPULATE_READ", 0x16),
	NAME_OF("MADV_POPULATE_WRITE", 0x17),
	NAME_OF("MADV_DONTNEED_LOCKED", 0x18),
	NAME_OF("MADV_COLLAPSE", 0x19),
	NAME_OF("MADV_GUARD_INSTALL", 0x66),
	NAME_OF("MADV_GUARD_REMOVE", 0x67),
};
const struct names madvise_names = { "MADV_", REST_HEX, NAMES_ITEMS(madvise_items), .unknown = "MADV_" };

static const struct name msync_items[] = {
	NAME_BIT("MS_SYNC", 0x4),
	NAME_BIT("MS_ASYNC", 0x1),
	NAME_BIT("MS_INVALIDATE", 0x2),
};
const struct names msync_names = { "MS_", REST_HEX, NAMES_ITEMS(msync_items), .unknown = "MS_" };

static const struct name mlockall_items[] = {
	NAME_BIT("MCL_CURRENT", 0x1),
	NAME_BIT("MCL_FUTURE", 0x2),
	NAME_BIT("MCL_ONFAULT", 0x4),
};
const struct names mlockall_names = { "MCL_", REST_HEX, NAMES_ITEMS(mlockall_items), .unknown = "MCL_" };

static const struct name mlock_items[] = {
	NAME_BIT("MLOCK_ONFAULT", 0x1),
};
const struct names mlock_names = { "MLOCK_", REST_HEX, NAMES_ITEMS(mlock_items), .unknown = "MLOCK_" };

static const struct name pkey_items[] = {
	NAME_OF("PKEY_UNRESTRICTED", 0x0),
	NAME_BIT("PKEY_DISABLE_ACCESS", 0x1),
	NAME_BIT("PKEY_DISABLE_WRITE", 0x2),
	NAME_BIT("PKEY_DISABLE_EXECUTE", 0x4),
	NAME_BIT("PKEY_DISABLE_READ", 0x8),
};
const struct names pkey_names = { "PKEY_", REST_HEX, NAMES_ITEMS(pkey_items), .unknown = "PKEY_" };

static const struct name shadow_stack_items[] = {
	NAME_BIT("SHADOW_STACK_SET_TOKEN", 0x1),
	NAME_BIT("SHADOW_STACK_SET_MARKER", 0x2),
};
const struct names shadow_stack_names = { "SHADOW_STACK_", REST_HEX, NAMES_ITEMS(shadow_stack_items), .unknown = "SHADOW_STACK_" };

static const struct name numa_policy_items[] = {
	{ "MPOL_DEFAULT", 0x0, 0xffffffffffff1fff },
	{ "MPOL_PREFERRED", 0x1, 0xffffffffffff1fff },
	{ "MPOL_BIND", 0x2, 0xffffffffffff1fff },
	{ "MPOL_INTERLEAVE", 0x3, 0xffffffffffff1fff },
	{ "MPOL_LOCAL", 0x4, 0xffffffffffff1fff },
	{ "MPOL_PREFERRED_MANY", 0x5, 0xffffffffffff1fff },
	{ "MPOL_WEIGHTED_INTERLEAVE", 0x6, 0xffffffffffff1fff },
	NAME_BIT("MPOL_F_STATIC_NODES", 0x8000),
	NAME_BIT("MPOL_F_RELATIVE_NODES", 0x4000),
	NAME_BIT("MPOL_F_NUMA_BALANCING", 0x2000),
};
const struct names numa_policy_names = { "MPOL_", REST_HEX, NAMES_ITEMS(numa_policy_items), .unknown = "MPOL_" };

static const struct name page_status_items[] = {
	NAME_OF("-EACCES", 0xfffffffffffffff3),
	NAME_OF("-EBUSY", 0xfffffffffffffff0),
	NAME_OF("-EFAULT", 0xfffffffffffffff2),
	NAME_OF("-EINVAL", 0xffffffffffffffea),
	NAME_OF("-EIO", 0xfffffffffffffffb),
	NAME_OF("-ENOENT", 0xfffffffffffffffe),
	NAME_OF("-ENOMEM", 0xfffffffffffffff4),
};
const struct names page_status_names = { NULL, REST_DECIMAL, NAMES_ITEMS(page_status_items) };

static const struct name numa_get_items[] = {
	NAME_BIT("MPOL_F_NODE", 0x1),
	NAME_BIT("MPOL_F_ADDR", 0x2),
	NAME_BIT("MPOL_F_MEMS_ALLOWED", 0x4),
};
const struct names numa_get_names = { "MPOL_F_", REST_HEX, NAMES_ITEMS(numa_get_items), .unknown = "MPOL_F_" };

static const struct name numa_move_items[] = {
	NAME_BIT("MPOL_MF_STRICT", 0x1),
	NAME_BIT("MPOL_MF_MOVE", 0x2),
	NAME_BIT("MPOL_MF_MOVE_ALL", 0x4),
};
const struct names numa_move_names = { "MPOL_MF_", REST_HEX, NAMES_ITEMS(numa_move_items), .unknown = "MPOL_MF_" };

static const struct name membarrier_items[] = {
	NAME_OF("MEMBARRIER_CMD_QUERY", 0x0),
	NAME_OF("MEMBARRIER_CMD_GLOBAL", 0x1),
	NAME_OF("MEMBARRIER_CMD_GLOBAL_EXPEDITED", 0x2),
	NAME_OF("MEMBARRIER_CMD_REGISTER_GLOBAL_EXPEDITED", 0x4),
	NAME_OF("MEMBARRIER_CMD_PRIVATE_EXPEDITED", 0x8),
	NAME_OF("MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED", 0x10),
	NAME_OF("MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE", 0x20),
	NAME_OF("MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE", 0x40),
	NAME_OF("MEMBARRIER_CMD_PRIVATE_EXPEDITED_RSEQ", 0x80),
	NAME_OF("MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_RSEQ", 0x100),
	NAME_OF("MEMBARRIER_CMD_GET_REGISTRATIONS", 0x200),
};
const struct names membarrier_names = { "MEMBARRIER_CMD_", REST_HEX, NAMES_ITEMS(membarrier_items), .unknown = "MEMBARRIER_CMD_" };

static const struct name membarrier_flag_items[] = {
	NAME_BIT("MEMBARRIER_CMD_FLAG_CPU", 0x1),
};
const struct names membarrier_flag_names = { "MEMBARRIER_CMD_FLAG_", REST_HEX, NAMES_ITEMS(membarrier_flag_items), .unknown = "MEMBARRIER_CMD_FLAG_" };

static const struct name membarrier_set_items[] = {
	NAME_BIT("MEMBARRIER_CMD_GLOBAL", 0x1),
	NAME_BIT("MEMBARRIER_CMD_GLOBAL_EXPEDITED", 0x2),
	NAME_BIT("MEMBARRIER_CMD_REGISTER_GLOBAL_EXPEDITED", 0x4),
	NAME_BIT("MEMBARRIER_CMD_PRIVATE_EXPEDITED", 0x8),
	NAME_BIT("MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED", 0x10),
	NAME_BIT("MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE", 0x20),
	NAME_BIT("MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE", 0x40),
	NAME_BIT("MEMBARRIER_CMD_PRIVATE_EXPEDITED_RSEQ", 0x80),
	NAME_BIT("MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_RSEQ", 0x100),
	NAME_BIT("MEMBARRIER_CMD_GET_REGISTRATIONS", 0x200),
};
const struct names membarrier_set_names = { "MEMBARRIER_CMD_", REST_HEX, NAMES_ITEMS(membarrier_set_items), .unknown = "MEMBARRIER_CMD_" };

static const struct name userfault_items[] = {
	NAME_BIT("UFFD_USER_MODE_ONLY", 0x1),
	NAME_BIT("O_NONBLOCK", 0x800),
	NAME_BIT("O_CLOEXEC", 0x80000),
};
const struct names userfault_names = { NULL, REST_HEX, NAMES_ITEMS(userfault_items) };

static const struct name clone_items[] = {
	NAME_BIT("CLONE_VM", 0x100),
	NAME_BIT("CLONE_FS", 0x200),
	NAME_BIT("CLONE_FILES", 0x400),
	NAME_BIT("CLONE_SIGHAND", 0x800),
	NAME_BIT("CLONE_PIDFD", 0x1000),
	NAME_BIT("CLONE_PTRACE", 0x2000),
	NAME_BIT("CLONE_VFORK", 0x4000),
	NAME_BIT("CLONE_PARENT", 0x8000),
	NAME_BIT("CLONE_THREAD", 0x10000),
	NAME_BIT("CLONE_NEWNS", 0x20000),
	NAME_BIT("CLONE_SYSVSEM", 0x40000),
	NAME_BIT("CLONE_SETTLS", 0x80000),
	NAME_BIT("CLONE_PARENT_SETTID", 0x100000),
	NAME_BIT("CLONE_CHILD_CLEARTID", 0x200000),
	NAME_BIT("CLONE_DETACHED", 0x400000),
	NAME_BIT("CLONE_UNTRACED", 0x800000),
	NAME_BIT("CLONE_CHILD_SETTID", 0x1000000),
	NAME_BIT("CLONE_NEWCGROUP", 0x2000000),
	NAME_BIT("CLONE_NEWUTS", 0x4000000),
	NAME_BIT("CLONE_NEWIPC", 0x8000000),
	NAME_BIT("CLONE_NEWUSER", 0x10000000),
	NAME_BIT("CLONE_NEWPID", 0x20000000),
	NAME_BIT("CLONE_NEWNET", 0x40000000),
	NAME_BIT("CLONE_IO", 0x80000000),
	NAME_BIT("CLONE_AUTOREAP", 0x400000000),
	NAME_BIT("CLONE_NNP", 0x800000000),
	NAME_BIT("CLONE_PIDFD_AUTOKILL", 0x1000000000),
	NAME_BIT("CLONE_EMPTY_MNTNS", 0x2000000000),
	{ "SIGCHLD", 0x11, 0xff },
	{ "SIGUSR1", 0xa, 0xff },
	{ "SIGUSR2", 0xc, 0xff },
};
const struct names clone_names = { "CLONE_", REST_HEX, NAMES_ITEMS(clone_items), .unknown = "CLONE_" };

static const struct name clone3_items[] = {
	NAME_BIT("CLONE_VM", 0x100),
	NAME_BIT("CLONE_FS", 0x200),
	NAME_BIT("CLONE_FILES", 0x400),
	NAME_BIT("CLONE_SIGHAND", 0x800),
	NAME_BIT("CLONE_PIDFD", 0x1000),
	NAME_BIT("CLONE_PTRACE", 0x2000),
	NAME_BIT("CLONE_VFORK", 0x4000),
	NAME_BIT("CLONE_PARENT", 0x8000),
	NAME_BIT("CLONE_THREAD", 0x10000),
	NAME_BIT("CLONE_NEWNS", 0x20000),
	NAME_BIT("CLONE_SYSVSEM", 0x40000),
	NAME_BIT("CLONE_SETTLS", 0x80000),
	NAME_BIT("CLONE_PARENT_SETTID", 0x100000),
	NAME_BIT("CLONE_CHILD_CLEARTID", 0x200000),
	NAME_BIT("CLONE_DETACHED", 0x400000),
	NAME_BIT("CLONE_UNTRACED", 0x800000),
	NAME_BIT("CLONE_CHILD_SETTID", 0x1000000),
	NAME_BIT("CLONE_NEWCGROUP", 0x2000000),
	NAME_BIT("CLONE_NEWUTS", 0x4000000),
	NAME_BIT("CLONE_NEWIPC", 0x8000000),
	NAME_BIT("CLONE_NEWUSER", 0x10000000),
	NAME_BIT("CLONE_NEWPID", 0x20000000),
	NAME_BIT("CLONE_NEWNET", 0x40000000),
	NAME_BIT("CLONE_IO", 0x80000000),
	NAME_BIT("CLONE_CLEAR_SIGHAND", 0x100000000),
	NAME_BIT("CLONE_INTO_CGROUP", 0x200000000),
	NAME_BIT("CLONE_AUTOREAP", 0x400000000),
	NAME_BIT("CLONE_NNP", 0x800000000),
	NAME_BIT("CLONE_PIDFD_AUTOKILL", 0x1000000000),
	NAME_BIT("CLONE_EMPTY_MNTNS", 0x2000000000),
	NAME_BIT("CLONE_NEWTIME", 0x80),
};
const struct names clone3_names = { "CLONE_", REST_HEX, NAMES_ITEMS(clone3_items), .unknown = "CLONE_" };

static const struct name unshare_items[] = {
	NAME_BIT("CLONE_NEWTIME", 0x80),
	NAME_BIT("CLONE_VM", 0x100),
	NAME_BIT("CLONE_FS", 0x200),
	NAME_BIT("CLONE_FILES", 0x400),
	NAME_BIT("CLONE_SIGHAND", 0x800),
	NAME_BIT("CLONE_THREAD", 0x10000),
	NAME_BIT("CLONE_NEWNS", 0x20000),
	NAME_BIT("CLONE_SYSVSEM", 0x40000),
	NAME_BIT("CLONE_NEWCGROUP", 0x2000000),
	NAME_BIT("CLONE_NEWUTS", 0x4000000),
	NAME_BIT("CLONE_NEWIPC", 0x8000000),
	NAME_BIT("CLONE_NEWUSER", 0x10000000),
	NAME_BIT("CLONE_NEWPID", 0x20000000),
	NAME_BIT("CLONE_NEWNET", 0x40000000),
};
const struct names unshare_names = { "CLONE_", REST_HEX, NAMES_ITEMS(unshare_items), .unknown = "CLONE_" };

static const struct name namespace_type_items[] = {
	NAME_BIT("TIME_NS", 0x80),
	NAME_BIT("MNT_NS", 0x20000),
	NAME_BIT("CGROUP_NS", 0x2000000),
	NAME_BIT("UTS_NS", 0x4000000),
	NAME_BIT("IPC_NS", 0x8000000),
	NAME_BIT("USER_NS", 0x10000000),
	NAME_BIT("PID_NS", 0x20000000),
	NAME_BIT("NET_NS", 0x40000000),
};
const struct names namespace_type_names = { NULL, REST_HEX, NAMES_ITEMS(namespace_type_items), .unknown = "???_NS" };

static const struct name namespace_owner_items[] = {
	NAME_OF("LISTNS_CURRENT_USER", 0xffffffffffffffff),
};
const struct names namespace_owner_names = { "LISTNS_", REST_DECIMAL, NAMES_ITEMS(namespace_owner_items) };

static const struct name namespace_items[] = {
	NAME_BIT("CLONE_NEWTIME", 0x80),
	NAME_BIT("CLONE_NEWNS", 0x20000),
	NAME_BIT("CLONE_NEWCGROUP", 0x2000000),
	NAME_BIT("CLONE_NEWUTS", 0x4000000),
	NAME_BIT("CLONE_NEWIPC", 0x8000000),
	NAME_BIT("CLONE_NEWUSER", 0x10000000),
	NAME_BIT("CLONE_NEWPID", 0x20000000),
	NAME_BIT("CLONE_NEWNET", 0x40000000),
};
const struct names namespace_names = { "CLONE_NEW", REST_HEX, NAMES_ITEMS(namespace_items), .unknown = "CLONE_NEW" };

static const struct name wait_items[] = {
	NAME_BIT("WNOHANG", 0x1),
	NAME_BIT("WEXITED", 0x4),
	NAME_BIT("WSTOPPED", 0x2),
	NAME_BIT("WCONTINUED", 0x8),
	NAME_BIT("WNOWAIT", 0x1000000),
	NAME_BIT("__WCLONE", 0x80000000),
	NAME_BIT("__WALL", 0x40000000),
	NAME_BIT("__WNOTHREAD", 0x20000000),
};
const struct names wait_names = { NULL, REST_HEX, NAMES_ITEMS(wait_items) };

static const struct name id_type_items[] = {
	NAME_OF("P_ALL", 0x0),
	NAME_OF("P_PID", 0x1),
	NAME_OF("P_PGID", 0x2),
	NAME_OF("P_PIDFD", 0x3),
};
const struct names id_type_names = { "P_", REST_HEX, NAMES_ITEMS(id_type_items), .unknown = "P_" };

static const struct name pidfd_items[] = {
	NAME_BIT("PIDFD_NONBLOCK", 0x800),
	NAME_BIT("PIDFD_THREAD", 0x80),
	NAME_BIT("PIDFD_AUTOKILL", 0x200),
};
const struct names pidfd_names = { "PIDFD_", REST_HEX, NAMES_ITEMS(pidfd_items), .unknown = "PIDFD_" };

static const struct name pidfd_signal_items[] = {
	NAME_BIT("PIDFD_SIGNAL_THREAD", 0x1),
	NAME_BIT("PIDFD_SIGNAL_THREAD_GROUP", 0x2),
	NAME_BIT("PIDFD_SIGNAL_PROCESS_GROUP", 0x4),
};
const struct names pidfd_signal_names = { "PIDFD_SIGNAL_", REST_HEX, NAMES_ITEMS(pidfd_signal_items), .unknown = "PIDFD_SIGNAL_" };

static const struct name prctl_items[] = {
	NAME_OF("PR_SET_PDEATHSIG", 0x1),
	NAME_OF("PR_GET_PDEATHSIG", 0x2),
	NAME_OF("PR_GET_DUMPABLE", 0x3),
	NAME_OF("PR_SET_DUMPABLE", 0x4),
	NAME_OF("PR_GET_UNALIGN", 0x5),
	NAME_OF("PR_SET_UNALIGN", 0x6),
	NAME_OF("PR_GET_KEEPCAPS", 0x7),
	NAME_OF("PR_SET_KEEPCAPS", 0x8),
	NAME_OF("PR_GET_FPEMU", 0x9),
	NAME_OF("PR_SET_FPEMU", 0xa),
	NAME_OF("PR_GET_FPEXC", 0xb),
	NAME_OF("PR_SET_FPEXC", 0xc),
	NAME_OF("PR_GET_TIMING", 0xd),
	NAME_OF("PR_SET_TIMING", 0xe),
	NAME_OF("PR_SET_NAME", 0xf),
	NAME_OF("PR_GET_NAME", 0x10),
	NAME_OF("PR_GET_ENDIAN", 0x13),
	NAME_OF("PR_SET_ENDIAN", 0x14),
	NAME_OF("PR_GET_SECCOMP", 0x15),
	NAME_OF("PR_SET_SECCOMP", 0x16),
	NAME_OF("PR_GET_TSC", 0x19),
	NAME_OF("PR_SET_TSC", 0x1a),
	NAME_OF("PR_GET_SECUREBITS", 0x1b),
	NAME_OF("PR_SET_SECUREBITS", 0x1c),
	NAME_OF("PR_SET_TIMERSLACK", 0x1d),
	NAME_OF("PR_GET_TIMERSLACK", 0x1e),
	NAME_OF("PR_SET_MM", 0x23),
	NAME_OF("PR_SET_PTRACER", 0x59616d61),
	NAME_OF("PR_SET_CHILD_SUBREAPER", 0x24),
	NAME_OF("PR_GET_CHILD_SUBREAPER", 0x25),
	NAME_OF("PR_SET_NO_NEW_PRIVS", 0x26),
	NAME_OF("PR_GET_NO_NEW_PRIVS", 0x27),
	NAME_OF("PR_GET_TID_ADDRESS", 0x28),
	NAME_OF("PR_SET_THP_DISABLE", 0x29),
	NAME_OF("PR_GET_THP_DISABLE", 0x2a),
	NAME_OF("PR_SET_FP_MODE", 0x2d),
	NAME_OF("PR_GET_FP_MODE", 0x2e),
	NAME_OF("PR_GET_SPECULATION_CTRL", 0x34),
	NAME_OF("PR_SET_SPECULATION_CTRL", 0x35),
	NAME_OF("PR_SET_TAGGED_ADDR_CTRL", 0x37),
	NAME_OF("PR_GET_TAGGED_ADDR_CTRL", 0x38),
	NAME_OF("PR_SET_IO_FLUSHER", 0x39),
	NAME_OF("PR_GET_IO_FLUSHER", 0x3a),
	NAME_OF("PR_SET_SYSCALL_USER_DISPATCH", 0x3b),
	NAME_OF("PR_SET_MDWE", 0x41),
	NAME_OF("PR_GET_MDWE", 0x42),
	NAME_OF("PR_SET_VMA", 0x53564d41),
	NAME_OF("PR_GET_AUXV", 0x41555856),
	NAME_OF("PR_SET_MEMORY_MERGE", 0x43),
	NAME_OF("PR_GET_MEMORY_MERGE", 0x44),
	NAME_OF("PR_GET_SHADOW_STACK_STATUS", 0x4a),
	NAME_OF("PR_SET_SHADOW_STACK_STATUS", 0x4b),
	NAME_OF("PR_GET_CFI", 0x50),
	NAME_OF("PR_SET_CFI", 0x51),
	NAME_OF("PR_CAPBSET_READ", 0x17),
	NAME_OF("PR_CAPBSET_DROP", 0x18),
	NAME_OF("PR_CAP_AMBIENT", 0x2f),
	NAME_OF("PR_MCE_KILL", 0x21),
	NAME_OF("PR_MCE_KILL_GET", 0x22),
	NAME_OF("PR_TASK_PERF_EVENTS_DISABLE", 0x1f),
	NAME_OF("PR_TASK_PERF_EVENTS_ENABLE", 0x20),
	NAME_OF("PR_SCHED_CORE", 0x3e),
	NAME_OF("PR_FUTEX_HASH", 0x4e),
	NAME_OF("PR_SVE_SET_VL", 0x32),
	NAME_OF("PR_SVE_GET_VL", 0x33),
	NAME_OF("PR_SME_SET_VL", 0x3f),
	NAME_OF("PR_SME_GET_VL", 0x40),
	NAME_OF("PR_PAC_RESET_KEYS", 0x36),
	NAME_OF("PR_PAC_SET_ENABLED_KEYS", 0x3c),
	NAME_OF("PR_PAC_GET_ENABLED_KEYS", 0x3d),
};
const struct names prctl_names = { "PR_", REST_HEX, NAMES_ITEMS(prctl_items), .unknown = "PR_" };

static const struct name arch_prctl_items[] = {
};
const struct names arch_prctl_names = { "ARCH_", REST_HEX, NAMES_ITEMS(arch_prctl_items), .unknown = "ARCH_" };

static const struct name dumpable_items[] = {
	NAME_OF("SUID_DUMP_DISABLE", 0x0),
	NAME_OF("SUID_DUMP_USER", 0x1),
	NAME_OF("SUID_DUMP_ROOT", 0x2),
};
const struct names dumpable_names = { NULL, REST_HEX, NAMES_ITEMS(dumpable_items) };

static const struct name ptrace_items[] = {
	NAME_OF("PTRACE_TRACEME", 0x0),
	NAME_OF("PTRACE_PEEKTEXT", 0x1),
	NAME_OF("PTRACE_PEEKDATA", 0x2),
	NAME_OF("PTRACE_PEEKUSR", 0x3),
	NAME_OF("PTRACE_POKETEXT", 0x4),
	NAME_OF("PTRACE_POKEDATA", 0x5),
	NAME_OF("PTRACE_POKEUSR", 0x6),
	NAME_OF("PTRACE_POKEMTETAGS", 0x22),
	NAME_OF("PTRACE_CONT", 0x7),
	NAME_OF("PTRACE_KILL", 0x8),
	NAME_OF("PTRACE_SINGLESTEP", 0x9),
	NAME_OF("PTRACE_ATTACH", 0x10),
	NAME_OF("PTRACE_DETACH", 0x11),
	NAME_OF("PTRACE_SYSCALL", 0x18),
	NAME_OF("PTRACE_SETOPTIONS", 0x4200),
	NAME_OF("PTRACE_GETEVENTMSG", 0x4201),
	NAME_OF("PTRACE_GETSIGINFO", 0x4202),
	NAME_OF("PTRACE_SETSIGINFO", 0x4203),
	NAME_OF("PTRACE_GETREGSET", 0x4204),
	NAME_OF("PTRACE_SETREGSET", 0x4205),
	NAME_OF("PTRACE_GETSIGMASK", 0x420a),
	NAME_OF("PTRACE_SETSIGMASK", 0x420b),
	NAME_OF("PTRACE_GET_SYSCALL_INFO", 0x420e),
	NAME_OF("PTRACE_SET_SYSCALL_INFO", 0x4212),
	NAME_OF("PTRACE_GET_RSEQ_CONFIGURATION", 0x420f),
	NAME_OF("PTRACE_SET_SYSCALL_USER_DISPATCH_CONFIG", 0x4210),
	NAME_OF("PTRACE_GET_SYSCALL_USER_DISPATCH_CONFIG", 0x4211),
	NAME_OF("PTRACE_SEIZE", 0x4206),
	NAME_OF("PTRACE_INTERRUPT", 0x4207),
	NAME_OF("PTRACE_LISTEN", 0x4208),
	NAME_OF("PTRACE_PEEKSIGINFO", 0x4209),
	NAME_OF("PTRACE_SYSEMU", 0x1f),
	NAME_OF("PTRACE_SYSEMU_SINGLESTEP", 0x20),
	NAME_OF("PTRACE_SECCOMP_GET_FILTER", 0x420c),
	NAME_OF("PTRACE_SECCOMP_GET_METADATA", 0x420d),
};
const struct names ptrace_names = { "PTRACE_", REST_HEX, NAMES_ITEMS(ptrace_items), .unknown = "PTRACE_" };

static const struct name personality_items[] = {
	{ "PER_LINUX", 0x0, 0xff },
	{ "PER_LINUX32", 0x8, 0xff },
	NAME_BIT("UNAME26", 0x20000),
	NAME_BIT("ADDR_NO_RANDOMIZE", 0x40000),
	NAME_BIT("FDPIC_FUNCPTRS", 0x80000),
	NAME_BIT("MMAP_PAGE_ZERO", 0x100000),
	NAME_BIT("ADDR_COMPAT_LAYOUT", 0x200000),
	NAME_BIT("READ_IMPLIES_EXEC", 0x400000),
	NAME_BIT("ADDR_LIMIT_32BIT", 0x800000),
	NAME_BIT("SHORT_INODE", 0x1000000),
	NAME_BIT("WHOLE_SECONDS", 0x2000000),
	NAME_BIT("STICKY_TIMEOUTS", 0x4000000),
	NAME_BIT("ADDR_LIMIT_3GB", 0x8000000),
};
const struct names personality_names = { NULL, REST_HEX, NAMES_ITEMS(personality_items) };

static const struct name seccomp_items[] = {
	NAME_OF("SECCOMP_SET_MODE_STRICT", 0x0),
	NAME_OF("SECCOMP_SET_MODE_FILTER", 0x1),
	NAME_OF("SECCOMP_GET_ACTION_AVAIL", 0x2),
	NAME_OF("SECCOMP_GET_NOTIF_SIZES", 0x3),
};
const struct names seccomp_names = { "SECCOMP_", REST_HEX, NAMES_ITEMS(seccomp_items), .unknown = "SECCOMP_" };

static const struct name seccomp_mode_items[] = {
	NAME_OF("SECCOMP_MODE_DISABLED", 0x0),
	NAME_OF("SECCOMP_MODE_STRICT", 0x1),
	NAME_OF("SECCOMP_MODE_FILTER", 0x2),
};
const struct names seccomp_mode_names = { "SECCOMP_MODE_", REST_HEX, NAMES_ITEMS(seccomp_mode_items), .unknown = "SECCOMP_MODE_" };

static const struct name seccomp_filter_items[] = {
	NAME_BIT("SECCOMP_FILTER_FLAG_TSYNC", 0x1),
	NAME_BIT("SECCOMP_FILTER_FLAG_LOG", 0x2),
	NAME_BIT("SECCOMP_FILTER_FLAG_SPEC_ALLOW", 0x4),
	NAME_BIT("SECCOMP_FILTER_FLAG_NEW_LISTENER", 0x8),
	NAME_BIT("SECCOMP_FILTER_FLAG_TSYNC_ESRCH", 0x10),
	NAME_BIT("SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV", 0x20),
};
const struct names seccomp_filter_names = { "SECCOMP_FILTER_FLAG_", REST_HEX, NAMES_ITEMS(seccomp_filter_items), .unknown = "SECCOMP_FILTER_FLAG_" };

static const struct name seccomp_action_items[] = {
	NAME_OF("SECCOMP_RET_KILL_PROCESS", 0x80000000),
	NAME_OF("SECCOMP_RET_KILL_THREAD", 0x0),
	NAME_OF("SECCOMP_RET_TRAP", 0x30000),
	NAME_OF("SECCOMP_RET_ERRNO", 0x50000),
	NAME_OF("SECCOMP_RET_USER_NOTIF", 0x7fc00000),
	NAME_OF("SECCOMP_RET_TRACE", 0x7ff00000),
	NAME_OF("SECCOMP_RET_LOG", 0x7ffc0000),
	NAME_OF("SECCOMP_RET_ALLOW", 0x7fff0000),
};
const struct names seccomp_action_names = { "SECCOMP_RET_", REST_HEX, NAMES_ITEMS(seccomp_action_items), .unknown = "SECCOMP_RET_" };

static const struct name kcmp_items[] = {
	NAME_OF("KCMP_FILE", 0x0),
	NAME_OF("KCMP_VM", 0x1),
	NAME_OF("KCMP_FILES", 0x2),
	NAME_OF("KCMP_FS", 0x3),
	NAME_OF("KCMP_SIGHAND", 0x4),
	NAME_OF("KCMP_IO", 0x5),
	NAME_OF("KCMP_SYSVSEM", 0x6),
	NAME_OF("KCMP_EPOLL_TFD", 0x7),
};
const struct names kcmp_names = { "KCMP_", REST_HEX, NAMES_ITEMS(kcmp_items), .unknown = "KCMP_" };

static const struct name capability_items[] = {
	NAME_OF("CAP_CHOWN", 0x0),
	NAME_OF("CAP_DAC_OVERRIDE", 0x1),
	NAME_OF("CAP_DAC_READ_SEARCH", 0x2),
	NAME_OF("CAP_FOWNER", 0x3),
	NAME_OF("CAP_FSETID", 0x4),
	NAME_OF("CAP_KILL", 0x5),
	NAME_OF("CAP_SETGID", 0x6),
	NAME_OF("CAP_SETUID", 0x7),
	NAME_OF("CAP_SETPCAP", 0x8),
	NAME_OF("CAP_LINUX_IMMUTABLE", 0x9),
	NAME_OF("CAP_NET_BIND_SERVICE", 0xa),
	NAME_OF("CAP_NET_BROADCAST", 0xb),
	NAME_OF("CAP_NET_ADMIN", 0xc),
	NAME_OF("CAP_NET_RAW", 0xd),
	NAME_OF("CAP_IPC_LOCK", 0xe),
	NAME_OF("CAP_IPC_OWNER", 0xf),
	NAME_OF("CAP_SYS_MODULE", 0x10),
	NAME_OF("CAP_SYS_RAWIO", 0x11),
	NAME_OF("CAP_SYS_CHROOT", 0x12),
	NAME_OF("CAP_SYS_PTRACE", 0x13),
	NAME_OF("CAP_SYS_PACCT", 0x14),
	NAME_OF("CAP_SYS_ADMIN", 0x15),
	NAME_OF("CAP_SYS_BOOT", 0x16),
	NAME_OF("CAP_SYS_NICE", 0x17),
	NAME_OF("CAP_SYS_RESOURCE", 0x18),
	NAME_OF("CAP_SYS_TIME", 0x19),
	NAME_OF("CAP_SYS_TTY_CONFIG", 0x1a),
	NAME_OF("CAP_MKNOD", 0x1b),
	NAME_OF("CAP_LEASE", 0x1c),
	NAME_OF("CAP_AUDIT_WRITE", 0x1d),
	NAME_OF("CAP_AUDIT_CONTROL", 0x1e),
	NAME_OF("CAP_SETFCAP", 0x1f),
	NAME_OF("CAP_MAC_OVERRIDE", 0x20),
	NAME_OF("CAP_MAC_ADMIN", 0x21),
	NAME_OF("CAP_SYSLOG", 0x22),
	NAME_OF("CAP_WAKE_ALARM", 0x23),
	NAME_OF("CAP_BLOCK_SUSPEND", 0x24),
	NAME_OF("CAP_AUDIT_READ", 0x25),
	NAME_OF("CAP_PERFMON", 0x26),
	NAME_OF("CAP_BPF", 0x27),
	NAME_OF("CAP_CHECKPOINT_RESTORE", 0x28),
};
const struct names capability_names = { "CAP_", REST_HEX, NAMES_ITEMS(capability_items), .unknown = "CAP_" };

static const struct name capability_set_items[] = {
	NAME_BIT("1<<CAP_CHOWN", 0x1),
	NAME_BIT("1<<CAP_DAC_OVERRIDE", 0x2),
	NAME_BIT("1<<CAP_DAC_READ_SEARCH", 0x4),
	NAME_BIT("1<<CAP_FOWNER", 0x8),
	NAME_BIT("1<<CAP_FSETID", 0x10),
	NAME_BIT("1<<CAP_KILL", 0x20),
	NAME_BIT("1<<CAP_SETGID", 0x40),
	NAME_BIT("1<<CAP_SETUID", 0x80),
	NAME_BIT("1<<CAP_SETPCAP", 0x100),
	NAME_BIT("1<<CAP_LINUX_IMMUTABLE", 0x200),
	NAME_BIT("1<<CAP_NET_BIND_SERVICE", 0x400),
	NAME_BIT("1<<CAP_NET_BROADCAST", 0x800),
	NAME_BIT("1<<CAP_NET_ADMIN", 0x1000),
	NAME_BIT("1<<CAP_NET_RAW", 0x2000),
	NAME_BIT("1<<CAP_IPC_LOCK", 0x4000),
	NAME_BIT("1<<CAP_IPC_OWNER", 0x8000),
	NAME_BIT("1<<CAP_SYS_MODULE", 0x10000),
	NAME_BIT("1<<CAP_SYS_RAWIO", 0x20000),
	NAME_BIT("1<<CAP_SYS_CHROOT", 0x40000),
	NAME_BIT("1<<CAP_SYS_PTRACE", 0x80000),
	NAME_BIT("1<<CAP_SYS_PACCT", 0x100000),
	NAME_BIT("1<<CAP_SYS_ADMIN", 0x200000),
	NAME_BIT("1<<CAP_SYS_BOOT", 0x400000),
	NAME_BIT("1<<CAP_SYS_NICE", 0x800000),
	NAME_BIT("1<<CAP_SYS_RESOURCE", 0x1000000),
	NAME_BIT("1<<CAP_SYS_TIME", 0x2000000),
	NAME_BIT("1<<CAP_SYS_TTY_CONFIG", 0x4000000),
	NAME_BIT("1<<CAP_MKNOD", 0x8000000),
	NAME_BIT("1<<CAP_LEASE", 0x10000000),
	NAME_BIT("1<<CAP_AUDIT_WRITE", 0x20000000),
	NAME_BIT("1<<CAP_AUDIT_CONTROL", 0x40000000),
	NAME_BIT("1<<CAP_SETFCAP", 0x80000000),
	NAME_BIT("1<<CAP_MAC_OVERRIDE", 0x100000000),
	NAME_BIT("1<<CAP_MAC_ADMIN", 0x200000000),
	NAME_BIT("1<<CAP_SYSLOG", 0x400000000),
	NAME_BIT("1<<CAP_WAKE_ALARM", 0x800000000),
	NAME_BIT("1<<CAP_BLOCK_SUSPEND", 0x1000000000),
	NAME_BIT("1<<CAP_AUDIT_READ", 0x2000000000),
	NAME_BIT("1<<CAP_PERFMON", 0x4000000000),
	NAME_BIT("1<<CAP_BPF", 0x8000000000),
	NAME_BIT("1<<CAP_CHECKPOINT_RESTORE", 0x10000000000),
};
const struct names capability_set_names = { NULL, REST_HEX, NAMES_ITEMS(capability_set_items) };

static const struct name capability_version_items[] = {
	NAME_OF("_LINUX_CAPABILITY_VERSION_1", 0x19980330),
	NAME_OF("_LINUX_CAPABILITY_VERSION_2", 0x20071026),
	NAME_OF("_LINUX_CAPABILITY_VERSION_3", 0x20080522),
};
const struct names capability_version_names = { "_LINUX_CAPABILITY_", REST_HEX, NAMES_ITEMS(capability_version_items), .unknown = "_LINUX_CAPABILITY_" };

static const struct name resource_items[] = {
	NAME_OF("RLIMIT_CPU", 0x0),
	NAME_OF("RLIMIT_FSIZE", 0x1),
	NAME_OF("RLIMIT_DATA", 0x2),
	NAME_OF("RLIMIT_STACK", 0x3),
	NAME_OF("RLIMIT_CORE", 0x4),
	NAME_OF("RLIMIT_RSS", 0x5),
	NAME_OF("RLIMIT_NPROC", 0x6),
	NAME_OF("RLIMIT_NOFILE", 0x7),
	NAME_OF("RLIMIT_MEMLOCK", 0x8),
	NAME_OF("RLIMIT_AS", 0x9),
	NAME_OF("RLIMIT_LOCKS", 0xa),
	NAME_OF("RLIMIT_SIGPENDING", 0xb),
	NAME_OF("RLIMIT_MSGQUEUE", 0xc),
	NAME_OF("RLIMIT_NICE", 0xd),
	NAME_OF("RLIMIT_RTPRIO", 0xe),
	NAME_OF("RLIMIT_RTTIME", 0xf),
};
const struct names resource_names = { "RLIMIT_", REST_HEX, NAMES_ITEMS(resource_items), .unknown = "RLIMIT_" };

static const struct name limit_items[] = {
	NAME_OF("RLIM64_INFINITY", 0xffffffffffffffff),
	NAME_OF("RLIM_INFINITY", 4294967295),
};
const struct names limit_names = { NULL, REST_DECIMAL, NAMES_ITEMS(limit_items) };

static const struct name limit64_items[] = {
	NAME_OF("RLIM64_INFINITY", 0xffffffffffffffff),
};
const struct names limit64_names = { NULL, REST_DECIMAL, NAMES_ITEMS(limit64_items) };

static const struct name rusage_items[] = {
	NAME_OF("RUSAGE_SELF", 0x0),
	NAME_OF("RUSAGE_CHILDREN", 0xffffffffffffffff),
	NAME_OF("RUSAGE_BOTH", 0xfffffffffffffffe),
	NAME_OF("RUSAGE_THREAD", 0x1),
};
const struct names rusage_names = { "RUSAGE_", REST_HEX, NAMES_ITEMS(rusage_items), .unknown = "RUSAGE_" };

static const struct name priority_items[] = {
	NAME_OF("PRIO_PROCESS", 0x0),
	NAME_OF("PRIO_PGRP", 0x1),
	NAME_OF("PRIO_USER", 0x2),
};
const struct names priority_names = { "PRIO_", REST_HEX, NAMES_ITEMS(priority_items), .unknown = "PRIO_" };

static const struct name io_priority_items[] = {
	NAME_OF("IOPRIO_WHO_PROCESS", 0x1),
	NAME_OF("IOPRIO_WHO_PGRP", 0x2),
	NAME_OF("IOPRIO_WHO_USER", 0x3),
};
const struct names io_priority_names = { "IOPRIO_WHO_", REST_HEX, NAMES_ITEMS(io_priority_items), .unknown = "IOPRIO_WHO_" };

static const struct name io_class_items[] = {
	NAME_OF("IOPRIO_CLASS_NONE", 0x0),
	NAME_OF("IOPRIO_CLASS_RT", 0x1),
	NAME_OF("IOPRIO_CLASS_BE", 0x2),
	NAME_OF("IOPRIO_CLASS_IDLE", 0x3),
};
const struct names io_class_names = { "IOPRIO_CLASS_", REST_HEX, NAMES_ITEMS(io_class_items), .unknown = "IOPRIO_CLASS_" };

static const struct name policy_items[] = {
	{ "SCHED_RESET_ON_FORK", 0x40000000, 0xc0000000 },
	{ "SCHED_OTHER", 0x0, 0x3fffffff },
	{ "SCHED_FIFO", 0x1, 0x3fffffff },
	{ "SCHED_RR", 0x2, 0x3fffffff },
	{ "SCHED_BATCH", 0x3, 0x3fffffff },
	{ "SCHED_IDLE", 0x5, 0x3fffffff },
	{ "SCHED_DEADLINE", 0x6, 0x3fffffff },
	{ "SCHED_EXT", 0x7, 0x3fffffff },
};
const struct names policy_names = { "SCHED_", REST_HEX, NAMES_ITEMS(policy_items), .unknown = "SCHED_" };

static const struct name sched_items[] = {
	NAME_BIT("SCHED_FLAG_RESET_ON_FORK", 0x1),
	NAME_BIT("SCHED_FLAG_RECLAIM", 0x2),
	NAME_BIT("SCHED_FLAG_DL_OVERRUN", 0x4),
	NAME_BIT("SCHED_FLAG_KEEP_POLICY", 0x8),
	NAME_BIT("SCHED_FLAG_KEEP_PARAMS", 0x10),
	NAME_BIT("SCHED_FLAG_UTIL_CLAMP_MIN", 0x20),
	NAME_BIT("SCHED_FLAG_UTIL_CLAMP_MAX", 0x40),
};
const struct names sched_names = { "SCHED_FLAG_", REST_HEX, NAMES_ITEMS(sched_items), .unknown = "SCHED_FLAG_" };

static const struct name futex_items[] = {
	{ "FUTEX_WAIT", 0x0, 0xff },
	{ "FUTEX_WAKE", 0x1, 0xff },
	{ "FUTEX_FD", 0x2, 0xff },
	{ "FUTEX_WAIT_BITSET", 0x9, 0xff },
	{ "FUTEX_WAIT_REQUEUE_PI", 0xb, 0xff },
	{ "FUTEX_WAIT_PRIVATE", 0x80, 0xff },
	{ "FUTEX_WAIT_BITSET_PRIVATE", 0x89, 0xff },
	{ "FUTEX_WAIT_REQUEUE_PI_PRIVATE", 0x8b, 0xff },
	{ "FUTEX_WAKE_OP", 0x5, 0xff },
	{ "FUTEX_WAKE_BITSET", 0xa, 0xff },
	{ "FUTEX_WAKE_PRIVATE", 0x81, 0xff },
	{ "FUTEX_WAKE_OP_PRIVATE", 0x85, 0xff },
	{ "FUTEX_WAKE_BITSET_PRIVATE", 0x8a, 0xff },
	{ "FUTEX_REQUEUE", 0x3, 0xff },
	{ "FUTEX_REQUEUE_PRIVATE", 0x83, 0xff },
	{ "FUTEX_CMP_REQUEUE", 0x4, 0xff },
	{ "FUTEX_CMP_REQUEUE_PI", 0xc, 0xff },
	{ "FUTEX_CMP_REQUEUE_PRIVATE", 0x84, 0xff },
	{ "FUTEX_CMP_REQUEUE_PI_PRIVATE", 0x8c, 0xff },
	{ "FUTEX_LOCK_PI", 0x6, 0xff },
	{ "FUTEX_LOCK_PI2", 0xd, 0xff },
	{ "FUTEX_LOCK_PI_PRIVATE", 0x86, 0xff },
	{ "FUTEX_LOCK_PI2_PRIVATE", 0x8d, 0xff },
	{ "FUTEX_UNLOCK_PI", 0x7, 0xff },
	{ "FUTEX_UNLOCK_PI_PRIVATE", 0x87, 0xff },
	{ "FUTEX_UNLOCK_PI_LIST64", 0x207, 0xff },
	{ "FUTEX_UNLOCK_PI_LIST64_PRIVATE", 0x287, 0xff },
	{ "FUTEX_UNLOCK_PI_LIST32", 0x607, 0xff },
	{ "FUTEX_UNLOCK_PI_LIST32_PRIVATE", 0x687, 0xff },
	{ "FUTEX_UNLOCK_WAKE_LIST64", 0x201, 0xff },
	{ "FUTEX_UNLOCK_WAKE_LIST64_PRIVATE", 0x281, 0xff },
	{ "FUTEX_UNLOCK_WAKE_LIST32", 0x601, 0xff },
	{ "FUTEX_UNLOCK_WAKE_LIST32_PRIVATE", 0x681, 0xff },
	{ "FUTEX_UNLOCK_BITSET_LIST64", 0x20a, 0xff },
	{ "FUTEX_UNLOCK_BITSET_LIST64_PRIVATE", 0x28a, 0xff },
	{ "FUTEX_UNLOCK_BITSET_LIST32", 0x60a, 0xff },
	{ "FUTEX_UNLOCK_BITSET_LIST32_PRIVATE", 0x68a, 0xff },
	{ "FUTEX_TRYLOCK_PI", 0x8, 0xff },
	{ "FUTEX_TRYLOCK_PI_PRIVATE", 0x88, 0xff },
	NAME_BIT("FUTEX_CLOCK_REALTIME", 0x100),
};
const struct names futex_names = { "FUTEX_", REST_HEX, NAMES_ITEMS(futex_items), .unknown = "FUTEX_" };

static const struct name futex_bitset_items[] = {
	NAME_OF("FUTEX_BITSET_MATCH_ANY", 0xffffffff),
};
const struct names futex_bitset_names = { "FUTEX_BITSET_", REST_HEX, NAMES_ITEMS(futex_bitset_items) };

static const struct name futex2_items[] = {
	{ "FUTEX2_SIZE_U8", 0x0, 0x3 },
	{ "FUTEX2_SIZE_U16", 0x1, 0x3 },
	{ "FUTEX2_SIZE_U32", 0x2, 0x3 },
	NAME_BIT("FUTEX2_SIZE_U64", 0x3),
	NAME_BIT("FUTEX2_NUMA", 0x4),
	NAME_BIT("FUTEX2_MPOL", 0x8),
	NAME_BIT("FUTEX2_PRIVATE", 0x80),
};
const struct names futex2_names = { "FUTEX2_", REST_HEX, NAMES_ITEMS(futex2_items), .unknown = "FUTEX2_" };

static const struct name handler_items[] = {
	NAME_OF("SIG_DFL", 0x0),
	NAME_OF("SIG_IGN", 0x1),
	NAME_OF("SIG_ERR", 0xffffffffffffffff),
};
const struct names handler_names = { "SIG_", REST_HEX, NAMES_ITEMS(handler_items) };

static const struct name sigaction_items[] = {
	NAME_BIT("SA_RESTORER", 0x4000000),
	NAME_BIT("SA_ONSTACK", 0x8000000),
	NAME_BIT("SA_RESTART", 0x10000000),
	NAME_BIT("SA_INTERRUPT", 0x20000000),
	NAME_BIT("SA_NODEFER", 0x40000000),
	NAME_BIT("SA_RESETHAND", 0x80000000),
	NAME_BIT("SA_SIGINFO", 0x4),
	NAME_BIT("SA_NOCLDSTOP", 0x1),
	NAME_BIT("SA_NOCLDWAIT", 0x2),
	NAME_BIT("SA_UNSUPPORTED", 0x400),
	NAME_BIT("SA_EXPOSE_TAGBITS", 0x800),
};
const struct names sigaction_names = { "SA_", REST_HEX, NAMES_ITEMS(sigaction_items), .unknown = "SA_" };

static const struct name sigmask_items[] = {
	NAME_OF("SIG_BLOCK", 0x0),
	NAME_OF("SIG_UNBLOCK", 0x1),
	NAME_OF("SIG_SETMASK", 0x2),
};
const struct names sigmask_names = { "SIG_", REST_HEX, NAMES_ITEMS(sigmask_items), .unknown = "SIG_" };

static const struct name sigstack_items[] = {
	NAME_BIT("SS_ONSTACK", 0x1),
	NAME_BIT("SS_DISABLE", 0x2),
	NAME_BIT("SS_AUTODISARM", 0x80000000),
};
const struct names sigstack_names = { "SS_", REST_HEX, NAMES_ITEMS(sigstack_items), .unknown = "SS_" };

static const struct name signalfd_items[] = {
	NAME_BIT("SFD_CLOEXEC", 0x80000),
	NAME_BIT("SFD_NONBLOCK", 0x800),
};
const struct names signalfd_names = { "SFD_", REST_HEX, NAMES_ITEMS(signalfd_items), .unknown = "SFD_" };

static const struct name sigevent_items[] = {
	NAME_OF("SIGEV_SIGNAL", 0x0),
	NAME_OF("SIGEV_NONE", 0x1),
	NAME_OF("SIGEV_THREAD", 0x2),
	NAME_OF("SIGEV_THREAD_ID", 0x4),
};
const struct names sigevent_names = { "SIGEV_", REST_HEX, NAMES_ITEMS(sigevent_items), .unknown = "SIGEV_" };

static const struct name sent_code_items[] = {
	NAME_OF("SI_USER", 0x0),
	NAME_OF("SI_KERNEL", 0x80),
	NAME_OF("SI_QUEUE", 0xffffffffffffffff),
	NAME_OF("SI_TIMER", 0xfffffffffffffffe),
	NAME_OF("SI_MESGQ", 0xfffffffffffffffd),
	NAME_OF("SI_ASYNCIO", 0xfffffffffffffffc),
	NAME_OF("SI_SIGIO", 0xfffffffffffffffb),
	NAME_OF("SI_TKILL", 0xfffffffffffffffa),
	NAME_OF("SI_DETHREAD", 0xfffffffffffffff9),
	NAME_OF("SI_ASYNCNL", 0xffffffffffffffc4),
};
const struct names sent_code_names = { NULL, REST_HEX, NAMES_ITEMS(sent_code_items) };

static const struct name ill_code_items[] = {
	NAME_OF("ILL_ILLOPC", 0x1),
	NAME_OF("ILL_ILLOPN", 0x2),
	NAME_OF("ILL_ILLADR", 0x3),
	NAME_OF("ILL_ILLTRP", 0x4),
	NAME_OF("ILL_PRVOPC", 0x5),
	NAME_OF("ILL_PRVREG", 0x6),
	NAME_OF("ILL_COPROC", 0x7),
	NAME_OF("ILL_BADSTK", 0x8),
	NAME_OF("ILL_BADIADDR", 0x9),
};
const struct names ill_code_names = { NULL, REST_HEX, NAMES_ITEMS(ill_code_items) };

static const struct name fpe_code_items[] = {
	NAME_OF("FPE_INTDIV", 0x1),
	NAME_OF("FPE_INTOVF", 0x2),
	NAME_OF("FPE_FLTDIV", 0x3),
	NAME_OF("FPE_FLTOVF", 0x4),
	NAME_OF("FPE_FLTUND", 0x5),
	NAME_OF("FPE_FLTRES", 0x6),
	NAME_OF("FPE_FLTINV", 0x7),
	NAME_OF("FPE_FLTSUB", 0x8),
	NAME_OF("FPE_FLTUNK", 0xe),
	NAME_OF("FPE_CONDTRAP", 0xf),
};
const struct names fpe_code_names = { NULL, REST_HEX, NAMES_ITEMS(fpe_code_items) };

static const struct name segv_code_items[] = {
	NAME_OF("SEGV_MAPERR", 0x1),
	NAME_OF("SEGV_ACCERR", 0x2),
	NAME_OF("SEGV_BNDERR", 0x3),
	NAME_OF("SEGV_PKUERR", 0x4),
	NAME_OF("SEGV_ACCADI", 0x5),
	NAME_OF("SEGV_ADIDERR", 0x6),
	NAME_OF("SEGV_ADIPERR", 0x7),
	NAME_OF("SEGV_MTEAERR", 0x8),
	NAME_OF("SEGV_MTESERR", 0x9),
	NAME_OF("SEGV_CPERR", 0xa),
};
const struct names segv_code_names = { NULL, REST_HEX, NAMES_ITEMS(segv_code_items) };

static const struct name bus_code_items[] = {
	NAME_OF("BUS_ADRALN", 0x1),
	NAME_OF("BUS_ADRERR", 0x2),
	NAME_OF("BUS_OBJERR", 0x3),
	NAME_OF("BUS_MCEERR_AR", 0x4),
	NAME_OF("BUS_MCEERR_AO", 0x5),
};
const struct names bus_code_names = { NULL, REST_HEX, NAMES_ITEMS(bus_code_items) };

static const struct name trap_code_items[] = {
	NAME_OF("TRAP_BRKPT", 0x1),
	NAME_OF("TRAP_TRACE", 0x2),
	NAME_OF("TRAP_BRANCH", 0x3),
	NAME_OF("TRAP_HWBKPT", 0x4),
	NAME_OF("TRAP_UNK", 0x5),
	NAME_OF("TRAP_PERF", 0x6),
};
const struct names trap_code_names = { NULL, REST_HEX, NAMES_ITEMS(trap_code_items) };

static const struct name child_code_items[] = {
	NAME_OF("CLD_EXITED", 0x1),
	NAME_OF("CLD_KILLED", 0x2),
	NAME_OF("CLD_DUMPED", 0x3),
	NAME_OF("CLD_TRAPPED", 0x4),
	NAME_OF("CLD_STOPPED", 0x5),
	NAME_OF("CLD_CONTINUED", 0x6),
};
const struct names child_code_names = { NULL, REST_HEX, NAMES_ITEMS(child_code_items) };

static const struct name poll_code_items[] = {
	NAME_OF("POLL_IN", 0x1),
	NAME_OF("POLL_OUT", 0x2),
	NAME_OF("POLL_MSG", 0x3),
	NAME_OF("POLL_ERR", 0x4),
	NAME_OF("POLL_PRI", 0x5),
	NAME_OF("POLL_HUP", 0x6),
};
const struct names poll_code_names = { NULL, REST_HEX, NAMES_ITEMS(poll_code_items) };

static const struct name sys_code_items[] = {
	NAME_OF("SYS_SECCOMP", 0x1),
	NAME_OF("SYS_USER_DISPATCH", 0x2),
};
const struct names sys_code_names = { NULL, REST_HEX, NAMES_ITEMS(sys_code_items) };

static const struct name audit_arch_items[] = {
	NAME_OF("AUDIT_ARCH_X86_64", 0xc000003e),
	NAME_OF("AUDIT_ARCH_I386", 0x40000003),
	NAME_OF("AUDIT_ARCH_AARCH64", 0xc00000b7),
	NAME_OF("AUDIT_ARCH_ARM", 0x40000028),
};
const struct names audit_arch_names = { "AUDIT_ARCH_", REST_HEX, NAMES_ITEMS(audit_arch_items), .unknown = "AUDIT_ARCH_" };

static const struct name clock_items[] = {
	NAME_OF("CLOCK_REALTIME", 0),
	NAME_OF("CLOCK_REALTIME_COARSE", 5),
	NAME_OF("CLOCK_REALTIME_ALARM", 8),
	NAME_OF("CLOCK_MONOTONIC", 1),
	NAME_OF("CLOCK_MONOTONIC_RAW", 4),
	NAME_OF("CLOCK_MONOTONIC_COARSE", 6),
	NAME_OF("CLOCK_PROCESS_CPUTIME_ID", 2),
	NAME_OF("CLOCK_THREAD_CPUTIME_ID", 3),
	NAME_OF("CLOCK_BOOTTIME", 7),
	NAME_OF("CLOCK_BOOTTIME_ALARM", 9),
	NAME_OF("CLOCK_TAI", 11),
};
const struct names clock_names = { "CLOCK_", REST_DECIMAL, NAMES_ITEMS(clock_items) };

static const struct name timex_status_items[] = {
	NAME_BIT("STA_PLL", 0x1),
	NAME_BIT("STA_PPSFREQ", 0x2),
	NAME_BIT("STA_PPSTIME", 0x4),
	NAME_BIT("STA_FLL", 0x8),
	NAME_BIT("STA_INS", 0x10),
	NAME_BIT("STA_DEL", 0x20),
	NAME_BIT("STA_UNSYNC", 0x40),
	NAME_BIT("STA_FREQHOLD", 0x80),
	NAME_BIT("STA_PPSSIGNAL", 0x100),
	NAME_BIT("STA_PPSJITTER", 0x200),
	NAME_BIT("STA_PPSWANDER", 0x400),
	NAME_BIT("STA_PPSERROR", 0x800),
	NAME_BIT("STA_CLOCKERR", 0x1000),
	NAME_BIT("STA_NANO", 0x2000),
	NAME_BIT("STA_MODE", 0x4000),
	NAME_BIT("STA_CLK", 0x8000),
};
const struct names timex_status_names = { "STA_", REST_HEX, NAMES_ITEMS(timex_status_items), .unknown = "STA_" };

static const struct name timex_mode_items[] = {
	NAME_BIT("ADJ_OFFSET_SS_READ", 0xa001),
	NAME_BIT("ADJ_OFFSET_SINGLESHOT", 0x8001),
	NAME_BIT("ADJ_OFFSET", 0x1),
	NAME_BIT("ADJ_FREQUENCY", 0x2),
	NAME_BIT("ADJ_MAXERROR", 0x4),
	NAME_BIT("ADJ_ESTERROR", 0x8),
	NAME_BIT("ADJ_STATUS", 0x10),
	NAME_BIT("ADJ_TIMECONST", 0x20),
	NAME_BIT("ADJ_TAI", 0x80),
	NAME_BIT("ADJ_SETOFFSET", 0x100),
	NAME_BIT("ADJ_MICRO", 0x1000),
	NAME_BIT("ADJ_NANO", 0x2000),
	NAME_BIT("ADJ_TICK", 0x4000),
};
const struct names timex_mode_names = { "ADJ_", REST_HEX, NAMES_ITEMS(timex_mode_items), .unknown = "ADJ_" };

static const struct name timex_state_items[] = {
	NAME_OF("TIME_OK", 0),
	NAME_OF("TIME_INS", 1),
	NAME_OF("TIME_DEL", 2),
	NAME_OF("TIME_OOP", 3),
	NAME_OF("TIME_WAIT", 4),
	NAME_OF("TIME_ERROR", 5),
};
const struct names timex_state_names = { "TIME_", REST_DECIMAL, NAMES_ITEMS(timex_state_items) };

static const struct name wait_clock_items[] = {
	NAME_OF("CLOCK_REALTIME", 0x0),
	NAME_OF("CLOCK_REALTIME_COARSE", 0x5),
	NAME_OF("CLOCK_REALTIME_ALARM", 0x8),
	NAME_OF("CLOCK_MONOTONIC", 0x1),
	NAME_OF("CLOCK_MONOTONIC_RAW", 0x4),
	NAME_OF("CLOCK_MONOTONIC_COARSE", 0x6),
	NAME_OF("CLOCK_PROCESS_CPUTIME_ID", 0x2),
	NAME_OF("CLOCK_THREAD_CPUTIME_ID", 0x3),
	NAME_OF("CLOCK_BOOTTIME", 0x7),
	NAME_OF("CLOCK_BOOTTIME_ALARM", 0x9),
	NAME_OF("CLOCK_TAI", 0xb),
};
const struct names wait_clock_names = { "CLOCK_", REST_HEX, NAMES_ITEMS(wait_clock_items), .unknown = "CLOCK_" };

static const struct name timer_items[] = {
	NAME_BIT("TIMER_ABSTIME", 0x1),
};
const struct names timer_names = { "TIMER_", REST_HEX, NAMES_ITEMS(timer_items), .unknown = "TIMER_" };

static const struct name itimer_items[] = {
	NAME_OF("ITIMER_REAL", 0x0),
	NAME_OF("ITIMER_VIRTUAL", 0x1),
	NAME_OF("ITIMER_PROF", 0x2),
};
const struct names itimer_names = { "ITIMER_", REST_HEX, NAMES_ITEMS(itimer_items), .unknown = "ITIMER_" };

static const struct name timerfd_create_items[] = {
	NAME_BIT("TFD_CLOEXEC", 0x80000),
	NAME_BIT("TFD_NONBLOCK", 0x800),
};
const struct names timerfd_create_names = { "TFD_", REST_HEX, NAMES_ITEMS(timerfd_create_items), .unknown = "TFD_" };

static const struct name timerfd_items[] = {
	NAME_BIT("TFD_TIMER_ABSTIME", 0x1),
	NAME_BIT("TFD_TIMER_CANCEL_ON_SET", 0x2),
};
const struct names timerfd_names = { "TFD_TIMER_", REST_HEX, NAMES_ITEMS(timerfd_items), .unknown = "TFD_TIMER_" };

static const struct name poll_items[] = {
	NAME_BIT("POLLIN", 0x1),
	NAME_BIT("POLLPRI", 0x2),
	NAME_BIT("POLLOUT", 0x4),
	NAME_BIT("POLLERR", 0x8),
	NAME_BIT("POLLHUP", 0x10),
	NAME_BIT("POLLNVAL", 0x20),
	NAME_BIT("POLLRDNORM", 0x40),
	NAME_BIT("POLLRDBAND", 0x80),
	NAME_BIT("POLLWRNORM", 0x100),
	NAME_BIT("POLLWRBAND", 0x200),
	NAME_BIT("POLLMSG", 0x400),
	NAME_BIT("POLLREMOVE", 0x1000),
	NAME_BIT("POLLRDHUP", 0x2000),
};
const struct names poll_names = { "POLL", REST_HEX, NAMES_ITEMS(poll_items), .unknown = "POLL" };

static const struct name epoll_create_items[] = {
	NAME_BIT("EPOLL_CLOEXEC", 0x80000),
};
const struct names epoll_create_names = { "EPOLL_", REST_HEX, NAMES_ITEMS(epoll_create_items), .unknown = "EPOLL_" };

static const struct name epoll_op_items[] = {
	NAME_OF("EPOLL_CTL_ADD", 0x1),
	NAME_OF("EPOLL_CTL_DEL", 0x2),
	NAME_OF("EPOLL_CTL_MOD", 0x3),
};
const struct names epoll_op_names = { "EPOLL_CTL_", REST_HEX, NAMES_ITEMS(epoll_op_items), .unknown = "EPOLL_CTL_" };

static const struct name epoll_items[] = {
	NAME_BIT("EPOLLIN", 0x1),
	NAME_BIT("EPOLLPRI", 0x2),
	NAME_BIT("EPOLLOUT", 0x4),
	NAME_BIT("EPOLLERR", 0x8),
	NAME_BIT("EPOLLHUP", 0x10),
	NAME_BIT("EPOLLNVAL", 0x20),
	NAME_BIT("EPOLLRDNORM", 0x40),
	NAME_BIT("EPOLLRDBAND", 0x80),
	NAME_BIT("EPOLLWRNORM", 0x100),
	NAME_BIT("EPOLLWRBAND", 0x200),
	NAME_BIT("EPOLLMSG", 0x400),
	NAME_BIT("EPOLLRDHUP", 0x2000),
	NAME_BIT("EPOLLEXCLUSIVE", 0x10000000),
	NAME_BIT("EPOLLWAKEUP", 0x20000000),
	NAME_BIT("EPOLLONESHOT", 0x40000000),
	NAME_BIT("EPOLLET", 0x80000000),
};
const struct names epoll_names = { "EPOLL", REST_HEX, NAMES_ITEMS(epoll_items), .unknown = "EPOLL" };

static const struct name family_items[] = {
	NAME_OF("AF_UNIX", 0x1),
	NAME_OF("AF_NETLINK", 0x10),
	NAME_OF("AF_UNSPEC", 0x0),
	NAME_OF("AF_INET", 0x2),
	NAME_OF("AF_AX25", 0x3),
	NAME_OF("AF_IPX", 0x4),
	NAME_OF("AF_APPLETALK", 0x5),
	NAME_OF("AF_NETROM", 0x6),
	NAME_OF("AF_BRIDGE", 0x7),
	NAME_OF("AF_ATMPVC", 0x8),
	NAME_OF("AF_X25", 0x9),
	NAME_OF("AF_INET6", 0xa),
	NAME_OF("AF_ROSE", 0xb),
	NAME_OF("AF_DECnet", 0xc),
	NAME_OF("AF_NETBEUI", 0xd),
	NAME_OF("AF_SECURITY", 0xe),
	NAME_OF("AF_KEY", 0xf),
	NAME_OF("AF_PACKET", 0x11),
	NAME_OF("AF_ASH", 0x12),
	NAME_OF("AF_ECONET", 0x13),
	NAME_OF("AF_ATMSVC", 0x14),
	NAME_OF("AF_RDS", 0x15),
	NAME_OF("AF_SNA", 0x16),
	NAME_OF("AF_IRDA", 0x17),
	NAME_OF("AF_PPPOX", 0x18),
	NAME_OF("AF_WANPIPE", 0x19),
	NAME_OF("AF_LLC", 0x1a),
	NAME_OF("AF_IB", 0x1b),
	NAME_OF("AF_MPLS", 0x1c),
	NAME_OF("AF_CAN", 0x1d),
	NAME_OF("AF_TIPC", 0x1e),
	NAME_OF("AF_BLUETOOTH", 0x1f),
	NAME_OF("AF_IUCV", 0x20),
	NAME_OF("AF_RXRPC", 0x21),
	NAME_OF("AF_ISDN", 0x22),
	NAME_OF("AF_PHONET", 0x23),
	NAME_OF("AF_IEEE802154", 0x24),
	NAME_OF("AF_CAIF", 0x25),
	NAME_OF("AF_ALG", 0x26),
	NAME_OF("AF_NFC", 0x27),
	NAME_OF("AF_VSOCK", 0x28),
	NAME_OF("AF_KCM", 0x29),
	NAME_OF("AF_QIPCRTR", 0x2a),
	NAME_OF("AF_SMC", 0x2b),
	NAME_OF("AF_XDP", 0x2c),
	NAME_OF("AF_MCTP", 0x2d),
};
const struct names family_names = { "AF_", REST_HEX, NAMES_ITEMS(family_items), .unknown = "AF_" };

static const struct name socket_type_items[] = {
	{ "SOCK_STREAM", 0x1, 0xf },
	{ "SOCK_DGRAM", 0x2, 0xf },
	{ "SOCK_RAW", 0x3, 0xf },
	{ "SOCK_RDM", 0x4, 0xf },
	{ "SOCK_SEQPACKET", 0x5, 0xf },
	{ "SOCK_DCCP", 0x6, 0xf },
	{ "SOCK_PACKET", 0xa, 0xf },
	NAME_BIT("SOCK_CLOEXEC", 0x80000),
	NAME_BIT("SOCK_NONBLOCK", 0x800),
};
const struct names socket_type_names = { "SOCK_", REST_HEX, NAMES_ITEMS(socket_type_items), .unknown = "SOCK_" };

static const struct name ip_protocol_items[] = {
	NAME_OF("IPPROTO_IP", 0),
	NAME_OF("IPPROTO_ICMP", 1),
	NAME_OF("IPPROTO_IGMP", 2),
	NAME_OF("IPPROTO_IPIP", 4),
	NAME_OF("IPPROTO_TCP", 6),
	NAME_OF("IPPROTO_EGP", 8),
	NAME_OF("IPPROTO_PUP", 12),
	NAME_OF("IPPROTO_UDP", 17),
	NAME_OF("IPPROTO_IDP", 22),
	NAME_OF("IPPROTO_TP", 29),
	NAME_OF("IPPROTO_DCCP", 33),
	NAME_OF("IPPROTO_IPV6", 41),
	NAME_OF("IPPROTO_RSVP", 46),
	NAME_OF("IPPROTO_GRE", 47),
	NAME_OF("IPPROTO_ESP", 50),
	NAME_OF("IPPROTO_AH", 51),
	NAME_OF("IPPROTO_MTP", 92),
	NAME_OF("IPPROTO_BEETPH", 94),
	NAME_OF("IPPROTO_ENCAP", 98),
	NAME_OF("IPPROTO_PIM", 103),
	NAME_OF("IPPROTO_COMP", 108),
	NAME_OF("IPPROTO_L2TP", 115),
	NAME_OF("IPPROTO_SCTP", 132),
	NAME_OF("IPPROTO_UDPLITE", 136),
	NAME_OF("IPPROTO_MPLS", 137),
	NAME_OF("IPPROTO_ETHERNET", 143),
	NAME_OF("IPPROTO_AGGFRAG", 144),
	NAME_OF("IPPROTO_RAW", 255),
	NAME_OF("IPPROTO_SMC", 256),
	NAME_OF("IPPROTO_MPTCP", 262),
	NAME_OF("IPPROTO_ROUTING", 43),
	NAME_OF("IPPROTO_FRAGMENT", 44),
	NAME_OF("IPPROTO_ICMPV6", 58),
	NAME_OF("IPPROTO_NONE", 59),
	NAME_OF("IPPROTO_DSTOPTS", 60),
	NAME_OF("IPPROTO_MH", 135),
};
const struct names ip_protocol_names = { "IPPROTO_", REST_DECIMAL, NAMES_ITEMS(ip_protocol_items) };

static const struct name netlink_protocol_items[] = {
	NAME_OF("NETLINK_ROUTE", 0),
	NAME_OF("NETLINK_USERSOCK", 2),
	NAME_OF("NETLINK_FIREWALL", 3),
	NAME_OF("NETLINK_SOCK_DIAG", 4),
	NAME_OF("NETLINK_NFLOG", 5),
	NAME_OF("NETLINK_XFRM", 6),
	NAME_OF("NETLINK_SELINUX", 7),
	NAME_OF("NETLINK_ISCSI", 8),
	NAME_OF("NETLINK_AUDIT", 9),
	NAME_OF("NETLINK_FIB_LOOKUP", 10),
	NAME_OF("NETLINK_CONNECTOR", 11),
	NAME_OF("NETLINK_NETFILTER", 12),
	NAME_OF("NETLINK_KOBJECT_UEVENT", 15),
	NAME_OF("NETLINK_GENERIC", 16),
	NAME_OF("NETLINK_SCSITRANSPORT", 18),
	NAME_OF("NETLINK_RDMA", 20),
	NAME_OF("NETLINK_CRYPTO", 21),
	NAME_OF("NETLINK_SMC", 22),
};
const struct names netlink_protocol_names = { "NETLINK_", REST_DECIMAL, NAMES_ITEMS(netlink_protocol_items) };

static const struct name message_items[] = {
	NAME_BIT("MSG_OOB", 0x1),
	NAME_BIT("MSG_PEEK", 0x2),
	NAME_BIT("MSG_DONTROUTE", 0x4),
	NAME_BIT("MSG_CTRUNC", 0x8),
	NAME_BIT("MSG_PROXY", 0x10),
	NAME_BIT("MSG_TRUNC", 0x20),
	NAME_BIT("MSG_DONTWAIT", 0x40),
	NAME_BIT("MSG_EOR", 0x80),
	NAME_BIT("MSG_WAITALL", 0x100),
	NAME_BIT("MSG_FIN", 0x200),
	NAME_BIT("MSG_SYN", 0x400),
	NAME_BIT("MSG_CONFIRM", 0x800),
	NAME_BIT("MSG_RST", 0x1000),
	NAME_BIT("MSG_ERRQUEUE", 0x2000),
	NAME_BIT("MSG_NOSIGNAL", 0x4000),
	NAME_BIT("MSG_MORE", 0x8000),
	NAME_BIT("MSG_WAITFORONE", 0x10000),
	NAME_BIT("MSG_BATCH", 0x40000),
	NAME_BIT("MSG_ZEROCOPY", 0x4000000),
	NAME_BIT("MSG_FASTOPEN", 0x20000000),
	NAME_BIT("MSG_CMSG_CLOEXEC", 0x40000000),
};
const struct names message_names = { "MSG_", REST_HEX, NAMES_ITEMS(message_items), .unknown = "MSG_" };

static const struct name shutdown_items[] = {
	NAME_OF("SHUT_RD", 0x0),
	NAME_OF("SHUT_WR", 0x1),
	NAME_OF("SHUT_RDWR", 0x2),
};
const struct names shutdown_names = { "SHUT_", REST_HEX, NAMES_ITEMS(shutdown_items), .unknown = "SHUT_" };

static const struct name level_items[] = {
	NAME_OF("SOL_RAW", 255),
	NAME_OF("SOL_DECNET", 261),
	NAME_OF("SOL_X25", 262),
	NAME_OF("SOL_PACKET", 263),
	NAME_OF("SOL_ATM", 264),
	NAME_OF("SOL_AAL", 265),
	NAME_OF("SOL_IRDA", 266),
	NAME_OF("SOL_NETBEUI", 267),
	NAME_OF("SOL_LLC", 268),
	NAME_OF("SOL_DCCP", 269),
	NAME_OF("SOL_NETLINK", 270),
	NAME_OF("SOL_TIPC", 271),
	NAME_OF("SOL_RXRPC", 272),
	NAME_OF("SOL_PPPOL2TP", 273),
	NAME_OF("SOL_BLUETOOTH", 274),
	NAME_OF("SOL_PNPIPE", 275),
	NAME_OF("SOL_RDS", 276),
	NAME_OF("SOL_IUCV", 277),
	NAME_OF("SOL_CAIF", 278),
	NAME_OF("SOL_ALG", 279),
	NAME_OF("SOL_NFC", 280),
	NAME_OF("SOL_KCM", 281),
	NAME_OF("SOL_TLS", 282),
	NAME_OF("SOL_XDP", 283),
	NAME_OF("SOL_MPTCP", 284),
	NAME_OF("SOL_MCTP", 285),
	NAME_OF("SOL_SMC", 286),
	NAME_OF("SOL_SOCKET", 1),
	NAME_OF("SOL_IP", 0),
	NAME_OF("SOL_IPV6", 41),
	NAME_OF("SOL_ICMPV6", 58),
	NAME_OF("SOL_TCP", 6),
	NAME_OF("SOL_UDP", 17),
};
const struct names level_names = { "SOL_", REST_DECIMAL, NAMES_ITEMS(level_items) };

static const struct name socket_option_items[] = {
	NAME_OF("SO_DEBUG", 1),
	NAME_OF("SO_REUSEADDR", 2),
	NAME_OF("SO_TYPE", 3),
	NAME_OF("SO_ERROR", 4),
	NAME_OF("SO_DONTROUTE", 5),
	NAME_OF("SO_BROADCAST", 6),
	NAME_OF("SO_SNDBUF", 7),
	NAME_OF("SO_RCVBUF", 8),
	NAME_OF("SO_SNDBUFFORCE", 32),
	NAME_OF("SO_RCVBUFFORCE", 33),
	NAME_OF("SO_KEEPALIVE", 9),
	NAME_OF("SO_OOBINLINE", 10),
	NAME_OF("SO_NO_CHECK", 11),
	NAME_OF("SO_PRIORITY", 12),
	NAME_OF("SO_LINGER", 13),
	NAME_OF("SO_BSDCOMPAT", 14),
	NAME_OF("SO_REUSEPORT", 15),
	NAME_OF("SO_PASSCRED", 16),
	NAME_OF("SO_PEERCRED", 17),
	NAME_OF("SO_RCVLOWAT", 18),
	NAME_OF("SO_SNDLOWAT", 19),
	NAME_OF("SO_RCVTIMEO_OLD", 20),
	NAME_OF("SO_SNDTIMEO_OLD", 21),
	NAME_OF("SO_SECURITY_AUTHENTICATION", 22),
	NAME_OF("SO_SECURITY_ENCRYPTION_TRANSPORT", 23),
	NAME_OF("SO_SECURITY_ENCRYPTION_NETWORK", 24),
	NAME_OF("SO_BINDTODEVICE", 25),
	NAME_OF("SO_ATTACH_FILTER", 26),
	NAME_OF("SO_DETACH_FILTER", 27),
	NAME_OF("SO_PEERNAME", 28),
	NAME_OF("SO_ACCEPTCONN", 30),
	NAME_OF("SO_PEERSEC", 31),
	NAME_OF("SO_PASSSEC", 34),
	NAME_OF("SO_MARK", 36),
	NAME_OF("SO_PROTOCOL", 38),
	NAME_OF("SO_DOMAIN", 39),
	NAME_OF("SO_RXQ_OVFL", 40),
	NAME_OF("SO_WIFI_STATUS", 41),
	NAME_OF("SO_PEEK_OFF", 42),
	NAME_OF("SO_NOFCS", 43),
	NAME_OF("SO_LOCK_FILTER", 44),
	NAME_OF("SO_SELECT_ERR_QUEUE", 45),
	NAME_OF("SO_BUSY_POLL", 46),
	NAME_OF("SO_MAX_PACING_RATE", 47),
	NAME_OF("SO_BPF_EXTENSIONS", 48),
	NAME_OF("SO_INCOMING_CPU", 49),
	NAME_OF("SO_ATTACH_BPF", 50),
	NAME_OF("SO_ATTACH_REUSEPORT_CBPF", 51),
	NAME_OF("SO_ATTACH_REUSEPORT_EBPF", 52),
	NAME_OF("SO_CNX_ADVICE", 53),
	NAME_OF("SO_MEMINFO", 55),
	NAME_OF("SO_INCOMING_NAPI_ID", 56),
	NAME_OF("SO_COOKIE", 57),
	NAME_OF("SO_PEERGROUPS", 59),
	NAME_OF("SO_ZEROCOPY", 60),
	NAME_OF("SO_TXTIME", 61),
	NAME_OF("SO_BINDTOIFINDEX", 62),
	NAME_OF("SO_TIMESTAMP_OLD", 29),
	NAME_OF("SO_TIMESTAMPNS_OLD", 35),
	NAME_OF("SO_TIMESTAMPING_OLD", 37),
	NAME_OF("SO_TIMESTAMP_NEW", 63),
	NAME_OF("SO_TIMESTAMPNS_NEW", 64),
	NAME_OF("SO_TIMESTAMPING_NEW", 65),
	NAME_OF("SO_RCVTIMEO_NEW", 66),
	NAME_OF("SO_SNDTIMEO_NEW", 67),
	NAME_OF("SO_DETACH_REUSEPORT_BPF", 68),
	NAME_OF("SO_PREFER_BUSY_POLL", 69),
	NAME_OF("SO_BUSY_POLL_BUDGET", 70),
	NAME_OF("SO_NETNS_COOKIE", 71),
	NAME_OF("SO_BUF_LOCK", 72),
	NAME_OF("SO_RESERVE_MEM", 73),
	NAME_OF("SO_TXREHASH", 74),
	NAME_OF("SO_RCVMARK", 75),
	NAME_OF("SO_PASSPIDFD", 76),
	NAME_OF("SO_PEERPIDFD", 77),
	NAME_OF("SO_DEVMEM_LINEAR", 78),
	NAME_OF("SO_DEVMEM_DMABUF", 79),
	NAME_OF("SO_DEVMEM_DONTNEED", 80),
	NAME_OF("SO_RCVPRIORITY", 82),
	NAME_OF("SO_PASSRIGHTS", 83),
	NAME_OF("SO_INQ", 84),
	NAME_OF("SO_RIGHTS_NOTRUNC", 85),
};
const struct names socket_option_names = { "SO_", REST_DECIMAL, NAMES_ITEMS(socket_option_items) };

static const struct name ip_option_items[] = {
	NAME_OF("IP_TOS", 1),
	NAME_OF("IP_TTL", 2),
	NAME_OF("IP_HDRINCL", 3),
	NAME_OF("IP_OPTIONS", 4),
	NAME_OF("IP_ROUTER_ALERT", 5),
	NAME_OF("IP_RECVOPTS", 6),
	NAME_OF("IP_RETOPTS", 7),
	NAME_OF("IP_PKTINFO", 8),
	NAME_OF("IP_PKTOPTIONS", 9),
	NAME_OF("IP_MTU_DISCOVER", 10),
	NAME_OF("IP_RECVERR", 11),
	NAME_OF("IP_RECVTTL", 12),
	NAME_OF("IP_RECVTOS", 13),
	NAME_OF("IP_MTU", 14),
	NAME_OF("IP_FREEBIND", 15),
	NAME_OF("IP_IPSEC_POLICY", 16),
	NAME_OF("IP_XFRM_POLICY", 17),
	NAME_OF("IP_PASSSEC", 18),
	NAME_OF("IP_TRANSPARENT", 19),
	NAME_OF("IP_ORIGDSTADDR", 20),
	NAME_OF("IP_MINTTL", 21),
	NAME_OF("IP_NODEFRAG", 22),
	NAME_OF("IP_CHECKSUM", 23),
	NAME_OF("IP_BIND_ADDRESS_NO_PORT", 24),
	NAME_OF("IP_RECVFRAGSIZE", 25),
	NAME_OF("IP_RECVERR_RFC4884", 26),
	NAME_OF("IP_MULTICAST_IF", 32),
	NAME_OF("IP_MULTICAST_TTL", 33),
	NAME_OF("IP_MULTICAST_LOOP", 34),
	NAME_OF("IP_ADD_MEMBERSHIP", 35),
	NAME_OF("IP_DROP_MEMBERSHIP", 36),
	NAME_OF("IP_UNBLOCK_SOURCE", 37),
	NAME_OF("IP_BLOCK_SOURCE", 38),
	NAME_OF("IP_ADD_SOURCE_MEMBERSHIP", 39),
	NAME_OF("IP_DROP_SOURCE_MEMBERSHIP", 40),
	NAME_OF("IP_MSFILTER", 41),
	NAME_OF("IP_MULTICAST_ALL", 49),
	NAME_OF("IP_UNICAST_IF", 50),
	NAME_OF("IP_LOCAL_PORT_RANGE", 51),
	NAME_OF("IP_PROTOCOL", 52),
	NAME_OF("MCAST_JOIN_GROUP", 42),
	NAME_OF("MCAST_BLOCK_SOURCE", 43),
	NAME_OF("MCAST_UNBLOCK_SOURCE", 44),
	NAME_OF("MCAST_LEAVE_GROUP", 45),
	NAME_OF("MCAST_JOIN_SOURCE_GROUP", 46),
	NAME_OF("MCAST_LEAVE_SOURCE_GROUP", 47),
	NAME_OF("MCAST_MSFILTER", 48),
};
const struct names ip_option_names = { "IP_", REST_DECIMAL, NAMES_ITEMS(ip_option_items) };

static const struct name ipv6_option_items[] = {
	NAME_OF("IPV6_ADDRFORM", 1),
	NAME_OF("IPV6_2292PKTINFO", 2),
	NAME_OF("IPV6_2292HOPOPTS", 3),
	NAME_OF("IPV6_2292DSTOPTS", 4),
	NAME_OF("IPV6_2292RTHDR", 5),
	NAME_OF("IPV6_2292PKTOPTIONS", 6),
	NAME_OF("IPV6_CHECKSUM", 7),
	NAME_OF("IPV6_2292HOPLIMIT", 8),
	NAME_OF("IPV6_NEXTHOP", 9),
	NAME_OF("IPV6_AUTHHDR", 10),
	NAME_OF("IPV6_FLOWINFO", 11),
	NAME_OF("IPV6_UNICAST_HOPS", 16),
	NAME_OF("IPV6_MULTICAST_IF", 17),
	NAME_OF("IPV6_MULTICAST_HOPS", 18),
	NAME_OF("IPV6_MULTICAST_LOOP", 19),
	NAME_OF("IPV6_ADD_MEMBERSHIP", 20),
	NAME_OF("IPV6_DROP_MEMBERSHIP", 21),
	NAME_OF("IPV6_ROUTER_ALERT", 22),
	NAME_OF("IPV6_MTU_DISCOVER", 23),
	NAME_OF("IPV6_MTU", 24),
	NAME_OF("IPV6_RECVERR", 25),
	NAME_OF("IPV6_V6ONLY", 26),
	NAME_OF("IPV6_JOIN_ANYCAST", 27),
	NAME_OF("IPV6_LEAVE_ANYCAST", 28),
	NAME_OF("IPV6_MULTICAST_ALL", 29),
	NAME_OF("IPV6_ROUTER_ALERT_ISOLATE", 30),
	NAME_OF("IPV6_RECVERR_RFC4884", 31),
	NAME_OF("IPV6_FLOWLABEL_MGR", 32),
	NAME_OF("IPV6_FLOWINFO_SEND", 33),
	NAME_OF("IPV6_IPSEC_POLICY", 34),
	NAME_OF("IPV6_XFRM_POLICY", 35),
	NAME_OF("IPV6_HDRINCL", 36),
	NAME_OF("IPV6_RECVPKTINFO", 49),
	NAME_OF("IPV6_PKTINFO", 50),
	NAME_OF("IPV6_RECVHOPLIMIT", 51),
	NAME_OF("IPV6_HOPLIMIT", 52),
	NAME_OF("IPV6_RECVHOPOPTS", 53),
	NAME_OF("IPV6_HOPOPTS", 54),
	NAME_OF("IPV6_RTHDRDSTOPTS", 55),
	NAME_OF("IPV6_RECVRTHDR", 56),
	NAME_OF("IPV6_RTHDR", 57),
	NAME_OF("IPV6_RECVDSTOPTS", 58),
	NAME_OF("IPV6_DSTOPTS", 59),
	NAME_OF("IPV6_RECVPATHMTU", 60),
	NAME_OF("IPV6_PATHMTU", 61),
	NAME_OF("IPV6_DONTFRAG", 62),
	NAME_OF("IPV6_RECVTCLASS", 66),
	NAME_OF("IPV6_TCLASS", 67),
	NAME_OF("IPV6_AUTOFLOWLABEL", 70),
	NAME_OF("IPV6_ADDR_PREFERENCES", 72),
	NAME_OF("IPV6_MINHOPCOUNT", 73),
	NAME_OF("IPV6_ORIGDSTADDR", 74),
	NAME_OF("IPV6_TRANSPARENT", 75),
	NAME_OF("IPV6_UNICAST_IF", 76),
	NAME_OF("IPV6_RECVFRAGSIZE", 77),
	NAME_OF("IPV6_FREEBIND", 78),
	NAME_OF("MCAST_JOIN_GROUP", 42),
	NAME_OF("MCAST_LEAVE_GROUP", 45),
};
const struct names ipv6_option_names = { "IPV6_", REST_DECIMAL, NAMES_ITEMS(ipv6_option_items) };

static const struct name tcp_option_items[] = {
	NAME_OF("TCP_NODELAY", 1),
	NAME_OF("TCP_MAXSEG", 2),
	NAME_OF("TCP_CORK", 3),
	NAME_OF("TCP_KEEPIDLE", 4),
	NAME_OF("TCP_KEEPINTVL", 5),
	NAME_OF("TCP_KEEPCNT", 6),
	NAME_OF("TCP_SYNCNT", 7),
	NAME_OF("TCP_LINGER2", 8),
	NAME_OF("TCP_DEFER_ACCEPT", 9),
	NAME_OF("TCP_WINDOW_CLAMP", 10),
	NAME_OF("TCP_INFO", 11),
	NAME_OF("TCP_QUICKACK", 12),
	NAME_OF("TCP_CONGESTION", 13),
	NAME_OF("TCP_MD5SIG", 14),
	NAME_OF("TCP_THIN_LINEAR_TIMEOUTS", 16),
	NAME_OF("TCP_THIN_DUPACK", 17),
	NAME_OF("TCP_USER_TIMEOUT", 18),
	NAME_OF("TCP_REPAIR", 19),
	NAME_OF("TCP_QUEUE_SEQ", 21),
	NAME_OF("TCP_REPAIR_OPTIONS", 22),
	NAME_OF("TCP_FASTOPEN", 23),
	NAME_OF("TCP_TIMESTAMP", 24),
	NAME_OF("TCP_NOTSENT_LOWAT", 25),
	NAME_OF("TCP_CC_INFO", 26),
	NAME_OF("TCP_SAVE_SYN", 27),
	NAME_OF("TCP_SAVED_SYN", 28),
	NAME_OF("TCP_REPAIR_WINDOW", 29),
	NAME_OF("TCP_FASTOPEN_CONNECT", 30),
	NAME_OF("TCP_ULP", 31),
	NAME_OF("TCP_MD5SIG_EXT", 32),
	NAME_OF("TCP_FASTOPEN_KEY", 33),
	NAME_OF("TCP_FASTOPEN_NO_COOKIE", 34),
	NAME_OF("TCP_ZEROCOPY_RECEIVE", 35),
	NAME_OF("TCP_INQ", 36),
	NAME_OF("TCP_TX_DELAY", 37),
	NAME_OF("TCP_AO_ADD_KEY", 38),
	NAME_OF("TCP_AO_DEL_KEY", 39),
	NAME_OF("TCP_AO_INFO", 40),
	NAME_OF("TCP_AO_GET_KEYS", 41),
	NAME_OF("TCP_AO_REPAIR", 42),
	NAME_OF("TCP_IS_MPTCP", 43),
	NAME_OF("TCP_RTO_MAX_MS", 44),
	NAME_OF("TCP_RTO_MIN_US", 45),
	NAME_OF("TCP_DELACK_MAX_US", 46),
};
const struct names tcp_option_names = { "TCP_", REST_DECIMAL, NAMES_ITEMS(tcp_option_items) };

static const struct name udp_option_items[] = {
	NAME_OF("UDP_CORK", 1),
	NAME_OF("UDP_ENCAP", 100),
	NAME_OF("UDP_NO_CHECK6_TX", 101),
	NAME_OF("UDP_NO_CHECK6_RX", 102),
	NAME_OF("UDP_SEGMENT", 103),
	NAME_OF("UDP_GRO", 104),
};
const struct names udp_option_names = { "UDP_", REST_DECIMAL, NAMES_ITEMS(udp_option_items) };

static const struct name netlink_option_items[] = {
	NAME_OF("NETLINK_ADD_MEMBERSHIP", 1),
	NAME_OF("NETLINK_DROP_MEMBERSHIP", 2),
	NAME_OF("NETLINK_LIST_MEMBERSHIPS", 9),
	NAME_OF("NETLINK_PKTINFO", 3),
	NAME_OF("NETLINK_BROADCAST_ERROR", 4),
	NAME_OF("NETLINK_NO_ENOBUFS", 5),
	NAME_OF("NETLINK_LISTEN_ALL_NSID", 8),
	NAME_OF("NETLINK_CAP_ACK", 10),
	NAME_OF("NETLINK_EXT_ACK", 11),
	NAME_OF("NETLINK_GET_STRICT_CHK", 12),
};
const struct names netlink_option_names = { "NETLINK_", REST_DECIMAL, NAMES_ITEMS(netlink_option_items) };

static const struct name packet_option_items[] = {
	NAME_OF("PACKET_ADD_MEMBERSHIP", 1),
	NAME_OF("PACKET_DROP_MEMBERSHIP", 2),
	NAME_OF("PACKET_RECV_OUTPUT", 3),
	NAME_OF("PACKET_RX_RING", 5),
	NAME_OF("PACKET_TX_RING", 13),
	NAME_OF("PACKET_STATISTICS", 6),
	NAME_OF("PACKET_COPY_THRESH", 7),
	NAME_OF("PACKET_AUXDATA", 8),
	NAME_OF("PACKET_ORIGDEV", 9),
	NAME_OF("PACKET_VERSION", 10),
	NAME_OF("PACKET_HDRLEN", 11),
	NAME_OF("PACKET_RESERVE", 12),
	NAME_OF("PACKET_LOSS", 14),
	NAME_OF("PACKET_VNET_HDR", 15),
	NAME_OF("PACKET_VNET_HDR_SZ", 24),
	NAME_OF("PACKET_TX_TIMESTAMP", 16),
	NAME_OF("PACKET_TIMESTAMP", 17),
	NAME_OF("PACKET_FANOUT", 18),
	NAME_OF("PACKET_TX_HAS_OFF", 19),
	NAME_OF("PACKET_QDISC_BYPASS", 20),
	NAME_OF("PACKET_ROLLOVER_STATS", 21),
	NAME_OF("PACKET_FANOUT_DATA", 22),
	NAME_OF("PACKET_IGNORE_OUTGOING", 23),
};
const struct names packet_option_names = { "PACKET_", REST_DECIMAL, NAMES_ITEMS(packet_option_items), .unknown = "PACKET_" };

static const struct name packet_member_items[] = {
	NAME_OF("PACKET_MR_MULTICAST", 0x0),
	NAME_OF("PACKET_MR_PROMISC", 0x1),
	NAME_OF("PACKET_MR_ALLMULTI", 0x2),
	NAME_OF("PACKET_MR_UNICAST", 0x3),
};
const struct names packet_member_names = { "PACKET_MR_", REST_HEX, NAMES_ITEMS(packet_member_items), .unknown = "PACKET_MR_" };

static const struct name raw_option_items[] = {
	NAME_OF("ICMP_FILTER", 1),
};
const struct names raw_option_names = { NULL, REST_DECIMAL, NAMES_ITEMS(raw_option_items) };

static const struct name control_items[] = {
	NAME_OF("SCM_RIGHTS", 1),
	NAME_OF("SCM_CREDENTIALS", 2),
	NAME_OF("SCM_SECURITY", 3),
	NAME_OF("SCM_PIDFD", 4),
	NAME_OF("SO_TIMESTAMP_OLD", 29),
	NAME_OF("SO_TIMESTAMPNS_OLD", 35),
	NAME_OF("SO_TIMESTAMPING_OLD", 37),
	NAME_OF("SO_TIMESTAMP_NEW", 63),
	NAME_OF("SO_TIMESTAMPNS_NEW", 64),
	NAME_OF("SO_TIMESTAMPING_NEW", 65),
};
const struct names control_names = { "SCM_", REST_DECIMAL, NAMES_ITEMS(control_items) };

static const struct name ip_control_items[] = {
	NAME_OF("IP_TOS", 0x1),
	NAME_OF("IP_TTL", 0x2),
	NAME_OF("IP_RECVOPTS", 0x6),
	NAME_OF("IP_RETOPTS", 0x7),
	NAME_OF("IP_PKTINFO", 0x8),
	NAME_OF("IP_RECVERR", 0xb),
	NAME_OF("IP_ORIGDSTADDR", 0x14),
	NAME_OF("IP_CHECKSUM", 0x17),
	NAME_OF("IP_RECVFRAGSIZE", 0x19),
	NAME_OF("IP_PROTOCOL", 0x34),
};
const struct names ip_control_names = { "IP_", REST_HEX, NAMES_ITEMS(ip_control_items), .unknown = "IP_" };

static const struct name packet_type_items[] = {
	NAME_OF("PACKET_HOST", 0x0),
	NAME_OF("PACKET_BROADCAST", 0x1),
	NAME_OF("PACKET_MULTICAST", 0x2),
	NAME_OF("PACKET_OTHERHOST", 0x3),
	NAME_OF("PACKET_OUTGOING", 0x4),
	NAME_OF("PACKET_LOOPBACK", 0x5),
	NAME_OF("PACKET_USER", 0x6),
	NAME_OF("PACKET_KERNEL", 0x7),
};
const struct names packet_type_names = { "PACKET_", REST_HEX, NAMES_ITEMS(packet_type_items), .unknown = "PACKET_" };

static const struct name icmp_items[] = {
	NAME_OF("ICMP_ECHOREPLY", 0x0),
	NAME_OF("ICMP_DEST_UNREACH", 0x3),
	NAME_OF("ICMP_SOURCE_QUENCH", 0x4),
	NAME_OF("ICMP_REDIRECT", 0x5),
	NAME_OF("ICMP_ECHO", 0x8),
	NAME_OF("ICMP_TIME_EXCEEDED", 0xb),
	NAME_OF("ICMP_PARAMETERPROB", 0xc),
	NAME_OF("ICMP_TIMESTAMP", 0xd),
	NAME_OF("ICMP_TIMESTAMPREPLY", 0xe),
	NAME_OF("ICMP_INFO_REQUEST", 0xf),
	NAME_OF("ICMP_INFO_REPLY", 0x10),
	NAME_OF("ICMP_ADDRESS", 0x11),
	NAME_OF("ICMP_ADDRESSREPLY", 0x12),
};
const struct names icmp_names = { "ICMP_", REST_HEX, NAMES_ITEMS(icmp_items), .unknown = "ICMP_" };

static const struct name filter_extension_items[] = {
	NAME_OF("SKF_AD_PROTOCOL", 0),
	NAME_OF("SKF_AD_PKTTYPE", 4),
	NAME_OF("SKF_AD_IFINDEX", 8),
	NAME_OF("SKF_AD_NLATTR", 12),
	NAME_OF("SKF_AD_NLATTR_NEST", 16),
	NAME_OF("SKF_AD_MARK", 20),
	NAME_OF("SKF_AD_QUEUE", 24),
	NAME_OF("SKF_AD_HATYPE", 28),
	NAME_OF("SKF_AD_RXHASH", 32),
	NAME_OF("SKF_AD_CPU", 36),
	NAME_OF("SKF_AD_ALU_XOR_X", 40),
	NAME_OF("SKF_AD_VLAN_TAG", 44),
	NAME_OF("SKF_AD_VLAN_TAG_PRESENT", 48),
	NAME_OF("SKF_AD_PAY_OFFSET", 52),
	NAME_OF("SKF_AD_RANDOM", 56),
	NAME_OF("SKF_AD_VLAN_TPID", 60),
};
const struct names filter_extension_names = { "SKF_AD_", REST_DECIMAL, NAMES_ITEMS(filter_extension_items) };

static const struct name netlink_type_items[] = {
	NAME_OF("NLMSG_NOOP", 0x1),
	NAME_OF("NLMSG_ERROR", 0x2),
	NAME_OF("NLMSG_DONE", 0x3),
	NAME_OF("NLMSG_OVERRUN", 0x4),
};
const struct names netlink_type_names = { "NLMSG_", REST_HEX, NAMES_ITEMS(netlink_type_items) };

static const struct name route_type_items[] = {
	NAME_OF("NLMSG_NOOP", 0x1),
	NAME_OF("NLMSG_ERROR", 0x2),
	NAME_OF("NLMSG_DONE", 0x3),
	NAME_OF("NLMSG_OVERRUN", 0x4),
	NAME_OF("RTM_NEWLINK", 0x10),
	NAME_OF("RTM_NEWADDR", 0x14),
	NAME_OF("RTM_NEWROUTE", 0x18),
	NAME_OF("RTM_NEWNEIGH", 0x1c),
	NAME_OF("RTM_NEWRULE", 0x20),
	NAME_OF("RTM_NEWQDISC", 0x24),
	NAME_OF("RTM_NEWTCLASS", 0x28),
	NAME_OF("RTM_NEWTFILTER", 0x2c),
	NAME_OF("RTM_NEWACTION", 0x30),
	NAME_OF("RTM_NEWPREFIX", 0x34),
	NAME_OF("RTM_NEWMULTICAST", 0x38),
	NAME_OF("RTM_NEWANYCAST", 0x3c),
	NAME_OF("RTM_NEWNEIGHTBL", 0x40),
	NAME_OF("RTM_NEWNDUSEROPT", 0x44),
	NAME_OF("RTM_NEWADDRLABEL", 0x48),
	NAME_OF("RTM_NEWNETCONF", 0x50),
	NAME_OF("RTM_NEWMDB", 0x54),
	NAME_OF("RTM_NEWNSID", 0x58),
	NAME_OF("RTM_NEWSTATS", 0x5c),
	NAME_OF("RTM_NEWCACHEREPORT", 0x60),
	NAME_OF("RTM_NEWCHAIN", 0x64),
	NAME_OF("RTM_NEWNEXTHOP", 0x68),
	NAME_OF("RTM_NEWLINKPROP", 0x6c),
	NAME_OF("RTM_NEWVLAN", 0x70),
	NAME_OF("RTM_NEWNEXTHOPBUCKET", 0x74),
	NAME_OF("RTM_NEWTUNNEL", 0x78),
	NAME_OF("RTM_DELLINK", 0x11),
	NAME_OF("RTM_DELADDR", 0x15),
	NAME_OF("RTM_DELROUTE", 0x19),
	NAME_OF("RTM_DELNEIGH", 0x1d),
	NAME_OF("RTM_DELRULE", 0x21),
	NAME_OF("RTM_DELQDISC", 0x25),
	NAME_OF("RTM_DELTCLASS", 0x29),
	NAME_OF("RTM_DELTFILTER", 0x2d),
	NAME_OF("RTM_DELACTION", 0x31),
	NAME_OF("RTM_DELMULTICAST", 0x39),
	NAME_OF("RTM_DELANYCAST", 0x3d),
	NAME_OF("RTM_DELADDRLABEL", 0x49),
	NAME_OF("RTM_DELNETCONF", 0x51),
	NAME_OF("RTM_DELMDB", 0x55),
	NAME_OF("RTM_DELNSID", 0x59),
	NAME_OF("RTM_DELCHAIN", 0x65),
	NAME_OF("RTM_DELNEXTHOP", 0x69),
	NAME_OF("RTM_DELLINKPROP", 0x6d),
	NAME_OF("RTM_DELVLAN", 0x71),
	NAME_OF("RTM_DELNEXTHOPBUCKET", 0x75),
	NAME_OF("RTM_DELTUNNEL", 0x79),
	NAME_OF("RTM_GETLINK", 0x12),
	NAME_OF("RTM_SETLINK", 0x13),
	NAME_OF("RTM_GETADDR", 0x16),
	NAME_OF("RTM_GETROUTE", 0x1a),
	NAME_OF("RTM_GETNEIGH", 0x1e),
	NAME_OF("RTM_GETRULE", 0x22),
	NAME_OF("RTM_GETQDISC", 0x26),
	NAME_OF("RTM_GETTCLASS", 0x2a),
	NAME_OF("RTM_GETTFILTER", 0x2e),
	NAME_OF("RTM_GETACTION", 0x32),
	NAME_OF("RTM_GETMULTICAST", 0x3a),
	NAME_OF("RTM_GETANYCAST", 0x3e),
	NAME_OF("RTM_GETNEIGHTBL", 0x42),
	NAME_OF("RTM_SETNEIGHTBL", 0x43),
	NAME_OF("RTM_GETADDRLABEL", 0x4a),
	NAME_OF("RTM_GETDCB", 0x4e),
	NAME_OF("RTM_SETDCB", 0x4f),
	NAME_OF("RTM_GETNETCONF", 0x52),
	NAME_OF("RTM_GETMDB", 0x56),
	NAME_OF("RTM_GETNSID", 0x5a),
	NAME_OF("RTM_GETSTATS", 0x5e),
	NAME_OF("RTM_SETSTATS", 0x5f),
	NAME_OF("RTM_GETCHAIN", 0x66),
	NAME_OF("RTM_GETNEXTHOP", 0x6a),
	NAME_OF("RTM_GETLINKPROP", 0x6e),
	NAME_OF("RTM_GETVLAN", 0x72),
	NAME_OF("RTM_GETNEXTHOPBUCKET", 0x76),
	NAME_OF("RTM_GETTUNNEL", 0x7a),
};
const struct names route_type_names = { "RTM_", REST_HEX, NAMES_ITEMS(route_type_items), .unknown = "RTM_" };

static const struct name diag_type_items[] = {
	NAME_OF("NLMSG_NOOP", 0x1),
	NAME_OF("NLMSG_ERROR", 0x2),
	NAME_OF("NLMSG_DONE", 0x3),
	NAME_OF("NLMSG_OVERRUN", 0x4),
	NAME_OF("SOCK_DIAG_BY_FAMILY", 0x14),
	NAME_OF("SOCK_DESTROY", 0x15),
};
const struct names diag_type_names = { NULL, REST_HEX, NAMES_ITEMS(diag_type_items) };

static const struct name generic_type_items[] = {
	NAME_OF("NLMSG_NOOP", 0x1),
	NAME_OF("NLMSG_ERROR", 0x2),
	NAME_OF("NLMSG_DONE", 0x3),
	NAME_OF("NLMSG_OVERRUN", 0x4),
	NAME_OF("nlctrl", 0x10),
};
const struct names generic_type_names = { NULL, REST_HEX, NAMES_ITEMS(generic_type_items) };

static const struct name netlink_items[] = {
	NAME_BIT("NLM_F_REQUEST", 0x1),
	NAME_BIT("NLM_F_MULTI", 0x2),
	NAME_BIT("NLM_F_ACK", 0x4),
	NAME_BIT("NLM_F_ECHO", 0x8),
	NAME_BIT("NLM_F_DUMP_INTR", 0x10),
	NAME_BIT("NLM_F_DUMP_FILTERED", 0x20),
};
const struct names netlink_names = { "NLM_F_", REST_HEX, NAMES_ITEMS(netlink_items), .unknown = "NLM_F_" };

static const struct name netlink_get_items[] = {
	NAME_BIT("NLM_F_REQUEST", 0x1),
	NAME_BIT("NLM_F_MULTI", 0x2),
	NAME_BIT("NLM_F_ACK", 0x4),
	NAME_BIT("NLM_F_ECHO", 0x8),
	NAME_BIT("NLM_F_DUMP_INTR", 0x10),
	NAME_BIT("NLM_F_DUMP_FILTERED", 0x20),
	NAME_BIT("NLM_F_DUMP", 0x300),
	NAME_BIT("NLM_F_ROOT", 0x100),
	NAME_BIT("NLM_F_MATCH", 0x200),
	NAME_BIT("NLM_F_ATOMIC", 0x400),
};
const struct names netlink_get_names = { "NLM_F_", REST_HEX, NAMES_ITEMS(netlink_get_items), .unknown = "NLM_F_" };

static const struct name netlink_new_items[] = {
	NAME_BIT("NLM_F_REQUEST", 0x1),
	NAME_BIT("NLM_F_MULTI", 0x2),
	NAME_BIT("NLM_F_ACK", 0x4),
	NAME_BIT("NLM_F_ECHO", 0x8),
	NAME_BIT("NLM_F_DUMP_INTR", 0x10),
	NAME_BIT("NLM_F_DUMP_FILTERED", 0x20),
	NAME_BIT("NLM_F_REPLACE", 0x100),
	NAME_BIT("NLM_F_EXCL", 0x200),
	NAME_BIT("NLM_F_CREATE", 0x400),
	NAME_BIT("NLM_F_APPEND", 0x800),
};
const struct names netlink_new_names = { "NLM_F_", REST_HEX, NAMES_ITEMS(netlink_new_items), .unknown = "NLM_F_" };

static const struct name netlink_delete_items[] = {
	NAME_BIT("NLM_F_REQUEST", 0x1),
	NAME_BIT("NLM_F_MULTI", 0x2),
	NAME_BIT("NLM_F_ACK", 0x4),
	NAME_BIT("NLM_F_ECHO", 0x8),
	NAME_BIT("NLM_F_DUMP_INTR", 0x10),
	NAME_BIT("NLM_F_DUMP_FILTERED", 0x20),
	NAME_BIT("NLM_F_NONREC", 0x100),
	NAME_BIT("NLM_F_BULK", 0x200),
};
const struct names netlink_delete_names = { "NLM_F_", REST_HEX, NAMES_ITEMS(netlink_delete_items), .unknown = "NLM_F_" };

static const struct name netlink_ack_items[] = {
	NAME_BIT("NLM_F_REQUEST", 0x1),
	NAME_BIT("NLM_F_MULTI", 0x2),
	NAME_BIT("NLM_F_ACK", 0x4),
	NAME_BIT("NLM_F_ECHO", 0x8),
	NAME_BIT("NLM_F_DUMP_INTR", 0x10),
	NAME_BIT("NLM_F_DUMP_FILTERED", 0x20),
	NAME_BIT("NLM_F_CAPPED", 0x100),
	NAME_BIT("NLM_F_ACK_TLVS", 0x200),
};
const struct names netlink_ack_names = { "NLM_F_", REST_HEX, NAMES_ITEMS(netlink_ack_items), .unknown = "NLM_F_" };

static const struct name hardware_items[] = {
	NAME_OF("ARPHRD_NETROM", 0x0),
	NAME_OF("ARPHRD_ETHER", 0x1),
	NAME_OF("ARPHRD_EETHER", 0x2),
	NAME_OF("ARPHRD_AX25", 0x3),
	NAME_OF("ARPHRD_PRONET", 0x4),
	NAME_OF("ARPHRD_CHAOS", 0x5),
	NAME_OF("ARPHRD_IEEE802", 0x6),
	NAME_OF("ARPHRD_ARCNET", 0x7),
	NAME_OF("ARPHRD_APPLETLK", 0x8),
	NAME_OF("ARPHRD_DLCI", 0xf),
	NAME_OF("ARPHRD_ATM", 0x13),
	NAME_OF("ARPHRD_METRICOM", 0x17),
	NAME_OF("ARPHRD_IEEE1394", 0x18),
	NAME_OF("ARPHRD_EUI64", 0x1b),
	NAME_OF("ARPHRD_INFINIBAND", 0x20),
	NAME_OF("ARPHRD_SLIP", 0x100),
	NAME_OF("ARPHRD_CSLIP", 0x101),
	NAME_OF("ARPHRD_SLIP6", 0x102),
	NAME_OF("ARPHRD_CSLIP6", 0x103),
	NAME_OF("ARPHRD_RSRVD", 0x104),
	NAME_OF("ARPHRD_ADAPT", 0x108),
	NAME_OF("ARPHRD_ROSE", 0x10e),
	NAME_OF("ARPHRD_X25", 0x10f),
	NAME_OF("ARPHRD_HWX25", 0x110),
	NAME_OF("ARPHRD_CAN", 0x118),
	NAME_OF("ARPHRD_MCTP", 0x122),
	NAME_OF("ARPHRD_PPP", 0x200),
	NAME_OF("ARPHRD_CISCO", 0x201),
	NAME_OF("ARPHRD_LAPB", 0x204),
	NAME_OF("ARPHRD_DDCMP", 0x205),
	NAME_OF("ARPHRD_RAWHDLC", 0x206),
	NAME_OF("ARPHRD_RAWIP", 0x207),
	NAME_OF("ARPHRD_TUNNEL", 0x300),
	NAME_OF("ARPHRD_TUNNEL6", 0x301),
	NAME_OF("ARPHRD_FRAD", 0x302),
	NAME_OF("ARPHRD_SKIP", 0x303),
	NAME_OF("ARPHRD_LOOPBACK", 0x304),
	NAME_OF("ARPHRD_LOCALTLK", 0x305),
	NAME_OF("ARPHRD_FDDI", 0x306),
	NAME_OF("ARPHRD_BIF", 0x307),
	NAME_OF("ARPHRD_SIT", 0x308),
	NAME_OF("ARPHRD_IPDDP", 0x309),
	NAME_OF("ARPHRD_IPGRE", 0x30a),
	NAME_OF("ARPHRD_PIMREG", 0x30b),
	NAME_OF("ARPHRD_HIPPI", 0x30c),
	NAME_OF("ARPHRD_ASH", 0x30d),
	NAME_OF("ARPHRD_ECONET", 0x30e),
	NAME_OF("ARPHRD_IRDA", 0x30f),
	NAME_OF("ARPHRD_FCPP", 0x310),
	NAME_OF("ARPHRD_FCAL", 0x311),
	NAME_OF("ARPHRD_FCPL", 0x312),
	NAME_OF("ARPHRD_FCFABRIC", 0x313),
	NAME_OF("ARPHRD_IEEE802_TR", 0x320),
	NAME_OF("ARPHRD_IEEE80211", 0x321),
	NAME_OF("ARPHRD_IEEE80211_PRISM", 0x322),
	NAME_OF("ARPHRD_IEEE80211_RADIOTAP", 0x323),
	NAME_OF("ARPHRD_IEEE802154", 0x324),
	NAME_OF("ARPHRD_IEEE802154_MONITOR", 0x325),
	NAME_OF("ARPHRD_PHONET", 0x334),
	NAME_OF("ARPHRD_PHONET_PIPE", 0x335),
	NAME_OF("ARPHRD_CAIF", 0x336),
	NAME_OF("ARPHRD_IP6GRE", 0x337),
	NAME_OF("ARPHRD_NETLINK", 0x338),
	NAME_OF("ARPHRD_6LOWPAN", 0x339),
	NAME_OF("ARPHRD_VSOCKMON", 0x33a),
	NAME_OF("ARPHRD_VOID", 0xffff),
	NAME_OF("ARPHRD_NONE", 0xfffe),
};
const struct names hardware_names = { "ARPHRD_", REST_HEX, NAMES_ITEMS(hardware_items), .unknown = "ARPHRD_" };

static const struct name link_items[] = {
	NAME_BIT("IFF_UP", 0x1),
	NAME_BIT("IFF_BROADCAST", 0x2),
	NAME_BIT("IFF_DEBUG", 0x4),
	NAME_BIT("IFF_LOOPBACK", 0x8),
	NAME_BIT("IFF_POINTOPOINT", 0x10),
	NAME_BIT("IFF_NOTRAILERS", 0x20),
	NAME_BIT("IFF_RUNNING", 0x40),
	NAME_BIT("IFF_NOARP", 0x80),
	NAME_BIT("IFF_PROMISC", 0x100),
	NAME_BIT("IFF_ALLMULTI", 0x200),
	NAME_BIT("IFF_MASTER", 0x400),
	NAME_BIT("IFF_SLAVE", 0x800),
	NAME_BIT("IFF_MULTICAST", 0x1000),
	NAME_BIT("IFF_PORTSEL", 0x2000),
	NAME_BIT("IFF_AUTOMEDIA", 0x4000),
	NAME_BIT("IFF_DYNAMIC", 0x8000),
	NAME_BIT("IFF_LOWER_UP", 0x10000),
	NAME_BIT("IFF_DORMANT", 0x20000),
	NAME_BIT("IFF_ECHO", 0x40000),
};
const struct names link_names = { "IFF_", REST_HEX, NAMES_ITEMS(link_items), .unknown = "IFF_" };

static const struct name link_filter_items[] = {
	NAME_BIT("RTEXT_FILTER_VF", 0x1),
	NAME_BIT("RTEXT_FILTER_BRVLAN", 0x2),
	NAME_BIT("RTEXT_FILTER_BRVLAN_COMPRESSED", 0x4),
	NAME_BIT("RTEXT_FILTER_SKIP_STATS", 0x8),
	NAME_BIT("RTEXT_FILTER_MRP", 0x10),
	NAME_BIT("RTEXT_FILTER_CFM_CONFIG", 0x20),
	NAME_BIT("RTEXT_FILTER_CFM_STATUS", 0x40),
	NAME_BIT("RTEXT_FILTER_MST", 0x80),
	NAME_BIT("RTEXT_FILTER_NAME_ONLY", 0x100),
};
const struct names link_filter_names = { "RTEXT_FILTER_", REST_HEX, NAMES_ITEMS(link_filter_items), .unknown = "RTEXT_FILTER_" };

static const struct name link_attribute_items[] = {
	NAME_BIT("NLA_F_NESTED", 0x8000),
	NAME_BIT("NLA_F_NET_BYTEORDER", 0x4000),
	{ "IFLA_UNSPEC", 0x0, 0x3fff },
	{ "IFLA_ADDRESS", 0x1, 0x3fff },
	{ "IFLA_BROADCAST", 0x2, 0x3fff },
	{ "IFLA_IFNAME", 0x3, 0x3fff },
	{ "IFLA_MTU", 0x4, 0x3fff },
	{ "IFLA_LINK", 0x5, 0x3fff },
	{ "IFLA_QDISC", 0x6, 0x3fff },
	{ "IFLA_STATS", 0x7, 0x3fff },
	{ "IFLA_COST", 0x8, 0x3fff },
	{ "IFLA_PRIORITY", 0x9, 0x3fff },
	{ "IFLA_MASTER", 0xa, 0x3fff },
	{ "IFLA_WIRELESS", 0xb, 0x3fff },
	{ "IFLA_PROTINFO", 0xc, 0x3fff },
	{ "IFLA_TXQLEN", 0xd, 0x3fff },
	{ "IFLA_MAP", 0xe, 0x3fff },
	{ "IFLA_WEIGHT", 0xf, 0x3fff },
	{ "IFLA_OPERSTATE", 0x10, 0x3fff },
	{ "IFLA_LINKMODE", 0x11, 0x3fff },
	{ "IFLA_LINKINFO", 0x12, 0x3fff },
	{ "IFLA_NET_NS_PID", 0x13, 0x3fff },
	{ "IFLA_IFALIAS", 0x14, 0x3fff },
	{ "IFLA_NUM_VF", 0x15, 0x3fff },
	{ "IFLA_VFINFO_LIST", 0x16, 0x3fff },
	{ "IFLA_STATS64", 0x17, 0x3fff },
	{ "IFLA_VF_PORTS", 0x18, 0x3fff },
	{ "IFLA_PORT_SELF", 0x19, 0x3fff },
	{ "IFLA_AF_SPEC", 0x1a, 0x3fff },
	{ "IFLA_GROUP", 0x1b, 0x3fff },
	{ "IFLA_NET_NS_FD", 0x1c, 0x3fff },
	{ "IFLA_EXT_MASK", 0x1d, 0x3fff },
	{ "IFLA_PROMISCUITY", 0x1e, 0x3fff },
	{ "IFLA_NUM_TX_QUEUES", 0x1f, 0x3fff },
	{ "IFLA_NUM_RX_QUEUES", 0x20, 0x3fff },
	{ "IFLA_CARRIER", 0x21, 0x3fff },
	{ "IFLA_PHYS_PORT_ID", 0x22, 0x3fff },
	{ "IFLA_CARRIER_CHANGES", 0x23, 0x3fff },
	{ "IFLA_PHYS_SWITCH_ID", 0x24, 0x3fff },
	{ "IFLA_LINK_NETNSID", 0x25, 0x3fff },
	{ "IFLA_PHYS_PORT_NAME", 0x26, 0x3fff },
	{ "IFLA_PROTO_DOWN", 0x27, 0x3fff },
	{ "IFLA_GSO_MAX_SEGS", 0x28, 0x3fff },
	{ "IFLA_GSO_MAX_SIZE", 0x29, 0x3fff },
	{ "IFLA_PAD", 0x2a, 0x3fff },
	{ "IFLA_XDP", 0x2b, 0x3fff },
	{ "IFLA_EVENT", 0x2c, 0x3fff },
	{ "IFLA_NEW_NETNSID", 0x2d, 0x3fff },
	{ "IFLA_IF_NETNSID", 0x2e, 0x3fff },
	{ "IFLA_CARRIER_UP_COUNT", 0x2f, 0x3fff },
	{ "IFLA_CARRIER_DOWN_COUNT", 0x30, 0x3fff },
	{ "IFLA_NEW_IFINDEX", 0x31, 0x3fff },
	{ "IFLA_MIN_MTU", 0x32, 0x3fff },
	{ "IFLA_MAX_MTU", 0x33, 0x3fff },
	{ "IFLA_PROP_LIST", 0x34, 0x3fff },
	{ "IFLA_ALT_IFNAME", 0x35, 0x3fff },
	{ "IFLA_PERM_ADDRESS", 0x36, 0x3fff },
	{ "IFLA_PROTO_DOWN_REASON", 0x37, 0x3fff },
	{ "IFLA_PARENT_DEV_NAME", 0x38, 0x3fff },
	{ "IFLA_PARENT_DEV_BUS_NAME", 0x39, 0x3fff },
	{ "IFLA_GRO_MAX_SIZE", 0x3a, 0x3fff },
	{ "IFLA_TSO_MAX_SIZE", 0x3b, 0x3fff },
	{ "IFLA_TSO_MAX_SEGS", 0x3c, 0x3fff },
	{ "IFLA_ALLMULTI", 0x3d, 0x3fff },
	{ "IFLA_DEVLINK_PORT", 0x3e, 0x3fff },
	{ "IFLA_GSO_IPV4_MAX_SIZE", 0x3f, 0x3fff },
	{ "IFLA_GRO_IPV4_MAX_SIZE", 0x40, 0x3fff },
	{ "IFLA_DPLL_PIN", 0x41, 0x3fff },
	{ "IFLA_MAX_PACING_OFFLOAD_HORIZON", 0x42, 0x3fff },
	{ "IFLA_NETNS_IMMUTABLE", 0x43, 0x3fff },
	{ "IFLA_HEADROOM", 0x44, 0x3fff },
	{ "IFLA_TAILROOM", 0x45, 0x3fff },
};
const struct names link_attribute_names = { "IFLA_", REST_HEX, NAMES_ITEMS(link_attribute_items) };

static const struct name link_info_items[] = {
	NAME_BIT("NLA_F_NESTED", 0x8000),
	NAME_BIT("NLA_F_NET_BYTEORDER", 0x4000),
	{ "IFLA_INFO_UNSPEC", 0x0, 0x3fff },
	{ "IFLA_INFO_KIND", 0x1, 0x3fff },
	{ "IFLA_INFO_DATA", 0x2, 0x3fff },
	{ "IFLA_INFO_XSTATS", 0x3, 0x3fff },
	{ "IFLA_INFO_SLAVE_KIND", 0x4, 0x3fff },
	{ "IFLA_INFO_SLAVE_DATA", 0x5, 0x3fff },
};
const struct names link_info_names = { "IFLA_INFO_", REST_HEX, NAMES_ITEMS(link_info_items) };

static const struct name address_items[] = {
	NAME_BIT("IFA_F_SECONDARY", 0x1),
	NAME_BIT("IFA_F_NODAD", 0x2),
	NAME_BIT("IFA_F_OPTIMISTIC", 0x4),
	NAME_BIT("IFA_F_DADFAILED", 0x8),
	NAME_BIT("IFA_F_HOMEADDRESS", 0x10),
	NAME_BIT("IFA_F_DEPRECATED", 0x20),
	NAME_BIT("IFA_F_TENTATIVE", 0x40),
	NAME_BIT("IFA_F_PERMANENT", 0x80),
	NAME_BIT("IFA_F_MANAGETEMPADDR", 0x100),
	NAME_BIT("IFA_F_NOPREFIXROUTE", 0x200),
	NAME_BIT("IFA_F_MCAUTOJOIN", 0x400),
	NAME_BIT("IFA_F_STABLE_PRIVACY", 0x800),
};
const struct names address_names = { "IFA_F_", REST_HEX, NAMES_ITEMS(address_items), .unknown = "IFA_F_" };

static const struct name address_attribute_items[] = {
	NAME_BIT("NLA_F_NESTED", 0x8000),
	NAME_BIT("NLA_F_NET_BYTEORDER", 0x4000),
	{ "IFA_UNSPEC", 0x0, 0x3fff },
	{ "IFA_ADDRESS", 0x1, 0x3fff },
	{ "IFA_LOCAL", 0x2, 0x3fff },
	{ "IFA_LABEL", 0x3, 0x3fff },
	{ "IFA_BROADCAST", 0x4, 0x3fff },
	{ "IFA_ANYCAST", 0x5, 0x3fff },
	{ "IFA_CACHEINFO", 0x6, 0x3fff },
	{ "IFA_MULTICAST", 0x7, 0x3fff },
	{ "IFA_FLAGS", 0x8, 0x3fff },
	{ "IFA_RT_PRIORITY", 0x9, 0x3fff },
	{ "IFA_TARGET_NETNSID", 0xa, 0x3fff },
	{ "IFA_PROTO", 0xb, 0x3fff },
	{ "IFA_MC_USERS", 0xc, 0x3fff },
};
const struct names address_attribute_names = { "IFA_", REST_HEX, NAMES_ITEMS(address_attribute_items) };

static const struct name route_items[] = {
	NAME_BIT("RTM_F_NOTIFY", 0x100),
	NAME_BIT("RTM_F_CLONED", 0x200),
	NAME_BIT("RTM_F_EQUALIZE", 0x400),
	NAME_BIT("RTM_F_PREFIX", 0x800),
	NAME_BIT("RTM_F_LOOKUP_TABLE", 0x1000),
	NAME_BIT("RTM_F_FIB_MATCH", 0x2000),
	NAME_BIT("RTM_F_OFFLOAD", 0x4000),
	NAME_BIT("RTM_F_TRAP", 0x8000),
	NAME_BIT("RTM_F_OFFLOAD_FAILED", 0x20000000),
};
const struct names route_names = { "RTM_F_", REST_HEX, NAMES_ITEMS(route_items), .unknown = "RTM_F_" };

static const struct name route_table_items[] = {
	NAME_OF("RT_TABLE_UNSPEC", 0x0),
	NAME_OF("RT_TABLE_COMPAT", 0xfc),
	NAME_OF("RT_TABLE_DEFAULT", 0xfd),
	NAME_OF("RT_TABLE_MAIN", 0xfe),
	NAME_OF("RT_TABLE_LOCAL", 0xff),
};
const struct names route_table_names = { "RT_TABLE_", REST_HEX, NAMES_ITEMS(route_table_items) };

static const struct name route_protocol_items[] = {
	NAME_OF("RTPROT_UNSPEC", 0x0),
	NAME_OF("RTPROT_REDIRECT", 0x1),
	NAME_OF("RTPROT_KERNEL", 0x2),
	NAME_OF("RTPROT_BOOT", 0x3),
	NAME_OF("RTPROT_STATIC", 0x4),
	NAME_OF("RTPROT_GATED", 0x8),
	NAME_OF("RTPROT_RA", 0x9),
	NAME_OF("RTPROT_MRT", 0xa),
	NAME_OF("RTPROT_ZEBRA", 0xb),
	NAME_OF("RTPROT_BIRD", 0xc),
	NAME_OF("RTPROT_DNROUTED", 0xd),
	NAME_OF("RTPROT_XORP", 0xe),
	NAME_OF("RTPROT_NTK", 0xf),
	NAME_OF("RTPROT_DHCP", 0x10),
	NAME_OF("RTPROT_MROUTED", 0x11),
	NAME_OF("RTPROT_KEEPALIVED", 0x12),
	NAME_OF("RTPROT_BABEL", 0x2a),
	NAME_OF("RTPROT_OVN", 0x54),
	NAME_OF("RTPROT_OPENR", 0x63),
	NAME_OF("RTPROT_BGP", 0xba),
	NAME_OF("RTPROT_ISIS", 0xbb),
	NAME_OF("RTPROT_OSPF", 0xbc),
	NAME_OF("RTPROT_RIP", 0xbd),
	NAME_OF("RTPROT_EIGRP", 0xc0),
};
const struct names route_protocol_names = { "RTPROT_", REST_HEX, NAMES_ITEMS(route_protocol_items), .unknown = "RTPROT_" };

static const struct name route_scope_items[] = {
	NAME_OF("RT_SCOPE_UNIVERSE", 0x0),
	NAME_OF("RT_SCOPE_SITE", 0xc8),
	NAME_OF("RT_SCOPE_LINK", 0xfd),
	NAME_OF("RT_SCOPE_HOST", 0xfe),
	NAME_OF("RT_SCOPE_NOWHERE", 0xff),
};
const struct names route_scope_names = { "RT_SCOPE_", REST_HEX, NAMES_ITEMS(route_scope_items) };

static const struct name route_kind_items[] = {
	NAME_OF("RTN_UNSPEC", 0x0),
	NAME_OF("RTN_UNICAST", 0x1),
	NAME_OF("RTN_LOCAL", 0x2),
	NAME_OF("RTN_BROADCAST", 0x3),
	NAME_OF("RTN_ANYCAST", 0x4),
	NAME_OF("RTN_MULTICAST", 0x5),
	NAME_OF("RTN_BLACKHOLE", 0x6),
	NAME_OF("RTN_UNREACHABLE", 0x7),
	NAME_OF("RTN_PROHIBIT", 0x8),
	NAME_OF("RTN_THROW", 0x9),
	NAME_OF("RTN_NAT", 0xa),
	NAME_OF("RTN_XRESOLVE", 0xb),
};
const struct names route_kind_names = { "RTN_", REST_HEX, NAMES_ITEMS(route_kind_items), .unknown = "RTN_" };

static const struct name route_attribute_items[] = {
	NAME_BIT("NLA_F_NESTED", 0x8000),
	NAME_BIT("NLA_F_NET_BYTEORDER", 0x4000),
	{ "RTA_UNSPEC", 0x0, 0x3fff },
	{ "RTA_DST", 0x1, 0x3fff },
	{ "RTA_SRC", 0x2, 0x3fff },
	{ "RTA_IIF", 0x3, 0x3fff },
	{ "RTA_OIF", 0x4, 0x3fff },
	{ "RTA_GATEWAY", 0x5, 0x3fff },
	{ "RTA_PRIORITY", 0x6, 0x3fff },
	{ "RTA_PREFSRC", 0x7, 0x3fff },
	{ "RTA_METRICS", 0x8, 0x3fff },
	{ "RTA_MULTIPATH", 0x9, 0x3fff },
	{ "RTA_PROTOINFO", 0xa, 0x3fff },
	{ "RTA_FLOW", 0xb, 0x3fff },
	{ "RTA_CACHEINFO", 0xc, 0x3fff },
	{ "RTA_SESSION", 0xd, 0x3fff },
	{ "RTA_MP_ALGO", 0xe, 0x3fff },
	{ "RTA_TABLE", 0xf, 0x3fff },
	{ "RTA_MARK", 0x10, 0x3fff },
	{ "RTA_MFC_STATS", 0x11, 0x3fff },
	{ "RTA_VIA", 0x12, 0x3fff },
	{ "RTA_NEWDST", 0x13, 0x3fff },
	{ "RTA_PREF", 0x14, 0x3fff },
	{ "RTA_ENCAP_TYPE", 0x15, 0x3fff },
	{ "RTA_ENCAP", 0x16, 0x3fff },
	{ "RTA_EXPIRES", 0x17, 0x3fff },
	{ "RTA_PAD", 0x18, 0x3fff },
	{ "RTA_UID", 0x19, 0x3fff },
	{ "RTA_TTL_PROPAGATE", 0x1a, 0x3fff },
	{ "RTA_IP_PROTO", 0x1b, 0x3fff },
	{ "RTA_SPORT", 0x1c, 0x3fff },
	{ "RTA_DPORT", 0x1d, 0x3fff },
	{ "RTA_NH_ID", 0x1e, 0x3fff },
	{ "RTA_FLOWLABEL", 0x1f, 0x3fff },
	{ "RTA_DEL_REASON", 0x20, 0x3fff },
};
const struct names route_attribute_names = { "RTA_", REST_HEX, NAMES_ITEMS(route_attribute_items) };

static const struct name neighbour_items[] = {
	NAME_BIT("NTF_USE", 0x1),
	NAME_BIT("NTF_SELF", 0x2),
	NAME_BIT("NTF_MASTER", 0x4),
	NAME_BIT("NTF_PROXY", 0x8),
	NAME_BIT("NTF_EXT_LEARNED", 0x10),
	NAME_BIT("NTF_OFFLOADED", 0x20),
	NAME_BIT("NTF_STICKY", 0x40),
	NAME_BIT("NTF_ROUTER", 0x80),
};
const struct names neighbour_names = { "NTF_", REST_HEX, NAMES_ITEMS(neighbour_items), .unknown = "NTF_" };

static const struct name neighbour_state_items[] = {
	NAME_BIT("NUD_INCOMPLETE", 0x1),
	NAME_BIT("NUD_REACHABLE", 0x2),
	NAME_BIT("NUD_STALE", 0x4),
	NAME_BIT("NUD_DELAY", 0x8),
	NAME_BIT("NUD_PROBE", 0x10),
	NAME_BIT("NUD_FAILED", 0x20),
	NAME_BIT("NUD_NOARP", 0x40),
	NAME_BIT("NUD_PERMANENT", 0x80),
	NAME_OF("NUD_NONE", 0x0),
};
const struct names neighbour_state_names = { "NUD_", REST_HEX, NAMES_ITEMS(neighbour_state_items), .unknown = "NUD_" };

static const struct name neighbour_attribute_items[] = {
	NAME_BIT("NLA_F_NESTED", 0x8000),
	NAME_BIT("NLA_F_NET_BYTEORDER", 0x4000),
	{ "NDA_UNSPEC", 0x0, 0x3fff },
	{ "NDA_DST", 0x1, 0x3fff },
	{ "NDA_LLADDR", 0x2, 0x3fff },
	{ "NDA_CACHEINFO", 0x3, 0x3fff },
	{ "NDA_PROBES", 0x4, 0x3fff },
	{ "NDA_VLAN", 0x5, 0x3fff },
	{ "NDA_PORT", 0x6, 0x3fff },
	{ "NDA_VNI", 0x7, 0x3fff },
	{ "NDA_IFINDEX", 0x8, 0x3fff },
	{ "NDA_MASTER", 0x9, 0x3fff },
	{ "NDA_LINK_NETNSID", 0xa, 0x3fff },
	{ "NDA_SRC_VNI", 0xb, 0x3fff },
	{ "NDA_PROTOCOL", 0xc, 0x3fff },
	{ "NDA_NH_ID", 0xd, 0x3fff },
	{ "NDA_FDB_EXT_ATTRS", 0xe, 0x3fff },
	{ "NDA_FLAGS_EXT", 0xf, 0x3fff },
	{ "NDA_NDM_STATE_MASK", 0x10, 0x3fff },
	{ "NDA_NDM_FLAGS_MASK", 0x11, 0x3fff },
};
const struct names neighbour_attribute_names = { "NDA_", REST_HEX, NAMES_ITEMS(neighbour_attribute_items) };

static const struct name generic_command_items[] = {
	NAME_OF("CTRL_CMD_UNSPEC", 0x0),
	NAME_OF("CTRL_CMD_NEWFAMILY", 0x1),
	NAME_OF("CTRL_CMD_DELFAMILY", 0x2),
	NAME_OF("CTRL_CMD_GETFAMILY", 0x3),
	NAME_OF("CTRL_CMD_NEWOPS", 0x4),
	NAME_OF("CTRL_CMD_DELOPS", 0x5),
	NAME_OF("CTRL_CMD_GETOPS", 0x6),
	NAME_OF("CTRL_CMD_NEWMCAST_GRP", 0x7),
	NAME_OF("CTRL_CMD_DELMCAST_GRP", 0x8),
	NAME_OF("CTRL_CMD_GETMCAST_GRP", 0x9),
	NAME_OF("CTRL_CMD_GETPOLICY", 0xa),
};
const struct names generic_command_names = { "CTRL_CMD_", REST_HEX, NAMES_ITEMS(generic_command_items), .unknown = "CTRL_CMD_" };

static const struct name generic_attribute_items[] = {
	NAME_BIT("NLA_F_NESTED", 0x8000),
	NAME_BIT("NLA_F_NET_BYTEORDER", 0x4000),
	{ "CTRL_ATTR_UNSPEC", 0x0, 0x3fff },
	{ "CTRL_ATTR_FAMILY_ID", 0x1, 0x3fff },
	{ "CTRL_ATTR_FAMILY_NAME", 0x2, 0x3fff },
	{ "CTRL_ATTR_VERSION", 0x3, 0x3fff },
	{ "CTRL_ATTR_HDRSIZE", 0x4, 0x3fff },
	{ "CTRL_ATTR_MAXATTR", 0x5, 0x3fff },
	{ "CTRL_ATTR_OPS", 0x6, 0x3fff },
	{ "CTRL_ATTR_MCAST_GROUPS", 0x7, 0x3fff },
	{ "CTRL_ATTR_POLICY", 0x8, 0x3fff },
	{ "CTRL_ATTR_OP_POLICY", 0x9, 0x3fff },
	{ "CTRL_ATTR_OP", 0xa, 0x3fff },
};
const struct names generic_attribute_names = { "CTRL_ATTR_", REST_HEX, NAMES_ITEMS(generic_attribute_items) };

static const struct name socket_state_items[] = {
	NAME_OF("TCP_ESTABLISHED", 0x1),
	NAME_OF("TCP_SYN_SENT", 0x2),
	NAME_OF("TCP_SYN_RECV", 0x3),
	NAME_OF("TCP_FIN_WAIT1", 0x4),
	NAME_OF("TCP_FIN_WAIT2", 0x5),
	NAME_OF("TCP_TIME_WAIT", 0x6),
	NAME_OF("TCP_CLOSE", 0x7),
	NAME_OF("TCP_CLOSE_WAIT", 0x8),
	NAME_OF("TCP_LAST_ACK", 0x9),
	NAME_OF("TCP_LISTEN", 0xa),
	NAME_OF("TCP_CLOSING", 0xb),
	NAME_OF("TCP_NEW_SYN_RECV", 0xc),
};
const struct names socket_state_names = { "TCP_", REST_HEX, NAMES_ITEMS(socket_state_items), .unknown = "TCP_" };

static const struct name socket_states_items[] = {
	NAME_BIT("1<<TCP_ESTABLISHED", 0x2),
	NAME_BIT("1<<TCP_SYN_SENT", 0x4),
	NAME_BIT("1<<TCP_SYN_RECV", 0x8),
	NAME_BIT("1<<TCP_FIN_WAIT1", 0x10),
	NAME_BIT("1<<TCP_FIN_WAIT2", 0x20),
	NAME_BIT("1<<TCP_TIME_WAIT", 0x40),
	NAME_BIT("1<<TCP_CLOSE", 0x80),
	NAME_BIT("1<<TCP_CLOSE_WAIT", 0x100),
	NAME_BIT("1<<TCP_LAST_ACK", 0x200),
	NAME_BIT("1<<TCP_LISTEN", 0x400),
	NAME_BIT("1<<TCP_CLOSING", 0x800),
	NAME_BIT("1<<TCP_NEW_SYN_RECV", 0x1000),
};
const struct names socket_states_names = { NULL, REST_HEX, NAMES_ITEMS(socket_states_items) };

static const struct name inet_diag_items[] = {
	NAME_BIT("NLA_F_NESTED", 0x8000),
	NAME_BIT("NLA_F_NET_BYTEORDER", 0x4000),
	{ "INET_DIAG_NONE", 0x0, 0x3fff },
	{ "INET_DIAG_MEMINFO", 0x1, 0x3fff },
	{ "INET_DIAG_INFO", 0x2, 0x3fff },
	{ "INET_DIAG_VEGASINFO", 0x3, 0x3fff },
	{ "INET_DIAG_CONG", 0x4, 0x3fff },
	{ "INET_DIAG_TOS", 0x5, 0x3fff },
	{ "INET_DIAG_TCLASS", 0x6, 0x3fff },
	{ "INET_DIAG_SKMEMINFO", 0x7, 0x3fff },
	{ "INET_DIAG_SHUTDOWN", 0x8, 0x3fff },
	{ "INET_DIAG_DCTCPINFO", 0x9, 0x3fff },
	{ "INET_DIAG_PROTOCOL", 0xa, 0x3fff },
	{ "INET_DIAG_SKV6ONLY", 0xb, 0x3fff },
	{ "INET_DIAG_LOCALS", 0xc, 0x3fff },
	{ "INET_DIAG_PEERS", 0xd, 0x3fff },
	{ "INET_DIAG_PAD", 0xe, 0x3fff },
	{ "INET_DIAG_MARK", 0xf, 0x3fff },
	{ "INET_DIAG_BBRINFO", 0x10, 0x3fff },
	{ "INET_DIAG_CLASS_ID", 0x11, 0x3fff },
	{ "INET_DIAG_MD5SIG", 0x12, 0x3fff },
	{ "INET_DIAG_ULP_INFO", 0x13, 0x3fff },
	{ "INET_DIAG_SK_BPF_STORAGES", 0x14, 0x3fff },
	{ "INET_DIAG_CGROUP_ID", 0x15, 0x3fff },
	{ "INET_DIAG_SOCKOPT", 0x16, 0x3fff },
};
const struct names inet_diag_names = { "INET_DIAG_", REST_HEX, NAMES_ITEMS(inet_diag_items) };

static const struct name inet_diag_extension_items[] = {
	NAME_BIT("INET_DIAG_MEMINFO", 0x1),
	NAME_BIT("INET_DIAG_INFO", 0x2),
	NAME_BIT("INET_DIAG_VEGASINFO", 0x4),
	NAME_BIT("INET_DIAG_CONG", 0x8),
	NAME_BIT("INET_DIAG_TOS", 0x10),
	NAME_BIT("INET_DIAG_TCLASS", 0x20),
	NAME_BIT("INET_DIAG_SKMEMINFO", 0x40),
	NAME_BIT("INET_DIAG_SHUTDOWN", 0x80),
};
const struct names inet_diag_extension_names = { NULL, REST_HEX, NAMES_ITEMS(inet_diag_extension_items) };

static const struct name unix_diag_items[] = {
	NAME_BIT("NLA_F_NESTED", 0x8000),
	NAME_BIT("NLA_F_NET_BYTEORDER", 0x4000),
	{ "UNIX_DIAG_NAME", 0x0, 0x3fff },
	{ "UNIX_DIAG_VFS", 0x1, 0x3fff },
	{ "UNIX_DIAG_PEER", 0x2, 0x3fff },
	{ "UNIX_DIAG_ICONS", 0x3, 0x3fff },
	{ "UNIX_DIAG_RQLEN", 0x4, 0x3fff },
	{ "UNIX_DIAG_MEMINFO", 0x5, 0x3fff },
	{ "UNIX_DIAG_SHUTDOWN", 0x6, 0x3fff },
	{ "UNIX_DIAG_UID", 0x7, 0x3fff },
};
const struct names unix_diag_names = { "UNIX_DIAG_", REST_HEX, NAMES_ITEMS(unix_diag_items) };

static const struct name unix_diag_show_items[] = {
	NAME_BIT("UDIAG_SHOW_NAME", 0x1),
	NAME_BIT("UDIAG_SHOW_VFS", 0x2),
	NAME_BIT("UDIAG_SHOW_PEER", 0x4),
	NAME_BIT("UDIAG_SHOW_ICONS", 0x8),
	NAME_BIT("UDIAG_SHOW_RQLEN", 0x10),
	NAME_BIT("UDIAG_SHOW_MEMINFO", 0x20),
	NAME_BIT("UDIAG_SHOW_UID", 0x40),
};
const struct names unix_diag_show_names = { "UDIAG_SHOW_", REST_HEX, NAMES_ITEMS(unix_diag_show_items), .unknown = "UDIAG_SHOW_" };

static const struct name ipc_key_items[] = {
	NAME_OF("IPC_PRIVATE", 0x0),
};
const struct names ipc_key_names = { "IPC_", REST_HEX, NAMES_ITEMS(ipc_key_items) };

static const struct name ipc_get_items[] = {
	NAME_BIT("IPC_CREAT", 0x200),
	NAME_BIT("IPC_EXCL", 0x400),
	NAME_BIT("IPC_NOWAIT", 0x800),
};
const struct names ipc_get_names = { "IPC_", REST_OCTAL, NAMES_ITEMS(ipc_get_items) };

static const struct name shm_get_items[] = {
	NAME_BIT("IPC_CREAT", 0x200),
	NAME_BIT("IPC_EXCL", 0x400),
	NAME_BIT("SHM_HUGETLB", 0x800),
	NAME_BIT("SHM_NORESERVE", 0x1000),
};
const struct names shm_get_names = { NULL, REST_OCTAL, NAMES_ITEMS(shm_get_items) };

static const struct name shm_attach_items[] = {
	NAME_BIT("SHM_RDONLY", 0x1000),
	NAME_BIT("SHM_RND", 0x2000),
	NAME_BIT("SHM_REMAP", 0x4000),
	NAME_BIT("SHM_EXEC", 0x8000),
};
const struct names shm_attach_names = { "SHM_", REST_HEX, NAMES_ITEMS(shm_attach_items), .unknown = "SHM_" };

static const struct name msg_items[] = {
	NAME_BIT("IPC_NOWAIT", 0x800),
	NAME_BIT("MSG_NOERROR", 0x1000),
	NAME_BIT("MSG_EXCEPT", 0x2000),
	NAME_BIT("MSG_COPY", 0x4000),
};
const struct names msg_names = { NULL, REST_HEX, NAMES_ITEMS(msg_items) };

static const struct name sem_items[] = {
	NAME_BIT("SEM_UNDO", 0x1000),
	NAME_BIT("IPC_NOWAIT", 0x800),
};
const struct names sem_names = { NULL, REST_HEX, NAMES_ITEMS(sem_items) };

static const struct name shm_control_items[] = {
	NAME_BIT("IPC_64", 0x100),
	{ "IPC_RMID", 0x0, 0xff },
	{ "IPC_SET", 0x1, 0xff },
	{ "IPC_STAT", 0x2, 0xff },
	{ "IPC_INFO", 0x3, 0xff },
	{ "SHM_LOCK", 0xb, 0xff },
	{ "SHM_UNLOCK", 0xc, 0xff },
	{ "SHM_STAT", 0xd, 0xff },
	{ "SHM_STAT_ANY", 0xf, 0xff },
	{ "SHM_INFO", 0xe, 0xff },
};
const struct names shm_control_names = { NULL, REST_HEX, NAMES_ITEMS(shm_control_items) };

static const struct name msg_control_items[] = {
	NAME_BIT("IPC_64", 0x100),
	{ "IPC_RMID", 0x0, 0xff },
	{ "IPC_SET", 0x1, 0xff },
	{ "IPC_STAT", 0x2, 0xff },
	{ "IPC_INFO", 0x3, 0xff },
	{ "MSG_STAT", 0xb, 0xff },
	{ "MSG_STAT_ANY", 0xd, 0xff },
	{ "MSG_INFO", 0xc, 0xff },
};
const struct names msg_control_names = { NULL, REST_HEX, NAMES_ITEMS(msg_control_items) };

static const struct name sem_control_items[] = {
	NAME_BIT("IPC_64", 0x100),
	{ "IPC_RMID", 0x0, 0xff },
	{ "IPC_SET", 0x1, 0xff },
	{ "IPC_STAT", 0x2, 0xff },
	{ "IPC_INFO", 0x3, 0xff },
	{ "GETPID", 0xb, 0xff },
	{ "GETVAL", 0xc, 0xff },
	{ "GETALL", 0xd, 0xff },
	{ "GETNCNT", 0xe, 0xff },
	{ "GETZCNT", 0xf, 0xff },
	{ "SETVAL", 0x10, 0xff },
	{ "SETALL", 0x11, 0xff },
	{ "SEM_STAT", 0x12, 0xff },
	{ "SEM_STAT_ANY", 0x14, 0xff },
	{ "SEM_INFO", 0x13, 0xff },
};
const struct names sem_control_names = { NULL, REST_HEX, NAMES_ITEMS(sem_control_items) };

static const struct name random_items[] = {
	NAME_BIT("GRND_NONBLOCK", 0x1),
	NAME_BIT("GRND_RANDOM", 0x2),
	NAME_BIT("GRND_INSECURE", 0x4),
};
const struct names random_names = { "GRND_", REST_HEX, NAMES_ITEMS(random_items), .unknown = "GRND_" };

static const struct name reboot_items[] = {
	NAME_OF("LINUX_REBOOT_CMD_RESTART", 0x1234567),
	NAME_OF("LINUX_REBOOT_CMD_HALT", 0xcdef0123),
	NAME_OF("LINUX_REBOOT_CMD_CAD_ON", 0x89abcdef),
	NAME_OF("LINUX_REBOOT_CMD_CAD_OFF", 0x0),
	NAME_OF("LINUX_REBOOT_CMD_POWER_OFF", 0x4321fedc),
	NAME_OF("LINUX_REBOOT_CMD_RESTART2", 0xa1b2c3d4),
	NAME_OF("LINUX_REBOOT_CMD_SW_SUSPEND", 0xd000fce2),
	NAME_OF("LINUX_REBOOT_CMD_KEXEC", 0x45584543),
};
const struct names reboot_names = { "LINUX_REBOOT_", REST_HEX, NAMES_ITEMS(reboot_items), .unknown = "LINUX_REBOOT_CMD_" };

static const struct name reboot_magic1_items[] = {
	NAME_OF("LINUX_REBOOT_MAGIC1", 0xfee1dead),
};
const struct names reboot_magic1_names = { "LINUX_REBOOT_", REST_HEX, NAMES_ITEMS(reboot_magic1_items), .unknown = "LINUX_REBOOT_MAGIC1" };

static const struct name reboot_magic2_items[] = {
	NAME_OF("LINUX_REBOOT_MAGIC2", 0x28121969),
	NAME_OF("LINUX_REBOOT_MAGIC2A", 0x5121996),
	NAME_OF("LINUX_REBOOT_MAGIC2B", 0x16041998),
	NAME_OF("LINUX_REBOOT_MAGIC2C", 0x20112000),
};
const struct names reboot_magic2_names = { "LINUX_REBOOT_", REST_HEX, NAMES_ITEMS(reboot_magic2_items), .unknown = "LINUX_REBOOT_MAGIC2" };

static const struct name kexec_items[] = {
	NAME_BIT("KEXEC_ON_CRASH", 0x1),
	NAME_BIT("KEXEC_PRESERVE_CONTEXT", 0x2),
	NAME_BIT("KEXEC_UPDATE_ELFCOREHDR", 0x4),
	NAME_BIT("KEXEC_CRASH_HOTPLUG_SUPPORT", 0x8),
};
const struct names kexec_names = { "KEXEC_", REST_HEX, NAMES_ITEMS(kexec_items), .unknown = "KEXEC_" };

static const struct name kexec_arch_items[] = {
	NAME_OF("KEXEC_ARCH_DEFAULT", 0x0),
	NAME_OF("KEXEC_ARCH_386", 0x30000),
	NAME_OF("KEXEC_ARCH_68K", 0x40000),
	NAME_OF("KEXEC_ARCH_PARISC", 0xf0000),
	NAME_OF("KEXEC_ARCH_X86_64", 0x3e0000),
	NAME_OF("KEXEC_ARCH_PPC", 0x140000),
	NAME_OF("KEXEC_ARCH_PPC64", 0x150000),
	NAME_OF("KEXEC_ARCH_IA_64", 0x320000),
	NAME_OF("KEXEC_ARCH_ARM", 0x280000),
	NAME_OF("KEXEC_ARCH_S390", 0x160000),
	NAME_OF("KEXEC_ARCH_SH", 0x2a0000),
	NAME_OF("KEXEC_ARCH_MIPS_LE", 0xa0000),
	NAME_OF("KEXEC_ARCH_MIPS", 0x80000),
	NAME_OF("KEXEC_ARCH_AARCH64", 0xb70000),
	NAME_OF("KEXEC_ARCH_RISCV", 0xf30000),
	NAME_OF("KEXEC_ARCH_LOONGARCH", 0x1020000),
};
const struct names kexec_arch_names = { "KEXEC_ARCH_", REST_HEX, NAMES_ITEMS(kexec_arch_items), .unknown = "KEXEC_ARCH_" };

static const struct name kexec_file_items[] = {
	NAME_BIT("KEXEC_FILE_UNLOAD", 0x1),
	NAME_BIT("KEXEC_FILE_ON_CRASH", 0x2),
	NAME_BIT("KEXEC_FILE_NO_INITRAMFS", 0x4),
	NAME_BIT("KEXEC_FILE_DEBUG", 0x8),
	NAME_BIT("KEXEC_FILE_NO_CMA", 0x10),
	NAME_BIT("KEXEC_FILE_FORCE_DTB", 0x20),
};
const struct names kexec_file_names = { "KEXEC_FILE_", REST_HEX, NAMES_ITEMS(kexec_file_items), .unknown = "KEXEC_FILE_" };

static const struct name lsm_attribute_items[] = {
	NAME_OF("LSM_ATTR_UNDEF", 0x0),
	NAME_OF("LSM_ATTR_CURRENT", 0x64),
	NAME_OF("LSM_ATTR_EXEC", 0x65),
	NAME_OF("LSM_ATTR_FSCREATE", 0x66),
	NAME_OF("LSM_ATTR_KEYCREATE", 0x67),
	NAME_OF("LSM_ATTR_PREV", 0x68),
	NAME_OF("LSM_ATTR_SOCKCREATE", 0x69),
};
const struct names lsm_attribute_names = { "LSM_ATTR_", REST_HEX, NAMES_ITEMS(lsm_attribute_items), .unknown = "LSM_ATTR_" };

static const struct name lsm_items[] = {
	NAME_BIT("LSM_FLAG_SINGLE", 0x1),
};
const struct names lsm_names = { "LSM_FLAG_", REST_HEX, NAMES_ITEMS(lsm_items), .unknown = "LSM_FLAG_" };

static const struct name module_init_items[] = {
	NAME_BIT("MODULE_INIT_IGNORE_MODVERSIONS", 0x1),
	NAME_BIT("MODULE_INIT_IGNORE_VERMAGIC", 0x2),
	NAME_BIT("MODULE_INIT_COMPRESSED_FILE", 0x4),
};
const struct names module_init_names = { "MODULE_INIT_", REST_HEX, NAMES_ITEMS(module_init_items), .unknown = "MODULE_INIT_" };

static const struct name syslog_items[] = {
	NAME_OF("SYSLOG_ACTION_CLOSE", 0x0),
	NAME_OF("SYSLOG_ACTION_OPEN", 0x1),
	NAME_OF("SYSLOG_ACTION_READ", 0x2),
	NAME_OF("SYSLOG_ACTION_READ_ALL", 0x3),
	NAME_OF("SYSLOG_ACTION_READ_CLEAR", 0x4),
	NAME_OF("SYSLOG_ACTION_CLEAR", 0x5),
	NAME_OF("SYSLOG_ACTION_CONSOLE_OFF", 0x6),
	NAME_OF("SYSLOG_ACTION_CONSOLE_ON", 0x7),
	NAME_OF("SYSLOG_ACTION_CONSOLE_LEVEL", 0x8),
	NAME_OF("SYSLOG_ACTION_SIZE_UNREAD", 0x9),
	NAME_OF("SYSLOG_ACTION_SIZE_BUFFER", 0xa),
};
const struct names syslog_names = { "SYSLOG_ACTION_", REST_HEX, NAMES_ITEMS(syslog_items), .unknown = "SYSLOG_ACTION_" };

static const struct name keyctl_items[] = {
	NAME_OF("KEYCTL_GET_KEYRING_ID", 0x0),
	NAME_OF("KEYCTL_JOIN_SESSION_KEYRING", 0x1),
	NAME_OF("KEYCTL_UPDATE", 0x2),
	NAME_OF("KEYCTL_REVOKE", 0x3),
	NAME_OF("KEYCTL_CHOWN", 0x4),
	NAME_OF("KEYCTL_SETPERM", 0x5),
	NAME_OF("KEYCTL_DESCRIBE", 0x6),
	NAME_OF("KEYCTL_CLEAR", 0x7),
	NAME_OF("KEYCTL_LINK", 0x8),
	NAME_OF("KEYCTL_UNLINK", 0x9),
	NAME_OF("KEYCTL_SEARCH", 0xa),
	NAME_OF("KEYCTL_READ", 0xb),
	NAME_OF("KEYCTL_INSTANTIATE", 0xc),
	NAME_OF("KEYCTL_NEGATE", 0xd),
	NAME_OF("KEYCTL_SET_REQKEY_KEYRING", 0xe),
	NAME_OF("KEYCTL_SET_TIMEOUT", 0xf),
	NAME_OF("KEYCTL_ASSUME_AUTHORITY", 0x10),
	NAME_OF("KEYCTL_GET_SECURITY", 0x11),
	NAME_OF("KEYCTL_SESSION_TO_PARENT", 0x12),
	NAME_OF("KEYCTL_REJECT", 0x13),
	NAME_OF("KEYCTL_INSTANTIATE_IOV", 0x14),
	NAME_OF("KEYCTL_INVALIDATE", 0x15),
	NAME_OF("KEYCTL_GET_PERSISTENT", 0x16),
	NAME_OF("KEYCTL_DH_COMPUTE", 0x17),
	NAME_OF("KEYCTL_PKEY_QUERY", 0x18),
	NAME_OF("KEYCTL_PKEY_ENCRYPT", 0x19),
	NAME_OF("KEYCTL_PKEY_DECRYPT", 0x1a),
	NAME_OF("KEYCTL_PKEY_SIGN", 0x1b),
	NAME_OF("KEYCTL_PKEY_VERIFY", 0x1c),
	NAME_OF("KEYCTL_RESTRICT_KEYRING", 0x1d),
	NAME_OF("KEYCTL_MOVE", 0x1e),
	NAME_OF("KEYCTL_CAPABILITIES", 0x1f),
	NAME_OF("KEYCTL_WATCH_KEY", 0x20),
};
const struct names keyctl_names = { "KEYCTL_", REST_HEX, NAMES_ITEMS(keyctl_items), .unknown = "KEYCTL_" };

static const struct name key_permission_items[] = {
	NAME_BIT("KEY_POS_VIEW", 0x1000000),
	NAME_BIT("KEY_POS_READ", 0x2000000),
	NAME_BIT("KEY_POS_WRITE", 0x4000000),
	NAME_BIT("KEY_POS_SEARCH", 0x8000000),
	NAME_BIT("KEY_POS_LINK", 0x10000000),
	NAME_BIT("KEY_POS_SETATTR", 0x20000000),
	NAME_BIT("KEY_USR_VIEW", 0x10000),
	NAME_BIT("KEY_USR_READ", 0x20000),
	NAME_BIT("KEY_USR_WRITE", 0x40000),
	NAME_BIT("KEY_USR_SEARCH", 0x80000),
	NAME_BIT("KEY_USR_LINK", 0x100000),
	NAME_BIT("KEY_USR_SETATTR", 0x200000),
	NAME_BIT("KEY_GRP_VIEW", 0x100),
	NAME_BIT("KEY_GRP_READ", 0x200),
	NAME_BIT("KEY_GRP_WRITE", 0x400),
	NAME_BIT("KEY_GRP_SEARCH", 0x800),
	NAME_BIT("KEY_GRP_LINK", 0x1000),
	NAME_BIT("KEY_GRP_SETATTR", 0x2000),
	NAME_BIT("KEY_OTH_VIEW", 0x1),
	NAME_BIT("KEY_OTH_READ", 0x2),
	NAME_BIT("KEY_OTH_WRITE", 0x4),
	NAME_BIT("KEY_OTH_SEARCH", 0x8),
	NAME_BIT("KEY_OTH_LINK", 0x10),
	NAME_BIT("KEY_OTH_SETATTR", 0x20),
};
const struct names key_permission_names = { "KEY_", REST_HEX, NAMES_ITEMS(key_permission_items), .unknown = "KEY_" };

static const struct name key_move_items[] = {
	NAME_BIT("KEYCTL_MOVE_EXCL", 0x1),
};
const struct names key_move_names = { "KEYCTL_MOVE_", REST_HEX, NAMES_ITEMS(key_move_items), .unknown = "KEYCTL_MOVE_" };

static const struct name key_request_items[] = {
	NAME_OF("KEY_REQKEY_DEFL_NO_CHANGE", 0xffffffffffffffff),
	NAME_OF("KEY_REQKEY_DEFL_DEFAULT", 0),
	NAME_OF("KEY_REQKEY_DEFL_THREAD_KEYRING", 1),
	NAME_OF("KEY_REQKEY_DEFL_PROCESS_KEYRING", 2),
	NAME_OF("KEY_REQKEY_DEFL_SESSION_KEYRING", 3),
	NAME_OF("KEY_REQKEY_DEFL_USER_KEYRING", 4),
	NAME_OF("KEY_REQKEY_DEFL_USER_SESSION_KEYRING", 5),
	NAME_OF("KEY_REQKEY_DEFL_GROUP_KEYRING", 6),
	NAME_OF("KEY_REQKEY_DEFL_REQUESTOR_KEYRING", 7),
};
const struct names key_request_names = { "KEY_REQKEY_DEFL_", REST_DECIMAL, NAMES_ITEMS(key_request_items) };

static const struct name keyring_items[] = {
	NAME_OF("KEY_SPEC_THREAD_KEYRING", 0xffffffffffffffff),
	NAME_OF("KEY_SPEC_PROCESS_KEYRING", 0xfffffffffffffffe),
	NAME_OF("KEY_SPEC_SESSION_KEYRING", 0xfffffffffffffffd),
	NAME_OF("KEY_SPEC_USER_KEYRING", 0xfffffffffffffffc),
	NAME_OF("KEY_SPEC_USER_SESSION_KEYRING", 0xfffffffffffffffb),
	NAME_OF("KEY_SPEC_GROUP_KEYRING", 0xfffffffffffffffa),
	NAME_OF("KEY_SPEC_REQKEY_AUTH_KEY", 0xfffffffffffffff9),
	NAME_OF("KEY_SPEC_REQUESTOR_KEYRING", 0xfffffffffffffff8),
};
const struct names keyring_names = { "KEY_SPEC_", REST_DECIMAL, NAMES_ITEMS(keyring_items) };

static const struct name bpf_items[] = {
	NAME_OF("BPF_MAP_CREATE", 0x0),
	NAME_OF("BPF_MAP_LOOKUP_ELEM", 0x1),
	NAME_OF("BPF_MAP_UPDATE_ELEM", 0x2),
	NAME_OF("BPF_MAP_DELETE_ELEM", 0x3),
	NAME_OF("BPF_MAP_LOOKUP_AND_DELETE_ELEM", 0x15),
	NAME_OF("BPF_MAP_GET_NEXT_KEY", 0x4),
	NAME_OF("BPF_MAP_GET_NEXT_ID", 0xc),
	NAME_OF("BPF_MAP_GET_FD_BY_ID", 0xe),
	NAME_OF("BPF_MAP_FREEZE", 0x16),
	NAME_OF("BPF_MAP_LOOKUP_BATCH", 0x18),
	NAME_OF("BPF_MAP_LOOKUP_AND_DELETE_BATCH", 0x19),
	NAME_OF("BPF_MAP_UPDATE_BATCH", 0x1a),
	NAME_OF("BPF_MAP_DELETE_BATCH", 0x1b),
	NAME_OF("BPF_PROG_LOAD", 0x5),
	NAME_OF("BPF_PROG_ATTACH", 0x8),
	NAME_OF("BPF_PROG_DETACH", 0x9),
	NAME_OF("BPF_PROG_TEST_RUN", 0xa),
	NAME_OF("BPF_PROG_GET_NEXT_ID", 0xb),
	NAME_OF("BPF_PROG_GET_FD_BY_ID", 0xd),
	NAME_OF("BPF_PROG_QUERY", 0x10),
	NAME_OF("BPF_PROG_BIND_MAP", 0x23),
	NAME_OF("BPF_OBJ_PIN", 0x6),
	NAME_OF("BPF_OBJ_GET", 0x7),
	NAME_OF("BPF_OBJ_GET_INFO_BY_FD", 0xf),
	NAME_OF("BPF_RAW_TRACEPOINT_OPEN", 0x11),
	NAME_OF("BPF_BTF_LOAD", 0x12),
	NAME_OF("BPF_BTF_GET_FD_BY_ID", 0x13),
	NAME_OF("BPF_BTF_GET_NEXT_ID", 0x17),
	NAME_OF("BPF_TASK_FD_QUERY", 0x14),
	NAME_OF("BPF_LINK_CREATE", 0x1c),
	NAME_OF("BPF_LINK_UPDATE", 0x1d),
	NAME_OF("BPF_LINK_GET_FD_BY_ID", 0x1e),
	NAME_OF("BPF_LINK_GET_NEXT_ID", 0x1f),
	NAME_OF("BPF_LINK_DETACH", 0x22),
	NAME_OF("BPF_ENABLE_STATS", 0x20),
	NAME_OF("BPF_ITER_CREATE", 0x21),
	NAME_OF("BPF_TOKEN_CREATE", 0x24),
};
const struct names bpf_names = { "BPF_", REST_HEX, NAMES_ITEMS(bpf_items), .unknown = "BPF_" };

static const struct name bpf_map_items[] = {
	NAME_OF("BPF_MAP_TYPE_UNSPEC", 0x0),
	NAME_OF("BPF_MAP_TYPE_HASH", 0x1),
	NAME_OF("BPF_MAP_TYPE_ARRAY", 0x2),
	NAME_OF("BPF_MAP_TYPE_PROG_ARRAY", 0x3),
	NAME_OF("BPF_MAP_TYPE_PERF_EVENT_ARRAY", 0x4),
	NAME_OF("BPF_MAP_TYPE_PERCPU_HASH", 0x5),
	NAME_OF("BPF_MAP_TYPE_PERCPU_ARRAY", 0x6),
	NAME_OF("BPF_MAP_TYPE_STACK_TRACE", 0x7),
	NAME_OF("BPF_MAP_TYPE_CGROUP_ARRAY", 0x8),
	NAME_OF("BPF_MAP_TYPE_LRU_HASH", 0x9),
	NAME_OF("BPF_MAP_TYPE_LRU_PERCPU_HASH", 0xa),
	NAME_OF("BPF_MAP_TYPE_LPM_TRIE", 0xb),
	NAME_OF("BPF_MAP_TYPE_ARRAY_OF_MAPS", 0xc),
	NAME_OF("BPF_MAP_TYPE_HASH_OF_MAPS", 0xd),
	NAME_OF("BPF_MAP_TYPE_DEVMAP", 0xe),
	NAME_OF("BPF_MAP_TYPE_SOCKMAP", 0xf),
	NAME_OF("BPF_MAP_TYPE_CPUMAP", 0x10),
	NAME_OF("BPF_MAP_TYPE_XSKMAP", 0x11),
	NAME_OF("BPF_MAP_TYPE_SOCKHASH", 0x12),
	NAME_OF("BPF_MAP_TYPE_CGROUP_STORAGE", 0x13),
	NAME_OF("BPF_MAP_TYPE_REUSEPORT_SOCKARRAY", 0x14),
	NAME_OF("BPF_MAP_TYPE_PERCPU_CGROUP_STORAGE", 0x15),
	NAME_OF("BPF_MAP_TYPE_QUEUE", 0x16),
	NAME_OF("BPF_MAP_TYPE_STACK", 0x17),
	NAME_OF("BPF_MAP_TYPE_SK_STORAGE", 0x18),
	NAME_OF("BPF_MAP_TYPE_DEVMAP_HASH", 0x19),
	NAME_OF("BPF_MAP_TYPE_STRUCT_OPS", 0x1a),
	NAME_OF("BPF_MAP_TYPE_RINGBUF", 0x1b),
	NAME_OF("BPF_MAP_TYPE_INODE_STORAGE", 0x1c),
	NAME_OF("BPF_MAP_TYPE_TASK_STORAGE", 0x1d),
	NAME_OF("BPF_MAP_TYPE_BLOOM_FILTER", 0x1e),
	NAME_OF("BPF_MAP_TYPE_USER_RINGBUF", 0x1f),
	NAME_OF("BPF_MAP_TYPE_CGRP_STORAGE", 0x20),
	NAME_OF("BPF_MAP_TYPE_ARENA", 0x21),
	NAME_OF("BPF_MAP_TYPE_INSN_ARRAY", 0x22),
	NAME_OF("BPF_MAP_TYPE_RHASH", 0x23),
};
const struct names bpf_map_names = { "BPF_MAP_TYPE_", REST_HEX, NAMES_ITEMS(bpf_map_items), .unknown = "BPF_MAP_TYPE_" };

static const struct name bpf_program_items[] = {
	NAME_OF("BPF_PROG_TYPE_UNSPEC", 0x0),
	NAME_OF("BPF_PROG_TYPE_SOCKET_FILTER", 0x1),
	NAME_OF("BPF_PROG_TYPE_KPROBE", 0x2),
	NAME_OF("BPF_PROG_TYPE_SCHED_CLS", 0x3),
	NAME_OF("BPF_PROG_TYPE_SCHED_ACT", 0x4),
	NAME_OF("BPF_PROG_TYPE_TRACEPOINT", 0x5),
	NAME_OF("BPF_PROG_TYPE_XDP", 0x6),
	NAME_OF("BPF_PROG_TYPE_PERF_EVENT", 0x7),
	NAME_OF("BPF_PROG_TYPE_CGROUP_SKB", 0x8),
	NAME_OF("BPF_PROG_TYPE_CGROUP_SOCK", 0x9),
	NAME_OF("BPF_PROG_TYPE_LWT_IN", 0xa),
	NAME_OF("BPF_PROG_TYPE_LWT_OUT", 0xb),
	NAME_OF("BPF_PROG_TYPE_LWT_XMIT", 0xc),
	NAME_OF("BPF_PROG_TYPE_SOCK_OPS", 0xd),
	NAME_OF("BPF_PROG_TYPE_SK_SKB", 0xe),
	NAME_OF("BPF_PROG_TYPE_CGROUP_DEVICE", 0xf),
	NAME_OF("BPF_PROG_TYPE_SK_MSG", 0x10),
	NAME_OF("BPF_PROG_TYPE_RAW_TRACEPOINT", 0x11),
	NAME_OF("BPF_PROG_TYPE_CGROUP_SOCK_ADDR", 0x12),
	NAME_OF("BPF_PROG_TYPE_LWT_SEG6LOCAL", 0x13),
	NAME_OF("BPF_PROG_TYPE_LIRC_MODE2", 0x14),
	NAME_OF("BPF_PROG_TYPE_SK_REUSEPORT", 0x15),
	NAME_OF("BPF_PROG_TYPE_FLOW_DISSECTOR", 0x16),
	NAME_OF("BPF_PROG_TYPE_CGROUP_SYSCTL", 0x17),
	NAME_OF("BPF_PROG_TYPE_RAW_TRACEPOINT_WRITABLE", 0x18),
	NAME_OF("BPF_PROG_TYPE_CGROUP_SOCKOPT", 0x19),
	NAME_OF("BPF_PROG_TYPE_TRACING", 0x1a),
	NAME_OF("BPF_PROG_TYPE_STRUCT_OPS", 0x1b),
	NAME_OF("BPF_PROG_TYPE_EXT", 0x1c),
	NAME_OF("BPF_PROG_TYPE_LSM", 0x1d),
	NAME_OF("BPF_PROG_TYPE_SK_LOOKUP", 0x1e),
	NAME_OF("BPF_PROG_TYPE_SYSCALL", 0x1f),
	NAME_OF("BPF_PROG_TYPE_NETFILTER", 0x20),
};
const struct names bpf_program_names = { "BPF_PROG_TYPE_", REST_HEX, NAMES_ITEMS(bpf_program_items), .unknown = "BPF_PROG_TYPE_" };

static const struct name bpf_map_flag_items[] = {
	NAME_BIT("BPF_F_NO_PREALLOC", 0x1),
	NAME_BIT("BPF_F_NO_COMMON_LRU", 0x2),
	NAME_BIT("BPF_F_NUMA_NODE", 0x4),
	NAME_BIT("BPF_F_RDONLY", 0x8),
	NAME_BIT("BPF_F_WRONLY", 0x10),
	NAME_BIT("BPF_F_STACK_BUILD_ID", 0x20),
	NAME_BIT("BPF_F_ZERO_SEED", 0x40),
	NAME_BIT("BPF_F_RDONLY_PROG", 0x80),
	NAME_BIT("BPF_F_WRONLY_PROG", 0x100),
	NAME_BIT("BPF_F_CLONE", 0x200),
	NAME_BIT("BPF_F_MMAPABLE", 0x400),
	NAME_BIT("BPF_F_PRESERVE_ELEMS", 0x800),
	NAME_BIT("BPF_F_INNER_MAP", 0x1000),
	NAME_BIT("BPF_F_LINK", 0x2000),
	NAME_BIT("BPF_F_PATH_FD", 0x4000),
	NAME_BIT("BPF_F_TOKEN_FD", 0x10000),
};
const struct names bpf_map_flag_names = { "BPF_F_", REST_HEX, NAMES_ITEMS(bpf_map_flag_items), .unknown = "BPF_F_" };

static const struct name bpf_load_items[] = {
	NAME_BIT("BPF_F_STRICT_ALIGNMENT", 0x1),
	NAME_BIT("BPF_F_ANY_ALIGNMENT", 0x2),
	NAME_BIT("BPF_F_TEST_RND_HI32", 0x4),
	NAME_BIT("BPF_F_TEST_STATE_FREQ", 0x8),
	NAME_BIT("BPF_F_SLEEPABLE", 0x10),
	NAME_BIT("BPF_F_XDP_HAS_FRAGS", 0x20),
	NAME_BIT("BPF_F_XDP_DEV_BOUND_ONLY", 0x40),
};
const struct names bpf_load_names = { "BPF_F_", REST_HEX, NAMES_ITEMS(bpf_load_items), .unknown = "BPF_F_" };

static const struct name bpf_update_items[] = {
	NAME_OF("BPF_ANY", 0x0),
	NAME_OF("BPF_NOEXIST", 0x1),
	NAME_OF("BPF_EXIST", 0x2),
	NAME_OF("BPF_F_LOCK", 0x4),
};
const struct names bpf_update_names = { "BPF_", REST_HEX, NAMES_ITEMS(bpf_update_items), .unknown = "BPF_" };

static const struct name bpf_attach_items[] = {
	NAME_OF("BPF_CGROUP_INET_INGRESS", 0x0),
	NAME_OF("BPF_CGROUP_INET_EGRESS", 0x1),
	NAME_OF("BPF_CGROUP_INET_SOCK_CREATE", 0x2),
	NAME_OF("BPF_CGROUP_INET4_BIND", 0x8),
	NAME_OF("BPF_CGROUP_INET6_BIND", 0x9),
	NAME_OF("BPF_CGROUP_INET4_CONNECT", 0xa),
	NAME_OF("BPF_CGROUP_INET6_CONNECT", 0xb),
	NAME_OF("BPF_CGROUP_INET4_POST_BIND", 0xc),
	NAME_OF("BPF_CGROUP_INET6_POST_BIND", 0xd),
	NAME_OF("BPF_CGROUP_INET4_GETPEERNAME", 0x1d),
	NAME_OF("BPF_CGROUP_INET6_GETPEERNAME", 0x1e),
	NAME_OF("BPF_CGROUP_INET4_GETSOCKNAME", 0x1f),
	NAME_OF("BPF_CGROUP_INET6_GETSOCKNAME", 0x20),
	NAME_OF("BPF_CGROUP_INET_SOCK_RELEASE", 0x22),
	NAME_OF("BPF_CGROUP_SOCK_OPS", 0x3),
	NAME_OF("BPF_CGROUP_DEVICE", 0x6),
	NAME_OF("BPF_CGROUP_UDP4_SENDMSG", 0xe),
	NAME_OF("BPF_CGROUP_UDP6_SENDMSG", 0xf),
	NAME_OF("BPF_CGROUP_UDP4_RECVMSG", 0x13),
	NAME_OF("BPF_CGROUP_UDP6_RECVMSG", 0x14),
	NAME_OF("BPF_CGROUP_UNIX_CONNECT", 0x31),
	NAME_OF("BPF_CGROUP_UNIX_SENDMSG", 0x32),
	NAME_OF("BPF_CGROUP_UNIX_RECVMSG", 0x33),
	NAME_OF("BPF_CGROUP_UNIX_GETPEERNAME", 0x34),
	NAME_OF("BPF_CGROUP_UNIX_GETSOCKNAME", 0x35),
	NAME_OF("BPF_CGROUP_SYSCTL", 0x12),
	NAME_OF("BPF_CGROUP_GETSOCKOPT", 0x15),
	NAME_OF("BPF_CGROUP_SETSOCKOPT", 0x16),
	NAME_OF("BPF_SK_SKB_STREAM_PARSER", 0x4),
	NAME_OF("BPF_SK_SKB_STREAM_VERDICT", 0x5),
	NAME_OF("BPF_SK_SKB_VERDICT", 0x26),
	NAME_OF("BPF_SK_MSG_VERDICT", 0x7),
	NAME_OF("BPF_LIRC_MODE2", 0x10),
	NAME_OF("BPF_FLOW_DISSECTOR", 0x11),
	NAME_OF("BPF_TRACE_RAW_TP", 0x17),
	NAME_OF("BPF_TRACE_FENTRY", 0x18),
	NAME_OF("BPF_TRACE_FEXIT", 0x19),
	NAME_OF("BPF_TRACE_ITER", 0x1c),
	NAME_OF("BPF_TRACE_KPROBE_MULTI", 0x2a),
	NAME_OF("BPF_TRACE_UPROBE_MULTI", 0x30),
	NAME_OF("BPF_TRACE_KPROBE_SESSION", 0x38),
	NAME_OF("BPF_TRACE_UPROBE_SESSION", 0x39),
	NAME_OF("BPF_TRACE_FSESSION", 0x3a),
	NAME_OF("BPF_TRACE_FENTRY_MULTI", 0x3b),
	NAME_OF("BPF_TRACE_FEXIT_MULTI", 0x3c),
	NAME_OF("BPF_TRACE_FSESSION_MULTI", 0x3d),
	NAME_OF("BPF_MODIFY_RETURN", 0x1a),
	NAME_OF("BPF_LSM_MAC", 0x1b),
	NAME_OF("BPF_LSM_CGROUP", 0x2b),
	NAME_OF("BPF_XDP_DEVMAP", 0x21),
	NAME_OF("BPF_XDP_CPUMAP", 0x23),
	NAME_OF("BPF_XDP", 0x25),
	NAME_OF("BPF_SK_LOOKUP", 0x24),
	NAME_OF("BPF_SK_REUSEPORT_SELECT", 0x27),
	NAME_OF("BPF_SK_REUSEPORT_SELECT_OR_MIGRATE", 0x28),
	NAME_OF("BPF_PERF_EVENT", 0x29),
	NAME_OF("BPF_STRUCT_OPS", 0x2c),
	NAME_OF("BPF_NETFILTER", 0x2d),
	NAME_OF("BPF_TCX_INGRESS", 0x2e),
	NAME_OF("BPF_TCX_EGRESS", 0x2f),
	NAME_OF("BPF_NETKIT_PRIMARY", 0x36),
	NAME_OF("BPF_NETKIT_PEER", 0x37),
};
const struct names bpf_attach_names = { "BPF_", REST_HEX, NAMES_ITEMS(bpf_attach_items), .unknown = "BPF_" };

static const struct name perf_size_items[] = {
	NAME_OF("PERF_ATTR_SIZE_VER0", 64),
	NAME_OF("PERF_ATTR_SIZE_VER1", 72),
	NAME_OF("PERF_ATTR_SIZE_VER2", 80),
	NAME_OF("PERF_ATTR_SIZE_VER3", 96),
	NAME_OF("PERF_ATTR_SIZE_VER4", 104),
	NAME_OF("PERF_ATTR_SIZE_VER5", 112),
	NAME_OF("PERF_ATTR_SIZE_VER6", 120),
	NAME_OF("PERF_ATTR_SIZE_VER7", 128),
	NAME_OF("PERF_ATTR_SIZE_VER8", 136),
	NAME_OF("PERF_ATTR_SIZE_VER9", 144),
	NAME_OF("PERF_ATTR_SIZE_VER10", 176),
};
const struct names perf_size_names = { "PERF_ATTR_SIZE_", REST_DECIMAL, NAMES_ITEMS(perf_size_items), .unknown = "PERF_ATTR_SIZE_" };

static const struct name perf_hardware_items[] = {
	NAME_OF("PERF_COUNT_HW_CPU_CYCLES", 0x0),
	NAME_OF("PERF_COUNT_HW_INSTRUCTIONS", 0x1),
	NAME_OF("PERF_COUNT_HW_CACHE_REFERENCES", 0x2),
	NAME_OF("PERF_COUNT_HW_CACHE_MISSES", 0x3),
	NAME_OF("PERF_COUNT_HW_BRANCH_INSTRUCTIONS", 0x4),
	NAME_OF("PERF_COUNT_HW_BRANCH_MISSES", 0x5),
	NAME_OF("PERF_COUNT_HW_BUS_CYCLES", 0x6),
	NAME_OF("PERF_COUNT_HW_STALLED_CYCLES_FRONTEND", 0x7),
	NAME_OF("PERF_COUNT_HW_STALLED_CYCLES_BACKEND", 0x8),
	NAME_OF("PERF_COUNT_HW_REF_CPU_CYCLES", 0x9),
};
const struct names perf_hardware_names = { "PERF_COUNT_HW_", REST_HEX, NAMES_ITEMS(perf_hardware_items), .unknown = "PERF_COUNT_HW_" };

static const struct name perf_software_items[] = {
	NAME_OF("PERF_COUNT_SW_CPU_CLOCK", 0x0),
	NAME_OF("PERF_COUNT_SW_TASK_CLOCK", 0x1),
	NAME_OF("PERF_COUNT_SW_PAGE_FAULTS", 0x2),
	NAME_OF("PERF_COUNT_SW_CONTEXT_SWITCHES", 0x3),
	NAME_OF("PERF_COUNT_SW_CPU_MIGRATIONS", 0x4),
	NAME_OF("PERF_COUNT_SW_PAGE_FAULTS_MIN", 0x5),
	NAME_OF("PERF_COUNT_SW_PAGE_FAULTS_MAJ", 0x6),
	NAME_OF("PERF_COUNT_SW_ALIGNMENT_FAULTS", 0x7),
	NAME_OF("PERF_COUNT_SW_EMULATION_FAULTS", 0x8),
	NAME_OF("PERF_COUNT_SW_DUMMY", 0x9),
	NAME_OF("PERF_COUNT_SW_BPF_OUTPUT", 0xa),
	NAME_OF("PERF_COUNT_SW_CGROUP_SWITCHES", 0xb),
};
const struct names perf_software_names = { "PERF_COUNT_SW_", REST_HEX, NAMES_ITEMS(perf_software_items), .unknown = "PERF_COUNT_SW_" };

static const struct name perf_sample_items[] = {
	NAME_BIT("PERF_SAMPLE_IP", 0x1),
	NAME_BIT("PERF_SAMPLE_TID", 0x2),
	NAME_BIT("PERF_SAMPLE_TIME", 0x4),
	NAME_BIT("PERF_SAMPLE_ADDR", 0x8),
	NAME_BIT("PERF_SAMPLE_READ", 0x10),
	NAME_BIT("PERF_SAMPLE_CALLCHAIN", 0x20),
	NAME_BIT("PERF_SAMPLE_ID", 0x40),
	NAME_BIT("PERF_SAMPLE_CPU", 0x80),
	NAME_BIT("PERF_SAMPLE_PERIOD", 0x100),
	NAME_BIT("PERF_SAMPLE_STREAM_ID", 0x200),
	NAME_BIT("PERF_SAMPLE_RAW", 0x400),
	NAME_BIT("PERF_SAMPLE_BRANCH_STACK", 0x800),
	NAME_BIT("PERF_SAMPLE_REGS_USER", 0x1000),
	NAME_BIT("PERF_SAMPLE_STACK_USER", 0x2000),
	NAME_BIT("PERF_SAMPLE_WEIGHT", 0x4000),
	NAME_BIT("PERF_SAMPLE_DATA_SRC", 0x8000),
	NAME_BIT("PERF_SAMPLE_IDENTIFIER", 0x10000),
	NAME_BIT("PERF_SAMPLE_TRANSACTION", 0x20000),
	NAME_BIT("PERF_SAMPLE_REGS_INTR", 0x40000),
	NAME_BIT("PERF_SAMPLE_PHYS_ADDR", 0x80000),
	NAME_BIT("PERF_SAMPLE_AUX", 0x100000),
	NAME_BIT("PERF_SAMPLE_CGROUP", 0x200000),
	NAME_BIT("PERF_SAMPLE_DATA_PAGE_SIZE", 0x400000),
	NAME_BIT("PERF_SAMPLE_CODE_PAGE_SIZE", 0x800000),
	NAME_BIT("PERF_SAMPLE_WEIGHT_STRUCT", 0x1000000),
};
const struct names perf_sample_names = { "PERF_SAMPLE_", REST_HEX, NAMES_ITEMS(perf_sample_items), .unknown = "PERF_SAMPLE_" };

static const struct name perf_branch_items[] = {
	NAME_BIT("PERF_SAMPLE_BRANCH_USER", 0x1),
	NAME_BIT("PERF_SAMPLE_BRANCH_KERNEL", 0x2),
	NAME_BIT("PERF_SAMPLE_BRANCH_HV", 0x4),
	NAME_BIT("PERF_SAMPLE_BRANCH_ANY", 0x8),
	NAME_BIT("PERF_SAMPLE_BRANCH_ANY_CALL", 0x10),
	NAME_BIT("PERF_SAMPLE_BRANCH_ANY_RETURN", 0x20),
	NAME_BIT("PERF_SAMPLE_BRANCH_IND_CALL", 0x40),
	NAME_BIT("PERF_SAMPLE_BRANCH_ABORT_TX", 0x80),
	NAME_BIT("PERF_SAMPLE_BRANCH_IN_TX", 0x100),
	NAME_BIT("PERF_SAMPLE_BRANCH_NO_TX", 0x200),
	NAME_BIT("PERF_SAMPLE_BRANCH_COND", 0x400),
	NAME_BIT("PERF_SAMPLE_BRANCH_CALL_STACK", 0x800),
	NAME_BIT("PERF_SAMPLE_BRANCH_IND_JUMP", 0x1000),
	NAME_BIT("PERF_SAMPLE_BRANCH_CALL", 0x2000),
	NAME_BIT("PERF_SAMPLE_BRANCH_NO_FLAGS", 0x4000),
	NAME_BIT("PERF_SAMPLE_BRANCH_NO_CYCLES", 0x8000),
	NAME_BIT("PERF_SAMPLE_BRANCH_TYPE_SAVE", 0x10000),
	NAME_BIT("PERF_SAMPLE_BRANCH_HW_INDEX", 0x20000),
	NAME_BIT("PERF_SAMPLE_BRANCH_PRIV_SAVE", 0x40000),
	NAME_BIT("PERF_SAMPLE_BRANCH_COUNTERS", 0x80000),
};
const struct names perf_branch_names = { "PERF_SAMPLE_BRANCH_", REST_HEX, NAMES_ITEMS(perf_branch_items), .unknown = "PERF_SAMPLE_BRANCH_" };

static const struct name perf_breakpoint_items[] = {
	NAME_OF("HW_BREAKPOINT_EMPTY", 0x0),
	NAME_OF("HW_BREAKPOINT_R", 0x1),
	NAME_OF("HW_BREAKPOINT_W", 0x2),
	NAME_OF("HW_BREAKPOINT_RW", 0x3),
	NAME_OF("HW_BREAKPOINT_X", 0x4),
};
const struct names perf_breakpoint_names = { "HW_BREAKPOINT_", REST_HEX, NAMES_ITEMS(perf_breakpoint_items), .unknown = "HW_BREAKPOINT_" };

static const struct name perf_cache_items[] = {
	NAME_OF("PERF_COUNT_HW_CACHE_L1D", 0x0),
	NAME_OF("PERF_COUNT_HW_CACHE_L1I", 0x1),
	NAME_OF("PERF_COUNT_HW_CACHE_LL", 0x2),
	NAME_OF("PERF_COUNT_HW_CACHE_DTLB", 0x3),
	NAME_OF("PERF_COUNT_HW_CACHE_ITLB", 0x4),
	NAME_OF("PERF_COUNT_HW_CACHE_BPU", 0x5),
	NAME_OF("PERF_COUNT_HW_CACHE_NODE", 0x6),
};
const struct names perf_cache_names = { "PERF_COUNT_HW_CACHE_", REST_HEX, NAMES_ITEMS(perf_cache_items), .unknown = "PERF_COUNT_HW_CACHE_" };

static const struct name perf_cache_op_items[] = {
	NAME_OF("PERF_COUNT_HW_CACHE_OP_READ", 0x0),
	NAME_OF("PERF_COUNT_HW_CACHE_OP_WRITE", 0x1),
	NAME_OF("PERF_COUNT_HW_CACHE_OP_PREFETCH", 0x2),
};
const struct names perf_cache_op_names = { "PERF_COUNT_HW_CACHE_OP_", REST_HEX, NAMES_ITEMS(perf_cache_op_items), .unknown = "PERF_COUNT_HW_CACHE_OP_" };

static const struct name perf_cache_result_items[] = {
	NAME_OF("PERF_COUNT_HW_CACHE_RESULT_ACCESS", 0x0),
	NAME_OF("PERF_COUNT_HW_CACHE_RESULT_MISS", 0x1),
};
const struct names perf_cache_result_names = { "PERF_COUNT_HW_CACHE_RESULT_", REST_HEX, NAMES_ITEMS(perf_cache_result_items), .unknown = "PERF_COUNT_HW_CACHE_RESULT_" };

static const struct name perf_format_items[] = {
	NAME_BIT("PERF_FORMAT_TOTAL_TIME_ENABLED", 0x1),
	NAME_BIT("PERF_FORMAT_TOTAL_TIME_RUNNING", 0x2),
	NAME_BIT("PERF_FORMAT_ID", 0x4),
	NAME_BIT("PERF_FORMAT_GROUP", 0x8),
	NAME_BIT("PERF_FORMAT_LOST", 0x10),
};
const struct names perf_format_names = { "PERF_FORMAT_", REST_HEX, NAMES_ITEMS(perf_format_items), .unknown = "PERF_FORMAT_" };

static const struct name perf_open_items[] = {
	NAME_BIT("PERF_FLAG_FD_NO_GROUP", 0x1),
	NAME_BIT("PERF_FLAG_FD_OUTPUT", 0x2),
	NAME_BIT("PERF_FLAG_PID_CGROUP", 0x4),
	NAME_BIT("PERF_FLAG_FD_CLOEXEC", 0x8),
};
const struct names perf_open_names = { "PERF_FLAG_", REST_HEX, NAMES_ITEMS(perf_open_items), .unknown = "PERF_FLAG_" };

static const struct name perf_type_items[] = {
	NAME_OF("PERF_TYPE_HARDWARE", 0),
	NAME_OF("PERF_TYPE_SOFTWARE", 1),
	NAME_OF("PERF_TYPE_TRACEPOINT", 2),
	NAME_OF("PERF_TYPE_HW_CACHE", 3),
	NAME_OF("PERF_TYPE_RAW", 4),
	NAME_OF("PERF_TYPE_BREAKPOINT", 5),
};
const struct names perf_type_names = { "PERF_TYPE_", REST_DECIMAL, NAMES_ITEMS(perf_type_items) };

static const struct name landlock_create_items[] = {
	NAME_BIT("LANDLOCK_CREATE_RULESET_VERSION", 0x1),
	NAME_BIT("LANDLOCK_CREATE_RULESET_ERRATA", 0x2),
};
const struct names landlock_create_names = { "LANDLOCK_CREATE_", REST_HEX, NAMES_ITEMS(landlock_create_items), .unknown = "LANDLOCK_CREATE_RULESET_" };

static const struct name landlock_file_items[] = {
	NAME_BIT("LANDLOCK_ACCESS_FS_EXECUTE", 0x1),
	NAME_BIT("LANDLOCK_ACCESS_FS_WRITE_FILE", 0x2),
	NAME_BIT("LANDLOCK_ACCESS_FS_READ_FILE", 0x4),
	NAME_BIT("LANDLOCK_ACCESS_FS_READ_DIR", 0x8),
	NAME_BIT("LANDLOCK_ACCESS_FS_REMOVE_DIR", 0x10),
	NAME_BIT("LANDLOCK_ACCESS_FS_REMOVE_FILE", 0x20),
	NAME_BIT("LANDLOCK_ACCESS_FS_MAKE_CHAR", 0x40),
	NAME_BIT("LANDLOCK_ACCESS_FS_MAKE_DIR", 0x80),
	NAME_BIT("LANDLOCK_ACCESS_FS_MAKE_REG", 0x100),
	NAME_BIT("LANDLOCK_ACCESS_FS_MAKE_SOCK", 0x200),
	NAME_BIT("LANDLOCK_ACCESS_FS_MAKE_FIFO", 0x400),
	NAME_BIT("LANDLOCK_ACCESS_FS_MAKE_BLOCK", 0x800),
	NAME_BIT("LANDLOCK_ACCESS_FS_MAKE_SYM", 0x1000),
	NAME_BIT("LANDLOCK_ACCESS_FS_REFER", 0x2000),
	NAME_BIT("LANDLOCK_ACCESS_FS_TRUNCATE", 0x4000),
	NAME_BIT("LANDLOCK_ACCESS_FS_IOCTL_DEV", 0x8000),
	NAME_BIT("LANDLOCK_ACCESS_FS_RESOLVE_UNIX", 0x10000),
};
const struct names landlock_file_names = { "LANDLOCK_ACCESS_FS_", REST_HEX, NAMES_ITEMS(landlock_file_items), .unknown = "LANDLOCK_ACCESS_FS_" };

static const struct name landlock_net_items[] = {
	NAME_BIT("LANDLOCK_ACCESS_NET_BIND_TCP", 0x1),
	NAME_BIT("LANDLOCK_ACCESS_NET_CONNECT_TCP", 0x2),
	NAME_BIT("LANDLOCK_ACCESS_NET_BIND_UDP", 0x4),
	NAME_BIT("LANDLOCK_ACCESS_NET_CONNECT_SEND_UDP", 0x8),
};
const struct names landlock_net_names = { "LANDLOCK_ACCESS_NET_", REST_HEX, NAMES_ITEMS(landlock_net_items), .unknown = "LANDLOCK_ACCESS_NET_" };

static const struct name landlock_scope_items[] = {
	NAME_BIT("LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET", 0x1),
	NAME_BIT("LANDLOCK_SCOPE_SIGNAL", 0x2),
};
const struct names landlock_scope_names = { "LANDLOCK_SCOPE_", REST_HEX, NAMES_ITEMS(landlock_scope_items), .unknown = "LANDLOCK_SCOPE_" };

static const struct name landlock_add_items[] = {
	NAME_BIT("LANDLOCK_ADD_RULE_QUIET", 0x1),
};
const struct names landlock_add_names = { "LANDLOCK_ADD_RULE_", REST_HEX, NAMES_ITEMS(landlock_add_items), .unknown = "LANDLOCK_ADD_RULE_" };

static const struct name landlock_restrict_items[] = {
	NAME_BIT("LANDLOCK_RESTRICT_SELF_LOG_SAME_EXEC_OFF", 0x1),
	NAME_BIT("LANDLOCK_RESTRICT_SELF_LOG_NEW_EXEC_ON", 0x2),
	NAME_BIT("LANDLOCK_RESTRICT_SELF_LOG_SUBDOMAINS_OFF", 0x4),
	NAME_BIT("LANDLOCK_RESTRICT_SELF_TSYNC", 0x8),
	NAME_BIT("LANDLOCK_RESTRICT_SELF_NO_NEW_PRIVS", 0x10),
};
const struct names landlock_restrict_names = { "LANDLOCK_RESTRICT_SELF_", REST_HEX, NAMES_ITEMS(landlock_restrict_items), .unknown = "LANDLOCK_RESTRICT_SELF_" };

static const struct name landlock_rule_items[] = {
	NAME_OF("LANDLOCK_RULE_PATH_BENEATH", 0x1),
	NAME_OF("LANDLOCK_RULE_NET_PORT", 0x2),
};
const struct names landlock_rule_names = { "LANDLOCK_RULE_", REST_HEX, NAMES_ITEMS(landlock_rule_items), .unknown = "LANDLOCK_RULE_" };

static const struct name uring_setup_items[] = {
	NAME_BIT("IORING_SETUP_IOPOLL", 0x1),
	NAME_BIT("IORING_SETUP_SQPOLL", 0x2),
	NAME_BIT("IORING_SETUP_SQ_AFF", 0x4),
	NAME_BIT("IORING_SETUP_CQSIZE", 0x8),
	NAME_BIT("IORING_SETUP_CLAMP", 0x10),
	NAME_BIT("IORING_SETUP_ATTACH_WQ", 0x20),
	NAME_BIT("IORING_SETUP_R_DISABLED", 0x40),
	NAME_BIT("IORING_SETUP_SUBMIT_ALL", 0x80),
	NAME_BIT("IORING_SETUP_COOP_TASKRUN", 0x100),
	NAME_BIT("IORING_SETUP_TASKRUN_FLAG", 0x200),
	NAME_BIT("IORING_SETUP_SQE128", 0x400),
	NAME_BIT("IORING_SETUP_CQE32", 0x800),
	NAME_BIT("IORING_SETUP_SINGLE_ISSUER", 0x1000),
	NAME_BIT("IORING_SETUP_DEFER_TASKRUN", 0x2000),
	NAME_BIT("IORING_SETUP_NO_MMAP", 0x4000),
	NAME_BIT("IORING_SETUP_REGISTERED_FD_ONLY", 0x8000),
	NAME_BIT("IORING_SETUP_NO_SQARRAY", 0x10000),
	NAME_BIT("IORING_SETUP_HYBRID_IOPOLL", 0x20000),
	NAME_BIT("IORING_SETUP_CQE_MIXED", 0x40000),
	NAME_BIT("IORING_SETUP_SQE_MIXED", 0x80000),
	NAME_BIT("IORING_SETUP_SQ_REWIND", 0x100000),
};
const struct names uring_setup_names = { "IORING_SETUP_", REST_HEX, NAMES_ITEMS(uring_setup_items), .unknown = "IORING_SETUP_" };

static const struct name uring_feature_items[] = {
	NAME_BIT("IORING_FEAT_SINGLE_MMAP", 0x1),
	NAME_BIT("IORING_FEAT_NODROP", 0x2),
	NAME_BIT("IORING_FEAT_SUBMIT_STABLE", 0x4),
	NAME_BIT("IORING_FEAT_RW_CUR_POS", 0x8),
	NAME_BIT("IORING_FEAT_CUR_PERSONALITY", 0x10),
	NAME_BIT("IORING_FEAT_FAST_POLL", 0x20),
	NAME_BIT("IORING_FEAT_POLL_32BITS", 0x40),
	NAME_BIT("IORING_FEAT_SQPOLL_NONFIXED", 0x80),
	NAME_BIT("IORING_FEAT_EXT_ARG", 0x100),
	NAME_BIT("IORING_FEAT_NATIVE_WORKERS", 0x200),
	NAME_BIT("IORING_FEAT_RSRC_TAGS", 0x400),
	NAME_BIT("IORING_FEAT_CQE_SKIP", 0x800),
	NAME_BIT("IORING_FEAT_LINKED_FILE", 0x1000),
	NAME_BIT("IORING_FEAT_REG_REG_RING", 0x2000),
	NAME_BIT("IORING_FEAT_RECVSEND_BUNDLE", 0x4000),
	NAME_BIT("IORING_FEAT_MIN_TIMEOUT", 0x8000),
	NAME_BIT("IORING_FEAT_RW_ATTR", 0x10000),
	NAME_BIT("IORING_FEAT_NO_IOWAIT", 0x20000),
};
const struct names uring_feature_names = { "IORING_FEAT_", REST_HEX, NAMES_ITEMS(uring_feature_items), .unknown = "IORING_FEAT_" };

static const struct name uring_enter_items[] = {
	NAME_BIT("IORING_ENTER_GETEVENTS", 0x1),
	NAME_BIT("IORING_ENTER_SQ_WAKEUP", 0x2),
	NAME_BIT("IORING_ENTER_SQ_WAIT", 0x4),
	NAME_BIT("IORING_ENTER_EXT_ARG", 0x8),
	NAME_BIT("IORING_ENTER_REGISTERED_RING", 0x10),
	NAME_BIT("IORING_ENTER_ABS_TIMER", 0x20),
	NAME_BIT("IORING_ENTER_EXT_ARG_REG", 0x40),
	NAME_BIT("IORING_ENTER_NO_IOWAIT", 0x80),
};
const struct names uring_enter_names = { "IORING_ENTER_", REST_HEX, NAMES_ITEMS(uring_enter_items), .unknown = "IORING_ENTER_" };

static const struct name uring_register_items[] = {
	NAME_OF("IORING_REGISTER_BUFFERS", 0x0),
	NAME_OF("IORING_REGISTER_FILES", 0x2),
	NAME_OF("IORING_REGISTER_EVENTFD", 0x4),
	NAME_OF("IORING_REGISTER_FILES_UPDATE", 0x6),
	NAME_OF("IORING_REGISTER_EVENTFD_ASYNC", 0x7),
	NAME_OF("IORING_REGISTER_PROBE", 0x8),
	NAME_OF("IORING_REGISTER_PERSONALITY", 0x9),
	NAME_OF("IORING_REGISTER_RESTRICTIONS", 0xb),
	NAME_OF("IORING_REGISTER_ENABLE_RINGS", 0xc),
	NAME_OF("IORING_REGISTER_FILES2", 0xd),
	NAME_OF("IORING_REGISTER_FILES_UPDATE2", 0xe),
	NAME_OF("IORING_REGISTER_BUFFERS2", 0xf),
	NAME_OF("IORING_REGISTER_BUFFERS_UPDATE", 0x10),
	NAME_OF("IORING_REGISTER_IOWQ_AFF", 0x11),
	NAME_OF("IORING_REGISTER_IOWQ_MAX_WORKERS", 0x13),
	NAME_OF("IORING_REGISTER_RING_FDS", 0x14),
	NAME_OF("IORING_REGISTER_PBUF_RING", 0x16),
	NAME_OF("IORING_REGISTER_SYNC_CANCEL", 0x18),
	NAME_OF("IORING_REGISTER_FILE_ALLOC_RANGE", 0x19),
	NAME_OF("IORING_REGISTER_PBUF_STATUS", 0x1a),
	NAME_OF("IORING_REGISTER_NAPI", 0x1b),
	NAME_OF("IORING_REGISTER_CLOCK", 0x1d),
	NAME_OF("IORING_REGISTER_CLONE_BUFFERS", 0x1e),
	NAME_OF("IORING_REGISTER_SEND_MSG_RING", 0x1f),
	NAME_OF("IORING_REGISTER_ZCRX_IFQ", 0x20),
	NAME_OF("IORING_REGISTER_RESIZE_RINGS", 0x21),
	NAME_OF("IORING_REGISTER_MEM_REGION", 0x22),
	NAME_OF("IORING_REGISTER_QUERY", 0x23),
	NAME_OF("IORING_REGISTER_ZCRX_CTRL", 0x24),
	NAME_OF("IORING_REGISTER_BPF_FILTER", 0x25),
	NAME_OF("IORING_UNREGISTER_BUFFERS", 0x1),
	NAME_OF("IORING_UNREGISTER_FILES", 0x3),
	NAME_OF("IORING_UNREGISTER_EVENTFD", 0x5),
	NAME_OF("IORING_UNREGISTER_PERSONALITY", 0xa),
	NAME_OF("IORING_UNREGISTER_IOWQ_AFF", 0x12),
	NAME_OF("IORING_UNREGISTER_RING_FDS", 0x15),
	NAME_OF("IORING_UNREGISTER_PBUF_RING", 0x17),
	NAME_OF("IORING_UNREGISTER_NAPI", 0x1c),
};
const struct names uring_register_names = { "IORING_", REST_HEX, NAMES_ITEMS(uring_register_items), .unknown = "IORING_REGISTER_" };

static const struct name uring_op_items[] = {
	NAME_OF("IORING_OP_NOP", 0),
	NAME_OF("IORING_OP_READV", 1),
	NAME_OF("IORING_OP_WRITEV", 2),
	NAME_OF("IORING_OP_FSYNC", 3),
	NAME_OF("IORING_OP_READ_FIXED", 4),
	NAME_OF("IORING_OP_WRITE_FIXED", 5),
	NAME_OF("IORING_OP_POLL_ADD", 6),
	NAME_OF("IORING_OP_POLL_REMOVE", 7),
	NAME_OF("IORING_OP_SYNC_FILE_RANGE", 8),
	NAME_OF("IORING_OP_SENDMSG", 9),
	NAME_OF("IORING_OP_RECVMSG", 10),
	NAME_OF("IORING_OP_TIMEOUT", 11),
	NAME_OF("IORING_OP_TIMEOUT_REMOVE", 12),
	NAME_OF("IORING_OP_ACCEPT", 13),
	NAME_OF("IORING_OP_ASYNC_CANCEL", 14),
	NAME_OF("IORING_OP_LINK_TIMEOUT", 15),
	NAME_OF("IORING_OP_CONNECT", 16),
	NAME_OF("IORING_OP_FALLOCATE", 17),
	NAME_OF("IORING_OP_OPENAT", 18),
	NAME_OF("IORING_OP_CLOSE", 19),
	NAME_OF("IORING_OP_FILES_UPDATE", 20),
	NAME_OF("IORING_OP_STATX", 21),
	NAME_OF("IORING_OP_READ", 22),
	NAME_OF("IORING_OP_WRITE", 23),
	NAME_OF("IORING_OP_FADVISE", 24),
	NAME_OF("IORING_OP_MADVISE", 25),
	NAME_OF("IORING_OP_SEND", 26),
	NAME_OF("IORING_OP_RECV", 27),
	NAME_OF("IORING_OP_OPENAT2", 28),
	NAME_OF("IORING_OP_EPOLL_CTL", 29),
	NAME_OF("IORING_OP_SPLICE", 30),
	NAME_OF("IORING_OP_PROVIDE_BUFFERS", 31),
	NAME_OF("IORING_OP_REMOVE_BUFFERS", 32),
	NAME_OF("IORING_OP_TEE", 33),
	NAME_OF("IORING_OP_SHUTDOWN", 34),
	NAME_OF("IORING_OP_RENAMEAT", 35),
	NAME_OF("IORING_OP_UNLINKAT", 36),
	NAME_OF("IORING_OP_MKDIRAT", 37),
	NAME_OF("IORING_OP_SYMLINKAT", 38),
	NAME_OF("IORING_OP_LINKAT", 39),
	NAME_OF("IORING_OP_MSG_RING", 40),
	NAME_OF("IORING_OP_FSETXATTR", 41),
	NAME_OF("IORING_OP_SETXATTR", 42),
	NAME_OF("IORING_OP_FGETXATTR", 43),
	NAME_OF("IORING_OP_GETXATTR", 44),
	NAME_OF("IORING_OP_SOCKET", 45),
	NAME_OF("IORING_OP_URING_CMD", 46),
	NAME_OF("IORING_OP_SEND_ZC", 47),
	NAME_OF("IORING_OP_SENDMSG_ZC", 48),
	NAME_OF("IORING_OP_READ_MULTISHOT", 49),
	NAME_OF("IORING_OP_WAITID", 50),
	NAME_OF("IORING_OP_FUTEX_WAIT", 51),
	NAME_OF("IORING_OP_FUTEX_WAKE", 52),
	NAME_OF("IORING_OP_FUTEX_WAITV", 53),
	NAME_OF("IORING_OP_FIXED_FD_INSTALL", 54),
	NAME_OF("IORING_OP_FTRUNCATE", 55),
	NAME_OF("IORING_OP_BIND", 56),
	NAME_OF("IORING_OP_LISTEN", 57),
	NAME_OF("IORING_OP_RECV_ZC", 58),
	NAME_OF("IORING_OP_EPOLL_WAIT", 59),
	NAME_OF("IORING_OP_READV_FIXED", 60),
	NAME_OF("IORING_OP_WRITEV_FIXED", 61),
	NAME_OF("IORING_OP_PIPE", 62),
	NAME_OF("IORING_OP_NOP128", 63),
	NAME_OF("IORING_OP_URING_CMD128", 64),
};
const struct names uring_op_names = { "IORING_OP_", REST_DECIMAL, NAMES_ITEMS(uring_op_items) };

static const struct name uring_entry_items[] = {
	NAME_BIT("IOSQE_FIXED_FILE", 0x1),
	NAME_BIT("IOSQE_IO_DRAIN", 0x2),
	NAME_BIT("IOSQE_IO_LINK", 0x4),
	NAME_BIT("IOSQE_IO_HARDLINK", 0x8),
	NAME_BIT("IOSQE_ASYNC", 0x10),
	NAME_BIT("IOSQE_BUFFER_SELECT", 0x20),
	NAME_BIT("IOSQE_CQE_SKIP_SUCCESS", 0x40),
};
const struct names uring_entry_names = { "IOSQE_", REST_HEX, NAMES_ITEMS(uring_entry_items), .unknown = "IOSQE_" };
