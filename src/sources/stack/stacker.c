#include "sources/stack/stacker.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <stdlib.h>

#include "bpf/hooks.h"
#include "runtimes/tracker.h"

#include "stack.skel.h"

#define INTERRUPT_ENTRY "asm_sysvec_"

/* The kernel writes NAME+0xOFFSET/0xSIZE [MODULE], or a bare address. */
void stacker_name_kernel(void *context, u64 address, struct kernel_name *name)
{
	struct stack_bpf *bpf = ((struct stacker *)context)->bpf;
	LIBBPF_OPTS(bpf_test_run_opts, run, .ctx_in = &address, .ctx_size_in = sizeof(address));
	char *text = bpf->bss->kernel_name, *plus;

	if (bpf_prog_test_run_opts(bpf_program__fd(bpf->progs.name_address), &run) ||
	    !(plus = strchr(text, '+')))
		return;
	*plus = '\0';
	*name = (struct kernel_name){ text, strchr(plus + 1, '['), strtoull(plus + 1, NULL, 16) };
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
static u64 count_timer_frames(struct stacker *stacker, const struct stack_record *record)
{
	const __u64 *addresses = ((const struct deep_record *)record)->kernel;

	for (u64 i = 0; i < record->kernel_depth; i++) {
		const char *function = stacks_kernel_frame(stacker->stacks, addresses[i] - 1)->function;

		if (function && !strncmp(function, INTERRUPT_ENTRY, strlen(INTERRUPT_ENTRY)))
			return i + 1;
	}
	return 0;
}

bool stacker_add_kernel(struct stacker *stacker, const struct stack_record *record)
{
	const __u64 *addresses = ((const struct deep_record *)record)->kernel;
	u64 first = record->head.kind == STACK_TIMER_SAMPLE ? count_timer_frames(stacker, record) : 0;
	bool leading = record->head.kind < STACK_SAMPLE;

	stacks_begin(stacker->stacks);
	for (u64 i = first; i < record->kernel_depth; i++) {
		bool returns_here = i > first || record->head.kind == STACK_WAIT;
		const struct frame *frame = stacks_kernel_frame(stacker->stacks, addresses[i] - returns_here);

		leading = leading && is_tracing_frame(frame);
		if (!leading)
			stacks_add_frame(stacker->stacks, frame);
	}
	return !(record->head.flags & STACK_KERNEL_CUT);
}

bool stacker_add_user(struct stacker *stacker, const struct stack_record *record)
{
	struct raw_stack raw = { .has_holes = record->head.flags & STACK_HAS_HOLES };
	s32 pid = record->head.pid;

	if (!(record->head.flags & STACK_HAS_USER))
		return true;
	if (pid > 0 && !spaces_get(stacker->spaces, pid)->mappings.count)
		mappings_adopt(stacker->mappings, pid);
	registers_from_kernel(&raw.registers, record->registers);
	for (size_t i = 0; i < STACK_PART_COUNT; i++) {
		const struct stack_span *span = &record->spans[i];

		raw.parts[i] =
			(struct stack_part){ span->address,
					     cursor_over((const char *)record + span->at, span->size) };
	}
	return stacker->languages ? languages_add_raw(stacker->languages, record, &raw)
				  : stacks_add_raw(stacker->stacks, pid, &raw);
}

const struct stack *stacker_unwind(struct stacker *stacker, const struct stack_record *record)
{
	bool whole = stacker_add_kernel(stacker, record);

	whole &= stacker_add_user(stacker, record);
	return stacks_finish(stacker->stacks, !whole);
}

int stacker_share(struct stacker *stacker, struct bpf_object *object, struct error *err)
{
	const struct bpf_map *maps[] = { stacker->bpf->maps.stack_ring, stacker->bpf->maps.stack_drops,
					 stacker->bpf->maps.walked, stacker->bpf->maps.walks };

	for (size_t i = 0; i < COUNT_OF(maps); i++)
		if (bpf_map__reuse_fd(bpf_object__find_map_by_name(object, bpf_map__name(maps[i])),
				      bpf_map__fd(maps[i])))
			return error_set(err, "cannot share the maps for stacks: %s", strerror(errno));
	return 0;
}

int stacker_attach(struct stacker *stacker, const struct bpf_program *program, const char *what,
		   struct error *err)
{
	struct bpf_link *link = hooks_attach(program);

	if (!link)
		return error_set(err,
				 "the kernel would not attach the programs for %s (%s): KTAPE_DEBUG=1 shows "
				 "its reason",
				 what, strerror(errno));
	array_push(&stacker->links, link);
	return 0;
}

static struct bpf_link *attach_to_tracepoint(struct stack_bpf *bpf, const char *name)
{
	bool enters = !strcmp(name, "sys_enter");

	if (!enters && strcmp(name, "sys_exit") != 0)
		return bpf_program__attach_raw_tracepoint(bpf->progs.on_tracepoint, name);
	if (!bpf->rodata->config.classic)
		return bpf_program__attach_raw_tracepoint(bpf->progs.on_call_tracepoint, name);
	return hooks_attach_classic(bpf->progs.on_classic_call_tracepoint,
				    enters ? "raw_syscalls/sys_enter" : "raw_syscalls/sys_exit");
}

void stacker_follow(struct capture *capture, const char *event_name)
{
	struct stacker *stacker = capture->stacker;
	const char *name = strrchr(event_name, ':') + 1;

	/* These are made from two tracepoints. */
	if (!strncmp(event_name, "tp:syscalls:", strlen("tp:syscalls:")))
		name = strncmp(name, "sys_exit", strlen("sys_exit")) ? "sys_enter" : "sys_exit";
	if (!stacker || !stacker->on_events || map_get_number(&stacker->tracepoints, hash_text(0, name)))
		return;
	struct bpf_link *link = attach_to_tracepoint(stacker->bpf, name);

	map_put_number(&stacker->tracepoints, hash_text(0, name), true);
	if (link)
		array_push(&stacker->links, link);
	else
		capture_note(capture, "%s has no stacks: the kernel takes no program there (%s)", event_name,
			     strerror(errno));
}

int stacker_find_blocked(struct stacker *stacker, enum blocked_question question, u64 since_ns,
			 struct error *err)
{
	struct stack_bpf *bpf = stacker->bpf;

	if (!bpf->links.find_blocked &&
	    !(bpf->links.find_blocked = bpf_program__attach(bpf->progs.find_blocked)))
		return error_set(err, "the kernel would not list blocked threads: %s", strerror(errno));
	bpf->bss->question = question;
	bpf->bss->since_ns = since_ns;
	return loader_iterate(bpf->links.find_blocked, err);
}
