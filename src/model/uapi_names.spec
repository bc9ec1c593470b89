# Which names each table of names.c holds. scripts/update-names takes their values from the headers.
#
#   TABLE KIND PREFIX HEADER...: WORD...
#
# KIND is enum, number (an enum whose other values are decimal), flags, mode (flags with octal bits),
# shifts (flags whose names stand for the numbers of their bits), or attribute (an enum under netlink's flags).
# PREFIX is what perf trace's format drops, or -. A WORD is NAME, GLOB*, FIRST..END for the names from one
# up to another, NAME=VALUE for one that no header has,
# or -GLOB to leave names out; /MASK behind it makes the name a value of those bits. Flags print in
# this order, and of two names for one value the first wins. ?TEXT is how strace's format marks a value with
# no name, as TEXT??? unless it has those marks itself; for an enum or flags it is PREFIX unless given.
# A HEADER or WORD that ends in @x86 or @arm64 is only for that processor.

# Calls
native_call number - asm/unistd_64.h: __NR_* -__NR_SYSCALL_BASE
compat_call number - asm/unistd_32.h@x86 asm/unistd-eabi.h@arm64: __NR_* -__NR_SYSCALL_BASE
socketcall number SYS_ linux/net.h: SYS_*
ipc_call number - linux/ipc.h: SEMOP SEMGET SEMCTL SEMTIMEDOP MSGSND MSGRCV MSGGET MSGCTL SHMAT SHMDT SHMGET SHMCTL

# Files
dirfd number AT_FD linux/fcntl.h: AT_FDCWD
open flags O_ linux/fcntl.h: O_RDONLY/3 O_WRONLY/3 O_RDWR/3 O_ACCMODE/3 O_CREAT O_EXCL O_NOCTTY O_TRUNC O_APPEND
	O_NONBLOCK O_SYNC O_DSYNC O_DIRECT O_LARGEFILE O_NOFOLLOW O_NOATIME O_CLOEXEC O_PATH O_TMPFILE O_DIRECTORY FASYNC
open2 flags O_ linux/fcntl.h linux/openat2.h: O_RDONLY/3 O_WRONLY/3 O_RDWR/3 O_ACCMODE/3 O_CREAT O_EXCL O_NOCTTY O_TRUNC
	O_APPEND O_NONBLOCK O_SYNC O_DSYNC O_DIRECT O_LARGEFILE O_NOFOLLOW O_NOATIME O_CLOEXEC O_PATH O_TMPFILE O_DIRECTORY FASYNC
	OPENAT2_*
close_on_exec flags O_ linux/fcntl.h: O_CLOEXEC ?
module_delete flags O_ linux/fcntl.h: O_NONBLOCK O_TRUNC
nonblock flags O_ linux/fcntl.h: O_NONBLOCK
open_bits flags O_ linux/fcntl.h: O_EXCL O_NONBLOCK O_DIRECT O_CLOEXEC
resolve flags RESOLVE_ linux/openat2.h: RESOLVE_*
at flags AT_ linux/fcntl.h: AT_SYMLINK_NOFOLLOW AT_REMOVEDIR AT_SYMLINK_FOLLOW AT_NO_AUTOMOUNT AT_EMPTY_PATH AT_RECURSIVE
at_path flags AT_ linux/fcntl.h: AT_SYMLINK_NOFOLLOW AT_EMPTY_PATH
xflags flags FS_XFLAG_ linux/fs.h: FS_XFLAG_REALTIME..FS_XFLAG_CASEFOLD FS_XFLAG_HASATTR FS_XFLAG_* -*_MASK
at_access flags AT_ linux/fcntl.h: AT_SYMLINK_NOFOLLOW AT_EACCESS AT_EMPTY_PATH
at_statx flags AT_ linux/fcntl.h: AT_STATX_SYNC_AS_STAT/AT_STATX_SYNC_TYPE AT_STATX_FORCE_SYNC AT_STATX_DONT_SYNC
	AT_SYMLINK_NOFOLLOW AT_REMOVEDIR AT_SYMLINK_FOLLOW AT_NO_AUTOMOUNT AT_EMPTY_PATH AT_RECURSIVE
at_handle flags AT_ linux/fcntl.h: AT_HANDLE_* AT_SYMLINK_FOLLOW AT_EMPTY_PATH
at_exec flags AT_ linux/fcntl.h: AT_SYMLINK_NOFOLLOW AT_EMPTY_PATH AT_EXECVE_CHECK
access flags - unistd.h: F_OK R_OK W_OK X_OK ??_OK
file_mode mode S_ sys/stat.h: S_IFREG/S_IFMT S_IFDIR/S_IFMT S_IFLNK/S_IFMT S_IFCHR/S_IFMT S_IFBLK/S_IFMT
	S_IFIFO/S_IFMT S_IFSOCK/S_IFMT S_ISUID S_ISGID S_ISVTX
statx_mask flags STATX_ linux/stat.h: STATX_ALL STATX_BASIC_STATS STATX_* -STATX_ATTR_* -STATX__*
statx_attribute flags STATX_ATTR_ linux/stat.h: STATX_ATTR_*
fs_magic enum - linux/magic.h: EXT2_SUPER_MAGIC *_MAGIC *_MAGIC2 -STACK_END_MAGIC
statfs flags ST_ sys/statvfs.h: ST_VALID=0x20 ST_RDONLY ST_NOSUID ST_NODEV ST_NOEXEC ST_SYNCHRONOUS ST_MANDLOCK
	ST_NOATIME ST_NODIRATIME ST_RELATIME ST_NOSYMFOLLOW=0x2000
rename flags RENAME_ linux/fs.h: RENAME_*
whence enum SEEK_ linux/fs.h: SEEK_* -SEEK_MAX
rw flags RWF_ linux/fs.h: RWF_* -RWF_SUPPORTED
sync_range flags SYNC_FILE_RANGE_ linux/fs.h: SYNC_FILE_RANGE_* -*_AND_WAIT
fallocate flags FALLOC_FL_ linux/falloc.h: FALLOC_FL_* -*_ALLOCATE_RANGE
fadvise enum POSIX_FADV_ linux/fadvise.h: POSIX_FADV_*
splice flags SPLICE_F_ fcntl.h: SPLICE_F_*
flock flags LOCK_ linux/fcntl.h: LOCK_SH LOCK_EX LOCK_NB LOCK_UN
close_range flags CLOSE_RANGE_ linux/close_range.h: CLOSE_RANGE_*
xattr flags XATTR_ linux/xattr.h: XATTR_CREATE XATTR_REPLACE
utime number UTIME_ sys/stat.h: UTIME_NOW UTIME_OMIT
fcntl enum F_ linux/fcntl.h: F_DUPFD* F_GET* F_SET* F_OFD_* F_NOTIFY F_ADD_SEALS F_CREATED_QUERY F_CANCELLK
	F_GETLK64=12 F_SETLK64=13 F_SETLKW64=14
write_life enum RWH_WRITE_LIFE_ linux/fcntl.h: RWH_WRITE_LIFE_*
fd flags FD_ linux/fcntl.h: FD_CLOEXEC
lock_type enum F_ linux/fcntl.h: F_RDLCK F_WRLCK F_UNLCK
seal flags F_SEAL_ linux/fcntl.h: F_SEAL_*
dnotify flags DN_ linux/fcntl.h: DN_*
owner enum F_OWNER_ linux/fcntl.h: F_OWNER_*
memfd flags MFD_ linux/memfd.h: MFD_* -MFD_HUGE_*
eventfd flags EFD_ sys/eventfd.h: EFD_SEMAPHORE EFD_CLOEXEC EFD_NONBLOCK
inotify_init flags IN_ linux/inotify.h: IN_NONBLOCK IN_CLOEXEC
inotify flags IN_ linux/inotify.h: IN_* -IN_CLOSE -IN_MOVE -IN_ALL_EVENTS -IN_CLOEXEC -IN_NONBLOCK
fanotify_init flags FAN_ linux/fanotify.h: FAN_CLASS_NOTIF/12 FAN_CLASS_CONTENT/12 FAN_CLASS_PRE_CONTENT/12 FAN_CLOEXEC
	FAN_NONBLOCK FAN_UNLIMITED_* FAN_ENABLE_AUDIT FAN_REPORT_* -FAN_REPORT_DFID_*
fanotify_class enum FAN_CLASS_ linux/fanotify.h: FAN_CLASS_*
fanotify_option flags FAN_ linux/fanotify.h: FAN_CLOEXEC FAN_NONBLOCK FAN_UNLIMITED_* FAN_ENABLE_AUDIT FAN_REPORT_*
	-FAN_REPORT_DFID_*
fanotify_mark flags FAN_MARK_ linux/fanotify.h: FAN_MARK_ADD FAN_MARK_REMOVE FAN_MARK_FLUSH FAN_MARK_DONT_FOLLOW
	FAN_MARK_ONLYDIR FAN_MARK_MNTNS FAN_MARK_MOUNT FAN_MARK_FILESYSTEM FAN_MARK_IGNORED_* FAN_MARK_IGNORE FAN_MARK_EVICTABLE
fanotify_dirfd number AT_FD linux/fcntl.h linux/fanotify.h: AT_FDCWD FAN_NOFD
fanotify flags FAN_ linux/fanotify.h: FAN_ACCESS FAN_MODIFY FAN_ATTRIB FAN_CLOSE_* FAN_OPEN FAN_MOVED_* FAN_CREATE
	FAN_DELETE FAN_DELETE_SELF FAN_MOVE_SELF FAN_OPEN_EXEC FAN_Q_OVERFLOW FAN_FS_ERROR FAN_OPEN_PERM FAN_ACCESS_PERM
	FAN_OPEN_EXEC_PERM FAN_DIR_MODIFY=0x80000 FAN_PRE_ACCESS FAN_MNT_* FAN_EVENT_ON_CHILD FAN_RENAME FAN_ONDIR

# Mounts
mount flags MS_ linux/mount.h: MS_MGC_VAL/MS_MGC_MSK MS_* -MS_VERBOSE -MS_RMT_MASK -MS_MGC_MSK
umount flags - sys/mount.h: MNT_FORCE MNT_DETACH MNT_EXPIRE UMOUNT_NOFOLLOW
open_tree flags - linux/fcntl.h linux/mount.h: OPEN_TREE_* AT_SYMLINK_NOFOLLOW AT_NO_AUTOMOUNT AT_EMPTY_PATH AT_RECURSIVE
move_mount flags MOVE_MOUNT_ linux/mount.h: MOVE_MOUNT_* -MOVE_MOUNT__MASK
fsopen flags FSOPEN_ linux/mount.h: FSOPEN_*
fspick flags FSPICK_ linux/mount.h: FSPICK_*
fsmount flags FSMOUNT_ linux/mount.h: FSMOUNT_*
fsconfig enum FSCONFIG_ linux/mount.h: FSCONFIG_*
mount_attribute flags MOUNT_ATTR_ linux/mount.h: MOUNT_ATTR_* -*_RELATIME -*__ATIME -*_SIZE_*
mount_new flags MOUNT_ATTR_ linux/mount.h: MOUNT_ATTR_RDONLY MOUNT_ATTR_NOSUID MOUNT_ATTR_NODEV MOUNT_ATTR_NOEXEC
	MOUNT_ATTR__ATIME MOUNT_ATTR_NOATIME MOUNT_ATTR_STRICTATIME MOUNT_ATTR_NODIRATIME MOUNT_ATTR_NOSYMFOLLOW
mount_id number LSMT_ linux/mount.h: LSMT_ROOT
statmount flags STATMOUNT_ linux/mount.h: STATMOUNT_* -STATMOUNT_BY_FD
statmount_flag flags STATMOUNT_ linux/mount.h: STATMOUNT_BY_FD
listmount flags LISTMOUNT_ linux/mount.h: LISTMOUNT_*
quota enum Q_ linux/quota.h linux/dqblk_xfs.h: Q_SYNC Q_QUOTA* Q_[GS]ET* Q_X*
quota_type enum - linux/quota.h: USRQUOTA GRPQUOTA PRJQUOTA ????QUOTA
quota_format enum QFMT_ linux/quota.h: QFMT_*
quota_valid flags QIF_ linux/quota.h: QIF_BLIMITS QIF_SPACE QIF_ILIMITS QIF_INODES QIF_BTIME QIF_ITIME
quota_info flags DQF_ linux/quota.h: DQF_ROOT_SQUASH DQF_SYS_FILE
quota_info_valid flags IIF_ linux/quota.h: IIF_BGRACE IIF_IGRACE IIF_FLAGS
xfs_quota flags FS_QUOTA_ linux/dqblk_xfs.h: FS_QUOTA_?DQ_*
xfs_quota_kind flags - linux/dqblk_xfs.h: FS_USER_QUOTA FS_PROJ_QUOTA FS_GROUP_QUOTA
swap flags SWAP_FLAG_ sys/swap.h: SWAP_FLAG_PREFER SWAP_FLAG_DISCARD SWAP_FLAG_DISCARD_ONCE=0x20000
	SWAP_FLAG_DISCARD_PAGES=0x40000

# ioctl
ioctl enum - stddef.h asm/termbits.h asm/ioctls.h linux/serial.h linux/fs.h linux/fiemap.h linux/sockios.h linux/loop.h
	linux/random.h linux/nsfs.h linux/if_tun.h linux/perf_event.h linux/userfaultfd.h linux/seccomp.h linux/rtc.h:
	TCGETS TCSETS TCSETSW TCSETSF TCGETS2 TCSETS2 TCSETSW2 TCSETSF2 TCGETA TCSETA TCSETAW TCSETAF TCSBRK TCSBRKP
	TCXONC TCFLSH FIONREAD FIONBIO FIOCLEX FIONCLEX FIOASYNC FIOQSIZE TIOC* -TIOCPKT_* -TIOCSER_* -TIOCM_*
	FICLONE FICLONERANGE FIDEDUPERANGE FIBMAP FIGETBSZ FIFREEZE FITHAW FITRIM FS_IOC_GETFLAGS FS_IOC_SETFLAGS
	FS_IOC_GETVERSION FS_IOC_FIEMAP FS_IOC_FSGETXATTR FS_IOC_FSSETXATTR FS_IOC_GETFSLABEL FS_IOC32_GETFLAGS
	FS_IOC32_SETFLAGS BLKROSET BLKROGET BLKRRPART BLKGETSIZE BLKFLSBUF BLKRAGET BLKRASET BLKSSZGET BLKBSZGET
	BLKGETSIZE64 BLKDISCARD BLKIOMIN BLKIOOPT BLKALIGNOFF BLKPBSZGET BLKZEROOUT BLKROTATIONAL BLKGETDISKSEQ
	SIOCGIF* SIOCSIF* SIOCADDRT SIOCDELRT SIOCETHTOOL SIOCATMARK SIOCOUTQNSD LOOP_SET_* LOOP_GET_* LOOP_CLR_FD
	LOOP_CONFIGURE LOOP_CTL_* -*_FLAGS RNDGETENTCNT RNDADDENTROPY NS_GET_* TUNSETIFF TUNGETIFF TUNSETPERSIST
	PERF_EVENT_IOC_* UFFDIO_API UFFDIO_REGISTER UFFDIO_UNREGISTER UFFDIO_WAKE UFFDIO_COPY UFFDIO_ZEROPAGE
	UFFDIO_WRITEPROTECT UFFDIO_CONTINUE SECCOMP_IOCTL_* RTC_RD_TIME RTC_SET_TIME
tty_input flags - asm/termbits.h: IGNBRK BRKINT IGNPAR PARMRK INPCK ISTRIP INLCR IGNCR ICRNL IUCLC IXON IXANY IXOFF IMAXBEL IUTF8
tty_output flags - asm/termbits.h: NL0/NLDLY NL1/NLDLY CR0/CRDLY CR1/CRDLY CR2/CRDLY CR3/CRDLY TAB0/TABDLY TAB1/TABDLY
	TAB2/TABDLY XTABS/TABDLY BS0/BSDLY BS1/BSDLY VT0/VTDLY VT1/VTDLY FF0/FFDLY FF1/FFDLY OPOST OLCUC ONLCR OCRNL
	ONOCR ONLRET OFILL OFDEL
tty_control flags - asm/termbits.h: B[0-9]*/CBAUD BOTHER/CBAUD CS[5-8]*/CSIZE CSTOPB CREAD PARENB PARODD HUPCL CLOCAL CMSPAR CRTSCTS
tty_local flags - asm/termbits.h: ISIG ICANON XCASE ECHO ECHOE ECHOK ECHONL NOFLSH IEXTEN ECHOCTL ECHOPRT ECHOKE FLUSHO
	PENDIN TOSTOP EXTPROC
tty_flush enum - asm/termbits.h: TCIFLUSH TCOFLUSH TCIOFLUSH
tty_flow enum - asm/termbits.h: TCOOFF TCOON TCIOFF TCION
modem flags TIOCM_ asm/termios.h: TIOCM_* -TIOCM_CD -TIOCM_RI
inode flags FS_ linux/fs.h: FS_*_FL -FS_BTREE_FL
interface flags IFF_ net/if.h: IFF_*

# Memory
prot flags PROT_ linux/mman.h: PROT_NONE PROT_READ PROT_WRITE PROT_EXEC PROT_SEM PROT_GROWSDOWN PROT_GROWSUP
	PROT_BTI@arm64 PROT_MTE@arm64
map flags MAP_ linux/mman.h: MAP_SHARED/MAP_TYPE MAP_PRIVATE/MAP_TYPE MAP_SHARED_VALIDATE/MAP_TYPE MAP_DROPPABLE/MAP_TYPE
	MAP_FIXED MAP_ANONYMOUS MAP_32BIT@x86 MAP_ABOVE4G@x86 MAP_NORESERVE MAP_POPULATE MAP_NONBLOCK MAP_GROWSDOWN MAP_DENYWRITE
	MAP_EXECUTABLE MAP_LOCKED MAP_STACK MAP_HUGETLB MAP_SYNC MAP_FIXED_NOREPLACE
map_type enum MAP_ linux/mman.h: MAP_FILE=0 MAP_SHARED MAP_PRIVATE MAP_SHARED_VALIDATE MAP_DROPPABLE
mremap flags MREMAP_ linux/mman.h: MREMAP_*
madvise enum MADV_ linux/mman.h: MADV_*
msync flags MS_ linux/mman.h: MS_SYNC MS_ASYNC MS_INVALIDATE
mlockall flags MCL_ linux/mman.h: MCL_*
mlock flags MLOCK_ linux/mman.h: MLOCK_*
pkey flags PKEY_ linux/mman.h: PKEY_UNRESTRICTED PKEY_DISABLE_* PKEY_DISABLE_EXECUTE=4
shadow_stack flags SHADOW_STACK_ asm/mman.h: SHADOW_STACK_*
numa_policy flags MPOL_ linux/mempolicy.h: MPOL_DEFAULT..MPOL_MAX/~MPOL_MODE_FLAGS
	MPOL_F_STATIC_NODES MPOL_F_RELATIVE_NODES MPOL_F_NUMA_BALANCING
page_status number - errno.h: NEGATIVE_EACCES=-EACCES NEGATIVE_EBUSY=-EBUSY NEGATIVE_EFAULT=-EFAULT NEGATIVE_EINVAL=-EINVAL NEGATIVE_EIO=-EIO NEGATIVE_ENOENT=-ENOENT NEGATIVE_ENOMEM=-ENOMEM
numa_get flags MPOL_F_ linux/mempolicy.h: MPOL_F_NODE MPOL_F_ADDR MPOL_F_MEMS_ALLOWED
numa_move flags MPOL_MF_ linux/mempolicy.h: MPOL_MF_STRICT MPOL_MF_MOVE MPOL_MF_MOVE_ALL
membarrier enum MEMBARRIER_CMD_ linux/membarrier.h: MEMBARRIER_CMD_* -*_FLAG_* -*_SHARED
membarrier_flag flags MEMBARRIER_CMD_FLAG_ linux/membarrier.h: MEMBARRIER_CMD_FLAG_*
membarrier_set flags MEMBARRIER_CMD_ linux/membarrier.h: MEMBARRIER_CMD_* -*_FLAG_* -*_SHARED -*_QUERY
userfault flags - linux/fcntl.h linux/userfaultfd.h: UFFD_USER_MODE_ONLY O_NONBLOCK O_CLOEXEC

# Processes
clone flags CLONE_ linux/sched.h asm/signal.h: CLONE_* -CLONE_ARGS_* -CLONE_NEWTIME -CLONE_CLEAR_SIGHAND -CLONE_INTO_CGROUP
	SIGCHLD/CSIGNAL SIGUSR1/CSIGNAL SIGUSR2/CSIGNAL
clone3 flags CLONE_ linux/sched.h: CLONE_* -CLONE_ARGS_*
unshare flags CLONE_ linux/sched.h: CLONE_NEWTIME CLONE_VM CLONE_FS CLONE_FILES CLONE_SIGHAND CLONE_THREAD CLONE_NEWNS
	CLONE_SYSVSEM CLONE_NEW*
namespace_type flags - linux/nsfs.h: TIME_NS MNT_NS CGROUP_NS UTS_NS IPC_NS USER_NS PID_NS NET_NS ????_NS
namespace_owner number LISTNS_ linux/nsfs.h: LISTNS_CURRENT_USER
namespace flags CLONE_NEW linux/sched.h: CLONE_NEWTIME CLONE_NEW*
wait flags - linux/wait.h: WNOHANG WEXITED WSTOPPED WCONTINUED WNOWAIT __WCLONE __WALL __WNOTHREAD
id_type enum P_ linux/wait.h: P_ALL P_PID P_PGID P_PIDFD
pidfd flags PIDFD_ linux/pidfd.h: PIDFD_NONBLOCK PIDFD_THREAD PIDFD_AUTOKILL=O_TRUNC
pidfd_signal flags PIDFD_SIGNAL_ linux/pidfd.h: PIDFD_SIGNAL_*
prctl enum PR_ linux/prctl.h: PR_[GS]ET_* PR_CAPBSET_* PR_CAP_AMBIENT PR_MCE_KILL PR_MCE_KILL_GET PR_TASK_PERF_* PR_SCHED_CORE
	PR_FUTEX_HASH PR_S*E_[GS]ET_VL@arm64 PR_PAC_*_KEYS@arm64 -PR_SET_MM_* -PR_SET_PTRACER_ANY -PR_SET_VMA_*
arch_prctl enum ARCH_ asm/prctl.h@x86: ARCH_[GS]ET_*@x86 ARCH_REQ_*@x86 ARCH_MAP_VDSO_*@x86 ARCH_ENABLE_*@x86
	ARCH_FORCE_*@x86 ARCH_SHSTK_ENABLE@x86 ARCH_SHSTK_DISABLE@x86 ARCH_SHSTK_LOCK@x86 ARCH_SHSTK_UNLOCK@x86
	ARCH_SHSTK_STATUS@x86
dumpable enum - stddef.h: SUID_DUMP_DISABLE=0 SUID_DUMP_USER=1 SUID_DUMP_ROOT=2
ptrace enum PTRACE_ linux/ptrace.h: PTRACE_TRACEME PTRACE_PEEK[TDU]* PTRACE_POKE* PTRACE_CONT PTRACE_KILL PTRACE_SINGLE*
	PTRACE_ATTACH PTRACE_DETACH PTRACE_SYSCALL PTRACE_[GS]ET* PTRACE_SEIZE PTRACE_INTERRUPT PTRACE_LISTEN
	PTRACE_PEEKSIGINFO PTRACE_SYSEMU* PTRACE_SECCOMP_* PTRACE_ARCH_PRCTL@x86
personality flags - linux/personality.h: PER_LINUX/PER_MASK PER_LINUX32/PER_MASK UNAME26 ADDR_NO_RANDOMIZE FDPIC_FUNCPTRS
	MMAP_PAGE_ZERO ADDR_COMPAT_LAYOUT READ_IMPLIES_EXEC ADDR_LIMIT_32BIT SHORT_INODE WHOLE_SECONDS STICKY_TIMEOUTS ADDR_LIMIT_3GB
seccomp enum SECCOMP_ linux/seccomp.h: SECCOMP_SET_MODE_* SECCOMP_GET_*
seccomp_mode enum SECCOMP_MODE_ linux/seccomp.h: SECCOMP_MODE_*
seccomp_filter flags SECCOMP_FILTER_FLAG_ linux/seccomp.h: SECCOMP_FILTER_FLAG_*
seccomp_action enum SECCOMP_RET_ linux/seccomp.h: SECCOMP_RET_KILL_* SECCOMP_RET_* -*_ACTION* -*_DATA
kcmp enum KCMP_ linux/kcmp.h: KCMP_* -KCMP_TYPES
capability enum CAP_ linux/capability.h: CAP_* -CAP_LAST_CAP
capability_set shifts - linux/capability.h: CAP_* -CAP_LAST_CAP
capability_version enum _LINUX_CAPABILITY_ linux/capability.h: _LINUX_CAPABILITY_VERSION_*
resource enum RLIMIT_ asm/resource.h: RLIMIT_*
limit number - stddef.h: RLIM64_INFINITY=-1 RLIM_INFINITY=0xffffffffLL
limit64 number - linux/resource.h: RLIM64_INFINITY
rusage enum RUSAGE_ linux/resource.h: RUSAGE_*
priority enum PRIO_ linux/resource.h: PRIO_PROCESS PRIO_PGRP PRIO_USER
io_priority enum IOPRIO_WHO_ linux/ioprio.h: IOPRIO_WHO_*
io_class enum IOPRIO_CLASS_ linux/ioprio.h: IOPRIO_CLASS_NONE IOPRIO_CLASS_RT IOPRIO_CLASS_BE IOPRIO_CLASS_IDLE
policy flags SCHED_ linux/sched.h: SCHED_RESET_ON_FORK/0xc0000000 SCHED_OTHER=0/0x3fffffff SCHED_FIFO/0x3fffffff
	SCHED_RR/0x3fffffff SCHED_BATCH/0x3fffffff SCHED_IDLE/0x3fffffff SCHED_DEADLINE/0x3fffffff SCHED_EXT/0x3fffffff
sched flags SCHED_FLAG_ linux/sched.h: SCHED_FLAG_* -*_ALL -SCHED_FLAG_UTIL_CLAMP
futex flags FUTEX_ linux/futex.h: FUTEX_WAIT/255 FUTEX_WAKE/255 FUTEX_FD/255 FUTEX_WAIT_*/255 FUTEX_WAKE_*/255
	FUTEX_REQUEUE*/255 FUTEX_CMP_*/255 FUTEX_LOCK_*/255 FUTEX_UNLOCK_*/255 FUTEX_TRYLOCK_*/255 FUTEX_CLOCK_REALTIME
futex_bitset enum FUTEX_BITSET_ linux/futex.h: FUTEX_BITSET_MATCH_ANY ?
futex2 flags FUTEX2_ linux/futex.h: FUTEX2_SIZE_U*/3 FUTEX2_NUMA FUTEX2_MPOL FUTEX2_PRIVATE

# Signals
handler enum SIG_ stddef.h: SIG_DFL=0 SIG_IGN=1 SIG_ERR=-1 ?
sigaction flags SA_ asm/signal.h: SA_RESTORER SA_ONSTACK SA_RESTART SA_INTERRUPT=0x20000000 SA_NODEFER SA_RESETHAND SA_SIGINFO
	SA_NOCLDSTOP SA_NOCLDWAIT SA_UNSUPPORTED SA_EXPOSE_TAGBITS
sigmask enum SIG_ asm/signal.h: SIG_BLOCK SIG_UNBLOCK SIG_SETMASK
sigstack flags SS_ linux/signal.h: SS_ONSTACK SS_DISABLE SS_AUTODISARM
signalfd flags SFD_ linux/signalfd.h: SFD_CLOEXEC SFD_NONBLOCK
sigevent enum SIGEV_ asm/siginfo.h: SIGEV_SIGNAL SIGEV_NONE SIGEV_THREAD SIGEV_THREAD_ID
sent_code enum - asm/siginfo.h: SI_* -SI_MAX_SIZE
ill_code enum - asm/siginfo.h: ILL_*
fpe_code enum - asm/siginfo.h: FPE_*
segv_code enum - asm/siginfo.h: SEGV_*
bus_code enum - asm/siginfo.h: BUS_*
trap_code enum - asm/siginfo.h: TRAP_* -TRAP_PERF_FLAG_*
child_code enum - asm/siginfo.h: CLD_*
poll_code enum - asm/siginfo.h: POLL_*
sys_code enum - asm/siginfo.h: SYS_SECCOMP SYS_USER_DISPATCH
audit_arch enum AUDIT_ARCH_ linux/audit.h: AUDIT_ARCH_X86_64 AUDIT_ARCH_I386 AUDIT_ARCH_AARCH64 AUDIT_ARCH_ARM

# Time and waiting
clock number CLOCK_ linux/time.h: CLOCK_REALTIME* CLOCK_MONOTONIC* CLOCK_*_CPUTIME_ID CLOCK_BOOTTIME* CLOCK_TAI
timex_status flags STA_ linux/timex.h: STA_* -STA_RONLY
timex_mode flags ADJ_ linux/timex.h: ADJ_OFFSET_SS_READ ADJ_OFFSET_SINGLESHOT ADJ_*
timex_state number TIME_ linux/timex.h: TIME_* -TIME_BAD
wait_clock enum CLOCK_ linux/time.h: CLOCK_REALTIME* CLOCK_MONOTONIC* CLOCK_*_CPUTIME_ID CLOCK_BOOTTIME* CLOCK_TAI
timer flags TIMER_ linux/time.h: TIMER_ABSTIME
itimer enum ITIMER_ linux/time.h: ITIMER_*
timerfd_create flags TFD_ linux/timerfd.h: TFD_CLOEXEC TFD_NONBLOCK
timerfd flags TFD_TIMER_ linux/timerfd.h: TFD_TIMER_*
poll flags POLL asm/poll.h: POLLIN POLLPRI POLLOUT POLLERR POLLHUP POLLNVAL POLLRDNORM POLLRDBAND POLLWRNORM POLLWRBAND
	POLLMSG POLLREMOVE POLLRDHUP
epoll_create flags EPOLL_ linux/eventpoll.h: EPOLL_CLOEXEC
epoll_op enum EPOLL_CTL_ linux/eventpoll.h: EPOLL_CTL_*
epoll flags EPOLL linux/eventpoll.h: EPOLL[A-Z]*

# Sockets. The kernel exports few of these names, so they are libc's.
family enum AF_ sys/socket.h: AF_UNIX AF_NETLINK AF_* -AF_MAX
socket_type flags SOCK_ sys/socket.h: SOCK_STREAM/15 SOCK_DGRAM/15 SOCK_RAW/15 SOCK_RDM/15 SOCK_SEQPACKET/15 SOCK_DCCP/15
	SOCK_PACKET/15 SOCK_CLOEXEC SOCK_NONBLOCK
ip_protocol number IPPROTO_ linux/in.h linux/in6.h: IPPROTO_* -IPPROTO_MAX
netlink_protocol number NETLINK_ linux/netlink.h: NETLINK_ROUTE NETLINK_USERSOCK NETLINK_FIREWALL NETLINK_SOCK_DIAG NETLINK_NFLOG
	NETLINK_XFRM NETLINK_SELINUX NETLINK_ISCSI NETLINK_AUDIT NETLINK_FIB_LOOKUP NETLINK_CONNECTOR NETLINK_NETFILTER
	NETLINK_KOBJECT_UEVENT NETLINK_GENERIC NETLINK_SCSITRANSPORT NETLINK_RDMA NETLINK_CRYPTO NETLINK_SMC
message flags MSG_ sys/socket.h: MSG_* -MSG_TRYHARD
shutdown enum SHUT_ sys/socket.h: SHUT_*
level number SOL_ sys/socket.h netinet/in.h netinet/tcp.h netinet/udp.h: SOL_*
socket_option number SO_ asm/socket.h: SO_*
ip_option number IP_ linux/in.h: IP_* -IP_PMTUDISC_* -IP_DEFAULT_* -IP_RECVRETOPTS MCAST_* -MCAST_EXCLUDE -MCAST_INCLUDE
ipv6_option number IPV6_ linux/in6.h: IPV6_* -IPV6_FL_* -IPV6_FLOWINFO_[FP]* -IPV6_PRIORITY_* -IPV6_TLV_* -IPV6_PMTUDISC_*
	-IPV6_PREFER_* MCAST_JOIN_GROUP=42 MCAST_LEAVE_GROUP=45
tcp_option number TCP_ linux/tcp.h: TCP_* -TCP_FLAG_* -TCP_RESERVED_BITS -TCP_DATA_OFFSET -TCP_MSS_* -TCP_REPAIR_O[NF]*
	-TCP_*_QUEUE -TCP_QUEUES_NR -TCP_CA_* -TCP_NLA_* -TCP_MD5SIG_[FM]* -TCP_AO_KEYF_* -TCP_AO_MAXKEYLEN -TCP_RECEIVE_*
	-TCP_CM_INQ -TCP_ACCECN_*
udp_option number UDP_ linux/udp.h: UDP_* -UDP_ENCAP_*
netlink_option number NETLINK_ linux/netlink.h: NETLINK_*_MEMBERSHIP* NETLINK_PKTINFO NETLINK_BROADCAST_ERROR NETLINK_NO_ENOBUFS
	NETLINK_LISTEN_ALL_NSID NETLINK_CAP_ACK NETLINK_EXT_ACK NETLINK_GET_STRICT_CHK
packet_option number PACKET_ linux/if_packet.h: PACKET_*_MEMBERSHIP PACKET_RECV_OUTPUT PACKET_*X_RING PACKET_STATISTICS
	PACKET_COPY_THRESH PACKET_AUXDATA PACKET_ORIGDEV PACKET_VERSION PACKET_HDRLEN PACKET_RESERVE PACKET_LOSS PACKET_VNET_HDR*
	PACKET_*TIMESTAMP PACKET_FANOUT PACKET_TX_HAS_OFF PACKET_QDISC_BYPASS PACKET_ROLLOVER_STATS PACKET_FANOUT_DATA
	PACKET_IGNORE_OUTGOING ?PACKET_
packet_member enum PACKET_MR_ linux/if_packet.h: PACKET_MR_*
raw_option number - stddef.h: ICMP_FILTER=1
control number SCM_ sys/socket.h: SCM_RIGHTS SCM_CREDENTIALS SCM_SECURITY=3 SCM_PIDFD=4 SO_TIMESTAMP_OLD SO_TIMESTAMPNS_OLD
	SO_TIMESTAMPING_OLD SO_TIMESTAMP_NEW SO_TIMESTAMPNS_NEW SO_TIMESTAMPING_NEW
ip_control enum IP_ linux/in.h: IP_TOS IP_TTL IP_RECVOPTS IP_RETOPTS IP_PKTINFO IP_RECVERR IP_ORIGDSTADDR IP_CHECKSUM
	IP_RECVFRAGSIZE IP_PROTOCOL
packet_type enum PACKET_ linux/if_packet.h: PACKET_HOST..PACKET_FASTROUTE
icmp enum ICMP_ netinet/ip_icmp.h: ICMP_ECHOREPLY..NR_ICMP_TYPES
filter_extension number SKF_AD_ linux/filter.h: SKF_AD_* -SKF_AD_OFF -SKF_AD_MAX

# Netlink
netlink_type enum NLMSG_ linux/netlink.h: NLMSG_NOOP NLMSG_ERROR NLMSG_DONE NLMSG_OVERRUN ?
route_type enum RTM_ linux/rtnetlink.h: NLMSG_NOOP NLMSG_ERROR NLMSG_DONE NLMSG_OVERRUN RTM_NEW* RTM_DEL* RTM_[GS]ET*
diag_type enum - linux/netlink.h linux/sock_diag.h: NLMSG_NOOP NLMSG_ERROR NLMSG_DONE NLMSG_OVERRUN SOCK_DIAG_BY_FAMILY SOCK_DESTROY
generic_type enum - linux/genetlink.h: NLMSG_NOOP NLMSG_ERROR NLMSG_DONE NLMSG_OVERRUN nlctrl=GENL_ID_CTRL
netlink flags NLM_F_ linux/netlink.h: NLM_F_REQUEST NLM_F_MULTI NLM_F_ACK NLM_F_ECHO NLM_F_DUMP_*
netlink_get flags NLM_F_ linux/netlink.h: NLM_F_REQUEST NLM_F_MULTI NLM_F_ACK NLM_F_ECHO NLM_F_DUMP_* NLM_F_DUMP NLM_F_ROOT
	NLM_F_MATCH NLM_F_ATOMIC
netlink_new flags NLM_F_ linux/netlink.h: NLM_F_REQUEST NLM_F_MULTI NLM_F_ACK NLM_F_ECHO NLM_F_DUMP_* NLM_F_REPLACE NLM_F_EXCL
	NLM_F_CREATE NLM_F_APPEND
netlink_delete flags NLM_F_ linux/netlink.h: NLM_F_REQUEST NLM_F_MULTI NLM_F_ACK NLM_F_ECHO NLM_F_DUMP_* NLM_F_NONREC NLM_F_BULK
netlink_ack flags NLM_F_ linux/netlink.h: NLM_F_REQUEST NLM_F_MULTI NLM_F_ACK NLM_F_ECHO NLM_F_DUMP_* NLM_F_CAPPED NLM_F_ACK_TLVS
hardware enum ARPHRD_ sys/socket.h linux/if_arp.h: ARPHRD_*
link flags IFF_ sys/socket.h linux/if.h: IFF_* -IFF_VOLATILE
link_filter flags RTEXT_FILTER_ linux/rtnetlink.h: RTEXT_FILTER_*
link_attribute attribute IFLA_ linux/if_link.h: IFLA_UNSPEC..__IFLA_MAX
link_info attribute IFLA_INFO_ linux/if_link.h: IFLA_INFO_* -*_MAX
address flags IFA_F_ linux/if_addr.h: IFA_F_* -IFA_F_TEMPORARY
address_attribute attribute IFA_ linux/if_addr.h: IFA_* -IFA_F_* -IFA_MAX
route flags RTM_F_ linux/rtnetlink.h: RTM_F_*
route_table enum RT_TABLE_ linux/rtnetlink.h: RT_TABLE_* -*_MAX ?
route_protocol enum RTPROT_ linux/rtnetlink.h: RTPROT_*
route_scope enum RT_SCOPE_ linux/rtnetlink.h: RT_SCOPE_* ?
route_kind enum RTN_ linux/rtnetlink.h: RTN_* -*_MAX
route_attribute attribute RTA_ linux/rtnetlink.h: RTA_* -RTA_MAX -RTA_ALIGNTO
neighbour flags NTF_ linux/neighbour.h: NTF_* -NTF_EXT_[!L]* -NTF_EXT_LOCKED
neighbour_state flags NUD_ linux/neighbour.h: NUD_*
neighbour_attribute attribute NDA_ linux/neighbour.h: NDA_* -NDA_MAX
generic_command enum CTRL_CMD_ linux/genetlink.h: CTRL_CMD_* -*_MAX
generic_attribute attribute CTRL_ATTR_ linux/genetlink.h: CTRL_ATTR_UNSPEC..__CTRL_ATTR_MAX
socket_state enum TCP_ netinet/tcp.h: TCP_ESTABLISHED..TCP_CLOSING TCP_CLOSING TCP_NEW_SYN_RECV=12
socket_states shifts - netinet/tcp.h: TCP_ESTABLISHED..TCP_CLOSING TCP_CLOSING TCP_NEW_SYN_RECV=12
inet_diag attribute INET_DIAG_ linux/inet_diag.h: INET_DIAG_NONE..__INET_DIAG_MAX
inet_diag_extension flags - linux/inet_diag.h: INET_DIAG_MEMINFO=1 INET_DIAG_INFO=2 INET_DIAG_VEGASINFO=4 INET_DIAG_CONG=8
	INET_DIAG_TOS=16 INET_DIAG_TCLASS=32 INET_DIAG_SKMEMINFO=64 INET_DIAG_SHUTDOWN=128
unix_diag attribute UNIX_DIAG_ linux/unix_diag.h: UNIX_DIAG_* -*_MAX
unix_diag_show flags UDIAG_SHOW_ linux/unix_diag.h: UDIAG_SHOW_*

# System V and POSIX IPC
ipc_key enum IPC_ stddef.h: IPC_PRIVATE=0 ?
ipc_get mode IPC_ linux/ipc.h: IPC_CREAT IPC_EXCL IPC_NOWAIT
shm_get mode - linux/shm.h: IPC_CREAT IPC_EXCL SHM_HUGETLB SHM_NORESERVE
shm_attach flags SHM_ linux/shm.h: SHM_RDONLY SHM_RND SHM_REMAP SHM_EXEC
msg flags - linux/msg.h: IPC_NOWAIT MSG_NOERROR MSG_EXCEPT MSG_COPY
sem flags - linux/sem.h: SEM_UNDO IPC_NOWAIT
shm_control flags - linux/shm.h: IPC_64 IPC_RMID/255 IPC_SET/255 IPC_STAT/255 IPC_INFO/255 SHM_LOCK/255 SHM_UNLOCK/255
	SHM_STAT*/255 SHM_INFO/255
msg_control flags - linux/msg.h: IPC_64 IPC_RMID/255 IPC_SET/255 IPC_STAT/255 IPC_INFO/255 MSG_STAT*/255 MSG_INFO/255
sem_control flags - linux/sem.h: IPC_64 IPC_RMID/255 IPC_SET/255 IPC_STAT/255 IPC_INFO/255 GET[PVANZ]*/255 SETVAL/255 SETALL/255
	SEM_STAT*/255 SEM_INFO/255

# The rest of the system
random flags GRND_ linux/random.h: GRND_*
reboot enum LINUX_REBOOT_ linux/reboot.h: LINUX_REBOOT_CMD_* ?LINUX_REBOOT_CMD_
reboot_magic1 enum LINUX_REBOOT_ linux/reboot.h: LINUX_REBOOT_MAGIC1 ?LINUX_REBOOT_MAGIC1
reboot_magic2 enum LINUX_REBOOT_ linux/reboot.h: LINUX_REBOOT_MAGIC2* ?LINUX_REBOOT_MAGIC2
kexec flags KEXEC_ linux/kexec.h: KEXEC_ON_CRASH KEXEC_PRESERVE_CONTEXT KEXEC_UPDATE_ELFCOREHDR KEXEC_CRASH_HOTPLUG_SUPPORT
kexec_arch enum KEXEC_ARCH_ linux/kexec.h: KEXEC_ARCH_* -KEXEC_ARCH_MASK
kexec_file flags KEXEC_FILE_ linux/kexec.h: KEXEC_FILE_*
lsm_attribute enum LSM_ATTR_ linux/lsm.h: LSM_ATTR_*
lsm flags LSM_FLAG_ linux/lsm.h: LSM_FLAG_*
module_init flags MODULE_INIT_ linux/module.h: MODULE_INIT_*
syslog enum SYSLOG_ACTION_ stddef.h: SYSLOG_ACTION_CLOSE=0 SYSLOG_ACTION_OPEN=1 SYSLOG_ACTION_READ=2 SYSLOG_ACTION_READ_ALL=3
	SYSLOG_ACTION_READ_CLEAR=4 SYSLOG_ACTION_CLEAR=5 SYSLOG_ACTION_CONSOLE_OFF=6 SYSLOG_ACTION_CONSOLE_ON=7
	SYSLOG_ACTION_CONSOLE_LEVEL=8 SYSLOG_ACTION_SIZE_UNREAD=9 SYSLOG_ACTION_SIZE_BUFFER=10
keyctl enum KEYCTL_ linux/keyctl.h: KEYCTL_* -KEYCTL_SUPPORTS_* -KEYCTL_MOVE_EXCL -KEYCTL_CAPS[01]_*
key_permission flags KEY_ stddef.h: KEY_POS_VIEW=0x1000000 KEY_POS_READ=0x2000000 KEY_POS_WRITE=0x4000000
	KEY_POS_SEARCH=0x8000000 KEY_POS_LINK=0x10000000 KEY_POS_SETATTR=0x20000000
	KEY_USR_VIEW=0x10000 KEY_USR_READ=0x20000 KEY_USR_WRITE=0x40000
	KEY_USR_SEARCH=0x80000 KEY_USR_LINK=0x100000 KEY_USR_SETATTR=0x200000
	KEY_GRP_VIEW=0x100 KEY_GRP_READ=0x200 KEY_GRP_WRITE=0x400
	KEY_GRP_SEARCH=0x800 KEY_GRP_LINK=0x1000 KEY_GRP_SETATTR=0x2000
	KEY_OTH_VIEW=0x1 KEY_OTH_READ=0x2 KEY_OTH_WRITE=0x4
	KEY_OTH_SEARCH=0x8 KEY_OTH_LINK=0x10 KEY_OTH_SETATTR=0x20
key_move flags KEYCTL_MOVE_ linux/keyctl.h: KEYCTL_MOVE_EXCL
key_request number KEY_REQKEY_DEFL_ linux/keyctl.h: KEY_REQKEY_DEFL_*
keyring number KEY_SPEC_ linux/keyctl.h: KEY_SPEC_*
bpf enum BPF_ linux/bpf.h: BPF_MAP_CREATE BPF_MAP_*_ELEM BPF_MAP_GET_* BPF_MAP_FREEZE BPF_MAP_*_BATCH BPF_PROG_LOAD BPF_PROG_ATTACH
	BPF_PROG_DETACH BPF_PROG_TEST_RUN BPF_PROG_GET_* BPF_PROG_QUERY BPF_PROG_BIND_MAP BPF_OBJ_PIN BPF_OBJ_GET*
	BPF_RAW_TRACEPOINT_OPEN BPF_BTF_LOAD BPF_BTF_GET_* BPF_TASK_FD_QUERY BPF_LINK_CREATE BPF_LINK_UPDATE BPF_LINK_GET_*
	BPF_LINK_DETACH BPF_ENABLE_STATS BPF_ITER_CREATE BPF_TOKEN_CREATE
bpf_map enum BPF_MAP_TYPE_ linux/bpf.h: BPF_MAP_TYPE_* -*_DEPRECATED
bpf_program enum BPF_PROG_TYPE_ linux/bpf.h: BPF_PROG_TYPE_*
bpf_map_flag flags BPF_F_ linux/bpf.h: BPF_F_NO_PREALLOC BPF_F_NO_COMMON_LRU BPF_F_NUMA_NODE BPF_F_RDONLY BPF_F_WRONLY
	BPF_F_STACK_BUILD_ID BPF_F_ZERO_SEED BPF_F_RDONLY_PROG BPF_F_WRONLY_PROG BPF_F_CLONE BPF_F_MMAPABLE BPF_F_PRESERVE_ELEMS
	BPF_F_INNER_MAP BPF_F_LINK BPF_F_PATH_FD BPF_F_TOKEN_FD
bpf_load flags BPF_F_ linux/bpf.h: BPF_F_STRICT_ALIGNMENT BPF_F_ANY_ALIGNMENT BPF_F_TEST_RND_HI32 BPF_F_TEST_STATE_FREQ
	BPF_F_SLEEPABLE BPF_F_XDP_HAS_FRAGS BPF_F_XDP_DEV_BOUND_ONLY
bpf_update enum BPF_ linux/bpf.h: BPF_ANY BPF_NOEXIST BPF_EXIST BPF_F_LOCK
bpf_attach enum BPF_ linux/bpf.h: BPF_CGROUP_INET* BPF_CGROUP_SOCK_OPS BPF_CGROUP_DEVICE BPF_CGROUP_U* BPF_CGROUP_SYSCTL
	BPF_CGROUP_*ETSOCKOPT BPF_SK_SKB_* BPF_SK_MSG_VERDICT BPF_LIRC_MODE2 BPF_FLOW_DISSECTOR BPF_TRACE_* BPF_MODIFY_RETURN
	BPF_LSM_* BPF_XDP* BPF_SK_LOOKUP BPF_SK_REUSEPORT_* BPF_PERF_EVENT BPF_STRUCT_OPS BPF_NETFILTER BPF_TCX_* BPF_NETKIT_*
perf_size number PERF_ATTR_SIZE_ linux/perf_event.h: PERF_ATTR_SIZE_* ?PERF_ATTR_SIZE_
perf_hardware enum PERF_COUNT_HW_ linux/perf_event.h: PERF_COUNT_HW_* -*_MAX -PERF_COUNT_HW_CACHE_[LDIBNO]*
	-PERF_COUNT_HW_CACHE_RESULT_*
perf_software enum PERF_COUNT_SW_ linux/perf_event.h: PERF_COUNT_SW_* -*_MAX
perf_sample flags PERF_SAMPLE_ linux/perf_event.h: PERF_SAMPLE_* -*_MAX -PERF_SAMPLE_BRANCH_[!S]* -*_SHIFT -*_ABI_* -*_WEIGHT_TYPE
perf_branch flags PERF_SAMPLE_BRANCH_ linux/perf_event.h: PERF_SAMPLE_BRANCH_* -*_SHIFT -*_MAX -*_PLM_ALL -*_BRANCH_STACK
perf_breakpoint enum HW_BREAKPOINT_ linux/hw_breakpoint.h: HW_BREAKPOINT_* -*_LEN_* -*_INVALID
perf_cache enum PERF_COUNT_HW_CACHE_ linux/perf_event.h: PERF_COUNT_HW_CACHE_L1D..PERF_COUNT_HW_CACHE_MAX
perf_cache_op enum PERF_COUNT_HW_CACHE_OP_ linux/perf_event.h: PERF_COUNT_HW_CACHE_OP_* -*_MAX
perf_cache_result enum PERF_COUNT_HW_CACHE_RESULT_ linux/perf_event.h: PERF_COUNT_HW_CACHE_RESULT_* -*_MAX
perf_format flags PERF_FORMAT_ linux/perf_event.h: PERF_FORMAT_* -*_MAX
perf_open flags PERF_FLAG_ linux/perf_event.h: PERF_FLAG_*
perf_type number PERF_TYPE_ linux/perf_event.h: PERF_TYPE_* -PERF_TYPE_MAX
landlock_create flags LANDLOCK_CREATE_ linux/landlock.h: LANDLOCK_CREATE_* ?LANDLOCK_CREATE_RULESET_
landlock_file flags LANDLOCK_ACCESS_FS_ linux/landlock.h: LANDLOCK_ACCESS_FS_*
landlock_net flags LANDLOCK_ACCESS_NET_ linux/landlock.h: LANDLOCK_ACCESS_NET_*
landlock_scope flags LANDLOCK_SCOPE_ linux/landlock.h: LANDLOCK_SCOPE_*
landlock_add flags LANDLOCK_ADD_RULE_ linux/landlock.h: LANDLOCK_ADD_RULE_*
landlock_restrict flags LANDLOCK_RESTRICT_SELF_ linux/landlock.h: LANDLOCK_RESTRICT_SELF_*
landlock_rule enum LANDLOCK_RULE_ linux/landlock.h: LANDLOCK_RULE_*
uring_setup flags IORING_SETUP_ linux/io_uring.h: IORING_SETUP_*
uring_feature flags IORING_FEAT_ linux/io_uring.h: IORING_FEAT_*
uring_enter flags IORING_ENTER_ linux/io_uring.h: IORING_ENTER_*
uring_register enum IORING_ linux/io_uring.h: IORING_REGISTER_* IORING_UNREGISTER_* -*_LAST -*_USE_REGISTERED_RING -*_SKIP
	-*_SRC_REGISTERED -*_DST_REPLACE ?IORING_REGISTER_
uring_op number IORING_OP_ linux/io_uring.h: IORING_OP_* -IORING_OP_LAST
uring_entry flags IOSQE_ linux/io_uring.h: IOSQE_* -IOSQE_*_BIT
