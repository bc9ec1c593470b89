/* Recognises the syscalls from which events are derived where the kernel has no tracepoint. */
#pragma once

#include "arch/arch.bpf.h"
#include "sources/group/role_records.h"

const volatile struct call_roles roles;

static __always_inline enum call_role subcall_role(const volatile __u8 *by_subcall, __u64 subcall)
{
	barrier_var(subcall);
	return subcall < ROLE_SUBCALLS ? by_subcall[subcall] : ROLE_NONE;
}

/* What the current task's call does. It fills the first four of six `args` unless that is ROLE_NONE. */
static __always_inline enum call_role call_role(struct task_struct *task, struct pt_regs *regs, __u64 *args)
{
	__u64 number = (__u32)call_number(regs);
	__u32 abi = call_abi(task), words[4] = { 0 };

	barrier_var(number);
	if (number >= ROLE_NUMBERS)
		return ROLE_NONE;
	enum call_role role = roles.by_number[abi][number];

	if (role == ROLE_NONE)
		return role;
	call_read_args(args, regs, abi);
	if (role == ROLE_SOCKETCALL) {
		role = subcall_role(roles.of_socketcall, (__u32)args[0]);
		bpf_probe_read_user(words, sizeof(words), (void *)args[1]);
		for (int i = 0; i < 4; i++)
			args[i] = words[i];
	} else if (role == ROLE_IPC) {
		/* The upper half is a version. */
		role = subcall_role(roles.of_ipc, (__u16)args[0]);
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
