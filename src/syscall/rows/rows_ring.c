/* Asynchronous I/O. The operations of an io_uring are events of their own. */
#include "syscall/rows/rows.h"

#define SETUP_ATTACH_WQ 32

/* The members of io_uring_params. */
enum {
	WQ_FD = 3,
	SQ_ENTRIES = 5,
};

static u64 parameters_present(struct call *call, const u8 *bytes)
{
	u64 given = BIT(SQ_ENTRIES) - 1;

	return (call->succeeded ? EVERY_MEMBER : given) &
	       ~(load_number(bytes + 8, 4) & SETUP_ATTACH_WQ ? 0 : BIT(WQ_FD));
}

/* clang-format off */
#define RING_OFFSETS(...) STRUCT_OF({ "head", UINT }, { "tail", UINT }, { "ring_mask", UINT }, { "ring_entries", UINT }, \
	__VA_ARGS__, { "resv1", HEX(4), .flags = FIELD_NONZERO }, { "user_addr", HEX(8) })
#define EVENTS(time) { "ctx_id", XLONG }, { "min_nr", LONG }, { "nr", LONG }, \
	{ "events", VECTOR(WHEN_SUCCESS, &event, RESULT) }, { "timeout", IN(time) }

static const struct slot event = { "event", STRUCT_OF({ "data", HEX(8) }, { "obj", ADDRESS64 }, { "res", S64 }, { "res2", S64 }) };
static const struct slot parameters = { "params", .present = parameters_present, STRUCT_OF(
	{ "flags", FLAGS(uring_setup), AT(8, 8) }, { "sq_thread_cpu", UINT, .flags = FIELD_IN_HEX }, { "sq_thread_idle", UINT },
	{ "wq_fd", FD, AT(24, 24) }, { "resv", ARRAY_OF(3, TYPE(HEX(4))), .flags = FIELD_NONZERO },
	{ "sq_entries", UINT, AT(0, 0) }, { "cq_entries", UINT },
	{ "features", FLAGS(uring_feature), AT(20, 20) },
	{ "sq_off", RING_OFFSETS({ "flags", UINT }, { "dropped", UINT }, { "array", UINT }), AT(40, 40) },
	{ "cq_off", RING_OFFSETS({ "overflow", UINT }, { "cqes", UINT }, { "flags", UINT }) }) };

const struct row ring_rows[] = {
	{ "io_setup", SLOTS({ "nr_events", UINT }, { "ctxp", OUT(BOXED(XLONG)) }), .classes = CLASS_MEMORY },
	{ "io_destroy", SLOTS({ "ctx", XLONG }), .classes = CLASS_MEMORY },
	{ "io_submit", SLOTS({ "ctx_id", XLONG }, { "nr", LONG }, { "iocbpp", VECTOR(WHEN_ENTRY, TYPE(ADDRESS), ARG(1)), .count_max = INT32_MAX }) },
	{ "io_cancel", SLOTS({ "ctx_id", XLONG }, { "iocb", ADDRESS }, { "result", ADDRESS }) },
	{ "io_getevents", SLOTS(EVENTS(&timespec_type)) },
	{ "io_pgetevents", SLOTS(EVENTS(&timespec_type), { "usig", ADDRESS }, { "mask", IN(&sized_mask_type), INSTEAD(5) }) },
	{ "io_pgetevents_time64", SLOTS(EVENTS(&timespec64_type), { "usig", ADDRESS }, { "mask", IN(&sized_mask_type), INSTEAD(5) }) },
	{ "io_uring_setup", SLOTS({ "entries", UINT }, { "params", POINTER(WHEN_EXIT, &parameters) }), GIVES(FD),
		.classes = CLASS_DESC },
	{ "io_uring_enter", SLOTS({ "fd", FD }, { "to_submit", UINT }, { "min_complete", UINT }, { "flags", FLAGS(uring_enter) },
		{ "argp", ADDRESS }, { "argsz", ULONG }), .action = CALL_POLL, .classes = CLASS_DESC | CLASS_SIGNAL },
	{ "io_uring_register", SLOTS({ "fd", FD }, { "opcode", FLAGS(uring_register) }, { "arg", ADDRESS }, { "nr_args", UINT }),
		VARIANTS(ARG(1), { "IORING_REGISTER_FILES IORING_REGISTER_EVENTFD",
			SLOTS({ "fds", VECTOR(WHEN_ENTRY, TYPE(FD), INT_ARG(3)) }, { "nr_args", UINT }) },
		{ "IORING_REGISTER_BUFFERS", SLOTS({ "buffers", VECTOR(WHEN_ENTRY, &iovec_range_type, INT_ARG(3)) }, { "nr_args", UINT }) }),
		.classes = CLASS_DESC | CLASS_MEMORY },
	{ 0 },
};
