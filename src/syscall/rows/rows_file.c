/* Calls that open, name or change a file. */
#include <linux/fcntl.h>
#include <linux/limits.h>
#include <linux/stat.h>

#include "syscall/rows/rows.h"

#define MEMFD_NAME_SZ 250
#define FANOTIFY_CLASS_BITS 0xcU

/* The mode, which is the last argument, counts only where a file may be made. */
static u64 with_mode(u64 flags, u32 mode_index)
{
	return flags & (O_CREAT | __O_TMPFILE) ? EVERY_MEMBER : ~BIT(mode_index);
}

static u64 open_present(struct call *call, const u8 *bytes)
{
	return with_mode(call_arg(call, 1), 2);
}

static u64 openat_present(struct call *call, const u8 *bytes)
{
	return with_mode(call_arg(call, 2), 3);
}

static u64 how_present(struct call *call, const u8 *bytes)
{
	return load_number(bytes + 8, 8) ? EVERY_MEMBER : with_mode(load_number(bytes, 8), 1);
}

static u64 with_device(u64 mode, u32 device_index)
{
	return (mode & S_IFMT) == S_IFCHR || (mode & S_IFMT) == S_IFBLK ? EVERY_MEMBER : ~BIT(device_index);
}

static u64 mknod_present(struct call *call, const u8 *bytes)
{
	return with_device(call_arg(call, 1), 2);
}

static u64 mknodat_present(struct call *call, const u8 *bytes)
{
	return with_device(call_arg(call, 2), 3);
}

/* Asked with no room, these calls answer with the size that they would need, and write nothing. */
static u64 value_present(struct call *call, const u8 *bytes)
{
	return call_arg(call, 3) ? BIT(0) | BIT(1) | BIT(2) | BIT(4) : BIT(0) | BIT(1) | BIT(3) | BIT(4);
}

static u64 list_present(struct call *call, const u8 *bytes)
{
	return call_arg(call, 2) ? BIT(0) | BIT(1) | BIT(3) : BIT(0) | BIT(2) | BIT(3);
}

static u64 written_present(struct call *call, const u8 *bytes)
{
	return load_number(bytes + 8, 4) ? EVERY_MEMBER : 0;
}

static u64 names_present(struct call *call, const u8 *bytes)
{
	return call_arg(call, 4) ? EVERY_MEMBER : ~BIT(4);
}

/* clang-format off */
#define NAME STRING, .flags = FIELD_SHORT
#define DEVICE .type = FIELD_DEVICE, .width = 4
#define VALUE .flags = FIELD_TERMINATED
#define SET_XATTR { "name", NAME }, { "value", IN_BYTES(ARG(3)), VALUE, .count_max = XATTR_SIZE_MAX }, { "size", ULONG }, { "flags", FLAGS(xattr) }
#define GET_XATTR { "name", NAME }, { "value", OUT_BYTES(RESULT), VALUE }, { "unused", ADDRESS, .from = ARG(2) }, { "size", ULONG }
#define LIST_XATTR { "list", OUT_BYTES(RESULT) }, { "unused", ADDRESS, .from = ARG(1) }, { "size", ULONG }

#define XATTR_AT { "dfd", DIRFD }, { "pathname", PATH }, { "at_flags", FLAGS(at_path) }, { "name", NAME }
#define XATTR_ARGS(...) TYPE(.least_sz = 16, STRUCT_OF(__VA_ARGS__, { "size", UINT }, { "flags", FLAGS(xattr) }, EXTENSION))
#define XATTR_DATA(from) { "value", ADDRESS64 }, { "data", IN_BYTES(from), .width = 8, AT(0, 0), .count_max = XATTR_SIZE_MAX, \
	.flags = FIELD_INSTEAD | FIELD_TERMINATED, .strace = "value=%" }
#define FILE_ATTR(extents) TYPE(.least_sz = 24, STRUCT_OF({ "fa_xflags", NAMED(8, xflags) }, { "fa_extsize", UINT }, \
	{ "fa_nextents", UINT, .flags = (extents) }, { "fa_projid", UINT }, \
	{ "project", HEX(4), AT(16, 16), .flags = FIELD_INSTEAD, .strace = "fa_projid=%" }, { "fa_cowextsize", UINT }, EXTENSION))
static const struct slot handle = { "handle", STRUCT_OF({ "handle_bytes", UINT }, { "handle_type", INT }) };

const struct row file_rows[] = {
	{ "open", SLOTS({ "filename", PATH }, { "flags", FLAGS(open) }, { "mode", MODE }), GIVES(FD), .present = open_present, .always_present = 2,
		.classes = CLASS_DESC | CLASS_FILE },
	{ "openat", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "flags", FLAGS(open) }, { "mode", MODE }), GIVES(FD),
		.present = openat_present, .always_present = 3, .classes = CLASS_DESC | CLASS_FILE },
	{ "openat2", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "how", EXTENSIBLE(ARG(3)), IN(TYPE(.present = how_present, .least_sz = 24,
		STRUCT_OF({ "flags", NAMED(8, open2) }, { "mode", .type = FIELD_OCTAL, .width = 8 }, { "resolve", NAMED(8, resolve) }, EXTENSION))) },
		{ "usize", ULONG }), GIVES(FD), .classes = CLASS_DESC | CLASS_FILE },
	{ "creat", SLOTS({ "pathname", PATH }, { "mode", MODE }), GIVES(FD), .classes = CLASS_DESC | CLASS_FILE },
	{ "name_to_handle_at", SLOTS({ "dfd", DIRFD }, { "name", PATH }, { "handle", POINTER(WHEN_EXIT, &handle) },
		{ "mnt_id", OUT(BOXED(INT)) }, { "flag", FLAGS(at_handle) }), .classes = CLASS_DESC | CLASS_FILE },
	{ "open_by_handle_at", SLOTS({ "mountdirfd", DIRFD }, { "handle", IN(&handle) }, { "flags", FLAGS(open) }), GIVES(FD),
		.classes = CLASS_DESC },
	{ "memfd_create", SLOTS({ "uname", OBJECT_NAME, .length = MEMFD_NAME_SZ }, { "flags", FLAGS(memfd) },
		{ "parts", PARTS(1, { "flags", FLAGS(memfd), PART(~HUGE_PAGE_BITS), .flags = FIELD_NONZERO, .strace = "%" }, HUGE_PAGES("MFD")) }), GIVES(FD), .classes = CLASS_DESC },
	{ "memfd_secret", SLOTS({ "flags", FLAGS(close_on_exec) }), GIVES(FD), .classes = CLASS_DESC },
	{ "access", SLOTS({ "filename", PATH }, { "mode", FLAGS(access) }), .classes = CLASS_FILE },
	{ "faccessat", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "mode", FLAGS(access) }),
		.classes = CLASS_DESC | CLASS_FILE },
	{ "faccessat2", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "mode", FLAGS(access) }, { "flags", FLAGS(at_access) }),
		.classes = CLASS_DESC | CLASS_FILE },
	{ "chdir chroot", SLOTS({ "filename", PATH }), .classes = CLASS_FILE },
	{ "fchroot", SLOTS({ "fd", FD }, { "flags", HEX(4) }), .classes = CLASS_DESC },
	{ "getcwd", SLOTS({ "buf", OUT_PATH }, { "size", ULONG }), .classes = CLASS_FILE },
	{ "rmdir unlink", SLOTS({ "pathname", PATH }), .classes = CLASS_FILE },
	{ "unlinkat", SLOTS({ "dfd", DIRFD }, { "pathname", PATH }, { "flag", FLAGS(at) }), .classes = CLASS_DESC | CLASS_FILE },
	{ "mkdir", SLOTS({ "pathname", PATH }, { "mode", MODE }), .classes = CLASS_FILE },
	{ "mkdirat", SLOTS({ "dfd", DIRFD }, { "pathname", PATH }, { "mode", MODE }), .classes = CLASS_DESC | CLASS_FILE },
	{ "mknod", SLOTS({ "filename", PATH }, { "mode", NAMED(2, file_mode) }, { "dev", DEVICE }), .present = mknod_present, .always_present = 2,
		.classes = CLASS_FILE },
	{ "mknodat", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "mode", NAMED(2, file_mode) }, { "dev", DEVICE }),
		.present = mknodat_present, .always_present = 3, .classes = CLASS_DESC | CLASS_FILE },
	{ "rename link symlink", SLOTS({ "oldname", PATH }, { "newname", PATH }), .classes = CLASS_FILE },
	{ "renameat", SLOTS({ "olddfd", DIRFD }, { "oldname", PATH }, { "newdfd", DIRFD }, { "newname", PATH }),
		.classes = CLASS_DESC | CLASS_FILE },
	{ "renameat2", SLOTS({ "olddfd", DIRFD }, { "oldname", PATH }, { "newdfd", DIRFD }, { "newname", PATH }, { "flags", FLAGS(rename) }),
		.classes = CLASS_DESC | CLASS_FILE },
	{ "linkat", SLOTS({ "olddfd", DIRFD }, { "oldname", PATH }, { "newdfd", DIRFD }, { "newname", PATH }, { "flags", FLAGS(at) }),
		.classes = CLASS_DESC | CLASS_FILE },
	{ "symlinkat", SLOTS({ "oldname", PATH }, { "newdfd", DIRFD }, { "newname", PATH }), .classes = CLASS_DESC | CLASS_FILE },
	{ "readlink", SLOTS({ "path", PATH }, { "buf", OUT_PATH, .flags = FIELD_SHORT }, { "bufsiz", INT }),
		.classes = CLASS_FILE },
	{ "readlinkat", SLOTS({ "dfd", DIRFD }, { "pathname", PATH }, { "buf", OUT_PATH, .flags = FIELD_SHORT }, { "bufsiz", INT }),
		.classes = CLASS_DESC | CLASS_FILE },
	{ "truncate", SLOTS({ "path", PATH }, { "length", LONG }), .classes = CLASS_FILE },
	{ "truncate64", SLOTS({ "path", PATH }, { "length", S64 }), .classes = CLASS_FILE },
	{ "umask", SLOTS({ "mask", MODE }), GIVES(MODE) },
	{ "chmod", SLOTS({ "filename", PATH }, { "mode", MODE }), .classes = CLASS_FILE },
	{ "fchmod", SLOTS({ "fd", FD }, { "mode", MODE }), .classes = CLASS_DESC },
	{ "fchmodat", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "mode", MODE }), .classes = CLASS_DESC | CLASS_FILE },
	{ "fchmodat2", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "mode", MODE }, { "flags", FLAGS(at_path) }),
		.classes = CLASS_DESC | CLASS_FILE },
	{ "chown lchown chown32 lchown32", SLOTS({ "filename", PATH }, { "user", UID }, { "group", UID }), .classes = CLASS_FILE },
	{ "chown lchown", SLOTS({ "filename", PATH }, { "user", UID16 }, { "group", UID16 }), .abis = ONLY_COMPAT,
		.classes = CLASS_FILE },
	{ "fchown fchown32", SLOTS({ "fd", FD }, { "user", UID }, { "group", UID }), .classes = CLASS_DESC },
	{ "fchown", SLOTS({ "fd", FD }, { "user", UID16 }, { "group", UID16 }), .abis = ONLY_COMPAT, .classes = CLASS_DESC },
	{ "fchownat", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "user", UID }, { "group", UID }, { "flag", FLAGS(at) }),
		.classes = CLASS_DESC | CLASS_FILE },
	{ "file_getattr", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "ufattr", EXTENSIBLE(ARG(3)), OUT(FILE_ATTR(0)) },
		{ "usize", ULONG }, { "at_flags", FLAGS(at_path) }), .classes = CLASS_DESC | CLASS_FILE },
	{ "file_setattr", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "ufattr", EXTENSIBLE(ARG(3)), IN(FILE_ATTR(FIELD_EXTRA)) },
		{ "usize", ULONG }, { "at_flags", FLAGS(at_path) }), .classes = CLASS_DESC | CLASS_FILE },

	{ "setxattr lsetxattr", SLOTS({ "pathname", PATH }, SET_XATTR), .classes = CLASS_FILE },
	{ "fsetxattr", SLOTS({ "fd", FD }, SET_XATTR), .classes = CLASS_DESC },
	{ "getxattr lgetxattr", SLOTS({ "pathname", PATH }, GET_XATTR), .present = value_present, .always_present = 2, .classes = CLASS_FILE },
	{ "fgetxattr", SLOTS({ "fd", FD }, GET_XATTR), .present = value_present, .always_present = 2, .classes = CLASS_DESC },
	{ "listxattr llistxattr", SLOTS({ "pathname", PATH }, LIST_XATTR), .present = list_present, .always_present = 1, .classes = CLASS_FILE },
	{ "flistxattr", SLOTS({ "fd", FD }, LIST_XATTR), .present = list_present, .always_present = 1, .classes = CLASS_DESC },
	{ "removexattr lremovexattr", SLOTS({ "pathname", PATH }, { "name", NAME }), .classes = CLASS_FILE },
	{ "fremovexattr", SLOTS({ "fd", FD }, { "name", NAME }), .classes = CLASS_DESC },
	{ "setxattrat", SLOTS(XATTR_AT, { "uargs", EXTENSIBLE(ARG(5)), IN(XATTR_ARGS(XATTR_DATA(NEXT_INT))) }, { "usize", ULONG }),
		.classes = CLASS_DESC | CLASS_FILE },
	{ "getxattrat", SLOTS(XATTR_AT, { "uargs", EXTENSIBLE(ARG(5)), IN(XATTR_ARGS({ "value", ADDRESS64 })), .flags = FIELD_AT_END },
		{ "written", EXTENSIBLE(ARG(5)), OUT(TYPE(.present = written_present, .least_sz = 16, STRUCT_OF(XATTR_DATA(RESULT),
			{ "size", UINT }, { "flags", FLAGS(xattr) }, EXTENSION))), INSTEAD(4) }, { "usize", ULONG }),
		.classes = CLASS_DESC | CLASS_FILE },
	{ "listxattrat", SLOTS({ "dfd", DIRFD }, { "pathname", PATH }, { "at_flags", FLAGS(at_path) }, { "list", ADDRESS, .flags = FIELD_AT_END },
		{ "names", OUT_BYTES(RESULT), INSTEAD(3) }, { "size", ULONG }), .present = names_present, .always_present = 4, .classes = CLASS_DESC | CLASS_FILE },
	{ "removexattrat", SLOTS({ "dfd", DIRFD }, { "pathname", PATH }, { "at_flags", FLAGS(at_path) }, { "name", NAME }),
		.classes = CLASS_DESC | CLASS_FILE },

	{ "inotify_init", NO_ARGS, GIVES(FD), .classes = CLASS_DESC },
	{ "inotify_init1", SLOTS({ "flags", FLAGS(inotify_init) }), GIVES(FD), .classes = CLASS_DESC },
	{ "inotify_add_watch", SLOTS({ "fd", FD }, { "pathname", PATH }, { "mask", FLAGS(inotify) }),
		.classes = CLASS_DESC | CLASS_FILE },
	{ "inotify_rm_watch", SLOTS({ "fd", FD }, { "wd", INT }), .classes = CLASS_DESC },
	{ "fanotify_init", SLOTS({ "flags", FLAGS(fanotify_init) },
		{ "parts", PARTS(0, { "class", FLAGS(fanotify_class), PART(FANOTIFY_CLASS_BITS), .strace = "%" },
			{ "flags", FLAGS(fanotify_option), PART(~FANOTIFY_CLASS_BITS), .flags = FIELD_NONZERO, .strace = "%" }) },
		{ "event_f_flags", FLAGS(open) }), GIVES(FD),
		.classes = CLASS_DESC },
	{ "fanotify_mark", SLOTS({ "fanotify_fd", FD }, { "flags", FLAGS(fanotify_mark) }, { "mask", NAMED(8, fanotify) },
		{ "dfd", FD_AS(TAG_DIRECTORY), .names = &fanotify_dirfd_names }, { "pathname", PATH }), .classes = CLASS_DESC | CLASS_FILE },
	{ 0 },
};
