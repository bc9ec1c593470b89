/* The group net. */
#include "model/uapi_names.h"
#include "sources/group/group.h"
#include "sources/net/records.h"

#include "net.skel.h"

static const struct name protocols[] = {
	NAME_OF("ETH_P_IP", 0x0800),	NAME_OF("ETH_P_ARP", 0x0806),	  NAME_OF("ETH_P_IPV6", 0x86dd),
	NAME_OF("ETH_P_8021Q", 0x8100), NAME_OF("ETH_P_8021AD", 0x88a8),  NAME_OF("ETH_P_LLDP", 0x88cc),
	NAME_OF("ETH_P_SLOW", 0x8809),	NAME_OF("ETH_P_MPLS_UC", 0x8847), NAME_OF("ETH_P_PAE", 0x888e),
};
static const struct names protocol_names = { "ETH_P_", REST_HEX, NAMES_ITEMS(protocols) };

static const struct name states[] = {
	NAME_OF("ESTABLISHED", 1), NAME_OF("SYN_SENT", 2),   NAME_OF("SYN_RECV", 3),
	NAME_OF("FIN_WAIT1", 4),   NAME_OF("FIN_WAIT2", 5),  NAME_OF("TIME_WAIT", 6),
	NAME_OF("CLOSE", 7),	   NAME_OF("CLOSE_WAIT", 8), NAME_OF("LAST_ACK", 9),
	NAME_OF("LISTEN", 10),	   NAME_OF("CLOSING", 11),   NAME_OF("NEW_SYN_RECV", 12),
};
static const struct names state_names = { .rest = REST_DECIMAL, NAMES_ITEMS(states) };

/* clang-format off */
#define PACKET_FIELDS { \
	{ { "device", FIELD_STRING }, GROUP_AT(packet_record, device) }, \
	{ { "protocol", FIELD_NAMES, .names = &protocol_names }, GROUP_AT(packet_record, protocol) }, \
	{ { "transport", FIELD_NAMES, .names = &ip_protocol_names }, GROUP_AT(packet_record, transport) }, \
	{ { "length", FIELD_UINT }, GROUP_AT(packet_record, length) }, \
}
#define AT(member) GROUP_AT(tcp_record, member)

static const struct group_kind kinds[NET_KIND_COUNT] = {
	[NET_RECEIVE] = { "net:receive", SHAPE_INSTANT, "on_receive", .needs_cause = true, PACKET_FIELDS },
	[NET_TRANSMIT] = { "net:transmit", SHAPE_INSTANT, "on_transmit", .needs_cause = true, PACKET_FIELDS },
	[NET_TCP_STATE] = { "net:tcp_state", SHAPE_INSTANT, "on_tcp_state", .needs_cause = true, {
		{ { "old_state", FIELD_NAMES, .names = &state_names }, AT(old_state) },
		{ { "new_state", FIELD_NAMES, .names = &state_names }, AT(new_state) },
		{ { "local_address", FIELD_SYMBOL }, AT(local_address), READ_ADDRESS },
		{ { "local_port", FIELD_UINT }, AT(local_port) },
		{ { "remote_address", FIELD_SYMBOL }, AT(remote_address), READ_ADDRESS },
		{ { "remote_port", FIELD_UINT }, AT(remote_port) },
	} },
};
/* clang-format on */

static void choose_port_tracking(struct group *group)
{
	struct net_bpf *bpf = group->object.memory;
	bool narrow = target_config(group->capture->target)->scope != SCOPE_ALL && group->wanted;

	bpf_program__set_autoload(bpf->progs.find_ports, narrow);
	bpf_program__set_autoload(bpf->progs.on_bind, narrow);
	bpf_program__set_autoload(bpf->progs.on_use, narrow);
}

static int find_ports(struct group *group, struct error *err)
{
	struct bpf_link *link = ((struct net_bpf *)group->object.memory)->links.find_ports;

	return link ? loader_iterate(link, err) : 0;
}

static const struct group_type net_group = { "net", GROUP_KINDS(kinds), (size_t)8 << 20,
					     .adjust = choose_port_tracking, .dump = find_ports };

GROUP_SOURCE(net, STAGE_EVENTS)
