#include "runtimes/hotspot/layout.h"

#include <stddef.h>

#include "base/map.h"
#include "symbols/exports.h"

#define ENTRIES_MAX 8192
#define NAME_SZ_MAX 128
#define OLDEST_VERSION 11

#define EXPORT(member, name) \
	{ \
		offsetof(struct hotspot_exports, member), "gHotSpotVM" name \
	}
#define NEEDED(member, class, name) \
	{ \
		offsetof(struct hotspot_layout, member), class, name, true \
	}
#define OPTIONAL(member, class, name) \
	{ \
		offsetof(struct hotspot_layout, member), class, name, false \
	}

static const struct {
	size_t member;
	const char *name;
} export_rows[] = {
	EXPORT(fields, "Structs"),
	EXPORT(field_stride, "StructEntryArrayStride"),
	EXPORT(field_class, "StructEntryTypeNameOffset"),
	EXPORT(field_name, "StructEntryFieldNameOffset"),
	EXPORT(field_type, "StructEntryTypeStringOffset"),
	EXPORT(field_is_static, "StructEntryIsStaticOffset"),
	EXPORT(field_offset, "StructEntryOffsetOffset"),
	EXPORT(field_address, "StructEntryAddressOffset"),
	EXPORT(types, "Types"),
	EXPORT(type_stride, "TypeEntryArrayStride"),
	EXPORT(type_name, "TypeEntryTypeNameOffset"),
	EXPORT(type_size, "TypeEntrySizeOffset"),
};

/* A member has several rows where versions name it differently. */
static const struct field_row {
	size_t member;
	const char *class, *name;
	bool is_needed;
} field_rows[] = {
	NEEDED(major_version, "Abstract_VM_Version", "_vm_major_version"),
	OPTIONAL(counters, "PerfMemory", "_start"),
	NEEDED(heaps, "CodeCache", "_heaps"),
	NEEDED(array_length, "GrowableArrayBase", "_len"),
	NEEDED(array_length, "GenericGrowableArray", "_len"),
	NEEDED(array_data, "GrowableArray<int>", "_data"),
	NEEDED(heap_memory, "CodeHeap", "_memory"),
	NEEDED(heap_segment_map, "CodeHeap", "_segmap"),
	NEEDED(heap_segment_shift, "CodeHeap", "_log2_segment_size"),
	NEEDED(space_low, "VirtualSpace", "_low"),
	NEEDED(space_high, "VirtualSpace", "_high"),
	NEEDED(block_used, "HeapBlock::Header", "_used"),
	NEEDED(blob_name, "CodeBlob", "_name"),
	NEEDED(blob_size, "CodeBlob", "_size"),
	NEEDED(blob_frame_complete, "CodeBlob", "_frame_complete_offset"),
	NEEDED(blob_frame_size, "CodeBlob", "_frame_size"),
	NEEDED(blob_data_offset, "CodeBlob", "_data_offset"),
	OPTIONAL(blob_code, "CodeBlob", "_code_begin"),
	OPTIONAL(blob_code_offset, "CodeBlob", "_code_offset"),
	OPTIONAL(blob_mutable_data, "CodeBlob", "_mutable_data"),
	OPTIONAL(blob_relocation_size, "CodeBlob", "_relocation_size"),
	NEEDED(code_method, "CompiledMethod", "_method"),
	NEEDED(code_method, "nmethod", "_method"),
	NEEDED(code_compile_id, "nmethod", "_compile_id"),
	NEEDED(code_original_pc, "nmethod", "_orig_pc_offset"),
	NEEDED(code_pcs_offset, "nmethod", "_scopes_pcs_offset"),
	OPTIONAL(code_metadata_offset, "nmethod", "_metadata_offset"),
	OPTIONAL(code_dependencies_offset, "nmethod", "_dependencies_offset"),
	OPTIONAL(code_deopt, "CompiledMethod", "_deopt_handler_begin"),
	OPTIONAL(code_deopt_mh, "CompiledMethod", "_deopt_mh_handler_begin"),
	OPTIONAL(code_scopes, "CompiledMethod", "_scopes_data_begin"),
	OPTIONAL(code_deopt_offset, "nmethod", "_deopt_handler_offset"),
	OPTIONAL(code_deopt_mh_offset, "nmethod", "_deopt_mh_handler_offset"),
	OPTIONAL(code_scopes_offset, "nmethod", "_scopes_data_offset"),
	OPTIONAL(code_immutable_data, "nmethod", "_immutable_data"),
	NEEDED(desc_pc, "PcDesc", "_pc_offset"),
	NEEDED(desc_scope, "PcDesc", "_scope_decode_offset"),
	NEEDED(method_const, "Method", "_constMethod"),
	NEEDED(const_pool, "ConstMethod", "_constants"),
	NEEDED(const_flags, "ConstMethod", "_flags"),
	NEEDED(const_flags, "ConstMethod", "_flags._flags"),
	NEEDED(const_size, "ConstMethod", "_constMethod_size"),
	NEEDED(const_code_size, "ConstMethod", "_code_size"),
	NEEDED(const_name, "ConstMethod", "_name_index"),
	NEEDED(pool_holder, "ConstantPool", "_pool_holder"),
	OPTIONAL(pool_source, "ConstantPool", "_source_file_name_index"),
	OPTIONAL(class_source, "InstanceKlass", "_source_file_name_index"),
	NEEDED(class_name, "Klass", "_name"),
	NEEDED(symbol_length, "Symbol", "_length"),
	NEEDED(symbol_body, "Symbol", "_body"),
};

bool hotspot_exports_find(struct hotspot_exports *exports, const struct image *image, u64 bias)
{
	for (size_t i = 0; i < COUNT_OF(export_rows); i++) {
		GElf_Sym symbol;

		if (!export_find(image, export_rows[i].name, &symbol))
			return false;
		*(u64 *)((char *)exports + export_rows[i].member) = symbol.st_value + bias;
	}
	return true;
}

/* `column` is the variable that holds a member's offset in an entry. */
static u64 read_column(struct remote_memory *memory, u64 entry, u64 column)
{
	return remote_word(memory, entry + remote_word(memory, column));
}

static bool read_name(struct remote_memory *memory, u64 entry, u64 column, char name[NAME_SZ_MAX])
{
	u64 address = read_column(memory, entry, column);

	remote_string(memory, address, name, NAME_SZ_MAX);
	return address;
}

static void read_sizes(struct map *sizes, const struct hotspot_exports *exports, struct remote_memory *memory)
{
	u64 entry = remote_word(memory, exports->types), stride = remote_word(memory, exports->type_stride);
	char name[NAME_SZ_MAX];

	for (int i = 0; i < ENTRIES_MAX && read_name(memory, entry, exports->type_name, name);
	     i++, entry += stride) {
		u64 size = read_column(memory, entry, exports->type_size);

		if (size)
			map_put_number(sizes, hash_text(0, name), size);
	}
}

static u64 size_of(const struct map *sizes, const char *type)
{
	return map_get_number(sizes, hash_text(0, type));
}

static struct vm_field *field_for(struct hotspot_layout *layout, const struct field_row *row)
{
	return (struct vm_field *)((char *)layout + row->member);
}

static struct vm_field read_field(const struct hotspot_exports *exports, struct remote_memory *memory,
				  const struct map *sizes, u64 entry)
{
	bool is_static = (u32)read_column(memory, entry, exports->field_is_static);
	char type[NAME_SZ_MAX];

	read_name(memory, entry, exports->field_type, type);
	/* Pointers have no row among the types. */
	u64 size = size_of(sizes, type);

	return (struct vm_field){
		.at = read_column(memory, entry, is_static ? exports->field_address : exports->field_offset),
		.size = size && size < sizeof(u64) ? (u32)size : sizeof(u64),
	};
}

static void read_fields(struct hotspot_layout *layout, const struct hotspot_exports *exports,
			struct remote_memory *memory, const struct map *sizes)
{
	u64 entry = remote_word(memory, exports->fields), stride = remote_word(memory, exports->field_stride);
	char class[NAME_SZ_MAX], name[NAME_SZ_MAX];

	for (int i = 0; i < ENTRIES_MAX && read_name(memory, entry, exports->field_class, class);
	     i++, entry += stride) {
		read_name(memory, entry, exports->field_name, name);
		for (const struct field_row *row = field_rows; row < field_rows + COUNT_OF(field_rows); row++)
			if (!strcmp(row->name, name) && !strcmp(row->class, class))
				*field_for(layout, row) = read_field(exports, memory, sizes, entry);
	}
}

bool hotspot_layout_read(struct hotspot_layout *layout, const struct hotspot_exports *exports,
			 struct remote_memory *memory)
{
	struct map sizes = { 0 };

	read_sizes(&sizes, exports, memory);
	read_fields(layout, exports, memory, &sizes);
	layout->heap_block_sz = size_of(&sizes, "HeapBlock");
	layout->const_method_sz = size_of(&sizes, "ConstMethod");
	layout->pool_sz = size_of(&sizes, "ConstantPool");
	layout->pc_desc_sz = size_of(&sizes, "PcDesc");
	map_free(&sizes, NULL);
	for (const struct field_row *row = field_rows; row < field_rows + COUNT_OF(field_rows); row++)
		if (row->is_needed && !field_for(layout, row)->size)
			return false;
	layout->version = (u32)vm_read(memory, 0, layout->major_version);
	bool has_addresses = layout->blob_code.size && layout->code_scopes.size &&
			     layout->code_dependencies_offset.size && layout->code_deopt.size;
	bool has_offsets = layout->blob_code_offset.size && layout->code_immutable_data.size &&
			   layout->code_scopes_offset.size && layout->code_deopt_offset.size;

	return layout->version >= OLDEST_VERSION && (has_addresses || has_offsets) &&
	       (layout->code_metadata_offset.size || layout->blob_mutable_data.size) &&
	       layout->heap_block_sz && layout->const_method_sz && layout->pool_sz && layout->pc_desc_sz;
}
