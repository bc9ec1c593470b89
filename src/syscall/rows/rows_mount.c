/* Calls on filesystems as a whole. */
#include "syscall/rows/rows.h"

/* clang-format off */
static const struct slot attributes = { "attr", STRUCT_OF({ "attr_set", NAMED(8, mount_attribute) },
	{ "attr_clr", NAMED(8, mount_attribute) }, { "propagation", NAMED(8, mount) }, { "userns_fd", U64 }) };
static const struct slot request = { "req", STRUCT_OF({ "size", UINT }, { "mnt_id", HEX(8), AT(8, 8) }, { "param", HEX(8) }) };

const struct row mount_rows[] = {
	{ "mount", SLOTS({ "dev_name", PATH }, { "dir_name", PATH }, { "type", STRING }, { "flags", FLAGS(mount) },
		{ "data", STRING, .flags = FIELD_SHORT }), .classes = CLASS_FILE },
	{ "umount", SLOTS({ "name", PATH }), .classes = CLASS_FILE },
	{ "umount2", SLOTS({ "name", PATH }, { "flags", FLAGS(umount) }), .classes = CLASS_FILE },
	{ "pivot_root", SLOTS({ "new_root", PATH }, { "put_old", PATH }), .classes = CLASS_FILE },
	{ "open_tree", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "flags", FLAGS(open_tree) }), GIVES(FD),
		.classes = CLASS_DESC | CLASS_FILE },
	{ "open_tree_attr", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "flags", FLAGS(open_tree) },
		{ "uattr", SIZED(ARG(4)), IN(&attributes) }, { "usize", ULONG }), GIVES(FD), .classes = CLASS_DESC | CLASS_FILE },
	{ "move_mount", SLOTS({ "from_dfd", DIRFD }, { "from_pathname", PATH }, { "to_dfd", DIRFD }, { "to_pathname", PATH },
		{ "flags", FLAGS(move_mount) }), .classes = CLASS_DESC | CLASS_FILE },
	{ "mount_setattr", SLOTS({ "dfd", DIRFD }, { "path", PATH }, { "flags", FLAGS(at) },
		{ "uattr", SIZED(ARG(4)), IN(&attributes) }, { "usize", ULONG }), .classes = CLASS_DESC | CLASS_FILE },
	{ "fsopen", SLOTS({ "_fs_name", OBJECT_NAME }, { "flags", FLAGS(fsopen) }), GIVES(FD), .classes = CLASS_DESC },
	{ "fspick", SLOTS({ "dfd", DIRFD }, { "path", PATH }, { "flags", FLAGS(fspick) }), GIVES(FD),
		.classes = CLASS_DESC | CLASS_FILE },
	{ "fsmount", SLOTS({ "fs_fd", FD }, { "flags", FLAGS(fsmount) }, { "attr_flags", FLAGS(mount_attribute) }), GIVES(FD),
		.classes = CLASS_DESC },
	{ "fsconfig", SLOTS({ "fd", FD }, { "cmd", ENUM(fsconfig) }, { "_key", STRING }, { "_value", ADDRESS }, { "aux", INT }),
		VARIANTS(ARG(1), { "FSCONFIG_SET_STRING FSCONFIG_SET_PATH FSCONFIG_SET_PATH_EMPTY",
			SLOTS({ "_key", STRING }, { "text", STRING }, { "aux", INT }) }), .classes = CLASS_DESC | CLASS_FILE },
	{ "statmount", SLOTS({ "req", IN(&request) }, { "buf", ADDRESS }, { "bufsize", ULONG }, { "flags", HEX(4) }) },
	{ "listmount", SLOTS({ "req", IN(&request) }, { "mnt_ids", VECTOR(WHEN_SUCCESS, TYPE(HEX(8)), RESULT) },
		{ "nr_mnt_ids", ULONG }, { "flags", HEX(4) }) },
	{ "listns", SLOTS({ "req", ADDRESS }, { "ns_ids", VECTOR(WHEN_SUCCESS, TYPE(HEX(8)), RESULT) },
		{ "nr_ns_ids", ULONG }, { "flags", HEX(4) }) },
	{ "sync", NO_ARGS, .action = CALL_FLUSH },
	{ "swapon", SLOTS({ "specialfile", PATH }, { "swap_flags", FLAGS(swap) }), .classes = CLASS_FILE },
	{ "swapoff", SLOTS({ "specialfile", PATH }), .classes = CLASS_FILE },
	{ "quotactl", SLOTS({ "cmd", HEX(4) }, { "special", PATH }, { "id", UID }, { "addr", ADDRESS }), .classes = CLASS_FILE },
	{ "quotactl_fd", SLOTS({ "fd", FD }, { "cmd", HEX(4) }, { "id", UID }, { "addr", ADDRESS }), .classes = CLASS_DESC },
	{ "sysfs", SLOTS({ "option", INT }, { "arg1", XLONG }, { "arg2", XLONG }) },
	{ 0 },
};
