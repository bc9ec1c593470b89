/* The group ipc. */
#include "model/uapi_names.h"
#include "sources/group/group.h"
#include "sources/ipc/records.h"

#include "ipc.skel.h"

#define AT(member) GROUP_AT(ipc_record, member)

/* clang-format off */
#define OBJECT_FIELDS(flag_names) \
	{ { "id", FIELD_INT }, AT(id) }, \
	{ { "key", FIELD_HEX }, AT(key) }, \
	{ { "flags", FIELD_NAMES, .names = &(flag_names) }, AT(flags) }

static const struct group_kind kinds[IPC_KIND_COUNT] = {
	[IPC_SEM_CREATE] = { "ipc:sem_create", SHAPE_INSTANT, "on_call on_return", .fields = {
		OBJECT_FIELDS(ipc_get_names),
		{ { "count", FIELD_UINT }, AT(size) },
	} },
	[IPC_MSG_CREATE] = { "ipc:msg_create", SHAPE_INSTANT, "on_call on_return", .fields = {
		OBJECT_FIELDS(ipc_get_names),
	} },
	[IPC_SHM_CREATE] = { "ipc:shm_create", SHAPE_INSTANT, "on_call on_return", .fields = {
		OBJECT_FIELDS(shm_get_names),
		{ { "size", FIELD_UINT }, AT(size) },
	} },
};
/* clang-format on */

static const struct group_type ipc_group = { "ipc", GROUP_KINDS(kinds), (size_t)1 << 20 };

GROUP_SOURCE(ipc, STAGE_EVENTS)
