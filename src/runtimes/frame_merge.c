/*
 * Each run of interpreted frames goes just inside the native frame of the loop that serves it. CPython's runs
 * say where on the stack that is. The others are paired with the loop's frames by counting, from the root if
 * both stacks reach it: at the leaf, a run and its loop do not begin and end at the same instant.
 */
#include "runtimes/frame_merge.h"

#include <stdlib.h>

struct frame_merger {
	struct arena arena;
	u64 addresses[STACK_DEPTH_MAX], ends[STACK_DEPTH_MAX];
	bool is_loop[STACK_DEPTH_MAX];
	struct named_frames names[STACK_DEPTH_MAX]; /* from the reader of compiled code */
	/* Of the present stack. */
	const struct frame_merge_request *request;
	struct unwinder *unwinder;
	u32 added, frame_count; /* interpreted frames */
};

struct frame_merger *frame_merger_new(void)
{
	return NEW(struct frame_merger);
}

void frame_merger_free(struct frame_merger *self)
{
	if (self)
		arena_free(&self->arena);
	free(self);
}

static bool is_interpreter(const struct frame_merge_request *request, u64 address)
{
	return address - request->code_start < request->code_sz;
}

static bool is_in_loop(const struct frame_merge_request *request, u64 address)
{
	const struct mapping *mapping =
		is_interpreter(request, address) ? address_space_find(request->space, address) : NULL;
	size_t count;

	if (!mapping || !mapping->file)
		return false;
	const struct frame *frames =
		mapped_file_frames(mapping->file, mapping_offset(mapping, address), &count);
	const char *function = frames[count - 1].function;

	for (const char *const *loop = request->build->runtime->loops; function && *loop; loop++)
		if (!strncmp(function, *loop, strlen(*loop)))
			return true;
	return !function && request->build->loop_offset &&
	       frames[count - 1].offset == request->build->loop_offset;
}

static void add_runs_through(struct frame_merger *self, s64 last_run)
{
	const struct frame_merge_request *request = self->request;

	for (; self->added < self->frame_count; self->added++) {
		struct walk_frame raw = walk_frame_at(request->walk, self->added);

		if (raw.run > last_run)
			break;
		unwinder_add_frame(self->unwinder,
				   walk_name(request->walk, &raw, request->build, &self->arena));
	}
}

/* The last frame of the next run. There must be one. */
static struct walk_frame next_run_end(const struct frame_merger *self)
{
	struct walk_frame last = walk_frame_at(self->request->walk, self->added), next;

	for (u32 i = self->added + 1; i < self->frame_count; i++, last = next)
		if ((next = walk_frame_at(self->request->walk, i)).run != last.run)
			break;
	return last;
}

static enum walk_result step_runtime(void *context, struct frame_walk *walk, const struct mapping *mapping)
{
	struct frame_merger *self = context;
	const struct frame_merge_request *request = self->request;
	struct named_frames *names = &self->names[walk->depth];

	*names = (struct named_frames){ 0 };
	enum walk_result step = request->go ? go_switches_step(request->go, walk, mapping) : STEP_UNDECIDED;

	return step == STEP_UNDECIDED && request->code
		       ? compiled_code_step(request->code, walk, mapping, names)
		       : step;
}

static void add_native(struct frame_merger *self, size_t index, bool *whole)
{
	const struct frame_merge_request *request = self->request;
	const struct named_frames *names = &self->names[index];
	u64 address = self->addresses[index];

	for (u32 i = 0; i < names->count; i++)
		unwinder_add_frame(self->unwinder, &names->frames[i]);
	if (names->count)
		return;
	bool is_read = request->code && compiled_code_trouble(request->code) == CODE_READABLE;
	const struct frame *frame =
		request->jit ? jit_frame_at(request->jit, request->space, address, request->time_ns,
					    &self->arena, is_read ? NULL : whole)
			     : NULL;

	if (frame)
		unwinder_add_frame(self->unwinder, frame);
	else
		unwinder_add_address(self->unwinder, request->pid, address);
}

/* With no frame of the loop, the thread is in a part of it that has no symbol, or is on its way in or out. */
static size_t find_loops(struct frame_merger *self, size_t count, bool whole)
{
	size_t found = 0;

	for (size_t i = 0; i < count; i++)
		found += self->is_loop[i] =
			self->request->build && is_in_loop(self->request, self->addresses[i]);
	if (found || !whole || !self->frame_count)
		return found;
	size_t at = 0;

	while (at + 1 < count && !is_interpreter(self->request, self->addresses[at]))
		at++;
	self->is_loop[at] = true;
	return 1;
}

bool frame_merge(struct frame_merger *self, struct unwinder *unwinder,
		 const struct frame_merge_request *request)
{
	const struct walk_reader *walk = request->walk;
	bool whole, walked = walk && walk->head.whole;
	struct walk_guide guide = { .step = step_runtime, .context = self };

	self->request = request;
	size_t count = unwind_guided(request->space, request->raw, &guide, self->addresses, self->ends,
				     STACK_DEPTH_MAX, &whole);

	arena_reset(&self->arena);
	self->unwinder = unwinder;
	self->added = 0;
	self->frame_count = walk ? walk->head.frame_count : 0;
	size_t loop_count = find_loops(self, count, whole);
	u64 start = request->raw->registers.values[request->raw->registers.sp];
	struct walk_frame next = self->frame_count ? next_run_end(self) : (struct walk_frame){ 0 };
	s64 run = 0; /* that of the next frame of the loop */

	if (whole && walked && self->frame_count)
		run = (s64)walk_frame_at(walk, self->frame_count - 1).run + 1 - (s64)loop_count;
	for (size_t i = 0; i < count; start = self->ends[i++]) {
		u32 added = self->added;

		if (next.anchor ? next.anchor >= start && next.anchor < self->ends[i] : self->is_loop[i])
			add_runs_through(self, next.anchor ? next.run : run);
		if (self->added > added && self->added < self->frame_count)
			next = next_run_end(self);
		else if (self->is_loop[i] && next.anchor && added == self->frame_count)
			whole = false; /* frames further out were not found */
		run += self->is_loop[i];
		add_native(self, i, &whole);
	}
	/* A loop with no frames means that the walker did not find the thread. */
	whole &= self->added == self->frame_count && ((walked && self->frame_count) || !loop_count);
	/* The frames whose loop was not reached are still worth having. */
	add_runs_through(self, INT64_MAX);
	return whole;
}
