#include "symbols/got.h"

static Elf_Data *relocations_in(const struct image *image, const char *name)
{
	Elf_Scn *section = image_section(image, name, NULL);

	return section ? elf_getdata(section, NULL) : NULL;
}

u64 got_slot_of_variable(const struct image *image, const char *name, u64 address)
{
	GElf_Shdr header;
	GElf_Rela relocation;
	GElf_Sym symbol;
	Elf_Scn *section = image_section(image, ".dynsym", &header);
	Elf_Data *symbols = section ? elf_getdata(section, NULL) : NULL;
	Elf_Data *table = relocations_in(image, ".rela.dyn");

	for (int i = 0; symbols && table && gelf_getrela(table, i, &relocation); i++) {
		if (relocation_kind_of(&relocation) != RELOCATION_GOT ||
		    !gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol) ||
		    GELF_ST_TYPE(symbol.st_info) != STT_OBJECT)
			continue;
		if (name ? !strcmp(image_text(image, header.sh_link, symbol.st_name) ?: "", name)
			 : symbol.st_shndx != SHN_UNDEF && symbol.st_value == address)
			return relocation.r_offset;
	}
	return 0;
}

u64 got_slot_of_resolver(const struct image *image, u64 resolver)
{
	static const char *const names[] = { ".rela.plt", ".rela.dyn" };
	GElf_Rela relocation;

	for (size_t n = 0; n < COUNT_OF(names); n++) {
		Elf_Data *table = relocations_in(image, names[n]);

		for (int i = 0; table && gelf_getrela(table, i, &relocation); i++)
			if (relocation_kind_of(&relocation) == RELOCATION_IFUNC &&
			    (u64)relocation.r_addend == resolver)
				return relocation.r_offset;
	}
	return 0;
}
