/*
 * Keeps the map `serving`. The kernel's own count of interrupts is out of reach unless it was built with
 * KALLSYMS_ALL, and would not tell a disk from a timer. Programs attach in the order of this file, and
 * each exit comes before its entry so that no CPU is left marked.
 *
 * Context: interrupts. Each level has members of its own, and restores them before the one below goes on.
 */
#include "capture/interrupt.bpf.h"

#include "arch/arch.h"

enum {
	TIMER_SOFTIRQ = 1,
	NET_TX_SOFTIRQ,
	NET_RX_SOFTIRQ,
	BLOCK_SOFTIRQ,
	IRQ_POLL_SOFTIRQ,
	HRTIMER_SOFTIRQ = 8,
};

static __always_inline int set_hard(enum cpu_context context)
{
	struct serving *now = serving_here();

	if (!now)
		return 0;
	now->hard = context;
	/* hrtimer_exit is skipped in an interrupt that lands on it. */
	now->hrtimer = false;
	return 0;
}

#define HARD_INTERRUPT(name, context) \
	SEC("tp_btf/" #name "_exit") int name##_exit(void *ctx) \
	{ \
		return set_hard(CONTEXT_TASK); \
	} \
	SEC("tp_btf/" #name "_entry") int name##_entry(void *ctx) \
	{ \
		return set_hard(context); \
	}

HARD_INTERRUPT(irq_handler, CONTEXT_IRQ)
FOR_EACH_WAKING_VECTOR(HARD_INTERRUPT)

SEC("tp_btf/softirq_exit")
int BPF_PROG(softirq_exit)
{
	struct serving *now = serving_here();

	if (now)
		now->soft = CONTEXT_TASK;
	return 0;
}

static __always_inline enum cpu_context context_of_softirq(unsigned int number)
{
	if (number == TIMER_SOFTIRQ || number == HRTIMER_SOFTIRQ)
		return CONTEXT_TIMER;
	if (number == NET_TX_SOFTIRQ || number == NET_RX_SOFTIRQ)
		return CONTEXT_NET;
	return number == BLOCK_SOFTIRQ || number == IRQ_POLL_SOFTIRQ ? CONTEXT_BLOCK : CONTEXT_IRQ;
}

SEC("tp_btf/softirq_entry")
int BPF_PROG(softirq_entry, unsigned int number)
{
	struct serving *now = serving_here();

	if (!now)
		return 0;
	now->soft_task = bpf_get_current_task();
	now->soft = context_of_softirq(number);
	return 0;
}

SEC("tp_btf/softirq_raise")
int BPF_PROG(softirq_raise)
{
	struct serving *now = serving_here();

	if (now)
		now->raised_by_task = current_context() == CONTEXT_TASK;
	return 0;
}

SEC("tp_btf/hrtimer_expire_exit")
int BPF_PROG(hrtimer_exit)
{
	struct serving *now = serving_here();

	if (now)
		now->hrtimer = false;
	return 0;
}

struct hrtimer {
	__u8 is_soft;
} __attribute__((preserve_access_index));

/* A soft one is covered by its softirq, and may itself be interrupted. */
SEC("tp_btf/hrtimer_expire_entry")
int BPF_PROG(hrtimer_entry, struct hrtimer *timer)
{
	struct serving *now = serving_here();

	if (now)
		now->hrtimer = !timer->is_soft;
	return 0;
}

/* NVMe and virtio disks complete requests in the handler itself, with no softirq. */
SEC("tp_btf/block_rq_complete")
int BPF_PROG(request_done)
{
	struct serving *now = serving_here();

	if (now && now->hard)
		now->hard = CONTEXT_BLOCK;
	else if (now && now->soft == CONTEXT_IRQ)
		now->soft = CONTEXT_BLOCK;
	return 0;
}
