/* Records of ipc.bpf.c. */
#pragma once

#include "sources/group/records.h"

/* In the order of the kernel's tables of ids. */
enum ipc_kind {
	IPC_SEM_CREATE,
	IPC_MSG_CREATE,
	IPC_SHM_CREATE,
	IPC_KIND_COUNT
};

struct ipc_record {
	struct record_head head;
	__u64 size;
	__s32 id;
	__u32 key, flags;
};
