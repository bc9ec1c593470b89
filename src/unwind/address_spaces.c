#include "unwind/address_spaces.h"

#include <stdlib.h>
#include <unistd.h>

#include "symbols/loaded_code.h"

struct address_spaces {
	struct mapped_files *files;
	struct map by_pid;
};

struct address_spaces *address_spaces_new(const char *root)
{
	struct address_spaces *spaces = NEW(struct address_spaces);

	spaces->files = mapped_files_new(root);
	return spaces;
}

static void free_space(struct address_spaces *spaces, struct address_space *space)
{
	if (!space)
		return;
	for (size_t i = 0; i < space->mappings.count; i++)
		mapped_files_release(spaces->files, space->mappings.items[i].file);
	free(space->mappings.items);
	free(space);
}

void address_spaces_forget(struct address_spaces *spaces, s32 pid)
{
	free_space(spaces, map_remove(&spaces->by_pid, (u32)pid));
}

void address_spaces_forget_all(struct address_spaces *spaces)
{
	const struct map_slot *slot;

	for (size_t at = 0; (slot = map_next(&spaces->by_pid, &at));)
		free_space(spaces, slot->value);
	map_free(&spaces->by_pid, NULL);
}

void address_spaces_free(struct address_spaces *spaces)
{
	if (!spaces)
		return;
	address_spaces_forget_all(spaces);
	mapped_files_free(spaces->files);
	free(spaces);
}

void address_spaces_limit(struct address_spaces *spaces, u64 tables_sz)
{
	mapped_files_limit(spaces->files, tables_sz);
}

bool address_spaces_have_refused(const struct address_spaces *spaces)
{
	return mapped_files_have_refused(spaces->files);
}

void address_spaces_skip_lines(struct address_spaces *spaces)
{
	mapped_files_skip_lines(spaces->files);
}

void address_spaces_trim(struct address_spaces *spaces)
{
	mapped_files_trim(spaces->files);
}

u64 address_spaces_copied_sz(const struct address_spaces *spaces)
{
	return mapped_files_copied_sz(spaces->files);
}

const struct address_space *address_spaces_get(const struct address_spaces *spaces, s32 pid)
{
	static const struct address_space empty;
	const struct address_space *space = map_get(&spaces->by_pid, (u32)pid);

	return space ? space : &empty;
}

static struct mapping share(struct mapping mapping)
{
	if (mapping.file)
		mapping.file->users++;
	return mapping;
}

void address_spaces_fork(struct address_spaces *spaces, s32 parent_pid, s32 child_pid)
{
	const struct address_space *parent = address_spaces_get(spaces, parent_pid);
	struct address_space *child = NEW(struct address_space);

	for (size_t i = 0; i < parent->mappings.count; i++)
		array_push(&child->mappings, share(parent->mappings.items[i]));
	address_spaces_forget(spaces, child_pid);
	map_put(&spaces->by_pid, (u32)child_pid, child);
}

/* The index of the first mapping that ends above `address`. */
static size_t first_above(const struct address_space *space, u64 address)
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

const struct mapping *address_space_find(const struct address_space *space, u64 address)
{
	size_t at = first_above(space, address);

	return at < space->mappings.count && space->mappings.items[at].start <= address
		       ? &space->mappings.items[at]
		       : NULL;
}

/* Replaces those that `added` overlaps by what remains of them, and by itself. */
static void insert(struct address_spaces *spaces, struct address_space *space, struct mapping added)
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
		mapped_files_release(spaces->files, items[i].file);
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

bool address_spaces_holds_copy(const struct address_spaces *spaces, s32 pid, u64 start, u64 size)
{
	const struct mapping *old = address_space_find(address_spaces_get(spaces, pid), start);
	struct binary *binary =
		old && old->file && size <= old->end - start ? mapped_file_binary(old->file) : NULL;

	return binary && loaded_code_is_copy(pid, start, binary_image(binary), mapping_offset(old, start));
}

void address_spaces_map(struct address_spaces *spaces, s32 pid, u64 start, u64 size, u64 offset,
			const struct file_request *request)
{
	struct mapping added = { .start = start, .end = start + size, .offset = offset };
	struct address_space *space = map_get(&spaces->by_pid, (u32)pid);

	if (!path_is_anonymous(request->path))
		added.file = mapped_files_get(spaces->files, request, pid);
	if (added.end <= added.start) {
		mapped_files_release(spaces->files, added.file);
		return;
	}
	if (!space) {
		space = NEW(struct address_space);
		map_put(&spaces->by_pid, (u32)pid, space);
	}
	insert(spaces, space, added);
}
