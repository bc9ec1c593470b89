/* The group block. */
#include "sources/block/records.h"
#include "sources/group/group.h"

#include "block.skel.h"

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
	[BLOCK_IO] = { .type = &block_io_type,
	  .programs = "on_submit on_split on_bio_done on_request_done", .fields = {
		[BLOCK_IO_DEVICE] = { AT(device) },
		[BLOCK_IO_OPERATION] = { AT(operation) },
		[BLOCK_IO_SECTOR] = { AT(sector) },
		[BLOCK_IO_SIZE] = { AT(size) },
		[BLOCK_IO_FAILED] = { AT(failed) },
	} },
	[BLOCK_BUFFER_WAIT] = { .type = &block_buffer_wait_type,
	  .programs = "on_switch", .marks = wait_marks, .fields = {
		[ONLY_FUNCTION] = { GROUP_AT(wait_record, function), .reading = READ_FUNCTION },
	} },
};
/* clang-format on */

static const struct group_type block_group = { .name = "block",
					       GROUP_KINDS(kinds),
					       .ring_sz = (size_t)512 << 10 };

GROUP_SOURCE(block, STAGE_EVENTS)
