#include <string.h>
#include <sys/ptrace.h>
#include <sys/user.h>

#include "model/codes.h"
#include "ptrace/registers.h"

bool task_read_registers(s32 tid, u64 words[ARCH_REGS_WORDS])
{
	struct user_regs_struct regs;

	if (ptrace(PTRACE_GETREGS, tid, 0, &regs))
		return false;
	memcpy(words, &regs, ARCH_REGS_WORDS * sizeof(u64));
	return true;
}

s64 task_interrupted_call(s32 tid)
{
	struct user_regs_struct regs;

	if (ptrace(PTRACE_GETREGS, tid, 0, &regs) || !errno_is_restart((u32)-regs.rax))
		return -1;
	return MAX((s32)regs.orig_rax, -1);
}

void task_set_call_number(s32 tid, s32 number)
{
	ptrace(PTRACE_POKEUSER, tid, offsetof(struct user, regs.orig_rax), (long)number);
}

void task_set_result(s32 tid, s64 result)
{
	ptrace(PTRACE_POKEUSER, tid, offsetof(struct user, regs.rax), result);
}
