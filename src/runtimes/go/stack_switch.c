/* The callers are those that the runtime's own traceback finds for a profile. */
#include "runtimes/go/stack_switch.h"

#include "symbols/go_frame.h"

#define WORD_SZ sizeof(u64)

void go_switches_begin(struct go_switches *self, const struct walk_reader *walk)
{
	*self = (struct go_switches){ 0 };
	if (cursor_left(&walk->texts) >= sizeof(self->stacks))
		memcpy(&self->stacks, walk->texts.at, sizeof(self->stacks));
}

static const struct unwind_rule *rule_at(const struct frame_walk *walk, u64 address)
{
	const struct mapping *mapping = address_space_find(walk->space, address);

	return mapping && mapping->file ? mapped_file_rule(mapping->file, mapping_offset(mapping, address))
					: NULL;
}

/* Another stack may lie below this one. */
static enum walk_result resume(struct frame_walk *walk, u64 pc, u64 sp)
{
	u64 fp = walk_fp(walk);

	registers_set(&walk->registers, walk->registers.sp, 0);
	return walk_return(walk, pc, sp, fp);
}

static bool has_frame(const struct unwind_rule *rule)
{
	return rule->count > GO_SAVED_FP;
}

static u64 saved_word(const struct frame_walk *walk, const struct unwind_rule *rule, unsigned which, u64 end)
{
	return walk_word(walk, end + (u64)rule->saved[which].offset);
}

static enum walk_result leave_frame(struct frame_walk *walk, const struct unwind_rule *rule, u64 sp)
{
	if (!rule)
		return STEP_FAILED;
	u64 end = sp + (u64)rule->frame.offset;

	if (has_frame(rule))
		registers_set(&walk->registers, walk->registers.fp, saved_word(walk, rule, GO_SAVED_FP, end));
	return resume(walk, rule->count ? saved_word(walk, rule, GO_SAVED_RETURN, end) : walk_link(walk),
		      end);
}

static bool is_on_goroutine(const struct go_switches *self, u64 sp)
{
	return sp >= self->stacks.low && sp < self->stacks.high;
}

/*
 * The goroutine's saved place is in systemstack_switch, which stands for a frame of the function that left.
 */
static enum walk_result return_to_goroutine(struct go_switches *self, struct frame_walk *walk,
					    bool has_stand_in)
{
	u64 pc = self->stacks.pc, sp = self->stacks.sp;

	if (!self->stacks.high || self->has_left_goroutine)
		return STEP_ROOT;
	if (!is_on_goroutine(self, sp))
		return STEP_FAILED;
	self->stacks.sp = 0;
	if (has_stand_in)
		return leave_frame(walk, rule_at(walk, pc), sp);
	enum walk_result step = resume(walk, pc, sp);

	/* The function that needs more stack has not yet saved its return address. */
	if (ARCH_HAS_LINK_REGISTER)
		registers_set(&walk->registers, ARCH_LINK_REGISTER, self->stacks.link);
	return step;
}

/* cgocallback has a frame on each stack. The goroutine's lies on the place that asmcgocall saved. */
static enum walk_result return_to_c(struct go_switches *self, struct frame_walk *walk,
				    const struct unwind_rule *rule)
{
	u64 end = walk_sp(walk) + (u64)rule->frame.offset, system_sp = self->stacks.system_sp;

	if (!system_sp || !rule->count)
		return STEP_FAILED;
	self->stacks.pc = saved_word(walk, rule, GO_SAVED_RETURN, end);
	self->stacks.sp = end;
	self->stacks.system_sp = walk_word(walk, system_sp + ARCH_GO_OUTER_SP_AT);
	return leave_frame(walk, rule, system_sp);
}

/* For a function that aligns the stack pointer, and so has a frame of no known size. */
static enum walk_result leave_by_pointer(struct frame_walk *walk, const struct unwind_rule *rule)
{
	if (!has_frame(rule))
		return walk->was_stopped ? leave_frame(walk, rule, walk_sp(walk)) : STEP_FAILED;
	u64 end = walk_fp(walk) - (u64)rule->saved[GO_SAVED_FP].offset;

	return walk_return(walk, saved_word(walk, rule, GO_SAVED_RETURN, end), end,
			   saved_word(walk, rule, GO_SAVED_FP, end));
}

/* Called on the thread's own stack, asmcgocall stays there. */
static bool has_stayed(const struct go_switches *self, const struct frame_walk *walk)
{
	u64 sp = walk_sp(walk), fp = walk_fp(walk);

	/* Below its frame it then notes that there is no goroutine to go back to. */
	if (ARCH_HAS_LINK_REGISTER)
		return fp == sp - WORD_SZ || (fp == sp + WORD_SZ && !walk_word(walk, sp));
	return fp >= sp && walk_word(walk, fp + WORD_SZ) && !is_on_goroutine(self, fp);
}

enum walk_result go_switches_step(struct go_switches *self, struct frame_walk *walk,
				  const struct mapping *mapping)
{
	u64 address = walk_pc(walk) - !walk->was_stopped;
	size_t count;

	if (!mapping || !mapping->file)
		return STEP_UNDECIDED;
	const struct unwind_rule *rule = rule_at(walk, address);
	const struct frame *frames =
		mapped_file_frames(mapping->file, mapping_offset(mapping, address), &count);
	const char *name = frames[count - 1].function ? frames[count - 1].function : "";
	bool on_goroutine = is_on_goroutine(self, walk_sp(walk));

	self->has_left_goroutine |= !strcmp(name, "runtime.schedule");
	if (!rule || !rule->switches_stack)
		return STEP_UNDECIDED;
	if (!strcmp(name, "runtime.cgocallback"))
		return on_goroutine ? return_to_c(self, walk, rule) : leave_frame(walk, rule, walk_sp(walk));
	if (self->stacks.vdso_sp) {
		u64 sp = self->stacks.vdso_sp;

		self->stacks.vdso_sp = 0;
		return resume(walk, self->stacks.vdso_pc, sp);
	}
	if (on_goroutine)
		return leave_frame(walk, rule, walk_sp(walk));
	if (!strcmp(name, "runtime.morestack"))
		return return_to_goroutine(self, walk, false);
	if (!strcmp(name, "runtime.systemstack") ||
	    (!strcmp(name, "runtime.asmcgocall") && !has_stayed(self, walk)))
		return return_to_goroutine(self, walk, true);
	return leave_by_pointer(walk, rule);
}
