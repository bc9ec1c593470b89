/* The x86 syscalls from which events are derived where the kernel has no tracepoint. */
#pragma once

#include "arch/x86/registers.bpf.h"

enum role {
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
#define SOCKETCALLS 64 /* clang 14 puts a constant of 32 bytes in a section that its BTF misnames */

/* clang-format off */
static const __u8 roles[2][ROLE_NUMBERS] = {
	{ [0] = ROLE_RECEIVE, [1] = ROLE_SEND, [19] = ROLE_RECEIVE, [20] = ROLE_SEND, [29] = ROLE_SHMGET,
	  [40] = ROLE_SEND, [41] = ROLE_SOCKET, [44] = ROLE_SEND, [45] = ROLE_RECEIVE, [46] = ROLE_SEND,
	  [47] = ROLE_RECEIVE, [49] = ROLE_BIND, [53] = ROLE_SOCKETPAIR, [64] = ROLE_SEMGET, [68] = ROLE_MSGGET,
	  [275] = ROLE_SPLICE, [299] = ROLE_RECEIVE_MANY, [307] = ROLE_SEND_MANY, [327] = ROLE_RECEIVE,
	  [328] = ROLE_SEND },
	{ [3] = ROLE_RECEIVE, [4] = ROLE_SEND, [102] = ROLE_SOCKETCALL, [117] = ROLE_IPC, [145] = ROLE_RECEIVE,
	  [146] = ROLE_SEND, [187] = ROLE_SEND, [239] = ROLE_SEND, [313] = ROLE_SPLICE, [337] = ROLE_RECEIVE_MANY,
	  [345] = ROLE_SEND_MANY, [359] = ROLE_SOCKET, [360] = ROLE_SOCKETPAIR, [361] = ROLE_BIND, [369] = ROLE_SEND,
	  [370] = ROLE_SEND, [371] = ROLE_RECEIVE, [372] = ROLE_RECEIVE, [378] = ROLE_RECEIVE, [379] = ROLE_SEND,
	  [393] = ROLE_SEMGET, [395] = ROLE_SHMGET, [399] = ROLE_MSGGET, [417] = ROLE_RECEIVE_MANY },
};

static const __u8 socketcall_roles[SOCKETCALLS] = {
	[1] = ROLE_SOCKET, [2] = ROLE_BIND, [8] = ROLE_SOCKETPAIR, [9] = ROLE_SEND, [10] = ROLE_RECEIVE,
	[11] = ROLE_SEND, [12] = ROLE_RECEIVE, [16] = ROLE_SEND, [17] = ROLE_RECEIVE, [19] = ROLE_RECEIVE_MANY,
	[20] = ROLE_SEND_MANY,
};
/* clang-format on */

#define IPC_SEMGET 2
#define IPC_MSGGET 13
#define IPC_SHMGET 23

/* What the current task's call does. It fills the first four of six `args` unless that is ROLE_NONE. */
static __always_inline enum role call_role(struct task_struct *task, struct pt_regs *regs, __u64 *args)
{
	__u64 number = (__u32)call_number(regs);
	__u32 abi = call_abi(task), words[4] = { 0 };

	barrier_var(number);
	if (number >= ROLE_NUMBERS)
		return ROLE_NONE;
	enum role role = roles[abi][number];

	if (role == ROLE_NONE)
		return role;
	call_read_args(args, regs, abi);
	if (role == ROLE_SOCKETCALL) {
		role = socketcall_roles[args[0] % SOCKETCALLS];
		bpf_probe_read_user(words, sizeof(words), (void *)args[1]);
		for (int i = 0; i < 4; i++)
			args[i] = words[i];
	} else if (role == ROLE_IPC) {
		__u16 call = args[0];

		role = call == IPC_SEMGET   ? ROLE_SEMGET
		       : call == IPC_MSGGET ? ROLE_MSGGET
		       : call == IPC_SHMGET ? ROLE_SHMGET
					    : ROLE_NONE;
		for (int i = 0; i < 4; i++)
			args[i] = args[i + 1];
	}
	return role;
}

/* Where the length of the message of this index lies in an array of struct mmsghdr. */
static __always_inline __u64 message_length_at(struct task_struct *task, __u64 array, __u32 index)
{
	return array + (call_abi(task) ? index * 32ULL + 28 : index * 64ULL + 56);
}
