/* What naming the PLT needs to know of a processor. */
#pragma once

#include "symbols/image.h"

struct plt_stub {
	u64 slot; /* that it jumps through; 0 if these bytes are no stub */
	u32 size;
};

/* Takes at least a byte. `address` is that of the first. */
struct plt_stub plt_take_stub(struct cursor *code, u64 address, const GElf_Shdr *section);
/* Whether a stub can jump through the place of such a relocation. */
bool plt_is_slot(u64 relocation_type);
