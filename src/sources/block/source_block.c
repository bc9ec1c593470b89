/* The group block. */
#include "sources/block/records.h"
#include "sources/group/group.h"

#include "block.skel.h"

/* The kernel's REQ_OP_*. It has renumbered those for zones. */
static const struct name operations[] = { NAME_OF("read", 0),	      NAME_OF("write", 1),
					  NAME_OF("flush", 2),	      NAME_OF("discard", 3),
					  NAME_OF("secure_erase", 5), NAME_OF("write_zeroes", 9) };
static const struct names operation_names = { .rest = REST_DECIMAL, NAMES_ITEMS(operations) };

/* __wait_on_buffer itself ends in a jump, and so is seldom on the stack. */
static const struct group_mark wait_marks[] = {
	{ "bit_wait_io", MARK_WAIT },
	{ "__wait_on_bit", MARK_PLUMBING },
	{ "__wait_on_bit_lock", MARK_PLUMBING },
	{ "out_of_line_wait_on_bit", MARK_PLUMBING },
	{ "out_of_line_wait_on_bit_lock", MARK_PLUMBING },
	{ "__wait_on_buffer", MARK_PLUMBING },
	{ "__lock_buffer", MARK_PLUMBING },
	{ 0 },
};

#define AT(member) GROUP_AT(io_record, member)

/* clang-format off */
static const struct group_kind kinds[BLOCK_KIND_COUNT] = {
	[BLOCK_IO] = { "block:io", SHAPE_SPAN, "on_submit on_split on_bio_done on_request_done", .fields = {
		{ { "device", FIELD_SYMBOL }, AT(device) },
		{ { "operation", FIELD_NAMES, .names = &operation_names }, AT(operation) },
		{ { "sector", FIELD_UINT }, AT(sector) },
		{ { "size", FIELD_UINT }, AT(size) },
		{ { "failed", FIELD_BOOL }, AT(failed) },
	} },
	[BLOCK_BUFFER_WAIT] = { "block:buffer_wait", SHAPE_SPAN, "on_switch", .fields = {
		{ { "function", FIELD_SYMBOL }, GROUP_AT(wait_record, function), READ_FUNCTION },
	}, wait_marks },
};
/* clang-format on */

static const struct group_type block_group = { "block", GROUP_KINDS(kinds), (size_t)4 << 20 };

GROUP_SOURCE(block, STAGE_EVENTS)
