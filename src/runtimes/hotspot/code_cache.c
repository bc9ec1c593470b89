/* From an address to its CodeBlob, and in a compiled method to the methods that were inlined there. */
#include "runtimes/hotspot/jvm.h"

#define HEAPS_MAX 8
#define SEGMENT_SHIFT_MAX 16
#define FREE_SEGMENT 0xff
#define HOPS_MAX 16384
#define FRAME_WORDS_MAX (1 << 17)
#define BLOB_NAME_SZ_MAX 128
#define SLOW_PATH_STEPS 64
#define SCOPE_SZ_MAX 16 /* of its first three numbers */

/* Where a compiled method has its debug information. */
struct debug_tables {
	u64 descs, descs_end, scopes, metadata;
};

/* The CodeHeap that covers an address, or 0. */
static u64 find_heap(struct jvm *jvm, u64 pc)
{
	const struct hotspot_layout *layout = &jvm->layout;
	struct remote_memory *memory = jvm->memory;
	u64 heaps = vm_read(memory, 0, layout->heaps), count = vm_read(memory, heaps, layout->array_length);

	for (u64 i = 0; i < MIN(count, HEAPS_MAX); i++) {
		u64 heap = remote_word(memory, vm_read(memory, heaps, layout->array_data) + i * sizeof(u64));

		if (pc >= vm_read(memory, heap + layout->heap_memory.at, layout->space_low) &&
		    pc < vm_read(memory, heap + layout->heap_memory.at, layout->space_high))
			return heap;
	}
	return 0;
}

bool jvm_has_code_at(struct jvm *jvm, u64 pc)
{
	return find_heap(jvm, pc);
}

/* A heap's map has a byte for each segment: how far to go back towards the start of its block. */
static u64 find_blob_address(struct jvm *jvm, u64 pc)
{
	const struct hotspot_layout *layout = &jvm->layout;
	struct remote_memory *memory = jvm->memory;
	u64 heap = find_heap(jvm, pc), shift = vm_read(memory, heap, layout->heap_segment_shift);

	if (!heap || shift > SEGMENT_SHIFT_MAX)
		return 0;
	u64 low = vm_read(memory, heap + layout->heap_memory.at, layout->space_low);
	u64 map = vm_read(memory, heap + layout->heap_segment_map.at, layout->space_low);
	u64 segment = (pc - low) >> shift;

	for (int i = 0; i < HOPS_MAX; i++) {
		u8 hop;

		if (!remote_read(memory, map + segment, &hop, 1) || hop == FREE_SEGMENT || hop > segment)
			break;
		if (!hop)
			return low + (segment << shift) + layout->heap_block_sz;
		segment -= hop;
	}
	return 0;
}

static bool is_method(enum blob_kind kind)
{
	return kind == BLOB_COMPILED || kind == BLOB_NATIVE_WRAPPER;
}

/* 0 for a free block. No two compilations have the same number. */
static u64 read_identity(struct jvm *jvm, u64 address, enum blob_kind kind)
{
	const struct hotspot_layout *layout = &jvm->layout;

	if (!vm_read(jvm->memory, address - layout->heap_block_sz, layout->block_used))
		return 0;
	return code_key(is_method(kind) ? (u32)vm_read(jvm->memory, address, layout->code_compile_id) : 0,
			vm_read(jvm->memory, address, layout->blob_name),
			vm_read(jvm->memory, address, layout->blob_size));
}

static bool is_still_there(struct jvm *jvm, struct blob *blob)
{
	if (jvm->memory->time_ns <= blob->seen_ns || jvm->memory->is_gone)
		return true;
	u64 identity = read_identity(jvm, blob->address, blob->kind);

	/* A block that is freed into the one before it keeps its header. */
	if (identity != blob->identity || find_blob_address(jvm, blob->address) != blob->address)
		return jvm->memory->is_gone;
	blob->seen_ns = jvm->memory->time_ns;
	return true;
}

/* A field that is an address in some versions, and in others an offset from the blob. */
static u64 read_place(struct jvm *jvm, u64 blob, struct vm_field address, struct vm_field offset)
{
	return address.size ? vm_read(jvm->memory, blob, address)
			    : blob + (u64)vm_read_signed(jvm->memory, blob, offset);
}

static enum blob_kind kind_of(const char *name)
{
	if (!strcmp(name, "nmethod"))
		return BLOB_COMPILED;
	if (!strcmp(name, "native nmethod"))
		return BLOB_NATIVE_WRAPPER;
	return strcmp(name, "Interpreter") ? BLOB_STUB : BLOB_INTERPRETER;
}

static struct named_frames name_method(struct jvm *jvm, u64 blob)
{
	const struct java_method *method =
		java_method_at(jvm, vm_read(jvm->memory, blob, jvm->layout.code_method));

	if (!method)
		return (struct named_frames){ 0 };
	struct frame frame = { .function = method->name,
			       .source = method->source,
			       .runtime = JVM_FRAME_TYPE };

	return code_keep_frames(jvm->context, &frame, 1);
}

static struct blob *read_blob(struct jvm *jvm, u64 address)
{
	const struct hotspot_layout *layout = &jvm->layout;
	struct remote_memory *memory = jvm->memory;
	char name[BLOB_NAME_SZ_MAX];

	if (!remote_string(memory, vm_read(memory, address, layout->blob_name), name, sizeof(name)))
		return NULL;
	s64 frame_words = vm_read_signed(memory, address, layout->blob_frame_size);
	s64 frame_complete = vm_read_signed(memory, address, layout->blob_frame_complete);
	struct blob blob = {
		.address = address,
		.identity = read_identity(jvm, address, kind_of(name)),
		.seen_ns = memory->time_ns,
		.kind = kind_of(name),
		.start = read_place(jvm, address, layout->blob_code, layout->blob_code_offset),
		.end = address + vm_read(memory, address, layout->blob_data_offset),
		.frame_sz =
			frame_words > 0 && frame_words < FRAME_WORDS_MAX ? (u64)frame_words * sizeof(u64) : 0,
	};

	if (!blob.identity)
		return NULL;
	blob.frame_complete = blob.start + (u64)MAX(frame_complete, 0);
	blob.name = is_method(blob.kind) ? name_method(jvm, address)
					 : code_name(jvm->context, JVM_FRAME_TYPE, name);
	if (blob.kind == BLOB_COMPILED) {
		blob.deopt_handlers[0] =
			read_place(jvm, address, layout->code_deopt, layout->code_deopt_offset);
		blob.deopt_handlers[1] =
			read_place(jvm, address, layout->code_deopt_mh, layout->code_deopt_mh_offset);
		blob.original_pc_at = vm_read(memory, address, layout->code_original_pc);
	}
	blob.named_from_ns = is_method(blob.kind) ? jvm_last_unloading(jvm) : 0;
	return memcpy(arena_alloc(&jvm->context->arena, sizeof(blob)), &blob, sizeof(blob));
}

/* Where code that was in use a moment ago has been replaced, it is not known which of the two ran. */
static void note_replacement(struct jvm *jvm, struct blob *blob, const struct blob *old)
{
	if (old && old != blob && jvm->memory->time_ns < old->seen_ns + CODE_RECENT_NS)
		blob->trusted_from_ns = clock_ns(CLOCK_MONOTONIC);
}

static struct blob *blob_at(struct jvm *jvm, u64 pc)
{
	u64 address = find_blob_address(jvm, pc), key = code_key(JVM_BLOB, address, 0);
	struct blob *old = map_get(&jvm->context->cache, key), *blob = old;

	if (address && (!old || !is_still_there(jvm, old)) && (blob = read_blob(jvm, address))) {
		note_replacement(jvm, blob, old);
		map_put(&jvm->context->cache, key, blob);
	}
	return blob && pc >= blob->start && pc < blob->end ? blob : NULL;
}

static struct debug_tables find_tables(struct jvm *jvm, u64 blob)
{
	const struct hotspot_layout *layout = &jvm->layout;
	struct remote_memory *memory = jvm->memory;
	u64 descs = vm_read(memory, blob, layout->code_pcs_offset);
	u64 metadata = vm_read(memory, blob, layout->code_metadata_offset);

	if (!layout->code_immutable_data.size)
		return (struct debug_tables){
			.descs = blob + descs,
			.descs_end = blob + vm_read(memory, blob, layout->code_dependencies_offset),
			.scopes = vm_read(memory, blob, layout->code_scopes),
			.metadata = blob + metadata,
		};
	u64 data = vm_read(memory, blob, layout->code_immutable_data);
	u64 scopes = data + vm_read(memory, blob, layout->code_scopes_offset);

	if (layout->blob_mutable_data.size)
		metadata = vm_read(memory, blob, layout->blob_mutable_data) +
			   vm_read(memory, blob, layout->blob_relocation_size);
	else
		metadata += blob + vm_read(memory, blob, layout->blob_data_offset);
	return (struct debug_tables){
		.descs = data + descs, .descs_end = scopes, .scopes = scopes, .metadata = metadata
	};
}

/* The first PcDesc at or after that offset, or 0. Each describes the instructions that lead up to it. */
static u64 find_desc(struct jvm *jvm, const struct debug_tables *tables, s64 offset)
{
	u64 size = jvm->layout.pc_desc_sz, count = (tables->descs_end - tables->descs) / size;
	u64 low = 0, high = count;

	while (low < high) {
		u64 middle = low + (high - low) / 2;

		if (vm_read_signed(jvm->memory, tables->descs + middle * size, jvm->layout.desc_pc) < offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low < count ? tables->descs + low * size : 0;
}

/* A scope starts with its caller's scope, its method and its bytecode. The last is the blob's own method. */
static struct named_frames name_scopes(struct jvm *jvm, u64 blob, const struct debug_tables *tables,
				       u64 scope)
{
	struct frame frames[INLINED_FRAMES_MAX];
	u64 address = 0;
	u32 count = 0;

	for (; scope && count < COUNT_OF(frames); count++) {
		u8 bytes[SCOPE_SZ_MAX];
		struct cursor stream = cursor_over(bytes, sizeof(bytes));

		if (!remote_read(jvm->memory, tables->scopes + scope, bytes, sizeof(bytes)))
			break;
		scope = java_take_number(jvm, &stream);
		address = remote_word(jvm->memory, tables->metadata + ((u64)java_take_number(jvm, &stream) -
								       1) * sizeof(u64));
		const struct java_method *method = java_method_at(jvm, address);

		frames[count] = method ? java_frame(jvm, method, (s64)java_take_number(jvm, &stream) - 1)
				       : (struct frame){ .runtime = JVM_FRAME_TYPE };
	}
	if (scope || !count || address != vm_read(jvm->memory, blob, jvm->layout.code_method))
		return (struct named_frames){ 0 };
	return code_keep_frames(jvm->context, frames, count);
}

/* Slow paths, such as a collector's barriers, lie behind the last PcDesc. They jump back to their place. */
static u64 find_continuation(struct jvm *jvm, const struct blob *blob, u64 pc)
{
	struct lookahead ahead = code_lookahead_at(jvm->context, pc, blob->end, SLOW_PATH_STEPS);
	enum lookahead_end end = machine_look_ahead(&ahead);

	if (end == AHEAD_CALLS)
		end = machine_look_ahead(&ahead);
	return end == AHEAD_JUMPS && ahead.pc >= blob->start && ahead.pc < pc ? ahead.pc : 0;
}

static void describe(struct jvm *jvm, struct code_site *site, u64 pc, bool was_stopped)
{
	const struct blob *blob = site->blob;
	struct debug_tables tables = find_tables(jvm, blob->address);
	s64 offset = (s64)(pc - blob->start);
	u64 desc = find_desc(jvm, &tables, offset + was_stopped);
	u64 continuation = desc && vm_read(jvm->memory, desc, jvm->layout.desc_scope)
				   ? 0
				   : find_continuation(jvm, blob, pc);

	if (continuation)
		desc = find_desc(jvm, &tables, (s64)(continuation - blob->start));
	if (!desc)
		return;
	struct named_frames names =
		name_scopes(jvm, blob->address, &tables, vm_read(jvm->memory, desc, jvm->layout.desc_scope));

	site->is_described = vm_read_signed(jvm->memory, desc, jvm->layout.desc_pc) == offset;
	if (names.count)
		site->names = names;
}

const struct code_site *jvm_site_at(struct jvm *jvm, u64 pc, bool was_stopped)
{
	struct code_context *context = jvm->context;
	u64 key = code_key(JVM_SITE, pc, was_stopped);
	struct code_site *site = map_get(&context->cache, key);

	if (!site || !is_still_there(jvm, site->blob)) {
		remote_refresh(jvm->memory);
		struct blob *blob = blob_at(jvm, pc - !was_stopped);

		if (!blob)
			return NULL;
		note_replacement(jvm, blob, site ? site->blob : NULL);
		site = arena_alloc(&context->arena, sizeof(*site));
		*site = (struct code_site){ .blob = blob,
					    .names = blob->name,
					    .follows_call = !was_stopped && code_follows_call(context, pc) };
		if (blob->kind == BLOB_COMPILED && pc >= blob->frame_complete)
			describe(jvm, site, pc, was_stopped);
		map_put(&context->cache, key, site);
	}
	return jvm->memory->time_ns >= site->blob->trusted_from_ns ? site : NULL;
}
