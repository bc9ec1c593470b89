/* Follows a plan's steps, and the jobs that they leave. */
#pragma once

#include "sources/syscall/items.bpf.h"

#define SOL_SOCKET 1
#define SCM_RIGHTS 1
#define JOB_CONTROL (STEP_MESSAGES + 1)
#define JOB_ADVANCES_MAX (1 << 22)

const volatile __u32 string_sz;
const volatile __u32 vector_limit;
const volatile bool follows_arrays; /* some plan has a step after STEP_TYPED_BYTES */

static __always_inline __u64 lesser(__u64 a, __u64 b)
{
	return a < b ? a : b;
}

/* Word `index` behind `address`, in the call's ABI; 0 if it cannot be read. */
static __always_inline __u64 user_word(struct scratch *scratch, __u64 address, __u32 index)
{
	__u64 word = 0;

	if (scratch->word_sz == 4)
		peek_user(scratch, &word, 4, address + index * 4ULL);
	else
		peek_user(scratch, &word, 8, address + index * 8ULL);
	return word;
}

static __always_inline __u32 user_int(struct scratch *scratch, __u64 address)
{
	__u32 number = 0;

	peek_user(scratch, &number, sizeof(number), address);
	return number;
}

/* Each advance_* function does a job's next element, and says whether there may be another. */

static __always_inline bool advance_strings(struct syscall_task *thread, struct scratch *scratch,
					    const struct copy_job *job)
{
	__u32 failed_before = scratch->failed;

	scratch->failed = false;
	__u64 string = user_word(scratch, job->address, job->done);
	bool ended = !string && !scratch->failed;

	scratch->failed |= failed_before;
	if (ended) {
		add_bare(thread, scratch, ITEM_COUNT, job->address, job->done);
		if (job->op == STEP_STRINGS)
			add_memory(thread, scratch, job->address, (__u64)job->done * scratch->word_sz,
				   ITEM_MEMORY);
	} else if (job->op == STEP_STRINGS) {
		add_string(thread, scratch, string, ARGUMENT_SZ_MAX);
	}
	return string;
}

static __always_inline void advance_iovec(struct syscall_task *thread, struct scratch *scratch,
					  struct copy_job *job)
{
	__u64 size = lesser(user_word(scratch, job->address, 2 * job->done + 1), job->bytes_left);

	job->bytes_left -= size;
	add_memory(thread, scratch, user_word(scratch, job->address, 2 * job->done), lesser(size, string_sz),
		   ITEM_MEMORY);
}

/* A msghdr is seven words: name, its size, iovecs, their count, control, its size, flags. */
static __always_inline void advance_message(struct syscall_task *thread, struct scratch *scratch,
					    const struct copy_job *job)
{
	__u64 header = job->address + (__u64)job->done * job->unit_sz, moved = job->bytes_left;
	__u64 vector = user_word(scratch, header, 2),
	      count = lesser(user_word(scratch, header, 3), vector_limit);
	__u64 control = user_word(scratch, header, 4);
	__u64 control_sz = lesser(user_word(scratch, header, 5), CONTROL_SZ_MAX);

	if (scratch->at_exit && job->unit_sz > 7 * scratch->word_sz)
		moved = (__u32)user_word(scratch, header, 7);
	add_memory(thread, scratch, user_word(scratch, header, 0),
		   lesser((__u32)user_word(scratch, header, 1), SOCKADDR_SZ_MAX), ITEM_MEMORY);
	add_memory(thread, scratch, control, control_sz, ITEM_MEMORY);
	push_job(scratch, JOB_CONTROL, control, control_sz, 0, 0);
	push_job(scratch, STEP_IOVEC, vector, count, 0, moved);
	add_memory(thread, scratch, vector, count * 2 * scratch->word_sz, ITEM_MEMORY);
}

/* Here `done` and `count` are in bytes. A cmsghdr is a word of length, a level and a type. */
static __always_inline bool advance_control(struct scratch *scratch, struct copy_job *job)
{
	__u32 word_sz = scratch->word_sz, header_sz = word_sz + 8;
	__u64 header = job->address + job->done;
	__u64 size = lesser(user_word(scratch, header, 0), job->count - job->done);

	if (size < header_sz)
		return false;
	if (user_int(scratch, header + word_sz) == SOL_SOCKET &&
	    user_int(scratch, header + word_sz + 4) == SCM_RIGHTS)
		push_job(scratch, STEP_FDS, header + header_sz, (size - header_sz) / 4, 4, 0);
	job->done += ((size + word_sz - 1) & ~(word_sz - 1)) - 1;
	return true;
}

/* Here `done` and `count` are in bytes, and `bytes_left` counts the entries. */
static __always_inline bool advance_dirent(struct syscall_task *thread, struct scratch *scratch,
					   struct copy_job *job)
{
	__u16 size = user_int(scratch, job->address + job->done + job->unit_sz);

	job->bytes_left++;
	job->done += size - 1;
	if (size && job->done + 1 >= job->count)
		add_bare(thread, scratch, ITEM_COUNT, job->address, job->bytes_left);
	return size;
}

/* Returns 1 once no job is left. */
__noinline int advance_job(struct syscall_task *thread, struct scratch *scratch)
{
	if (!thread || !scratch)
		return 1;
	__u64 top = scratch->job_count - 1;

	barrier_var(top);
	if (top >= JOBS_MAX)
		return 1;
	struct copy_job *job = &scratch->jobs[top];
	bool more = true;
	int fd;

	if (job->done >= job->count) {
		scratch->job_count--;
		return 0;
	}
	if (job->op <= STEP_BYTES || !follows_arrays) {
		scratch->job_count--;
		if (job->op == STEP_BYTES)
			add_memory(thread, scratch, job->address, job->count, job->unit_sz);
		else
			add_string(thread, scratch, job->address, job->count);
		return 0;
	}
	switch (job->op) {
	case STEP_FDS:
		more = peek_user(scratch, &fd, sizeof(fd), job->address + (__u64)job->done * job->unit_sz);
		if (more && fd >= 0)
			add_fd(thread, scratch, fd);
		break;
	case STEP_FD_SET:
		fd = user_int(scratch, job->address + job->done / 32 * 4) >> (job->done % 32);
		if (fd & 1)
			add_fd(thread, scratch, job->done);
		if (!fd)
			job->done |= 31;
		break;
	case STEP_STRINGS:
	case STEP_COUNT:
		more = advance_strings(thread, scratch, job);
		break;
	case STEP_IOVEC:
		advance_iovec(thread, scratch, job);
		break;
	case STEP_DIRENTS:
		more = advance_dirent(thread, scratch, job);
		break;
	case STEP_MESSAGES:
		advance_message(thread, scratch, job);
		break;
	default:
		more = advance_control(scratch, job);
	}
	job->done = more ? job->done + 1 : job->count;
	return 0;
}

struct job_loop {
	struct syscall_task *thread;
	struct scratch *scratch;
};

static long advance_job_in_loop(__u32 index, struct job_loop *loop)
{
	return advance_job(loop->thread, loop->scratch) ? 1 : 0;
}

/* Inline, since the calls below it reach the kernel's limit of eight frames. */
static __always_inline void run_jobs(struct syscall_task *thread, struct scratch *scratch)
{
	struct job_loop loop = { .thread = thread, .scratch = scratch };

	bpf_loop(JOB_ADVANCES_MAX, advance_job_in_loop, &loop, 0);
	scratch->job_count = 0;
}

static __always_inline __u64 operand(struct syscall_task *thread, __u64 from)
{
	from &= 7;
	barrier_var(from);
	return from <= FROM_RESULT ? thread->operands[from] : 0;
}

/* For a count that does not lie in memory. */
static __always_inline __u64 plain_count(struct syscall_task *thread, const struct plan_step *step)
{
	__u64 count = operand(thread, step->count_from);

	if (step->count_from == FROM_LIMIT)
		return step->limit;
	return lesser(step->count_from & FROM_INT ? (__u32)count : count, step->limit);
}

static __always_inline __u64 step_count(struct syscall_task *thread, struct scratch *scratch,
					const struct plan_step *step)
{
	if (step->count_from & FROM_POINTED)
		return lesser(user_int(scratch, operand(thread, step->count_from)), step->limit);
	return plain_count(thread, step);
}

static __always_inline void run_fd_step(struct syscall_task *thread, struct scratch *scratch,
					const struct plan_step *step)
{
	int fd = (int)operand(thread, step->arg);

	if (fd >= 0 || (fd == AT_FDCWD && (step->flags & STEP_CWD)))
		add_fd(thread, scratch, fd);
}

__noinline int run_step(struct syscall_task *thread, struct scratch *scratch, const struct plan_step *step)
{
	if (!thread || !scratch || !step)
		return 0;
	__u64 address = operand(thread, step->arg);

	if (step->op == STEP_FD) {
		run_fd_step(thread, scratch, step);

		return 0;
	}
	if (!address)
		return 0;
	address = step->flags & STEP_THROUGH ? user_word(scratch, address + step->offset, 0)
					     : address + step->offset;
	__u64 count = step_count(thread, scratch, step);

	if (step->op == STEP_STRING) {
		add_string(thread, scratch, address, count);
	} else if (step->op == STEP_BYTES) {
		add_memory(thread, scratch, address, count * step->unit_sz, ITEM_MEMORY);
	} else if (step->op == STEP_TYPED_BYTES) {
		add_memory(thread, scratch, address, scratch->word_sz + count, ITEM_MEMORY);
	} else if (!follows_arrays) {
		return 0;
	} else if (step->op == STEP_DIRENTS) {
		push_job(scratch, step->op, address, count, step->unit_sz, 0);
	} else if (step->op == STEP_FD_SET) {
		add_memory(thread, scratch, address, (count + 7) / 8, ITEM_MEMORY);
		if (!(step->flags & STEP_AT_EXIT))
			push_job(scratch, step->op, address, count, 0, 0);
	} else {
		push_job(scratch, step->op, address, count, step->unit_sz,
			 step->flags & STEP_AT_EXIT ? thread->record.result : ~0ULL);
	}
	if (scratch->job_count)
		run_jobs(thread, scratch);
	return 0;
}

static __always_inline void run_entry_steps(struct syscall_task *thread, struct scratch *scratch,
					    const struct call_plan *plan, __u32 chosen)
{
	scratch->at_exit = false;
	for (__u32 i = 0; i < PLAN_STEPS_MAX && i < plan->entry_step_count; i++) {
		if (!((chosen >> i) & 1))
			continue;
		scratch->failed = false;
		run_step(thread, scratch, &plan->steps[i]);
		bool retry = scratch->failed && (plan->steps[i].flags & STEP_RETRY);

		thread->failed_steps |= (__u32)retry << i;
	}
}

static __always_inline bool is_due_at_exit(const struct syscall_task *thread, const struct plan_step *step)
{
	bool failed = thread->record.result < 0 && thread->record.result >= -ERRNO_MAX;

	return !(failed && (step->flags & STEP_ON_SUCCESS));
}

static __always_inline void run_exit_steps(struct syscall_task *thread, struct scratch *scratch,
					   const struct call_plan *plan, __u32 chosen)
{
	scratch->at_exit = true;
	for (__u32 i = 0; i < PLAN_STEPS_MAX && i < plan->step_count; i++)
		if (((chosen >> i) & 1) && is_due_at_exit(thread, &plan->steps[i]))
			run_step(thread, scratch, &plan->steps[i]);
}
