/* Calls on the address space. */
#include <linux/mman.h>

#include "syscall/rows.h"

static u64 mremap_present(struct call *call, const u8 *bytes)
{
	return call_arg(call, 3) & MREMAP_FIXED ? EVERY_MEMBER : ~BIT(4);
}

/* clang-format off */
#define MMAP { "addr", ADDRESS }, { "len", ULONG }, { "prot", FLAGS(prot) }, { "flags", FLAGS(map) }, { "fd", FD }
#define RANGE { "start", ADDRESS }, { "len", ULONG }
#define WORD(index) ARG_IN_MEMORY(0, index)

const struct row memory_rows[] = {
	{ "mmap", SLOTS(MMAP, { "off", XLONG }), GIVES(XLONG), .abis = ONLY_64 },
	{ "mmap", SLOTS(MMAP, { "off", XLONG }), GIVES(XLONG), .abis = ONLY_32,
		MOVED(WORD(0), WORD(1), WORD(2), WORD(3), WORD(4), WORD(5)) },
	{ "mmap2", SLOTS(MMAP, { "pgoff", XLONG }), GIVES(XLONG) },
	{ "munmap", SLOTS({ "addr", ADDRESS }, { "len", ULONG }) },
	{ "brk", SLOTS({ "brk", ADDRESS }), GIVES(XLONG) },
	{ "mprotect", SLOTS(RANGE, { "prot", FLAGS(prot) }) },
	{ "pkey_mprotect", SLOTS(RANGE, { "prot", FLAGS(prot) }, { "pkey", INT }) },
	{ "pkey_alloc", SLOTS({ "flags", XLONG }, { "init_val", FLAGS(pkey) }) },
	{ "pkey_free", SLOTS({ "pkey", INT }) },
	{ "mremap", SLOTS({ "addr", ADDRESS }, { "old_len", ULONG }, { "new_len", ULONG }, { "flags", FLAGS(mremap) },
		{ "new_addr", ADDRESS }), GIVES(XLONG), .present = mremap_present },
	{ "madvise", SLOTS({ "start", ADDRESS }, { "len_in", ULONG }, { "behavior", ENUM(madvise) }) },
	{ "msync", SLOTS(RANGE, { "flags", FLAGS(msync) }) },
	{ "mincore", SLOTS(RANGE, { "vec", ADDRESS }) },
	{ "mlock munlock", SLOTS(RANGE) },
	{ "mlock2", SLOTS(RANGE, { "flags", FLAGS(mlock) }) },
	{ "mlockall", SLOTS({ "flags", FLAGS(mlockall) }) },
	{ "munlockall", NO_ARGS },
	{ "mseal", SLOTS(RANGE, { "flags", XLONG }) },
	{ "map_shadow_stack", SLOTS({ "addr", ADDRESS }, { "size", ULONG }, { "flags", HEX(4) }), GIVES(XLONG) },
	{ "remap_file_pages", SLOTS({ "start", ADDRESS }, { "size", ULONG }, { "prot", FLAGS(prot) }, { "pgoff", ULONG },
		{ "flags", FLAGS(map) }) },
	{ "membarrier", SLOTS({ "cmd", ENUM(membarrier) }, { "flags", HEX(4) }, { "cpu_id", INT, .flags = FIELD_EXTRA }) },
	{ "userfaultfd", SLOTS({ "flags", FLAGS(userfault) }), GIVES(FD) },
	{ "process_vm_readv", SLOTS({ "pid", INT }, { "lvec", OUT_IOVEC(ARG(2)) }, { "liovcnt", ULONG },
		{ "rvec", VECTOR(WHEN_ENTRY, &iovec_range_type, ARG(4)) }, { "riovcnt", ULONG }, { "flags", XLONG }) },
	{ "process_vm_writev", SLOTS({ "pid", INT }, { "lvec", IN_IOVEC(ARG(2)) }, { "liovcnt", ULONG },
		{ "rvec", VECTOR(WHEN_ENTRY, &iovec_range_type, ARG(4)) }, { "riovcnt", ULONG }, { "flags", XLONG }) },
	{ "process_madvise", SLOTS({ "pidfd", FD }, { "vec", VECTOR(WHEN_ENTRY, &iovec_range_type, ARG(2)) }, { "vlen", ULONG },
		{ "behavior", ENUM(madvise) }, { "flags", HEX(4) }) },
	{ "process_mrelease", SLOTS({ "pidfd", FD }, { "flags", HEX(4) }) },

	{ "mbind", SLOTS(RANGE, { "mode", FLAGS(numa_policy) }, { "nmask", ADDRESS }, { "maxnode", ULONG }, { "flags", FLAGS(numa_move) }) },
	{ "set_mempolicy", SLOTS({ "mode", FLAGS(numa_policy) }, { "nmask", ADDRESS }, { "maxnode", ULONG }) },
	{ "get_mempolicy", SLOTS({ "policy", OUT(BOXED(INT)) }, { "nmask", ADDRESS }, { "maxnode", ULONG }, { "addr", ADDRESS },
		{ "flags", FLAGS(numa_get) }) },
	{ "set_mempolicy_home_node", SLOTS(RANGE, { "home_node", ULONG }, { "flags", XLONG }) },
	{ "migrate_pages", SLOTS({ "pid", INT }, { "maxnode", ULONG }, { "old_nodes", ADDRESS }, { "new_nodes", ADDRESS }) },
	{ "move_pages", SLOTS({ "pid", INT }, { "nr_pages", ULONG }, { "pages", VECTOR(WHEN_ENTRY, TYPE(ADDRESS), ARG(1)) },
		{ "nodes", VECTOR(WHEN_ENTRY, TYPE(INT), ARG(1)) }, { "status", VECTOR(WHEN_SUCCESS, TYPE(INT), ARG(1)) },
		{ "flags", FLAGS(numa_move) }) },
	{ 0 },
};
