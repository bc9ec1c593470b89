#include <elf.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

#include "ptrace/registers.h"

#define WORD_PC 32
#define PSTATE_THUMB 0x20

/* What ptrace gives for a 32-bit task: r0 to r15, the CPSR and the first argument of its call. */
#define COMPAT_WORDS 18
#define COMPAT_PC 15
#define COMPAT_CPSR 16

/* svc #0 */
#define SVC 0xd4000001
#define ARM_SVC 0xef000000
#define THUMB_SVC 0xdf00

bool task_read_registers(s32 tid, u64 words[ARCH_REGS_WORDS])
{
	struct iovec set = { .iov_base = words, .iov_len = ARCH_REGS_WORDS * sizeof(u64) };
	u32 compat[COMPAT_WORDS];

	if (ptrace(PTRACE_GETREGSET, tid, NT_PRSTATUS, &set))
		return false;
	if (set.iov_len != sizeof(compat))
		return true;
	memcpy(compat, words, sizeof(compat));
	memset(words, 0, ARCH_REGS_WORDS * sizeof(u64));
	for (size_t i = 0; i < COMPAT_PC; i++)
		words[i] = compat[i];
	words[WORD_PC] = compat[COMPAT_PC];
	words[WORD_PSTATE] = compat[COMPAT_CPSR] | PSTATE_AARCH32;
	return true;
}

/* By this stop the kernel has forgotten the call, and has put the task back before the instruction. */
s64 task_interrupted_call(s32 tid)
{
	u64 words[ARCH_REGS_WORDS];

	if (!task_read_registers(tid, words))
		return -1;
	u32 code = (u32)ptrace(PTRACE_PEEKTEXT, tid, words[WORD_PC], 0);

	if (!(words[WORD_PSTATE] & PSTATE_AARCH32))
		return code == SVC ? (s32)words[8] : -1;
	bool is_call = words[WORD_PSTATE] & PSTATE_THUMB ? (u16)code == THUMB_SVC : code == ARM_SVC;

	return is_call ? (s32)words[7] : -1;
}

void task_set_call_number(s32 tid, s32 number)
{
	struct iovec set = { .iov_base = &number, .iov_len = sizeof(number) };

	ptrace(PTRACE_SETREGSET, tid, NT_ARM_SYSTEM_CALL, &set);
}

/* The kernel takes the start of a set, and leaves the other registers as they are. */
void task_set_result(s32 tid, s64 result)
{
	u64 words[ARCH_REGS_WORDS];

	if (!task_read_registers(tid, words))
		return;
	struct iovec set = { .iov_base = &result,
			     .iov_len = words[WORD_PSTATE] & PSTATE_AARCH32 ? sizeof(u32) : sizeof(u64) };

	ptrace(PTRACE_SETREGSET, tid, NT_PRSTATUS, &set);
}
