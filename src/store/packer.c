#include "store/packer.h"

#include <pthread.h>
#include <stdlib.h>
#include <zstd.h>

struct packer {
	struct plain_chunk chunk;
	struct buffer packed;
	ZSTD_CCtx *zstd;
	size_t result; /* of zstd's last call */
	pthread_t thread;
	bool has_begun, has_thread;
};

struct packer *packer_new(void)
{
	struct packer *packer = NEW(struct packer);

	packer->zstd = ZSTD_createCCtx();
	if (!packer->zstd)
		abort();
	ZSTD_CCtx_setParameter(packer->zstd, ZSTD_c_compressionLevel, 1);
	return packer;
}

static void join(struct packer *packer)
{
	if (packer->has_thread)
		pthread_join(packer->thread, NULL);
	packer->has_thread = false;
}

void packer_free(struct packer *packer)
{
	if (!packer)
		return;
	join(packer);
	for (size_t i = 0; i < CHUNK_PART_COUNT; i++)
		buffer_free(&packer->chunk.parts[i]);
	buffer_free(&packer->packed);
	ZSTD_freeCCtx(packer->zstd);
	free(packer);
}

struct plain_chunk *packer_chunk(struct packer *packer)
{
	return &packer->chunk;
}

/* Each part ends a zstd block, so that it gets entropy tables of its own. */
static void compress_part(struct packer *packer, const struct buffer *part, ZSTD_EndDirective end)
{
	ZSTD_inBuffer from = { .src = part->data, .size = part->size, .pos = 0 };

	do {
		ZSTD_outBuffer to = { .dst = buffer_room(&packer->packed, ZSTD_CStreamOutSize()),
				      .size = ZSTD_CStreamOutSize(),
				      .pos = 0 };

		packer->result = ZSTD_compressStream2(packer->zstd, &to, &from, end);
		packer->packed.size += to.pos;
	} while (packer->result && !ZSTD_isError(packer->result));
}

static void *pack(void *context)
{
	struct packer *packer = context;
	struct chunk_header *header = &packer->chunk.header;

	packer->packed.size = packer->result = 0;
	for (size_t i = 0; i < CHUNK_PART_COUNT && !packer->result; i++) {
		compress_part(packer, &packer->chunk.parts[i],
			      i + 1 < CHUNK_PART_COUNT ? ZSTD_e_flush : ZSTD_e_end);
		header->unpacked_sz += (u32)packer->chunk.parts[i].size;
	}
	header->packed_sz = (u32)packer->packed.size;
	header->packed_crc = chunk_packed_crc(packer->packed.data, packer->packed.size);
	header->header_crc = chunk_header_crc(header);
	return NULL;
}

void packer_begin(struct packer *packer, bool in_thread)
{
	packer->has_begun = true;
	packer->has_thread = in_thread && !pthread_create(&packer->thread, NULL, pack, packer);
	if (!packer->has_thread)
		pack(packer);
}

bool packer_has_begun(const struct packer *packer)
{
	return packer->has_begun;
}

int packer_finish(struct packer *packer, struct buffer *out, struct error *err)
{
	if (!packer->has_begun)
		return 0;
	join(packer);
	packer->has_begun = false;
	if (packer->result)
		return error_set(err, "cannot compress a chunk: %s", ZSTD_getErrorName(packer->result));
	buffer_add(out, &packer->chunk.header, sizeof(packer->chunk.header));
	buffer_add(out, packer->packed.data, packer->packed.size);
	return 0;
}
