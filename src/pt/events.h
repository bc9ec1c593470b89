/* The events that Intel PT gives. docs/intel-pt.md describes them. */
#pragma once

#include "model/event.h"

enum {
	CALL_FUNCTION,
	CALL_DEPTH,
	CALL_ENTRY,
	CALL_UNWOUND,
	CALL_FILE,
	CALL_OFFSET,
	CALL_FIELD_COUNT
};

enum entry {
	ENTRY_UNSEEN,
	ENTRY_CALL,
	ENTRY_JUMP,
	ENTRY_SIGNAL,
};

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

extern const struct event_type pt_call_type, pt_gap_type;
extern const char *const gap_reason_names[GAP_REASON_COUNT];
