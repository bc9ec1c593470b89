#include "symbols/debug_file.h"

#include <lzma.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "symbols/safe_open.h"

#define DEBUG_DIRECTORY "/usr/lib/debug"
#define UNPACKED_SZ_MAX ((size_t)64 << 20)
#define BLOCK_SZ ((size_t)64 << 10)

struct wanted {
	const char *root;
	const char *build_id; /* if empty, the checksum decides */
	u32 crc;
	const struct image *stripped;
};

static bool has_crc(const struct image *image, u32 wanted)
{
	u8 block[BLOCK_SZ];
	uLong crc = 0;

	if ((u64)image->st.st_size > SECTION_SZ_MAX)
		return false;
	for (size_t at = 0, got;
	     at < (size_t)image->st.st_size && (got = image_read(image, at, block, sizeof(block))); at += got)
		crc = crc32(crc, block, (uInt)got);
	return crc == wanted;
}

static struct image *try_under(const struct wanted *wanted, const char *root, const char *path)
{
	struct image *image = image_new(safe_open(root, path));
	const struct stat *own = &wanted->stripped->st;

	if (image && (image->st.st_ino != own->st_ino || image->st.st_dev != own->st_dev) &&
	    (*wanted->build_id ? !strcmp(image->build_id, wanted->build_id) : has_crc(image, wanted->crc)))
		return image;
	image_free(image);
	return NULL;
}

/* Releases `path`. */
static struct image *try_path(const struct wanted *wanted, char *path)
{
	struct image *image = wanted->root ? try_under(wanted, wanted->root, path) : NULL;

	if (!image)
		image = try_under(wanted, NULL, path);
	free(path);
	return image;
}

static struct image *try_build_id(const struct wanted *wanted)
{
	const char *id = wanted->build_id;

	return *id ? try_path(wanted, memory_format(DEBUG_DIRECTORY "/.build-id/%.2s/%s.debug", id, id + 2))
		   : NULL;
}

/* Takes the text that `link` starts with. */
static const char *take_name(struct cursor *link)
{
	struct cursor name = cursor_take(link, strnlen((const char *)link->at, cursor_left(link)) + 1);

	return cursor_overran(link) ? NULL : (const char *)name.at;
}

struct image *debug_file_find(const struct image *image, const char *root, const char *path)
{
	static const char *const places[] = { "%.*s%s", "%.*s.debug/%s", DEBUG_DIRECTORY "/%.*s%s" };
	struct wanted wanted = { .root = root, .build_id = image->build_id, .stripped = image };
	struct image *found = try_build_id(&wanted);
	struct cursor link = image_section_bytes(image, ".gnu_debuglink");
	const char *name = take_name(&link), *slash = strrchr(path, '/');

	if (!name || strchr(name, '/'))
		return found;
	cursor_take(&link, -(strlen(name) + 1) & 3);
	wanted.crc = cursor_u32(&link);
	for (size_t i = 0; !found && i < COUNT_OF(places); i++)
		found = try_path(&wanted,
				 memory_format(places[i], slash ? (int)(slash + 1 - path) : 0, path, name));
	return found;
}

bool debug_file_shared_id(const struct image *image, char id[BUILD_ID_TEXT_SZ])
{
	struct cursor link = image_section_bytes(image, ".gnu_debugaltlink");

	if (!take_name(&link) || !cursor_left(&link) || cursor_left(&link) > BUILD_ID_SZ_MAX)
		return false;
	for (; cursor_left(&link); id += 2)
		(void)snprintf(id, 3, "%02x", cursor_u8(&link));
	return true;
}

struct image *debug_file_find_shared(const struct image *image, const char *root)
{
	struct cursor link = image_section_bytes(image, ".gnu_debugaltlink");
	const char *name = take_name(&link);
	char id[BUILD_ID_TEXT_SZ] = "";

	if (!name || !debug_file_shared_id(image, id))
		return NULL;
	struct wanted wanted = { .root = root, .build_id = id, .stripped = image };
	struct image *found = try_build_id(&wanted);
	const char *last = strrchr(name, '/');

	/* Fedora's links are relative, and lead to this directory. */
	if (!found)
		found = try_path(&wanted, *name == '/' ? memory_format("%s", name)
						       : memory_format(DEBUG_DIRECTORY "/.dwz/%s",
								       last ? last + 1 : name));
	return found;
}

struct image *debug_file_unpack(const struct image *image)
{
	struct cursor packed = image_section_bytes(image, ".gnu_debugdata");
	lzma_stream stream = { .next_in = packed.at, .avail_in = cursor_left(&packed) };
	struct buffer bytes = { 0 };

	if (!cursor_left(&packed))
		return NULL;
	lzma_ret result = lzma_stream_decoder(&stream, 2 * UNPACKED_SZ_MAX, 0);

	while (result == LZMA_OK && bytes.size < UNPACKED_SZ_MAX) {
		stream.next_out = (u8 *)buffer_room(&bytes, BLOCK_SZ);
		stream.avail_out = BLOCK_SZ;
		result = lzma_code(&stream, LZMA_FINISH);
		bytes.size = stream.total_out;
	}
	struct image *unpacked = result == LZMA_STREAM_END ? image_from_bytes(bytes.data, bytes.size) : NULL;

	lzma_end(&stream);
	buffer_free(&bytes);
	return unpacked;
}
