#include "syscall/rows/ioctl_request.h"

#include <linux/ioctl.h>
#include <stdio.h>
#include <stdlib.h>

#include "model/ioctl_names.h"
#include "syscall/rows/rows.h"

#define TEXT_SZ 64

static int compare_request(const void *key, const void *element)
{
	u32 wanted = *(const u32 *)key, request = ((const struct ioctl_name *)element)->request;

	return (wanted > request) - (wanted < request);
}

struct value decode_ioctl_request(struct call *call, const struct slot_node *node, const u8 *bytes,
				  size_t size)
{
	static const char *const directions[] = {
		[_IOC_NONE] = "_IOC_NONE",
		[_IOC_READ] = "_IOC_READ",
		[_IOC_WRITE] = "_IOC_WRITE",
		[_IOC_READ | _IOC_WRITE] = "_IOC_READ|_IOC_WRITE",
	};
	u32 request = (u32)load_number(bytes, 4);

	if (names_find(&ioctl_names, request))
		return (struct value){ 0 };
	const struct ioctl_name *known =
		bsearch(&request, ioctl_requests, ioctl_request_count, sizeof(*known), compare_request);

	if (known)
		return value_text(known->text);
	char *text = arena_alloc(&call->arena, TEXT_SZ);

	(void)snprintf(text, TEXT_SZ, "_IOC(%s, %#x, %#x, %#x)", directions[_IOC_DIR(request)],
		       _IOC_TYPE(request), _IOC_NR(request), _IOC_SIZE(request));
	return value_text(text);
}
