/* Calls on signals. */
#include <signal.h>

#include "syscall/rows/rows.h"

#define HAS_RESTORER 0x04000000 /* SA_RESTORER, which libc keeps to itself */

static u64 action_present(struct call *call, const u8 *bytes)
{
	return load_number(bytes + call->word_sz, 4) & HAS_RESTORER ? EVERY_MEMBER : ~BIT(3);
}

static u64 sigevent_present(struct call *call, const u8 *bytes)
{
	u64 notify = load_number(bytes + call->word_sz + 4, 4);

	return (BIT(3) - 1) | (notify == SIGEV_THREAD_ID ? BIT(3)
			       : notify == SIGEV_THREAD	 ? BIT(4) | BIT(5)
							 : 0);
}

/* The kernel writes as much of the set as it has room for. */
static struct value decode_pending(struct call *call, const struct slot_node *node, const u8 *bytes,
				   size_t size)
{
	u64 set = 0;

	memcpy(&set, bytes, MIN(size, sizeof(set)));
	return value_uint(set);
}

static struct value decode_interrupted(struct call *call, const struct slot_node *node, const u8 *bytes,
				       size_t size)
{
	return value_text(call->interrupted ? call->interrupted : "system call");
}

/* clang-format off */
#define HANDLER NAMED(WIDTH_LONG, handler), .is_signed = true
#define OLD_SIGSET .type = FIELD_SIGSET, .width = 4
#define TIMEDWAIT(time) SLOTS({ "uthese", IN(&sigset_type), MASK_SIZED(3) }, { "uinfo", OUT(&siginfo_type) }, { "uts", IN(time) }, \
	{ "sigsetsize", ULONG }), GIVES(SIGNAL, .strace = "%")
/* The mask that a return from a handler restores lies this far above the stack pointer, in the signal's frame. */
#define FRAME_MASK(set, native, compat) SLOTS({ "frame", POINTER(WHEN_BEFORE, TYPE(STRUCT_OF({ "mask", set, AT(native, compat) }))) }), \
	.plan_flags = PLAN_READS_STACK

const struct slot sigevent_type = { "sigevent", .present = sigevent_present, STRUCT_OF(
	{ "sigev_value", STRUCT_OF({ "sival_int", INT }, { "sival_ptr", ADDRESS, AT(0, 0) }), .flags = FIELD_NONZERO },
	{ "sigev_signo", FLAGS(signal) }, { "sigev_notify", ENUM(sigevent) }, { "sigev_notify_thread_id", INT },
	{ "sigev_notify_function", ADDRESS, AT(16, 12) }, { "sigev_notify_attributes", ADDRESS }) };
static const struct slot action = { "sigaction", .present = action_present, STRUCT_OF({ "sa_handler", HANDLER },
	{ "sa_mask", SIGSET, AT(24, 12) }, { "sa_flags", NAMED(WIDTH_LONG, sigaction), AT(8, 4) }, { "sa_restorer", ADDRESS }) };
static const struct slot old_action = { "sigaction", STRUCT_OF({ "sa_handler", HANDLER }, { "sa_mask", OLD_SIGSET },
	{ "sa_flags", FLAGS(sigaction) }, { "sa_restorer", ADDRESS }) };
static const struct slot stack = { "stack", STRUCT_OF({ "ss_sp", ADDRESS }, { "ss_flags", FLAGS(sigstack) }, { "ss_size", ULONG }) };

const struct row signal_rows[] = {
	{ "kill tkill", SLOTS({ "pid", PID }, { "sig", SIGNAL }), .classes = CLASS_PROCESS | CLASS_SIGNAL },
	{ "tgkill", SLOTS({ "tgid", PID }, { "pid", PID }, { "sig", SIGNAL }), .classes = CLASS_PROCESS | CLASS_SIGNAL },
	{ "rt_sigqueueinfo", SLOTS({ "pid", PID }, { "sig", SIGNAL }, { "uinfo", IN(&siginfo_type) }),
		.classes = CLASS_PROCESS | CLASS_SIGNAL },
	{ "rt_tgsigqueueinfo", SLOTS({ "tgid", PID }, { "pid", PID }, { "sig", SIGNAL }, { "uinfo", IN(&siginfo_type) }),
		.classes = CLASS_PROCESS | CLASS_SIGNAL },
	{ "pidfd_send_signal", SLOTS({ "pidfd", FD }, { "sig", SIGNAL }, { "info", IN(&siginfo_type), .length = sizeof(siginfo_t) },
		{ "flags", FLAGS(pidfd_signal) }),
		.classes = CLASS_DESC | CLASS_PROCESS | CLASS_SIGNAL },
	{ "rt_sigaction", SLOTS({ "sig", SIGNAL }, { "act", IN(&action) }, { "oact", OUT(&action) }, { "sigsetsize", ULONG }),
		.classes = CLASS_SIGNAL },
	{ "rt_sigprocmask", SLOTS({ "how", ENUM(sigmask) }, { "nset", IN(&sigset_type), MASK_SIZED(3) }, { "oset", OUT(&sigset_type), MASK_SIZED(3) },
		{ "sigsetsize", ULONG }), .classes = CLASS_SIGNAL },
	{ "rt_sigpending", SLOTS({ "uset", OUT(TYPE(CUSTOM(FIELD_SIGSET, 8, decode_pending))), SIZED(ARG(1)) },
		{ "sigsetsize", ULONG }), .classes = CLASS_SIGNAL },
	{ "rt_sigsuspend", SLOTS({ "unewset", IN(&sigset_type), MASK_SIZED(1) }, { "sigsetsize", ULONG }), .classes = CLASS_SIGNAL },
	{ "rt_sigtimedwait", TIMEDWAIT(&timespec_type), .classes = CLASS_SIGNAL },
	{ "rt_sigtimedwait_time64", TIMEDWAIT(&timespec64_type), .classes = CLASS_SIGNAL },
	{ "rt_sigreturn", FRAME_MASK(SIGSET, ARCH_SIGNAL_MASK_AT, 248), .classes = CLASS_SIGNAL },
	{ "sigreturn", FRAME_MASK(OLD_SIGSET, 0, 80), .classes = CLASS_SIGNAL },
	{ "sigaltstack", SLOTS({ "uss", IN(&stack) }, { "uoss", OUT(&stack) }), .classes = CLASS_SIGNAL },
	{ "signalfd", SLOTS({ "ufd", FD }, { "user_mask", IN(&sigset_type) }, { "sizemask", ULONG }), GIVES(FD),
		.classes = CLASS_DESC | CLASS_SIGNAL },
	{ "signalfd4", SLOTS({ "ufd", FD }, { "user_mask", IN(&sigset_type) }, { "sizemask", ULONG }, { "flags", FLAGS(signalfd) }),
		GIVES(FD), .classes = CLASS_DESC | CLASS_SIGNAL },
	{ "pause sgetmask", NO_ARGS, .classes = CLASS_SIGNAL },
	{ "restart_syscall", SLOTS({ "resuming", CUSTOM(FIELD_SYMBOL, 0, decode_interrupted),
		.strace = "<... resuming interrupted % ...>" }) },

	{ "signal", SLOTS({ "sig", SIGNAL }, { "handler", HANDLER }), GIVES(XLONG), .classes = CLASS_SIGNAL },
	{ "sigaction", SLOTS({ "sig", SIGNAL }, { "act", IN(&old_action) }, { "oact", OUT(&old_action) }),
		.classes = CLASS_SIGNAL },
	{ "sigprocmask", SLOTS({ "how", ENUM(sigmask) }, { "nset", IN(TYPE(OLD_SIGSET)) }, { "oset", OUT(TYPE(OLD_SIGSET)) }),
		.classes = CLASS_SIGNAL },
	{ "sigpending", SLOTS({ "uset", OUT(TYPE(OLD_SIGSET)) }), .classes = CLASS_SIGNAL },
	{ "sigsuspend", SLOTS({ "mask", OLD_SIGSET, .from = ARG(2) }), .classes = CLASS_SIGNAL },
	{ "ssetmask", SLOTS({ "newmask", OLD_SIGSET }), .classes = CLASS_SIGNAL },
	{ 0 },
};
