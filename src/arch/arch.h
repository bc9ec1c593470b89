/*
 * The constants of the processor that ktape is built for. The kernel side may include this too.
 * docs/architecture.md lists all that a directory here provides.
 */
#pragma once

#if defined(__x86_64__) || defined(__TARGET_ARCH_x86)
#include "arch/x86/arch.h"
#elif defined(__aarch64__) || defined(__TARGET_ARCH_arm64)
#include "arch/arm64/arch.h"
#else
#error "src/arch has nothing for this processor"
#endif
