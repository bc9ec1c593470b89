/* Records of block.bpf.c. */
#pragma once

#include "sources/group/records.h"

enum block_kind {
	BLOCK_IO,
	BLOCK_BUFFER_WAIT,
	BLOCK_KIND_COUNT
};

#define DISK_NAME_SZ 32

struct io_record {
	struct span_head span;
	__u64 sector;
	__u32 size;
	__u8 operation, failed;
	char device[DISK_NAME_SZ];
};
