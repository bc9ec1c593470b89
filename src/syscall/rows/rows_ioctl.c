/* ioctl. A request that has a name but no variant shows its argument as a number. */
#include "syscall/rows/ioctl_request.h"
#include "syscall/rows/rows.h"

#define TERMIOS_CONTROLS 19
#define INTERFACE_NAME_SZ 16

/* clang-format off */
#define TERMIOS { "c_iflag", FLAGS(tty_input) }, { "c_oflag", FLAGS(tty_output) }, { "c_cflag", FLAGS(tty_control) }, \
	{ "c_lflag", FLAGS(tty_local) }, { "c_line", UNSIGNED(1), VERBOSE }, \
	{ "c_cc", ARRAY_OF(TERMIOS_CONTROLS, TYPE(HEX(1))), VERBOSE }
#define INTERFACE(...) TYPE(STRUCT_OF({ "ifr_name", CHARS(INTERFACE_NAME_SZ) }, { __VA_ARGS__ }))

static const struct slot termios = { "termios", STRUCT_OF(TERMIOS) };
static const struct slot termios2 = { "termios", STRUCT_OF(TERMIOS, { "c_ispeed", UINT, VERBOSE }, { "c_ospeed", UINT, VERBOSE }) };
static const struct slot winsize = { "winsize", STRUCT_OF({ "ws_row", UNSIGNED(2) }, { "ws_col", UNSIGNED(2) },
	{ "ws_xpixel", UNSIGNED(2) }, { "ws_ypixel", UNSIGNED(2) }) };
static const struct slot fsxattr = { "fsxattr", STRUCT_OF({ "fsx_xflags", FLAGS(xflags) }, { "fsx_extsize", UINT },
	{ "fsx_nextents", UINT }, { "fsx_projid", UINT }, { "fsx_cowextsize", UINT }) };

const struct row ioctl_rows[] = {
	{ "ioctl", SLOTS({ "fd", FD }, { "cmd", FLAGS(ioctl) },
		{ "request", CUSTOM(FIELD_SYMBOL, 4, decode_ioctl_request), INSTEAD(1) }, { "arg", XLONG }), VARIANTS(ARG(1),
		{ "FIOCLEX FIONCLEX TIOCNOTTY TIOCEXCL TIOCNXCL TIOCCONS TIOCSBRK TIOCCBRK TIOCVHANGUP FIFREEZE FITHAW "
		  "BLKRRPART BLKFLSBUF LOOP_CLR_FD LOOP_CTL_GET_FREE", NO_ARGS },
		{ "TCGETS", SLOTS({ "termios", OUT(&termios) }) },
		{ "TCSETS TCSETSW TCSETSF", SLOTS({ "termios", IN(&termios) }) },
		{ "TCGETS2", SLOTS({ "termios", OUT(&termios2) }) },
		{ "TCSETS2 TCSETSW2 TCSETSF2", SLOTS({ "termios", IN(&termios2) }) },
		{ "TIOCGWINSZ", SLOTS({ "winsize", OUT(&winsize) }) },
		{ "TIOCSWINSZ", SLOTS({ "winsize", IN(&winsize) }) },
		{ "TCFLSH", SLOTS({ "action", ENUM(tty_flush) }) },
		{ "TCXONC", SLOTS({ "action", ENUM(tty_flow) }) },
		{ "TCSBRK TCSBRKP TIOCSCTTY LOOP_CTL_ADD LOOP_CTL_REMOVE", SLOTS({ "value", INT }) },
		{ "FIONBIO FIOASYNC TIOCSPGRP TIOCSPTLCK TIOCSETD TIOCPKT BLKROSET", SLOTS({ "value", IN(BOXED(INT)) }) },
		{ "FIONREAD TIOCOUTQ TIOCGPGRP TIOCGSID TIOCGPTN TIOCGETD TIOCGPTLCK TIOCGEXCL FIGETBSZ SIOCATMARK "
		  "SIOCOUTQNSD BLKROGET BLKSSZGET BLKPBSZGET BLKIOMIN BLKIOOPT BLKALIGNOFF RNDGETENTCNT",
			SLOTS({ "value", OUT(BOXED(INT)) }) },
		{ "FIOQSIZE BLKGETSIZE64 BLKGETDISKSEQ", SLOTS({ "value", OUT(BOXED(S64)) }) },
		{ "TIOCMGET", SLOTS({ "flags", OUT(BOXED(FLAGS(modem))) }) },
		{ "TIOCMSET TIOCMBIS TIOCMBIC", SLOTS({ "flags", IN(BOXED(FLAGS(modem))) }) },
		{ "TIOCGPTPEER", SLOTS({ "arg", XLONG }), GIVES(FD) },
		{ "NS_GET_USERNS NS_GET_PARENT", NO_ARGS, GIVES(FD) },
		{ "FS_IOC_GETFLAGS FS_IOC32_GETFLAGS", SLOTS({ "flags", OUT(BOXED(FLAGS(inode))) }) },
		{ "FS_IOC_SETFLAGS FS_IOC32_SETFLAGS", SLOTS({ "flags", IN(BOXED(FLAGS(inode))) }) },
		{ "FS_IOC_FSGETXATTR", SLOTS({ "fsxattr", OUT(&fsxattr) }) },
		{ "FS_IOC_FSSETXATTR", SLOTS({ "fsxattr", IN(&fsxattr) }) },
		{ "FICLONE LOOP_SET_FD", SLOTS({ "src_fd", FD }) },
		{ "FICLONERANGE", SLOTS({ "range", IN(TYPE(STRUCT_OF({ "src_fd", FD }, { "src_offset", U64, AT(8, 8) },
			{ "src_length", U64 }, { "dest_offset", U64 }))) }) },
		{ "BLKDISCARD BLKZEROOUT", SLOTS({ "extent", IN(TYPE(ARRAY_OF(2, TYPE(U64)))) }) },
		{ "FS_IOC_FIEMAP", SLOTS({ "fiemap", OUT(TYPE(STRUCT_OF({ "fm_start", U64 }, { "fm_length", U64 },
			{ "fm_flags", HEX(4) }, { "fm_mapped_extents", UINT }, { "fm_extent_count", UINT }))) }) },
		{ "SIOCGIFINDEX SIOCGIFNAME", SLOTS({ "ifreq", OUT(INTERFACE("ifr_ifindex", INT)) }) },
		{ "SIOCGIFMTU", SLOTS({ "ifreq", OUT(INTERFACE("ifr_mtu", INT)) }) },
		{ "SIOCGIFFLAGS", SLOTS({ "ifreq", OUT(INTERFACE("ifr_flags", NAMED(2, interface))) }) },
		{ "SIOCSIFFLAGS", SLOTS({ "ifreq", IN(INTERFACE("ifr_flags", NAMED(2, interface))) }) }), .classes = CLASS_DESC },
	{ 0 },
};
