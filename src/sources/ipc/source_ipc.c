/* The group ipc. */
#include "sources/group/group.h"
#include "sources/group/roles.h"
#include "sources/ipc/records.h"

#include "ipc.skel.h"

#define AT(member) GROUP_AT(ipc_record, member)

/* clang-format off */
static const struct group_kind kinds[IPC_KIND_COUNT] = {
	[IPC_SEM_CREATE] = { .type = &ipc_sem_create_type, .programs = "on_call on_return", .fields = {
		[SEM_CREATE_ID] = { AT(id) },
		[SEM_CREATE_KEY] = { AT(key) },
		[SEM_CREATE_FLAGS] = { AT(flags) },
		[SEM_CREATE_COUNT] = { AT(size) },
	} },
	[IPC_MSG_CREATE] = { .type = &ipc_msg_create_type, .programs = "on_call on_return", .fields = {
		[MSG_CREATE_ID] = { AT(id) },
		[MSG_CREATE_KEY] = { AT(key) },
		[MSG_CREATE_FLAGS] = { AT(flags) },
	} },
	[IPC_SHM_CREATE] = { .type = &ipc_shm_create_type, .programs = "on_call on_return", .fields = {
		[SHM_CREATE_ID] = { AT(id) },
		[SHM_CREATE_KEY] = { AT(key) },
		[SHM_CREATE_FLAGS] = { AT(flags) },
		[SHM_CREATE_SIZE] = { AT(size) },
	} },
};
/* clang-format on */

static void describe_calls(struct group *group)
{
	struct ipc_bpf *bpf = group->object.memory;

	call_roles_fill(&bpf->rodata->roles);
}

static const struct group_type ipc_group = {
	.name = "ipc", GROUP_KINDS(kinds), .ring_sz = (size_t)256 << 10, .adjust = describe_calls
};

GROUP_SOURCE(ipc, STAGE_EVENTS)
