/* Describes a stopped task's descriptor from /proc, in the layout of syscall/decode/file_records.h. */
#pragma once

#include "base/buffer.h"
#include "ptrace/sockets.h"

enum description {
	DESCRIBED,
	NOT_OPEN,
	NOT_ALLOWED, /* nothing is known of it */
};

/* Appends a struct file_info and what follows it. `fd` may be AT_FDCWD. */
enum description descriptor_describe(struct buffer *out, struct socket_cache *sockets, s32 pid, s32 tid,
				     int fd);
