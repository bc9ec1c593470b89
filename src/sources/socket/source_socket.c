/* The group socket. */
#include "model/uapi_names.h"
#include "sources/group/group.h"
#include "sources/socket/records.h"

#include "socket.skel.h"

#define AT(member) GROUP_AT(socket_record, member)

/* clang-format off */
#define SOCKET_FIELDS(last) { \
	{ { "family", FIELD_NAMES, .names = &family_names }, AT(family) }, \
	{ { "type", FIELD_NAMES, .names = &socket_type_names }, AT(type) }, \
	{ { "protocol", FIELD_INT }, AT(protocol) }, \
	{ { last, FIELD_INT }, AT(number) }, \
}

static const struct group_kind kinds[SOCKET_KIND_COUNT] = {
	[SOCKET_CREATE] = { "socket:create", SHAPE_INSTANT, "on_create", .fields = SOCKET_FIELDS("fd") },
	[SOCKET_SEND] = { "socket:send", SHAPE_INSTANT, "on_send?", .fields = SOCKET_FIELDS("size") },
	[SOCKET_RECEIVE] = { "socket:receive", SHAPE_INSTANT, "on_receive?", .fields = SOCKET_FIELDS("size") },
};
/* clang-format on */

static void fall_back_on_syscalls(struct group *group)
{
	struct socket_bpf *bpf = group->object.memory;

	if (group->wanted & (1U << SOCKET_SEND | 1U << SOCKET_RECEIVE) &&
	    !bpf_program__autoload(bpf->progs.on_send) && !bpf_program__autoload(bpf->progs.on_receive))
		bpf_program__set_autoload(bpf->progs.on_transfer, true);
}

static const struct group_type socket_group = { "socket", GROUP_KINDS(kinds), (size_t)8 << 20,
						.adjust = fall_back_on_syscalls };

GROUP_SOURCE(socket, STAGE_EVENTS)
