#include "ptrace/stops.h"

#include <elf.h>
#include <errno.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <linux/audit.h>
#include <linux/seccomp.h>

#include "arch/arch.h"
#include "base/clock.h"
#include "base/cursor.h"
#include "base/proc.h"
#include "ptrace/registers.h"
#include "ptrace/stacks.h"
#include "ptrace/tampering.h"

#define SYSCALL_STOP (SIGTRAP | 0x80)
/* A parent that is killed in its fork never reports it. */
#define PARENT_AWAITED_NS NS_PER_S
#define AUXV_WORDS_MAX 128

static struct tracee *tracee_of(const struct tracer *tracer, s32 tid)
{
	return map_get(&tracer->tracees, (u32)tid);
}

static bool needs_syscall_stop(const struct tracer *tracer, const struct tracee *tracee)
{
	if (tracer->is_passing || !tracer->wants_calls)
		return false;
	return tracee->in_call || tracee->is_held || !tracer->shared->filter.is_installed ||
	       tracer->has_foreign_filter;
}

/* It fails only for a task that has been killed, whose death is reported next. */
void stop_resume(struct tracer *tracer, struct tracee *tracee)
{
	ptrace(needs_syscall_stop(tracer, tracee) ? PTRACE_SYSCALL : PTRACE_CONT, tracee->copy.tid, 0,
	       (long)tracee->resume_signal);
	tracee->resume_ns = 0;
	tracee->resume_signal = 0;
	tracee->awaits_parent = false;
}

/* A call that the target's own filter refuses never reaches ours. From here on every call stops. */
static void distrust_filter(struct tracer *tracer, const struct tracee *caller, bool for_all_threads)
{
	struct map_slot *slot;

	tracer->has_foreign_filter = true;
	for (size_t at = 0; for_all_threads && (slot = map_next(&tracer->tracees, &at));) {
		const struct tracee *other = slot->value;

		if (other->copy.pid == caller->copy.pid && !other->in_call)
			ptrace(PTRACE_INTERRUPT, other->copy.tid, 0, 0);
	}
}

static void note_effects(struct tracer *tracer, struct tracee *tracee, u32 abi, u64 number, const u64 *args)
{
	tracee->effects = number < CALL_NUMBER_LIMIT ? tracer->effects.of_number[abi][number] : 0;
	if (!(args[2] & PROT_EXEC))
		tracee->effects &= ~MAY_MAP;
	if (!(tracee->effects & MAY_FILTER) || !tracer->shared->filter.is_installed)
		return;
	bool is_prctl = tracee->effects & MAY_RENAME;

	if ((u32)args[0] == (is_prctl ? PR_SET_SECCOMP : SECCOMP_SET_MODE_FILTER))
		distrust_filter(tracer, tracee, !is_prctl && (args[1] & SECCOMP_FILTER_FLAG_TSYNC));
}

/* A seccomp stop has the number and arguments where an entry has. */
static void enter_call(struct tracer *tracer, struct tracee *tracee, const struct __ptrace_syscall_info *info)
{
	u32 abi = info->arch != ARCH_AUDIT;
	bool began_earlier = tracee->resumed_number >= 0;
	/* The kernel may resume it as restart_syscall, with the same registers. */
	u64 number = began_earlier ? (u64)tracee->resumed_number : info->entry.nr;

	tracee->resumed_number = -1;
	tracee->in_call = true;
	tracee->injection = NULL;
	tracee->was_poked = false;
	if (tracee->is_held && number != SYS_execve)
		return;
	note_effects(tracer, tracee, abi, number, info->entry.args);
	const struct call_plan *plan =
		copy_entry(&tracee->copy, abi, number, info->entry.args, info->stack_pointer);

	if (!plan)
		return;
	if (tracer->stacks && !tracee->is_held) {
		stack_taker_take(tracer->stacks, tracee->copy.pid, tracee->copy.tid, &tracee->stack);
		tracer->now_ns = clock_ns(CLOCK_MONOTONIC);
	}
	tracee->is_open = true;
	tracee->was_shown = began_earlier;
	if (tracer->config->target->ptrace->injections && !tracee->is_held && !began_earlier)
		tamper_at_entry(tracer, tracee, abi, (u32)number);
	/* What is shown is what the kernel will find. */
	if (tracee->was_poked)
		copy_entry(&tracee->copy, abi, number, info->entry.args, info->stack_pointer);
	copy_ip(&tracee->copy, info->instruction_pointer);
	copy_record(&tracee->copy)->start_ns = tracer->now_ns;
	tracee->should_not_return = (plan->flags & PLAN_NO_RETURN) && !tracee->injection;
	if (tracee->should_not_return)
		tracee_send_call(tracer, tracee, CALL_ENDED, CALL_NO_RESULT);
	else if (began_earlier)
		tracee_send_call(tracer, tracee, CALL_UNFINISHED, CALL_BEGAN_EARLIER);
}

static void leave_call(struct tracer *tracer, struct tracee *tracee, s64 result)
{
	if (tracee->should_not_return) {
		copy_record(&tracee->copy)->call.flags &= ~CALL_NO_RESULT;
		tracee->should_not_return = false;
		tracee->is_open = true;
	}
	if (tracee->effects & MAY_RENAME)
		tracee_read_comm(tracer, tracee);
	if (tracee->effects & MAY_MAP)
		stack_taker_forget(tracer->stacks, tracee->copy.pid);
	if (tracee->is_open && tracee->injection)
		result = tamper_at_exit(tracer, tracee, result);
	if (tracee->is_open) {
		copy_exit(&tracee->copy, result);
		tracee_send_call(tracer, tracee, CALL_ENDED, 0);
	}
	tracee->in_call = false;
	tracee->effects = 0;
	/* An execve bears the tid that its thread had before. */
	tracee->is_named &= tracee->name.tid == tracee->copy.tid;
	tracee->name.tid = tracee->copy.tid;
}

static void on_syscall(struct tracer *tracer, struct tracee *tracee)
{
	struct __ptrace_syscall_info info;

	if (tracer->is_passing || ptrace(PTRACE_GET_SYSCALL_INFO, tracee->copy.tid, sizeof(info), &info) <= 0)
		return;
	if (info.op == PTRACE_SYSCALL_INFO_EXIT)
		leave_call(tracer, tracee, info.exit.rval);
	else if (info.op == PTRACE_SYSCALL_INFO_ENTRY || !tracee->in_call)
		enter_call(tracer, tracee, &info);
}

/* 0 for a task that has been killed. */
static s32 event_message(s32 tid)
{
	unsigned long message = 0;

	ptrace(PTRACE_GETEVENTMSG, tid, 0, &message);
	return (s32)message;
}

static void on_fork(struct tracer *tracer, struct tracee *parent)
{
	s32 tid = event_message(parent->copy.tid);
	struct tracee *child = tracee_of(tracer, tid);
	struct task_status task;

	/* One that was killed at once may have been waited for already. */
	if (!child && task_read_status(tid, &task) && task.tracer_pid)
		child = tracee_add(tracer, &task);
	if (!child)
		return;
	struct process_record record = { .other_pid = child->copy.pid,
					 .other_tid = tid,
					 .number = child->copy.pid != tid };

	tracee_send_event(tracer, parent, PROCESS_FORK, &record, 0);
	if (child->awaits_parent)
		stop_resume(tracer, child);
}

static void on_death(struct tracer *tracer, struct tracee *tracee, int status, bool ends_process)
{
	struct process_record record = { .head.flags = ends_process ? PROCESS_LAST_THREAD : 0,
					 .number = status };

	/* Its tid may be another task's by now. */
	tracee->comm_read_ns = tracer->now_ns;
	if (tracee->is_open)
		tracee_send_call(tracer, tracee, CALL_ENDED, CALL_NO_RESULT);
	/* strace has a line of its own for a leader that an execve has replaced. */
	if (ends_process || tracee->copy.tid != tracee->copy.pid || !tracer->config->target->as_strace)
		tracee_send_event(tracer, tracee, PROCESS_EXIT, &record, 0);
	if (ends_process && tracer->stacks)
		stack_taker_forget(tracer->stacks, tracee->copy.pid);
	tracee_remove(tracer, tracee);
}

/* The kernel leaves the name that execve was given on the new stack. Returns its size with the NUL, or 0. */
static size_t read_exec_name(s32 pid, char name[PROCESS_TEXT_SZ])
{
	struct __ptrace_syscall_info info = { 0 };
	u64 words[AUXV_WORDS_MAX] = { 0 }, address = 0;
	size_t size = proc_read(proc_path(pid, "auxv"), (char *)words, sizeof(words));

	ptrace(PTRACE_GET_SYSCALL_INFO, pid, sizeof(info), &info);
	size_t word_sz = info.arch == ARCH_AUDIT ? sizeof(u64) : sizeof(u32);
	struct cursor cur = cursor_over(words, size);

	while (cursor_left(&cur) >= 2 * word_sz) {
		u64 key = word_sz == sizeof(u64) ? cursor_u64(&cur) : cursor_u32(&cur);
		u64 value = word_sz == sizeof(u64) ? cursor_u64(&cur) : cursor_u32(&cur);

		address = key == AT_EXECFN ? value : address;
	}
	size_t got = task_read(pid, address, name, PROCESS_TEXT_SZ), length = strnlen(name, got);

	return length < got ? length + 1 : 0;
}

static bool would_gain_privilege(const char *path, const struct stat *program)
{
	return ((program->st_mode & S_ISUID) && program->st_uid != geteuid()) ||
	       ((program->st_mode & S_ISGID) && program->st_gid != getegid()) ||
	       getxattr(path, "security.capability", NULL, 0) > 0;
}

static void explain_set_id(struct tracer *tracer, const struct tracee *tracee)
{
	struct proc_path exe = proc_path(tracee->copy.pid, "exe");
	struct stat program;

	if (!geteuid())
		return;
	int error = stat(exe.text, &program) ? errno : 0;

	if (error == EACCES)
		tracer_note(tracer,
			    "process %d runs a program that this user may not read, so its memory and "
			    "descriptors are unreadable, and it gains no privilege from set-uid; trace it as "
			    "root",
			    tracee->copy.pid);
	else if (!error && would_gain_privilege(exe.text, &program))
		tracer_note(
			tracer,
			"process %d runs a program that is set-uid or set-gid or has capabilities, and under "
			"ptrace it gains no privilege; trace it as root",
			tracee->copy.pid);
}

/* The stop comes under the leader's tid, whichever thread made the call. Returns that thread. */
static struct tracee *on_exec(struct tracer *tracer, struct tracee *leader)
{
	s32 pid = leader->copy.tid, old_tid = event_message(pid) ?: pid;
	struct tracee *tracee = tracee_of(tracer, old_tid) ?: leader;
	struct process_record record = { .other_tid = old_tid };
	size_t name_sz = read_exec_name(pid, record.text);

	if (tracee != leader) {
		on_death(tracer, leader, 0, false);
		map_remove(&tracer->tracees, (u32)old_tid);
		map_put(&tracer->tracees, (u32)pid, tracee);
		tracee->copy.tid = pid;
	}
	if (!tracee->is_open) {
		tracee->name.tid = pid;
		tracee->is_named = false;
	}
	tracee->is_held = false;
	tracee_read_comm(tracer, tracee);
	if (tracer->stacks)
		stack_taker_forget(tracer->stacks, pid);
	record.head.flags = name_sz ? 0 : PROCESS_TEXT_UNREADABLE;
	tracee_send_event(tracer, tracee, PROCESS_EXEC, &record, name_sz);
	explain_set_id(tracer, tracee);
	return tracee;
}

static void on_signal(struct tracer *tracer, struct tracee *tracee, int signal)
{
	struct process_record record = { .number = signal };
	siginfo_t info = { 0 };
	bool has_info = !ptrace(PTRACE_GETSIGINFO, tracee->copy.tid, 0, &info);
	bool is_from_ktape = info.si_code == SI_USER && info.si_pid == tracer->link->reader;

	memcpy(record.text, &info, SIGINFO_SZ);
	if (tracee->copy.pid == tracer->command_pid && !is_from_ktape)
		tracer->shared->command_got[signal] = true;
	tracee_send_event(tracer, tracee, SIGNAL_DELIVER, &record, has_info ? SIGINFO_SZ : 0);
	tracee->resume_signal = signal;
	tracee->resumed_number = -1;
}

static struct tracee *meet(struct tracer *tracer, s32 tid, int event)
{
	struct task_status task = { .pid = tid, .tid = tid };

	task_read_status(tid, &task);
	struct tracee *tracee = tracee_add(tracer, &task);

	if (event == PTRACE_EVENT_STOP && !tracer->is_passing) {
		tracee->awaits_parent = true;
		tracee->resume_ns = tracer->now_ns + PARENT_AWAITED_NS;
	}
	return tracee;
}

void stop_handle(struct tracer *tracer, s32 tid, int status)
{
	struct tracee *tracee = tracee_of(tracer, tid);
	int signal = WSTOPSIG(status), event = status >> 16;

	if (!WIFSTOPPED(status)) {
		/* A leader's death is reported after those of its threads. */
		if (tracee)
			on_death(tracer, tracee, status, tracee->copy.pid == tid);
		return;
	}
	tracee = tracee ?: meet(tracer, tid, event);
	if (signal == SYSCALL_STOP || event == PTRACE_EVENT_SECCOMP) {
		on_syscall(tracer, tracee);
	} else if (event == PTRACE_EVENT_FORK || event == PTRACE_EVENT_VFORK || event == PTRACE_EVENT_CLONE) {
		on_fork(tracer, tracee);
	} else if (event == PTRACE_EVENT_EXEC) {
		tracee = on_exec(tracer, tracee);
	} else if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
		/* Job control: it stays stopped, and a SIGCONT makes it report again. */
		tracee->resume_ns = 0;
		tracee->awaits_parent = false;
		ptrace(PTRACE_LISTEN, tid, 0, 0);
		return;
	} else if (!event) {
		on_signal(tracer, tracee, signal);
	} else if (tracee->is_attached) {
		tracee->resumed_number = task_interrupted_call(tid);
	}
	tracee->is_attached = false;
	if (!tracee->resume_ns)
		stop_resume(tracer, tracee);
}
