#include "symbols/plt.h"

#include "arch/arm64/encoding.h"

#define BTI_C 0xd503245f
#define STUB_INSTRUCTIONS_MAX 6

/* A stub is `[bti c] adrp; ldr; add; [autia1716] br`. Its section does not tell which. */
struct plt_stub plt_take_stub(struct cursor *code, u64 address, const GElf_Shdr *section)
{
	struct cursor rest = *code;
	u32 words[STUB_INSTRUCTIONS_MAX];
	struct plt_stub stub = { .size = INSTRUCTION_SZ };

	for (size_t i = 0; i < COUNT_OF(words); i++)
		words[i] = cursor_u32(&rest);
	size_t first = words[0] == BTI_C;
	u64 slot = loaded_address(words[first], address + first * INSTRUCTION_SZ, words[first + 1]);

	for (u32 last = first + 2; slot && !stub.slot && last < COUNT_OF(words); last++)
		if (is_br(words[last]))
			stub = (struct plt_stub){ .slot = slot, .size = (last + 1) * INSTRUCTION_SZ };
	cursor_take(code, stub.size);
	return stub;
}

bool plt_is_slot(u64 relocation_type)
{
	return relocation_type == R_AARCH64_JUMP_SLOT;
}
