#include "syscall/rows/siginfo.h"

#include <signal.h>

#include "syscall/decode/decode.h"
#include "syscall/rows/rows.h"

/* Indexes of the members. si_code has one for each set of names. */
enum {
	SIGNO,
	CODE_SENT,
	CODE_ILL,
	CODE_FPE,
	CODE_SEGV,
	CODE_BUS,
	CODE_TRAP,
	CODE_CHILD,
	CODE_POLL,
	CODE_SYS,
	ERRNO,
	ERRNO_AS_NAME,
	PID_,
	UID_,
	TIMER,
	OVERRUN,
	VALUE_INT,
	VALUE_PTR,
	STATUS,
	STATUS_SIGNAL,
	UTIME,
	STIME,
	ADDR,
	BAND,
	FD_,
	CALL_ADDR,
	SYSCALL,
	ARCH,
};

static u64 present_for_kernel(int signal, int code)
{
	switch (signal) {
	case SIGILL:
		return BIT(CODE_ILL) | BIT(ADDR);
	case SIGFPE:
		return BIT(CODE_FPE) | BIT(ADDR);
	case SIGSEGV:
		return BIT(CODE_SEGV) | BIT(ADDR);
	case SIGBUS:
		return BIT(CODE_BUS) | BIT(ADDR);
	case SIGTRAP:
		return BIT(CODE_TRAP) | BIT(ADDR);
	case SIGCHLD:
		return BIT(CODE_CHILD) | BIT(PID_) | BIT(UID_) |
		       BIT(code == CLD_EXITED ? STATUS : STATUS_SIGNAL) | BIT(UTIME) | BIT(STIME);
	case SIGSYS:
		return BIT(CODE_SYS) | BIT(CALL_ADDR) | BIT(SYSCALL) | BIT(ARCH);
	default:
		return BIT(CODE_POLL) | BIT(BAND) | BIT(FD_);
	}
}

static u64 siginfo_present(struct call *call, const u8 *bytes)
{
	int signal = (int)load_number(bytes, 4), code = (int)load_number(bytes + 8, 4);
	u64 always = BIT(SIGNO) | (load_number(bytes + 4, 4) ? BIT(ERRNO) | BIT(ERRNO_AS_NAME) : 0);
	u64 value = BIT(VALUE_INT) | BIT(VALUE_PTR), sent = always | BIT(CODE_SENT);

	if (!signal)
		return BIT(ARCH + 1); /* which is no member: waitid found no child */
	if (code == SI_KERNEL)
		return sent | (present_for_kernel(signal, code) & BIT(ADDR));
	if (code > 0)
		return always | present_for_kernel(signal, code);
	if (code == SI_TIMER)
		return sent | BIT(TIMER) | BIT(OVERRUN) | value;
	if (code == SI_SIGIO)
		return sent | BIT(BAND) | BIT(FD_);
	return sent | BIT(PID_) | BIT(UID_) | (code == SI_USER || code == SI_TKILL ? 0 : value);
}

/* clang-format off */
#define CODE(table) { "si_code", ENUM(table), AT(8, 8) }
#define UNION AT(16, 12)

const struct slot siginfo_type = { "siginfo", .present = siginfo_present, STRUCT_OF(
	{ "si_signo", SIGNAL }, CODE(sent_code), CODE(ill_code), CODE(fpe_code), CODE(segv_code), CODE(bus_code),
	CODE(trap_code), CODE(child_code), CODE(poll_code), CODE(sys_code), { "si_errno", UINT, AT(4, 4) },
	{ "si_errno_name", ERRNO_NAME, AT(4, 4), .flags = FIELD_INSTEAD, .strace = "si_errno=%" },
	{ "si_pid", PID, UNION }, { "si_uid", UID },
	{ "si_timerid", HEX(4), UNION }, { "si_overrun", INT },
	{ "si_int", INT }, { "si_ptr", ADDRESS, AT(24, 20) },
	{ "si_status", INT, AT(24, 20) }, { "si_status_signal", SIGNAL, AT(24, 20), .strace = "si_status=%" },
	{ "si_utime", LONG }, { "si_stime", LONG },
	{ "si_addr", ADDRESS, UNION },
	{ "si_band", LONG, UNION }, { "si_fd", INT },
	{ "si_call_addr", ADDRESS, UNION }, { "si_syscall", INT }, { "si_arch", FLAGS(audit_arch) }) };
/* clang-format on */

void siginfo_decoder_init(struct siginfo_decoder *decoder)
{
	*decoder = (struct siginfo_decoder){ .call.word_sz = abi_word_sz(0) };
	layout_slot(&decoder->arena, &siginfo_type, 0, &decoder->node, &decoder->field);
}

void siginfo_describe(const struct siginfo_decoder *decoder, struct field *field)
{
	field->member_count = decoder->field.member_count;
	field->members = decoder->field.members;
}

void siginfo_decoder_free(struct siginfo_decoder *decoder)
{
	arena_free(&decoder->arena);
	arena_free(&decoder->call.arena);
}

struct value siginfo_decode(struct siginfo_decoder *decoder, const void *bytes, size_t size)
{
	arena_reset(&decoder->call.arena);
	return node_decode(&decoder->call, &decoder->node, bytes, size);
}
