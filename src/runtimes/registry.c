#include "runtimes/common/runtime.h"

/* Go comes last: a Go program with an interpreter linked in is better walked as that. */
const struct runtime *const walked_runtimes[] = { &python_runtime, &perl_runtime, &php_runtime,
						  &ruby_runtime,   &go_runtime,	  NULL };

bool runtime_may_be_in(const char *path)
{
	const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;

	return !strstr(name, ".so") || strstr(name, "libpython") || strstr(name, "libperl") ||
	       strstr(name, "php") || strstr(name, "libruby");
}

void runtime_recognise(const struct image *image, u32 chosen, struct runtime_build *build)
{
	for (const struct runtime *const *runtime = walked_runtimes; *runtime; runtime++) {
		*build = (struct runtime_build){ *runtime, .version = "of an unknown version" };
		if (!(chosen >> (*runtime)->kind & 1) || !(*runtime)->recognise(image, build))
			continue;
		if (image->header.e_machine != EM_X86_64 || image_word_sz(image) != 8)
			build->layout = NULL;
		return;
	}
	*build = (struct runtime_build){ 0 };
}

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

void runtime_list_versions(const struct runtime *runtime, struct buffer *out)
{
	for (const struct versioned_layout *row = runtime->layouts; row->major; row++)
		buffer_printf(out, "%s%u.%u", row == runtime->layouts ? "" : ", ", row->major, row->minor);
}
