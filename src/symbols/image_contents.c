/* The contents of sections: unpacked and, in a kernel module, relocated. */
#include <stdlib.h>
#include <zstd.h>

#include "symbols/dwarf/container.h"
#include "symbols/image.h"
#include "symbols/safe_open.h"

#define COMPRESSED_BY_ZSTD 2 /* ELFCOMPRESS_ZSTD, which libelf reads only from 0.189 */

static bool unpack_zstd(const struct image *image, Elf_Scn *section, GElf_Shdr *header, u64 size)
{
	Elf_Data *data = elf_getdata(section, NULL);
	size_t head_sz = gelf_fsize(image->elf, ELF_T_CHDR, 1, EV_CURRENT);

	if (!data || data->d_size < head_sz || size > SECTION_SZ_MAX)
		return false;
	void *bytes = arena_alloc(image->unpacked, size);
	bool whole =
		ZSTD_decompress(bytes, size, (char *)data->d_buf + head_sz, data->d_size - head_sz) == size;

	/* libdw then finds the same. A damaged section stays empty, so that it is tried only once. */
	data->d_buf = bytes;
	data->d_type = ELF_T_BYTE;
	data->d_size = header->sh_size = whole ? size : 0;
	header->sh_flags &= ~(u64)SHF_COMPRESSED;
	return gelf_update_shdr(section, header);
}

static bool unpack(const struct image *image, Elf_Scn *section, GElf_Shdr *header)
{
	GElf_Chdr packing;

	if (!(header->sh_flags & SHF_COMPRESSED))
		return true;
	if (gelf_getchdr(section, &packing) && packing.ch_type == COMPRESSED_BY_ZSTD)
		return unpack_zstd(image, section, header, packing.ch_size);
	return elf_compress(section, 0, 0) >= 0;
}

u64 image_symbol_address(const struct image *image, const GElf_Sym *symbol)
{
	GElf_Shdr home;

	if (image->header.e_type == ET_REL && gelf_getshdr(elf_getscn(image->elf, symbol->st_shndx), &home))
		return home.sh_addr + symbol->st_value;
	return symbol->st_value;
}

/* Each relocation sets its place whatever was there, so doing them again does no harm. */
static void relocate(const struct image *image, const char *name, Elf_Data *data)
{
	char *table_name = memory_format(".rela%s", name);
	GElf_Shdr header;
	GElf_Rela relocation;
	GElf_Sym symbol;
	Elf_Scn *section = image_section(image, table_name, &header);
	Elf_Data *table = section ? elf_getdata(section, NULL) : NULL;
	Elf_Data *symbols = table ? elf_getdata(elf_getscn(image->elf, header.sh_link), NULL) : NULL;

	for (int i = 0; symbols && gelf_getrela(table, i, &relocation); i++) {
		enum relocation_kind kind = relocation_kind_of(&relocation);
		size_t size = kind == RELOCATION_64 ? 8 : kind == RELOCATION_32 ? 4 : 0;

		if (relocation.r_offset >= data->d_size || size > data->d_size - relocation.r_offset ||
		    !gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol))
			continue;
		u64 value = image_symbol_address(image, &symbol) + (u64)relocation.r_addend;

		memcpy((char *)data->d_buf + relocation.r_offset, &value, size);
	}
	free(table_name);
}

/* The older way to pack .debug_info is to call it .zdebug_info. */
static Elf_Scn *find_renamed(const struct image *image, const char *name, GElf_Shdr *header)
{
	char *packed_name = memory_format(".z%s", name + 1);
	Elf_Scn *section = image_section(image, packed_name, header);

	free(packed_name);
	if (section && header->sh_size <= SECTION_SZ_MAX)
		elf_compress_gnu(section, 0, 0); /* fails if that is done already */
	return section;
}

struct cursor image_section_bytes(const struct image *image, const char *name)
{
	bool is_dwarf = !strncmp(name, ".debug_", strlen(".debug_"));
	GElf_Shdr header;
	Elf_Scn *section = image_section(image, name, &header);

	if (!section && is_dwarf)
		section = find_renamed(image, name, &header);
	if (!section || header.sh_size > SECTION_SZ_MAX || !unpack(image, section, &header))
		return cursor_over(NULL, 0);
	Elf_Data *data = elf_getdata(section, NULL);

	if (!data || !data->d_buf)
		return cursor_over(NULL, 0);
	if (is_dwarf && image->header.e_type == ET_REL)
		relocate(image, name, data);
	return cursor_over(data->d_buf, data->d_size);
}

bool image_has_dwarf(const struct image *image)
{
	return image_section(image, ".debug_info", NULL) || image_section(image, ".zdebug_info", NULL);
}

static bool is_program(const struct image *image)
{
	for (struct cursor entries = image_section_bytes(image, ".dynamic"); cursor_left(&entries);) {
		u64 tag = cursor_u64(&entries), value = cursor_u64(&entries);

		if (tag == DT_FLAGS_1 && (value & DF_1_PIE))
			return true;
	}
	return image->header.e_type == ET_EXEC;
}

u64 image_own_tls_sz(const struct image *image)
{
	GElf_Phdr block;

	for (int i = 0; gelf_getphdr(image->elf, i, &block); i++)
		if (block.p_type == PT_TLS)
			return is_program(image) ? roundup(block.p_memsz, MAX(block.p_align, 1)) : 0;
	return 0;
}

void image_place_section(struct image *image, Elf_Scn *section, u64 address)
{
	GElf_Shdr header;

	if (!gelf_getshdr(section, &header))
		return;
	header.sh_addr = address;
	gelf_update_shdr(section, &header);
	if (header.sh_type != SHT_NOBITS)
		array_push(&image->segments, (GElf_Phdr){ .p_offset = header.sh_offset,
							  .p_vaddr = address,
							  .p_filesz = header.sh_size });
}

struct image *container_open(const char *root, const char *path)
{
	return image_new(safe_open(root, path));
}

void container_close(struct image *image)
{
	image_free(image);
}

struct cursor container_section(const struct image *image, const char *name)
{
	return image_section_bytes(image, name);
}

bool container_extent(const struct image *image, const char *name, u64 *offset, u64 *size)
{
	GElf_Shdr header;

	if (!image_section(image, name, &header) || (header.sh_flags & SHF_COMPRESSED) ||
	    image->header.e_type == ET_REL)
		return false;
	*offset = header.sh_offset;
	*size = MIN(header.sh_size, (u64)image->st.st_size);
	return true;
}

size_t container_read(const struct image *image, u64 offset, void *bytes, size_t size)
{
	return image_read(image, offset, bytes, size);
}
