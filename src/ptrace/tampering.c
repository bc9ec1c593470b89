#include "ptrace/tampering.h"

#include <sys/uio.h>

#include "ptrace/registers.h"
#include "syscall/calls.h"

static bool is_on_chosen_path(struct tracer *tracer, const struct tracee *tracee, struct matcher *paths)
{
	struct call_head *head = &copy_record(&tracee->copy)->call;
	struct event event;

	head->kind = CALL_UNFINISHED;
	return calls_take(tracer->judge, head, tracee->copy.record.size, &event) &&
	       matcher_judge(paths, &event) == MATCH_YES;
}

static void poke(struct tracer *tracer, struct tracee *tracee, const struct buffer pokes[CALL_ARG_COUNT])
{
	for (size_t arg = 0; arg < CALL_ARG_COUNT; arg++) {
		struct iovec here = { .iov_base = pokes[arg].data, .iov_len = pokes[arg].size };
		struct iovec there = { .iov_base = (void *)tracee->copy.operands[arg],
				       .iov_len = here.iov_len };

		if (!here.iov_len)
			continue;
		ssize_t written = process_vm_writev(tracee->copy.tid, &here, 1, &there, 1, 0);

		tracee->was_poked |= written > 0;
		if (written != (ssize_t)here.iov_len)
			tracer_note(tracer,
				    "cannot poke thread %d: @arg%zu is %p, where %zu bytes are not writable",
				    tracee->copy.tid, arg + 1, there.iov_base, here.iov_len);
	}
}

void tamper_at_entry(struct tracer *tracer, struct tracee *tracee, u32 abi, u32 number)
{
	const struct injections *injections = tracer->config->target->ptrace->injections;

	if (injections->paths && !is_on_chosen_path(tracer, tracee, injections->paths))
		return;
	const struct injection *injection =
		injections_judge(injections, &tracee->injection_counts, abi, number);

	tracee->injection = injection;
	if (!injection)
		return;
	if (injection->replaces_result)
		task_set_call_number(tracee->copy.tid, injection->substitute[abi]);
	poke(tracer, tracee, injection->entry_pokes);
	tracee->resume_signal = injection->signal;
	if (injection->entry_delay_ns)
		tracee->resume_ns = tracer->now_ns + injection->entry_delay_ns;
}

s64 tamper_at_exit(struct tracer *tracer, struct tracee *tracee, s64 result)
{
	const struct injection *injection = tracee->injection;

	poke(tracer, tracee, injection->exit_pokes);
	if (injection->exit_delay_ns)
		tracee->resume_ns = tracer->now_ns + injection->exit_delay_ns;
	if (!injection->replaces_result)
		return result;
	task_set_result(tracee->copy.tid, injection->result);
	return injection->result;
}
