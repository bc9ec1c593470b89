/* A mutator for ELF files. A byte added or removed moves every later section, so most changes keep to one. */
#include "base/hash.h"
#include "fuzz.h"
#include "symbols/image.h"

size_t LLVMFuzzerCustomMutator(u8 *data, size_t size, size_t room, unsigned seed)
{
	struct image *image = seed % 4 ? image_from_bytes(data, size) : NULL;
	size_t count = image ? image->header.e_shnum : 0;
	GElf_Shdr header;
	bool found = count && gelf_getshdr(elf_getscn(image->elf, hash_mix(seed, 1) % count), &header) &&
		     header.sh_size && header.sh_offset < size && header.sh_size <= size - header.sh_offset;

	image_free(image);
	if (!found)
		return LLVMFuzzerMutate(data, size, room);
	/* Headers and terminators lie at a section's ends. */
	size_t part_sz = seed % 4 == 1 ? MIN(header.sh_size, 32) : header.sh_size;

	LLVMFuzzerMutate(data + header.sh_offset + (seed & 4 ? header.sh_size - part_sz : 0), part_sz,
			 part_sz);
	return size;
}
