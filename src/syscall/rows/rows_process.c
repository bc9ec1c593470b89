/* Calls that start, change and end a process. */
#include <linux/sched.h>
#include <sys/wait.h>

#include "syscall/decode/exec.h"
#include "syscall/rows/filter.h"
#include "syscall/rows/rows.h"

#define TASK_NAME_SZ 16
#define CLONE_CHILD_TID (CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID)

static u64 clone_present(struct call *call, const u8 *bytes)
{
	u64 flags = call_arg(call, 0);

	return BIT(0) | BIT(1) |
	       (flags & CLONE_PIDFD	      ? BIT(3)
		: flags & CLONE_PARENT_SETTID ? BIT(2)
					      : 0) |
	       (flags & CLONE_SETTLS ? BIT(4) : 0) | (flags & CLONE_CHILD_TID ? BIT(5) : 0);
}

static u64 clone3_present(struct call *call, const u8 *bytes)
{
	u64 flags = load_number(bytes, 8);

	return BIT(0) | (flags & CLONE_PIDFD ? BIT(1) : 0) | (flags & CLONE_CHILD_TID ? BIT(2) : 0) |
	       (flags & CLONE_PARENT_SETTID ? BIT(3) : 0) | BIT(4) | BIT(5) | BIT(6) |
	       (flags & CLONE_SETTLS ? BIT(7) : 0) | (load_number(bytes + 72, 8) ? BIT(8) | BIT(9) : 0) |
	       (flags & CLONE_INTO_CGROUP ? BIT(10) : 0);
}

static u64 clone3_result_present(struct call *call, const u8 *bytes)
{
	u64 flags = load_number(bytes, 8);

	return (flags & CLONE_PIDFD ? BIT(0) : 0) | (flags & CLONE_PARENT_SETTID ? BIT(1) : 0);
}

/* With WNOHANG and no child to report, nothing is written. */
static u64 status_present(struct call *call, const u8 *bytes)
{
	int status = (int)load_number(bytes, 4);

	if (!call->record->result)
		return 0;
	if (WIFSIGNALED(status))
		return BIT(1) | (WCOREDUMP(status) ? BIT(2) : 0);
	return BIT(WIFEXITED(status) ? 0 : WIFSTOPPED(status) ? 3 : 4);
}

static struct value decode_signal(struct call *call, const struct slot_node *node, const u8 *bytes,
				  size_t size)
{
	return value_int(bytes[0] & 0x7f);
}

static struct value decode_true(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size)
{
	return value_uint(true);
}

/* clang-format off */
#define EXEC { "filename", .form = FORM_WALKED, .type = FIELD_STRING, .step = STEP_STRING, .length = PATH_SZ_MAX, \
		.decode = decode_exec_path, .tag = TAG_PATH }, \
	{ "argv", .form = FORM_WALKED, .step = STEP_STRINGS, .length = ARGUMENTS_MAX, .target = TYPE(STRING), \
		.decode = decode_exec_argv, .tag = TAG_ARGV }, \
	{ "envp", .form = FORM_WALKED, .type = FIELD_STRUCT, .step = STEP_COUNT, .length = ARGUMENTS_MAX, .flags = FIELD_BARE, \
		.decode = decode_exec_environment, .members = SLOTS({ "address", ADDRESS, .strace = "%" }, \
		{ "count", INT, .flags = FIELD_GLUED, .strace = " /* % vars */" }, { "vars", ARRAY_OF(1, TYPE(STRING)), .strace = "%" }) }
#define CLONE(tls, child) SLOTS({ "newsp", ADDRESS, .from = ARG(1), .strace = "child_stack=%" }, \
	{ "clone_flags", NAMED(WIDTH_LONG, clone), .from = ARG(0), .strace = "flags=%" }, \
	{ "parent_tidptr", OUT(TYPE(INT)), .from = ARG(2), .strace = "parent_tid=[%]" }, \
	{ "pidfd", OUT(TYPE(FD)), .from = ARG(2), .strace = "parent_tid=[%]" }, \
	{ "tls", ADDRESS, .from = ARG(tls), .flags = FIELD_AT_END, .strace = "tls=%" }, \
	{ "child_tidptr", ADDRESS, .from = ARG(child), .flags = FIELD_AT_END, .strace = "child_tidptr=%" }), \
	.present = clone_present, .always_present = 2, GIVES_PID, .plan_flags = PLAN_FORKS
#define GIVES_PID GIVES(LONG, .flags = FIELD_PID)
#define INDEXES(how) { "idx1", ULONG, .flags = (how) }, { "idx2", ULONG, .flags = (how) }
#define PRCTL_REST { "arg3", XLONG }, { "arg4", XLONG }, { "arg5", XLONG }

static const struct slot clone_args = { "args", .present = clone3_present, .least_sz = 64, STRUCT_OF(
	{ "flags", NAMED(8, clone3) }, { "pidfd", ADDRESS64 }, { "child_tid", ADDRESS64 }, { "parent_tid", ADDRESS64 },
	{ "exit_signal", NAMED(8, signal) }, { "stack", ADDRESS64 }, { "stack_size", HEX(8) }, { "tls", ADDRESS64 },
	{ "set_tid", ADDRESS64 }, { "set_tid_size", U64 }, { "cgroup", U64 }) };
static const struct slot clone_results = { "results", .present = clone3_result_present, STRUCT_OF(
	{ "pidfd", IN(TYPE(FD)), AT(8, 8), .strace = "pidfd=[%]" },
	{ "parent_tid", IN(TYPE(INT)), AT(24, 24), .strace = "parent_tid=[%]" }) };
static const struct slot status = { "status", .present = status_present, .size = { 4, 4 }, .strace = "[%]", STRUCT_OF(
	{ "code", UNSIGNED(1), AT(1, 1), .strace = "WIFEXITED(s) && WEXITSTATUS(s) == %" },
	{ "signal", CUSTOM(FIELD_NAMES, 1, decode_signal), .names = &signal_names, AT(0, 0),
		.strace = "WIFSIGNALED(s) && WTERMSIG(s) == %" },
	{ "core_dumped", CUSTOM(FIELD_BOOL, 1, decode_true), .flags = FIELD_GLUED, .strace = " && WCOREDUMP(s)" },
	{ "stopped_by", NAMED(1, signal), AT(1, 1), .strace = "WIFSTOPPED(s) && WSTOPSIG(s) == %" },
	{ "continued", CUSTOM(FIELD_BOOL, 1, decode_true), .strace = "WIFCONTINUED(s)" }) };

const struct row process_rows[] = {
	{ "execve", SLOTS(EXEC), .action = CALL_EXEC, .classes = CLASS_FILE | CLASS_PROCESS },
	{ "execveat", SLOTS({ "fd", DIRFD }, EXEC, { "flags", FLAGS(at_exec) }),
		.action = CALL_EXEC, .classes = CLASS_DESC | CLASS_FILE | CLASS_PROCESS },
	{ "fork vfork", NO_ARGS, GIVES_PID, .plan_flags = PLAN_FORKS, .classes = CLASS_PROCESS },
	{ "clone", CLONE(ARCH_CLONE_TLS_ARG, ARCH_CLONE_CHILD_TID_ARG), .abis = ONLY_NATIVE, .classes = CLASS_PROCESS },
	{ "clone", CLONE(3, 4), .abis = ONLY_COMPAT, .classes = CLASS_PROCESS },
	{ "clone3", SLOTS({ "uargs", IN(&clone_args), SIZED(ARG(1)) },
		{ "written", OUT(&clone_results), .from = ARG(0), .flags = FIELD_GLUED, .strace = " => %" }, { "size", ULONG }),
		GIVES_PID, .plan_flags = PLAN_FORKS, .classes = CLASS_PROCESS },
	{ "exit", SLOTS({ "error_code", INT }), .plan_flags = PLAN_NO_RETURN, .classes = CLASS_PROCESS },
	{ "exit_group", SLOTS({ "error_code", INT }), .plan_flags = PLAN_NO_RETURN,
		.action = CALL_EXIT, .classes = CLASS_PROCESS },
	{ "wait4", SLOTS({ "upid", PID }, { "stat_addr", OUT(&status) }, { "options", FLAGS(wait) }, { "ru", OUT(&child_rusage_type) }),
		GIVES_PID, .action = CALL_REAP, .classes = CLASS_PROCESS },
	{ "waitpid", SLOTS({ "pid", PID }, { "stat_addr", OUT(&status) }, { "options", FLAGS(wait) }),
		GIVES_PID, .action = CALL_REAP, .classes = CLASS_PROCESS },
	{ "waitid", SLOTS({ "which", ENUM(id_type) }, { "upid", PID }, { "infop", OUT(&siginfo_type) }, { "options", FLAGS(wait) },
		{ "ru", OUT(&rusage_type) }), .action = CALL_REAP, .classes = CLASS_PROCESS },
	{ "getpid getppid gettid getpgrp", NO_ARGS, GIVES_PID, .classes = CLASS_PURE },
	{ "setsid", NO_ARGS, GIVES_PID },
	{ "getpgid getsid", SLOTS({ "pid", PID }), GIVES_PID },
	{ "setpgid", SLOTS({ "pid", PID }, { "pgid", PID }) },
	{ "unshare", SLOTS({ "unshare_flags", NAMED(WIDTH_LONG, unshare) }) },
	{ "setns", SLOTS({ "fd", FD }, { "flags", FLAGS(namespace) }), .classes = CLASS_DESC },
	{ "pidfd_open", SLOTS({ "pid", PID }, { "flags", FLAGS(pidfd) }), GIVES(FD), .classes = CLASS_DESC },
	{ "pidfd_getfd", SLOTS({ "pidfd", FD }, { "fd", INT }, { "flags", HEX(4) }), GIVES(FD), .classes = CLASS_DESC },
	{ "kcmp", SLOTS({ "pid1", PID }, { "pid2", PID }, { "type", ENUM(kcmp) }, INDEXES(FIELD_IN_HEX)), VARIANTS(ARG(2),
		{ "KCMP_VM KCMP_FILES KCMP_FS KCMP_SIGHAND KCMP_IO KCMP_SYSVSEM", SLOTS(INDEXES(FIELD_EXTRA)) },
		{ "KCMP_FILE", SLOTS(INDEXES(FIELD_EXTRA), { "fd1", INT, .from = ARG(3) }, { "fd2", INT }) },
		{ "KCMP_EPOLL_TFD", SLOTS(INDEXES(FIELD_EXTRA), { "fd1", INT, .from = ARG(3) },
			{ "slot", IN(TYPE(STRUCT_OF({ "efd", INT }, { "tfd", INT }, { "toff", UINT }))) }) }) },
	{ "ptrace", SLOTS({ "request", ENUM(ptrace) }, { "pid", PID }, { "addr", ADDRESS }, { "data", XLONG }) },
	{ "personality", SLOTS({ "personality", FLAGS(personality) }), GIVES(FLAGS(personality), .strace = "%") },
	{ "set_tid_address", SLOTS({ "tidptr", ADDRESS }), GIVES_PID },
	{ "set_robust_list", SLOTS({ "head", ADDRESS }, { "len", ULONG }) },
	{ "get_robust_list", SLOTS({ "pid", PID }, { "head_ptr", OUT(BOXED(ADDRESS)) }, { "len_ptr", OUT(BOXED(ULONG)) }) },
	{ "rseq", SLOTS({ "rseq", ADDRESS }, { "rseq_len", HEX(4) }, { "flags", HEX(4) }, { "sig", HEX(4) }) },
	{ "set_thread_area get_thread_area", SLOTS({ "u_info", OUT(TYPE(STRUCT_OF({ "entry_number", INT }, { "base_addr", HEX(4) },
		{ "limit", HEX(4) }, { "flags", HEX(4) }))) }) },
	{ "modify_ldt", SLOTS({ "func", INT }, { "ptr", ADDRESS }, { "bytecount", ULONG }) },
	{ "seccomp", SLOTS({ "op", ENUM(seccomp) }, { "flags", FLAGS(seccomp_filter) }, { "uargs", ADDRESS }), VARIANTS(ARG(0),
		{ "SECCOMP_SET_MODE_FILTER", SLOTS({ "flags", FLAGS(seccomp_filter) }, { "program", IN(&seccomp_filter_type) }) },
		{ "SECCOMP_GET_ACTION_AVAIL", SLOTS({ "flags", HEX(4) }, { "uargs", ADDRESS },
			{ "action", IN(BOXED(FLAGS(seccomp_action))), INSTEAD(2) }) },
		{ "SECCOMP_GET_NOTIF_SIZES", SLOTS({ "flags", HEX(4) }, { "uargs", ADDRESS, .flags = FIELD_AT_END },
			{ "sizes", INSTEAD(2), OUT(TYPE(STRUCT_OF({ "seccomp_notif", UNSIGNED(2) }, { "seccomp_notif_resp", UNSIGNED(2) },
			{ "seccomp_data", UNSIGNED(2) }))) }) }) },
	{ "arch_prctl", SLOTS({ "option", ENUM(arch_prctl) }, { "arg2", XLONG }), VARIANTS(ARG(0),
		{ "ARCH_GET_FS ARCH_GET_GS", SLOTS({ "arg2", OUT(BOXED(ADDRESS)) }) }) },
	{ "prctl", SLOTS({ "option", ENUM(prctl) }, { "arg2", XLONG }, PRCTL_REST), VARIANTS(ARG(0),
		{ "PR_GET_DUMPABLE PR_GET_KEEPCAPS PR_GET_SECCOMP PR_GET_SECUREBITS PR_GET_TIMERSLACK PR_GET_TIMING "
		  "PR_TASK_PERF_EVENTS_ENABLE PR_TASK_PERF_EVENTS_DISABLE", NO_ARGS },
		{ "PR_SET_NAME", SLOTS({ "name", OBJECT_NAME, .flags = FIELD_SHORT }) },
		{ "PR_GET_NAME", SLOTS({ "name", OUT(TYPE(CHARS(TASK_NAME_SZ))), .tag = TAG_NAME }) },
		{ "PR_SET_PDEATHSIG", SLOTS({ "sig", SIGNAL }) },
		{ "PR_GET_PDEATHSIG", SLOTS({ "sig", OUT(BOXED(SIGNAL)) }) },
		{ "PR_SET_DUMPABLE", SLOTS({ "mode", ENUM(dumpable) }) },
		{ "PR_SET_SECCOMP", SLOTS({ "mode", ENUM(seccomp_mode) }, { "program", IN(&seccomp_filter_type) }) },
		{ "PR_CAPBSET_READ PR_CAPBSET_DROP", SLOTS({ "capability", ENUM(capability) }) },
		{ "PR_SET_KEEPCAPS PR_SET_TIMERSLACK PR_SET_CHILD_SUBREAPER PR_SET_PTRACER", SLOTS({ "value", LONG }) },
		{ "PR_GET_CHILD_SUBREAPER", SLOTS({ "value", OUT(BOXED(INT)) }) },
		{ "PR_SET_NO_NEW_PRIVS PR_SET_THP_DISABLE", SLOTS({ "value", LONG }, PRCTL_REST) }), .classes = CLASS_CREDS },
	{ 0 },
};
