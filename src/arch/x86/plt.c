#include "symbols/plt.h"

/* The slot of `[endbr64] [bnd] jmp *slot(%rip)`, or 0. */
static u64 slot_of(struct cursor stub, u64 address)
{
	const u8 *start = stub.at;

	if (cursor_left(&stub) > 4 && !memcmp(stub.at, "\xf3\x0f\x1e\xfa", 4))
		cursor_take(&stub, 4);
	if (cursor_left(&stub) && *stub.at == 0xf2)
		cursor_take(&stub, 1);
	if (cursor_u16(&stub) != 0x25ff)
		return 0;
	s32 distance = (s32)cursor_u32(&stub);

	return address + (u64)(stub.at - start) + (u64)distance;
}

struct plt_stub plt_take_stub(struct cursor *code, u64 address, const GElf_Shdr *section)
{
	u32 size = section->sh_entsize == 8 ? 8 : 16;

	return (struct plt_stub){ .slot = slot_of(cursor_take(code, size), address), .size = size };
}

bool plt_is_slot(u64 relocation_type)
{
	return relocation_type == R_X86_64_JUMP_SLOT || relocation_type == R_X86_64_GLOB_DAT;
}
