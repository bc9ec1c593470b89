/* The group memory. */
#include "sources/group/group.h"
#include "sources/memory/records.h"

#include "memory.skel.h"

static const struct name accesses[] = { NAME_OF("read", ACCESS_READ), NAME_OF("write", ACCESS_WRITE),
					NAME_OF("execute", ACCESS_EXECUTE) };
static const struct names access_names = { .rest = REST_DECIMAL, NAMES_ITEMS(accesses) };

static const struct group_mark swap_in_marks[] = {
	{ "do_swap_page", MARK_SWAP_IN },
	{ "shmem_swapin_folio", MARK_SWAP_IN },
	{ "exc_page_fault", MARK_FAULT },
	{ 0 },
};

static const struct group_mark wait_marks[] = {
	{ "folio_wait_bit_common", MARK_WAIT },
	{ "folio_wait_bit", MARK_WAIT },
	{ "folio_wait_bit_killable", MARK_WAIT },
	{ "__folio_lock", MARK_WAIT },
	{ "__folio_lock_killable", MARK_WAIT },
	{ "__folio_lock_or_retry", MARK_WAIT },
	{ "migration_entry_wait_on_locked", MARK_WAIT },
	{ "softleaf_entry_wait_on_locked", MARK_WAIT },
	{ 0 },
};

#define FAULT(member) GROUP_AT(fault_record, member)
#define PAGE(member) GROUP_AT(page_record, member)

/* clang-format off */
static const struct group_kind kinds[MEMORY_KIND_COUNT] = {
	[MEMORY_FAULT] = { "memory:fault", SHAPE_INSTANT, "on_user_fault on_kernel_fault", .fields = {
		{ { "address", FIELD_HEX }, FAULT(address) },
		{ { "ip", FIELD_HEX }, FAULT(ip) },
		{ { "access", FIELD_NAMES, .names = &access_names }, FAULT(access) },
		{ { "present", FIELD_BOOL }, FAULT(present) },
		{ { "user", FIELD_BOOL }, FAULT(user) },
	} },
	[MEMORY_PAGE_ALLOC] = { "memory:page_alloc", SHAPE_INSTANT, "on_alloc", .needs_cause = true, {
		{ { "order", FIELD_UINT }, PAGE(number) },
		{ { "failed", FIELD_BOOL }, PAGE(failed) },
	} },
	[MEMORY_PAGE_FREE] = { "memory:page_free", SHAPE_INSTANT, "on_free", .needs_cause = true, {
		{ { "order", FIELD_UINT }, PAGE(number) },
	} },
	[MEMORY_SWAP_IN] = { "memory:swap_in", SHAPE_INSTANT, "on_user_fault on_kernel_fault find_swap_in", .fields = {
		{ { "address", FIELD_HEX }, FAULT(address) },
	}, swap_in_marks },
	[MEMORY_SWAP_OUT] = { "memory:swap_out", SHAPE_INSTANT, "on_write_folio", .fields = {
		{ { "pages", FIELD_UINT }, PAGE(number) },
	} },
	[MEMORY_PAGE_WAIT] = { "memory:page_wait", SHAPE_SPAN, "on_switch", .fields = {
		{ { "function", FIELD_SYMBOL }, GROUP_AT(wait_record, function), READ_FUNCTION },
	}, wait_marks },
};
/* clang-format on */

static const struct group_type memory_group = { "memory", GROUP_KINDS(kinds), (size_t)16 << 20 };

GROUP_SOURCE(memory, STAGE_EVENTS)
