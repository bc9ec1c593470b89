/*
 * The group net. Most of it happens in softirqs, and a packet that comes in has no socket yet. So for a
 * target narrower than the machine it goes by the local port: one that a traced task holds, binds or uses.
 *
 * Context: tasks and softirqs. Its only state is the hash map `ports`.
 */
#include "sources/group/sock.bpf.h"
#include "sources/group/twin_hook.bpf.h"

#include <bpf/bpf_endian.h>

#include "sources/net/records.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct net_device {
	char name[DEVICE_NAME_SZ];
	possible_net_t nd_net;
};

struct sk_buff {
	struct net_device *dev;
	struct sock *sk;
	unsigned int len;
	__u16 protocol, network_header, mac_header;
	unsigned char *head, *data;
};

struct inet_sock {
	__u16 inet_sport;
};

struct bpf_iter__task_file {
	struct task_struct *task;
	struct file *file;
};

#pragma clang attribute pop

#define AF_INET 2
#define AF_INET6 10
#define ETH_P_IP 0x0800
#define ETH_P_IPV6 0x86dd
#define IPPROTO_TCP 6
#define IPPROTO_UDP 17
#define PACKET_NO_TRANSPORT GROUP_ABSENT(PACKET_TRANSPORT)
#define TCP_NO_LOCAL_PORT GROUP_ABSENT(TCP_STATE_LOCAL_PORT)
#define TCP_NO_REMOTE (GROUP_ABSENT(TCP_STATE_REMOTE_ADDRESS) | GROUP_ABSENT(TCP_STATE_REMOTE_PORT))

struct port {
	__u64 net;
	__u32 transport, number;
};

struct {
	__uint(type, BPF_MAP_TYPE_LRU_HASH);
	__uint(max_entries, 65536);
	__type(key, struct port);
	__type(value, __u32);
} ports SEC(".maps");

static __always_inline void hand_port_to(struct task_struct *task, struct port *port)
{
	__u32 yes = 1;
	bool held = bpf_map_lookup_elem(&ports, port);

	if (!port->number || (task->flags & PF_KTHREAD))
		return;
	if (!is_traced(task)) {
		if (held)
			bpf_map_delete_elem(&ports, port);
	} else if (!held) {
		bpf_map_update_elem(&ports, port, &yes, BPF_ANY);
	}
}

/* `acts` says whether the current task, unless this is an interrupt, is using the port itself. */
static __always_inline bool concerns_target(struct port *port, bool acts)
{
	struct task_struct *task = bpf_get_current_task_btf();

	if (config.scope == SCOPE_ALL)
		return done_by_traced(task);
	return (acts && done_by_traced(task)) || bpf_map_lookup_elem(&ports, port);
}

static __always_inline struct port port_of(struct sock *sock)
{
	__u16 family = BPF_CORE_READ(sock, __sk_common.skc_family);

	if (family != AF_INET && family != AF_INET6)
		return (struct port){ 0 };
	return (struct port){ .net = (__u64)BPF_CORE_READ(sock, __sk_common.skc_net.net),
			      .transport = BPF_CORE_READ(sock, sk_protocol),
			      .number = bpf_ntohs(BPF_CORE_READ((struct inet_sock *)sock, inet_sport)) };
}

SEC("iter/task_file")
int find_ports(struct bpf_iter__task_file *ctx)
{
	struct task_struct *task = ctx->task;
	struct file *file = ctx->file;

	if (!task || !file || !is_traced(task))
		return 0;
	struct port port = port_of(sock_of_file(file));

	hand_port_to(task, &port);
	return 0;
}

SYSCALL_HOOK("sys_exit", on_bind)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct pt_regs *regs = hook_regs(ctx, task);
	__u64 args[6];

	if (call_result(regs) || call_role(task, regs, args) != ROLE_BIND)
		return;
	struct port port = port_of(sock_of_fd(task, args[0]));

	hand_port_to(task, &port);
}

/* A socket that was not bound gets its port just before it first sends. This runs before on_transmit. */
SEC("tp_btf/net_dev_queue")
int BPF_PROG(on_use, struct sk_buff *packet)
{
	if (current_context() != CONTEXT_TASK)
		return 0;
	struct port port = port_of(BPF_CORE_READ(packet, sk));

	hand_port_to(bpf_get_current_task_btf(), &port);
	return 0;
}

/* Returns false if the packet is not of IP. The port stays 0 where the packet has none. */
static __always_inline bool read_port(struct port *port, __u16 protocol, __u64 header, bool incoming)
{
	__u8 ip[10];
	__u16 numbers[2] = { 0 };

	if ((protocol != ETH_P_IP && protocol != ETH_P_IPV6) ||
	    bpf_probe_read_kernel(ip, sizeof(ip), (void *)header))
		return false;
	bool later_fragment = protocol == ETH_P_IP && ((ip[6] & 0x1f) || ip[7]);

	port->transport = protocol == ETH_P_IP ? ip[9] : ip[6];
	header += protocol == ETH_P_IP ? (ip[0] & 15) * 4 : 40;
	if (!later_fragment && (port->transport == IPPROTO_TCP || port->transport == IPPROTO_UDP))
		bpf_probe_read_kernel(numbers, sizeof(numbers), (void *)header);
	port->number = bpf_ntohs(incoming ? numbers[1] : numbers[0]);
	return true;
}

static __always_inline int send_packet(struct sk_buff *packet, bool incoming)
{
	struct port port = { .net = (__u64)BPF_CORE_READ(packet, dev, nd_net.net) };
	__u64 head = (__u64)BPF_CORE_READ(packet, head), data = (__u64)BPF_CORE_READ(packet, data);
	__u16 protocol = bpf_ntohs(packet->protocol);
	bool is_ip = read_port(&port, protocol, incoming ? data : head + packet->network_header, incoming);

	if (!concerns_target(&port, !incoming))
		return 0;
	struct packet_record *record = record_begin(sizeof(*record), bpf_get_current_task_btf(),
						    incoming ? NET_RECEIVE : NET_TRANSMIT);

	if (!record)
		return 0;
	/* The driver has taken the link's header off a packet that comes in. */
	__u64 link = head + packet->mac_header;

	record->length = packet->len + (incoming && link < data ? data - link : 0);
	record->protocol = protocol;
	record->transport = port.transport;
	record->head.flags = is_ip ? 0 : PACKET_NO_TRANSPORT;
	BPF_CORE_READ_STR_INTO(&record->device, packet, dev, name);
	return record_end(record);
}

SEC("tp_btf/netif_receive_skb")
int BPF_PROG(on_receive, struct sk_buff *packet)
{
	return send_packet(packet, true);
}

SEC("tp_btf/net_dev_queue")
int BPF_PROG(on_transmit, struct sk_buff *packet)
{
	return send_packet(packet, false);
}

static __always_inline void map_address(__u32 *words, __u32 address)
{
	words[0] = words[1] = 0;
	words[2] = bpf_htonl(0xffff);
	words[3] = address;
}

TWIN_HOOK("inet_sock_set_state", on_tcp_state)
{
	struct sock *sock = (struct sock *)args[0];
	int old_state = (int)args[1], new_state = (int)args[2];
	struct sock_common *common = &sock->__sk_common;
	struct port port = port_of(sock);

	if (port.transport != IPPROTO_TCP || old_state == new_state || !concerns_target(&port, true))
		return 0;
	struct tcp_record *record = record_begin(sizeof(*record), bpf_get_current_task_btf(), NET_TCP_STATE);

	if (!record)
		return 0;
	record->old_state = old_state;
	record->new_state = new_state;
	record->local_port = port.number;
	record->remote_port = bpf_ntohs(BPF_CORE_READ(common, skc_dport));
	record->head.flags =
		(record->local_port ? 0 : TCP_NO_LOCAL_PORT) | (record->remote_port ? 0 : TCP_NO_REMOTE);
	map_address(record->local_address, BPF_CORE_READ(common, skc_rcv_saddr));
	map_address(record->remote_address, BPF_CORE_READ(common, skc_daddr));
	if (bpf_core_field_exists(common->skc_v6_daddr) && BPF_CORE_READ(common, skc_family) == AF_INET6) {
		bpf_core_read(record->local_address, 16, &common->skc_v6_rcv_saddr);
		bpf_core_read(record->remote_address, 16, &common->skc_v6_daddr);
	}
	return record_end(record);
}
