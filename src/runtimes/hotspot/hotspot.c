/*
 * Unwinds HotSpot's frames. Compiled methods have frames of a fixed size and no frame pointer; the
 * interpreter and most stubs have one. Java is entered from C through the call stub, where the unwind tables
 * take over again.
 */
#include "runtimes/hotspot/jvm.h"
#include "symbols/exports.h"

#define WORD_SZ sizeof(u64)
#define EPILOGUE_STEPS 12
#define STUB_STEPS 400
/* No frame's arguments and locals take more. */
#define LOCALS_SZ_MAX (65536 * WORD_SZ)

/* Words below an interpreted frame's pointer. */
enum {
	SLOT_SENDER_SP = 1,
	SLOT_METHOD = 3,
	SLOT_MIRROR = ARCH_HOTSPOT_MIRROR_SLOT,
	SLOT_BYTECODE = ARCH_HOTSPOT_BYTECODE_SLOT,
};

static bool is_deopt_handler(const struct blob *blob, u64 pc)
{
	return pc == blob->deopt_handlers[0] || pc == blob->deopt_handlers[1];
}

/* Stubs are also called from the runtime's C++. */
static bool is_return_address(struct jvm *jvm, const struct frame_walk *walk, u64 pc, bool may_be_native)
{
	const struct mapping *mapping = address_space_find(walk->space, pc);

	if (!mapping || mapping->file)
		return mapping && may_be_native && code_follows_call(jvm->context, pc);
	const struct code_site *site = jvm_site_at(jvm, pc, false);

	return site && (site->follows_call || site->blob->kind == BLOB_INTERPRETER ||
			is_deopt_handler(site->blob, pc));
}

static bool try_return(struct jvm *jvm, struct frame_walk *walk, u64 pc, u64 sp, u64 fp)
{
	return is_return_address(jvm, walk, walk_strip(walk, pc), !jvm->callee_is_java) &&
	       walk_return(walk, pc, sp, fp) == STEP_MADE;
}

/* For a frame that ends, at `end`, with the caller's frame pointer and the return address. */
static bool leave_frame(struct jvm *jvm, struct frame_walk *walk, const struct lookahead *ahead, u64 end)
{
	return try_return(jvm, walk, lookahead_word(ahead, end - WORD_SZ), end,
			  lookahead_word(ahead, end - 2 * WORD_SZ));
}

static bool leave_frameless(struct jvm *jvm, struct frame_walk *walk, const struct lookahead *ahead)
{
	return try_return(jvm, walk, lookahead_caller_pc(ahead), lookahead_caller_sp(ahead), ahead->fp);
}

/* Around a call of a leaf in the runtime, arm64's code pushes two words below its frame. */
static void pop_after_leaf(const struct frame_walk *walk, struct lookahead *ahead)
{
	struct lookahead next = *ahead;

	next.steps_max = 1;
	machine_look_ahead(&next);
	if (next.sp == walk_sp(walk) + 2 * WORD_SZ && next.fp == ahead->fp)
		*ahead = next;
}

/* Native wrappers and stubs push more than their size tells, but have a frame pointer. */
static bool leave_blob(struct jvm *jvm, struct frame_walk *walk, const struct blob *blob)
{
	bool is_compiled = blob->kind == BLOB_COMPILED, in_prologue = walk_pc(walk) < blob->frame_complete;
	struct lookahead now = code_lookahead(jvm->context, walk, blob->start, blob->end,
					      is_compiled && !in_prologue ? EPILOGUE_STEPS : STUB_STEPS);
	struct lookahead ahead = now;

	ahead.goal = in_prologue ? blob->frame_complete : 0;
	enum lookahead_end end = walk->was_stopped ? machine_look_ahead(&ahead) : AHEAD_CALLS;

	if (end == AHEAD_RETURNS)
		return leave_frameless(jvm, walk, &ahead);
	if (end == AHEAD_JUMPS && (in_prologue || !blob->frame_sz) && leave_frameless(jvm, walk, &ahead))
		return true;
	if (end == AHEAD_LOST && in_prologue)
		return false;
	if (end == AHEAD_LOST || !in_prologue)
		ahead = is_compiled || end == AHEAD_LOST ? now : ahead;
	if (ARCH_HAS_LINK_REGISTER && is_compiled && !walk->was_stopped)
		pop_after_leaf(walk, &ahead);
	if (blob->frame_sz && leave_frame(jvm, walk, &ahead, ahead.sp + blob->frame_sz))
		return true;
	return !is_compiled && ahead.fp && leave_frame(jvm, walk, &ahead, ahead.fp + 2 * WORD_SZ);
}

static u64 sender_sp_of(const struct jvm *jvm, const struct frame_walk *walk)
{
	return walk_register(walk, ARCH_HOTSPOT_SENDER_SP(jvm->layout.version));
}

/*
 * At a method's entry the register for the bytecode holds the caller's stack pointer, and the return address
 * moves about while the locals are pushed.
 */
static bool leave_interpreter_entry(struct jvm *jvm, struct frame_walk *walk, u64 sender_sp)
{
	u64 sp = walk_sp(walk), fp = walk_fp(walk);

	if (fp >= sp && fp < sender_sp)
		return try_return(jvm, walk, walk_word(walk, fp + WORD_SZ), sender_sp, walk_word(walk, fp));
	return try_return(jvm, walk, walk_word(walk, sp), sender_sp, fp) ||
	       try_return(jvm, walk, walk_register(walk, ARCH_HOTSPOT_RETURN), sender_sp, fp) ||
	       try_return(jvm, walk, walk_word(walk, sp + WORD_SZ), sender_sp, fp);
}

/* At a method's exit the frame is gone, and the jump to the caller is a few instructions away. */
static bool leave_interpreter_exit(struct jvm *jvm, struct frame_walk *walk, const struct blob *blob)
{
	u64 sp = walk_sp(walk), fp = walk_fp(walk), sender_sp = sender_sp_of(jvm, walk);
	struct lookahead ahead = code_lookahead(jvm->context, walk, blob->start, blob->end, EPILOGUE_STEPS);

	if (sender_sp - sp > LOCALS_SZ_MAX || (fp >= sp && fp < sender_sp) ||
	    machine_look_ahead(&ahead) != AHEAD_JUMPS)
		return false;
	return try_return(jvm, walk, walk_register(walk, ARCH_HOTSPOT_BYTECODE), sender_sp, fp) ||
	       try_return(jvm, walk, walk_word(walk, sp), sender_sp, fp);
}

/*
 * With a link register, the interpreter has no frame if that leads to other generated code and is not in the
 * frame record. An interpreted caller needs no such care: the frame pointer is then its own.
 */
static bool is_linked_to_caller(struct jvm *jvm, const struct frame_walk *walk, const struct blob *blob)
{
	u64 link = walk_strip(walk, walk_link(walk)), fp = walk_fp(walk);

	return (link < blob->start || link >= blob->end) && is_return_address(jvm, walk, link, false) &&
	       !(fp >= walk_sp(walk) && walk_word(walk, fp + WORD_SZ) == walk_link(walk));
}

static bool leave_by_link(struct jvm *jvm, struct frame_walk *walk, const struct blob *blob)
{
	struct lookahead ahead = code_lookahead(jvm->context, walk, blob->start, blob->end, EPILOGUE_STEPS);
	u64 sp = machine_look_ahead(&ahead) == AHEAD_RETURNS ? ahead.sp : sender_sp_of(jvm, walk);

	return sp - walk_sp(walk) <= LOCALS_SZ_MAX &&
	       try_return(jvm, walk, walk_link(walk), sp, walk_fp(walk));
}

static bool leave_interpreter(struct jvm *jvm, struct frame_walk *walk, const struct blob *blob,
			      struct named_frames *names)
{
	u64 sp = walk_sp(walk), fp = walk_fp(walk);
	u64 bytecode = walk->was_stopped ? walk_register(walk, ARCH_HOTSPOT_BYTECODE) : 0;

	if (ARCH_HAS_LINK_REGISTER) {
		if (walk->was_stopped && is_linked_to_caller(jvm, walk, blob))
			return leave_by_link(jvm, walk, blob);
	} else if (bytecode - sp <= LOCALS_SZ_MAX) {
		return leave_interpreter_entry(jvm, walk, bytecode);
	} else if (walk->was_stopped && leave_interpreter_exit(jvm, walk, blob)) {
		return true;
	}
	if (fp < sp)
		return false;
	if (fp - sp >= SLOT_BYTECODE * WORD_SZ) {
		u64 method = walk_word(walk, fp - SLOT_METHOD * WORD_SZ);
		u64 mirror = walk_word(walk, fp - SLOT_MIRROR * WORD_SZ);
		struct named_frames found = { 0 };

		/* The frame's own copy is written only before a call. */
		if (bytecode)
			found = java_name_bytecode(jvm, method, mirror, bytecode);
		if (!found.count)
			found = java_name_bytecode(jvm, method, mirror,
						   walk_word(walk, fp - SLOT_BYTECODE * WORD_SZ));
		if (found.count)
			*names = found;
	}
	/*
	 * On arm64 a frame may lie in the spare part of an interpreted caller's, above that one's stack
	 * pointer.
	 */
	u64 sender_sp = MAX(walk_word(walk, fp - SLOT_SENDER_SP * WORD_SZ), fp + 2 * WORD_SZ);

	return try_return(jvm, walk, walk_word(walk, fp + WORD_SZ), sender_sp, walk_word(walk, fp));
}

/* A frame that is to be deoptimized returns to a handler, and holds the address that it had. */
static const struct code_site *find_site(struct jvm *jvm, const struct frame_walk *walk)
{
	const struct code_site *site = jvm_site_at(jvm, walk_pc(walk), walk->was_stopped);

	if (!site || walk->was_stopped)
		return site && code_is_as_sampled(jvm->context, walk) ? site : NULL;
	const struct blob *blob = site->blob;

	if (is_deopt_handler(blob, walk_pc(walk))) {
		site = jvm_site_at(jvm, walk_word(walk, walk_sp(walk) + blob->original_pc_at), false);
		return site && site->blob == blob ? site : NULL;
	}
	if (blob->kind == BLOB_INTERPRETER)
		return site;
	/* A thread at a safepoint's poll is made to look as if it had called from there. */
	bool fits = site->is_described ||
		    (site->follows_call && !(blob->kind == BLOB_COMPILED && jvm->callee_is_java));

	return fits ? site : NULL;
}

/* The tables are filled in as the library is loaded, so they are read once there is generated code. */
static bool is_ready(struct jvm *jvm)
{
	if (!jvm->has_layout) {
		jvm->has_layout = hotspot_layout_read(&jvm->layout, &jvm->exports, jvm->memory);
		jvm->context->is_unreadable = !jvm->has_layout;
	}
	return jvm->has_layout;
}

static enum walk_result hotspot_step(void *state, struct frame_walk *walk, const struct mapping *mapping,
				     struct named_frames *names)
{
	struct jvm *jvm = state;

	jvm->callee_is_java &= walk->depth && !walk->was_stopped;
	if (!mapping || mapping->file || !is_ready(jvm)) {
		jvm->callee_is_java = false;
		return STEP_UNDECIDED;
	}
	jvm_check_unloading(jvm);
	const struct code_site *site = find_site(jvm, walk);

	if (!site)
		return jvm_has_code_at(jvm, walk_pc(walk)) ? STEP_FAILED : STEP_UNDECIDED;
	const struct blob *blob = site->blob;

	if (blob->kind == BLOB_STUB || blob->kind == BLOB_INTERPRETER ||
	    jvm_can_name(jvm, blob->named_from_ns))
		*names = site->names;
	jvm->callee_is_java = blob->kind != BLOB_STUB;
	if (blob->kind == BLOB_INTERPRETER)
		return leave_interpreter(jvm, walk, blob, names) ? STEP_MADE : STEP_FAILED;
	return leave_blob(jvm, walk, blob) ? STEP_MADE : STEP_FAILED;
}

static void *hotspot_open(struct code_context *context, const struct runtime_build *build,
			  const struct image *image)
{
	struct jvm *jvm = arena_new(&context->arena, 1, sizeof(*jvm));

	jvm->context = context;
	jvm->memory = &context->memory;
	context->is_unreadable = !hotspot_exports_find(&jvm->exports, image, build->root);
	return jvm;
}

static bool hotspot_recognise(const struct image *image, struct runtime_build *build)
{
	GElf_Sym symbol;

	return export_find(image, "gHotSpotVMStructs", &symbol);
}

const struct runtime hotspot_runtime = {
	.kind = RUNTIME_HOTSPOT,
	.walker = WALKER_CODE,
	.title = "HotSpot",
	.name = JVM_FRAME_TYPE,
	.recognise = hotspot_recognise,
	.reader = &(const struct code_reader){ .open = hotspot_open, .step = hotspot_step },
	.versions = "11 to 25",
};
