#include "probe/thread_locals.h"

bool thread_locals_find(const struct image *image, const char *name, GElf_Sym *found)
{
	GElf_Shdr header;
	GElf_Sym entry;
	Elf_Scn *section =
		image_section(image, ".symtab", &header) ?: image_section(image, ".dynsym", &header);
	Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
	bool has_found = false;

	for (int i = 0; data && gelf_getsym(data, i, &entry); i++) {
		if (GELF_ST_TYPE(entry.st_info) != STT_TLS || entry.st_shndx == SHN_UNDEF ||
		    strcmp(image_text(image, header.sh_link, entry.st_name) ?: "", name) != 0)
			continue;
		if (has_found && found->st_value != entry.st_value)
			return false;
		*found = entry;
		has_found = true;
	}
	return has_found;
}
