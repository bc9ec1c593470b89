#include "output/top/stack_times.h"

#include "base/clock.h"
#include "base/escape.h"
#include "base/intern.h"
#include "base/sort.h"
#include "output/phrases.h"

#define STACKS_SHOWN 50

struct stack_time {
	const char *text; /* a state, and then a line for each frame */
	u64 ns;
};

struct stack_times {
	struct sink sink;
	struct buffer *out;
	const struct trace_info *info;
	struct intern texts;
	ARRAY(struct stack_time) stacks; /* by text */
	struct buffer text, label;
	u64 total_ns;
	bool has_loss;
};

static int stack_times_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	((struct stack_times *)sink)->info = info;
	return 0;
}

static void write_stack(struct stack_times *self, const struct event *event)
{
	self->text.size = 0;
	buffer_add_text(&self->text, event->type->kind == KIND_SAMPLE ? "running\n" : "blocked\n");
	for (u32 i = 0; i < event->stack->depth; i++) {
		self->label.size = 0;
		frame_label(&self->label, event->stack->frames[i]);
		buffer_add_text(&self->text, "    ");
		escape_text(&self->text, self->label.data, self->label.size, ESCAPE_BARE);
		buffer_add_text(&self->text,
				event->stack->frames[i]->flags & FRAME_KERNEL ? " [kernel]\n" : "\n");
	}
	buffer_add_text(&self->text, event->stack->cut ? "    (the stack is cut)\n" : "");
}

static int stack_times_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct stack_times *self = (struct stack_times *)sink;
	u64 ns = event->type->kind == KIND_SAMPLE ? NS_PER_S / MAX(self->info->sample_hz, 1) : event->dur;
	bool is_new;

	self->has_loss |= event->type->shape == SHAPE_LOSS;
	if (!event->stack)
		return 0;
	write_stack(self, event);
	u32 number = intern_add(&self->texts, self->text.data, self->text.size, &is_new);

	if (is_new)
		array_push(&self->stacks,
			   (struct stack_time){ .text = self->texts.entries.items[number].bytes });
	self->stacks.items[number].ns += ns;
	self->total_ns += ns;
	return 0;
}

static int longer_first(const void *first, const void *second)
{
	return descending(((const struct stack_time *)first)->ns, ((const struct stack_time *)second)->ns);
}

static int stack_times_finish(struct sink *sink, struct error *err)
{
	struct stack_times *self = (struct stack_times *)sink;

	array_sort(&self->stacks, longer_first);
	buffer_add_text(self->out, self->has_loss ? "Some stacks were lost.\n" : "");
	buffer_add_text(self->out, self->stacks.count ? "" : "No stack was seen.\n");
	for (size_t i = 0; i < MIN(self->stacks.count, STACKS_SHOWN); i++) {
		phrase_share(self->out, self->stacks.items[i].ns, self->total_ns);
		buffer_printf(self->out, " %s\n", self->stacks.items[i].text);
	}
	if (self->stacks.count > STACKS_SHOWN)
		buffer_printf(self->out, "%zu more\n", self->stacks.count - STACKS_SHOWN);
	return 0;
}

static void stack_times_free(struct sink *sink)
{
	struct stack_times *self = (struct stack_times *)sink;

	intern_free(&self->texts);
	free(self->stacks.items);
	buffer_free(&self->text);
	buffer_free(&self->label);
	free(self);
}

struct sink *stack_times_new(struct buffer *out)
{
	struct stack_times *self = NEW(struct stack_times);

	self->sink = (struct sink){
		.start = stack_times_start,
		.event = stack_times_event,
		.finish = stack_times_finish,
		.free = stack_times_free,
	};
	self->out = out;
	return &self->sink;
}
