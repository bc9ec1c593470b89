/* Who a process is, and what it may do. */
#include <linux/capability.h>
#include <linux/limits.h>

#include "syscall/decode/layout.h"
#include "syscall/rows/rows.h"

#define SETS_SZ 12 /* the low words of the three sets; the high ones follow, except in the first version */

static struct value decode_set(struct call *call, const struct slot_node *node, const u8 *bytes, size_t size)
{
	bool at_exit = call->at_exit;

	call->at_exit = false;
	struct value version = call_memory(call, call_arg(call, 0), 4);

	call->at_exit = at_exit;
	if (version.state != VALUE_SET || version.cut || size < node->size)
		return value_unreadable(0);
	bool is_short = load_number((const u8 *)version.bytes, 4) == _LINUX_CAPABILITY_VERSION_1;

	return value_uint(load_number(bytes, 4) | (is_short ? 0 : load_number(bytes + SETS_SZ, 4) << 32));
}

/* Asked with no room, getgroups only counts. */
static u64 groups_present(struct call *call, const u8 *bytes)
{
	return BIT(0) | BIT((u32)call_arg(call, 0) ? 1 : 2);
}

/* clang-format off */
#define SET(at) CUSTOM(FIELD_NAMES, SETS_SZ + 4, decode_set), .names = &capability_set_names, AT(at, at)
#define CREDS(abi) .classes = CLASS_CREDS, .abis = (abi)
#define ID_ROWS(end, abi, ...) \
	{ "getuid" end " geteuid" end " getgid" end " getegid" end, NO_ARGS, .classes = CLASS_CREDS | CLASS_PURE, .abis = (abi) }, \
	{ "setuid" end " setfsuid" end, SLOTS({ "uid", __VA_ARGS__ }), CREDS(abi) }, \
	{ "setgid" end " setfsgid" end, SLOTS({ "gid", __VA_ARGS__ }), CREDS(abi) }, \
	{ "setreuid" end, SLOTS({ "ruid", __VA_ARGS__ }, { "euid", __VA_ARGS__ }), CREDS(abi) }, \
	{ "setregid" end, SLOTS({ "rgid", __VA_ARGS__ }, { "egid", __VA_ARGS__ }), CREDS(abi) }, \
	{ "setresuid" end, SLOTS({ "ruid", __VA_ARGS__ }, { "euid", __VA_ARGS__ }, { "suid", __VA_ARGS__ }), CREDS(abi) }, \
	{ "setresgid" end, SLOTS({ "rgid", __VA_ARGS__ }, { "egid", __VA_ARGS__ }, { "sgid", __VA_ARGS__ }), CREDS(abi) }, \
	{ "getresuid" end, SLOTS({ "ruidp", OUT(BOXED(__VA_ARGS__)) }, { "euidp", OUT(BOXED(__VA_ARGS__)) }, \
		{ "suidp", OUT(BOXED(__VA_ARGS__)) }), CREDS(abi) }, \
	{ "getresgid" end, SLOTS({ "rgidp", OUT(BOXED(__VA_ARGS__)) }, { "egidp", OUT(BOXED(__VA_ARGS__)) }, \
		{ "sgidp", OUT(BOXED(__VA_ARGS__)) }), CREDS(abi) }, \
	{ "getgroups" end, SLOTS({ "gidsetsize", INT }, { "grouplist", VECTOR(WHEN_SUCCESS, TYPE(__VA_ARGS__), RESULT) }, \
		{ "unused", ADDRESS, .from = ARG(1) }), .present = groups_present, CREDS(abi) }, \
	{ "setgroups" end, SLOTS({ "gidsetsize", INT }, { "grouplist", VECTOR(WHEN_ENTRY, TYPE(__VA_ARGS__), INT_ARG(0)), \
		.count_max = NGROUPS_MAX }), CREDS(abi) }

static const struct slot header = { "header", STRUCT_OF({ "version", FLAGS(capability_version) }, { "pid", PID }) };
static const struct slot sets = { "data", ARRAY_OF(2, TYPE(STRUCT_OF({ "effective", HEX(4) }, { "permitted", HEX(4) },
	{ "inheritable", HEX(4) }))) };

static const struct slot named_sets = { "sets", .size = { 2 * SETS_SZ, 2 * SETS_SZ }, STRUCT_OF({ "effective", SET(0) },
	{ "permitted", SET(4) }, { "inheritable", SET(8) }) };

static const struct slot ruleset = { "attr", .least_sz = 8, STRUCT_OF({ "handled_access_fs", NAMED(8, landlock_file) },
	{ "handled_access_net", NAMED(8, landlock_net) }, { "scoped", NAMED(8, landlock_scope) },
	{ "quiet_access_fs", NAMED(8, landlock_file) }, { "quiet_access_net", NAMED(8, landlock_net) },
	{ "quiet_scoped", NAMED(8, landlock_scope) }) };

const struct row user_rows[] = {
	ID_ROWS("", ONLY_NATIVE, UID),
	ID_ROWS("", ONLY_COMPAT, UID16),
	ID_ROWS("32", ONLY_COMPAT, UID),
	{ "capget", SLOTS({ "header", POINTER(WHEN_BEFORE, &header) }, { "dataptr", OUT(&sets) },
		{ "sets", OUT(&named_sets), INSTEAD(1) }), .classes = CLASS_CREDS },
	{ "capset", SLOTS({ "header", POINTER(WHEN_BEFORE, &header) }, { "data", IN(&sets) },
		{ "sets", IN(&named_sets), INSTEAD(1) }), .classes = CLASS_CREDS },
	/* With a flag it answers with a number, not a descriptor. */
	{ "landlock_create_ruleset", SLOTS({ "attr", SIZED(ARG(1)), IN(&ruleset), .partial = true }, { "size", ULONG },
		{ "flags", FLAGS(landlock_create) }), GIVES(FD), VARIANTS(ARG(2),
		{ "LANDLOCK_CREATE_RULESET_VERSION LANDLOCK_CREATE_RULESET_ERRATA", NO_ARGS }), .classes = CLASS_DESC },
	{ "landlock_add_rule", SLOTS({ "ruleset_fd", FD }, { "rule_type", ENUM(landlock_rule) }, { "rule_attr", ADDRESS },
		{ "flags", FLAGS(landlock_add) }), VARIANTS(ARG(1),
		{ "LANDLOCK_RULE_PATH_BENEATH", SLOTS({ "beneath", IN(TYPE(.size = { 12, 12 },
			STRUCT_OF({ "allowed_access", NAMED(8, landlock_file) }, { "parent_fd", FD }))) }, { "flags", FLAGS(landlock_add) }) },
		{ "LANDLOCK_RULE_NET_PORT", SLOTS({ "rule_attr", ADDRESS }, { "port", INSTEAD(2), IN(TYPE(
			STRUCT_OF({ "allowed_access", NAMED(8, landlock_net) }, { "port", U64 }))) }, { "flags", FLAGS(landlock_add) }) }),
		.classes = CLASS_DESC },
	{ "landlock_restrict_self", SLOTS({ "ruleset_fd", FD }, { "flags", FLAGS(landlock_restrict) }), .classes = CLASS_DESC },
	{ "lsm_get_self_attr", SLOTS({ "attr", UINT, .names = &lsm_attribute_names }, { "ctx", ADDRESS },
		{ "size", POINTER(WHEN_BOTH, CHANGED(UINT)) }, { "flags", FLAGS(lsm) }) },
	{ "lsm_set_self_attr", SLOTS({ "attr", UINT, .names = &lsm_attribute_names }, { "ctx", ADDRESS }, { "size", UINT }, { "flags", HEX(4) }) },
	{ "lsm_list_modules", SLOTS({ "ids", VECTOR(WHEN_SUCCESS, TYPE(U64), RESULT) }, { "size", POINTER(WHEN_BOTH, CHANGED(UINT)) },
		{ "flags", HEX(4) }) },
	{ 0 },
};
