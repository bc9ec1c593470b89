#include "ptrace/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <linux/magic.h>

#include "base/proc.h"
#include "base/text.h"

#define DELETED " (deleted)"
#define ANONYMOUS "anon_inode:"

static void add_pseudo(struct buffer *out, struct file_info info, const char *name)
{
	info.flags |= FILE_PSEUDO;
	info.names_sz = (u32)strlen(name) + 1;
	buffer_add(out, &info, sizeof(info));
	buffer_add(out, name, info.names_sz);
}

static void add_socket(struct buffer *out, struct socket_cache *cache, const struct task_socket *which)
{
	struct file_info info = { .inode = which->inode, .magic = SOCKFS_MAGIC };
	struct socket_info socket = { 0 };
	char protocol[NAME_MAX] = "";

	if (getxattr(which->link, "system.sockprotoname", protocol, sizeof(protocol) - 1) > 0 &&
	    (!cache->only_netlink || !strcmp(protocol, "NETLINK"))) {
		socket_describe(&socket, cache, which, protocol);
		info.flags = FILE_SOCKET;
	}
	add_pseudo(out, info, protocol);
	if (info.flags)
		buffer_add(out, &socket, sizeof(socket));
}

/* A file may really be called "x (deleted)". */
static bool is_named_by(const char *path, const struct stat *file)
{
	struct stat st;

	return !lstat(path, &st) && st.st_ino == file->st_ino && st.st_dev == file->st_dev;
}

static void add_path(struct buffer *out, const char *link, const char *path, size_t size)
{
	bool seems_deleted = size > strlen(DELETED) && !strcmp(path + size - strlen(DELETED), DELETED);
	struct file_info info = { 0 };
	struct stat st;

	/* Only these need a stat(), which on a remote file system may block. */
	if ((seems_deleted || text_starts_with(path, "/dev/")) && !stat(link, &st)) {
		info.mode = (u16)st.st_mode;
		info.device = major(st.st_rdev) << MINOR_BITS | minor(st.st_rdev);
		if (seems_deleted && !is_named_by(path, &st)) {
			info.flags = FILE_DELETED;
			size -= strlen(DELETED);
		}
	}
	info.names_sz = size > 1 ? (u32)size : 0;
	buffer_add(out, &info, sizeof(info));
	for (size_t end = info.names_sz; end;) {
		size_t start = (size_t)((const char *)memrchr(path, '/', end) - path);

		buffer_add(out, path + start + 1, end - start - 1);
		buffer_add_char(out, '\0');
		end = start;
	}
}

/* proc_path() would check each time that /proc is ours, which costs as much as reading the link. */
static struct proc_path link_of(s32 tid, int fd)
{
	struct proc_path link;

	if (fd == AT_FDCWD)
		(void)snprintf(link.text, sizeof(link.text), "/proc/%d/cwd", tid);
	else
		(void)snprintf(link.text, sizeof(link.text), "/proc/%d/fd/%d", tid, fd);
	return link;
}

enum description descriptor_describe(struct buffer *out, struct socket_cache *sockets, s32 pid, s32 tid,
				     int fd)
{
	struct proc_path link = link_of(tid, fd);
	char text[PATH_MAX + sizeof(DELETED)], *inode_at;
	ssize_t size = readlink(link.text, text, sizeof(text) - 1);

	if (size < 0)
		return errno == ENOENT ? NOT_OPEN : NOT_ALLOWED;
	text[size] = '\0';
	if (text[0] == '/') {
		add_path(out, link.text, text, (size_t)size);
	} else if (text_starts_with(text, ANONYMOUS)) {
		add_pseudo(out, (struct file_info){ .magic = ANON_INODE_FS_MAGIC }, text + strlen(ANONYMOUS));
	} else if ((inode_at = strstr(text, ":["))) {
		u64 inode = strtoull(inode_at + strlen(":["), NULL, 10);

		*inode_at = '\0';
		if (!strcmp(text, "socket"))
			add_socket(out, sockets,
				   &(struct task_socket){ .pid = pid,
							  .tid = tid,
							  .fd = fd,
							  .inode = inode,
							  .link = link.text });
		else
			add_pseudo(out,
				   (struct file_info){ .inode = inode,
						       .magic = strcmp(text, "pipe") ? NSFS_MAGIC
										     : PIPEFS_MAGIC },
				   text);
	} else {
		return NOT_ALLOWED;
	}
	return DESCRIBED;
}
