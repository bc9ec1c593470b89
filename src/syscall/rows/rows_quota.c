/* quotactl. Its command holds an operation, which says what the other arguments are, and a type of quota. */
#include <linux/quota.h>

#include "syscall/rows/rows.h"

/* clang-format off */
#define COMMAND(index) { "cmd", HEX(4) }, { "command", .from = ARG(index), .flags = FIELD_INSTEAD | FIELD_BARE, .strace = "QCMD(%)", \
	STRUCT_OF({ "operation", FLAGS(quota), PART(~(u32)SUBCMDMASK), .shift = SUBCMDSHIFT, .strace = "%" }, \
		  { "type", FLAGS(quota_type), PART(SUBCMDMASK), .strace = "%" }) }
#define ID(how) { "id", UID, .flags = (how) }
#define WITH(id, name, ...) SLOTS(ID(id), { "addr", ADDRESS, .flags = FIELD_AT_END }, { name, __VA_ARGS__, INSTEAD(3) })
#define COMMANDS(index) .select_mask = ~(u32)SUBCMDMASK, .select_names = &quota_names, .shared_count = 3, VARIANTS(ARG(index), \
	{ "Q_SYNC Q_QUOTAOFF Q_XQUOTASYNC", SLOTS(ID(FIELD_EXTRA), { "addr", ADDRESS, .flags = FIELD_EXTRA }) }, \
	{ "Q_QUOTAON", SLOTS(ID(FIELD_EXTRA), { "format", FLAGS(quota_format), .from = ARG(2) }, { "addr", ADDRESS }, \
		{ "path", STRING, INSTEAD(3) }) }, \
	{ "Q_GETQUOTA Q_GETNEXTQUOTA", WITH(0, "limits", OUT(&limits)) }, \
	{ "Q_SETQUOTA", WITH(0, "limits", IN(&limits)) }, \
	{ "Q_GETINFO", WITH(FIELD_EXTRA, "info", OUT(&info)) }, \
	{ "Q_SETINFO", WITH(FIELD_EXTRA, "info", IN(&info)) }, \
	{ "Q_GETFMT", WITH(FIELD_EXTRA, "format", OUT(BOXED(FLAGS(quota_format)))) }, \
	{ "Q_XQUOTAON Q_XQUOTAOFF", WITH(FIELD_EXTRA, "flags", IN(BOXED(FLAGS(xfs_quota)))) }, \
	{ "Q_XGETQUOTA Q_XGETNEXTQUOTA", WITH(0, "xfs_limits", OUT(&xfs_limits)) }, \
	{ "Q_XSETQLIM", WITH(0, "xfs_limits", IN(&xfs_limits)) }, \
	{ "Q_XQUOTARM", WITH(FIELD_EXTRA, "flags", IN(BOXED(FLAGS(xfs_quota_kind)))) }, \
	{ "Q_XGETQSTAT Q_XGETQSTATV", SLOTS(ID(FIELD_EXTRA), { "addr", ADDRESS }) })

static const struct slot limits = { "dqblk", STRUCT_OF({ "dqb_bhardlimit", U64 }, { "dqb_bsoftlimit", U64 },
	{ "dqb_curspace", U64 }, { "dqb_ihardlimit", U64 }, { "dqb_isoftlimit", U64 }, { "dqb_curinodes", U64 },
	{ "dqb_btime", U64, VERBOSE }, { "dqb_itime", U64, VERBOSE }, { "dqb_valid", FLAGS(quota_valid), VERBOSE }) };
static const struct slot xfs_limits = { "fs_disk_quota", .size = { 112, 112 }, STRUCT_OF({ "d_version", SIGNED(1) },
	{ "d_flags", NAMED(1, xfs_quota_kind) }, { "d_fieldmask", HEX(2) }, { "d_id", UINT }, { "d_blk_hardlimit", U64 },
	{ "d_blk_softlimit", U64 }, { "d_ino_hardlimit", U64 }, { "d_ino_softlimit", U64 }, { "d_bcount", U64 }, { "d_icount", U64 },
	{ "d_itimer", INT, VERBOSE }, { "d_btimer", INT, VERBOSE }, { "d_iwarns", UNSIGNED(2), VERBOSE }, { "d_bwarns", UNSIGNED(2), VERBOSE },
	{ "d_rtb_hardlimit", U64, AT(72, 72), VERBOSE }, { "d_rtb_softlimit", U64, VERBOSE }, { "d_rtbcount", U64, VERBOSE },
	{ "d_rtbtimer", INT, VERBOSE }, { "d_rtbwarns", UNSIGNED(2), VERBOSE }) };
static const struct slot info = { "dqinfo", STRUCT_OF({ "dqi_bgrace", U64 }, { "dqi_igrace", U64 },
	{ "dqi_flags", FLAGS(quota_info) }, { "dqi_valid", FLAGS(quota_info_valid) }) };

const struct row quota_rows[] = {
	{ "quotactl", SLOTS(COMMAND(0), { "special", PATH }, ID(0), { "addr", ADDRESS }), COMMANDS(0), .classes = CLASS_FILE },
	{ "quotactl_fd", SLOTS({ "fd", FD }, COMMAND(1), ID(0), { "addr", ADDRESS }), COMMANDS(1), .classes = CLASS_DESC },
	{ 0 },
};
