#include "syscall/decode/call.h"

#include <fcntl.h>

#define FOR_EACH_ITEM(call, entry) \
	for (size_t left_ = (call)->items.count; left_-- && ((entry) = next_item(call));)

static const struct call_item *next_item(struct call *call)
{
	if (call->next_item >= call->items.count)
		call->next_item = 0;
	return &call->items.items[call->next_item++];
}

/* The same address may have been copied twice, at two lengths, or in part and then whole. */
static const struct call_item_head *find_sized(struct call *call, enum item_kind kind, u64 key, size_t size)
{
	const struct call_item_head *best = NULL;
	const struct call_item *entry;

	FOR_EACH_ITEM(call, entry)
	{
		const struct call_item_head *item = entry->item;

		if (item->kind != kind || item->key != key || item->at_exit != call->at_exit)
			continue;
		if (kind == ITEM_STRING ? item->number : item->size >= MIN(size, ITEM_PIECE_SZ))
			return item;
		if (!best || item->size > best->size)
			best = item;
	}
	return best;
}

const struct call_item_head *call_find(struct call *call, enum item_kind kind, u64 key)
{
	for (size_t i = 0; kind >= ITEM_IP && i < call->items.count; i++)
		if (call->items.items[i].item->kind == kind)
			return call->items.items[i].item;
	return find_sized(call, kind, key, 0);
}

static const struct call_item_head *next_piece(struct call *call, const struct call_item_head *piece)
{
	if (piece->size != ITEM_PIECE_SZ || piece->number)
		return NULL;
	return find_sized(call, piece->kind, piece->key + ITEM_PIECE_SZ, 0);
}

struct value call_join(struct call *call, const struct call_item_head *first, size_t size)
{
	struct value joined = value_bytes(first + 1, MIN(first->size, size));
	const struct call_item_head *last = first, *piece;

	if (first->size == ITEM_PIECE_SZ && size > ITEM_PIECE_SZ) {
		struct buffer all = { 0 };

		for (piece = first; piece && all.size < size; piece = next_piece(call, piece)) {
			buffer_add(&all, piece + 1, MIN(piece->size, size - all.size));
			last = piece;
		}
		joined = value_bytes(arena_copy(&call->arena, all.data, all.size), all.size);
		buffer_free(&all);
	}
	joined.cut = first->kind == ITEM_STRING ? !last->number : joined.size < size;
	return joined;
}

static struct value peek(struct call *call, u64 address, size_t size)
{
	char *bytes = arena_alloc(&call->arena, size);
	struct value got = value_bytes(bytes, call->remote->memory(call->tid, address, bytes, size));

	got.cut = got.size < size;
	return got.size ? got : value_unreadable(address);
}

struct value call_memory(struct call *call, u64 address, size_t size)
{
	if (!size)
		return value_bytes("", 0);
	const struct call_item_head *item = find_sized(call, ITEM_MEMORY, address, size);

	if (item)
		return call_join(call, item, size);
	return call->remote ? peek(call, address, size) : value_unreadable(address);
}

static struct value find_string(struct call *call, u64 address)
{
	const struct call_item_head *item = find_sized(call, ITEM_STRING, address, 0);

	if (item)
		return call_join(call, item, SIZE_MAX);
	if (!call->remote)
		return value_unreadable(address);
	struct value text = peek(call, address, PATH_SZ_MAX);

	if (text.state == VALUE_SET) {
		text.cut = !memchr(text.bytes, '\0', text.size);
		text.size = (u32)strnlen(text.bytes, text.size);
	}
	return text;
}

struct value call_string(struct call *call, u64 address, size_t least_sz)
{
	struct value text = find_string(call, address);

	return text.state == VALUE_SET && text.cut && text.size < least_sz ? value_unreadable(address) : text;
}

struct value call_array_faulted(struct call *call, struct value array, u64 address)
{
	struct value *items = call_values(call, array.size + 1);

	for (u32 i = 0; i < array.size; i++)
		items[i] = array.items[i];
	items[array.size] = value_unreadable(address);
	array = value_items(items, array.size + 1);
	array.cut = true;
	return array;
}

/* The results of poll and select name the descriptors that they were given, so entry serves for exit. */
static const struct call_item *find_fd(struct call *call, int fd)
{
	const struct call_item *entry, *at_entry = NULL;

	FOR_EACH_ITEM(call, entry)
	{
		const struct call_item_head *item = entry->item;

		if ((item->kind != ITEM_FILE && item->kind != ITEM_NO_FILE) || item->number != fd)
			continue;
		if (item->at_exit == call->at_exit)
			return entry;
		if (!item->at_exit)
			at_entry = entry;
	}
	return at_entry;
}

const struct open_file *call_file(struct call *call, int fd)
{
	const struct call_item *entry = find_fd(call, fd);

	return entry ? entry->file : NULL;
}

static struct value read_remote_path(struct call *call, int fd)
{
	char *path = arena_alloc(&call->arena, PATH_SZ_MAX);
	size_t size = call->remote->path(call->tid, fd, path, PATH_SZ_MAX);

	return size ? value_bytes(path, size) : value_unreadable(0);
}

struct value call_fd(struct call *call, int fd, bool may_be_cwd)
{
	bool has_name = fd >= 0 || (fd == AT_FDCWD && may_be_cwd);
	const struct call_item *entry = has_name ? find_fd(call, fd) : NULL;

	if (entry && entry->file && entry->file->members[FD_NUMBER].i == fd)
		return value_items(entry->file->members, FD_MEMBER_COUNT);
	struct value *members = call_values(call, FD_MEMBER_COUNT);

	if (entry && entry->file) {
		memcpy(members, entry->file->members, sizeof(entry->file->members));
	} else {
		memset(members, 0, FD_MEMBER_COUNT * sizeof(*members));
		if (has_name && (!entry || entry->item->kind == ITEM_FILE))
			members[FD_PATH] = call->remote ? read_remote_path(call, fd) : value_unreadable(0);
	}
	members[FD_NUMBER] = value_int(fd);
	return value_items(members, FD_MEMBER_COUNT);
}
