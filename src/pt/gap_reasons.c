#include "pt/gap_reasons.h"

const char *const gap_reason_names[GAP_REASON_COUNT] = {
	[GAP_KERNEL] = "kernel",
	[GAP_OVERFLOW] = "overflow",
	[GAP_LOST] = "lost",
	[GAP_DAMAGED] = "damaged",
	[GAP_MISSING_CODE] = "missing_code",
	[GAP_MISMATCH] = "mismatch",
	[GAP_UNKNOWN_RETURN] = "unknown_return",
	[GAP_UNKNOWN_THREAD] = "unknown_thread",
	[GAP_ABORTED] = "aborted_transaction",
	[GAP_NOT_TRACED] = "not_traced",
};
