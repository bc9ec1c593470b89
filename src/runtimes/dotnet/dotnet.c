/* Unwinds .NET's frames. Each method has unwind codes in the format of Windows, also on Linux. */
#include <stdlib.h>

#include "runtimes/dotnet/code_map.h"
#include "symbols/exports.h"
#include "unwind/instructions.h"

#define WORD_SZ sizeof(u64)
#define DESCRIPTOR "DotNetRuntimeContractDescriptor"
#define VERSION_LEAD "@(#)Version "
#define EPILOGUE_STEPS 12
#define STUB_STEPS 48
#define STUB_REACH 256

/* Its code lies in memory of its own, and in assemblies, which are no ELF files. */
static bool may_be_managed(const struct mapping *mapping)
{
	return mapping && !(mapping->file && mapped_file_binary(mapping->file));
}

static enum walk_result leave_frameless(struct clr *clr, struct frame_walk *walk,
					const struct lookahead *ahead)
{
	u64 pc = lookahead_caller_pc(ahead);

	return code_follows_call(clr->context, pc)
		       ? walk_return(walk, pc, lookahead_caller_sp(ahead), ahead->fp)
		       : STEP_FAILED;
}

/* Stubs and write barriers have no frame. */
static enum walk_result leave_stub(struct clr *clr, struct frame_walk *walk)
{
	u64 pc = walk_pc(walk);
	struct lookahead ahead = code_lookahead(clr->context, walk, pc, pc + STUB_REACH, STUB_STEPS);
	enum lookahead_end end = walk->was_stopped ? machine_look_ahead(&ahead) : AHEAD_LOST;

	return end == AHEAD_RETURNS || end == AHEAD_JUMPS ? leave_frameless(clr, walk, &ahead) : STEP_FAILED;
}

static enum walk_result leave_method(struct clr *clr, struct frame_walk *walk, const struct clr_site *site)
{
	struct lookahead ahead = code_lookahead(clr->context, walk, site->start, site->end, EPILOGUE_STEPS);
	u8 info[UNWIND_INFO_SZ_MAX];

	/* The codes do not hold in an epilogue, which may end in a tail call. */
	if (walk->was_stopped) {
		enum lookahead_end end = machine_look_ahead(&ahead);
		bool has_left = end == AHEAD_JUMPS &&
				(ahead.sp > walk_sp(walk) || ahead.pc - walk_pc(walk) < CODE_REACH / 2);

		if ((end == AHEAD_RETURNS || has_left) && leave_frameless(clr, walk, &ahead) == STEP_MADE)
			return STEP_MADE;
	}
	size_t size = UNWIND_INFO_HEAD_SZ + 2 * remote_number(clr->memory, site->unwind_info + 2, 1);
	u64 sp = walk_sp(walk), fp = walk_fp(walk);

	if (!remote_read(clr->memory, site->unwind_info, info, size) ||
	    !machine_undo_prologue(cursor_over(info, size), walk_pc(walk) - site->start, walk->raw, &sp, &fp))
		return STEP_FAILED;
	return walk_return(walk, walk_word(walk, sp), sp + WORD_SZ, fp);
}

/* The runtime fills in its tables as it starts, so they are read once there is managed code. */
static bool is_ready(struct clr *clr)
{
	if (!clr->has_layout) {
		clr->has_layout =
			dotnet_layout_read(&clr->layout, clr->memory, clr->descriptor) ||
			dotnet_layout_of_version(&clr->layout, clr->memory, clr->major, clr->debugger_table);
		clr->context->is_unreadable = !clr->has_layout;
	}
	return clr->has_layout;
}

static enum walk_result dotnet_step(void *state, struct frame_walk *walk, const struct mapping *mapping,
				    struct named_frames *names)
{
	struct clr *clr = state;

	if (!may_be_managed(mapping) || !is_ready(clr))
		return STEP_UNDECIDED;
	if (!code_is_as_sampled(clr->context, walk))
		return STEP_FAILED;
	const struct clr_site *site = clr_site_at(clr, walk_pc(walk) - !walk->was_stopped);

	if (site) {
		*names = site->name;
		return leave_method(clr, walk, site);
	}
	enum walk_result step = leave_stub(clr, walk);

	if (step == STEP_MADE)
		*names = clr->stub_name;
	return step;
}

/* 0 if it does not say. */
static u32 find_major(const struct image *image)
{
	struct cursor data = image_section_bytes(image, ".data");
	const u8 *lead = memmem(data.at, cursor_left(&data), VERSION_LEAD, strlen(VERSION_LEAD));
	char digits[4] = "";

	if (!lead)
		return 0;
	cursor_take(&data, (size_t)(lead - data.at) + strlen(VERSION_LEAD));
	memcpy(digits, data.at, MIN(cursor_left(&data), sizeof(digits) - 1));
	return (u32)strtoul(digits, NULL, 10);
}

static u64 address_of(const struct runtime_build *build, const struct image *image, const char *name)
{
	GElf_Sym symbol;

	return export_find(image, name, &symbol) ? build->root + symbol.st_value : 0;
}

static void *dotnet_open(struct code_context *context, const struct runtime_build *build,
			 const struct image *image)
{
	struct clr *clr = arena_alloc(&context->arena, sizeof(*clr));

	*clr = (struct clr){
		.context = context,
		.memory = &context->memory,
		.major = find_major(image),
		.descriptor = address_of(build, image, DESCRIPTOR),
		.debugger_table = address_of(build, image, "g_dacTable"),
		.stub_name = code_name(context, DOTNET_FRAME_TYPE, "(stub)"),
	};
	context->is_unreadable = !ARCH_UNWINDS_DOTNET;
	return clr;
}

static bool dotnet_recognise(const struct image *image, struct runtime_build *build)
{
	GElf_Sym symbol;

	return export_find(image, "coreclr_initialize", &symbol) || export_find(image, DESCRIPTOR, &symbol);
}

const struct runtime dotnet_runtime = {
	.kind = RUNTIME_DOTNET,
	.walker = WALKER_CODE,
	.title = ".NET",
	.name = DOTNET_FRAME_TYPE,
	.recognise = dotnet_recognise,
	.reader = &(const struct code_reader){ .open = dotnet_open, .step = dotnet_step },
	.versions = ARCH_UNWINDS_DOTNET ? "8 to 10" : "only by its perf map",
};
