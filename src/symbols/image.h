/*
 * One ELF file. It is read, not mapped, since its owner may cut it short at any moment, and each section
 * only when it is needed.
 */
#pragma once

#include <gelf.h>
#include <sys/stat.h>

#include "arch/arch.h"
#include "base/arena.h"
#include "base/buffer.h"
#include "base/cursor.h"

#define BUILD_ID_SZ_MAX 64
#define BUILD_ID_TEXT_SZ (2 * BUILD_ID_SZ_MAX + 1)
/* A larger section, once unpacked, is treated as absent; but a plain .debug_info is read in pieces. */
#define SECTION_SZ_MAX ((u64)512 << 20)

struct image {
	Elf *elf;
	GElf_Ehdr header;
	ARRAY(GElf_Phdr) segments;	 /* those that are loaded */
	char build_id[BUILD_ID_TEXT_SZ]; /* in hex; empty if there is none */
	struct arena *unpacked;
	int fd;
	struct stat st; /* when it was opened */
};

enum relocation_kind {
	RELOCATION_OTHER,
	RELOCATION_32, /* a symbol's address plus the addend, in this many bits */
	RELOCATION_64,
	RELOCATION_GOT,
	RELOCATION_IFUNC,
};

/* The processor's, in arch/. */
enum relocation_kind relocation_kind_of(const GElf_Rela *relocation);
/* Leaves `text` alone if that is not empty, or if the notes have none. */
void build_id_in_notes(struct cursor notes, u64 alignment, char text[BUILD_ID_TEXT_SZ]);

/* Takes over `fd`, which may be -1. NULL if that is no ELF file. */
struct image *image_new(int fd);
/* Keeps a copy of the bytes. */
struct image *image_from_bytes(const void *bytes, size_t size);
void image_free(struct image *image);
/* Whether the file has been written to since it was opened. What is read from it then means nothing. */
bool image_has_changed(const struct image *image);

/* NULL if there is none of that name with contents. `header` may be NULL. */
Elf_Scn *image_section(const struct image *image, const char *name, GElf_Shdr *header);
/* Whether `address` is in the first `reach` bytes of that section. */
bool image_is_in_section(const struct image *image, const char *name, u64 address, u64 reach);
/* A section's bytes, unpacked, which last as long as the image. Empty if there is none. */
struct cursor image_section_bytes(const struct image *image, const char *name);
bool image_has_dwarf(const struct image *image);
/* Gives a section of a kernel module its address. Do that before reading any. */
void image_place_section(struct image *image, Elf_Scn *section, u64 address);
/* The room that a program's thread-local variables take beside the thread pointer. 0 for a library. */
u64 image_own_tls_sz(const struct image *image);
u64 image_symbol_address(const struct image *image, const GElf_Sym *symbol);
/* The string at `offset` in the section of number `table`, or NULL. */
const char *image_text(const struct image *image, size_t table, size_t offset);
/* Makes libelf and libdw pass over all DWARF but one section. */
void image_hide_dwarf(struct image *image, const char *kept);

/* An address is one that the file was linked for, as in its symbols. False outside the loaded bytes. */
bool image_address_of(const struct image *image, u64 offset, u64 *address);
bool image_offset_of(const struct image *image, u64 address, u64 *offset);
/* Returns how many bytes there were. */
size_t image_read(const struct image *image, u64 offset, void *bytes, size_t size);

static inline unsigned image_word_sz(const struct image *image)
{
	return image->header.e_ident[EI_CLASS] == ELFCLASS32 ? 4 : 8;
}

/* Whether it is for the processor and the ABI that ktape is built for. */
static inline bool image_is_native(const struct image *image)
{
	return image->header.e_machine == ARCH_ELF_MACHINE && image_word_sz(image) == sizeof(long);
}
