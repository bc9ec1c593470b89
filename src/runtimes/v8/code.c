/* From an address to its Code object, and in optimized code to the functions that were inlined there. */
#include "runtimes/v8/heap.h"

#define WORD_SZ 8
#define CODE_SZ_MAX (1 << 20)
#define HOLDER_ALIGNMENT 16
#define STREAM_CODE_AT 8
#define WRAPPER_SHARED_AT 8
#define BARRIER_STEPS 8
#define OPTIMIZATION_BEFORE_INLININGS 2 /* an item that numbers the compilation */
#define KIND_MASK 15
#define INLINING_SZ 16
#define INLINING_SHIFT 31
#define HIGHEST_ADDRESS ((u64)1 << ARCH_ADDRESS_BITS)
#define BYTECODE_SIZES "_ZN2v88internal11interpreter9Bytecodes14kBytecodeSizesE"
#define OPERAND_SCALES 3   /* that table has a row for each */
#define PREFIX_BYTECODES 4 /* they scale the next one's operands, by two and four in turn */

static s32 holder_type(const struct v8 *v8)
{
	return v8->layout.type_stream ? v8->layout.type_stream : v8->layout.type_code;
}

/* The instructions follow the head of their object, which starts with its Map. */
static u64 find_holder(struct v8 *v8, u64 address)
{
	for (u64 at = address & -HOLDER_ALIGNMENT; address - at < CODE_SZ_MAX; at -= HOLDER_ALIGNMENT) {
		u64 word;

		if (!remote_read(v8->memory, at, &word, sizeof(word)))
			break;
		if (!v8->code_map && word % WORD_SZ == V8_POINTER_TAG && word < HIGHEST_ADDRESS &&
		    v8_type(v8, at + V8_POINTER_TAG) == holder_type(v8))
			v8->code_map = word;
		if (word && word == v8->code_map)
			return at + V8_POINTER_TAG;
	}
	return 0;
}

static u64 code_of(struct v8 *v8, u64 holder)
{
	return v8->layout.type_stream ? v8_field(v8, holder, STREAM_CODE_AT) : holder;
}

static u64 data_of(struct v8 *v8, u64 code)
{
	return v8_field(v8, code, v8->layout.code_positions - WORD_SZ);
}

static u64 read_identity(struct v8 *v8, u64 holder)
{
	u64 code = code_of(v8, holder);
	u64 optimization = v8_item(v8, data_of(v8, code),
				   (u64)v8->layout.deopt_inlinings - OPTIMIZATION_BEFORE_INLININGS);

	return code_key(V8_SITE, hash_mix(hash_mix(v8_field(v8, holder, 0), optimization), code),
			hash_mix(data_of(v8, code), v8_field(v8, code, v8->layout.code_positions)));
}

/* 0 if it is not known. */
static u64 size_of_bytecode(struct v8 *v8, u64 address)
{
	struct cursor sizes = v8_constant(v8, BYTECODE_SIZES);
	size_t count = cursor_left(&sizes) / OPERAND_SCALES;
	u8 first = (u8)remote_number(v8->memory, address, 1);
	bool is_prefix = first < PREFIX_BYTECODES;
	u8 bytecode = is_prefix ? (u8)remote_number(v8->memory, address + 1, 1) : first;

	return bytecode < count
		       ? (u64)is_prefix + sizes.at[(is_prefix ? 1 + first % 2 : 0) * count + bytecode]
		       : 0;
}

/* The table has the size of the prologue, and then that of each bytecode's instructions. */
static s64 find_baseline_offset(struct v8 *v8, u64 table, u64 bytecode, u64 code_offset)
{
	struct buffer copy = { 0 };
	struct cursor sizes = v8_bytes(v8, table, &copy);
	u64 first = bytecode - V8_POINTER_TAG + (u64)v8->layout.bytecode_data, end = cursor_varint(&sizes);
	s64 offset = code_offset < end ? -1 : 0;

	while (offset >= 0 && (end += cursor_varint(&sizes)) <= code_offset) {
		u64 size = cursor_left(&sizes) ? size_of_bytecode(v8, first + (u64)offset) : 0;

		offset = size ? offset + (s64)size : -1;
	}
	buffer_free(&copy);
	return offset;
}

/* Each inlined call has the position of its caller, and the index of its function among the literals. */
static struct named_frames name_optimized(struct v8 *v8, u64 data, const struct js_function *outermost,
					  u64 position)
{
	u64 literals = v8_item(v8, data, (u64)v8->layout.deopt_literals);
	u64 inlinings = v8_item(v8, data, (u64)v8->layout.deopt_inlinings);
	struct frame frames[INLINED_FRAMES_MAX];
	u32 count = 0;

	for (u16 call; (call = (u16)(position >> INLINING_SHIFT)); count++) {
		s64 at = V8_ARRAY_DATA_AT + (s64)(call - 1) * INLINING_SZ;
		s32 literal = (s32)v8_field(v8, inlinings, at + WORD_SZ);
		const struct js_function *function =
			literal < 0 ? outermost : js_function_at(v8, v8_item(v8, literals, (u64)literal));

		if (count + 1 == COUNT_OF(frames))
			return (struct named_frames){ 0 };
		frames[count] = function ? js_frame(function, js_script_position(position))
					 : (struct frame){ .runtime = V8_FRAME_TYPE };
		position = v8_field(v8, inlinings, at);
	}
	frames[count] = js_frame(outermost, js_script_position(position));
	return code_keep_frames(v8->context, frames, count + 1);
}

static bool has_bytes(struct v8 *v8, u64 array)
{
	return v8_number(v8_field(v8, array, V8_ARRAY_LENGTH_AT));
}

/*
 * A write barrier's call lies out of line, with no position of its own. Behind it, registers are popped and a
 * jump leads back. Returns an address in the store that it is for, or the one that was given.
 */
static u64 skip_barrier(struct v8 *v8, const struct js_site *site, u64 address, bool was_stopped)
{
	struct lookahead ahead =
		code_lookahead_at(v8->context, address + !was_stopped, site->end, BARRIER_STEPS);

	if (was_stopped && machine_look_ahead(&ahead) != AHEAD_CALLS)
		return address;
	u64 sp = ahead.sp;
	bool jumps_back =
		machine_look_ahead(&ahead) == AHEAD_JUMPS && ahead.pc > site->start && ahead.pc < address;

	return jumps_back && ahead.sp > sp ? ahead.pc - 1 : address;
}

static void describe(struct v8 *v8, struct js_site *site, u64 code, u64 address, bool was_stopped)
{
	u64 offset = address - site->start;
	const struct v8_layout *layout = &v8->layout;
	s32 kind = (s32)(v8_field(v8, code, layout->code_flags) & KIND_MASK);
	u64 data = data_of(v8, code), positions = v8_field(v8, code, layout->code_positions);

	if (kind == layout->kind_baseline) {
		site->bytecode = data;
		site->bytecode_offset = find_baseline_offset(v8, positions, data, offset);
	}
	if (kind <= layout->kind_baseline)
		return;
	u64 shared = layout->deopt_wrapped_shared
			     ? v8_field(v8, v8_item(v8, data, (u64)layout->deopt_wrapped_shared),
					WRAPPER_SHARED_AT)
			     : v8_item(v8, data, (u64)layout->deopt_shared);
	const struct js_function *function = js_function_at(v8, shared);

	if (!function)
		return;
	site->shared = shared;
	site->function = function;
	if (has_bytes(v8, positions)) {
		offset = skip_barrier(v8, site, address, was_stopped) - site->start;
		site->names =
			name_optimized(v8, data, function, js_find_position(v8, positions, (s64)offset));
		return;
	}
	site->names = js_name_by_translation(v8, data, site->end, offset + 1);
	if (site->names.count)
		return;
	/* A frame without a name stands for whatever was inlined here. */
	struct frame frames[] = { { .runtime = V8_FRAME_TYPE }, js_frame(function, V8_NO_POSITION) };
	bool has_inlined = has_bytes(v8, v8_item(v8, data, (u64)layout->deopt_inlinings));

	site->names = code_keep_frames(v8->context, frames + !has_inlined, 1 + has_inlined);
}

static bool read_site(struct v8 *v8, struct js_site *site, u64 address, bool was_stopped)
{
	const struct v8_layout *layout = &v8->layout;
	u64 holder = find_holder(v8, address), code = code_of(v8, holder);

	if (v8_type(v8, code) != layout->type_code ||
	    (layout->type_stream && v8_field(v8, code, layout->code_stream) != holder))
		return false;
	site->holder = holder;
	site->identity = read_identity(v8, holder);
	site->start = layout->type_stream ? v8_field(v8, code, layout->code_start)
					  : code - V8_POINTER_TAG + (u64)layout->code_start;
	site->end = site->start + (u32)v8_field(v8, code, layout->code_size);
	if (address < site->start || address >= site->end)
		return false;
	describe(v8, site, code, address, was_stopped);
	return true;
}

/* A site without a holder records a search in vain, as in WebAssembly. */
const struct js_site *js_site_at(struct v8 *v8, u64 address, bool was_stopped)
{
	struct code_context *context = v8->context;
	u64 key = code_key(V8_SITE, address, was_stopped), time_ns = v8->memory->time_ns;
	struct js_site *site = map_get(&context->cache, key);

	if (site && !site->holder && time_ns < site->seen_ns + CODE_RECENT_NS)
		return NULL;
	if (site && site->holder &&
	    (site->seen_ns >= time_ns || read_identity(v8, site->holder) == site->identity ||
	     v8->memory->is_gone)) {
		site->seen_ns = MAX(site->seen_ns, time_ns);
		return site;
	}
	struct js_site found = { .seen_ns = time_ns };

	remote_refresh(v8->memory);
	if (!read_site(v8, &found, address, was_stopped)) {
		/* The code that was there a moment ago has been freed. */
		if (site && site->holder && time_ns < site->seen_ns + CODE_RECENT_NS)
			return site;
		found.holder = 0;
	}
	if (!site)
		map_put(&context->cache, key, site = arena_alloc(&context->arena, sizeof(*site)));
	*site = found;
	return site->holder ? site : NULL;
}
