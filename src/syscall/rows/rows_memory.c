/* Calls on the address space. */
#include <linux/mman.h>
#include <unistd.h>

#include "syscall/decode/decode.h"
#include "syscall/rows/rows.h"

/* The words of a mask of nodes. The kernel takes one bit fewer than maxnode says. */
static struct value decode_nodes(struct call *call, const struct slot_node *node, const u8 *bytes,
				 size_t size)
{
	u64 bits = node_count(call, node, bytes), word_bits = 8ULL * call->word_sz,
	    address = load_number(bytes, size);
	u64 count = bits ? (bits - 1) / word_bits + !!((bits - 1) % word_bits) : 0;
	struct value memory = call_memory(call, address, MIN(count, call->vector_limit) * call->word_sz);

	if (bits == 1)
		return value_pointer(address);
	if (memory.state != VALUE_SET || (memory.cut && memory.size < call->word_sz))
		return value_unreadable(address);
	size_t kept = memory.size / call->word_sz;
	struct value *words = call_values(call, kept), mask = value_items(words, kept);

	for (size_t i = 0; i < kept; i++)
		words[i] =
			value_uint(load_number((const u8 *)memory.bytes + i * call->word_sz, call->word_sz));
	mask.cut = kept < count;
	return memory.cut ? call_array_faulted(call, mask, address + kept * call->word_sz) : mask;
}

/* A byte for each page. Only its lowest bit means anything. */
static struct value decode_resident(struct call *call, const struct slot_node *node, const u8 *bytes,
				    size_t size)
{
	u64 length = call_arg(call, 1), page_sz = (u64)getpagesize();
	u64 pages = length / page_sz + !!(length % page_sz);
	struct value memory = call_memory(call, load_number(bytes, size), MIN(pages, call->vector_limit));

	if (memory.state != VALUE_SET)
		return memory;
	struct value *items = call_values(call, memory.size), resident = value_items(items, memory.size);

	for (u32 i = 0; i < memory.size; i++)
		items[i] = value_uint(memory.bytes[i] & 1);
	resident.cut = memory.size < pages;
	return resident;
}

static u64 membarrier_present(struct call *call, const u8 *bytes)
{
	return call_arg(call, 1) & 1 ? EVERY_MEMBER : ~BIT(3);
}

static u64 mremap_present(struct call *call, const u8 *bytes)
{
	return call_arg(call, 3) & MREMAP_FIXED ? EVERY_MEMBER : ~BIT(4);
}

/* clang-format off */
#define MMAP { "addr", ADDRESS }, { "len", ULONG }, { "prot", FLAGS(prot) }, { "flags", FLAGS(map) }, { "fd", FD }
#define RANGE { "start", ADDRESS }, { "len", ULONG }
#define NODES(name, index, moment, bits) { name, VECTOR(moment, TYPE(XLONG, .flags = FIELD_PADDED), ARG(bits)), \
	.decode = decode_nodes, INSTEAD(index) }
#define WORD(index) ARG_IN_MEMORY(0, index)

const struct row memory_rows[] = {
	{ "mmap", SLOTS(MMAP, { "off", XLONG }), GIVES(XLONG), .abis = ONLY_NATIVE, .classes = CLASS_DESC | CLASS_MEMORY },
	{ "mmap", SLOTS(MMAP, { "off", XLONG }), GIVES(XLONG), .abis = ONLY_COMPAT,
		MOVED(WORD(0), WORD(1), WORD(2), WORD(3), WORD(4), WORD(5)), .classes = CLASS_DESC | CLASS_MEMORY },
	{ "mmap2", SLOTS(MMAP, { "pgoff", XLONG }), GIVES(XLONG), .classes = CLASS_DESC | CLASS_MEMORY },
	{ "munmap", SLOTS({ "addr", ADDRESS }, { "len", ULONG }), .classes = CLASS_MEMORY },
	{ "brk", SLOTS({ "brk", ADDRESS }), GIVES(XLONG), .classes = CLASS_MEMORY },
	{ "mprotect", SLOTS(RANGE, { "prot", FLAGS(prot) }), .classes = CLASS_MEMORY },
	{ "pkey_mprotect", SLOTS(RANGE, { "prot", NAMED(WIDTH_LONG, prot) }, { "pkey", INT }), .classes = CLASS_MEMORY },
	{ "pkey_alloc", SLOTS({ "flags", XLONG }, { "init_val", NAMED(WIDTH_LONG, pkey) }) },
	{ "pkey_free", SLOTS({ "pkey", INT }) },
	{ "mremap", SLOTS({ "addr", ADDRESS }, { "old_len", ULONG }, { "new_len", ULONG }, { "flags", FLAGS(mremap) },
		{ "new_addr", ADDRESS }), GIVES(XLONG), .present = mremap_present, .always_present = 4, .classes = CLASS_MEMORY },
	{ "madvise", SLOTS({ "start", ADDRESS }, { "len_in", ULONG }, { "behavior", ENUM(madvise) }), .classes = CLASS_MEMORY },
	{ "msync", SLOTS(RANGE, { "flags", FLAGS(msync) }), .action = CALL_FLUSH, .classes = CLASS_MEMORY },
	{ "mincore", SLOTS(RANGE, { "vec", ADDRESS, .flags = FIELD_AT_END },
		{ "resident", VECTOR(WHEN_SUCCESS, TYPE(UNSIGNED(1)), ARG(1)), .decode = decode_resident, INSTEAD(2) }), .classes = CLASS_MEMORY },
	{ "mlock munlock", SLOTS(RANGE), .classes = CLASS_MEMORY },
	{ "mlock2", SLOTS(RANGE, { "flags", FLAGS(mlock) }), .classes = CLASS_MEMORY },
	{ "mlockall", SLOTS({ "flags", FLAGS(mlockall) }), .classes = CLASS_MEMORY },
	{ "munlockall", NO_ARGS, .classes = CLASS_MEMORY },
	{ "mseal", SLOTS(RANGE, { "flags", XLONG }), .classes = CLASS_MEMORY },
	{ "map_shadow_stack", SLOTS({ "addr", ADDRESS }, { "size", ULONG }, { "flags", FLAGS(shadow_stack) }), GIVES(XLONG),
		.classes = CLASS_MEMORY },
	{ "remap_file_pages", SLOTS({ "start", ADDRESS }, { "size", ULONG }, { "prot", NAMED(WIDTH_LONG, prot) }, { "pgoff", ULONG },
		{ "flags", FLAGS(map) }, { "parts", PARTS(4, { "type", FLAGS(map_type), PART(MAP_TYPE), .strace = "%" },
			{ "flags", FLAGS(map), PART(~(HUGE_PAGE_BITS | MAP_TYPE)), .flags = FIELD_NONZERO, .strace = "%" }, HUGE_PAGES("MAP")) }),
		.classes = CLASS_MEMORY },
	{ "membarrier", SLOTS({ "cmd", ENUM(membarrier) }, { "flags", FLAGS(membarrier_flag) }, { "cpu_id", INT, .flags = FIELD_EXTRA },
		{ "cpu", INT, .from = ARG(2) }), .present = membarrier_present, .always_present = 3, VARIANTS(ARG(0),
		{ "MEMBARRIER_CMD_QUERY", SLOTS({ "flags", FLAGS(membarrier_flag) }, { "cpu_id", INT, EXTRA },
			{ "commands", FLAGS(membarrier_set), OF_RESULT }), GIVES(LONG, .flags = FIELD_IN_HEX) }) },
	{ "userfaultfd", SLOTS({ "flags", FLAGS(userfault) }), GIVES(FD), .classes = CLASS_DESC },
	{ "process_vm_readv", SLOTS({ "pid", PID }, { "lvec", OUT_IOVEC(ARG(2)) }, { "liovcnt", ULONG },
		{ "rvec", VECTOR(WHEN_ENTRY, &iovec_range_type, ARG(4)) }, { "riovcnt", ULONG }, { "flags", XLONG, .flags = FIELD_IN_DECIMAL }) },
	{ "process_vm_writev", SLOTS({ "pid", PID }, { "lvec", IN_IOVEC(ARG(2)) }, { "liovcnt", ULONG },
		{ "rvec", VECTOR(WHEN_ENTRY, &iovec_range_type, ARG(4)) }, { "riovcnt", ULONG }, { "flags", XLONG, .flags = FIELD_IN_DECIMAL }) },
	{ "process_madvise", SLOTS({ "pidfd", FD }, { "vec", VECTOR(WHEN_ENTRY, &iovec_range_type, ARG(2)) }, { "vlen", ULONG },
		{ "behavior", ENUM(madvise) }, { "flags", HEX(4) }), .classes = CLASS_DESC },
	{ "process_mrelease", SLOTS({ "pidfd", FD }, { "flags", HEX(4) }), .classes = CLASS_DESC },

	{ "mbind", SLOTS(RANGE, { "mode", NAMED(WIDTH_LONG, numa_policy) }, { "nmask", ADDRESS }, NODES("nodes", 3, WHEN_ENTRY, 4),
		{ "maxnode", ULONG }, { "flags", FLAGS(numa_move) }),
		.classes = CLASS_MEMORY },
	{ "set_mempolicy", SLOTS({ "mode", FLAGS(numa_policy) }, { "nmask", ADDRESS }, NODES("nodes", 1, WHEN_ENTRY, 2), { "maxnode", ULONG }),
		.classes = CLASS_MEMORY },
	{ "get_mempolicy", SLOTS({ "policy", OUT(BOXED(INT, .names = &numa_policy_names)) }, { "nmask", ADDRESS },
		NODES("nodes", 1, WHEN_SUCCESS, 2), { "maxnode", ULONG }, { "addr", ADDRESS },
		{ "flags", FLAGS(numa_get) }), .classes = CLASS_MEMORY },
	{ "set_mempolicy_home_node", SLOTS(RANGE, { "home_node", ULONG }, { "flags", XLONG }), .classes = CLASS_MEMORY },
	{ "migrate_pages", SLOTS({ "pid", PID }, { "maxnode", ULONG }, { "old_nodes", ADDRESS }, NODES("from", 2, WHEN_ENTRY, 1),
		{ "new_nodes", ADDRESS }, NODES("to", 3, WHEN_ENTRY, 1)),
		.classes = CLASS_MEMORY },
	{ "move_pages", SLOTS({ "pid", PID }, { "nr_pages", ULONG }, { "pages", VECTOR(WHEN_ENTRY, TYPE(ADDRESS), ARG(1)) },
		{ "nodes", VECTOR(WHEN_ENTRY, TYPE(INT), ARG(1)) }, 
		{ "status", VECTOR(WHEN_SUCCESS, TYPE(INT, .names = &page_status_names), ARG(1)), .room = ARG(1) },
		{ "flags", FLAGS(numa_move) }), .classes = CLASS_MEMORY },
	{ 0 },
};
