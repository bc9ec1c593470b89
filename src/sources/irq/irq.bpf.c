/*
 * The group irq. Programs attach in the order of this file: each exit comes before its entry.
 *
 * Context: interrupts, and tasks for work items, whose state is in `pending`. No other kind nests in itself,
 * so each has one entry on each CPU. But a real-time kernel may switch tasks in the middle of a softirq.
 */
#include "sources/group/callers.bpf.h"
#include "sources/group/twin_hook.bpf.h"

#include "sources/irq/records.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct irqaction {
	const char *name;
};

struct work_struct {
	void *func;
};

#pragma clang attribute pop

#define SHORT_SZ offsetof(struct irq_record, name)

struct irq_entry {
	__u64 start_ns; /* 0 if there is none */
	__u64 task;
};

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, IRQ_KIND_COUNT);
	__type(key, __u32);
	__type(value, struct irq_entry);
} entries SEC(".maps");

PENDING(struct irq_record, 4096);

static __always_inline int enter(__u32 kind)
{
	struct irq_entry *entry = bpf_map_lookup_elem(&entries, &kind);

	if (!entry)
		return 0;
	if (entry->start_ns)
		loss_add(&lost, DROP_SKIPPED);
	entry->task = bpf_get_current_task();
	entry->start_ns = interrupts_traced(bpf_get_current_task_btf()) ? clock_now() : 0;
	return 0;
}

static __always_inline struct irq_record *leave(__u32 kind, __u64 size)
{
	struct irq_entry *entry = bpf_map_lookup_elem(&entries, &kind);
	__u64 start_ns = entry && entry->task == bpf_get_current_task() ? entry->start_ns : 0;

	if (!entry || !start_ns)
		return NULL;
	entry->start_ns = 0;
	struct irq_record *record = record_begin(size, bpf_get_current_task_btf(), kind);

	if (record)
		record->span.start_ns = start_ns;
	return record;
}

#if !ARCH_HAS_VECTORS
/*
 * The interrupted registers are out of reach. Where the task may have been in its own code, the stack tells.
 */
static __noinline bool interrupt_came_from_user(struct task_struct *task, void *ctx)
{
	struct callers callers = { 0 };

	if ((task->flags & (PF_KTHREAD | PF_IO_WORKER)) || call_number(user_regs(task)) >= 0)
		return false;
	callers_find(ctx, &callers);
	return (callers.bits & (MARK_FROM_USER | MARK_FROM_KERNEL)) == MARK_FROM_USER;
}
#endif

static __always_inline void find_interrupted(struct irq_record *record, void *ctx)
{
	struct task_struct *task = bpf_get_current_task_btf();

	if (interrupt_came_from_user(task, ctx))
		record->interrupted = INTERRUPTED_USER;
	else
		record->interrupted = task->pid ? INTERRUPTED_KERNEL : INTERRUPTED_IDLE;
}

SEC("tp_btf/irq_handler_exit")
int BPF_PROG(handler_exit, int irq, struct irqaction *action, int result)
{
	struct irq_record *record = leave(IRQ_HANDLER, sizeof(*record));

	if (!record)
		return 0;
	record->number = irq;
	record->handled = result != 0;
	if (bpf_probe_read_kernel_str(record->name, sizeof(record->name), action->name) < 0)
		record->span.head.flags = GROUP_UNREADABLE(IRQ_HANDLER_NAME);
	find_interrupted(record, ctx);
	return record_end(record);
}

SEC("tp_btf/irq_handler_entry")
int handler_entry(void *ctx)
{
	return enter(IRQ_HANDLER);
}

#if ARCH_HAS_VECTORS
static __always_inline int leave_vector(__u64 *ctx, enum vector which)
{
	struct irq_record *record = leave(IRQ_VECTOR, SHORT_SZ);

	if (!record)
		return 0;
	record->which = which;
	record->number = ctx[0];
	find_interrupted(record, ctx);
	if (record->interrupted == INTERRUPTED_USER && VECTOR_KEEPS_STACK(which))
		record->span.head.flags = GROUP_ABSENT(IRQ_VECTOR_INTERRUPTED);
	return record_end(record);
}

#define VECTOR_PROGRAMS(name) \
	SEC("tp_btf/" #name "_exit") int name##_exit(void *ctx) \
	{ \
		return leave_vector(ctx, VECTOR_##name); \
	} \
	SEC("tp_btf/" #name "_entry") int name##_entry(void *ctx) \
	{ \
		return enter(IRQ_VECTOR); \
	}

FOR_EACH_VECTOR(VECTOR_PROGRAMS)
#endif

SEC("tp_btf/softirq_exit")
int BPF_PROG(softirq_exit, unsigned int number)
{
	struct irq_record *record = leave(IRQ_SOFTIRQ, SHORT_SZ);

	if (!record)
		return 0;
	record->which = number;
	return record_end(record);
}

SEC("tp_btf/softirq_entry")
int softirq_entry(void *ctx)
{
	return enter(IRQ_SOFTIRQ);
}

SEC("tp_btf/tasklet_exit")
int BPF_PROG(tasklet_exit, void *tasklet, void *function)
{
	struct irq_record *record = leave(IRQ_TASKLET, SHORT_SZ);

	if (!record)
		return 0;
	record->function = (__u64)function;
	return record_end(record);
}

SEC("tp_btf/tasklet_entry")
int tasklet_entry(void *ctx)
{
	return enter(IRQ_TASKLET);
}

/* An item may be freed, and its address reused, while it runs. One of a BH queue may interrupt another. */
static __always_inline void *work_key(struct work_struct *work)
{
	__u64 address;

	bpf_probe_read_kernel(&address, sizeof(address), &work);
	return (void *)(address * 31 + bpf_get_current_task());
}

TWIN_HOOK("workqueue_execute_end", work_end)
{
	void *key = work_key((struct work_struct *)args[0]);
	struct irq_record *record = pending_find(&pending, key);

	return record ? pending_end(&pending, key, &record->span, SHORT_SZ) : 0;
}

TWIN_HOOK("workqueue_execute_start", work_start)
{
	struct work_struct *work = (struct work_struct *)args[0];
	struct task_struct *task = bpf_get_current_task_btf();
	struct irq_record record = { .function = (__u64)BPF_CORE_READ(work, func) };

	if (!is_traced(task))
		return 0;
	head_fill(&record.span.head, task, IRQ_WORK);
	pending_begin(&pending, work_key(work), &record.span);
	return 0;
}
