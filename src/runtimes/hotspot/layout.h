/* Where a HotSpot keeps what is read of it, by the tables that it exports for debuggers (vmStructs.cpp). */
#pragma once

#include "runtimes/common/remote_memory.h"
#include "symbols/image.h"

/* The addresses of the variables that describe those tables. */
struct hotspot_exports {
	u64 fields, field_stride, field_class, field_name, field_type, field_is_static, field_offset,
		field_address;
	u64 types, type_stride, type_name, type_size;
};

/* `size` is 0 if this version lacks it. For a static one, `at` is its address. */
struct vm_field {
	u64 at;
	u32 size;
};

struct hotspot_layout {
	u32 version;
	u64 heap_block_sz, const_method_sz, pool_sz, pc_desc_sz;
	struct vm_field major_version, heaps, counters;
	struct vm_field array_length, array_data;
	struct vm_field heap_memory, heap_segment_map, heap_segment_shift, space_low, space_high, block_used;
	struct vm_field blob_name, blob_size, blob_frame_complete, blob_frame_size, blob_data_offset;
	struct vm_field code_method, code_compile_id, code_original_pc, code_pcs_offset, code_metadata_offset;
	/* Up to 22, these are addresses and all of an nmethod is in one piece. */
	struct vm_field blob_code, code_deopt, code_deopt_mh, code_scopes, code_dependencies_offset;
	/* Later ones have offsets, and keep the debug information elsewhere. */
	struct vm_field blob_code_offset, code_deopt_offset, code_deopt_mh_offset, code_scopes_offset;
	struct vm_field code_immutable_data, blob_mutable_data, blob_relocation_size;
	struct vm_field desc_pc, desc_scope;
	struct vm_field method_const, const_pool, const_flags, const_size, const_code_size, const_name;
	struct vm_field pool_holder, pool_source, class_source, class_name, symbol_length, symbol_body;
};

bool hotspot_exports_find(struct hotspot_exports *exports, const struct image *image, u64 bias);
/* False if the tables lack something that is needed. */
bool hotspot_layout_read(struct hotspot_layout *layout, const struct hotspot_exports *exports,
			 struct remote_memory *memory);

/* 0 if there is no such field, or it cannot be read. `object` is 0 for a static one. */
static inline u64 vm_read(struct remote_memory *memory, u64 object, struct vm_field field)
{
	return remote_number(memory, object + field.at, field.size);
}

static inline s64 vm_read_signed(struct remote_memory *memory, u64 object, struct vm_field field)
{
	unsigned spare = field.size ? 64 - 8 * field.size : 0;

	return (s64)(vm_read(memory, object, field) << spare) >> spare;
}
