/* Scheduling, limits and futexes. */
#include "syscall/rows/rows.h"

#define CPU_MASK_SZ_MAX 1024
#define IO_CLASS_SHIFT 13
#define IO_LEVEL_BITS ((1U << IO_CLASS_SHIFT) - 1)
#define FUTEX_WAITERS_MAX 128
#define FUTEX_COMMAND_BITS 0x7f

#define MUTEX_CONTENDED 2
#define FUTEX_OWNER_BITS 0x3fffffff
#define TID_MAX (1 << 22)

/*
 * Whether the futex looks like the start of a glibc mutex that is held: a plain one, or one that names its
 * owner.
 */
static u64 mutex_present(struct call *call, const u8 *bytes)
{
	u64 lock = load_number(bytes, 4), owner = load_number(bytes + 8, 4);
	bool is_plain = lock == MUTEX_CONTENDED && (u32)call_arg(call, 2) == MUTEX_CONTENDED;

	return owner && owner <= TID_MAX && (is_plain || (lock & FUTEX_OWNER_BITS) == owner) ? EVERY_MEMBER
											     : 0;
}

static u64 waiter_present(struct call *call, const u8 *bytes)
{
	return load_number(bytes + 20, 4) ? EVERY_MEMBER : ~BIT(3);
}

/* clang-format off */
#define LIMIT(bytes, table) UNSIGNED(bytes), .names = &table##_names, .flags = FIELD_KIB
#define BITSET { "val3", FLAGS(futex_bitset), .from = ARG(5) }
#define MUTEX { "mutex", IN(&mutex), .from = ARG(0), .flags = FIELD_VERBOSE | FIELD_EXTRA, .tag = TAG_MUTEX_OWNER }
#define FUTEX(time) SLOTS({ "uaddr", ADDRESS, .tag = TAG_FUTEX }, { "op", FLAGS(futex), .tag = TAG_FUTEX_OP }, { "val", UINT }, { "arg4", XLONG }, { "uaddr2", ADDRESS }, \
	{ "val3", HEX(4) }), .select_mask = FUTEX_COMMAND_BITS, VARIANTS(ARG(1), \
	{ "FUTEX_WAIT", SLOTS({ "val", UINT }, { "utime", IN(time) }, MUTEX) }, \
	{ "FUTEX_WAIT_BITSET", SLOTS({ "val", UINT }, { "utime", IN(time) }, BITSET, MUTEX) }, \
	{ "FUTEX_WAIT_REQUEUE_PI", SLOTS({ "val", UINT }, { "utime", IN(time) }, { "uaddr2", ADDRESS }) }, \
	{ "FUTEX_WAKE FUTEX_FD", SLOTS({ "val", UINT }) }, \
	{ "FUTEX_WAKE_BITSET", SLOTS({ "val", UINT }, BITSET) }, \
	{ "FUTEX_WAKE_OP", SLOTS({ "val", UINT }, { "val2", UINT }, { "uaddr2", ADDRESS }, { "val3", HEX(4) }) }, \
	{ "FUTEX_REQUEUE", SLOTS({ "val", UINT }, { "val2", UINT }, { "uaddr2", ADDRESS }) }, \
	{ "FUTEX_CMP_REQUEUE FUTEX_CMP_REQUEUE_PI", SLOTS({ "val", UINT }, { "val2", UINT }, { "uaddr2", ADDRESS }, \
		{ "expected", UINT }) }, \
	{ "FUTEX_LOCK_PI FUTEX_LOCK_PI2", SLOTS({ "utime", IN(time), .from = ARG(3) }, MUTEX) }, \
	{ "FUTEX_UNLOCK_PI FUTEX_TRYLOCK_PI", NO_ARGS })

static const struct slot mutex = { "mutex", .present = mutex_present, STRUCT_OF({ "lock", HEX(4) }, { "count", UINT }, { "owner", INT }) };
static const struct slot limit = { "rlimit", STRUCT_OF({ "rlim_cur", LIMIT(WIDTH_LONG, limit) }, { "rlim_max", LIMIT(WIDTH_LONG, limit) }) };
static const struct slot limit64 = { "rlimit", STRUCT_OF({ "rlim_cur", LIMIT(8, limit64) }, { "rlim_max", LIMIT(8, limit64) }) };
static const struct slot attributes = { "attr", STRUCT_OF({ "size", UINT }, { "sched_policy", FLAGS(policy) },
	{ "sched_flags", NAMED(8, sched) }, { "sched_nice", INT }, { "sched_priority", UINT }, { "sched_runtime", U64 },
	{ "sched_deadline", U64 }, { "sched_period", U64 }) };
static const struct slot io_priority = { "priority", .flags = FIELD_BARE, .strace = "IOPRIO_PRIO_VALUE(%)", STRUCT_OF(
	{ "class", FLAGS(io_class), PART(~IO_LEVEL_BITS), .shift = IO_CLASS_SHIFT, .strace = "%" },
	{ "level", UINT, PART(IO_LEVEL_BITS), .strace = "%" }) };
static const struct slot parameters = { "param", INT, .strace = "{sched_priority=%}" };
static const struct slot waiter = { "waiter", .present = waiter_present, STRUCT_OF({ "val", HEX(8) }, { "uaddr", ADDRESS64 },
	{ "flags", FLAGS(futex2) }, { "__reserved", HEX(4) }) };

const struct row sched_rows[] = {
	{ "sched_yield rseq_slice_yield", NO_ARGS },
	{ "sched_getaffinity", SLOTS({ "pid", PID }, { "len", UINT }, { "user_mask_ptr", OUT(BIT_LIST(CPU_MASK_SZ_MAX)), SIZED(RESULT) }) },
	{ "sched_setaffinity", SLOTS({ "pid", PID }, { "len", UINT }, { "user_mask_ptr", IN(BIT_LIST(CPU_MASK_SZ_MAX)), SIZED(INT_ARG(1)) }) },
	{ "sched_getparam", SLOTS({ "pid", PID }, { "param", OUT(&parameters) }) },
	{ "sched_setparam", SLOTS({ "pid", PID }, { "param", IN(&parameters) }) },
	{ "sched_getscheduler", SLOTS({ "pid", PID }), GIVES(FLAGS(policy), .flags = FIELD_IN_HEX, .strace = "%") },
	{ "sched_setscheduler", SLOTS({ "pid", PID }, { "policy", FLAGS(policy) }, { "param", IN(&parameters) }) },
	{ "sched_getattr", SLOTS({ "pid", PID }, { "uattr", OUT(&attributes) }, { "usize", UINT }, { "flags", UINT }) },
	{ "sched_setattr", SLOTS({ "pid", PID }, { "uattr", IN(&attributes) }, { "flags", UINT }) },
	{ "sched_get_priority_max sched_get_priority_min", SLOTS({ "policy", FLAGS(policy) }) },
	{ "sched_rr_get_interval", SLOTS({ "pid", PID }, { "interval", OUT(&timespec_type) }) },
	{ "sched_rr_get_interval_time64", SLOTS({ "pid", PID }, { "interval", OUT(&timespec64_type) }) },
	{ "getcpu", SLOTS({ "cpup", OUT(BOXED(UINT)) }, { "nodep", OUT(BOXED(UINT)) }, { "unused", ADDRESS }) },
	{ "nice", SLOTS({ "increment", INT }) },
	{ "getpriority", SLOTS({ "which", ENUM(priority) }, { "who", INT }) },
	{ "setpriority", SLOTS({ "which", ENUM(priority) }, { "who", INT }, { "niceval", INT }) },
	{ "ioprio_get", SLOTS({ "which", ENUM(io_priority) }, { "who", INT },
		{ "priority", INLINE(&io_priority), OF_RESULT }) },
	{ "ioprio_set", SLOTS({ "which", ENUM(io_priority) }, { "who", INT }, { "ioprio", HEX(4) },
		{ "priority", INLINE(&io_priority), INSTEAD(2) }) },

	{ "getrlimit ugetrlimit", SLOTS({ "resource", ENUM(resource) }, { "rlim", OUT(&limit) }) },
	{ "setrlimit", SLOTS({ "resource", ENUM(resource) }, { "rlim", IN(&limit) }) },
	{ "prlimit64", SLOTS({ "pid", PID }, { "resource", ENUM(resource) }, { "new_rlim", IN(&limit64) }, { "old_rlim", OUT(&limit64) }) },
	{ "getrusage", SLOTS({ "who", ENUM(rusage) }, { "ru", OUT(&rusage_type) }) },

	{ "futex", FUTEX(&timespec_type), .action = CALL_FUTEX },
	{ "futex_time64", FUTEX(&timespec64_type), .action = CALL_FUTEX },
	{ "futex_wait", SLOTS({ "uaddr", ADDRESS, .tag = TAG_FUTEX }, { "val", ULONG }, { "mask", NAMED(WIDTH_LONG, futex_bitset) },
		{ "flags", FLAGS(futex2) }, { "timeout", IN(&timespec64_type) }, { "clockid", ENUM(wait_clock) }),
		.action = CALL_FUTEX },
	{ "futex_wake", SLOTS({ "uaddr", ADDRESS, .tag = TAG_FUTEX }, { "mask", NAMED(WIDTH_LONG, futex_bitset) }, { "nr", INT }, { "flags", FLAGS(futex2) }) },
	{ "futex_waitv", SLOTS({ "waiters", VECTOR(WHEN_ENTRY, &waiter, INT_ARG(1)), .length = FUTEX_WAITERS_MAX },
		{ "nr_futexes", UINT }, { "flags", HEX(4) },
		{ "timeout", IN(&timespec64_type) }, { "clockid", ENUM(wait_clock) }) },
	{ "futex_requeue", SLOTS({ "waiters", IN(TYPE(ARRAY_OF(2, &waiter))) }, { "flags", HEX(4) }, { "nr_wake", INT },
		{ "nr_requeue", INT }) },
	{ 0 },
};
