/* What each syscall means to the groups net, socket and ipc. roles.c fills it in from the syscall table. */
#pragma once

#include "syscall/decode/call_records.h"

enum call_role {
	ROLE_NONE,
	ROLE_SOCKET,
	ROLE_SOCKETPAIR,
	ROLE_BIND,
	ROLE_SEND, /* to the descriptor that comes first, if that is a socket */
	ROLE_RECEIVE,
	ROLE_SEND_MANY,
	ROLE_RECEIVE_MANY,
	ROLE_SPLICE,
	/* In the order of the kernel's tables of ids. */
	ROLE_SEMGET,
	ROLE_MSGGET,
	ROLE_SHMGET,
	/* 32-bit calls that stand for others. */
	ROLE_SOCKETCALL,
	ROLE_IPC,
};

#define ROLE_NUMBERS 512
#define ROLE_SUBCALLS 32

/* Each element is an enum call_role. */
struct call_roles {
	__u8 by_number[CALL_ABI_COUNT][ROLE_NUMBERS];
	__u8 of_socketcall[ROLE_SUBCALLS], of_ipc[ROLE_SUBCALLS];
};
