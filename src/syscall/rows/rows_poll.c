/* Calls that wait on many descriptors. */
#include <sys/epoll.h>

#include "syscall/decode/decode.h"
#include "syscall/rows/rows.h"

#define FD_SET_BITS_MAX 65536

static struct value decode_fd_set(struct call *call, const struct slot_node *node, const u8 *bytes,
				  size_t size)
{
	if ((s32)call_arg(call, 0) < 0)
		return value_pointer(load_number(bytes, size));
	u64 count = (u32)call_arg(call, 0), kept = MIN(count, FD_SET_BITS_MAX);
	struct value bits = call_memory(call, load_number(bytes, size), (kept + 7) / 8);

	if (bits.state != VALUE_SET)
		return bits;
	struct value set =
		bits_decode(call, node->members, (const u8 *)bits.bytes, MIN(kept, bits.size * 8ULL));

	set.cut = bits.cut || kept < count;
	return set;
}

/* Of an entry that is switched off, only the descriptor counts. */
static u64 asked_present(struct call *call, const u8 *bytes)
{
	return (s32)load_number(bytes, 4) < 0 ? BIT(0) : EVERY_MEMBER;
}

static u64 ready_present(struct call *call, const u8 *bytes)
{
	return load_number(bytes + 6, 2) ? EVERY_MEMBER : 0;
}

static const struct name timeout[] = { NAME_OF("Timeout", 0) };
static const struct names timeout_names = { NAMES_ITEMS(timeout) };

/* clang-format off */
#define COUNT_READY GIVES(LONG, .names = &timeout_names)
#define FD_SET_OF(moment) .form = FORM_WALKED, .step = STEP_FD_SET, .when = (moment), .count = INT_ARG(0), \
	.length = FD_SET_BITS_MAX, .target = TYPE(FD), .decode = decode_fd_set
#define ASKED_SET FD_SET_OF(WHEN_BEFORE), .tag = TAG_WATCHED, .flags = FIELD_SPACED
#define READY_SET(index, label) FD_SET_OF(WHEN_SUCCESS), .tag = TAG_READY, \
	.from = ARG(index), .flags = FIELD_SPACED | FIELD_AFTER, .strace = label " %"
#define ASKED_SETS { "n", INT }, { "inp", ASKED_SET }, { "outp", ASKED_SET }, { "exp", ASKED_SET }
#define READY_SETS { "ready_in", READY_SET(1, "in") }, { "ready_out", READY_SET(2, "out") }, { "ready_except", READY_SET(3, "except") }
#define LEFT(index, time) { "left", POINTER(WHEN_SUCCESS, time), .from = ARG(index), .flags = FIELD_AFTER, .strace = "left %" }
#define SELECT SLOTS(ASKED_SETS, { "tvp", POINTER(WHEN_BEFORE, &timeval_type) }, READY_SETS, LEFT(4, &timeval_type)), COUNT_READY
#define PSELECT(time) SLOTS(ASKED_SETS, { "tsp", POINTER(WHEN_BEFORE, time) }, { "sig", IN(&sized_mask_type) }, READY_SETS, \
	LEFT(4, time)), COUNT_READY
#define ASKED { "ufds", VECTOR(WHEN_ENTRY, &asked, INT_ARG(1)), .tag = TAG_WATCHED, .length = VECTOR_MAX }, { "nfds", UINT }
#define READY { "ready", VECTOR(WHEN_SUCCESS, &ready, INT_ARG(1)), .tag = TAG_READY, \
	.length = VECTOR_MAX, .from = ARG(0), .flags = FIELD_AFTER }
#define PPOLL(time) SLOTS(ASKED, { "tsp", POINTER(WHEN_BEFORE, time) }, { "sigmask", IN(&sigset_type), MASK_SIZED(4) }, { "sigsetsize", ULONG }, \
	READY, LEFT(2, time)), COUNT_READY
#define EPOLL_WAIT { "epfd", FD }, { "events", VECTOR(WHEN_SUCCESS, &epoll_event, RESULT) }, { "maxevents", INT }
#define WORD(index) ARG_IN_MEMORY(0, index)

static const struct slot asked = { "pollfd", .present = asked_present, .size = { 8, 8 },
	STRUCT_OF({ "fd", FD }, { "events", NAMED(2, poll) }) };
static const struct slot ready = { "pollfd", .present = ready_present,
	STRUCT_OF({ "fd", FD }, { "revents", NAMED(2, poll), AT(6, 6) }) };
static const struct slot epoll_event = { "event", .size = { sizeof(struct epoll_event), 12 }, STRUCT_OF({ "events", FLAGS(epoll) },
	{ "data", AT(offsetof(struct epoll_event, data), 4), STRUCT_OF({ "u32", UINT }, { "u64", U64, AT(0, 0) }) }) };

const struct row poll_rows[] = {
	{ "poll", SLOTS(ASKED, { "timeout_msecs", INT, .tag = TAG_TIMEOUT_MS }, READY), COUNT_READY, .action = CALL_POLL, .classes = CLASS_DESC },
	{ "ppoll", PPOLL(&timespec_type), .action = CALL_POLL, .classes = CLASS_DESC },
	{ "ppoll_time64", PPOLL(&timespec64_type), .action = CALL_POLL, .classes = CLASS_DESC },
	{ "select _newselect", SELECT, .action = CALL_POLL, .classes = CLASS_DESC },
	{ "select", SELECT, .abis = ONLY_COMPAT, MOVED(WORD(0), WORD(1), WORD(2), WORD(3), WORD(4)),
		.action = CALL_POLL, .classes = CLASS_DESC },
	{ "pselect6", PSELECT(&timespec_type), .action = CALL_POLL, .classes = CLASS_DESC },
	{ "pselect6_time64", PSELECT(&timespec64_type), .action = CALL_POLL, .classes = CLASS_DESC },
	{ "epoll_create", SLOTS({ "size", INT }), GIVES(FD), .classes = CLASS_DESC },
	{ "epoll_create1", SLOTS({ "flags", FLAGS(epoll_create) }), GIVES(FD), .classes = CLASS_DESC },
	{ "epoll_ctl", SLOTS({ "epfd", FD }, { "op", ENUM(epoll_op) }, { "fd", FD }, { "event", IN(&epoll_event) }),
		VARIANTS(ARG(1), { "EPOLL_CTL_DEL", SLOTS({ "fd", FD }, { "unused", ADDRESS }) }), .classes = CLASS_DESC },
	{ "epoll_wait", SLOTS(EPOLL_WAIT, { "timeout", INT, .tag = TAG_TIMEOUT_MS }), .action = CALL_POLL, .classes = CLASS_DESC },
	{ "epoll_pwait", SLOTS(EPOLL_WAIT, { "timeout", INT, .tag = TAG_TIMEOUT_MS }, { "sigmask", IN(&sigset_type), MASK_SIZED(5) }, { "sigsetsize", ULONG }),
		.action = CALL_POLL, .classes = CLASS_DESC },
	{ "epoll_pwait2", SLOTS(EPOLL_WAIT, { "timeout", IN(&timespec64_type) }, { "sigmask", IN(&sigset_type), MASK_SIZED(5) }, { "sigsetsize", ULONG }),
		.action = CALL_POLL, .classes = CLASS_DESC },
	{ 0 },
};
