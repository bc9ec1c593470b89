/*
 * Straight-line code for the steps that most calls have: a descriptor, and one short buffer or string. Each
 * function call in the kernel costs as much as such a step. What these decline, or fail at, they leave
 * untouched for steps.bpf.h.
 */
#pragma once

#include "sources/syscall/steps.bpf.h"

/* A hardened kernel checks a copy to the stack several times faster than one to the heap. */
#define BOUNCE_SZ 48

static __always_inline long read_small(void *to, __u64 size, __u64 address)
{
	__u64 words[BOUNCE_SZ / 8] = { 0 };

	if (size > BOUNCE_SZ)
		return bpf_probe_read_user(to, size, (void *)address);
	long failed = bpf_probe_read_user(words, size, (void *)address);

	__builtin_memcpy(__builtin_assume_aligned(to, 8), words, sizeof(words));
	return failed;
}

/* Returns whether the step is done. */
static __always_inline bool try_copy_step(struct syscall_task *thread, struct scratch *scratch,
					  const struct plan_step *step)
{
	struct call_item_head *item = small_item(thread);
	__u64 address = operand(thread, step->arg), size;

	if (!item || !(step->flags & STEP_DIRECT))
		return false;
	if (!address)
		return true;
	if (step->op == STEP_STRING) {
		size = read_user_string(item + 1, SMALL_SZ, address) - 1;
		if (size >= SMALL_SZ - 1)
			return false;
		item_fill(item, scratch, ITEM_STRING, address, true, size);
	} else {
		size = plain_count(thread, step) * step->unit_sz;
		barrier_var(size);
		if (!size)
			return true;
		if (size > SMALL_SZ || read_small(item + 1, size, address))
			return false;
		item_fill(item, scratch, ITEM_MEMORY, address, 0, size);
	}
	item_keep(thread, size);
	return true;
}

/* These return a bit for each step that is left to do. */

static __always_inline __u32 try_entry_steps(struct syscall_task *thread, struct scratch *scratch,
					     const struct call_plan *plan)
{
	__u32 done = 0, count = plan->entry_step_count;

	scratch->at_exit = false;
	if (plan->steps[0].op == STEP_FD) {
		run_fd_step(thread, scratch, &plan->steps[0]);
		done++;
	}
	if (done < count && try_copy_step(thread, scratch, &plan->steps[done]))
		done++;
	return done < count ? ~0U << done : 0;
}

static __always_inline __u32 try_exit_steps(struct syscall_task *thread, struct scratch *scratch,
					    const struct call_plan *plan)
{
	__u64 done = plan->entry_step_count;

	barrier_var(done);
	if (done >= PLAN_STEPS_MAX)
		return 0;
	const struct plan_step *step = &plan->steps[done];
	bool is_due = is_due_at_exit(thread, step);

	scratch->at_exit = true;

	if (is_due && step->op == STEP_FD)
		run_fd_step(thread, scratch, step);
	if (!is_due || step->op == STEP_FD || try_copy_step(thread, scratch, step))
		done++;
	return done < plan->step_count ? ~0U << done : 0;
}
