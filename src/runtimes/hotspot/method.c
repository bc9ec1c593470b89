/* A Method's name, file and lines. */
#include "runtimes/hotspot/jvm.h"

#define HAS_LINE_TABLE 1
#define LINES_SZ_MAX (64 << 10)
#define LONG_LINE_ENTRY 0xff
#define NUMBER_SZ_MAX 5
#define LAST_BYTE_BELOW 192
#define FIRST_WITHOUT_ZERO_BYTES 20
#define CUT_MARK "..."

struct interpreted_method {
	const struct java_method *method;
	u64 seen_ns, unloaded_count;
};

u32 java_take_number(const struct jvm *jvm, struct cursor *stream)
{
	u32 excluded = jvm->layout.version >= FIRST_WITHOUT_ZERO_BYTES, number = 0;

	for (unsigned i = 0; i < NUMBER_SZ_MAX; i++) {
		u8 byte = cursor_u8(stream);

		number += (byte - excluded) << (6 * i);
		if (byte < LAST_BYTE_BELOW)
			break;
	}
	return number;
}

/* False if it is no name. Such a check is all that tells a Symbol from other bytes. */
static bool add_symbol(struct jvm *jvm, struct buffer *out, u64 symbol)
{
	u64 length = symbol ? vm_read(jvm->memory, symbol, jvm->layout.symbol_length) : 0;
	size_t size = MIN(length, WALK_NAME_SZ_MAX);
	char *text = buffer_room(out, size);

	if (!size || !remote_read(jvm->memory, symbol + jvm->layout.symbol_body.at, text, size) ||
	    memchr(text, '\0', size))
		return false;
	out->size += size;
	buffer_add_text(out, size < length ? CUT_MARK : "");
	return true;
}

/* The lowest bit of a pool's entry is a mark. */
static u64 pool_symbol(struct jvm *jvm, u64 pool, u64 index)
{
	return index ? remote_word(jvm->memory, pool + jvm->layout.pool_sz + index * sizeof(u64)) & ~(u64)1
		     : 0;
}

/* Writes "package.Class.method", a NUL, and the file. */
static bool read_names(struct jvm *jvm, u64 const_method, struct buffer *out)
{
	const struct hotspot_layout *layout = &jvm->layout;
	struct remote_memory *memory = jvm->memory;
	u64 pool = vm_read(memory, const_method, layout->const_pool);
	u64 class = vm_read(memory, pool, layout->pool_holder);

	if (!add_symbol(jvm, out, vm_read(memory, class, layout->class_name)))
		return false;
	for (size_t i = 0; i < out->size; i++)
		if (out->data[i] == '/')
			out->data[i] = '.';
	buffer_add_char(out, '.');
	if (!add_symbol(jvm, out, pool_symbol(jvm, pool, vm_read(memory, const_method, layout->const_name))))
		return false;
	buffer_add_char(out, '\0');
	u64 source = layout->pool_source.size ? vm_read(memory, pool, layout->pool_source)
					      : vm_read(memory, class, layout->class_source);

	add_symbol(jvm, out, pool_symbol(jvm, pool, source));
	return true;
}

/* The table follows the bytecodes. */
static struct cursor read_lines(struct jvm *jvm, u64 const_method, const struct java_method *method)
{
	u64 start = method->code + method->code_sz;
	u64 end = const_method + vm_read(jvm->memory, const_method, jvm->layout.const_size) * sizeof(u64);
	size_t size = end > start ? MIN(end - start, LINES_SZ_MAX) : 0;
	bool has_table = vm_read(jvm->memory, const_method, jvm->layout.const_flags) & HAS_LINE_TABLE;
	const char *table = has_table ? remote_copy(jvm->memory, start, size, &jvm->context->arena) : NULL;

	return cursor_over(table, table ? size : 0);
}

const struct java_method *java_method_at(struct jvm *jvm, u64 address)
{
	struct code_context *context = jvm->context;
	u64 const_method = vm_read(jvm->memory, address, jvm->layout.method_const);
	struct buffer names = { 0 };
	struct java_method *method = NULL;

	if (const_method && read_names(jvm, const_method, &names)) {
		u64 code_sz = vm_read(jvm->memory, const_method, jvm->layout.const_code_size);
		u64 key = code_key(JVM_METHOD, const_method, hash_bytes(code_sz, names.data, names.size));

		if (!(method = map_get(&context->cache, key))) {
			const char *name = arena_copy(&context->arena, names.data, names.size);
			const char *source = name + strlen(name) + 1;

			method = arena_alloc(&context->arena, sizeof(*method));
			*method = (struct java_method){ .name = name,
							.source = *source ? source : NULL,
							.code = const_method + jvm->layout.const_method_sz,
							.code_sz = code_sz };
			method->lines = read_lines(jvm, const_method, method);
			map_put(&context->cache, key, method);
		}
	}
	buffer_free(&names);
	return method;
}

/* Entries are steps from the one before, and need not be in order. */
static u32 find_line(const struct jvm *jvm, struct cursor table, u32 wanted)
{
	u32 index = 0, line = 0, best_index = 0, best_line = 0;

	for (u8 byte; (byte = cursor_u8(&table));) {
		index += byte == LONG_LINE_ENTRY ? (u32)unzigzag(java_take_number(jvm, &table)) : byte >> 3U;
		line += byte == LONG_LINE_ENTRY ? (u32)unzigzag(java_take_number(jvm, &table)) : byte & 7U;
		if (cursor_overran(&table))
			return 0;
		if (index == wanted)
			return line;
		if (index < wanted && index >= best_index) {
			best_index = index;
			best_line = line;
		}
	}
	return best_line;
}

struct frame java_frame(const struct jvm *jvm, const struct java_method *method, s64 index)
{
	return (struct frame){ .function = method->name,
			       .source = method->source,
			       .line = find_line(jvm, method->lines, (u32)MAX(index, 0)),
			       .runtime = JVM_FRAME_TYPE };
}

/* A Method and its mirror, the java.lang.Class, are read again only now and then, or after an unloading. */
static const struct java_method *interpreted_method(struct jvm *jvm, u64 address, u64 mirror)
{
	struct code_context *context = jvm->context;
	u64 key = code_key(JVM_METHOD, address, mirror), time_ns = jvm->memory->time_ns;
	struct interpreted_method *known = map_get(&context->cache, key);

	if (known && known->unloaded_count == jvm->unloaded_count &&
	    (time_ns < known->seen_ns + CODE_RECENT_NS || jvm->memory->is_gone))
		return known->method;
	u64 unloaded_count = jvm->unloaded_count;
	const struct java_method *method = java_method_at(jvm, address);

	/* After an unloading, only one that was there before the stack as well is sure to have run. */
	if (!method || time_ns < jvm_last_unloading(jvm))
		return known && known->method == method ? method : NULL;
	if (!known)
		map_put(&context->cache, key, known = arena_alloc(&context->arena, sizeof(*known)));
	*known = (struct interpreted_method){ .method = method,
					      .seen_ns = time_ns,
					      .unloaded_count = unloaded_count };
	return method;
}

struct named_frames java_name_bytecode(struct jvm *jvm, u64 address, u64 mirror, u64 bytecode)
{
	const struct java_method *method = interpreted_method(jvm, address, mirror);
	struct code_context *context = jvm->context;

	/* A native method has no bytecodes. Its frame holds 0, or the place where they would be. */
	if (!method || !jvm_can_name(jvm, 0) ||
	    (bytecode - method->code >= MAX(method->code_sz, 1) && (bytecode || method->code_sz)))
		return (struct named_frames){ 0 };
	u64 key = code_key(JVM_BYTECODE, (uintptr_t)method, bytecode);
	const struct frame *kept = map_get(&context->cache, key);

	if (!kept) {
		struct frame frame = java_frame(jvm, method, bytecode ? (s64)(bytecode - method->code) : 0);

		kept = code_keep_frames(context, &frame, 1).frames;
		map_put(&context->cache, key, (void *)kept);
	}
	return (struct named_frames){ .frames = kept, .count = 1 };
}
