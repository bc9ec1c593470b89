/*
 * The group request: what tells a server's requests apart, and is not in its syscalls.
 *
 * Context: tasks. Only a thread itself uses its storage.
 */
#include "sources/group/sock.bpf.h"

#include "sources/request/records.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct inet_connection_sock {
	struct {
		__u32 lrcvtime;
	} icsk_ack;
};

struct tcp_sock {
	__u32 rcv_nxt, copied_seq;
	__u64 tcp_mstamp;
};

struct mm_struct___code {
	unsigned long start_code, end_code;
};

#pragma clang attribute pop

#define IPPROTO_TCP 6
#define SOCK_STREAM 1
/* A bit for each of TIME_WAIT, CLOSE, CLOSE_WAIT, LAST_ACK and CLOSING. */
#define TCP_STATES_AFTER_FIN ((1 << 6) | (1 << 7) | (1 << 8) | (1 << 9) | (1 << 11))
#define NS_PER_US 1000

/* In every release of Go, a g starts with the bounds of its stack, and an m with its g0. */
#define G_M_AT 48
#define GO_STACK_SZ_MIN 2048

const volatile __u64 tick_ns, min_wait_ns;

struct {
	__uint(type, BPF_MAP_TYPE_TASK_STORAGE);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, int);
	__type(value, __u64);
} last_goroutines SEC(".maps");

/*
 * At least how long ago data last came in. Packets carry no time of arrival unless the whole machine stamps
 * them. But TCP keeps the tick of the last data, and the microsecond of the last packet in either direction.
 */
static __always_inline __u64 age_of_data(__u64 sock)
{
	__u32 ticks = (__u32)bpf_jiffies64() - PEEK(struct inet_connection_sock, sock, icsk_ack.lrcvtime);
	__u64 by_ticks_ns = (__s32)ticks > 1 ? (ticks - 1) * tick_ns : 0;
	__u64 packet_ns = PEEK(struct tcp_sock, sock, tcp_mstamp) * NS_PER_US, now_ns = bpf_ktime_get_ns();
	__u64 by_packet_ns = packet_ns && packet_ns < now_ns ? now_ns - packet_ns : 0;

	/* A connection that was just made has a packet's time that is older than itself. */
	if (by_packet_ns > (ticks + 2ULL) * tick_ns)
		return by_ticks_ns;
	return by_packet_ns > by_ticks_ns ? by_packet_ns : by_ticks_ns;
}

static __always_inline void send_unread(struct task_struct *task, __u32 fd)
{
	__u64 sock = (__u64)sock_of_fd(task, fd);

	if (!sock || PEEK(struct sock, sock, sk_protocol) != IPPROTO_TCP ||
	    PEEK(struct sock, sock, sk_type) != SOCK_STREAM)
		return;
	__u32 size = PEEK(struct tcp_sock, sock, rcv_nxt) - PEEK(struct tcp_sock, sock, copied_seq);

	/* The end of the stream has a sequence number too. */
	if (size && ((1 << PEEK(struct sock, sock, __sk_common.skc_state)) & TCP_STATES_AFTER_FIN))
		size--;
	__u64 age_ns = size ? age_of_data(sock) : 0;

	if (!size || age_ns < min_wait_ns)
		return;
	struct unread_record *record = record_begin(sizeof(*record), task, REQUEST_UNREAD);

	if (!record)
		return;
	record->span.start_ns = record->span.head.time_ns - age_ns;
	record->fd = fd;
	record->size = size;
	record_end(record);
}

/* Go makes its syscalls from the program's own code, which spares any program that uses libc the rest. */
static __always_inline bool is_in_program(struct task_struct *task, struct pt_regs *regs)
{
	struct mm_struct___code *memory = (void *)task->mm;

	return memory && regs_ip(regs) < memory->end_code && regs_ip(regs) >= memory->start_code;
}

static __always_inline __u64 user_word(__u64 address)
{
	__u64 word = 0;

	bpf_probe_read_user(&word, sizeof(word), (void *)address);
	return word;
}

/* The register may hold anything. A goroutine's stack has the thread's stack pointer, and is not its g0's. */
static __always_inline bool is_goroutine(__u64 g, __u64 sp)
{
	struct {
		__u64 low, high;
	} stack;

	if (bpf_probe_read_user(&stack, sizeof(stack), (void *)g) || sp < stack.low || sp >= stack.high)
		return false;
	__u64 size = stack.high - stack.low;

	if (size < GO_STACK_SZ_MIN || (size & (size - 1)))
		return false;
	__u64 g0 = user_word(user_word(g + G_M_AT));

	return g0 && g0 != g;
}

static __always_inline void send_goroutine(struct task_struct *task, struct pt_regs *regs, bool interrupted)
{
	if (!is_in_program(task, regs))
		return;
	__u64 g = regs_goroutine(regs), *last = bpf_task_storage_get(&last_goroutines, task, NULL, 0);

	if (last && *last == g && !interrupted)
		return;
	/* Once its scheduler has made a call, the thread's last goroutine may have run elsewhere. */
	if (last)
		*last = 0;
	if (!is_goroutine(g, regs_sp(regs)))
		return;
	struct goroutine_record *record = record_begin(sizeof(*record), task, REQUEST_GOROUTINE);

	if (!record)
		return;
	record->address = g;
	record->interrupted = interrupted;
	record_end(record);
	last = last ?: bpf_task_storage_get(&last_goroutines, task, NULL, BPF_LOCAL_STORAGE_GET_F_CREATE);
	if (last)
		*last = g;
}

SYSCALL_HOOK("sys_enter", on_call)
{
	struct task_struct *task = bpf_get_current_task_btf();

	if (!is_traced(task))
		return;
	struct pt_regs *regs = hook_regs(ctx, task);
	__u64 args[6];

	if (WANTED(REQUEST_GOROUTINE))
		send_goroutine(task, regs, false);
	if (WANTED(REQUEST_UNREAD) && call_role(task, regs, args) == ROLE_RECEIVE)
		send_unread(task, args[0]);
}

/* Go preempts a goroutine that has run for 10 ms with a signal, so one that makes no call is seen too. */
TASK_HOOK("signal/signal_deliver", on_signal)
{
	struct task_struct *task = bpf_get_current_task_btf();

	if (is_traced(task))
		send_goroutine(task, user_regs(task), true);
}
