/* The stat family. */
#include <asm/stat.h>
#include <linux/stat.h>

#include "syscall/rows/rows.h"

/* The members of every stat come in one order, wherever they lie. */
enum {
	STAT_SIZE = 8,
	STAT_RDEV
};

static u64 size_or_device(u64 mode)
{
	return ~BIT((mode & S_IFMT) == S_IFCHR || (mode & S_IFMT) == S_IFBLK ? STAT_SIZE : STAT_RDEV);
}

static u64 stat_present(struct call *call, const u8 *bytes)
{
	return size_or_device(
		load_number(bytes + (call->word_sz == 8 ? offsetof(struct stat, st_mode) : 8), 2));
}

static u64 stat64_present(struct call *call, const u8 *bytes)
{
	return size_or_device(load_number(bytes + 16, 2));
}

/* Which members mean something follows from stx_mask. */
static u64 statx_present(struct call *call, const u8 *bytes)
{
	static const u32 needs[] = { [3] = STATX_NLINK,	 STATX_UID,   STATX_GID,    STATX_MODE | STATX_TYPE,
				     STATX_INO,		 STATX_SIZE,  STATX_BLOCKS, 0,
				     STATX_ATIME,	 STATX_BTIME, STATX_CTIME,  STATX_MTIME,
				     [19] = STATX_MNT_ID };
	u64 present = EVERY_MEMBER, mask = load_number(bytes, 4);

	for (size_t i = 0; i < COUNT_OF(needs); i++)
		if (needs[i] && !(mask & needs[i]))
			present &= ~BIT(i);
	return present;
}

/* clang-format off */
#define DEVICE(bytes) .type = FIELD_DEVICE, .width = (bytes)
#define DATE .flags = FIELD_VERBOSE | FIELD_DATE
#define STAT_TIMES(native, compat) \
	{ "st_atime", LONG, AT(native, compat), DATE }, { "st_atime_nsec", ULONG, VERBOSE }, \
	{ "st_mtime", LONG, DATE }, { "st_mtime_nsec", ULONG, VERBOSE }, \
	{ "st_ctime", LONG, DATE }, { "st_ctime_nsec", ULONG, VERBOSE }
#define STATFS(count) { "f_type", NAMED(WIDTH_LONG, fs_magic) }, { "f_bsize", ULONG }, { "f_blocks", count }, \
	{ "f_bfree", count }, { "f_bavail", count }, { "f_files", count }, { "f_ffree", count }, \
	{ "f_fsid", STRUCT_OF({ "val", ARRAY_OF(2, TYPE(HEX(4))) }) }, { "f_namelen", ULONG }, { "f_frsize", ULONG }, \
	{ "f_flags", NAMED(WIDTH_LONG, statfs) }

static const struct slot stat = { "stat", .present = stat_present, STRUCT_OF(
	{ "st_dev", DEVICE(8), VERBOSE }, { "st_ino", U64, VERBOSE }, { "st_mode", NAMED(4, file_mode), NATIVE_AT(stat, st_mode) },
	{ "st_nlink", UNSIGNED(NATIVE_SZ(stat, st_nlink)), NATIVE_AT(stat, st_nlink), VERBOSE },
	{ "st_uid", UID, NATIVE_AT(stat, st_uid), VERBOSE }, { "st_gid", UID, VERBOSE },
	{ "st_blksize", SIGNED(NATIVE_SZ(stat, st_blksize)), AT(56, 0), VERBOSE }, { "st_blocks", S64, VERBOSE },
	{ "st_size", S64, AT(48, 0) }, { "st_rdev", DEVICE(8), NATIVE_AT(stat, st_rdev) }, STAT_TIMES(72, 0)) };
static const struct slot compat_stat = { "stat", .present = stat_present, STRUCT_OF(
	{ "st_dev", DEVICE(4), VERBOSE }, { "st_ino", UINT, VERBOSE }, { "st_mode", NAMED(2, file_mode) },
	{ "st_nlink", UNSIGNED(2), VERBOSE }, { "st_uid", UID16, VERBOSE }, { "st_gid", UID16, VERBOSE },
	{ "st_blksize", INT, AT(0, 24), VERBOSE }, { "st_blocks", INT, VERBOSE }, { "st_size", INT, AT(0, 20) },
	{ "st_rdev", DEVICE(4), AT(0, 16) }, STAT_TIMES(0, 32)) };
static const struct slot stat64 = { "stat", .present = stat64_present, STRUCT_OF(
	{ "st_dev", DEVICE(8), VERBOSE }, { "st_ino", U64, AT(0, 88), VERBOSE }, { "st_mode", NAMED(4, file_mode), AT(0, 16) },
	{ "st_nlink", UINT, VERBOSE }, { "st_uid", UID, VERBOSE }, { "st_gid", UID, VERBOSE },
	{ "st_blksize", INT, AT(0, 52), VERBOSE }, { "st_blocks", S64, VERBOSE }, { "st_size", S64, AT(0, 44) },
	{ "st_rdev", DEVICE(8), AT(0, 32) }, STAT_TIMES(0, 64)) };
static const struct slot old_stat = { "stat", STRUCT_OF(
	{ "st_mode", NAMED(2, file_mode), AT(0, 4) }, { "st_size", INT, AT(0, 16) }) };

static const struct slot statx_time = { "time", STRUCT_OF({ "tv_sec", S64 }, { "tv_nsec", UINT }), .size = { 16, 16 } };
static const struct slot statx = { "statx", .present = statx_present, STRUCT_OF(
	{ "stx_mask", FLAGS(statx_mask) }, { "stx_blksize", UINT, VERBOSE }, { "stx_attributes", NAMED(8, statx_attribute) },
	{ "stx_nlink", UINT, VERBOSE }, { "stx_uid", UID, VERBOSE }, { "stx_gid", UID, VERBOSE },
	{ "stx_mode", NAMED(2, file_mode) }, { "stx_ino", U64, VERBOSE }, { "stx_size", U64 }, { "stx_blocks", U64, VERBOSE },
	{ "stx_attributes_mask", NAMED(8, statx_attribute), VERBOSE },
	{ "stx_atime", INLINE(&statx_time), DATE }, { "stx_btime", INLINE(&statx_time), DATE },
	{ "stx_ctime", INLINE(&statx_time), DATE }, { "stx_mtime", INLINE(&statx_time), DATE },
	{ "stx_rdev_major", UINT, VERBOSE }, { "stx_rdev_minor", UINT, VERBOSE },
	{ "stx_dev_major", UINT, VERBOSE }, { "stx_dev_minor", UINT, VERBOSE }, { "stx_mnt_id", HEX(8), VERBOSE }) };

static const struct slot statfs = { "statfs", STRUCT_OF(STATFS(ULONG)) };
static const struct slot statfs64 = { "statfs", STRUCT_OF(STATFS(U64)) };

const struct row stat_rows[] = {
	{ "stat", SLOTS({ "filename", PATH }, { "statbuf", OUT(&stat) }), .abis = ONLY_NATIVE,
		.classes = CLASS_FILE | CLASS_STAT | CLASS_STAT_LIKE },
	{ "lstat", SLOTS({ "filename", PATH }, { "statbuf", OUT(&stat) }), .abis = ONLY_NATIVE,
		.classes = CLASS_FILE | CLASS_LSTAT | CLASS_STAT_LIKE },
	{ "stat", SLOTS({ "filename", PATH }, { "statbuf", OUT(&compat_stat) }), .abis = ONLY_COMPAT,
		.classes = CLASS_FILE | CLASS_STAT | CLASS_STAT_LIKE },
	{ "lstat", SLOTS({ "filename", PATH }, { "statbuf", OUT(&compat_stat) }), .abis = ONLY_COMPAT,
		.classes = CLASS_FILE | CLASS_LSTAT | CLASS_STAT_LIKE },
	{ "stat64", SLOTS({ "filename", PATH }, { "statbuf", OUT(&stat64) }),
		.classes = CLASS_FILE | CLASS_STAT | CLASS_STAT_LIKE },
	{ "lstat64", SLOTS({ "filename", PATH }, { "statbuf", OUT(&stat64) }),
		.classes = CLASS_FILE | CLASS_LSTAT | CLASS_STAT_LIKE },
	{ "oldstat", SLOTS({ "filename", PATH }, { "statbuf", OUT(&old_stat) }),
		.classes = CLASS_FILE | CLASS_STAT | CLASS_STAT_LIKE },
	{ "oldlstat", SLOTS({ "filename", PATH }, { "statbuf", OUT(&old_stat) }),
		.classes = CLASS_FILE | CLASS_LSTAT | CLASS_STAT_LIKE },
	{ "fstat", SLOTS({ "fd", FD }, { "statbuf", OUT(&stat) }), .abis = ONLY_NATIVE,
		.classes = CLASS_DESC | CLASS_FSTAT | CLASS_STAT_LIKE },
	{ "fstat", SLOTS({ "fd", FD }, { "statbuf", OUT(&compat_stat) }), .abis = ONLY_COMPAT,
		.classes = CLASS_DESC | CLASS_FSTAT | CLASS_STAT_LIKE },
	{ "fstat64", SLOTS({ "fd", FD }, { "statbuf", OUT(&stat64) }), .classes = CLASS_DESC | CLASS_FSTAT | CLASS_STAT_LIKE },
	{ "oldfstat", SLOTS({ "fd", FD }, { "statbuf", OUT(&old_stat) }), .classes = CLASS_DESC | CLASS_FSTAT | CLASS_STAT_LIKE },
	{ "newfstatat", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "statbuf", OUT(&stat) }, { "flag", FLAGS(at) }),
		.classes = CLASS_DESC | CLASS_FILE | CLASS_FSTAT | CLASS_STAT_LIKE },
	{ "fstatat64", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "statbuf", OUT(&stat64) }, { "flag", FLAGS(at) }),
		.classes = CLASS_DESC | CLASS_FILE | CLASS_FSTAT | CLASS_STAT_LIKE },
	{ "statx", SLOTS({ "dfd", DIRFD }, { "filename", PATH }, { "flags", FLAGS(at_statx) }, { "mask", FLAGS(statx_mask) },
		{ "buffer", OUT(&statx) }), .classes = CLASS_DESC | CLASS_FILE | CLASS_FSTAT | CLASS_STAT_LIKE },
	{ "statfs", SLOTS({ "pathname", PATH }, { "buf", OUT(&statfs) }),
		.classes = CLASS_FILE | CLASS_STATFS | CLASS_STATFS_LIKE },
	{ "fstatfs", SLOTS({ "fd", FD }, { "buf", OUT(&statfs) }), .classes = CLASS_DESC | CLASS_FSTATFS | CLASS_STATFS_LIKE },
	{ "statfs64", SLOTS({ "pathname", PATH }, { "sz", ULONG }, { "buf", OUT(&statfs64) }),
		.classes = CLASS_FILE | CLASS_STATFS | CLASS_STATFS_LIKE },
	{ "fstatfs64", SLOTS({ "fd", FD }, { "sz", ULONG }, { "buf", OUT(&statfs64) }),
		.classes = CLASS_DESC | CLASS_FSTATFS | CLASS_STATFS_LIKE },
	{ "ustat", SLOTS({ "dev", DEVICE(4) }, { "ubuf", OUT(TYPE(STRUCT_OF({ "f_tfree", INT }, { "f_tinode", ULONG }))) }),
		.classes = CLASS_STATFS_LIKE },
	{ 0 },
};
