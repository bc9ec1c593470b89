/* Records of socket.bpf.c. */
#pragma once

#include "sources/group/records.h"

enum socket_kind {
	SOCKET_CREATE,
	SOCKET_SEND,
	SOCKET_RECEIVE,
	SOCKET_KIND_COUNT
};

struct socket_record {
	struct record_head head;
	__s32 number; /* a descriptor or a size */
	__u16 family, type, protocol;
};
