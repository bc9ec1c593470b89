/* How the kernel side reads the registers of the processor that ktape is built for. */
#pragma once

#include "arch/arch.h"
#include "bpf/kernel.bpf.h"

/* What some runtimes keep in registers for as long as their own code runs. */
struct pinned_registers {
	__u64 pc, sp, fp;
	__u64 goroutine, php_frame, php_op;
};

#if defined(__TARGET_ARCH_x86)
#include "arch/x86/function.bpf.h"
#include "arch/x86/registers.bpf.h"
#include "arch/x86/stack.bpf.h"
#elif defined(__TARGET_ARCH_arm64)
#include "arch/arm64/faults.bpf.h"
#include "arch/arm64/function.bpf.h"
#include "arch/arm64/registers.bpf.h"
#include "arch/arm64/stack.bpf.h"
#endif
