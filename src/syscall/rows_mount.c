/* Calls on filesystems as a whole. */
#include "syscall/rows.h"

/* clang-format off */
static const struct slot attributes = { "attr", STRUCT_OF({ "attr_set", NAMED(8, mount_attribute) },
	{ "attr_clr", NAMED(8, mount_attribute) }, { "propagation", NAMED(8, mount) }, { "userns_fd", U64 }) };
static const struct slot request = { "req", STRUCT_OF({ "size", UINT }, { "mnt_id", HEX(8), AT(8, 8) }, { "param", HEX(8) }) };

const struct row mount_rows[] = {
	{ "mount", SLOTS({ "dev_name", PATH }, { "dir_name", PATH }, { "type", PATH }, { "flags", FLAGS(mount) },
		{ "data", PATH, .flags = FIELD_SHORT }) },
	{ "umount", SLOTS({ "name", PATH }) },
	{ "umount2", SLOTS({ "name", PATH }, { "flags", FLAGS(umount) }) },
	{ "pivot_root", SLOTS({ "new_root", PATH }, { "put_old", PATH }) },
	{ "open_tree", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "flags", FLAGS(open_tree) }), GIVES(FD) },
	{ "open_tree_attr", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "flags", FLAGS(open_tree) },
		{ "uattr", SIZED(ARG(4)), IN(&attributes) }, { "usize", ULONG }), GIVES(FD) },
	{ "move_mount", SLOTS({ "from_dfd", DIRFD }, { "from_pathname", PATH }, { "to_dfd", DIRFD }, { "to_pathname", PATH },
		{ "flags", FLAGS(move_mount) }) },
	{ "mount_setattr", SLOTS({ "dfd", DIRFD }, { "path", PATH }, { "flags", FLAGS(at) },
		{ "uattr", SIZED(ARG(4)), IN(&attributes) }, { "usize", ULONG }) },
	{ "fsopen", SLOTS({ "_fs_name", PATH }, { "flags", FLAGS(fsopen) }), GIVES(FD) },
	{ "fspick", SLOTS({ "dfd", DIRFD }, { "path", PATH }, { "flags", FLAGS(fspick) }), GIVES(FD) },
	{ "fsmount", SLOTS({ "fs_fd", FD }, { "flags", FLAGS(fsmount) }, { "attr_flags", FLAGS(mount_attribute) }), GIVES(FD) },
	{ "fsconfig", SLOTS({ "fd", FD }, { "cmd", ENUM(fsconfig) }, { "_key", PATH }, { "_value", ADDRESS }, { "aux", INT }),
		VARIANTS(ARG(1), { "FSCONFIG_SET_STRING FSCONFIG_SET_PATH FSCONFIG_SET_PATH_EMPTY",
			SLOTS({ "_key", PATH }, { "text", PATH }, { "aux", INT }) }) },
	{ "statmount", SLOTS({ "req", IN(&request) }, { "buf", ADDRESS }, { "bufsize", ULONG }, { "flags", HEX(4) }) },
	{ "listmount", SLOTS({ "req", IN(&request) }, { "mnt_ids", VECTOR(WHEN_SUCCESS, TYPE(HEX(8)), RESULT) },
		{ "nr_mnt_ids", ULONG }, { "flags", HEX(4) }) },
	{ "listns", SLOTS({ "req", ADDRESS }, { "ns_ids", VECTOR(WHEN_SUCCESS, TYPE(HEX(8)), RESULT) },
		{ "nr_ns_ids", ULONG }, { "flags", HEX(4) }) },
	{ "sync", NO_ARGS },
	{ "swapon", SLOTS({ "specialfile", PATH }, { "swap_flags", FLAGS(swap) }) },
	{ "swapoff", SLOTS({ "specialfile", PATH }) },
	{ "quotactl", SLOTS({ "cmd", HEX(4) }, { "special", PATH }, { "id", UID }, { "addr", ADDRESS }) },
	{ "quotactl_fd", SLOTS({ "fd", FD }, { "cmd", HEX(4) }, { "id", UID }, { "addr", ADDRESS }) },
	{ "sysfs", SLOTS({ "option", INT }, { "arg1", XLONG }, { "arg2", XLONG }) },
	{ 0 },
};
