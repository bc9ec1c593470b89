#include "sources/stack/decoder.h"

#include <stdlib.h>

#include "base/clock.h"
#include "capture/kernel_info.h"
#include "sources/stack/mappings.h"
#include "sources/stack/origins.h"
#include "sources/stack/pending_stacks.h"
#include "sources/stack/repeats.h"
#include "unwind/instructions.h"

#define SWEEP_EVERY_NS (5 * NS_PER_S)

struct stack_decoder {
	struct kernel_symbolizer *kernel;
	struct address_spaces *spaces;
	struct runtime_tracker *runtimes;
	struct mappings *mappings;
	struct unwinder *unwinder;
	struct origins *origins;
	struct pending_stacks pending;
	struct repeats repeats;
	struct note_sink *notes;
	u64 swept_ns;
	bool has_noted_limit;
	bool has_user_frames; /* the record that was unwound last */
};

struct stack_decoder *stack_decoder_new(struct capture *capture, const struct bpf_map *walked,
					struct error *err)
{
	const struct capture_config *config = capture->config;
	struct kernel_symbolizer *kernel = kernel_info_symbolizer(capture->kernel, err);

	if (!kernel)
		return NULL;
	struct stack_decoder *self = NEW(struct stack_decoder);

	self->kernel = kernel;
	self->spaces = address_spaces_new(NULL);
	if (!config->source_lines)
		address_spaces_skip_lines(self->spaces);
	address_spaces_limit(self->spaces, config->tables_sz);
	self->notes = capture->notes;
	self->runtimes = runtime_tracker_new(config->runtimes, walked, capture->notes);
	self->mappings = mappings_new(capture, self->spaces, self->runtimes);
	self->unwinder = unwinder_new(self->spaces);
	self->origins = config->origins ? origins_new(self->spaces, capture->notes) : NULL;
	return self;
}

void stack_decoder_free(struct stack_decoder *self)
{
	if (!self)
		return;
	mappings_free(self->mappings);
	runtime_tracker_free(self->runtimes);
	origins_free(self->origins);
	pending_stacks_free(&self->pending);
	repeats_free(&self->repeats);
	unwinder_free(self->unwinder);
	address_spaces_free(self->spaces);
	free(self);
}

int stack_decoder_start(struct stack_decoder *self, struct error *err)
{
	return mappings_start(self->mappings, err);
}

void stack_decoder_poll(struct stack_decoder *self, u64 now_ns, u64 merged_ns)
{
	mappings_poll(self->mappings, now_ns);
	if (!self->has_noted_limit && address_spaces_have_refused(self->spaces)) {
		note_add(self->notes, "some programs have no names and cut stacks, as their tables do not "
				      "fit; give a larger --symbol-memory");
		self->has_noted_limit = true;
	}
	/* A sweep counts on the stream having passed the one before it. */
	if (merged_ns >= self->swept_ns + SWEEP_EVERY_NS) {
		pending_stacks_sweep(&self->pending);
		self->swept_ns = now_ns;
	}
}

bool stack_decoder_knows(const struct stack_decoder *self, s32 pid)
{
	return address_spaces_get(self->spaces, pid)->mappings.count;
}

struct origins *stack_decoder_origins(const struct stack_decoder *self)
{
	return self->origins;
}

/* The frames between a tracepoint or probe and our program. */
static bool is_tracing_frame(const struct frame *frame)
{
	static const char *const starts[] = { "bpf_prog_",    "bpf_trace_run",	 "__bpf_trace_",
					      "__traceiter_", "bpf_trampoline_", "bpf_get_stack",
					      "perf_trace_" };

	for (size_t i = 0; frame->function && i < COUNT_OF(starts); i++)
		if (!strncmp(frame->function, starts[i], strlen(starts[i])))
			return true;
	return false;
}

/* How many frames come before that of the code which the timer interrupted. */
static u64 count_timer_frames(struct stack_decoder *self, const struct stack_record *record)
{
	const __u64 *addresses = ((const struct full_record *)record)->kernel;

	for (u64 i = 0; i < record->kernel_depth; i++) {
		const char *function = kernel_symbolizer_frame(self->kernel, addresses[i] - 1)->function;

		if (function && machine_is_timer_entry(function))
			return i + 1;
	}
	return 0;
}

/* Begins a stack with the record's kernel frames. Returns whether they are whole. */
static bool add_kernel(struct stack_decoder *self, const struct stack_record *record)
{
	const __u64 *addresses = ((const struct full_record *)record)->kernel;
	u64 first = record->head.kind == STACK_TIMER_SAMPLE ? count_timer_frames(self, record) : 0;
	bool leading = record->head.kind < STACK_SAMPLE;

	if (self->origins)
		origins_set_task(self->origins, record->cgroup_id, record->code_end);
	unwinder_begin(self->unwinder);
	/* A stack ends at code that the kernel does not know, as at the programs that a sandbox hides. */
	if ((record->head.flags & STACK_WAS_SKIPPED) && first == record->kernel_depth)
		unwinder_add_frame(self->unwinder, kernel_symbolizer_frame(self->kernel, 0));
	for (u64 i = first; i < record->kernel_depth; i++) {
		bool returns_here = i > first || record->head.kind == STACK_WAIT;
		const struct frame *frame =
			kernel_symbolizer_frame(self->kernel, addresses[i] - returns_here);

		leading = leading && is_tracing_frame(frame);
		if (!leading)
			unwinder_add_frame(self->unwinder, frame);
	}
	return !(record->head.flags & STACK_KERNEL_CUT);
}

/* At the end of an exec the memory is the new program's, and the registers are still the old one's. */
static bool is_between_programs(const struct stack_decoder *self, const struct stack_record *record,
				const struct registers *registers)
{
	s32 pid = record->head.pid;

	return (record->head.flags & STACK_IN_EXEC) && stack_decoder_knows(self, pid) &&
	       !address_space_find(address_spaces_get(self->spaces, pid), registers->values[registers->pc]);
}

/* Returns whether the user frames reach their root. */
static bool add_user(struct stack_decoder *self, const struct stack_record *record)
{
	struct raw_stack raw = { .has_holes = record->head.flags & STACK_HAS_HOLES };
	s32 pid = record->head.pid;

	self->has_user_frames = false;
	if (!(record->head.flags & STACK_HAS_USER))
		return true;
	if (pid > 0 && !stack_decoder_knows(self, pid))
		mappings_adopt(self->mappings, pid);
	registers_from_kernel(&raw.registers, record->registers);
	for (size_t i = 0; i < STACK_PART_COUNT; i++) {
		const struct stack_span *span = &record->spans[i];

		raw.parts[i] = (struct stack_part){ .address = span->address,
						    .bytes = cursor_over((const char *)record + span->at,
									 span->size) };
	}
	if (record->head.flags & STACK_IS_DEEP)
		repeats_restore(&self->repeats, (const struct full_record *)record, &raw);
	if (is_between_programs(self, record, &raw.registers))
		return true;
	self->has_user_frames = true;
	struct runtime_stack stack = {
		.pid = pid,
		.time_ns = record->head.time_ns,
		.space = address_spaces_get(self->spaces, pid),
		.raw = &raw,
		.walk = cursor_over((const char *)record + record->walk_at, record->walk_sz),
	};

	return runtime_tracker_unwind(self->runtimes, self->unwinder, &stack);
}

const struct stack *stack_decoder_unwind(struct stack_decoder *self, const struct stack_record *record)
{
	bool whole = add_kernel(self, record);

	whole &= add_user(self, record);
	return unwinder_finish(self->unwinder, !whole);
}

const struct value *stack_decoder_labels(struct stack_decoder *self)
{
	return self->has_user_frames ? runtime_tracker_labels(self->runtimes) : NULL;
}

const struct stack *stack_decoder_unwind_wait(struct stack_decoder *self, const struct stack_record *record,
					      const struct event *wait)
{
	if (!(record->head.flags & (WAIT_USER_CAME_EARLIER | WAIT_USER_LOST)))
		return stack_decoder_unwind(self, record);
	bool whole = add_kernel(self, record);
	const struct pending_stack *user =
		pending_stacks_take(&self->pending, wait, STACK_OF_WAIT, wait->ts, UINT64_MAX);

	if (!user)
		return unwinder_finish(self->unwinder, true);
	for (u32 i = 0; i < user->stack.depth; i++)
		unwinder_add_frame(self->unwinder, user->stack.frames[i]);
	return unwinder_finish(self->unwinder, !whole || user->stack.cut);
}

int stack_decoder_keep(void *decoder, const void *record, size_t size, struct error *err)
{
	struct stack_decoder *self = decoder;

	pending_stacks_add(&self->pending, record, stack_decoder_unwind(self, record));
	return 0;
}

const struct pending_stack *stack_decoder_claim(struct stack_decoder *self, const struct event *event,
						enum stack_kind kind, u64 from_ns, u64 until_ns)
{
	return pending_stacks_take(&self->pending, event, kind, from_ns, until_ns);
}
