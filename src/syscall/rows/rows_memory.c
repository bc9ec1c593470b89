/* Calls on the address space. */
#include <linux/mman.h>

#include "syscall/rows/rows.h"

static u64 mremap_present(struct call *call, const u8 *bytes)
{
	return call_arg(call, 3) & MREMAP_FIXED ? EVERY_MEMBER : ~BIT(4);
}

/* clang-format off */
#define MMAP { "addr", ADDRESS }, { "len", ULONG }, { "prot", FLAGS(prot) }, { "flags", FLAGS(map) }, { "fd", FD }
#define RANGE { "start", ADDRESS }, { "len", ULONG }
#define WORD(index) ARG_IN_MEMORY(0, index)

const struct row memory_rows[] = {
	{ "mmap", SLOTS(MMAP, { "off", XLONG }), GIVES(XLONG), .abis = ONLY_NATIVE, .classes = CLASS_DESC | CLASS_MEMORY },
	{ "mmap", SLOTS(MMAP, { "off", XLONG }), GIVES(XLONG), .abis = ONLY_COMPAT,
		MOVED(WORD(0), WORD(1), WORD(2), WORD(3), WORD(4), WORD(5)), .classes = CLASS_DESC | CLASS_MEMORY },
	{ "mmap2", SLOTS(MMAP, { "pgoff", XLONG }), GIVES(XLONG), .classes = CLASS_DESC | CLASS_MEMORY },
	{ "munmap", SLOTS({ "addr", ADDRESS }, { "len", ULONG }), .classes = CLASS_MEMORY },
	{ "brk", SLOTS({ "brk", ADDRESS }), GIVES(XLONG), .classes = CLASS_MEMORY },
	{ "mprotect", SLOTS(RANGE, { "prot", FLAGS(prot) }), .classes = CLASS_MEMORY },
	{ "pkey_mprotect", SLOTS(RANGE, { "prot", FLAGS(prot) }, { "pkey", INT }), .classes = CLASS_MEMORY },
	{ "pkey_alloc", SLOTS({ "flags", XLONG }, { "init_val", FLAGS(pkey) }) },
	{ "pkey_free", SLOTS({ "pkey", INT }) },
	{ "mremap", SLOTS({ "addr", ADDRESS }, { "old_len", ULONG }, { "new_len", ULONG }, { "flags", FLAGS(mremap) },
		{ "new_addr", ADDRESS }), GIVES(XLONG), .present = mremap_present, .always_present = 4, .classes = CLASS_MEMORY },
	{ "madvise", SLOTS({ "start", ADDRESS }, { "len_in", ULONG }, { "behavior", ENUM(madvise) }), .classes = CLASS_MEMORY },
	{ "msync", SLOTS(RANGE, { "flags", FLAGS(msync) }), .action = CALL_FLUSH, .classes = CLASS_MEMORY },
	{ "mincore", SLOTS(RANGE, { "vec", ADDRESS }), .classes = CLASS_MEMORY },
	{ "mlock munlock", SLOTS(RANGE), .classes = CLASS_MEMORY },
	{ "mlock2", SLOTS(RANGE, { "flags", FLAGS(mlock) }), .classes = CLASS_MEMORY },
	{ "mlockall", SLOTS({ "flags", FLAGS(mlockall) }), .classes = CLASS_MEMORY },
	{ "munlockall", NO_ARGS, .classes = CLASS_MEMORY },
	{ "mseal", SLOTS(RANGE, { "flags", XLONG }), .classes = CLASS_MEMORY },
	{ "map_shadow_stack", SLOTS({ "addr", ADDRESS }, { "size", ULONG }, { "flags", HEX(4) }), GIVES(XLONG),
		.classes = CLASS_MEMORY },
	{ "remap_file_pages", SLOTS({ "start", ADDRESS }, { "size", ULONG }, { "prot", FLAGS(prot) }, { "pgoff", ULONG },
		{ "flags", FLAGS(map) }), .classes = CLASS_MEMORY },
	{ "membarrier", SLOTS({ "cmd", ENUM(membarrier) }, { "flags", HEX(4) }, { "cpu_id", INT, .flags = FIELD_EXTRA }) },
	{ "userfaultfd", SLOTS({ "flags", FLAGS(userfault) }), GIVES(FD), .classes = CLASS_DESC },
	{ "process_vm_readv", SLOTS({ "pid", PID }, { "lvec", OUT_IOVEC(ARG(2)) }, { "liovcnt", ULONG },
		{ "rvec", VECTOR(WHEN_ENTRY, &iovec_range_type, ARG(4)) }, { "riovcnt", ULONG }, { "flags", XLONG }) },
	{ "process_vm_writev", SLOTS({ "pid", PID }, { "lvec", IN_IOVEC(ARG(2)) }, { "liovcnt", ULONG },
		{ "rvec", VECTOR(WHEN_ENTRY, &iovec_range_type, ARG(4)) }, { "riovcnt", ULONG }, { "flags", XLONG }) },
	{ "process_madvise", SLOTS({ "pidfd", FD }, { "vec", VECTOR(WHEN_ENTRY, &iovec_range_type, ARG(2)) }, { "vlen", ULONG },
		{ "behavior", ENUM(madvise) }, { "flags", HEX(4) }), .classes = CLASS_DESC },
	{ "process_mrelease", SLOTS({ "pidfd", FD }, { "flags", HEX(4) }), .classes = CLASS_DESC },

	{ "mbind", SLOTS(RANGE, { "mode", FLAGS(numa_policy) }, { "nmask", ADDRESS }, { "maxnode", ULONG }, { "flags", FLAGS(numa_move) }),
		.classes = CLASS_MEMORY },
	{ "set_mempolicy", SLOTS({ "mode", FLAGS(numa_policy) }, { "nmask", ADDRESS }, { "maxnode", ULONG }),
		.classes = CLASS_MEMORY },
	{ "get_mempolicy", SLOTS({ "policy", OUT(BOXED(INT)) }, { "nmask", ADDRESS }, { "maxnode", ULONG }, { "addr", ADDRESS },
		{ "flags", FLAGS(numa_get) }), .classes = CLASS_MEMORY },
	{ "set_mempolicy_home_node", SLOTS(RANGE, { "home_node", ULONG }, { "flags", XLONG }), .classes = CLASS_MEMORY },
	{ "migrate_pages", SLOTS({ "pid", PID }, { "maxnode", ULONG }, { "old_nodes", ADDRESS }, { "new_nodes", ADDRESS }),
		.classes = CLASS_MEMORY },
	{ "move_pages", SLOTS({ "pid", PID }, { "nr_pages", ULONG }, { "pages", VECTOR(WHEN_ENTRY, TYPE(ADDRESS), ARG(1)) },
		{ "nodes", VECTOR(WHEN_ENTRY, TYPE(INT), ARG(1)) }, { "status", VECTOR(WHEN_SUCCESS, TYPE(INT), ARG(1)) },
		{ "flags", FLAGS(numa_move) }), .classes = CLASS_MEMORY },
	{ 0 },
};
