/* The group net. */
#include "sources/group/group.h"
#include "sources/group/roles.h"
#include "sources/net/records.h"

#include "net.skel.h"

/* clang-format off */
#define AT(member) GROUP_AT(tcp_record, member)

#define PACKET_FIELDS { \
	[PACKET_DEVICE] = { GROUP_AT(packet_record, device) }, \
	[PACKET_PROTOCOL] = { GROUP_AT(packet_record, protocol) }, \
	[PACKET_TRANSPORT] = { GROUP_AT(packet_record, transport) }, \
	[PACKET_LENGTH] = { GROUP_AT(packet_record, length) }, \
}

static const struct group_kind kinds[NET_KIND_COUNT] = {
	[NET_RECEIVE] = { .type = &net_receive_type,
	  .programs = "on_receive", .needs_context = true, .fields = PACKET_FIELDS },
	[NET_TRANSMIT] = { .type = &net_transmit_type,
	  .programs = "on_transmit", .needs_context = true, .fields = PACKET_FIELDS },
	[NET_TCP_STATE] = { .type = &net_tcp_state_type,
	  .programs = "on_tcp_state", .needs_context = true, .fields = {
		[TCP_STATE_OLD_STATE] = { AT(old_state) },
		[TCP_STATE_NEW_STATE] = { AT(new_state) },
		[TCP_STATE_LOCAL_ADDRESS] = { AT(local_address), .reading = READ_ADDRESS },
		[TCP_STATE_LOCAL_PORT] = { AT(local_port) },
		[TCP_STATE_REMOTE_ADDRESS] = { AT(remote_address), .reading = READ_ADDRESS },
		[TCP_STATE_REMOTE_PORT] = { AT(remote_port) },
	} },
};
/* clang-format on */

static void choose_port_tracking(struct group *group)
{
	struct net_bpf *bpf = group->object.memory;
	bool needs_ports = target_config(group->capture->target)->scope != SCOPE_ALL && group->wanted;

	if (needs_ports)
		call_roles_fill(&bpf->rodata->roles);
	bpf_program__set_autoload(bpf->progs.find_ports, needs_ports);
	bpf_program__set_autoload(bpf->progs.on_bind, needs_ports);
	bpf_program__set_autoload(bpf->progs.on_use, needs_ports);
}

static int find_ports(struct group *group, struct error *err)
{
	struct bpf_link *link = ((struct net_bpf *)group->object.memory)->links.find_ports;

	return link ? loader_iterate(link, err) : 0;
}

static const struct group_type net_group = {
	.name = "net",
	GROUP_KINDS(kinds),
	.ring_sz = (size_t)1 << 20,
	.adjust = choose_port_tracking,
	.dump = find_ports,
};

GROUP_SOURCE(net, STAGE_EVENTS)
