#include "syscall/classes.h"

#include <fnmatch.h>
#include <string.h>

#include "base/base.h"

/* The calls that take a folder's descriptor and a path. */
#define AT_CALLS \
	"execveat|faccessat*|fchmodat*|fchownat|*fstatat*|futimesat|?(sym|un|read)linkat|mk*at|" \
	"name_to_handle_at|openat*|renameat*|utimensat*|*xattrat|statx|open_tree*|move_mount|mount_setattr|" \
	"file_[gs]etattr|fanotify_mark|inotify_add_watch|fsconfig|fspick|open|creat"
#define NETWORK \
	"@(accept*|bind|connect|get@(peer|sock)name|[gs]etsockopt|listen|recv*|send*|shutdown|socket|" \
	"socketpair|@(get|put)pmsg)"

/* Patterns are fnmatch's, with its extensions. */
static const struct {
	const char *name, *pattern;
} classes[] = {
	{ "clock", "@(adjtimex|clock_@(adj|get|set)*|[gs]ettimeofday|time)" },
	{ "creds", "@(cap[gs]et|[gs]et?(e|re|res|fs)[ug]id?(32)|[gs]etgroups*|prctl)" },
	{ "desc",
	  "@(" AT_CALLS "|_llseek|*select*|bpf|cachestat|close|copy_file_range|dup*|epoll_!(*_old)|"
	  "eventfd*|fadvise*|fallocate|fanotify_*|fch*|fcntl*|f*sync|f*xattr|finit_module|flock|"
	  "fsmount|fsopen|*fstat*|ftruncate*|getdents*|inotify_*|io_uring_*|ioctl|kexec_file_load|"
	  "landlock_*|lseek|memfd_*|mmap*|mq_!(unlink)|open_by_handle_at|perf_event_open|pidfd_*|pipe*|"
	  "?(p)poll*|?(p)read?(64|v|v2)|?(p)write*|process_m*|quotactl_fd|readahead|readdir|sendfile*|"
	  "setns|signalfd*|socketcall|*splice|sync?*|tee|timerfd_*|userfaultfd)" },
	{ "file", "@(" AT_CALLS "|access|acct|chdir|chmod|?(l)chown*|chroot|execve|getcwd|"
		  "?(l)@(get|set|list|remove)xattr|?(sym|un|read)link|?(old)?(l)stat?(64)|mkdir|mknod|mount|"
		  "pivot_root|quotactl|rename|rmdir|statfs*|swapo*|truncate*|umount*|uselib|utime?(s))" },
	{ "fstat", "@(?(old|new)fstat?(at)?(64)|statx)" },
	{ "fstatfs", "fstatfs*" },
	{ "ipc", "@(ipc|msg*|sem*|shm*)" },
	{ "lstat", "*lstat*" },
	{ "memory",
	  "@(break|brk|*_mempolicy*|io_@(setup|destroy|uring_register)|madvise|map_shadow_stack|mbind|"
	  "m@(igrate|ove)_pages|mincore|m?(un)lock*|mmap*|*mprotect|mremap|mseal|msync|munmap|"
	  "remap_file_pages|shm@(at|dt))" },
	{ "net", NETWORK },
	{ "network", NETWORK },
	{ "process",
	  "@(clone*|execve*|exit*|?(v)fork|?(t|tg)kill|pidfd_send_signal|rt_*sigqueueinfo|wait*)" },
	{ "pure", "@(get?(e)[ug]id?(32)|get@(pgrp|pid|ppid|tid))" },
	{ "signal", "@(?(t|tg)kill|pause|pidfd_send_signal|rt_*|s[gs]etmask|sig*|io_uring_enter)" },
	{ "stat", "?(old)stat?(64)" },
	{ "%stat", "@(?(old|new)?([fl])stat?(at)?(64)|statx)" },
	{ "statfs", "statfs*" },
	{ "%statfs", "@(?(f)statfs*|ustat)" },
};

static const char *pattern_of(const char *class)
{
	for (size_t i = 0; i < COUNT_OF(classes); i++)
		if (!strcmp(classes[i].name, class))
			return classes[i].pattern;
	return NULL;
}

bool class_exists(const char *class)
{
	return pattern_of(class);
}

bool class_holds(const char *class, const char *call)
{
	return !fnmatch(pattern_of(class), call, FNM_EXTMATCH);
}
