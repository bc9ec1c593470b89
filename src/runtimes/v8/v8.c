/*
 * Unwinds V8's frames, which all have a frame pointer once they are built. A frame is named only if two sides
 * agree: the function that it holds, and its bytecode or the code that it runs.
 */
#include "runtimes/v8/heap.h"
#include "symbols/exports.h"
#include "unwind/instructions.h"

#define WORD_SZ sizeof(u64)
#define STEPS_MAX 48
#define BUILTIN_REACH 4096
#define PUSHED_WORDS_MAX 4

_Static_assert(sizeof(struct v8_layout) <= WALK_LAYOUT_WORDS * sizeof(s32), "it must fit the map");

/* The builtins are a part of V8's file that has no unwind table, or a copy of it. */
static bool is_generated(const struct v8 *v8, const struct mapping *mapping, u64 address)
{
	if (!mapping || !mapping->file)
		return mapping;
	struct binary *binary = mapped_file_binary(mapping->file);

	return binary && binary_image(binary) == v8->image &&
	       !mapped_file_rule(mapping->file, mapping_offset(mapping, address));
}

static bool is_function_frame(const struct frame_walk *walk, u64 fp)
{
	return v8_is_object(walk_word(walk, fp - V8_CONTEXT_AT)) &&
	       v8_is_object(walk_word(walk, fp - V8_FUNCTION_AT));
}

/* The frame's function as the kernel side saw it, or all zeros. The hints are in the order of the stack. */
static struct v8_hint find_hint(const struct v8 *v8, u64 fp)
{
	const struct walk_reader *walk = v8->context->walk;
	size_t size = walk ? cursor_left(&walk->texts) : 0;
	size_t low = 0, high = size > WALK_CODE_SZ ? (size - WALK_CODE_SZ) / sizeof(struct v8_hint) : 0;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		struct v8_hint hint;

		memcpy(&hint, walk->texts.at + WALK_CODE_SZ + middle * sizeof(hint), sizeof(hint));
		if (hint.frame == fp)
			return hint;
		if (hint.frame < fp)
			low = middle + 1;
		else
			high = middle;
	}
	return (struct v8_hint){ 0 };
}

static u64 shared_of(struct v8 *v8, const struct frame_walk *walk, u64 fp)
{
	return find_hint(v8, fp).shared
		       ?: v8_field(v8, walk_word(walk, fp - V8_FUNCTION_AT), v8->layout.function_shared);
}

/* Without a hint, a function that was read after the stack is doubted while others are being replaced. */
static bool did_run(const struct v8 *v8, const struct js_function *function, const struct v8_hint *hint)
{
	u64 time_ns = v8->memory->time_ns;

	if (!function)
		return false;
	if (hint->shared)
		return !memcmp(&function->number, &hint->number, sizeof(hint->number));
	return time_ns >= v8->replaced_ns + CODE_RECENT_NS ||
	       (function->read_ns <= time_ns && !v8->memory->is_gone);
}

/* `site` is NULL in a builtin, such as the interpreter. */
static struct named_frames name_function(struct v8 *v8, const struct frame_walk *walk,
					 const struct js_site *site)
{
	u64 fp = walk_fp(walk), bytecode = walk_word(walk, fp - V8_BYTECODE_AT);
	u64 offset = walk_word(walk, fp - V8_BYTECODE_OFFSET_AT);
	struct v8_hint hint = find_hint(v8, fp);

	if (site && did_run(v8, site->function, &hint) &&
	    (hint.shared || walk->was_stopped || code_follows_call(v8->context, walk_pc(walk))))
		return site->names;
	const struct js_function *function = js_function_at(v8, shared_of(v8, walk, fp));

	if (!hint.shared && (!function || function->bytecode != bytecode))
		function = js_function_with(v8, bytecode);
	if (!did_run(v8, function, &hint))
		return (struct named_frames){ 0 };
	if (function->bytecode != bytecode)
		return js_name_bytecode(v8, function, -1);
	if (site || v8_is_object(offset))
		return js_name_bytecode(v8, function,
					site && site->bytecode == bytecode ? site->bytecode_offset : -1);
	return js_name_bytecode(v8, function,
				(s64)v8_number(offset) + V8_POINTER_TAG - v8->layout.bytecode_data);
}

static bool try_return(struct v8 *v8, struct frame_walk *walk, u64 pc, u64 sp)
{
	pc = walk_strip(walk, pc);
	return address_space_find(walk->space, pc) && code_follows_call(v8->context, pc) &&
	       walk_return(walk, pc, sp, walk_fp(walk)) == STEP_MADE;
}

/* Until its first call, code that has built a frame still has the return address in the link register. */
static bool leave_frameless(struct v8 *v8, struct frame_walk *walk)
{
	u64 sp = walk_sp(walk), fp = walk_fp(walk);

	if (ARCH_HAS_LINK_REGISTER)
		return walk_link(walk) != walk_word(walk, fp + WORD_SZ) &&
		       try_return(v8, walk, walk_link(walk), sp);
	for (u64 slot = sp; slot < MIN(sp + PUSHED_WORDS_MAX * WORD_SZ, fp - V8_FUNCTION_AT); slot += WORD_SZ)
		if (try_return(v8, walk, walk_word(walk, slot), slot + WORD_SZ))
			return true;
	return false;
}

/* For a thread that was stopped while the frame pointer was its caller's. STEP_UNDECIDED if it was not. */
static enum walk_result leave_unbuilt(struct v8 *v8, struct frame_walk *walk, const struct js_site *site)
{
	u64 pc = walk_pc(walk), sp = walk_sp(walk), fp = walk_fp(walk);
	struct lookahead ahead = code_lookahead(v8->context, walk, site ? site->start : pc - BUILTIN_REACH,
						site ? site->end : pc + BUILTIN_REACH, STEPS_MAX);
	enum lookahead_end end = machine_look_ahead(&ahead);

	/* Between the push and the move, it is the move that shows a frame to be new. */
	if (!ahead.saved_at && ahead.fp == sp && fp != sp && walk_word(walk, sp) == fp) {
		ahead.saved_at = sp;
		ahead.saved_fp = fp;
	}
	if (ahead.saved_at && (ahead.fp == ahead.saved_at || end == AHEAD_RETURNS) &&
	    try_return(v8, walk, lookahead_word(&ahead, ahead.saved_at + WORD_SZ),
		       ahead.saved_at + 2 * WORD_SZ))
		return STEP_MADE;
	/* Where it drops arguments on the way, the stack pointer is lost, but no frame of V8's needs that. */
	if (end == AHEAD_RETURNS && ahead.fp == fp &&
	    try_return(v8, walk, lookahead_caller_pc(&ahead), MAX(lookahead_caller_sp(&ahead), sp)))
		return STEP_MADE;
	if (!is_function_frame(walk, fp))
		return STEP_UNDECIDED;
	/*
	 * Bytecode handlers and many builtins have no frame, and nor has code in its first or last
	 * instructions.
	 */
	u64 shared = shared_of(v8, walk, fp);
	bool is_own = site && (site->shared ? site->shared == shared
					    : site->bytecode == walk_word(walk, fp - V8_BYTECODE_AT));

	return !is_own && js_function_at(v8, shared) && leave_frameless(v8, walk) ? STEP_MADE
										  : STEP_UNDECIDED;
}

static enum walk_result v8_step(void *state, struct frame_walk *walk, const struct mapping *mapping,
				struct named_frames *names)
{
	struct v8 *v8 = state;
	u64 address = walk_pc(walk) - !walk->was_stopped, fp = walk_fp(walk);

	if (!is_generated(v8, mapping, address))
		return STEP_UNDECIDED;
	bool is_current = code_is_as_sampled(v8->context, walk);
	const struct js_site *site =
		mapping->file || !is_current ? NULL : js_site_at(v8, address, walk->was_stopped);
	enum walk_result step =
		walk->was_stopped && is_current ? leave_unbuilt(v8, walk, site) : STEP_UNDECIDED;

	if (step != STEP_UNDECIDED) {
		if (site)
			*names = site->names;
		return step;
	}
	if (fp < walk_sp(walk))
		return STEP_FAILED;
	if (is_function_frame(walk, fp) && fp - walk_sp(walk) >= V8_FUNCTION_AT)
		*names = name_function(v8, walk, site);
	else if (site)
		*names = site->names;
	return walk_leave_record(walk, fp, mapping);
}

static void *v8_open(struct code_context *context, const struct runtime_build *build,
		     const struct image *image)
{
	struct v8 *v8 = arena_alloc(&context->arena, sizeof(*v8));

	*v8 = (struct v8){ .context = context, .memory = &context->memory, .image = image };
	memcpy(&v8->layout, build->layout, sizeof(v8->layout));
	context->is_unreadable = !build->has_layout;
	return v8;
}

static bool v8_recognise(const struct image *image, struct runtime_build *build)
{
	struct v8_layout layout;
	GElf_Sym symbol;

	if (!export_find(image, "v8dbg_HeapObjectTag", &symbol))
		return false;
	if (v8_layout_read(&layout, image))
		runtime_build_use(build,
				  &(struct versioned_layout){ .offsets = &layout, .size = sizeof(layout) });
	return true;
}

const struct runtime v8_runtime = {
	.kind = RUNTIME_V8,
	.walker = WALKER_V8,
	.title = "Node",
	.name = V8_FRAME_TYPE,
	.recognise = v8_recognise,
	.reader = &(const struct code_reader){ .open = v8_open, .step = v8_step },
	.versions = "18 to 26",
};
