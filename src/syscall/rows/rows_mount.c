/* Calls on filesystems as a whole. */
#include <linux/mount.h>

#include "syscall/rows/rows.h"

/* Only a new mount has a type, and only that and a remount have data. */
static u64 mount_present(struct call *call, const u8 *bytes)
{
	enum {
		UNUSED_TYPE = 3,
		UNUSED_DATA = 6
	};
	u64 flags = call_arg(call, 3);

	if ((flags & MS_MGC_MSK) == MS_MGC_VAL)
		flags &= ~(u64)MS_MGC_MSK;
	if (flags & MS_REMOUNT)
		return ~BIT(UNUSED_DATA);
	if (flags & (MS_BIND | MS_MOVE | MS_SHARED | MS_PRIVATE | MS_SLAVE | MS_UNBINDABLE))
		return EVERY_MEMBER;
	return ~(BIT(UNUSED_TYPE) | BIT(UNUSED_DATA));
}

/* clang-format off */
static const struct slot attributes = { "attr", .least_sz = 32, STRUCT_OF({ "attr_set", NAMED(8, mount_attribute) },
	{ "attr_clr", NAMED(8, mount_attribute) }, { "propagation", NAMED(8, mount) }, { "userns_fd", U64 }, EXTENSION) };
#define REQUEST(...) SELF_SIZED(0), IN(TYPE(.least_sz = 24, STRUCT_OF({ "size", UINT }, { "mnt_ns_fd", INT }, \
	{ "mnt_id", HEX(8), .names = &mount_id_names }, __VA_ARGS__, { "mnt_ns_id", HEX(8) }, EXTENSION)))
#define SWAP_PRIORITY_BITS 0x7fffU

static const struct slot namespaces = { "request", .least_sz = 32, STRUCT_OF({ "size", UINT }, { "spare", HEX(4), .flags = FIELD_NONZERO },
	{ "ns_id", HEX(8) }, { "ns_type", FLAGS(namespace_type) }, { "spare2", HEX(4), .flags = FIELD_NONZERO },
	{ "user_ns_id", HEX(8), .names = &namespace_owner_names }, EXTENSION) };

const struct row mount_rows[] = {
	{ "mount", SLOTS({ "dev_name", PATH }, { "dir_name", PATH }, { "type", STRING }, { "unused_type", ADDRESS, INSTEAD(2) },
		{ "flags", FLAGS(mount) }, { "data", STRING, .flags = FIELD_SHORT }, { "unused_data", ADDRESS, INSTEAD(4) }),
		.present = mount_present, .always_present = 3, .classes = CLASS_FILE },
	{ "umount", SLOTS({ "name", PATH }), .classes = CLASS_FILE },
	{ "umount2", SLOTS({ "name", PATH }, { "flags", FLAGS(umount) }), .classes = CLASS_FILE },
	{ "pivot_root", SLOTS({ "new_root", PATH }, { "put_old", PATH }), .classes = CLASS_FILE },
	{ "open_tree", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "flags", FLAGS(open_tree) }), GIVES(FD),
		.classes = CLASS_DESC | CLASS_FILE },
	{ "open_tree_attr", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "flags", FLAGS(open_tree) },
		{ "uattr", EXTENSIBLE(ARG(4)), IN(&attributes) }, { "usize", ULONG }), GIVES(FD), .classes = CLASS_DESC | CLASS_FILE },
	{ "move_mount", SLOTS({ "from_dfd", DIRFD }, { "from_pathname", PATH }, { "to_dfd", DIRFD }, { "to_pathname", PATH },
		{ "flags", FLAGS(move_mount) }), .classes = CLASS_DESC | CLASS_FILE },
	{ "mount_setattr", SLOTS({ "dfd", DIRFD }, { "path", PATH }, { "flags", FLAGS(at) },
		{ "uattr", EXTENSIBLE(ARG(4)), IN(&attributes) }, { "usize", ULONG }), .classes = CLASS_DESC | CLASS_FILE },
	{ "fsopen", SLOTS({ "_fs_name", OBJECT_NAME, .flags = FIELD_SHORT }, { "flags", FLAGS(fsopen) }), GIVES(FD), .classes = CLASS_DESC },
	{ "fspick", SLOTS({ "dfd", DIRFD }, { "path", PATH }, { "flags", FLAGS(fspick) }), GIVES(FD),
		.classes = CLASS_DESC | CLASS_FILE },
	{ "fsmount", SLOTS({ "fs_fd", FD }, { "flags", FLAGS(fsmount) }, { "attr_flags", FLAGS(mount_new) }), GIVES(FD),
		.classes = CLASS_DESC },
	{ "fsconfig", SLOTS({ "fd", FD }, { "cmd", ENUM(fsconfig) }, { "_key", STRING }, { "_value", ADDRESS }, { "aux", INT }),
		VARIANTS(ARG(1), { "FSCONFIG_SET_STRING FSCONFIG_SET_PATH FSCONFIG_SET_PATH_EMPTY",
			SLOTS({ "_key", STRING }, { "text", STRING }, { "aux", INT }) }), .classes = CLASS_DESC | CLASS_FILE },
	{ "statmount", SLOTS({ "req", REQUEST({ "param", NAMED(8, statmount) }) }, { "buf", ADDRESS }, { "bufsize", ULONG },
		{ "flags", FLAGS(statmount_flag) }) },
	{ "listmount", SLOTS({ "req", REQUEST({ "param", HEX(8) }) },
		{ "mnt_ids", VECTOR(WHEN_SUCCESS, TYPE(HEX(8)), RESULT), .room = ARG(2) },
		{ "nr_mnt_ids", ULONG }, { "flags", FLAGS(listmount) }) },
	{ "listns", SLOTS({ "req", ADDRESS }, { "request", IN(&namespaces), SELF_SIZED(0), INSTEAD(0) },
		{ "ns_ids", VECTOR(WHEN_SUCCESS, TYPE(HEX(8)), RESULT), .room = ARG(2) },
		{ "nr_ns_ids", ULONG }, { "flags", HEX(4) }) },
	{ "sync", NO_ARGS, .action = CALL_FLUSH },
	{ "swapon", SLOTS({ "specialfile", PATH }, { "swap_flags", FLAGS(swap) },
		{ "parts", PARTS(1, { "flags", FLAGS(swap), PART(~SWAP_PRIORITY_BITS), .flags = FIELD_NONZERO, .strace = "%" },
			{ "priority", UINT, PART(SWAP_PRIORITY_BITS), .strace = "%" }) }), .classes = CLASS_FILE },
	{ "swapoff", SLOTS({ "specialfile", PATH }), .classes = CLASS_FILE },
	{ "sysfs", SLOTS({ "option", INT }, { "arg1", XLONG }, { "arg2", XLONG }) },
	{ 0 },
};
