/* Where functions have their integer arguments, at their first instruction, and their result. See arch/. */
#pragma once

#include "arch/arch.h"
#include "probe/operand.h"

#define CONVENTION_ARGS_MAX 32
#define CONVENTION_FLOAT_REGISTERS 8
/* How far the stack pointer is below the canonical frame address, at the first instruction. */
#define CONVENTION_ENTRY_SP_SZ 8

struct operand convention_arg(u32 index, bool in_go);
struct operand convention_result(void);
