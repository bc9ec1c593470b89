#include "pt/events.h"

static const struct name entries[] = { NAME_OF("call", ENTRY_CALL), NAME_OF("jump", ENTRY_JUMP),
				       NAME_OF("signal", ENTRY_SIGNAL) };
static const struct names entry_names = { .rest = REST_DECIMAL, NAMES_ITEMS(entries) };

static const struct field call_fields[CALL_FIELD_COUNT] = {
	[CALL_FUNCTION] = { "function", FIELD_SYMBOL },
	[CALL_DEPTH] = { "depth", FIELD_INT },
	[CALL_ENTRY] = { "entry", FIELD_NAMES, .names = &entry_names },
	[CALL_UNWOUND] = { "unwound", FIELD_BOOL },
	[CALL_FILE] = { "file", FIELD_STRING },
	[CALL_OFFSET] = { "offset", FIELD_HEX },
};
const struct event_type pt_call_type = { "pt:call", SHAPE_SPAN, EVENT_FIELDS(call_fields) };

static const struct field gap_fields[] = { { "reason", FIELD_SYMBOL }, { "file", FIELD_STRING } };
const struct event_type pt_gap_type = { "pt:gap", SHAPE_SPAN, EVENT_FIELDS(gap_fields) };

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
