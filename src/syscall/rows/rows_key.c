/* Calls on keys. A key's payload is a secret, so it is never copied. */
#include "syscall/rows/rows.h"

/* clang-format off */
#define NAME STRING, .flags = FIELD_SHORT
#define KEY ENUM(keyring)
#define REGISTERS(how) { "arg2", XLONG, .flags = (how) }, { "arg3", XLONG, .flags = (how) }, \
	{ "arg4", XLONG, .flags = (how) }, { "arg5", XLONG, .flags = (how) }
/* Every command keeps the registers as fields. What it makes of them follows, from the first again. */
#define TAKES(...) SLOTS(REGISTERS(FIELD_EXTRA), __VA_ARGS__)
#define FIRST .from = ARG(1)
#define ON_KEY { "key", KEY, FIRST }

const struct row key_rows[] = {
	{ "add_key", SLOTS({ "_type", NAME }, { "_description", NAME }, { "_payload", ADDRESS }, { "plen", ULONG }, { "ringid", KEY }) },
	{ "request_key", SLOTS({ "_type", NAME }, { "_description", NAME }, { "_callout_info", NAME }, { "destringid", KEY }) },
	{ "keyctl", SLOTS({ "option", ENUM(keyctl) }, REGISTERS(0)), VARIANTS(ARG(0),
		{ "KEYCTL_SESSION_TO_PARENT", SLOTS(REGISTERS(FIELD_EXTRA)) },
		{ "KEYCTL_GET_KEYRING_ID", TAKES(ON_KEY, { "create", INT }) },
		{ "KEYCTL_JOIN_SESSION_KEYRING", TAKES({ "name", NAME, FIRST }) },
		{ "KEYCTL_REVOKE KEYCTL_CLEAR KEYCTL_INVALIDATE KEYCTL_ASSUME_AUTHORITY", TAKES(ON_KEY) },
		{ "KEYCTL_UPDATE KEYCTL_READ", TAKES(ON_KEY, { "payload", ADDRESS }, { "size", ULONG }) },
		{ "KEYCTL_CHOWN", TAKES(ON_KEY, { "uid", UID }, { "gid", UID }) },
		{ "KEYCTL_SETPERM", TAKES(ON_KEY, { "permissions", FLAGS(key_permission) }) },
		{ "KEYCTL_DESCRIBE KEYCTL_GET_SECURITY", TAKES(ON_KEY, { "buffer", RECEIVED, .flags = FIELD_TERMINATED }, { "size", ULONG }) },
		{ "KEYCTL_LINK KEYCTL_UNLINK", TAKES(ON_KEY, { "keyring", KEY }) },
		{ "KEYCTL_SEARCH", TAKES(ON_KEY, { "type", NAME }, { "description", NAME }, { "keyring", KEY }) },
		{ "KEYCTL_RESTRICT_KEYRING", TAKES(ON_KEY, { "type", NAME }, { "restriction", NAME }) },
		{ "KEYCTL_INSTANTIATE KEYCTL_INSTANTIATE_IOV", TAKES(ON_KEY, { "payload", ADDRESS }, { "size", ULONG }, { "keyring", KEY }) },
		{ "KEYCTL_NEGATE", TAKES(ON_KEY, { "timeout", UINT }, { "keyring", KEY }) },
		{ "KEYCTL_REJECT", TAKES(ON_KEY, { "timeout", UINT }, { "error", UINT }, { "errno", ERRNO_NAME, INSTEAD(3) },
			{ "keyring", KEY }) },
		{ "KEYCTL_SET_TIMEOUT", TAKES(ON_KEY, { "timeout", UINT }) },
		{ "KEYCTL_SET_REQKEY_KEYRING", TAKES({ "default", ENUM(key_request), FIRST }) },
		{ "KEYCTL_GET_PERSISTENT", TAKES({ "uid", UID, FIRST }, { "keyring", KEY }) },
		{ "KEYCTL_MOVE", TAKES(ON_KEY, { "from", KEY }, { "keyring", KEY }, { "flags", FLAGS(key_move) }) },
		{ "KEYCTL_DH_COMPUTE", TAKES({ "keys", FIRST, IN(TYPE(STRUCT_OF({ "private", KEY }, { "prime", KEY }, { "base", KEY }))) },
			{ "payload", ADDRESS }, { "size", ULONG }, { "kdf", ADDRESS }) },
		{ "KEYCTL_PKEY_QUERY", TAKES(ON_KEY, { "reserved", XLONG }, { "info", NAME }, { "result", ADDRESS }) },
		{ "KEYCTL_PKEY_ENCRYPT KEYCTL_PKEY_DECRYPT KEYCTL_PKEY_SIGN KEYCTL_PKEY_VERIFY", TAKES(
			{ "params", FIRST, IN(TYPE(STRUCT_OF({ "key_id", KEY }, { "in_len", UINT }, { "out_len", UINT }))) },
			{ "info", NAME }, { "in", ADDRESS }, { "out", ADDRESS }) },
		{ "KEYCTL_CAPABILITIES", TAKES({ "buffer", RECEIVED, FIRST, .flags = FIELD_IN_HEX }, { "size", ULONG }) }) },
	{ 0 },
};
