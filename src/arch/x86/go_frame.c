#include "symbols/go_frame.h"

#define WORD_SZ 8
/* DWARF's numbers */
#define REGISTER_BP 6
#define REGISTER_PC 16

bool go_describe_frame(struct unwind_rule *rule, const char *function, s32 size, s32 made_sz)
{
	rule->frame = (struct recovery){ .number = ARCH_DWARF_SP, .offset = size + WORD_SZ };
	rule->return_register = REGISTER_PC;
	rule->is_signal = !strcmp(function, "runtime.asyncPreempt");
	rule->saved[rule->count++] = recovery_at(REGISTER_PC, -WORD_SZ);
	if (size)
		rule->saved[rule->count++] = recovery_at(REGISTER_BP, -2 * WORD_SZ);
	return true;
}
