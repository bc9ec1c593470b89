/* Where functions have their integer arguments, at their first instruction, and their result. See arch/. */
#pragma once

#include "arch/arch.h"
#include "probe/operand.h"

#define CONVENTION_ARGS_MAX 32

struct operand convention_arg(u32 index, bool in_go);
struct operand convention_result(void);
