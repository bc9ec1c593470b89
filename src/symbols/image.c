#include "symbols/image.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define NOTES_SZ_MAX 4096
#define SECTION_NAME_SZ_MAX 4096
#define GNU_PACKED_MAGIC 0x42494c5a /* "ZLIB" */
/* Sections may overlap, and a sparse file may claim any size. */
#define SECTIONS_SZ_MAX (4 * SECTION_SZ_MAX)

size_t image_read(const struct image *image, u64 offset, void *bytes, size_t size)
{
	ssize_t got = pread(image->fd, bytes, size, (off_t)offset);

	return got < 0 ? 0 : (size_t)got;
}

/*
 * Past 65,279 sections or segments the count is kept elsewhere, and libelf allocates for whatever it is. So
 * is the place of the sections' names, and libdw would then see names that we do not.
 */
static bool has_plain_counts(const struct image *image)
{
	union {
		Elf32_Ehdr elf32;
		Elf64_Ehdr elf64;
	} header;

	if (image_read(image, 0, &header, sizeof(header)) != sizeof(header) ||
	    header.elf64.e_ident[EI_DATA] != ELFDATA2LSB)
		return false;
	if (header.elf64.e_ident[EI_CLASS] == ELFCLASS32)
		return (header.elf32.e_shnum || !header.elf32.e_shoff) && header.elf32.e_phnum != PN_XNUM &&
		       header.elf32.e_shstrndx != SHN_XINDEX;
	return (header.elf64.e_shnum || !header.elf64.e_shoff) && header.elf64.e_phnum != PN_XNUM &&
	       header.elf64.e_shstrndx != SHN_XINDEX;
}

void build_id_in_notes(struct cursor notes, u64 alignment, char text[BUILD_ID_TEXT_SZ])
{
	const u8 *bytes = notes.at;
	size_t mask = alignment == 8 ? 7 : 3;

	while (cursor_left(&notes) && !*text) {
		u32 name_sz = cursor_u32(&notes), id_sz = cursor_u32(&notes), type = cursor_u32(&notes);
		struct cursor name = cursor_take(&notes, name_sz);

		cursor_take(&notes, (size_t)(bytes - notes.at) & mask);
		struct cursor id = cursor_take(&notes, id_sz);

		if (!cursor_overran(&notes) && type == NT_GNU_BUILD_ID && id_sz <= BUILD_ID_SZ_MAX &&
		    name_sz == sizeof("GNU") && !memcmp(name.at, "GNU", name_sz))
			for (size_t i = 0; i < id_sz; i++)
				(void)snprintf(text + 2 * i, 3, "%02x", cursor_u8(&id));
		cursor_take(&notes, (size_t)(bytes - notes.at) & mask);
	}
}

static void find_build_id(struct image *image, u64 offset, u64 size, u64 alignment)
{
	u8 bytes[NOTES_SZ_MAX];

	build_id_in_notes(cursor_over(bytes, image_read(image, offset, bytes, MIN(size, sizeof(bytes)))),
			  alignment, image->build_id);
}

static void hide(Elf_Scn *section, GElf_Shdr *header)
{
	header->sh_type = SHT_NOBITS;
	header->sh_size = header->sh_flags = 0;
	gelf_update_shdr(section, header);
}

const char *image_text(const struct image *image, size_t table, size_t offset)
{
	GElf_Shdr header;

	/* In a table that does not end in a NUL, libelf searches back for one at each call. */
	if (!gelf_getshdr(elf_getscn(image->elf, table), &header) || (header.sh_flags & SHF_COMPRESSED) ||
	    !elf_strptr(image->elf, table, header.sh_size - 1))
		return NULL;
	return elf_strptr(image->elf, table, offset);
}

static const char *name_of(const struct image *image, const GElf_Shdr *header)
{
	return image_text(image, image->header.e_shstrndx, header->sh_name);
}

/* libdw measures each section's name many times, and would unpack the table of names if that had a .z one. */
static bool has_plain_names(const struct image *image)
{
	GElf_Shdr header;

	for (size_t i = 0; gelf_getshdr(elf_getscn(image->elf, i), &header); i++) {
		const char *name = name_of(image, &header);

		if (i == image->header.e_shstrndx && (!name || !strncmp(name, ".z", 2)))
			return false;
		if (name && strnlen(name, SECTION_NAME_SZ_MAX) == SECTION_NAME_SZ_MAX)
			return false;
	}
	return true;
}

/* The size that a section has in memory. A name with .z marks the older of two ways to pack one. */
static u64 unpacked_size(const struct image *image, const char *name, const GElf_Shdr *header)
{
	u8 bytes[16];
	size_t word_sz = image_word_sz(image);
	bool flagged = header->sh_flags & SHF_COMPRESSED, named = !strncmp(name, ".z", 2);

	if (flagged == named)
		return flagged ? UINT64_MAX : header->sh_size;
	struct cursor lead = cursor_over(bytes, image_read(image, header->sh_offset, bytes, sizeof(bytes)));
	bool is_packed = cursor_number(&lead, named ? 4 : word_sz) == GNU_PACKED_MAGIC || flagged;
	u64 size = named ? be64toh(cursor_u64(&lead)) : cursor_number(&lead, word_sz);

	return MAX(header->sh_size, is_packed ? size : 0);
}

static void survey(struct image *image)
{
	GElf_Phdr segment;
	GElf_Shdr header;
	Elf_Scn *names = elf_getscn(image->elf, image->header.e_shstrndx);
	u64 total_sz = 0;

	for (int i = 0; i < image->header.e_phnum && gelf_getphdr(image->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD)
			array_push(&image->segments, segment);
		else if (segment.p_type == PT_NOTE)
			find_build_id(image, segment.p_offset, segment.p_filesz, segment.p_align);
	}
	if (gelf_getshdr(names, &header) && (header.sh_size > SECTION_SZ_MAX || !has_plain_names(image)))
		hide(names, &header);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
		if (!gelf_getshdr(section, &header) || header.sh_type == SHT_NOBITS)
			continue;
		const char *name = name_of(image, &header) ?: "";
		u64 size = unpacked_size(image, name, &header);

		if (!strcmp(name, ".debug_info") && !(header.sh_flags & SHF_COMPRESSED) &&
		    header.sh_type == SHT_PROGBITS)
			continue;
		if (size > SECTION_SZ_MAX || total_sz + size > SECTIONS_SZ_MAX)
			hide(section, &header);
		else
			total_sz += size;
		if (header.sh_type == SHT_NOTE)
			find_build_id(image, header.sh_offset, header.sh_size, header.sh_addralign);
	}
}

struct image *image_new(int fd)
{
	if (fd < 0)
		return NULL;
	struct image *image = NEW(struct image);

	image->fd = fd;
	image->unpacked = NEW(struct arena);
	elf_version(EV_CURRENT);
	if (fstat(fd, &image->st) || !has_plain_counts(image) ||
	    !(image->elf = elf_begin(fd, ELF_C_READ, NULL)) || !gelf_getehdr(image->elf, &image->header)) {
		image_free(image);
		return NULL;
	}
	survey(image);
	return image;
}

struct image *image_from_bytes(const void *bytes, size_t size)
{
	int fd = memfd_create("image", MFD_CLOEXEC);

	if (fd >= 0 && write(fd, bytes, size) != (ssize_t)size) {
		close(fd);
		return NULL;
	}
	return image_new(fd);
}

void image_free(struct image *image)
{
	if (!image)
		return;
	elf_end(image->elf);
	close(image->fd);
	arena_free(image->unpacked);
	free(image->unpacked);
	free(image->segments.items);
	free(image);
}

bool image_has_changed(const struct image *image)
{
	struct stat now;

	return fstat(image->fd, &now) || now.st_size != image->st.st_size ||
	       memcmp(&now.st_mtim, &image->st.st_mtim, sizeof(now.st_mtim)) != 0;
}

Elf_Scn *image_section(const struct image *image, const char *name, GElf_Shdr *header)
{
	GElf_Shdr own;

	header = header ? header : &own;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
		if (!gelf_getshdr(section, header) || header->sh_type == SHT_NOBITS)
			continue;
		const char *found = name_of(image, header);

		if (found && !strcmp(found, name))
			return section;
	}
	return NULL;
}

bool image_is_in_section(const struct image *image, const char *name, u64 address, u64 reach)
{
	GElf_Shdr header;

	return image_section(image, name, &header) && address - header.sh_addr < MIN(header.sh_size, reach);
}

void image_hide_dwarf(struct image *image, const char *kept)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
		const char *name = gelf_getshdr(section, &header) ? name_of(image, &header) : NULL;

		if (name && strstr(name, "debug") && strcmp(name, kept) != 0)
			hide(section, &header);
	}
}

bool image_address_of(const struct image *image, u64 offset, u64 *address)
{
	for (size_t i = 0; i < image->segments.count; i++) {
		const GElf_Phdr *segment = &image->segments.items[i];

		if (offset - segment->p_offset < segment->p_filesz) {
			*address = offset - segment->p_offset + segment->p_vaddr;
			return true;
		}
	}
	return false;
}

bool image_offset_of(const struct image *image, u64 address, u64 *offset)
{
	for (size_t i = 0; i < image->segments.count; i++) {
		const GElf_Phdr *segment = &image->segments.items[i];

		if (address - segment->p_vaddr < segment->p_filesz) {
			*offset = address - segment->p_vaddr + segment->p_offset;
			return true;
		}
	}
	return false;
}
