/* What the kernel side says of an open file, as the members of a FIELD_FD. */
#pragma once

#include "model/event.h"

#define NOT_NETLINK (-1)

/* One allocation: release it with free(). */
struct open_file {
	u64 fingerprint;
	int netlink_protocol;
	struct value members[FD_MEMBER_COUNT];
	char text[];
};

/* `bytes` are a struct file_info and what follows it. */
struct open_file *open_file_new(u64 fingerprint, int fd, const void *bytes, size_t size);
