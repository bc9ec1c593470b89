/* The calling conventions of System V and of Go. */
#include "probe/convention.h"

#include "arch/x86/registers.h"

const struct convention convention = {
	.sp_register = X86_SP,
	.entry_sp_sz = 8,
	.passes_result_address = true,
	.first_register = "%rdi",
	.narrow_register = "%eax",
	.vdso_prefix = "__vdso_",
};

struct operand convention_arg(u32 index, bool in_go)
{
	static const enum x86_register in_c[] = { X86_DI, X86_SI, X86_DX, X86_CX, X86_R8, X86_R9 };
	static const enum x86_register go[] = { X86_AX, X86_BX, X86_CX,	 X86_DI, X86_SI,
						X86_R8, X86_R9, X86_R10, X86_R11 };
	u32 count = in_go ? COUNT_OF(go) : COUNT_OF(in_c);
	struct operand operand = { .readable = true, .size = 8, .is_signed = true };

	if (index < count) {
		operand.base = in_go ? go[index] : in_c[index];
	} else {
		operand.in_memory = true;
		operand.base = X86_SP;
		operand.offset = 8 * (s64)(index - count + 1);
	}
	return operand;
}

struct operand convention_result(void)
{
	return (struct operand){ .readable = true, .base = X86_AX, .size = 8, .is_signed = true };
}

/* They end at the thread pointer. */
bool convention_thread_locals(const struct image *image, s64 *start)
{
	*start = (s64)-image_own_tls_sz(image);
	return *start;
}
