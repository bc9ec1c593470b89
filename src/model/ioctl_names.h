/* Every ioctl request that the kernel's headers name. scripts/update-ioctls writes a processor's table. */
#pragma once

#include "model/schema.h"

struct ioctl_name {
	u32 request;
	const char *text; /* every name that has this number, as "A or B" */
};

/* In order of their numbers. */
extern const struct ioctl_name ioctl_requests[];
extern const size_t ioctl_request_count;
