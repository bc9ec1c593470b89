/* The group socket. Linux has tracepoints for sending and receiving since 6.3, and none for creation. */
#include "bpf/sock.h"

#include "abi/socket.h"

#define MESSAGES_MAX 1024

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

SEC("tp_btf/sys_exit")
int BPF_PROG(on_create, struct pt_regs *regs, long result)
{
	struct task_struct *task = bpf_get_current_task_btf();
	__s32 fds[2] = { result };
	__u64 args[6];
	enum role role = result < 0 ? ROLE_NONE : call_role(task, regs, args);

	if ((role != ROLE_SOCKET && role != ROLE_SOCKETPAIR) || !is_traced(task))
		return 0;
	if (role == ROLE_SOCKETPAIR && bpf_probe_read_user(fds, sizeof(fds), (void *)args[3])) {
		loss_add(&lost);
		loss_add(&lost);
		return 0;
	}
	send_record(SOCKET_CREATE, sock_of_fd(task, fds[0]), fds[0]);
	return role == ROLE_SOCKETPAIR ? send_record(SOCKET_CREATE, sock_of_fd(task, fds[1]), fds[1]) : 0;
}

SEC("tp_btf/sock_send_length")
int BPF_PROG(on_send, struct sock *sock, int size)
{
	return size >= 0 && is_traced(bpf_get_current_task_btf()) ? send_record(SOCKET_SEND, sock, size) : 0;
}

SEC("tp_btf/sock_recv_length")
int BPF_PROG(on_receive, struct sock *sock, int size)
{
	return size >= 0 && is_traced(bpf_get_current_task_btf()) ? send_record(SOCKET_RECEIVE, sock, size)
								  : 0;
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
		loss_add(&lost);
	else
		send_record(messages->sent ? SOCKET_SEND : SOCKET_RECEIVE, messages->sock, size);
	return 0;
}

/* In place of the two above. */
SEC("tp_btf/sys_exit")
int BPF_PROG(on_transfer, struct pt_regs *regs, long result)
{
	struct task_struct *task = bpf_get_current_task_btf();
	__u64 args[6];
	enum role role = result < 0 ? ROLE_NONE : call_role(task, regs, args);

	if (role < ROLE_SEND || role > ROLE_SPLICE || !is_traced(task))
		return 0;
	struct messages messages = { sock_of_fd(task, args[0]), args[1], role == ROLE_SEND_MANY };

	if (role == ROLE_SPLICE)
		return send_record(SOCKET_SEND, sock_of_fd(task, args[2]), result);
	if (role == ROLE_SEND || role == ROLE_RECEIVE)
		return send_record(role == ROLE_SEND ? SOCKET_SEND : SOCKET_RECEIVE, messages.sock, result);
	bpf_loop(result < MESSAGES_MAX ? result : MESSAGES_MAX, send_message, &messages, 0);
	return 0;
}
