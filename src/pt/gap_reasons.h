/* The reasons that a pt:gap gives. docs/intel-pt.md describes them. */
#pragma once

#include "model/catalogue.h"
#include "model/event.h"

/* Why a stretch of a thread's time has no calls. */
enum gap_reason {
	GAP_NONE,
	GAP_KERNEL,
	GAP_OVERFLOW,
	GAP_LOST,
	GAP_DAMAGED,
	GAP_MISSING_CODE,
	GAP_MISMATCH,
	GAP_UNKNOWN_RETURN,
	GAP_UNKNOWN_THREAD,
	GAP_ABORTED,
	GAP_NOT_TRACED,
	GAP_REASON_COUNT
};

extern const char *const gap_reason_names[GAP_REASON_COUNT];
