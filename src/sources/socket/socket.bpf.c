/*
 * The group socket. Linux has tracepoints for sending and receiving since 6.3, and none for creation.
 *
 * Context: tasks. It keeps no state.
 */
#include "sources/group/sock.bpf.h"

#include "sources/socket/records.h"

#define MESSAGES_MAX 1024

struct trace_event_raw_sock_msg_length {
	void *sk;
	int ret;
} __attribute__((preserve_access_index));

static __always_inline int send_record(__u16 kind, struct sock *sock, __s32 number)
{
	if (!sock || !WANTED(kind))
		return 0;
	struct socket_record *record = record_begin(sizeof(*record), bpf_get_current_task_btf(), kind);

	if (!record)
		return 0;
	record->number = number;
	record->family = BPF_CORE_READ(sock, __sk_common.skc_family);
	record->type = BPF_CORE_READ(sock, sk_type);
	record->protocol = BPF_CORE_READ(sock, sk_protocol);
	return record_end(record);
}

SYSCALL_HOOK("sys_exit", on_create)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct pt_regs *regs = hook_regs(ctx, task);
	long result = call_result(regs);
	__s32 fds[2] = { result };
	__u64 args[6];
	enum call_role role = result < 0 ? ROLE_NONE : call_role(task, regs, args);

	if ((role != ROLE_SOCKET && role != ROLE_SOCKETPAIR) || !is_traced(task))
		return;
	if (role == ROLE_SOCKETPAIR && bpf_probe_read_user(fds, sizeof(fds), (void *)args[3])) {
		loss_add(&lost, DROP_UNREADABLE);
		loss_add(&lost, DROP_UNREADABLE);
		return;
	}
	send_record(SOCKET_CREATE, sock_of_fd(task, fds[0]), fds[0]);
	if (role == ROLE_SOCKETPAIR)
		send_record(SOCKET_CREATE, sock_of_fd(task, fds[1]), fds[1]);
}

static __always_inline void send_length(__u64 *ctx, __u16 kind)
{
	int size = HOOK_ARG(1, trace_event_raw_sock_msg_length, ret);

	if (size >= 0 && is_traced(bpf_get_current_task_btf()))
		send_record(kind, (void *)HOOK_ARG(0, trace_event_raw_sock_msg_length, sk), size);
}

TASK_HOOK("sock/sock_send_length", on_send)
{
	send_length(ctx, SOCKET_SEND);
}

TASK_HOOK("sock/sock_recv_length", on_receive)
{
	send_length(ctx, SOCKET_RECEIVE);
}

struct messages {
	struct sock *sock;
	__u64 array;
	bool sent;
};

static long send_message(__u32 index, struct messages *messages)
{
	__u64 at = message_length_at(bpf_get_current_task_btf(), messages->array, index);
	__u32 size;

	if (bpf_probe_read_user(&size, sizeof(size), (void *)at))
		loss_add(&lost, DROP_UNREADABLE);
	else
		send_record(messages->sent ? SOCKET_SEND : SOCKET_RECEIVE, messages->sock, size);
	return 0;
}

/* In place of the two above. */
SYSCALL_HOOK("sys_exit", on_transfer)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct pt_regs *regs = hook_regs(ctx, task);
	long result = call_result(regs);
	__u64 args[6];
	enum call_role role = result < 0 ? ROLE_NONE : call_role(task, regs, args);

	if (role < ROLE_SEND || role > ROLE_SPLICE || !is_traced(task))
		return;
	struct messages messages = { .sock = sock_of_fd(task, args[0]),
				     .array = args[1],
				     .sent = role == ROLE_SEND_MANY };

	if (role == ROLE_SPLICE)
		send_record(SOCKET_SEND, sock_of_fd(task, args[2]), result);
	else if (role == ROLE_SEND || role == ROLE_RECEIVE)
		send_record(role == ROLE_SEND ? SOCKET_SEND : SOCKET_RECEIVE, messages.sock, result);
	else
		bpf_loop(result < MESSAGES_MAX ? result : MESSAGES_MAX, send_message, &messages, 0);
}
