#include "unwind/address_spaces.h"

#include <stdlib.h>
#include <unistd.h>

struct spaces {
	struct files *files;
	struct map by_pid;
};

struct spaces *spaces_new(const char *root)
{
	struct spaces *spaces = NEW(struct spaces);

	spaces->files = files_new(root);
	return spaces;
}

static void free_space(struct spaces *spaces, struct space *space)
{
	if (!space)
		return;
	for (size_t i = 0; i < space->mappings.count; i++)
		files_release(spaces->files, space->mappings.items[i].file);
	free(space->mappings.items);
	free(space);
}

void spaces_forget(struct spaces *spaces, s32 pid)
{
	free_space(spaces, map_remove(&spaces->by_pid, (u32)pid));
}

void spaces_forget_all(struct spaces *spaces)
{
	const struct map_slot *slot;

	for (size_t at = 0; (slot = map_next(&spaces->by_pid, &at));)
		free_space(spaces, slot->value);
	map_free(&spaces->by_pid, NULL);
}

void spaces_free(struct spaces *spaces)
{
	if (!spaces)
		return;
	spaces_forget_all(spaces);
	files_free(spaces->files);
	free(spaces);
}

void spaces_skip_lines(struct spaces *spaces)
{
	files_skip_lines(spaces->files);
}

void spaces_trim(struct spaces *spaces)
{
	files_trim(spaces->files);
}

u64 spaces_copied_sz(const struct spaces *spaces)
{
	return files_copied_sz(spaces->files);
}

const struct space *spaces_get(const struct spaces *spaces, s32 pid)
{
	static const struct space empty;
	const struct space *space = map_get(&spaces->by_pid, (u32)pid);

	return space ? space : &empty;
}

static struct mapping share(struct mapping mapping)
{
	if (mapping.file)
		mapping.file->users++;
	return mapping;
}

void spaces_fork(struct spaces *spaces, s32 parent_pid, s32 child_pid)
{
	const struct space *parent = spaces_get(spaces, parent_pid);
	struct space *child = NEW(struct space);

	for (size_t i = 0; i < parent->mappings.count; i++)
		array_push(&child->mappings, share(parent->mappings.items[i]));
	spaces_forget(spaces, child_pid);
	map_put(&spaces->by_pid, (u32)child_pid, child);
}

/* The index of the first mapping that ends above `address`. */
static size_t first_above(const struct space *space, u64 address)
{
	size_t low = 0, high = space->mappings.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (space->mappings.items[middle].end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct mapping *space_find(const struct space *space, u64 address)
{
	size_t at = first_above(space, address);

	return at < space->mappings.count && space->mappings.items[at].start <= address
		       ? &space->mappings.items[at]
		       : NULL;
}

/* Replaces those that `added` overlaps by what remains of them, and by itself. */
static void insert(struct spaces *spaces, struct space *space, struct mapping added)
{
	size_t first = first_above(space, added.start), after = first, count = 0,
	       old_count = space->mappings.count;
	struct mapping pieces[3], *items = space->mappings.items;

	while (after < old_count && items[after].start < added.end)
		after++;
	if (after > first && items[first].start < added.start) {
		pieces[count] = share(items[first]);
		pieces[count++].end = added.start;
	}
	pieces[count++] = added;
	if (after > first && items[after - 1].end > added.end) {
		pieces[count] = share(items[after - 1]);
		pieces[count].offset = mapping_offset(&items[after - 1], added.end);
		pieces[count++].start = added.end;
	}
	for (size_t i = first; i < after; i++)
		files_release(spaces->files, items[i].file);
	for (size_t i = 0; i < count; i++)
		array_push(&space->mappings, added);
	items = space->mappings.items;
	memmove(items + first + count, items + after, (old_count - after) * sizeof(*items));
	memcpy(items + first, pieces, count * sizeof(*items));
	space->mappings.count = old_count + count - (after - first);
}

bool path_is_anonymous(const char *path)
{
	return !*path || (*path == '[' && strcmp(path, "[vdso]") != 0) || !strcmp(path, "//anon") ||
	       !strcmp(path, "/dev/zero (deleted)") || !strcmp(path, "/anon_hugepage (deleted)");
}

void spaces_map(struct spaces *spaces, s32 pid, u64 start, u64 size, u64 offset,
		const struct file_request *request)
{
	struct mapping added = { start, start + size, offset };
	struct space *space = map_get(&spaces->by_pid, (u32)pid);

	if (!path_is_anonymous(request->path))
		added.file = files_get(spaces->files, request, pid);
	if (added.end <= added.start) {
		files_release(spaces->files, added.file);
		return;
	}
	if (!space) {
		space = NEW(struct space);
		map_put(&spaces->by_pid, (u32)pid, space);
	}
	insert(spaces, space, added);
}
