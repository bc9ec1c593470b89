#include "symbols/jit_map.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/map.h"

#define CHUNK_SZ 65536
#define NAME_SZ_MAX 4096
#define TABLE_SZ_MAX ((size_t)64 << 20)
/* How much may be read at a time. Most of a jitdump file is code, which is passed over. */
#define MAP_READ_SZ_MAX ((u64)64 << 20)
#define DUMP_READ_SZ_MAX ((u64)512 << 20)
/* Code is filed by its size, at levels whose buckets span 256 bytes, 4 KB and so on up to 4 GB. */
#define LEVEL_COUNT 7
#define LEVEL_SHIFT(level) (8 + 4 * (level))
#define SEARCH_STEPS_MAX 1024

#define DUMP_MAGIC 0x4a695444
#define DUMP_RECORD_HEAD_SZ 16
#define DUMP_CODE_LOAD 0
#define DUMP_CODE_MOVE 1

struct jit_code {
	const struct jit_code *older; /* in its bucket */
	const char *name;
	u64 start;
	u32 size, number;
};

struct jit_map {
	enum jit_format format;
	struct map buckets;
	struct arena arena;
	u32 code_count;
	struct stat st; /* at the last read */
	u64 read_sz, print;
	bool in_long_line, damaged, gave_up;
};

struct jit_map *jit_map_new(enum jit_format format)
{
	struct jit_map *map = NEW(struct jit_map);

	map->format = format;
	return map;
}

static void forget(struct jit_map *map)
{
	map_free(&map->buckets, NULL);
	arena_free(&map->arena);
}

void jit_map_free(struct jit_map *map)
{
	if (map)
		forget(map);
	free(map);
}

static u64 bucket_of(u64 address, unsigned level)
{
	return (address >> LEVEL_SHIFT(level) << 3) | level;
}

/* `name` is in the arena, or NULL where the code has gone. */
static void add_code(struct jit_map *map, u64 start, u64 size, const char *name)
{
	unsigned level = 0;

	if (!size || size > UINT32_MAX || start + size < start)
		return;
	while (size >> LEVEL_SHIFT(level))
		level++;
	map->code_count++;
	for (u64 key = bucket_of(start, level); key <= bucket_of(start + size - 1, level); key += 1 << 3) {
		struct jit_code *code = arena_alloc(&map->arena, sizeof(*code));

		*code = (struct jit_code){
			.older = map_get(&map->buckets, key),
			.name = name,
			.start = start,
			.size = (u32)size,
			.number = map->code_count,
		};
		map_put(&map->buckets, key, code);
	}
}

const char *jit_map_name_at(const struct jit_map *map, u64 address)
{
	const struct jit_code *best = NULL;

	for (unsigned level = 0; level < LEVEL_COUNT; level++) {
		const struct jit_code *code = map_get(&map->buckets, bucket_of(address, level));

		for (unsigned steps = 0; code && address - code->start >= code->size; code = code->older)
			if (++steps == SEARCH_STEPS_MAX)
				return NULL;
		if (code && (!best || code->number > best->number))
			best = code;
	}
	return best ? best->name : NULL;
}

static void add_named(struct jit_map *map, u64 start, u64 size, const u8 *name, size_t name_sz)
{
	char *copy = arena_copy(&map->arena, name, MIN(name_sz, NAME_SZ_MAX));

	if (name_sz > NAME_SZ_MAX)
		memset(copy + NAME_SZ_MAX - 3, '.', 3);
	add_code(map, start, size, *copy ? copy : NULL);
}

/* With or without 0x, and followed by spaces. */
static u64 take_hex(struct cursor *line)
{
	u64 number = 0;
	unsigned count = 0;

	if (cursor_left(line) > 2 && !memcmp(line->at, "0x", 2))
		cursor_take(line, 2);
	for (u8 byte; (byte = cursor_u8(line)) != ' '; count++) {
		unsigned digit = byte - (unsigned)'0', letter = (byte | 0x20U) - 'a';

		if (count == 16 || (digit > 9 && letter > 5)) {
			cursor_fail(line);
			return 0;
		}
		number = (number << 4) | (digit > 9 ? letter + 10 : digit);
	}
	while (cursor_left(line) && *line->at == ' ')
		cursor_u8(line);
	if (!count)
		cursor_fail(line);
	return number;
}

/* These return how many bytes of the file they are done with: none if they must wait for more. */

/* START SIZE NAME */
static u64 take_line(struct jit_map *map, struct cursor rest)
{
	const u8 *end = memchr(rest.at, '\n', cursor_left(&rest));
	size_t size = end ? (size_t)(end - rest.at) : cursor_left(&rest);

	if (!end && size < CHUNK_SZ)
		return 0;
	struct cursor line = cursor_take(&rest, size - (size && rest.at[size - 1] == '\r'));
	u64 start = take_hex(&line), code_sz = take_hex(&line);

	if (!cursor_overran(&line) && !map->in_long_line)
		add_named(map, start, code_sz, line.at, cursor_left(&line));
	map->in_long_line = !end;
	return size + !!end;
}

static u64 take_record(struct jit_map *map, struct cursor rest)
{
	size_t available = cursor_left(&rest);
	u32 kind = cursor_u32(&rest), size = cursor_u32(&rest), head_sz = cursor_u32(&rest);

	if (cursor_overran(&rest))
		return 0;
	if (!map->read_sz)
		size = kind == DUMP_MAGIC ? head_sz : 0;
	map->damaged = size < DUMP_RECORD_HEAD_SZ;
	if (map->damaged || available < MIN(size, CHUNK_SZ))
		return 0;
	struct cursor body = cursor_take(&rest, MIN(size, CHUNK_SZ) - 3 * sizeof(u32));

	cursor_take(&body, 20); /* the rest of the time; the pid, tid and virtual address */
	u64 start = cursor_u64(&body), second = cursor_u64(&body), third = cursor_u64(&body);

	if (kind == DUMP_CODE_LOAD && !cursor_overran(&body)) {
		add_named(map, start, second, body.at, strnlen((const char *)body.at, cursor_left(&body)));
	} else if (kind == DUMP_CODE_MOVE && !cursor_overran(&body)) {
		const char *name = jit_map_name_at(map, start);

		add_code(map, start, third, NULL);
		add_code(map, second, third, name);
	}
	return size;
}

/* Of the first and the last bytes that have been read. */
static u64 take_print(const struct jit_map *map, int fd)
{
	u64 end = MIN(map->read_sz, (u64)map->st.st_size), print = 0;
	char bytes[1024];
	size_t size = MIN(end, sizeof(bytes));

	for (int last = 0; last < 2; last++)
		if (pread(fd, bytes, size, last ? (off_t)(end - size) : 0) == (ssize_t)size)
			print = hash_bytes(print, bytes, size);
	return print;
}

/* Past the limits, older names are dropped: newer ones may have replaced them, and not the reverse. */
static void read_on(struct jit_map *map, int fd, u64 file_sz)
{
	u8 bytes[CHUNK_SZ];

	for (u64 before = ~map->read_sz; map->read_sz != before && map->read_sz < file_sz && !map->damaged;) {
		ssize_t got = pread(fd, bytes, sizeof(bytes), (off_t)(before = map->read_sz));
		struct cursor rest = cursor_over(bytes, (size_t)MAX(got, 0));

		if (map->arena.total_sz + map->buckets.capacity * sizeof(struct map_slot) > TABLE_SZ_MAX) {
			forget(map);
			map->gave_up = true;
		}
		for (u64 size = 1; size && cursor_left(&rest); cursor_take(&rest, size)) {
			size = map->format == JIT_DUMP ? take_record(map, rest) : take_line(map, rest);
			map->read_sz += size;
		}
	}
}

bool jit_map_read(struct jit_map *map, int fd)
{
	struct stat now;

	if (fstat(fd, &now))
		return false;
	bool same_file = now.st_ino == map->st.st_ino;
	u64 size = (u64)now.st_size;

	if (same_file && now.st_size == map->st.st_size &&
	    !memcmp(&now.st_mtim, &map->st.st_mtim, sizeof(now.st_mtim)))
		return !map->gave_up;
	if (!same_file || now.st_size <= map->st.st_size || take_print(map, fd) != map->print) {
		forget(map);
		*map = (struct jit_map){ .format = map->format };
	}
	map->st = now;
	if (size > map->read_sz + (map->format == JIT_DUMP ? DUMP_READ_SZ_MAX : MAP_READ_SZ_MAX)) {
		forget(map);
		map->gave_up = map->in_long_line = true;
		map->damaged = map->format == JIT_DUMP;
		map->read_sz = size - MAP_READ_SZ_MAX;
	}
	read_on(map, fd, size);
	if (map->damaged) {
		forget(map);
		map->gave_up = true;
	}
	map->print = take_print(map, fd);
	return !map->gave_up;
}
