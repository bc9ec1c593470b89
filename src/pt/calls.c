/*
 * The trace has no stack pointer, so the stack is inferred from return addresses and from which function a
 * jump lands in. A span goes out when it ends.
 */
#include "pt/calls.h"

#define DEPTH_MAX ((size_t)1 << 20)
/* How far down the stack a longjmp or an exception is followed. */
#define UNWOUND_MAX 4096

static void emit(struct pt_call_stack *calls, const struct event_type *type, u64 start_ns, u64 end_ns,
		 u32 flags, const struct value *args)
{
	struct pt_output *output = calls->output;
	struct event event = {
		.type = type,
		.ts = MIN(start_ns, end_ns),
		.cpu = calls->cpu,
		.pid = calls->task.pid,
		.tid = calls->task.tid,
		.flags = flags,
		.args = args,
	};

	event.dur = end_ns - event.ts;
	memcpy(event.comm, calls->comm, COMM_SZ);
	output->failed = output->failed || output->sink->event(output->sink, &event, &output->failure);
}

static void emit_top(struct pt_call_stack *calls, u64 ns, u32 flags, bool unwound)
{
	const struct activation *top = calls_top(calls);
	const struct routine *routine = top->routine;
	struct value args[PT_CALL_FIELD_COUNT] = {
		[PT_CALL_FUNCTION] =
			routine->name ? value_bytes(routine->name, routine->name_sz) : value_pointer(0),
		[PT_CALL_DEPTH] = value_int(calls->first_depth + (s64)calls->stack.count - 1),
		[PT_CALL_ENTRY] = { .state = top->entry ? VALUE_SET : VALUE_ABSENT, .u = top->entry },
		[PT_CALL_UNWOUND] = { .state = unwound ? VALUE_SET : VALUE_ABSENT, .u = true },
	};

	if (!routine->name)
		args[PT_CALL_FILE] = value_text(routine->file);
	if (!routine->name && routine->bounded)
		args[PT_CALL_OFFSET] = value_uint(routine->offset);
	emit(calls, &pt_call_type, top->start_ns, ns, flags | (top->entry ? 0 : EVENT_BEGAN_EARLIER), args);
}

void calls_gap(struct pt_call_stack *calls, u64 ns, enum gap_reason reason, const char *file)
{
	struct pt_output *output = calls->output;

	if (reason == calls->gap.reason && file == calls->gap.file)
		return;
	if (calls->gap.reason) {
		struct value args[PT_GAP_FIELD_COUNT] = {
			[PT_GAP_REASON] = value_text(gap_reason_names[calls->gap.reason]),
		};

		if (calls->gap.file)
			args[PT_GAP_FILE] = value_text(calls->gap.file);
		if (!output->first_missing_file && calls->gap.reason == GAP_MISSING_CODE)
			output->first_missing_file = calls->gap.file;
		output->gap_counts[calls->gap.reason]++;
		emit(calls, &pt_gap_type, calls->gap.since_ns, ns, 0, args);
	}
	calls->gap.reason = reason;
	calls->gap.file = file;
	calls->gap.since_ns = ns;
}

void calls_break(struct pt_call_stack *calls, u64 ns)
{
	if (calls->stack.count)
		calls_gap(calls, ns, GAP_NONE, NULL);
	for (; calls->stack.count; calls->stack.count--)
		emit_top(calls, ns, EVENT_UNFINISHED, false);
}

static void push(struct pt_call_stack *calls, u64 ns, const struct code_location *to, enum pt_entry entry,
		 u64 return_to)
{
	array_push(&calls->stack, (struct activation){
					  .routine = to->routine,
					  .low = to->low,
					  .high = to->high,
					  .return_to = return_to,
					  .start_ns = ns,
					  .entry = entry,
					  .for_signal = entry == PT_ENTRY_SIGNAL,
				  });
}

void calls_begin(struct pt_call_stack *calls, u64 ns, const struct code_location *to)
{
	calls->first_depth = 0;
	calls->known_since_ns = ns;
	push(calls, ns, to, PT_ENTRY_UNSEEN, 0);
}

static void begin_anew(struct pt_call_stack *calls, u64 ns, const struct code_location *to)
{
	calls_break(calls, ns);
	calls_begin(calls, ns, to);
}

void calls_call(struct pt_call_stack *calls, u64 ns, const struct code_location *to, u64 return_to)
{
	if (to->routine->is_setjmp)
		calls_top(calls)->landing = return_to;
	if (calls->stack.count < DEPTH_MAX)
		push(calls, ns, to, PT_ENTRY_CALL, return_to);
	else
		begin_anew(calls, ns, to);
}

void calls_signal(struct pt_call_stack *calls, u64 ns, const struct code_location *to, u64 interrupted_at)
{
	if (calls->stack.count < DEPTH_MAX)
		push(calls, ns, to, PT_ENTRY_SIGNAL, interrupted_at);
	else
		begin_anew(calls, ns, to);
}

void calls_pop(struct pt_call_stack *calls, u64 ns)
{
	emit_top(calls, ns, 0, false);
	calls->stack.count--;
}

static void unwind_to(struct pt_call_stack *calls, u64 ns, size_t count)
{
	for (; calls->stack.count > count; calls->stack.count--)
		emit_top(calls, ns, 0, true);
}

/* A tail call: the new function takes the old one's place. A stub in the PLT is not worth a span. */
static void replace_top(struct pt_call_stack *calls, u64 ns, const struct code_location *to)
{
	struct activation *top = calls_top(calls);

	if (!top->routine->is_stub || !top->entry) {
		emit_top(calls, ns, 0, false);
		top->start_ns = ns;
		top->entry = PT_ENTRY_JUMP;
	}
	top->routine = to->routine;
	top->landing = 0;
	if (to->routine->is_setjmp && calls->stack.count > 1)
		top[-1].landing = top->return_to;
}

static size_t lowest_searched(const struct pt_call_stack *calls)
{
	return calls->stack.count - MIN(calls->stack.count, UNWOUND_MAX);
}

/* How many calls are left after a jump into the middle of `to`; 0 if it is not on the stack. */
static size_t find_landing(const struct pt_call_stack *calls, const struct code_location *to, u64 ip)
{
	size_t innermost = 0;

	for (size_t count = calls->stack.count - 1; count > lowest_searched(calls); count--) {
		const struct activation *one = &calls->stack.items[count - 1];

		if (one->landing == ip)
			return count;
		if (!innermost && one->routine->family == to->routine->family)
			innermost = count;
	}
	return innermost;
}

void calls_jump(struct pt_call_stack *calls, u64 ns, const struct code_location *to, u64 ip, bool far)
{
	if (to->routine->family != calls_top(calls)->routine->family) {
		/* An unbound stub jumps to the middle of the PLT. */
		bool is_nonlocal = far && ip != to->low && !calls_top(calls)->routine->is_stub;
		size_t left = is_nonlocal ? find_landing(calls, to, ip) : 0;

		if (left)
			unwind_to(calls, ns, left);
		else if (is_nonlocal && to->routine->name)
			begin_anew(calls, ns, to);
		else
			replace_top(calls, ns, to);
	}
	calls_top(calls)->low = to->low;
	calls_top(calls)->high = to->high;
}

static void return_elsewhere(struct pt_call_stack *calls, u64 ns, const struct code_location *to, u64 ip)
{
	/* A retpoline: it calls into itself, and returns to the function that is wanted. */
	if (to->routine->bounded && ip == to->low && calls->stack.count > 1) {
		calls_pop(calls, ns);
		calls_jump(calls, ns, to, ip, true);
		return;
	}
	for (size_t count = calls->stack.count - 1; count > lowest_searched(calls); count--) {
		if (calls->stack.items[count - 1].return_to == ip) {
			unwind_to(calls, ns, count);
			calls_pop(calls, ns);
			return;
		}
	}
	/* Another stack, as after swapcontext. */
	begin_anew(calls, ns, to);
}

void calls_return(struct pt_call_stack *calls, u64 ns, const struct code_location *to, u64 ip)
{
	struct activation *top = calls_top(calls);

	if (top->return_to == ip && !top->for_signal) {
		calls_pop(calls, ns);
	} else if (calls->stack.count == 1 && !top->return_to) {
		calls_pop(calls, ns);
		calls->first_depth--;
	} else if (to->routine && top->for_signal && !top->handler_returned) {
		replace_top(calls, ns, to);
		top->handler_returned = true;
	} else if (to->routine) {
		return_elsewhere(calls, ns, to, ip);
	}
	if (!to->routine)
		return;
	if (!calls->stack.count)
		push(calls, calls->known_since_ns, to, PT_ENTRY_UNSEEN, 0);
	calls_top(calls)->low = to->low;
	calls_top(calls)->high = to->high;
}
