/*
 * A perf map and a jitdump file. One that was read as it grew must give the names of one that was read whole.
 */
#include "fuzz.h"
#include "symbols/jit_map.h"

#define NAME_SZ_MAX 4096
#define WORDS_TRIED 64

static void compare_at(const struct jit_map *whole, const struct jit_map *grown, u64 address)
{
	const char *name = jit_map_name_at(whole, address), *other = jit_map_name_at(grown, address);

	fuzz_require(name ? other && !strcmp(name, other) && *name && strlen(name) <= NAME_SZ_MAX : !other);
}

/* The addresses are those that the input seems to hold. */
static void compare(const struct jit_map *whole, const struct jit_map *grown, const u8 *data, size_t size)
{
	char *text = fuzz_text(data, size);
	u64 word;

	for (size_t at = 0; at + sizeof(word) <= size; at += 1 + size / WORDS_TRIED) {
		memcpy(&word, data + at, sizeof(word));
		compare_at(whole, grown, word);
	}
	for (const char *line = text; line; line = strchr(line + 1, '\n')) {
		compare_at(whole, grown, strtoull(line, NULL, 16));
		compare_at(whole, grown, strtoull(line, NULL, 16) + 300);
		if (!*line)
			break;
	}
	for (u64 address = 0x1000; address < 0x1400; address += 0x40)
		compare_at(whole, grown, address);
	free(text);
}

static void read_as(enum jit_format format, const u8 *data, size_t size)
{
	struct jit_map *whole = jit_map_new(format), *grown = jit_map_new(format);
	size_t first_sz = size ? data[size - 1] * size / 256 : 0;
	int fd = fuzz_file(data, first_sz);

	jit_map_read(grown, fd);
	fuzz_require(pwrite(fd, data, size, 0) == (ssize_t)size);
	fuzz_require(jit_map_read(grown, fd) == jit_map_read(whole, fd));
	compare(whole, grown, data, size);
	/* A file that has shrunk has been written anew. */
	fuzz_require(!ftruncate(fd, 0));
	jit_map_read(grown, fd);
	fuzz_require(!jit_map_name_at(grown, 0x1000));
	close(fd);
	jit_map_free(whole);
	jit_map_free(grown);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	read_as(JIT_PERF_MAP, data, size);
	read_as(JIT_DUMP, data, size);
	return 0;
}
