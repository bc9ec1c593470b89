#include "store/format.h"

#include <zlib.h>

u32 chunk_header_crc(const struct chunk_header *header)
{
	return chunk_packed_crc(header, offsetof(struct chunk_header, header_crc));
}

u32 chunk_packed_crc(const void *packed, size_t size)
{
	return (u32)crc32_z(0, packed, size);
}
