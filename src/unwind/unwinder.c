#include "unwind/unwinder.h"

#include <stdlib.h>

#include "base/intern.h"
#include "symbols/kallsyms.h"

struct stacks {
	struct spaces *spaces;
	kernel_name_fn *name_kernel;
	void *context;
	struct map kernel_frames;
	struct intern kernel_texts; /* its arena holds the frames too */
	struct arena passing;	    /* frames of the present stack alone */
	struct stack stack;
	const struct frame *frames[STACK_DEPTH_MAX];
	u64 addresses[STACK_DEPTH_MAX];
};

void name_by_kallsyms(void *context, u64 address, struct kernel_name *name)
{
	const struct kernel_symbol *symbol = kallsyms_at(context, address);

	if (symbol)
		*name = (struct kernel_name){ symbol->name, symbol->module, address - symbol->start };
}

struct stacks *stacks_new(struct spaces *spaces, kernel_name_fn *name_kernel, void *context)
{
	struct stacks *stacks = NEW(struct stacks);

	stacks->spaces = spaces;
	stacks->name_kernel = name_kernel;
	stacks->context = context;
	return stacks;
}

void stacks_free(struct stacks *stacks)
{
	if (!stacks)
		return;
	map_free(&stacks->kernel_frames, NULL);
	intern_free(&stacks->kernel_texts);
	arena_free(&stacks->passing);
	free(stacks);
}

void stacks_forget_kernel(struct stacks *stacks)
{
	map_free(&stacks->kernel_frames, NULL);
	intern_clear(&stacks->kernel_texts);
}

void stacks_begin(struct stacks *stacks)
{
	stacks->stack = (struct stack){ stacks->frames };
	arena_reset(&stacks->passing);
}

void stacks_add_frame(struct stacks *stacks, const struct frame *frame)
{
	if (stacks->stack.depth < STACK_DEPTH_MAX)
		stacks->frames[stacks->stack.depth++] = frame;
	else
		stacks->stack.cut = true;
}

const struct frame *stacks_kernel_frame(struct stacks *stacks, u64 address)
{
	struct frame *frame = map_get(&stacks->kernel_frames, address);
	struct kernel_name name = { .offset = address };

	if (frame)
		return frame;
	stacks->name_kernel(stacks->context, address, &name);
	frame = arena_alloc(&stacks->kernel_texts.arena, sizeof(*frame));
	*frame = (struct frame){ intern_text(&stacks->kernel_texts, name.function),
				 name.module ? intern_text(&stacks->kernel_texts, name.module) : "[kernel]",
				 .offset = name.offset, .flags = FRAME_KERNEL };
	frame_seal(frame);
	map_put(&stacks->kernel_frames, address, frame);
	return frame;
}

static void add_mapped(struct stacks *stacks, const struct mapping *mapping, u64 address)
{
	if (mapping && mapping->file) {
		size_t count;
		const struct frame *frames =
			mapped_file_frames(mapping->file, mapping_offset(mapping, address), &count);

		for (size_t i = 0; i < count; i++)
			stacks_add_frame(stacks, &frames[i]);
		return;
	}
	struct frame *frame = arena_alloc(&stacks->passing, sizeof(*frame));

	*frame = (struct frame){ .file = mapping ? "[anon]" : NULL, .offset = address };
	frame_seal(frame);
	stacks_add_frame(stacks, frame);
}

void stacks_add_address(struct stacks *stacks, s32 pid, u64 address)
{
	add_mapped(stacks, space_find(spaces_get(stacks->spaces, pid), address), address);
}

bool stacks_add_raw(struct stacks *stacks, s32 pid, const struct raw_stack *raw)
{
	const struct space *space = spaces_get(stacks->spaces, pid);
	bool whole;
	size_t count = unwind(space, raw, stacks->addresses, STACK_DEPTH_MAX, &whole);

	for (size_t i = 0; i < count; i++)
		add_mapped(stacks, space_find(space, stacks->addresses[i]), stacks->addresses[i]);
	return whole;
}

const struct stack *stacks_finish(struct stacks *stacks, bool cut)
{
	stacks->stack.cut |= cut;
	stack_seal(&stacks->stack);
	return &stacks->stack;
}
