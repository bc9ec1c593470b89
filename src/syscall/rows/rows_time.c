/* Clocks, timers, sleeps, and the times of files. */
#include <sys/stat.h>

#include "syscall/rows/rows.h"

/* An absolute sleep leaves the time that remains unwritten. */
static u64 sleep_present(struct call *call, const u8 *bytes)
{
	return ~BIT(call_arg(call, 1) & 1 ? 3 : 4);
}

/* With UTIME_NOW or UTIME_OMIT the seconds are not read. */
static u64 special_time(u64 nanoseconds)
{
	return nanoseconds == UTIME_NOW || nanoseconds == UTIME_OMIT ? BIT(2) : BIT(0) | BIT(1);
}

static u64 file_time_present(struct call *call, const u8 *bytes)
{
	return special_time(load_number(bytes + call->word_sz, call->word_sz));
}

static u64 file_time64_present(struct call *call, const u8 *bytes)
{
	return special_time(load_number(bytes + 8, call->word_sz));
}

/* clang-format off */
#define CLOCK { "which_clock", ENUM(clock) }
#define PERIOD(time) TYPE(STRUCT_OF({ "it_interval", INLINE(time) }, { "it_value", INLINE(time) }))
#define FILE_TIMES(seconds, at, function) TYPE(ARRAY_OF(2, TYPE(.present = (function), .flags = FIELD_DATE | FIELD_BARE, \
	.size = { 16, 2 * (at) }, STRUCT_OF({ "tv_sec", seconds, .strace = "{tv_sec=%" }, { "tv_nsec", ULONG, .strace = "tv_nsec=%}" }, \
	{ "special", NAMED(WIDTH_LONG, utime), AT(8, at), .strace = "%" }))))
#define TWO_TIMEVALS TYPE(ARRAY_OF(2, TYPE(INLINE(&timeval_type), .flags = FIELD_DATE)))

/* A 32-bit program has each of these twice: with `time` of 32 bits, and of 64 under the name with `end`. */
#define TIMED_ROWS(end, time) \
	{ "clock_gettime" end, SLOTS(CLOCK, { "tp", OUT(time) }), .classes = CLASS_CLOCK }, \
	{ "clock_settime" end, SLOTS(CLOCK, { "tp", IN(time) }), .classes = CLASS_CLOCK }, \
	{ "timer_gettime" end, SLOTS({ "timer_id", INT }, { "setting", OUT(PERIOD(time)) }) }, \
	{ "timer_settime" end, SLOTS({ "timer_id", INT }, { "flags", FLAGS(timer) }, { "new_setting", IN(PERIOD(time)) }, \
		{ "old_setting", OUT(PERIOD(time)) }) }, \
	{ "timerfd_gettime" end, SLOTS({ "ufd", FD }, { "otmr", OUT(PERIOD(time)) }), .classes = CLASS_DESC }, \
	{ "timerfd_settime" end, SLOTS({ "ufd", FD }, { "flags", FLAGS(timerfd) }, { "utmr", IN(PERIOD(time)) }, \
		{ "otmr", OUT(PERIOD(time)) }), .classes = CLASS_DESC }
#define SLEEP(time) SLOTS(CLOCK, { "flags", FLAGS(timer) }, { "rqtp", IN(time) }, { "rmtp", POINTER(WHEN_INTERRUPTED, time) }, \
	{ "unused", ADDRESS, .from = ARG(3), .flags = FIELD_AT_END }), .present = sleep_present, .always_present = 3

static const struct slot zone = { "timezone", STRUCT_OF({ "tz_minuteswest", INT }, { "tz_dsttime", INT }) };
static const struct slot timex = { "timex", STRUCT_OF({ "modes", FLAGS(timex_mode) }, { "offset", LONG }, { "freq", LONG },
	{ "maxerror", LONG }, { "esterror", LONG }, { "status", FLAGS(timex_status) }, { "constant", LONG }, { "precision", LONG },
	{ "tolerance", LONG }, { "time", INLINE(&timeval_type) }, { "tick", LONG }, { "ppsfreq", LONG }, { "jitter", LONG },
	{ "shift", INT }, { "stabil", LONG }, { "jitcnt", LONG }, { "calcnt", LONG }, { "errcnt", LONG }, { "stbcnt", LONG }, { "tai", INT }) };

const struct row time_rows[] = {
	TIMED_ROWS("", &timespec_type),
	TIMED_ROWS("64", &timespec64_type),
	{ "clock_getres", SLOTS(CLOCK, { "tp", OUT(&timespec_type) }), .classes = CLASS_CLOCK },
	{ "clock_getres_time64", SLOTS(CLOCK, { "tp", OUT(&timespec64_type) }), .classes = CLASS_CLOCK },
	{ "clock_nanosleep", SLEEP(&timespec_type), .action = CALL_SLEEP },
	{ "clock_nanosleep_time64", SLEEP(&timespec64_type), .action = CALL_SLEEP },
	{ "nanosleep", SLOTS({ "rqtp", IN(&timespec_type) }, { "rmtp", POINTER(WHEN_INTERRUPTED, &timespec_type) }),
		.action = CALL_SLEEP },
	{ "time", SLOTS({ "tloc", OUT(BOXED(LONG)), .flags = FIELD_DATE }), GIVES(LONG, .flags = FIELD_DATE), .classes = CLASS_CLOCK },
	{ "stime", SLOTS({ "tptr", IN(BOXED(LONG)) }) },
	{ "gettimeofday", SLOTS({ "tv", OUT(&timeval_type) }, { "tz", OUT(&zone) }), .classes = CLASS_CLOCK },
	{ "settimeofday", SLOTS({ "tv", IN(&timeval_type) }, { "tz", IN(&zone) }), .classes = CLASS_CLOCK },
	{ "adjtimex", SLOTS({ "txc_p", OUT(&timex) }), GIVES(LONG, .names = &timex_state_names), .classes = CLASS_CLOCK },
	{ "clock_adjtime", SLOTS(CLOCK, { "utx", OUT(&timex) }), GIVES(LONG, .names = &timex_state_names), .classes = CLASS_CLOCK },
	{ "clock_adjtime64", SLOTS(CLOCK, { "utx", ADDRESS }), .classes = CLASS_CLOCK },
	{ "times", SLOTS({ "tbuf", OUT(TYPE(STRUCT_OF({ "tms_utime", LONG }, { "tms_stime", LONG }, { "tms_cutime", LONG },
		{ "tms_cstime", LONG }))) }) },
	{ "alarm", SLOTS({ "seconds", UINT }) },
	{ "getitimer", SLOTS({ "which", ENUM(itimer) }, { "value", OUT(PERIOD(&timeval_type)) }) },
	{ "setitimer", SLOTS({ "which", ENUM(itimer) }, { "value", IN(PERIOD(&timeval_type)) }, { "ovalue", OUT(PERIOD(&timeval_type)) }) },
	{ "timer_create", SLOTS(CLOCK, { "timer_event_spec", IN(&sigevent_type) }, { "created_timer_id", OUT(BOXED(INT)) }) },
	{ "timer_delete timer_getoverrun", SLOTS({ "timer_id", INT }) },
	{ "timerfd_create", SLOTS({ "clockid", ENUM(clock) }, { "flags", FLAGS(timerfd_create) }), GIVES(FD),
		.classes = CLASS_DESC },

	{ "utime", SLOTS({ "filename", PATH }, { "times", IN(TYPE(STRUCT_OF({ "actime", LONG, .flags = FIELD_DATE },
		{ "modtime", LONG, .flags = FIELD_DATE }))) }), .classes = CLASS_FILE },
	{ "utimes", SLOTS({ "filename", PATH }, { "utimes", IN(TWO_TIMEVALS) }), .classes = CLASS_FILE },
	{ "futimesat", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "utimes", IN(TWO_TIMEVALS) }),
		.classes = CLASS_DESC | CLASS_FILE },
	{ "utimensat", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "utimes", IN(FILE_TIMES(LONG, 4, file_time_present)) },
		{ "flags", FLAGS(at) }), .classes = CLASS_DESC | CLASS_FILE },
	{ "utimensat_time64", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "utimes", IN(FILE_TIMES(S64, 8, file_time64_present)) },
		{ "flags", FLAGS(at) }), .classes = CLASS_DESC | CLASS_FILE },
	{ 0 },
};
