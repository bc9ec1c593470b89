#include "symbols/exports.h"

#include <string.h>

bool export_find(const struct image *image, const char *name, GElf_Sym *symbol)
{
	struct cursor names = image_section_bytes(image, ".dynstr");
	size_t name_sz = strlen(name) + 1;
	Elf_Scn *section = image_section(image, ".dynsym", NULL);

	if (!section || !memmem(names.at, cursor_left(&names), name, name_sz))
		return false;
	Elf_Data *table = elf_getdata(section, NULL);

	for (int i = 0; table && gelf_getsym(table, i, symbol); i++) {
		struct cursor rest = names;

		cursor_take(&rest, symbol->st_name);
		if (symbol->st_shndx != SHN_UNDEF && cursor_left(&rest) >= name_sz &&
		    !memcmp(rest.at, name, name_sz))
			return true;
	}
	return false;
}

bool export_read(const struct image *image, const char *name, u64 offset, void *bytes, size_t size)
{
	GElf_Sym symbol;

	return export_find(image, name, &symbol) &&
	       image_offset_of(image, symbol.st_value + offset, &offset) &&
	       image_read(image, offset, bytes, size) == size;
}
