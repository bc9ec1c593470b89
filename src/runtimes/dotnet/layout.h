/* Where a .NET runtime keeps what is read of it, by the data contracts that it publishes for debuggers. */
#pragma once

#include "runtimes/common/remote_memory.h"

/* Each member is an offset in the structure that its first word names, or a size. */
struct dotnet_layout {
	u64 range_map; /* an address */
	u64 fragment_next, fragment_begin, fragment_end, fragment_range;
	u64 range_begin, range_flags, range_heap, range_module;
	u64 heap_base, heap_map;
	u64 header_method, header_function_count, header_functions;
	u64 module_assembly, assembly_image, image_layout, layout_base, module_native;
	u64 native_composite, native_functions, native_function_count, native_methods;
	u64 hash_buckets;
	u64 method_chunk_index, method_flags, method_token, dynamic_name;
	u64 chunk_sz, chunk_table, chunk_token;
	u64 table_module;
	u64 token_bits, method_alignment, last_stub_kind;
};

/* `descriptor` is the address of DotNetRuntimeContractDescriptor. False if it lacks what is needed. */
bool dotnet_layout_read(struct dotnet_layout *layout, struct remote_memory *memory, u64 descriptor);
/* For 8 and 9, which publish no such contracts. `table` is the address of g_dacTable. False for another. */
bool dotnet_layout_of_version(struct dotnet_layout *layout, struct remote_memory *memory, u32 major,
			      u64 table);
