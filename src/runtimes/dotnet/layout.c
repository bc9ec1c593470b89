/* The descriptor is JSON with no spaces, in which each type is an object that holds no other. */
#include "runtimes/dotnet/layout.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "DNCCDAC"
#define TEXT_SZ_MAX (256 << 10)
/* The version of the contract ExecutionManager that is followed here. */
#define EXECUTION_VERSION 2

struct descriptor {
	char magic[8];
	u32 flags, text_sz;
	u64 text;
	u32 pointer_count, padding;
	u64 pointers;
};

#define ROW(member, group, key) \
	{ \
		offsetof(struct dotnet_layout, member), group, key \
	}

static const struct {
	size_t member;
	const char *group, *key;
} rows[] = {
	ROW(range_map, "globals", "ExecutionManagerCodeRangeMapAddress"),
	ROW(token_bits, "globals", "MethodDescTokenRemainderBitCount"),
	ROW(method_alignment, "globals", "MethodDescAlignment"),
	ROW(last_stub_kind, "globals", "StubCodeBlockLast"),
	ROW(fragment_next, "RangeSectionFragment", "Next"),
	ROW(fragment_begin, "RangeSectionFragment", "RangeBegin"),
	ROW(fragment_end, "RangeSectionFragment", "RangeEndOpen"),
	ROW(fragment_range, "RangeSectionFragment", "RangeSection"),
	ROW(range_begin, "RangeSection", "RangeBegin"),
	ROW(range_flags, "RangeSection", "Flags"),
	ROW(range_heap, "RangeSection", "HeapList"),
	ROW(range_module, "RangeSection", "R2RModule"),
	ROW(heap_base, "CodeHeapListNode", "MapBase"),
	ROW(heap_map, "CodeHeapListNode", "HeaderMap"),
	ROW(header_method, "RealCodeHeader", "MethodDesc"),
	ROW(header_function_count, "RealCodeHeader", "NumUnwindInfos"),
	ROW(header_functions, "RealCodeHeader", "UnwindInfos"),
	ROW(module_assembly, "Module", "PEAssembly"),
	ROW(assembly_image, "PEAssembly", "PEImage"),
	ROW(image_layout, "PEImage", "LoadedImageLayout"),
	ROW(layout_base, "PEImageLayout", "Base"),
	ROW(module_native, "Module", "ReadyToRunInfo"),
	ROW(native_composite, "ReadyToRunInfo", "CompositeInfo"),
	ROW(native_functions, "ReadyToRunInfo", "RuntimeFunctions"),
	ROW(native_function_count, "ReadyToRunInfo", "NumRuntimeFunctions"),
	ROW(native_methods, "ReadyToRunInfo", "EntryPointToMethodDescMap"),
	ROW(hash_buckets, "HashMap", "Buckets"),
	ROW(method_chunk_index, "MethodDesc", "ChunkIndex"),
	ROW(method_flags, "MethodDesc", "Flags"),
	ROW(method_token, "MethodDesc", "Flags3AndTokenRemainder"),
	ROW(dynamic_name, "DynamicMethodDesc", "MethodName"),
	ROW(chunk_sz, "MethodDescChunk", "!"),
	ROW(chunk_table, "MethodDescChunk", "MethodTable"),
	ROW(chunk_token, "MethodDescChunk", "FlagsAndTokenRange"),
	ROW(table_module, "MethodTable", "Module"),
};

/* A value is a number, or a list that starts with one, which may be in quotes or a list of its own. */
static bool find_number(const char *text, const char *group, const char *key, u64 *number)
{
	char pattern[80], *end;

	(void)snprintf(pattern, sizeof(pattern), "\"%s\":{", group);
	const char *start = strstr(text, pattern);

	if (!start)
		return false;
	size_t size = (size_t)snprintf(pattern, sizeof(pattern), "\"%s\":", key);
	const char *value = memmem(start, strcspn(start, "}"), pattern, size);

	if (!value)
		return false;
	value += size + strspn(value + size, "[\"");
	*number = strtoull(value, &end, 0);
	return end != value;
}

static bool read_rows(struct dotnet_layout *layout, const char *text)
{
	u64 version;

	for (size_t i = 0; i < COUNT_OF(rows); i++)
		if (!find_number(text, rows[i].group, rows[i].key, (u64 *)((char *)layout + rows[i].member)))
			return false;
	return find_number(text, "contracts", "ExecutionManager", &version) && version == EXECUTION_VERSION;
}

bool dotnet_layout_read(struct dotnet_layout *layout, struct remote_memory *memory, u64 address)
{
	struct descriptor descriptor;
	struct arena arena = { 0 };

	if (!remote_read(memory, address, &descriptor, sizeof(descriptor)) ||
	    memcmp(descriptor.magic, MAGIC, sizeof(MAGIC)) != 0 || descriptor.text_sz > TEXT_SZ_MAX)
		return false;
	const char *text = remote_copy(memory, descriptor.text, descriptor.text_sz, &arena);
	bool is_whole = text && read_rows(layout, text) && layout->range_map < descriptor.pointer_count &&
			layout->token_bits < 16;

	arena_free(&arena);
	/* For an address, the text has an index. */
	layout->range_map = remote_word(memory, descriptor.pointers + layout->range_map * sizeof(u64));
	return is_whole;
}

/* These were found in running processes of 8.0.15 and 9.0.4. The table's first entry is the map of ranges. */
bool dotnet_layout_of_version(struct dotnet_layout *layout, struct remote_memory *memory, u32 major,
			      u64 table)
{
	*layout = (struct dotnet_layout){
		.range_map = remote_word(memory, table),
		.fragment_next = 0,
		.fragment_begin = 8,
		.fragment_end = 16,
		.fragment_range = 24,
		.range_begin = 0,
		.range_flags = 16,
		.range_module = 32,
		.range_heap = 40,
		.heap_base = 32,
		.heap_map = 40,
		.header_method = 24,
		.header_function_count = 32,
		.header_functions = 36,
		.module_assembly = major == 8 ? 272 : 280,
		.assembly_image = 8,
		.image_layout = 120,
		.layout_base = 8,
		.module_native = major == 8 ? 1152 : 984,
		.native_composite = 40,
		.native_functions = 80,
		.native_function_count = 88,
		.native_methods = 432,
		.hash_buckets = 16,
		.method_token = 0,
		.method_chunk_index = 2,
		.method_flags = 6,
		.dynamic_name = major == 8 ? 24 : 32,
		.chunk_sz = 24,
		.chunk_table = 0,
		.chunk_token = 18,
		.table_module = 24,
		.token_bits = 12,
		.method_alignment = 8,
		.last_stub_kind = 15,
	};
	return (major == 8 || major == 9) && layout->range_map;
}
