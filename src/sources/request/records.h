/* Records of request.bpf.c. */
#pragma once

#include "sources/group/records.h"

enum request_kind {
	REQUEST_UNREAD,
	REQUEST_GOROUTINE,
	REQUEST_KIND_COUNT
};

struct unread_record {
	struct span_head span;
	__s32 fd;
	__u32 size;
};

struct goroutine_record {
	struct record_head head;
	__u64 address;
	__u8 interrupted;
};
