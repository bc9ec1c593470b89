#include "syscall/rows/filter.h"

#include <linux/filter.h>
#include <linux/seccomp.h>

#include "syscall/decode/decode.h"
#include "syscall/rows/rows.h"

#define INSTRUCTION_SZ sizeof(struct sock_filter)

static void add_part(struct buffer *text, const char *const *names, size_t count, unsigned value,
		     unsigned shift)
{
	if (value >> shift < count && names[value >> shift])
		buffer_printf(text, "|BPF_%s", names[value >> shift]);
	else
		buffer_printf(text, "|%#x", value);
}

static void add_code(struct buffer *text, unsigned code)
{
	static const char *const classes[] = { "LD", "LDX", "ST", "STX", "ALU", "JMP", "RET", "MISC" };
	static const char *const sizes[] = { "W", "H", "B" }, *const sources[] = { "K", "X", "A" };
	static const char *const modes[] = { "IMM", "ABS", "IND", "MEM", "LEN", "MSH" }, *const moves[] = {
		"TAX", [16] = "TXA"
	};
	static const char *const operations[] = { "ADD", "SUB", "MUL", "DIV", "OR", "AND",
						  "LSH", "RSH", "NEG", "MOD", "XOR" };
	static const char *const jumps[] = { "JA", "JEQ", "JGT", "JGE", "JSET" };
	unsigned class = BPF_CLASS(code), rest = code & ~0xffU;

	buffer_printf(text, "BPF_%s", classes[class]);
	if (class == BPF_LD || class == BPF_LDX) {
		add_part(text, sizes, COUNT_OF(sizes), BPF_SIZE(code), 3);
		add_part(text, modes, COUNT_OF(modes), BPF_MODE(code), 5);
	} else if (class == BPF_ALU || class == BPF_JMP) {
		add_part(text, sources, COUNT_OF(sources), BPF_SRC(code), 3);
		add_part(text, class == BPF_ALU ? operations : jumps,
			 class == BPF_ALU ? COUNT_OF(operations) : COUNT_OF(jumps), BPF_OP(code), 4);
	} else if (class == BPF_RET) {
		add_part(text, sources, COUNT_OF(sources), BPF_RVAL(code), 3);
		rest = code & ~0x1fU;
	} else if (class == BPF_MISC) {
		add_part(text, moves, COUNT_OF(moves), BPF_MISCOP(code), 3);
	} else {
		rest = code & ~7U;
	}
	if (rest)
		buffer_printf(text, "|%#x", rest);
}

/* What a seccomp filter returns. */
static void add_action(struct buffer *text, u32 k)
{
	const char *action = names_find(&seccomp_action_names, k & SECCOMP_RET_ACTION_FULL);

	if (!action)
		buffer_printf(text, "%#x /* SECCOMP_RET_??? */", k & SECCOMP_RET_ACTION_FULL);
	else
		buffer_add_text(text, action);
	if (k & SECCOMP_RET_DATA)
		buffer_printf(text, "|%#x", k & SECCOMP_RET_DATA);
}

/*
 * Where a socket's filter loads from. Negative offsets lead to other layers, and to facts about the packet.
 */
static void add_offset(struct buffer *text, s32 k)
{
	if (k >= 0 || k < SKF_LL_OFF) {
		buffer_printf(text, "%#x", (u32)k);
	} else if (k >= SKF_AD_OFF) {
		buffer_add_text(text, "SKF_AD_OFF+");
		names_format(text, &filter_extension_names, (u64)(k - SKF_AD_OFF), false);
	} else if (k >= SKF_NET_OFF) {
		buffer_printf(text, "SKF_NET_OFF+%d", k - SKF_NET_OFF);
	} else {
		buffer_printf(text, "SKF_LL_OFF+%d", k - SKF_LL_OFF);
	}
}

/* As the macro that makes it. */
static struct value instruction_text(struct call *call, const u8 *bytes, bool is_seccomp)
{
	struct sock_filter instruction;
	struct buffer text = { 0 };

	memcpy(&instruction, bytes, sizeof(instruction));
	bool jumps = instruction.jt || instruction.jf;
	unsigned class = BPF_CLASS(instruction.code);

	buffer_add_text(&text, jumps ? "BPF_JUMP(" : "BPF_STMT(");
	add_code(&text, instruction.code);
	buffer_add_text(&text, ", ");
	if (is_seccomp && class == BPF_RET)
		add_action(&text, instruction.k);
	else if (!is_seccomp && class == BPF_LD && BPF_MODE(instruction.code) == BPF_ABS)
		add_offset(&text, (s32)instruction.k);
	else
		buffer_printf(&text, "%#x", instruction.k);
	if (jumps)
		buffer_printf(&text, ", %#x, %#x", instruction.jt, instruction.jf);
	buffer_add_char(&text, ')');
	return call_text(call, &text);
}

static struct value decode_for_seccomp(struct call *call, const struct slot_node *node, const u8 *bytes,
				       size_t size)
{
	return instruction_text(call, bytes, true);
}

static struct value decode_for_socket(struct call *call, const struct slot_node *node, const u8 *bytes,
				      size_t size)
{
	return instruction_text(call, bytes, false);
}

/* The kernel side cannot take a count from a structure, so it copies what may be the first instructions. */
static struct value decode_program(struct call *call, const struct slot_node *node, const u8 *bytes,
				   size_t size)
{
	u64 count = load_number(bytes - call->word_sz, 2);
	struct value memory =
		call_memory(call, load_number(bytes, size), MIN(count, call->vector_limit) * INSTRUCTION_SZ);

	if (memory.state != VALUE_SET || (memory.cut && memory.size < INSTRUCTION_SZ))
		return (struct value){ 0 };
	size_t kept = memory.size / INSTRUCTION_SZ;
	struct value *items = call_values(call, kept), program = value_items(items, kept);

	for (size_t i = 0; i < kept; i++)
		items[i] = node_decode(call, node->members, (const u8 *)memory.bytes + i * INSTRUCTION_SZ,
				       INSTRUCTION_SZ);
	program.cut = kept < count;
	return memory.cut
		       ? call_array_faulted(call, program, load_number(bytes, size) + kept * INSTRUCTION_SZ)
		       : program;
}

/* clang-format off */
#define PROGRAM(function) STRUCT_OF({ "len", UNSIGNED(2) }, { "filter", ADDRESS }, \
	{ "instructions", .form = FORM_VECTOR, .decode = decode_program, AT(8, 4), .flags = FIELD_INSTEAD | FIELD_VERBOSE, .strace = "filter=%", \
		.target = TYPE(CUSTOM(FIELD_SYMBOL, INSTRUCTION_SZ, function)) })

const struct slot seccomp_filter_type = { "filter", PROGRAM(decode_for_seccomp) };
const struct slot socket_filter_type = { "filter", PROGRAM(decode_for_socket) };
