/* A frame of Go's has the return address at its bottom, and the caller's frame pointer just below that. */
#include "symbols/go_frame.h"

#include <dwarf.h>

#define WORD_SZ 8
/* To feign a call, a signal's handler first pushes the link register in this much room. */
#define FEIGNED_CALL_SZ 16

bool go_describe_frame(struct unwind_rule *rule, const char *function, s32 size, s32 made_sz)
{
	static const Dwarf_Op link = { .atom = DW_OP_regx, .number = ARCH_LINK_REGISTER };

	/* C calls it, and it saves registers as C does. */
	if (!strcmp(function, "crosscall2"))
		return false;
	rule->is_signal = !strcmp(function, "runtime.asyncPreempt") || !strcmp(function, "runtime.sigpanic");
	s32 pushed_sz = rule->is_signal ? FEIGNED_CALL_SZ : 0, bottom = -pushed_sz - made_sz;

	rule->frame = (struct recovery){ .number = ARCH_DWARF_SP, .offset = size + pushed_sz };
	rule->return_register = rule->is_signal ? ARCH_DWARF_PC : ARCH_LINK_REGISTER;
	if (size) {
		rule->saved[rule->count++] = recovery_at(rule->return_register, bottom);
		rule->saved[rule->count++] = recovery_at(ARCH_DWARF_FP, bottom - WORD_SZ);
		rule->saves_below_sp = true;
	} else if (rule->is_signal) {
		rule->saved[rule->count++] = (struct recovery){
			.number = ARCH_DWARF_PC, .kind = RECOVER_VALUE, .op_count = 1, .ops = &link
		};
	}
	if (rule->is_signal)
		rule->saved[rule->count++] = recovery_at(ARCH_LINK_REGISTER, -FEIGNED_CALL_SZ);
	return true;
}
