/* How the kernel side reads the registers of the processor that ktape is built for. */
#pragma once

#include "arch/arch.h"

#if defined(__TARGET_ARCH_x86)
#include "arch/x86/registers.bpf.h"
#endif
