/* Names the PLT. Linkers order it as they like, so each stub is known by the slot that it jumps through. */
#include "symbols/plt.h"

#include "base/map.h"
#include "symbols/symbol.h"

#define NAME_SZ_MAX 4096
#define PIECE_COUNT 1024

/* A large library has megabytes of relocations, which libelf would keep. So they are read piece by piece. */
static void find_slots(struct map *names, const struct image *image, const char *section_name)
{
	Elf64_Rela piece[PIECE_COUNT];
	GElf_Shdr header, table_header;
	GElf_Sym entry;
	Elf_Scn *table =
		image_section(image, section_name, &header) ? elf_getscn(image->elf, header.sh_link) : NULL;

	if (!table || !gelf_getshdr(table, &table_header))
		return;
	Elf_Data *entries = elf_getdata(table, NULL);
	u64 total_sz = MIN(header.sh_size, SECTION_SZ_MAX);

	for (u64 at = 0; at < total_sz; at += sizeof(piece)) {
		size_t size =
			image_read(image, header.sh_offset + at, piece, MIN(sizeof(piece), total_sz - at));

		for (size_t i = 0; i < size / sizeof(*piece); i++) {
			if (!plt_is_slot(ELF64_R_TYPE(piece[i].r_info)) ||
			    !gelf_getsym(entries, (int)ELF64_R_SYM(piece[i].r_info), &entry))
				continue;
			const char *name = image_text(image, table_header.sh_link, entry.st_name);

			if (name && *name)
				map_put(names, piece[i].r_offset, (char *)name);
		}
	}
}

static void add_section(struct symbols *symbols, const struct image *image, const struct map *names,
			const char *section_name)
{
	struct cursor code = image_section_bytes(image, section_name);
	GElf_Shdr header;

	if (!image_section(image, section_name, &header))
		return;
	struct plt_stub stub;

	for (u64 address = header.sh_addr, left = names->count; cursor_left(&code) && left;
	     address += stub.size) {
		stub = plt_take_stub(&code, address, &header);
		const char *name = map_get(names, stub.slot);

		if (!name)
			continue;
		size_t size = strnlen(name, NAME_SZ_MAX);
		char *full = arena_alloc(&symbols->names, size + sizeof("@plt"));

		memcpy(mempcpy(full, name, size), "@plt", sizeof("@plt"));
		array_push(&symbols->list, (struct symbol){
						   .name = full,
						   .address = address,
						   .size = stub.size,
						   .kind = SYMBOL_STUB,
						   .local = true,
					   });
		left--;
	}
}

void symbols_add_stubs(struct symbols *symbols, const struct image *image)
{
	struct map names = { 0 };

	if (!image_is_native(image))
		return;
	find_slots(&names, image, ".rela.plt");
	if (image_section(image, ".plt.got", NULL))
		find_slots(&names, image, ".rela.dyn");
	add_section(symbols, image, &names, ".plt");
	add_section(symbols, image, &names, ".plt.sec");
	add_section(symbols, image, &names, ".plt.got");
	map_free(&names, NULL);
}
