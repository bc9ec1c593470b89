/*
 * Keeps the map `serving`. The kernel's own count of interrupts is out of reach unless it was built with
 * KALLSYMS_ALL, and would not tell a disk from a timer. Programs attach in the order of this file, and
 * each exit comes before its entry so that no CPU is left marked.
 *
 * Context: interrupts. Each level has members of its own, and restores them before the one below goes on.
 */
#include "capture/interrupt.bpf.h"

enum {
	TIMER_SOFTIRQ = 1,
	NET_TX_SOFTIRQ,
	NET_RX_SOFTIRQ,
	BLOCK_SOFTIRQ,
	IRQ_POLL_SOFTIRQ,
	HRTIMER_SOFTIRQ = 8,
};

static __always_inline int set_hard(enum cause cause)
{
	struct serving *now = serving_now();

	if (!now)
		return 0;
	now->hard = cause;
	/* hrtimer_exit is skipped in an interrupt that lands on it. */
	now->hrtimer = false;
	return 0;
}

#define HARD_INTERRUPT(name, cause) \
	SEC("tp_btf/" #name "_exit") int name##_exit(void *ctx) \
	{ \
		return set_hard(CAUSE_TASK); \
	} \
	SEC("tp_btf/" #name "_entry") int name##_entry(void *ctx) \
	{ \
		return set_hard(cause); \
	}

HARD_INTERRUPT(irq_handler, CAUSE_IRQ)
HARD_INTERRUPT(local_timer, CAUSE_TIMER)
HARD_INTERRUPT(irq_work, CAUSE_IRQ)
HARD_INTERRUPT(call_function, CAUSE_IRQ)
HARD_INTERRUPT(call_function_single, CAUSE_IRQ)

SEC("tp_btf/softirq_exit")
int BPF_PROG(softirq_exit)
{
	struct serving *now = serving_now();

	if (now)
		now->soft = CAUSE_TASK;
	return 0;
}

SEC("tp_btf/softirq_entry")
int BPF_PROG(softirq_entry, unsigned int number)
{
	struct serving *now = serving_now();

	if (!now)
		return 0;
	now->soft_task = bpf_get_current_task();
	now->soft = number == TIMER_SOFTIRQ || number == HRTIMER_SOFTIRQ    ? CAUSE_TIMER
		    : number == NET_TX_SOFTIRQ || number == NET_RX_SOFTIRQ  ? CAUSE_NET
		    : number == BLOCK_SOFTIRQ || number == IRQ_POLL_SOFTIRQ ? CAUSE_BLOCK
									    : CAUSE_IRQ;
	return 0;
}

SEC("tp_btf/softirq_raise")
int BPF_PROG(softirq_raise)
{
	struct serving *now = serving_now();

	if (now)
		now->raised_by_task = current_cause() == CAUSE_TASK;
	return 0;
}

SEC("tp_btf/hrtimer_expire_exit")
int BPF_PROG(hrtimer_exit)
{
	struct serving *now = serving_now();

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
	struct serving *now = serving_now();

	if (now)
		now->hrtimer = !timer->is_soft;
	return 0;
}

/* NVMe and virtio disks complete requests in the handler itself, with no softirq. */
SEC("tp_btf/block_rq_complete")
int BPF_PROG(request_done)
{
	struct serving *now = serving_now();

	if (now && now->hard)
		now->hard = CAUSE_BLOCK;
	else if (now && now->soft == CAUSE_IRQ)
		now->soft = CAUSE_BLOCK;
	return 0;
}
