/* One instruction, as Zydis decodes it. */
#pragma once

#include <Zydis/Zydis.h>

#include "base/cursor.h"

struct instruction {
	ZydisDecodedInstruction is;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	u64 address;
};

bool instruction_take(struct cursor *cur, u64 address, struct instruction *found);
bool instruction_can_be_probed(const struct instruction *instruction);
bool instruction_is_jump(const struct instruction *instruction);
