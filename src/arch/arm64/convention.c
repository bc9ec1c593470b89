/* The calling conventions of AAPCS64 and of Go. */
#include "probe/convention.h"

#include "arch/arm64/registers.h"

#define GO_ARG_REGISTERS 16
#define THREAD_CONTROL_SZ 16

/* The address for a result that is returned in memory goes in x8, and is gone at the return. */
const struct convention convention = {
	.sp_register = ARM64_SP,
	.first_register = "%x0",
	.narrow_register = "%w0",
	.vdso_prefix = "__kernel_",
};

struct operand convention_arg(u32 index, bool in_go)
{
	u32 count = in_go ? GO_ARG_REGISTERS : ARCH_ARG_REGISTERS;
	struct operand operand = { .readable = true, .size = 8, .is_signed = true };

	if (index < count) {
		operand.base = (u8)(ARM64_X0 + index);
	} else {
		operand.in_memory = true;
		operand.base = ARM64_SP;
		/* The lowest word of a frame of Go's holds its own return address. */
		operand.offset = 8 * (s64)(index - count + in_go);
	}
	return operand;
}

struct operand convention_result(void)
{
	return (struct operand){ .readable = true, .base = ARM64_X0, .size = 8, .is_signed = true };
}

/* They follow the control block that the thread pointer points to. */
bool convention_thread_locals(const struct image *image, s64 *start)
{
	GElf_Phdr block;

	for (int i = 0; gelf_getphdr(image->elf, i, &block); i++) {
		if (block.p_type == PT_TLS) {
			*start = (s64)MAX(block.p_align, THREAD_CONTROL_SZ);
			return image_own_tls_sz(image);
		}
	}
	return false;
}
