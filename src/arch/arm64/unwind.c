#include "arch/arm64/encoding.h"
#include "unwind/instructions.h"

#define COMPAT_SP 13
/* A signal's frame has a siginfo_t, and then a ucontext_t with the registers in DWARF's order. */
#define SIGNAL_REGISTERS_AT (128 + 184)

#define NUMBER_REGISTER 8
#define NR_RT_SIGRETURN 139
#define NR_CLONE 220
#define NR_CLONE3 435
#define SVC 0xd4000001
#define MOV_NUMBER(number) (0xd2800008 | (number) << 5)
#define MOV_X1_SP 0x910003e1

/* 32-bit Arm has unwind tables of another kind, so of such a thread only the place is taken. */
static void fill(struct registers *registers, const u64 *values, u64 known, bool compat)
{
	*registers = (struct registers){
		.known = compat ? known & (u64)1 << ARCH_DWARF_PC : known,
		.word_sz = compat ? sizeof(u32) : sizeof(u64),
		.sp = ARCH_DWARF_SP,
		.fp = ARCH_DWARF_FP,
		.pc = ARCH_DWARF_PC,
	};
	memcpy(registers->values, values, sizeof(registers->values));
	if (compat)
		registers->values[ARCH_DWARF_SP] = (u32)values[COMPAT_SP];
}

/* perf and struct pt_regs number the registers as DWARF does. */
void registers_from_perf(struct registers *registers, u64 mask, struct cursor values, bool compat)
{
	u64 words[ARCH_DWARF_REGISTERS] = { 0 }, known = 0;

	for (unsigned i = 0; i < ARCH_DWARF_REGISTERS; i++) {
		if (!((mask >> i) & 1))
			continue;
		words[i] = cursor_u64(&values);
		known |= (u64)!cursor_overran(&values) << i;
	}
	fill(registers, words, known, compat);
}

bool registers_suit_perf(u64 mask)
{
	return (mask >> ARCH_LINK_REGISTER) & 1;
}

void registers_from_kernel(struct registers *registers, const void *words)
{
	u64 values[ARCH_REGS_WORDS];

	memcpy(values, words, sizeof(values));
	fill(registers, values, ARCH_PERF_REGS, values[WORD_PSTATE] & PSTATE_AARCH32);
}

bool machine_is_timer_entry(const char *function)
{
#define IS_NAMED(entry, origin) !strcmp(function, #entry) ||
	return FOR_EACH_INTERRUPT_ENTRY(IS_NAMED) false;
#undef IS_NAMED
}

bool machine_follows_call(const u8 *code)
{
	return is_call(instruction_at(code, -1));
}

/* A clone without a stack is a fork, whose child has its parent's callers. */
bool machine_may_outrun_table(const struct registers *registers)
{
	u64 number = registers->values[NUMBER_REGISTER];

	return registers_have(registers, NUMBER_REGISTER) && (number == NR_CLONE || number == NR_CLONE3) &&
	       !registers->values[0] && registers->values[1];
}

bool machine_is_newborn(const u8 *code, const struct registers *registers)
{
	if (!machine_may_outrun_table(registers))
		return false;
	/* A comparison and a branch follow the call. vfork gives its own stack. */
	for (s64 at = -1; at >= -2; at--)
		if (instruction_at(code, at) == SVC)
			return instruction_at(code, at - 1) ==
				       MOV_NUMBER(registers->values[NUMBER_REGISTER]) &&
			       instruction_at(code, at - 2) != MOV_X1_SP;
	return false;
}

/* Before, at or behind its syscall. */
static bool is_at_sigreturn(const u8 *code)
{
	for (s64 at = 0; at >= -2; at--)
		if (instruction_at(code, at) == MOV_NUMBER(NR_RT_SIGRETURN) &&
		    instruction_at(code, at + 1) == SVC)
			return true;
	return false;
}

/* Above the frame the kernel puts a record with the same frame pointer and link register. */
static bool agrees_with_record(const struct raw_stack *raw, const struct registers *registers, u64 record)
{
	u64 fp, link;

	return raw_stack_read(raw, record, &fp) && raw_stack_read(raw, record + sizeof(u64), &link) &&
	       fp == registers->values[ARCH_DWARF_FP] && link == registers->values[ARCH_LINK_REGISTER];
}

bool machine_leave_signal(const u8 *code, const struct raw_stack *raw, struct registers *registers)
{
	u64 saved = registers->values[ARCH_DWARF_SP] + SIGNAL_REGISTERS_AT, value;
	u64 record = registers->values[ARCH_DWARF_FP];

	if (!is_at_sigreturn(code))
		return false;
	registers->known = 0;
	for (unsigned i = 0; i < ARCH_DWARF_REGISTERS; i++)
		if (raw_stack_read(raw, saved + i * sizeof(u64), &value))
			registers_set(registers, i, value);
	if (registers->sp_certainty != SP_EXACT && !agrees_with_record(raw, registers, record))
		registers->known = 0;
	registers->sp_certainty = SP_EXACT;
	return true;
}

/* Windows has another format for arm64. ARCH_UNWINDS_DOTNET keeps it from being asked for. */
bool machine_undo_prologue(struct cursor info, u64 offset, const struct raw_stack *raw, u64 *sp, u64 *fp)
{
	return false;
}
