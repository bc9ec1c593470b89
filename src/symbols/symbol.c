#include "symbols/symbol.h"

#include <stdlib.h>

/* How many labels and aliases may lie between an address and the start of its function. */
#define INNER_SYMBOLS_MAX 64

/* Arm's $x, $d and the like only mark where code and data begin. */
static bool is_mapping_symbol(const struct image *image, const char *name)
{
	return (image->header.e_machine == EM_AARCH64 || image->header.e_machine == EM_ARM) &&
	       name[0] == '$' && name[1] && (!name[2] || name[2] == '.');
}

static void add_table(struct symbols *symbols, const struct image *image, const char *name)
{
	GElf_Shdr header;
	GElf_Sym entry;
	Elf_Scn *section = image_section(image, name, &header);
	/* Through a handle of its own, since libelf keeps what it has read. */
	Elf *own = section ? elf_begin(image->fd, ELF_C_READ, NULL) : NULL;
	Elf_Data *data = own ? elf_getdata(elf_getscn(own, elf_ndxscn(section)), NULL) : NULL;
	size_t names_sz = 0; /* any number of symbols may share one vast name */

	for (int i = 0; data && names_sz < SECTION_SZ_MAX && gelf_getsym(data, i, &entry); i++) {
		int type = GELF_ST_TYPE(entry.st_info);

		if (entry.st_shndx == SHN_UNDEF || entry.st_shndx == SHN_ABS ||
		    (type > STT_FUNC && type != STT_GNU_IFUNC))
			continue;
		struct symbol symbol = {
			.name = image_text(image, header.sh_link, entry.st_name),
			.address = image_symbol_address(image, &entry),
			.size = (u32)MIN(entry.st_size, UINT32_MAX),
			.kind = type == STT_GNU_IFUNC ? SYMBOL_RESOLVER : SYMBOL_FUNCTION,
			.local = GELF_ST_BIND(entry.st_info) == STB_LOCAL,
		};
		GElf_Shdr home;

		/* Assembly often gives its functions no type. */
		if (type == STT_OBJECT ||
		    (type == STT_NOTYPE && !(gelf_getshdr(elf_getscn(image->elf, entry.st_shndx), &home) &&
					     (home.sh_flags & SHF_EXECINSTR))))
			symbol.kind = SYMBOL_DATA;
		/* The lowest bit marks Thumb code. */
		if (type == STT_FUNC && image->header.e_machine == EM_ARM)
			symbol.address &= ~(u64)1;
		size_t name_sz = symbol.name ? strlen(symbol.name) : 0;

		names_sz += name_sz;
		if (name_sz && !is_mapping_symbol(image, symbol.name))
			array_push(&symbols->list, symbol);
	}
	elf_end(own);
}

void symbols_add_tables(struct symbols *symbols, const struct image *image)
{
	add_table(symbols, image, ".symtab");
	add_table(symbols, image, ".dynsym");
}

static size_t obscurity(const struct symbol *symbol)
{
	return ((size_t)!symbol->size << 40) | ((size_t)symbol->local << 32) |
	       (strspn(symbol->name, "_") << 16) | MIN(strcspn(symbol->name, "@"), 0xffff);
}

static int compare_symbols(const void *first, const void *second)
{
	const struct symbol *a = first, *b = second;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	size_t of_a = obscurity(a), of_b = obscurity(b);

	return of_a != of_b ? (of_a > of_b ? -1 : 1) : strcmp(b->name, a->name);
}

void symbols_sort(struct symbols *symbols)
{
	struct symbol *items = symbols->list.items;
	size_t kept = 0;

	if (!symbols->list.count)
		return;
	qsort(items, symbols->list.count, sizeof(*items), compare_symbols);
	for (size_t i = 0; i < symbols->list.count; i++)
		if (!kept || compare_symbols(&items[kept - 1], &items[i]))
			items[kept++] = items[i];
	symbols->list.count = symbols->list.capacity = kept;
	symbols->list.items = memory_resize(items, kept, sizeof(*items));
}

const struct symbol *symbols_at(const struct symbols *symbols, u64 address)
{
	const struct symbol *items = symbols->list.items, *label = NULL;
	size_t low = 0, high = symbols->list.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (items[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	for (size_t steps = 0; low-- && steps < INNER_SYMBOLS_MAX; steps++) {
		if (items[low].kind == SYMBOL_DATA)
			continue;
		if (address - items[low].address < items[low].size)
			return &items[low];
		if (!label && items[low].address == address)
			label = &items[low];
	}
	return label;
}

void symbols_free(struct symbols *symbols)
{
	free(symbols->list.items);
	arena_free(&symbols->names);
}
