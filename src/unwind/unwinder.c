#include "unwind/unwinder.h"

#include <stdlib.h>

struct unwinder {
	struct address_spaces *spaces;
	struct arena passing; /* frames of the present stack alone */
	struct stack stack;
	const struct frame *frames[STACK_DEPTH_MAX];
	u64 addresses[STACK_DEPTH_MAX];
};

struct unwinder *unwinder_new(struct address_spaces *spaces)
{
	struct unwinder *unwinder = NEW(struct unwinder);

	unwinder->spaces = spaces;
	return unwinder;
}

void unwinder_free(struct unwinder *unwinder)
{
	if (!unwinder)
		return;
	arena_free(&unwinder->passing);
	free(unwinder);
}

void unwinder_begin(struct unwinder *unwinder)
{
	unwinder->stack = (struct stack){ .frames = unwinder->frames };
	arena_reset(&unwinder->passing);
}

void unwinder_add_frame(struct unwinder *unwinder, const struct frame *frame)
{
	if (unwinder->stack.depth < STACK_DEPTH_MAX)
		unwinder->frames[unwinder->stack.depth++] = frame;
	else
		unwinder->stack.cut = true;
}

static void add_mapped(struct unwinder *unwinder, const struct mapping *mapping, u64 address)
{
	if (mapping && mapping->file) {
		/* A memfd that holds no ELF file is as good as anonymous. */
		if (!strncmp(mapping->file->path, "/memfd:", strlen("/memfd:")) &&
		    !mapped_file_binary(mapping->file))
			address = mapping->start;
		size_t count;
		const struct frame *frames =
			mapped_file_frames(mapping->file, mapping_offset(mapping, address), &count);

		for (size_t i = 0; i < count; i++)
			unwinder_add_frame(unwinder, &frames[i]);
		return;
	}
	struct frame *frame = arena_alloc(&unwinder->passing, sizeof(*frame));

	/* Nothing tells where its functions start, so a region is one frame. */
	*frame = (struct frame){ .file = mapping ? "[anon]" : NULL,
				 .offset = mapping ? mapping->start : address };
	frame_seal(frame);
	unwinder_add_frame(unwinder, frame);
}

void unwinder_add_address(struct unwinder *unwinder, s32 pid, u64 address)
{
	add_mapped(unwinder, address_space_find(address_spaces_get(unwinder->spaces, pid), address), address);
}

bool unwinder_add_raw(struct unwinder *unwinder, s32 pid, const struct raw_stack *raw)
{
	const struct address_space *space = address_spaces_get(unwinder->spaces, pid);
	bool whole;
	size_t count = unwind(space, raw, unwinder->addresses, STACK_DEPTH_MAX, &whole);

	for (size_t i = 0; i < count; i++)
		add_mapped(unwinder, address_space_find(space, unwinder->addresses[i]),
			   unwinder->addresses[i]);
	return whole;
}

const struct stack *unwinder_finish(struct unwinder *unwinder, bool cut)
{
	unwinder->stack.cut |= cut;
	stack_seal(&unwinder->stack);
	return &unwinder->stack;
}
