/* The registers of a task that ptrace has stopped. The functions are the processor's, in arch/. */
#pragma once

#include "arch/arch.h"
#include "base/base.h"

/* As the kernel's struct pt_regs has them. False for a task that has been killed. */
bool task_read_registers(s32 tid, u64 words[ARCH_REGS_WORDS]);
/* At the stop that attaching causes: the number of the call that will be restarted, or -1. */
s64 task_interrupted_call(s32 tid);
/* At a call's entry. With -1 the call is skipped. */
void task_set_call_number(s32 tid, s32 number);
/* At a call's exit. */
void task_set_result(s32 tid, s64 result);
