#include "symbols/exports.h"

#include <string.h>

static bool find_in(const struct image *image, const char *symbols, const char *strings, const char *name,
		    GElf_Sym *symbol)
{
	struct cursor names = image_section_bytes(image, strings);
	size_t name_sz = strlen(name) + 1;
	Elf_Scn *section = image_section(image, symbols, NULL);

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

bool export_find(const struct image *image, const char *name, GElf_Sym *symbol)
{
	return find_in(image, ".dynsym", ".dynstr", name, symbol);
}

bool symbol_find(const struct image *image, const char *name, GElf_Sym *symbol)
{
	return export_find(image, name, symbol) || find_in(image, ".symtab", ".strtab", name, symbol);
}

static bool read_at(const struct image *image, u64 address, void *bytes, size_t size)
{
	u64 offset;

	return image_offset_of(image, address, &offset) && image_read(image, offset, bytes, size) == size;
}

bool export_read(const struct image *image, const char *name, u64 offset, void *bytes, size_t size)
{
	GElf_Sym symbol;

	return export_find(image, name, &symbol) && read_at(image, symbol.st_value + offset, bytes, size);
}

bool symbol_read(const struct image *image, const char *name, u64 offset, void *bytes, size_t size)
{
	GElf_Sym symbol;

	return symbol_find(image, name, &symbol) && read_at(image, symbol.st_value + offset, bytes, size);
}
