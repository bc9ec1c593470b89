/* perf_event_open. Its structure has grown, and says how much of it the caller has filled. */
#include <linux/perf_event.h>

#include "syscall/decode/decode.h"
#include "syscall/rows/rows.h"

#define CONFIG_AT offsetof(struct perf_event_attr, config)
#define FLAGS_AT 40
#define FLAG_FREQUENCY 10
#define FLAG_WATERMARK 14
#define FLAG_PRECISION 15 /* two bits */
#define FLAG_COUNT 38

/* The members that stand in for another, if a flag is set. */
enum {
	SAMPLE_FREQ = 7,
	WAKEUP_WATERMARK = 13,
};

static u64 attributes_present(struct call *call, const u8 *bytes)
{
	u64 flags = load_number(bytes + FLAGS_AT, 8);

	return ~((flags & BIT(FLAG_FREQUENCY) ? 0 : BIT(SAMPLE_FREQ)) |
		 (flags & BIT(FLAG_WATERMARK) ? 0 : BIT(WAKEUP_WATERMARK)));
}

static const char *attributes_case(struct call *call, const struct slot_node *node, const u8 *bytes,
				   size_t size)
{
	return names_find(&perf_type_names, load_number(bytes, 4));
}

/* The kernel side copies all that ktape knows of the structure, or as much as can be read. */
static struct value decode_attributes(struct call *call, const struct slot_node *node, const u8 *bytes,
				      size_t size)
{
	u64 address = load_number(bytes, size);
	struct value memory = call_memory(call, address, node->members->size);

	if (memory.state != VALUE_SET || memory.size < PERF_ATTR_SIZE_VER0)
		return value_unreadable(address);
	const u8 *start = (const u8 *)memory.bytes;
	u64 own_sz = MAX(load_number(start + offsetof(struct perf_event_attr, size), 4), PERF_ATTR_SIZE_VER0);
	struct value attributes = node_decode(call, node->members, start, MIN(own_sz, memory.size));

	attributes.cut = own_sz > memory.size;
	return attributes;
}

/* clang-format off */
#define OPTIONS_AT AT(FLAGS_AT, FLAGS_AT)
#define OPTION(name, bit) { name, U64, PART(BIT(bit)), .shift = (bit), .flags = FIELD_NONZERO }
#define CONFIG(type) AT(CONFIG_AT, CONFIG_AT), .cases = (type), .strace = "config=%"
#define CACHE(name, table, byte, after) { name, NAMED(1, table), AT(byte, byte), .strace = "%" after }

static const struct slot options = { "options", .flags = FIELD_BARE, .strace = "%", STRUCT_OF(
	OPTION("disabled", 0), OPTION("inherit", 1), OPTION("pinned", 2), OPTION("exclusive", 3),
	OPTION("exclude_user", 4), OPTION("exclude_kernel", 5), OPTION("exclude_hv", 6), OPTION("exclude_idle", 7),
	OPTION("mmap", 8), OPTION("comm", 9), OPTION("freq", 10), OPTION("inherit_stat", 11),
	OPTION("enable_on_exec", 12), OPTION("task", 13), OPTION("watermark", 14), { "precise_ip", U64, PART(3 * BIT(FLAG_PRECISION)), .shift = FLAG_PRECISION },
	OPTION("mmap_data", 17), OPTION("sample_id_all", 18), OPTION("exclude_host", 19), OPTION("exclude_guest", 20),
	OPTION("exclude_callchain_kernel", 21), OPTION("exclude_callchain_user", 22), OPTION("mmap2", 23), OPTION("comm_exec", 24),
	OPTION("use_clockid", 25), OPTION("context_switch", 26), OPTION("write_backward", 27), OPTION("namespaces", 28),
	OPTION("ksymbol", 29), OPTION("bpf_event", 30), OPTION("aux_output", 31), OPTION("cgroup", 32),
	OPTION("text_poke", 33), OPTION("build_id", 34), OPTION("inherit_thread", 35), OPTION("remove_on_exec", 36),
	OPTION("sigtrap", 37),
	{ "__reserved_1", HEX(8), PART(~(BIT(FLAG_COUNT) - 1)), .shift = FLAG_COUNT, .flags = FIELD_NONZERO }) };

static const struct slot attributes = { "attr", .present = attributes_present, .case_of = attributes_case, STRUCT_OF(
	{ "type", ENUM(perf_type) }, { "size", UINT, .names = &perf_size_names }, { "config", HEX(8) },
	{ "hardware", NAMED(8, perf_hardware), CONFIG("PERF_TYPE_HARDWARE"), .flags = FIELD_INSTEAD },
	{ "software", NAMED(8, perf_software), CONFIG("PERF_TYPE_SOFTWARE"), .flags = FIELD_INSTEAD },
	{ "cache", CONFIG("PERF_TYPE_HW_CACHE"), .flags = FIELD_INSTEAD | FIELD_ORED, STRUCT_OF(
		CACHE("result", perf_cache_result, 2, "<<16"), CACHE("operation", perf_cache_op, 1, "<<8"), CACHE("cache", perf_cache, 0, "")) },
	{ "sample_period", U64, AT(16, 16) }, { "sample_freq", U64, AT(16, 16), .flags = FIELD_INSTEAD },
	{ "sample_type", NAMED(8, perf_sample) }, { "read_format", NAMED(8, perf_format) }, { "flags", HEX(8) },
	{ "options", INLINE(&options), OPTIONS_AT, .flags = FIELD_INSTEAD },
	{ "wakeup_events", UINT, VERBOSE }, { "wakeup_watermark", UINT, AT(48, 48), .flags = FIELD_INSTEAD | FIELD_VERBOSE },
	{ "bp_type", FLAGS(perf_breakpoint), .cases = "PERF_TYPE_BREAKPOINT", VERBOSE }, { "config1", HEX(8), VERBOSE },
	{ "config2", HEX(8), VERBOSE }, { "branch_sample_type", NAMED(8, perf_branch), VERBOSE }, { "sample_regs_user", HEX(8), VERBOSE },
	{ "sample_stack_user", HEX(4), VERBOSE }, { "clockid", ENUM(clock), VERBOSE }, { "sample_regs_intr", HEX(8), VERBOSE },
	{ "aux_watermark", UINT, VERBOSE }, { "sample_max_stack", UNSIGNED(2), VERBOSE }, { "aux_sample_size", UINT, VERBOSE },
	{ "sig_data", HEX(8), AT(120, 120), VERBOSE }, { "config3", HEX(8), VERBOSE }, { "config4", HEX(8), VERBOSE }) };

const struct row perf_rows[] = {
	{ "perf_event_open", SLOTS({ "attr_uptr", IN(&attributes), .decode = decode_attributes }, { "pid", PID }, { "cpu", INT },
		{ "group_fd", FD }, { "flags", NAMED(WIDTH_LONG, perf_open) }), GIVES(FD), .classes = CLASS_DESC },
	{ 0 },
};
