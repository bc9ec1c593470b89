/*
 * The group memory.
 *
 * Context: faults and switches have preemption off; pages come and go in any. State is kept for each task.
 */
#include "sources/group/callers.bpf.h"
#include "sources/group/twin_hook.bpf.h"

#include "bpf/faults.bpf.h"
#include "bpf/hook.bpf.h"
#include "sources/memory/records.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct folio___old {
	unsigned int _folio_nr_pages;
};

struct folio___new {
	unsigned int _nr_pages;
};

#pragma clang attribute pop

enum pageflags {
	PG_head,
	PG_swapbacked
};

enum migratetype {
	MIGRATE_MOVABLE
};

#define GFP_ZERO 0x100

PENDING(struct wait_record, 8192);

/* The address of a task's fault at a missing page, until that has allocated a page; otherwise 0. */
struct {
	__uint(type, BPF_MAP_TYPE_TASK_STORAGE);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, int);
	__type(value, __u64);
} faults SEC(".maps");

/* Gives the record for the caller to finish, or NULL. */
static __always_inline struct fault_record *begin_fault(__u64 address, bool may_be_missing)
{
	struct task_struct *task = bpf_get_current_task_btf();

	if (!task_serves_faults(task) || !is_traced(task))
		return NULL;
	if (WANTED(MEMORY_SWAP_IN)) {
		__u64 *missing = bpf_task_storage_get(&faults, task, NULL, BPF_LOCAL_STORAGE_GET_F_CREATE);

		if (missing)
			*missing = may_be_missing ? address : 0;
	}
	struct fault_record *record =
		WANTED(MEMORY_FAULT) ? record_begin(sizeof(*record), task, MEMORY_FAULT) : NULL;

	if (record)
		record->address = address;
	return record;
}

#if ARCH_TRACES_FAULTS
static __always_inline int fault(__u64 address, struct pt_regs *regs, __u64 code, bool user)
{
	struct fault_record *record = begin_fault(address, !(code & FAULT_PRESENT));

	if (!record)
		return 0;
	record->ip = regs_ip(regs);
	record->access = code & FAULT_FETCH   ? ACCESS_EXECUTE
			 : code & FAULT_WRITE ? ACCESS_WRITE
					      : ACCESS_READ;
	record->present = code & FAULT_PRESENT;
	record->user = user;
	return record_end(record);
}

SEC("tp_btf/page_fault_user")
int BPF_PROG(on_user_fault, __u64 address, struct pt_regs *regs, __u64 code)
{
	return fault(address, regs, code, true);
}

SEC("tp_btf/page_fault_kernel")
int BPF_PROG(on_kernel_fault, __u64 address, struct pt_regs *regs, __u64 code)
{
	return fault(address, regs, code, false);
}
#else
/* Returns 0, so that perf does nothing more. */
SEC("perf_event")
int on_fault(struct bpf_perf_event_data *ctx)
{
	struct fault_record *record = begin_fault(ctx->addr, true);

	if (!record)
		return 0;
	record->ip = fault_ip(ctx);
	record->user = fault_came_from_user(ctx);
	record->access = fault_access(ctx);
	record->head.flags = GROUP_ABSENT(MEMORY_FAULT_PRESENT);
	if (record->access == ACCESS_UNKNOWN)
		record->head.flags |= GROUP_UNREADABLE(MEMORY_FAULT_ACCESS);
	return record_end(record);
}
#endif

static __always_inline int send_pages(__u16 kind, __u32 number, __u32 flags, bool failed)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct page_record *record = done_by_traced(task) ? record_begin(sizeof(*record), task, kind) : NULL;

	if (!record)
		return 0;
	record->head.flags = flags;
	record->number = number;
	record->failed = failed;
	return record_end(record);
}

TWIN_HOOK("mm_page_alloc", on_alloc)
{
	__u64 address;

	/* The verifier takes a tracepoint's pointers never to be NULL, and would drop a plain test. */
	bpf_probe_read_kernel(&address, sizeof(address), &args[0]);
	return send_pages(MEMORY_PAGE_ALLOC, args[1], 0, !address);
}

TWIN_HOOK("mm_page_free", on_free)
{
	return send_pages(MEMORY_PAGE_FREE, args[1], 0, false);
}

/*
 * A swap-in has no tracepoint, and on zram not even a bio. What it must do is allocate the page to read into,
 * so the stack is searched at the first allocation in each fault that could be one.
 */
TWIN_HOOK("mm_page_alloc", find_swap_in)
{
	__u32 gfp = args[2], mobility = args[3];
	struct task_struct *task = bpf_get_current_task_btf();
	struct callers callers = { 0 };

	if (mobility != bpf_core_enum_value(enum migratetype, MIGRATE_MOVABLE) || (gfp & GFP_ZERO))
		return 0;
	__u64 *missing = bpf_task_storage_get(&faults, task, NULL, 0), address = missing ? *missing : 0;

	if (!missing || !address)
		return 0;
	*missing = 0;
	callers_find(ctx, &callers);
	if (!(callers.bits & MARK_SWAP_IN) || !(callers.bits & MARK_FAULT))
		return 0;
	struct fault_record *record = record_begin(sizeof(*record), task, MEMORY_SWAP_IN);

	if (!record)
		return 0;
	record->address = address;
	return record_end(record);
}

TWIN_HOOK("mm_vmscan_write_folio", on_write_folio)
{
	void *folio = (void *)args[0];
	/* The flags come first. Their type has changed. */
	__u64 flags = peek_word((__u64)folio);
	struct folio___old *old = folio;
	struct folio___new *new = folio;
	__u32 pages = 0;

	if (!((flags >> bpf_core_enum_value(enum pageflags, PG_swapbacked)) & 1))
		return 0;
	if (!((flags >> bpf_core_enum_value(enum pageflags, PG_head)) & 1))
		pages = 1;
	else if (bpf_core_field_exists(old->_folio_nr_pages))
		pages = BPF_CORE_READ(old, _folio_nr_pages);
	else if (bpf_core_field_exists(new->_nr_pages))
		pages = BPF_CORE_READ(new, _nr_pages);
	return send_pages(MEMORY_SWAP_OUT, pages, pages ? 0 : GROUP_UNREADABLE(SWAP_OUT_PAGES), false);
}

SCHED_HOOK("sched_switch", on_switch)
{
	if (!is_switch_of_io_waiter(ctx))
		return;
	struct wait_record record = { 0 };

	follow_wait(ctx, &pending, &record, MEMORY_PAGE_WAIT);
}
