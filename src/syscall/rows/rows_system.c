/* Calls on the machine as a whole, and numbers that lead to no call. */
#include <linux/kexec.h>

#include "syscall/rows/rows.h"

#define UTS_SZ 65
#define REBOOT_COMMAND_SZ 255

static struct value decode_call_number(struct call *call, const struct slot_node *node, const u8 *bytes,
				       size_t size)
{
	return value_int(call->record->number);
}

/* clang-format off */
#define RAW { "arg1", XLONG, .from = ARG(0) }, { "arg2", XLONG }, { "arg3", XLONG }, { "arg4", XLONG }, { "arg5", XLONG }, { "arg6", XLONG }
#define UTS(bytes) { "sysname", CHARS(bytes) }, { "nodename", CHARS(bytes) }, { "release", CHARS(bytes), VERBOSE }, \
	{ "version", CHARS(bytes), VERBOSE }, { "machine", CHARS(bytes), VERBOSE }

static const struct slot segment = { "segment", STRUCT_OF({ "buf", ADDRESS }, { "bufsz", ULONG }, { "mem", ADDRESS }, { "memsz", ULONG }) };

const struct row system_rows[] = {
	{ "unknown", SLOTS({ "number", CUSTOM(FIELD_INT, 0, decode_call_number), .flags = FIELD_EXTRA }, RAW) },
	/* These have a number, but current kernels have no code for them. */
	{ "afs_syscall bdflush create_module epoll_ctl_old epoll_wait_old ftime get_kernel_syms gtty idle lock "
	  "lookup_dcookie mpx nfsservctl pciconfig_iobase pciconfig_read pciconfig_write prof profil query_module "
	  "security stty tuxcall ulimit vserver _sysctl", SLOTS(RAW) },
	{ "break", SLOTS(RAW), .classes = CLASS_MEMORY },
	{ "getpmsg putpmsg", SLOTS(RAW), .classes = CLASS_NETWORK },
	{ "uname", SLOTS({ "name", OUT(TYPE(STRUCT_OF(UTS(UTS_SZ), { "domainname", CHARS(UTS_SZ), VERBOSE }))) }) },
	{ "olduname", SLOTS({ "name", OUT(TYPE(STRUCT_OF(UTS(UTS_SZ)))) }) },
	{ "oldolduname", SLOTS({ "name", OUT(TYPE(STRUCT_OF(UTS(9)))) }) },
	{ "sethostname setdomainname", SLOTS({ "name", IN_BYTES(INT_ARG(1)), .length = UTS_SZ, .count_max = UTS_SZ - 1 }, { "len", INT }) },
	{ "sysinfo", SLOTS({ "info", OUT(TYPE(STRUCT_OF({ "uptime", LONG }, { "loads", ARRAY_OF(3, TYPE(ULONG)) },
		{ "totalram", ULONG }, { "freeram", ULONG }, { "sharedram", ULONG }, { "bufferram", ULONG }, { "totalswap", ULONG },
		{ "freeswap", ULONG }, { "procs", UNSIGNED(2) }, { "totalhigh", ULONG }, { "freehigh", ULONG }, { "mem_unit", UINT }))) }) },
	{ "getrandom", SLOTS({ "ubuf", OUT_BYTES(RESULT), .flags = FIELD_IN_HEX }, { "len", ULONG }, { "flags", FLAGS(random) }) },
	{ "syslog", SLOTS({ "type", ENUM(syslog) }, { "buf", ADDRESS }, { "len", INT }) },
	{ "reboot", SLOTS({ "magic1", FLAGS(reboot_magic1) }, { "magic2", FLAGS(reboot_magic2) }, { "cmd", FLAGS(reboot) },
		{ "arg", ADDRESS, .flags = FIELD_EXTRA }), VARIANTS(ARG(2),
		{ "LINUX_REBOOT_CMD_RESTART2", SLOTS({ "arg", ADDRESS }, { "command", STRING, .length = REBOOT_COMMAND_SZ, INSTEAD(3) }) }) },
	{ "acct", SLOTS({ "name", PATH }), .classes = CLASS_FILE },
	{ "uselib", SLOTS({ "library", PATH }), .classes = CLASS_FILE },
	{ "vhangup uprobe uretprobe", NO_ARGS },
	{ "iopl", SLOTS({ "level", UINT }) },
	{ "ioperm", SLOTS({ "from", XLONG }, { "num", XLONG }, { "turn_on", INT }) },
	{ "vm86", SLOTS({ "cmd", ULONG }, { "arg", XLONG }) },
	{ "vm86old", SLOTS({ "user_vm86", ADDRESS }) },
	{ "init_module", SLOTS({ "umod", ADDRESS }, { "len", ULONG }, { "uargs", STRING, .flags = FIELD_SHORT }) },
	{ "finit_module", SLOTS({ "fd", FD }, { "uargs", STRING, .flags = FIELD_SHORT }, { "flags", FLAGS(module_init) }), .classes = CLASS_DESC },
	{ "delete_module", SLOTS({ "name_user", OBJECT_NAME, .flags = FIELD_SHORT }, { "flags", FLAGS(module_delete) }) },
	{ "kexec_load", SLOTS({ "entry", ADDRESS }, { "nr_segments", ULONG }, { "segments", ADDRESS },
		{ "ranges", VECTOR(WHEN_ENTRY, &segment, ARG(1)), .count_max = KEXEC_SEGMENT_MAX, INSTEAD(2) }, { "flags", XLONG },
		{ "parts", PARTS(3, { "arch", FLAGS(kexec_arch), PART(KEXEC_ARCH_MASK), .strace = "%" },
			{ "flags", NAMED(WIDTH_LONG, kexec), PART(~(u64)KEXEC_ARCH_MASK), .flags = FIELD_NONZERO, .strace = "%" }) }) },
	{ "kexec_file_load", SLOTS({ "kernel_fd", FD }, { "initrd_fd", FD }, { "cmdline_len", ULONG },
		{ "cmdline_ptr", IN_BYTES(ARG(2)), .length = PATH_SZ_MAX, .flags = FIELD_SHORT }, { "flags", NAMED(WIDTH_LONG, kexec_file) }), .classes = CLASS_DESC },
	{ 0 },
};
