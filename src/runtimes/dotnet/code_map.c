/* As in the contracts ExecutionManager and RuntimeTypeSystem of the runtime's docs/design/datacontracts. */
#include "runtimes/dotnet/code_map.h"

#include "runtimes/dotnet/metadata.h"

#define WORD_SZ sizeof(u64)
/* The map of ranges is a tree with a byte of the address for each level. A pointer's lowest bit is a mark. */
#define RANGE_TOP_SHIFT 49
#define RANGE_LEAF_SHIFT 17
#define FRAGMENTS_MAX 256
#define RANGE_IS_CODE_HEAP 2
/* A nibble for each 32 bytes of code says where in those a method starts. */
#define BUCKET_SZ 32
#define NIBBLES_PER_UNIT 8
#define CODE_ALIGNMENT 4
#define METHOD_SZ_MAX (1 << 20)
#define FUNCTION_SZ 12
#define FUNCLETS_MAX 256
#define HASH_BUCKET_SZ 64
#define HASH_SLOTS 4
#define HASH_PROBES_MAX 4096
#define HASH_COLLISION ((u64)1 << 63)
#define METHOD_KIND_MASK 7
#define METHOD_IS_DYNAMIC 7
#define TOKEN_ROW_BITS 24

static u64 find_range(struct clr *clr, u64 address)
{
	const struct dotnet_layout *layout = &clr->layout;
	u64 node = layout->range_map;

	for (int shift = RANGE_TOP_SHIFT; node && shift >= RANGE_LEAF_SHIFT; shift -= 8)
		node = remote_word(clr->memory, node + (u8)(address >> shift) * WORD_SZ) & ~(u64)1;
	for (int i = 0; node && i < FRAGMENTS_MAX; i++) {
		if (address >= remote_word(clr->memory, node + layout->fragment_begin) &&
		    address < remote_word(clr->memory, node + layout->fragment_end))
			return remote_word(clr->memory, node + layout->fragment_range);
		node = remote_word(clr->memory, node + layout->fragment_next) & ~(u64)1;
	}
	return 0;
}

/*
 * From 10 on, a unit that lies wholly within a method holds that method's offset, and ends in a nibble above
 * 8.
 */
static u64 find_start(struct clr *clr, u64 heap, u64 address)
{
	u64 base = remote_word(clr->memory, heap + clr->layout.heap_base);
	u64 map = remote_word(clr->memory, heap + clr->layout.heap_map),
	    bucket = (address - base) / BUCKET_SZ;

	for (int i = 0; i < METHOD_SZ_MAX / BUCKET_SZ && bucket != UINT64_MAX; i++, bucket--) {
		u32 unit = remote_u32(clr->memory, map + bucket / NIBBLES_PER_UNIT * sizeof(u32));
		u64 nibble = (unit >> (4 * (NIBBLES_PER_UNIT - 1 - bucket % NIBBLES_PER_UNIT))) & 15;
		u64 start = base + bucket * BUCKET_SZ + (nibble - 1) * CODE_ALIGNMENT;

		if ((unit & 15) > NIBBLES_PER_UNIT)
			return base + (unit & ~15U) +
			       (u64)((unit & 15) - NIBBLES_PER_UNIT - 1) * CODE_ALIGNMENT;
		if (nibble && start <= address)
			return start;
	}
	return 0;
}

/* Fills in the part that holds an address, from sorted RUNTIME_FUNCTIONs. Returns its entry, or 0. */
static u64 find_part(struct clr *clr, struct clr_site *site, u64 base, u64 table, u32 count, u64 address)
{
	for (u32 low = 0, high = count; low < high;) {
		u32 middle = low + (high - low) / 2;
		u64 entry = table + (u64)middle * FUNCTION_SZ;

		site->start = base + remote_u32(clr->memory, entry);
		site->end = base + remote_u32(clr->memory, entry + 4);
		site->unwind_info = base + remote_u32(clr->memory, entry + 8);
		if (address < site->start)
			high = middle;
		else if (address >= site->end)
			low = middle + 1;
		else
			return entry;
	}
	return 0;
}

/* These two return the MethodDesc, or 0. */
static u64 find_compiled(struct clr *clr, struct clr_site *site, u64 range, u64 address)
{
	const struct dotnet_layout *layout = &clr->layout;
	u64 start = find_start(clr, remote_word(clr->memory, range + layout->range_heap), address);
	u64 header = start ? remote_word(clr->memory, start - WORD_SZ) : 0;

	if (header <= layout->last_stub_kind ||
	    !find_part(clr, site, remote_word(clr->memory, range + layout->range_begin),
		       header + layout->header_functions,
		       remote_u32(clr->memory, header + layout->header_function_count), address))
		return 0;
	site->header_at = start - WORD_SZ;
	return remote_word(clr->memory, header + layout->header_method);
}

/* The runtime's PtrHashMap. Its first bucket holds only their number. */
static u64 look_up(struct clr *clr, u64 map, u64 key)
{
	u64 buckets = remote_word(clr->memory, map + clr->layout.hash_buckets);
	u32 count = remote_u32(clr->memory, buckets), place = (u32)(key >> 2);

	for (u32 i = 0; count > 1 && i < MIN(count, HASH_PROBES_MAX); i++) {
		u64 words[2 * HASH_SLOTS];

		if (!remote_read(clr->memory, buckets + (1 + (u64)(place % count)) * HASH_BUCKET_SZ, words,
				 sizeof(words)))
			break;
		for (size_t slot = 0; slot < HASH_SLOTS; slot++)
			if (words[slot] == key)
				return words[HASH_SLOTS + slot] << 1;
		if (!(words[HASH_SLOTS] & HASH_COLLISION))
			break;
		place += 1 + ((u32)(key >> 5) + 1) % (count - 1);
	}
	return 0;
}

/* In an assembly that was compiled ahead of time, a method's funclets follow it. */
static u64 find_precompiled(struct clr *clr, struct clr_site *site, u64 range, u64 address)
{
	const struct dotnet_layout *layout = &clr->layout;
	struct remote_memory *memory = clr->memory;
	u64 module = remote_word(memory, range + layout->range_module), method = 0;
	u64 native = module ? remote_word(memory, module + layout->module_native) : 0;
	u64 base = remote_word(memory, range + layout->range_begin);
	u64 table = remote_word(memory, native + layout->native_functions);
	u64 entry = find_part(clr, site, base, table,
			      remote_u32(memory, native + layout->native_function_count), address);
	u64 methods = remote_word(memory, native + layout->native_composite) + layout->native_methods;

	for (int i = 0; entry && entry >= table && !method && i < FUNCLETS_MAX; i++, entry -= FUNCTION_SZ)
		method = look_up(clr, methods, base + remote_u32(memory, entry));
	return method;
}

static bool add_name(struct clr *clr, u64 method, struct buffer *out)
{
	const struct dotnet_layout *layout = &clr->layout;
	struct remote_memory *memory = clr->memory;
	struct metadata metadata;

	if ((remote_number(memory, method + layout->method_flags, 2) & METHOD_KIND_MASK) ==
	    METHOD_IS_DYNAMIC) {
		char *text = buffer_room(out, WALK_NAME_SZ_MAX);

		remote_string(memory, remote_word(memory, method + layout->dynamic_name), text,
			      WALK_NAME_SZ_MAX);
		return (out->size = strlen(text));
	}
	u64 index = remote_number(memory, method + layout->method_chunk_index, 1);
	u64 chunk = method - layout->chunk_sz - index * layout->method_alignment;
	u64 module =
		remote_word(memory, remote_word(memory, chunk + layout->chunk_table) + layout->table_module);
	u64 low = remote_number(memory, method + layout->method_token, 2) & ((1U << layout->token_bits) - 1);
	u64 row = (remote_number(memory, chunk + layout->chunk_token, 2) << layout->token_bits) | low;
	u64 image = remote_word(memory, remote_word(memory, module + layout->module_assembly) +
						layout->assembly_image);
	u64 base =
		remote_word(memory, remote_word(memory, image + layout->image_layout) + layout->layout_base);

	return metadata_open(&metadata, memory, base) &&
	       metadata_name_method(&metadata, memory, row & ((1U << TOKEN_ROW_BITS) - 1), out);
}

/* Only compiled code is ever freed. A dynamic method's MethodDesc is then used again, with a new name. */
static u64 read_identity(struct clr *clr, const struct clr_site *site)
{
	if (!site->header_at)
		return 0;
	u64 header = remote_word(clr->memory, site->header_at);
	u64 method = remote_word(clr->memory, header + clr->layout.header_method);
	u64 flags = remote_number(clr->memory, method + clr->layout.method_flags, 2);
	char name[WALK_NAME_SZ_MAX] = "";

	if ((flags & METHOD_KIND_MASK) == METHOD_IS_DYNAMIC)
		remote_string(clr->memory, remote_word(clr->memory, method + clr->layout.dynamic_name), name,
			      sizeof(name));
	return hash_text(hash_mix(hash_mix(0, header), method), name);
}

static bool read_site(struct clr *clr, struct clr_site *site, u64 address)
{
	u64 range = find_range(clr, address);
	struct buffer name = { 0 };

	if (!range)
		return false;
	u64 method = remote_u32(clr->memory, range + clr->layout.range_flags) & RANGE_IS_CODE_HEAP
			     ? find_compiled(clr, site, range, address)
			     : find_precompiled(clr, site, range, address);

	site->identity = read_identity(clr, site);
	if (method && add_name(clr, method, &name))
		site->name = code_name(clr->context, DOTNET_FRAME_TYPE, buffer_text(&name));
	buffer_free(&name);
	return method;
}

const struct clr_site *clr_site_at(struct clr *clr, u64 address)
{
	struct code_context *context = clr->context;
	u64 time_ns = clr->memory->time_ns;
	struct clr_site *site = map_get(&context->cache, address), found = { .seen_ns = time_ns };

	if (site && (site->seen_ns >= time_ns || read_identity(clr, site) == site->identity ||
		     clr->memory->is_gone)) {
		site->seen_ns = MAX(site->seen_ns, time_ns);
		return time_ns >= site->trusted_from_ns ? site : NULL;
	}
	remote_refresh(clr->memory);
	if (!read_site(clr, &found, address))
		return NULL;
	/* Where code that was in use a moment ago has been replaced, it is not known which of the two ran. */
	if (site && time_ns < site->seen_ns + CODE_RECENT_NS)
		found.trusted_from_ns = clock_ns(CLOCK_MONOTONIC);
	if (!site)
		map_put(&context->cache, address, site = arena_alloc(&context->arena, sizeof(*site)));
	*site = found;
	return site->trusted_from_ns ? NULL : site;
}
