/* The group memory. */
#include "arch/arch.h"
#include "sources/group/group.h"
#include "sources/memory/records.h"

#include "memory.skel.h"

static const struct group_mark swap_in_marks[] = {
	{ "do_swap_page", MARK_SWAP_IN },
	{ "shmem_swapin_folio", MARK_SWAP_IN },
	{ ARCH_FAULT_ENTRY, MARK_FAULT },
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

#if ARCH_TRACES_FAULTS
#define FAULT_PROGRAMS "on_user_fault on_kernel_fault"
#else
#define FAULT_PROGRAMS "on_fault"
#endif

#define FAULT(member) GROUP_AT(fault_record, member)
#define PAGE(member) GROUP_AT(page_record, member)

/* clang-format off */
static const struct group_kind kinds[MEMORY_KIND_COUNT] = {
	[MEMORY_FAULT] = { .type = &memory_fault_type, .programs = FAULT_PROGRAMS, .fields = {
		[MEMORY_FAULT_ADDRESS] = { FAULT(address) },
		[MEMORY_FAULT_IP] = { FAULT(ip) },
		[MEMORY_FAULT_ACCESS] = { FAULT(access) },
		[MEMORY_FAULT_PRESENT] = { FAULT(present) },
		[MEMORY_FAULT_USER] = { FAULT(user) },
	} },
	[MEMORY_PAGE_ALLOC] = { .type = &memory_page_alloc_type,
	  .programs = "on_alloc", .task_program = "on_alloc", .needs_context = true, .fields = {
		[PAGE_ALLOC_ORDER] = { PAGE(number) },
		[PAGE_ALLOC_FAILED] = { PAGE(failed) },
	} },
	[MEMORY_PAGE_FREE] = { .type = &memory_page_free_type,
	  .programs = "on_free", .task_program = "on_free", .needs_context = true, .fields = {
		[PAGE_FREE_ORDER] = { PAGE(number) },
	} },
	[MEMORY_SWAP_IN] = { .type = &memory_swap_in_type,
	  .programs = FAULT_PROGRAMS " find_swap_in", .task_program = "find_swap_in",
	  .marks = swap_in_marks, .fields = {
		[SWAP_IN_ADDRESS] = { FAULT(address) },
	} },
	[MEMORY_SWAP_OUT] = { .type = &memory_swap_out_type, .programs = "on_write_folio", .fields = {
		[SWAP_OUT_PAGES] = { PAGE(number) },
	} },
	[MEMORY_PAGE_WAIT] = { .type = &memory_page_wait_type,
	  .programs = "on_switch", .marks = wait_marks, .fields = {
		[ONLY_FUNCTION] = { GROUP_AT(wait_record, function), .reading = READ_FUNCTION },
	} },
};
/* clang-format on */

static const struct group_type memory_group = { .name = "memory",
						GROUP_KINDS(kinds),
						.ring_sz = (size_t)2 << 20,
						.software_event = PERF_COUNT_SW_PAGE_FAULTS };

GROUP_SOURCE(memory, STAGE_EVENTS)
