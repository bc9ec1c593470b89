#include "symbols/image.h"

enum relocation_kind relocation_kind_of(const GElf_Rela *relocation)
{
	switch (GELF_R_TYPE(relocation->r_info)) {
	case R_AARCH64_ABS32:
		return RELOCATION_32;
	case R_AARCH64_ABS64:
		return RELOCATION_64;
	case R_AARCH64_GLOB_DAT:
		return RELOCATION_GOT;
	case R_AARCH64_IRELATIVE:
		return RELOCATION_IFUNC;
	default:
		return RELOCATION_OTHER;
	}
}
