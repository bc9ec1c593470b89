#include "syscall/decode/exec.h"

#include "syscall/decode/decode.h"

/* For execveat the kernel's copy is "/dev/fd/N/NAME", or "/dev/fd/N" if the name was empty. */
struct value decode_exec_path(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size)
{
	struct value path = call_string(call, load_number(bytes, size), PATH_SZ_MAX);
	const struct call_item_head *copy =
		path.state == VALUE_SET ? NULL : call_find(call, ITEM_EXEC_PATH, 0);

	if (!copy)
		return path;
	const char *text = (const char *)(copy + 1), *end = text + copy->size;

	for (int slashes = copy->number ? 4 : 0; slashes && text < end;)
		slashes -= *text++ == '/';
	return value_bytes(text, (size_t)(end - text));
}

/* `*whole` says whether every string could be read. */
static struct value decode_strings(struct call *call, u64 address, bool *whole)
{
	const struct call_item_head *count = call_find(call, ITEM_COUNT, address);
	struct value pointers = count ? call_memory(call, address, (size_t)count->number * call->word_sz)
				      : value_unreadable(address);

	*whole = pointers.state == VALUE_SET && !pointers.cut;
	if (pointers.state != VALUE_SET)
		return pointers;
	size_t kept = pointers.size / call->word_sz;
	struct value *strings = call_values(call, kept), all = value_items(strings, kept);

	for (size_t i = 0; i < kept; i++) {
		u64 string = load_number((const u8 *)pointers.bytes + i * call->word_sz, call->word_sz);

		strings[i] = call_string(call, string, ITEM_PIECE_SZ);
		*whole &= strings[i].state == VALUE_SET && !strings[i].cut;
	}
	all.cut = pointers.cut;
	return all;
}

static struct value split_strings(struct call *call, struct value joined)
{
	size_t count = 0;

	for (u32 i = 0; i < joined.size; i++)
		count += !joined.bytes[i];
	struct value *strings = call_values(call, count);

	for (size_t i = 0; i < count; i++) {
		strings[i] = value_text(joined.bytes);
		joined.bytes += strings[i].size + 1;
	}
	return value_items(strings, count);
}

/* An interpreter gets its own words, the script's path in place of argv[0], and then the caller's others. */
static struct value without_interpreter(struct call *call, struct value given, struct value own)
{
	const struct call_item_head *path = call_find(call, ITEM_EXEC_PATH, 0);
	struct value *words = (struct value *)given.items;

	for (u32 i = 1; path && i < given.size; i++) {
		if (words[i].size == path->size && !memcmp(words[i].bytes, path + 1, path->size)) {
			words[i] = own.state == VALUE_SET && own.size ? own.items[0] : value_unreadable(0);
			return value_items(words + i, given.size - i);
		}
	}
	return own;
}

struct value decode_exec_argv(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size)
{
	bool whole;
	struct value own = decode_strings(call, load_number(bytes, size), &whole);
	const struct call_item_head *copy = whole ? NULL : call_find(call, ITEM_EXEC_ARGS, 0);

	if (!copy)
		return own;
	struct value given = split_strings(call, call_join(call, copy, SIZE_MAX));

	return call->record->call.flags & CALL_RAN_SCRIPT ? without_interpreter(call, given, own) : given;
}

/* Its members are the address and the count, or else the variables. */
struct value decode_exec_environment(struct call *call, const struct slot_node *node, const u8 *bytes,
				     size_t size)
{
	u64 address = load_number(bytes, size);
	const struct call_item_head *count = call_find(call, ITEM_COUNT, address);
	struct value *members = arena_new(&call->arena, 3, sizeof(*members));
	bool whole;

	if (call->environment) {
		members[2] = decode_strings(call, address, &whole);
		const struct call_item_head *copy = whole ? NULL : call_find(call, ITEM_EXEC_ENVIRONMENT, 0);

		if (copy)
			members[2] = split_strings(call, call_join(call, copy, SIZE_MAX));
	} else if (count) {
		members[0] = value_uint(address);
		members[1] = value_int(count->number);
	} else {
		return value_unreadable(address);
	}
	return value_items(members, 3);
}
