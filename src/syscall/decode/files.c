#include "syscall/decode/files.h"

#include <arpa/inet.h>
#include <linux/magic.h>
#include <sys/stat.h>

#include "base/cursor.h"
#include "base/escape.h"
#include "model/uapi_names.h"
#include "syscall/decode/file_records.h"

#define PIDFS_MAGIC 0x50494446
#define USUAL_TEXT_SZ 80 /* beside the names */

static void add_path(struct buffer *out, const char *names, size_t size)
{
	char *at = buffer_room(out, size) + size;

	for (const char *name = names; name < names + size;) {
		size_t length = strnlen(name, (size_t)(names + size - name) - 1);

		at -= length + 1;
		at[0] = '/';
		memcpy(at + 1, name, length);
		name += length + 1;
	}
	out->size += size;
	if (!size)
		buffer_add_char(out, '/');
}

/* As each file system's d_dname() writes it. Returns whether that ends in " (deleted)". */
static bool add_pseudo_name(struct buffer *out, const struct file_info *info, const char *name, int size)
{
	switch (info->magic) {
	case PIPEFS_MAGIC:
	case SOCKFS_MAGIC:
		buffer_add_text(out, info->magic == PIPEFS_MAGIC ? "pipe:[" : "socket:[");
		buffer_add_unsigned(out, info->inode);
		buffer_add_char(out, ']');
		return false;
	case NSFS_MAGIC:
		buffer_printf(out, "%.*s:[%llu]", size, name, info->inode);
		return false;
	case ANON_INODE_FS_MAGIC:
		buffer_printf(out, "anon_inode:%.*s", size, name);
		return false;
	case PIDFS_MAGIC:
		buffer_add_text(out, "anon_inode:[pidfd]");
		return false;
	case DMA_BUF_MAGIC:
		buffer_printf(out, "/%.*s:", size, name);
		return false;
	default:
		buffer_printf(out, "/%.*s", size, name);
		return true;
	}
}

/* A server has new sockets all the time, and inet_ntop() would take most of that with its sprintf(). */
static void add_endpoint(struct buffer *out, int family, const u8 *address, u16 port)
{
	char text[INET6_ADDRSTRLEN];

	if (family == AF_INET) {
		for (size_t i = 0; i < sizeof(struct in_addr); i++) {
			buffer_add_text(out, i ? "." : "");
			buffer_add_unsigned(out, address[i]);
		}
	} else {
		buffer_printf(out, "[%s]", inet_ntop(family, address, text, sizeof(text)));
	}
	buffer_add_char(out, ':');
	buffer_add_unsigned(out, port);
}

static void add_unix_endpoints(struct buffer *out, u64 inode, const struct socket_info *socket)
{
	size_t size = MIN(socket->path_sz, UNIX_PATH_SZ);
	bool abstract = size && !socket->path[0];

	buffer_add_unsigned(out, inode);
	if (socket->peer_inode)
		buffer_printf(out, "->%llu", socket->peer_inode);
	if (!size)
		return;
	buffer_add_text(out, abstract ? ",@\"" : ",\"");
	escape_text(out, socket->path + abstract, abstract ? size - 1 : strnlen(socket->path, size),
		    ESCAPE_ASCII);
	buffer_add_char(out, '"');
}

/* As strace -yy writes it. A socket's dentry bears the name of its protocol. */
static void add_socket(struct buffer *out, const struct file_info *info, const char *name, int size,
		       const struct socket_info *socket)
{
	const char *netlink = names_find(&netlink_protocol_names, socket->protocol);

	buffer_add(out, name, strnlen(name, (size_t)size));
	buffer_add_text(out, ":[");
	if (socket->local_port) {
		add_endpoint(out, socket->family, socket->local, socket->local_port);
		if (socket->remote_port) {
			buffer_add_text(out, "->");
			add_endpoint(out, socket->family, socket->remote, socket->remote_port);
		}
	} else if (socket->family == AF_UNIX) {
		add_unix_endpoints(out, info->inode, socket);
	} else if (socket->port_id && netlink) {
		buffer_printf(out, "%s:%u", netlink + strlen("NETLINK_"), socket->port_id);
	} else {
		buffer_add_unsigned(out, info->inode);
	}
	buffer_add_char(out, ']');
}

struct open_file *open_file_new(u64 fingerprint, int fd, const void *bytes, size_t size)
{
	struct file_info info = { 0 };
	struct socket_info socket = { 0 };
	struct cursor cur = cursor_over(bytes, size), part = cursor_take(&cur, sizeof(info));
	struct buffer text = { 0 };

	memcpy(&info, part.at, cursor_left(&part));
	part = cursor_take(&cur, info.names_sz);
	const char *names = (const char *)part.at;
	size_t names_sz = cursor_left(&part);
	bool deleted = info.flags & FILE_DELETED;

	buffer_room(&text, sizeof(struct open_file) + names_sz + USUAL_TEXT_SZ);
	text.size = sizeof(struct open_file);
	if (info.flags & FILE_PSEUDO)
		deleted = add_pseudo_name(&text, &info, names, (int)names_sz);
	else
		add_path(&text, names, names_sz);
	size_t path_end = text.size;

	if (info.flags & FILE_SOCKET) {
		memcpy(&socket, cur.at, MIN(cursor_left(&cur), sizeof(socket)));
		add_socket(&text, &info, names, (int)names_sz, &socket);
	} else if (S_ISCHR(info.mode) || S_ISBLK(info.mode)) {
		buffer_printf(&text, "%s %u:%u", S_ISCHR(info.mode) ? "char" : "block",
			      info.device >> MINOR_BITS, info.device & ((1U << MINOR_BITS) - 1));
	}
	struct open_file *file = (struct open_file *)text.data;

	*file = (struct open_file){
		.fingerprint = fingerprint,
		.netlink_protocol = socket.family == AF_NETLINK ? socket.protocol : NOT_NETLINK,
	};
	file->members[FD_NUMBER] = value_int(fd);
	file->members[FD_PATH] = value_bytes(file->text, path_end - sizeof(*file));
	file->members[FD_PATH].cut = info.flags & FILE_CUT;
	if (deleted)
		file->members[FD_DELETED] = value_uint(true);
	if (text.size > path_end)
		file->members[info.flags & FILE_SOCKET ? FD_SOCKET : FD_DEVICE] =
			value_bytes(text.data + path_end, text.size - path_end);
	return file;
}
