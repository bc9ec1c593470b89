/* Who a process is, and what it may do. */
#include "syscall/rows/rows.h"

/* Asked with no room, getgroups only counts. */
static u64 groups_present(struct call *call, const u8 *bytes)
{
	return BIT(0) | BIT((u32)call_arg(call, 0) ? 1 : 2);
}

/* clang-format off */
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
	{ "setgroups" end, SLOTS({ "gidsetsize", INT }, { "grouplist", VECTOR(WHEN_ENTRY, TYPE(__VA_ARGS__), INT_ARG(0)) }), CREDS(abi) }

static const struct slot header = { "header", STRUCT_OF({ "version", FLAGS(capability_version) }, { "pid", PID }) };
static const struct slot sets = { "data", ARRAY_OF(2, TYPE(STRUCT_OF({ "effective", HEX(4) }, { "permitted", HEX(4) },
	{ "inheritable", HEX(4) }))) };

const struct row user_rows[] = {
	ID_ROWS("", ONLY_NATIVE, UID),
	ID_ROWS("", ONLY_COMPAT, UID16),
	ID_ROWS("32", ONLY_COMPAT, UID),
	{ "capget", SLOTS({ "header", POINTER(WHEN_BEFORE, &header) }, { "dataptr", OUT(&sets) }), .classes = CLASS_CREDS },
	{ "capset", SLOTS({ "header", POINTER(WHEN_BEFORE, &header) }, { "data", IN(&sets) }), .classes = CLASS_CREDS },
	/* A key's payload is a secret, so it is not copied. */
	{ "add_key", SLOTS({ "_type", STRING }, { "_description", STRING }, { "_payload", ADDRESS }, { "plen", ULONG }, { "ringid", ENUM(keyring) }) },
	{ "request_key", SLOTS({ "_type", STRING }, { "_description", STRING }, { "_callout_info", STRING }, { "destringid", ENUM(keyring) }) },
	{ "keyctl", SLOTS({ "option", ENUM(keyctl) }, { "arg2", XLONG }, { "arg3", XLONG }, { "arg4", XLONG }, { "arg5", XLONG }) },
	{ "landlock_create_ruleset", SLOTS({ "attr", SIZED(ARG(1)), IN(TYPE(STRUCT_OF({ "handled_access_fs", HEX(8) },
		{ "handled_access_net", HEX(8) }, { "scoped", HEX(8) }))) }, { "size", ULONG }, { "flags", FLAGS(landlock_create) }),
		.classes = CLASS_DESC },
	{ "landlock_add_rule", SLOTS({ "ruleset_fd", FD }, { "rule_type", ENUM(landlock_rule) }, { "rule_attr", ADDRESS }, { "flags", HEX(4) }),
		VARIANTS(ARG(1), { "LANDLOCK_RULE_PATH_BENEATH", SLOTS({ "beneath", IN(TYPE(.size = { 12, 12 },
			STRUCT_OF({ "allowed_access", HEX(8) }, { "parent_fd", FD }))) }, { "flags", HEX(4) }) }),
		.classes = CLASS_DESC },
	{ "landlock_restrict_self", SLOTS({ "ruleset_fd", FD }, { "flags", HEX(4) }), .classes = CLASS_DESC },
	{ "lsm_get_self_attr", SLOTS({ "attr", UINT }, { "ctx", ADDRESS }, { "size", POINTER(WHEN_BOTH, CHANGED(UINT)) }, { "flags", HEX(4) }) },
	{ "lsm_set_self_attr", SLOTS({ "attr", UINT }, { "ctx", ADDRESS }, { "size", UINT }, { "flags", HEX(4) }) },
	{ "lsm_list_modules", SLOTS({ "ids", VECTOR(WHEN_SUCCESS, TYPE(U64), RESULT) }, { "size", POINTER(WHEN_BOTH, CHANGED(UINT)) },
		{ "flags", HEX(4) }) },
	{ 0 },
};
