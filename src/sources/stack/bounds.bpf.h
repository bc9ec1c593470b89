/* Which bytes are a thread's stack. Only the part in use is worth copying. */
#pragma once

#include "arch/arch.bpf.h"
#include "bpf/common.bpf.h"

#include "sources/stack/records.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct mm_struct___stack {
	unsigned long start_stack, end_code;
};

struct task_struct___stack {
	struct {
		__u32 cpu;
	} thread_info;
	unsigned long sas_ss_sp, sas_ss_size;
	unsigned long nvcsw, nivcsw;
	int on_cpu;
};

#pragma clang attribute pop

#define STACK_TASK(task) ((struct task_struct___stack *)(task))
#define GO_STACK_SZ_MAX (1 << 30)
/* A ucontext_t lies under the saved vector registers, which take up to 11 KB. */
#define CONTEXT_SEARCH_STEPS 1024

struct context_search {
	__u64 base, top, sp;
};

static __always_inline __u64 switch_count(struct task_struct *task)
{
	return STACK_TASK(task)->nvcsw + STACK_TASK(task)->nivcsw;
}

static __always_inline bool has_user_side(struct task_struct *task)
{
	/* An exec fills in end_code last. Until then the registers are those of the old program. */
	return !(task->flags & (PF_KTHREAD | PF_IO_WORKER | PF_EXITING)) &&
	       BPF_CORE_READ((struct mm_struct___stack *)task->mm, end_code);
}

/* 0 if it is not known. `goroutine` is what Go's register points at: in Go, the bounds of the stack. */
static __always_inline __u64 stack_top(struct task_struct *task, __u64 sp, const __u64 goroutine[2])
{
	__u64 first = BPF_CORE_READ((struct mm_struct___stack *)task->mm, start_stack);
	__u64 size = goroutine[1] - goroutine[0];
	/* libc puts a thread's descriptor right above its stack. */
	__u64 own = thread_descriptor(task);

	if (sp - goroutine[0] < size && size >= 2048 && size <= GO_STACK_SZ_MAX && !(size & (size - 1)) &&
	    !(goroutine[0] & 2047))
		return goroutine[1];
	if (task->pid != task->tgid && own - sp < STACK_COPY_SZ_MAX)
		return own;
	if (first - sp < STACK_COPY_SZ_MAX)
		return first;
	/* Further off, it is either a very deep stack or a coroutine's. The first is cut anyway. */
	return 0;
}

static __always_inline void span_fill(struct stack_span *span, __u64 sp, __u64 top)
{
	span->address = (sp - RED_ZONE_SZ) & -STACK_COPY_STEP;
	__u64 size = top ? top + sizeof(long) - span->address : STACK_GUESS_SZ_MAX;

	span->size = size < STACK_COPY_SZ_MAX ? (size + STACK_COPY_STEP - 1) & -STACK_COPY_STEP
					      : STACK_COPY_SZ_MAX;
}

static long seek_context(__u64 index, struct context_search *search)
{
	__u64 context = (search->top & -16) - 512 - index * 16, words[3];

	if (bpf_probe_read_user(words, sizeof(words), (void *)context + UCONTEXT_STACK_AT))
		return 1;
	if (words[0] != search->base || words[2] != search->top - search->base)
		return 0;
	bpf_probe_read_user(&search->sp, sizeof(search->sp), (void *)context + UCONTEXT_SP_AT);
	return 1;
}

/* On the stack that sigaltstack set up, a second span holds the stack that the signal interrupted. */
static __always_inline void find_spans(struct stack_span spans[2], struct task_struct *task, bool foreign)
{
	struct pt_regs *regs = user_regs(task);
	struct context_search search = { .base = STACK_TASK(task)->sas_ss_sp };
	__u64 sp = regs_sp(regs), goroutine[2] = { 0 };
	void *descriptor = (void *)regs_goroutine(regs);

	search.top = search.base + STACK_TASK(task)->sas_ss_size;
	if (sp > search.base && sp <= search.top) {
		span_fill(&spans[0], sp, search.top - sizeof(long));
		if (!foreign)
			bpf_loop(CONTEXT_SEARCH_STEPS, seek_context, &search, 0);
		if (search.sp)
			span_fill(&spans[1], search.sp, stack_top(task, search.sp, goroutine));
		return;
	}
	__u64 top = stack_top(task, sp, goroutine);

	/* Elsewhere than in Go that register may hold anything, and a failed read is slow. */
	if (sp >> 32 == GO_HEAP_HIGH || !top) {
		if (foreign)
			bpf_copy_from_user_task(goroutine, sizeof(goroutine), descriptor, task, 0);
		else
			bpf_probe_read_user(goroutine, sizeof(goroutine), descriptor);
		top = stack_top(task, sp, goroutine);
	}
	span_fill(&spans[0], sp, top);
}

/* Whether the task will leave the kernel through sys_exit with its registers and stack as they are now. */
static __always_inline bool returns_as_it_is(struct task_struct *task)
{
	struct pt_regs *regs = user_regs(task);

	return call_is_under_way(regs) && !call_is_exec(task, regs);
}
