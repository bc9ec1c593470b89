/* Records of memory.bpf.c. */
#pragma once

#include "sources/group/records.h"

enum memory_kind {
	MEMORY_FAULT,
	MEMORY_PAGE_ALLOC,
	MEMORY_PAGE_FREE,
	MEMORY_SWAP_IN,
	MEMORY_SWAP_OUT,
	MEMORY_PAGE_WAIT,
	MEMORY_KIND_COUNT
};

struct fault_record {
	struct record_head head;
	__u64 address, ip;
	__u8 access, present, user;
};

struct page_record {
	struct record_head head;
	__u32 number; /* an order, or a count of pages */
	__u8 failed;
};
