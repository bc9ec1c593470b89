/* A function's name, script and lines. */
#include <stdlib.h>

#include "runtimes/v8/heap.h"

#define WORD_SZ 8
#define ANONYMOUS "(anonymous)"
#define SHARED_DATA_AT 8
#define INTERPRETER_DATA_BYTECODE_AT 8
#define SCRIPT_FIRST_LINE_AT 24
#define SOURCE_LENGTH_MAX (16 << 20)
#define LINES_MAX (1 << 19)
#define FIRST_WITH_STEP_FLAGS 14
#define CHUNK_UNITS 2048

/* Slots of a ScopeInfo, and bits of its flags. Two for its position came before the variables in 12.8. */
enum {
	SCOPE_FLAGS,
	SCOPE_LOCAL_COUNT = 2,
	SCOPE_POSITION
};
#define SCOPE_HAS_NAME (3 << 12)
#define SCOPE_HAS_INFERRED_NAME (1 << 14)
#define SCOPE_INLINE_NAMES_MAX 75

struct js_script {
	const char *name;
	u32 first_line;
	const u32 *line_ends; /* NULL if they are not known */
	u32 line_count;
};

static void read_lines(struct v8 *v8, struct js_script *script, u64 source)
{
	struct v8_characters text;
	ARRAY(u32) ends = { 0 };
	u16 chunk[CHUNK_UNITS];
	u32 done = 0;

	if (!v8_find_characters(v8, source, &text) || text.count > SOURCE_LENGTH_MAX)
		return;
	for (u32 count; done < text.count && ends.count < LINES_MAX; done += count) {
		count = MIN(text.count - done, CHUNK_UNITS);
		if (!remote_read(v8->memory, text.address + (u64)done * text.unit_sz, chunk,
				 (size_t)count * text.unit_sz))
			break;
		for (u32 i = 0; i < count; i++)
			if ((text.unit_sz == 1 ? ((const u8 *)chunk)[i] : chunk[i]) == '\n')
				array_push(&ends, done + i);
	}
	array_push(&ends, done);
	script->line_ends =
		(const void *)arena_copy(&v8->context->arena, ends.items, ends.count * sizeof(u32));
	script->line_count = (u32)ends.count;
	free(ends.items);
}

static const struct js_script *script_at(struct v8 *v8, u64 address)
{
	struct code_context *context = v8->context;
	u64 key = code_key(V8_SCRIPT, address, (u32)v8_field(v8, address, V8_SCRIPT_ID_AT));
	struct js_script *script = map_get(&context->cache, key);

	if (script)
		return script;
	script = arena_alloc(&context->arena, sizeof(*script));
	*script = (struct js_script){ .name = v8_text(v8, v8_field(v8, address, v8->layout.script_name)),
				      .first_line =
					      v8_number(v8_field(v8, address, SCRIPT_FIRST_LINE_AT)) + 1 };
	read_lines(v8, script, v8_field(v8, address, v8->layout.script_source));
	map_put(&context->cache, key, script);
	return script;
}

static u32 line_of(const struct js_script *script, s32 position)
{
	u32 low = 0, high = script->line_count;

	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if (script->line_ends[middle] < (u32)position)
			low = middle + 1;
		else
			high = middle;
	}
	return low < script->line_count ? script->first_line + low : 0;
}

static u64 scope_slot(struct v8 *v8, u64 scope, u64 index)
{
	return v8_field(v8, scope, (s64)((index + 1) * WORD_SZ));
}

/*
 * Behind the variables come those of these that it has: its name and that one's place, an inferred name, and
 * in old versions its position.
 */
static void read_scope(struct v8 *v8, struct js_function *function, u64 scope)
{
	u32 flags = v8_number(scope_slot(v8, scope, SCOPE_FLAGS));
	u64 locals = v8_number(scope_slot(v8, scope, SCOPE_LOCAL_COUNT));
	u64 index = (u64)v8->layout.scope_variables + locals + (locals < SCOPE_INLINE_NAMES_MAX ? locals : 1);

	if (flags & SCOPE_HAS_NAME) {
		function->name = v8_text(v8, scope_slot(v8, scope, index));
		index += 2;
	}
	if ((flags & SCOPE_HAS_INFERRED_NAME) && !function->name)
		function->name = v8_text(v8, scope_slot(v8, scope, index));
	index += (bool)(flags & SCOPE_HAS_INFERRED_NAME);
	u64 start =
		scope_slot(v8, scope, v8->layout.scope_variables > SCOPE_POSITION ? SCOPE_POSITION : index);

	function->start = v8_is_object(start) ? V8_NO_POSITION : (s32)v8_number(start);
}

static u64 find_bytecode(struct v8 *v8, u64 shared)
{
	u64 data = v8_field(v8, shared, SHARED_DATA_AT);

	/* Baseline code has it where other code has its data for deoptimizing. */
	if (v8_type(v8, data) == v8->layout.type_code)
		data = v8_field(v8, data, v8->layout.code_positions - WORD_SZ);
	if (v8_type(v8, data) == v8->layout.type_interpreter_data)
		data = v8_field(v8, data, INTERPRETER_DATA_BYTECODE_AT);
	return data;
}

static struct v8_function_number read_number(struct v8 *v8, u64 shared)
{
	u64 script = v8_field(v8, shared, v8->layout.shared_script);

	return (struct v8_function_number){ .script = (u32)v8_field(v8, script, V8_SCRIPT_ID_AT),
					    .function = (u32)v8_field(v8, shared, v8->layout.shared_number) };
}

static u64 read_identity(struct v8 *v8, u64 shared)
{
	struct v8_function_number number = read_number(v8, shared);

	return hash_bytes(v8_field(v8, shared, SHARED_DATA_AT), &number, sizeof(number));
}

static bool is_function(struct v8 *v8, u64 shared)
{
	const struct v8_layout *layout = &v8->layout;

	return v8_type(v8, shared) == layout->type_shared &&
	       v8_type(v8, v8_field(v8, shared, layout->shared_script)) == layout->type_script &&
	       v8_type(v8, v8_field(v8, shared, layout->shared_name)) == layout->type_scope;
}

static struct js_function *read_function(struct v8 *v8, u64 shared)
{
	remote_refresh(v8->memory);
	if (!is_function(v8, shared))
		return NULL;
	struct js_function *function = arena_alloc(&v8->context->arena, sizeof(*function));

	*function = (struct js_function){
		.number = read_number(v8, shared),
		.identity = read_identity(v8, shared),
		.seen_ns = v8->memory->time_ns,
		.read_ns = clock_ns(CLOCK_MONOTONIC),
		.bytecode = find_bytecode(v8, shared),
		.script = script_at(v8, v8_field(v8, shared, v8->layout.shared_script)),
	};
	read_scope(v8, function, v8_field(v8, shared, v8->layout.shared_name));
	return function;
}

/* If something else than a function is there now, the one that was there is the one that ran. */
const struct js_function *js_function_at(struct v8 *v8, u64 shared)
{
	struct code_context *context = v8->context;
	u64 key = code_key(V8_FUNCTION, shared, 0), time_ns = v8->memory->time_ns;
	struct js_function *old = map_get(&context->cache, key);

	if (old &&
	    (old->seen_ns >= time_ns || read_identity(v8, shared) == old->identity || v8->memory->is_gone)) {
		old->seen_ns = MAX(old->seen_ns, time_ns);
		return old;
	}
	struct js_function *function = is_function(v8, shared) ? read_function(v8, shared) : NULL;

	if (!function)
		return old && time_ns < old->seen_ns + CODE_RECENT_NS ? old : NULL;
	if (old && memcmp(&old->number, &function->number, sizeof(old->number)) != 0)
		v8->replaced_ns = function->read_ns;
	map_put(&context->cache, key, function);
	map_put_number(&context->cache, code_key(V8_BYTECODE, function->bytecode, 0), shared);
	return function;
}

const struct js_function *js_function_with(struct v8 *v8, u64 bytecode)
{
	u64 shared = map_get_number(&v8->context->cache, code_key(V8_BYTECODE, bytecode, 0));
	const struct js_function *function =
		shared && v8_is_object(bytecode) ? js_function_at(v8, shared) : NULL;

	return function && function->bytecode == bytecode ? function : NULL;
}

struct frame js_frame(const struct js_function *function, s32 position)
{
	return (struct frame){ .function = function->name ? function->name : ANONYMOUS,
			       .source = function->script->name,
			       .line = line_of(function->script, position < 0 ? function->start : position),
			       .runtime = V8_FRAME_TYPE };
}

/* It also tells whether a statement starts there: by its sign, and later by two bits of flags. */
static s64 take_code_step(const struct v8 *v8, struct cursor *steps)
{
	u32 number = (u32)cursor_varint(steps);

	return v8->layout.major >= FIRST_WITH_STEP_FLAGS ? number >> 2 : number >> 1;
}

/* Pairs of steps, in the code and in the source. */
u64 js_find_position(struct v8 *v8, u64 table, s64 offset)
{
	struct buffer copy = { 0 };
	struct cursor steps = v8_bytes(v8, table, &copy);
	u64 position = 0;

	for (s64 at = -1; cursor_left(&steps);) {
		at += take_code_step(v8, &steps);
		if (at > offset)
			break;
		position += (u64)unzigzag(cursor_varint(&steps));
	}
	buffer_free(&copy);
	return cursor_overran(&steps) ? 0 : position;
}

struct named_frames js_name_bytecode(struct v8 *v8, const struct js_function *function, s64 offset)
{
	struct code_context *context = v8->context;
	u64 key = code_key(V8_PLACE, (uintptr_t)function, (u64)offset);
	const struct frame *kept = map_get(&context->cache, key);

	if (kept)
		return (struct named_frames){ .frames = kept, .count = 1 };
	/* V8 makes the table only once it needs it. */
	u64 table = offset < 0 ? 0 : v8_field(v8, function->bytecode, v8->layout.bytecode_positions);
	bool has_table = v8_type(v8, table) == v8->layout.type_positions;
	struct frame frame =
		js_frame(function, js_script_position(has_table ? js_find_position(v8, table, offset) : 0));
	struct named_frames names = code_keep_frames(context, &frame, 1);

	map_put(&context->cache, key, (void *)names.frames);
	return names;
}
