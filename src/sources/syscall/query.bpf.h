/*
 * A call as a query's subject. It is judged at its entry, before anything is copied or the clock is read, and
 * if that does not settle it, again at its exit.
 */
#pragma once

#define QUERY_HAS_PATHS
#define QUERY_NEVER_OVERLAPS

#include "bpf/query/query.bpf.h"
#include "sources/syscall/paths.bpf.h"
#include "sources/syscall/task_records.h"

/* For a call that will be sent whatever it is like. */
static __always_inline void query_pass_call(struct syscall_task *thread)
{
	thread->subject.handle = 0;
	thread->query_flags = 0;
}

/* These return whether the call has been dropped or counted. */

static __always_inline bool query_enter_call(struct syscall_task *thread, const struct call_plan *plan)
{
	struct query_subject *subject = &thread->subject;
	__u8 flags = plan->query_flags;

	query_begin(subject, plan->query, as_number((__u64)thread));
	thread->query_flags = flags;
	thread->has_described = false;
	task_comm(thread->facts.comm, bpf_get_current_task_btf());
	subject->unknown = KNOWN_AT_EXIT | (flags & QUERY_CALL_RENAMES ? KNOWN_AS_NAMED : 0);
	__u32 verdict = query_judge(subject);

	if (verdict == QUERY_NO_MATCH)
		return true;
	if (!query_config.counts)
		return false;
	if (flags & QUERY_CALL_AT_ENTRY)
		return verdict == QUERY_MATCH && query_count(subject);
	const struct query_plan *query = query_config.has_texts ? query_plan_of(subject) : NULL;

	if (query)
		query_take_key(subject, query);
	return false;
}

static __always_inline bool query_leave_call(struct syscall_task *thread, struct task_struct *task)
{
	const struct call_record *record = &thread->record;
	struct query_subject *subject = &thread->subject;
	bool failed = (__u64)record->result >= (__u64)-ERRNO_MAX;

	if (!subject->handle || thread->has_described || (record->call.flags & CALL_NO_RESULT))
		return false;
	task_comm(thread->facts.comm, task);
	thread->facts.ret = failed ? -1 : record->result;
	thread->facts.error = failed ? -record->result : 0;
	thread->facts.cpu = bpf_get_smp_processor_id();
	subject->dur = record->call.time_ns - record->start_ns;
	subject->unknown = KNOWN_AT_ENTRY;
	subject->absent = failed ? ABSENT_ON_FAILURE : 0;
	__u32 verdict = query_judge(subject);

	return verdict == QUERY_NO_MATCH ||
	       (verdict == QUERY_MATCH && query_config.counts && query_count(subject));
}

static __always_inline bool call_has_query_flag(const struct syscall_task *thread, __u8 flag)
{
	return query_config.counts && (thread->query_flags & flag);
}
