/* The group socket. */
#include "sources/group/group.h"
#include "sources/group/roles.h"
#include "sources/socket/records.h"

#include "socket.skel.h"

#define AT(member) GROUP_AT(socket_record, member)

/* clang-format off */
#define TRANSFER_FIELDS { \
	[TRANSFER_FAMILY] = { AT(family) }, \
	[TRANSFER_TYPE] = { AT(type) }, \
	[TRANSFER_PROTOCOL] = { AT(protocol) }, \
	[TRANSFER_SIZE] = { AT(number) }, \
}

static const struct group_kind kinds[SOCKET_KIND_COUNT] = {
	[SOCKET_CREATE] = { .type = &socket_create_type, .programs = "on_create", .fields = {
		[SOCKET_CREATE_FAMILY] = { AT(family) },
		[SOCKET_CREATE_TYPE] = { AT(type) },
		[SOCKET_CREATE_PROTOCOL] = { AT(protocol) },
		[SOCKET_CREATE_FD] = { AT(number) },
	} },
	[SOCKET_SEND] = { .type = &socket_send_type, .programs = "on_send?", .fields = TRANSFER_FIELDS },
	[SOCKET_RECEIVE] = { .type = &socket_receive_type, .programs = "on_receive?", .fields = TRANSFER_FIELDS },
};
/* clang-format on */

static void fall_back_on_syscalls(struct group *group)
{
	struct socket_bpf *bpf = group->object.memory;

	call_roles_fill(&bpf->rodata->roles);
	if ((group_wants(group, SOCKET_SEND) || group_wants(group, SOCKET_RECEIVE)) &&
	    !bpf_program__autoload(bpf->progs.on_send) && !bpf_program__autoload(bpf->progs.on_receive))
		bpf_program__set_autoload(bpf->progs.on_transfer, true);
}

static const struct group_type socket_group = {
	.name = "socket", GROUP_KINDS(kinds), .ring_sz = (size_t)1 << 20, .adjust = fall_back_on_syscalls
};

GROUP_SOURCE(socket, STAGE_EVENTS)
