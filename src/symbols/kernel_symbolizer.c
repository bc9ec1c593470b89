#include "symbols/kernel_symbolizer.h"

#include <stdlib.h>

#include "base/intern.h"
#include "base/map.h"

struct kernel_symbolizer {
	kernel_name_fn *find;
	void *context;
	struct map frames;   /* by address */
	struct intern texts; /* its arena holds the frames too */
};

struct kernel_symbolizer *kernel_symbolizer_new(kernel_name_fn *find, void *context)
{
	struct kernel_symbolizer *self = NEW(struct kernel_symbolizer);

	self->find = find;
	self->context = context;
	return self;
}

void kernel_symbolizer_free(struct kernel_symbolizer *self)
{
	if (!self)
		return;
	map_free(&self->frames, NULL);
	intern_free(&self->texts);
	free(self);
}

const struct frame *kernel_symbolizer_frame(struct kernel_symbolizer *self, u64 address)
{
	struct frame *frame = map_get(&self->frames, address);
	struct kernel_name name = { .offset = address };

	if (frame)
		return frame;
	self->find(self->context, address, &name);
	frame = arena_alloc(&self->texts.arena, sizeof(*frame));
	*frame = (struct frame){
		.function = intern_text(&self->texts, name.function),
		.file = name.module ? intern_text(&self->texts, name.module) : "[kernel]",
		.offset = name.offset,
		.flags = FRAME_KERNEL,
	};
	frame_seal(frame);
	map_put(&self->frames, address, frame);
	return frame;
}

void kernel_symbolizer_forget(struct kernel_symbolizer *self)
{
	map_free(&self->frames, NULL);
	intern_clear(&self->texts);
}
