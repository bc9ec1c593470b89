#include "runtimes/common/code_reader.h"

#include "unwind/instructions.h"

struct named_frames code_keep_frames(struct code_context *context, struct frame *frames, u32 count)
{
	struct frame *kept = arena_alloc(&context->arena, count * sizeof(*kept));

	for (u32 i = 0; i < count; i++) {
		kept[i] = frames[i];
		kept[i].flags = i + 1 < count ? FRAME_INLINED : 0;
		frame_seal(&kept[i]);
	}
	return (struct named_frames){ .frames = kept, .count = count };
}

struct named_frames code_name(struct code_context *context, const char *runtime, const char *name)
{
	struct frame frame = { .function = arena_copy(&context->arena, name, strlen(name)),
			       .runtime = runtime };

	return code_keep_frames(context, &frame, 1);
}

/* Runtimes patch calls and entries in code that stays, so a few bytes may differ. */
bool code_is_as_sampled(struct code_context *context, const struct frame_walk *walk)
{
	u8 now[WALK_CODE_SZ];
	size_t changed = 0;

	if (walk->depth || !context->walk || cursor_left(&context->walk->texts) < sizeof(now) ||
	    !remote_read(&context->memory, walk_pc(walk) & -WALK_CODE_SZ, now, sizeof(now)))
		return true;
	for (size_t i = 0; i < sizeof(now); i++)
		changed += now[i] != context->walk->texts.at[i];
	return changed <= sizeof(now) / 4;
}

bool code_follows_call(struct code_context *context, u64 address)
{
	u8 code[CODE_REACH];

	return remote_read(&context->memory, address - sizeof(code), code, sizeof(code)) &&
	       machine_follows_call(code + sizeof(code));
}

static bool read_code(void *memory, u64 address, void *bytes, size_t size)
{
	return remote_read(memory, address, bytes, size);
}

struct lookahead code_lookahead(struct code_context *context, const struct frame_walk *walk, u64 start,
				u64 end, unsigned steps_max)
{
	return (struct lookahead){
		.read = read_code,
		.context = &context->memory,
		.raw = walk->raw,
		.start = start,
		.end = end,
		.steps_max = steps_max,
		.pc = walk_pc(walk),
		.sp = walk_sp(walk),
		.fp = walk_fp(walk),
		.link = walk_link(walk),
	};
}

struct lookahead code_lookahead_at(struct code_context *context, u64 pc, u64 end, unsigned steps_max)
{
	static const struct raw_stack no_stack;

	return (struct lookahead){
		.read = read_code,
		.context = &context->memory,
		.raw = &no_stack,
		.start = pc,
		.end = end,
		.steps_max = steps_max,
		.pc = pc,
		.sp = pc,
	};
}
