/* Names the PLT. Linkers order it as they like, so each stub is known by the slot that it jumps through. */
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
			u64 type = ELF64_R_TYPE(piece[i].r_info);

			if ((type != R_X86_64_JUMP_SLOT && type != R_X86_64_GLOB_DAT) ||
			    !gelf_getsym(entries, (int)ELF64_R_SYM(piece[i].r_info), &entry))
				continue;
			const char *name = image_text(image, table_header.sh_link, entry.st_name);

			if (name && *name)
				map_put(names, piece[i].r_offset, (char *)name);
		}
	}
}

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

static void add_section(struct symbols *symbols, const struct image *image, const struct map *names,
			const char *section_name)
{
	struct cursor code = image_section_bytes(image, section_name);
	GElf_Shdr header;

	if (!image_section(image, section_name, &header))
		return;
	u32 stub_sz = header.sh_entsize == 8 ? 8 : 16;

	for (u64 address = header.sh_addr, left = names->count; cursor_left(&code) && left;
	     address += stub_sz) {
		const char *name = map_get(names, slot_of(cursor_take(&code, stub_sz), address));

		if (!name)
			continue;
		size_t size = strnlen(name, NAME_SZ_MAX);
		char *full = arena_alloc(&symbols->names, size + sizeof("@plt"));

		memcpy(mempcpy(full, name, size), "@plt", sizeof("@plt"));
		array_push(&symbols->list, (struct symbol){
						   .name = full,
						   .address = address,
						   .size = stub_sz,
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
