#include "unwind/instructions.h"

#include <asm/perf_regs.h>

#define COMPAT_CODE_SEGMENT 0x23
#define KERNEL_CS_AT 17
#define CONTEXT_REGISTERS_AT 40 /* in a ucontext_t */
#define STARTS_WITH(code, bytes) (!memcmp(code, bytes, sizeof(bytes) - 1))
#define STARTUP_CODE_SZ 240
#define INIT_CODE_SZ 80
#define PERF_UNUSED_BITS 0xff000000
#define SYSCALL "\x0f\x05"

/* In DWARF's order for x86-64: where perf, struct pt_regs and a ucontext_t keep each register. */
static const struct {
	u8 in_perf, in_kernel, in_context;
	s8 compat; /* DWARF's number for i386 */
} places[ARCH_DWARF_REGISTERS] = {
	{ PERF_REG_X86_AX, 10, 13, 0 }, { PERF_REG_X86_DX, 12, 12, 2 }, { PERF_REG_X86_CX, 11, 14, 1 },
	{ PERF_REG_X86_BX, 5, 11, 3 },	{ PERF_REG_X86_SI, 13, 9, 6 },	{ PERF_REG_X86_DI, 14, 8, 7 },
	{ PERF_REG_X86_BP, 4, 10, 5 },	{ PERF_REG_X86_SP, 19, 15, 4 }, { PERF_REG_X86_R8, 9, 0, -1 },
	{ PERF_REG_X86_R9, 8, 1, -1 },	{ PERF_REG_X86_R10, 7, 2, -1 }, { PERF_REG_X86_R11, 6, 3, -1 },
	{ PERF_REG_X86_R12, 3, 4, -1 }, { PERF_REG_X86_R13, 2, 5, -1 }, { PERF_REG_X86_R14, 1, 6, -1 },
	{ PERF_REG_X86_R15, 0, 7, -1 }, { PERF_REG_X86_IP, 16, 16, 8 },
};

static void clear(struct registers *registers, bool compat)
{
	*registers = compat ? (struct registers){ .word_sz = 4, .sp = 4, .fp = 5, .pc = 8 }
			    : (struct registers){ .word_sz = 8, .sp = 7, .fp = 6, .pc = 16 };
}

static void set(struct registers *registers, unsigned place, u64 value)
{
	if (registers->word_sz == 8)
		registers_set(registers, place, value);
	else if (places[place].compat >= 0)
		registers_set(registers, (unsigned)places[place].compat, value);
}

void registers_from_perf(struct registers *registers, u64 mask, struct cursor values, bool compat)
{
	clear(registers, compat);
	for (unsigned i = 0; i < ARCH_DWARF_REGISTERS; i++) {
		u64 bit = (u64)1 << places[i].in_perf;
		struct cursor rest = values;

		cursor_take(&rest, (u64)__builtin_popcountll(mask & (bit - 1)) * sizeof(u64));
		u64 value = cursor_u64(&rest);

		if ((mask & bit) && !cursor_overran(&rest))
			set(registers, i, value);
	}
}

bool registers_suit_perf(u64 mask)
{
	return !(mask & PERF_UNUSED_BITS);
}

void registers_from_kernel(struct registers *registers, const void *words)
{
	u64 values[ARCH_REGS_WORDS];

	memcpy(values, words, sizeof(values));
	clear(registers, (u16)values[KERNEL_CS_AT] == COMPAT_CODE_SEGMENT);
	for (unsigned i = 0; i < ARCH_DWARF_REGISTERS; i++)
		set(registers, i, values[places[i].in_kernel]);
}

/* glibc ends the table of clone before its syscall, and has `test; jl; je` behind that. */
static bool follows_syscall(const u8 *code)
{
	return STARTS_WITH(code, SYSCALL) || STARTS_WITH(code - 2, SYSCALL) ||
	       STARTS_WITH(code - 5, SYSCALL "\x48\x85\xc0") || STARTS_WITH(code - 7, SYSCALL "\x48\x85\xc0");
}

/* How many words lie above the return address, or -1 if the code does not tell. */
static int words_pushed(const u8 *code)
{
	static const char endbr[] = "\xf3\x0f\x1e\xfa", jump_through_slot[] = "\xff\x25",
			  make_frame[] = "\x55\x48\x89\xe5";

	if (*code == 0xc3 || STARTS_WITH(code, endbr) || STARTS_WITH(code, jump_through_slot) ||
	    STARTS_WITH(code, make_frame) || follows_syscall(code))
		return 0;
	return STARTS_WITH(code - 1, make_frame) ? 1 : -1;
}

static bool return_through(struct frame_walk *walk, u64 slot)
{
	u64 address;

	if (!raw_stack_read(walk->raw, slot, &address) || !address_space_find(walk->space, address - 1))
		return false;
	registers_set(&walk->registers, walk->registers.pc, address);
	registers_set(&walk->registers, walk->registers.sp, slot + walk->registers.word_sz);
	walk->was_stopped = false;
	return true;
}

/* What the compiler links into every file. It is the first to run there, so it takes the page faults. */
static bool is_startup_code(const struct image *image, u64 address)
{
	return address - image->header.e_entry < STARTUP_CODE_SZ ||
	       image_is_in_section(image, ".init", address, INIT_CODE_SZ) ||
	       image_is_in_section(image, ".fini", address, INIT_CODE_SZ) ||
	       image_is_in_section(image, ".text", address, STARTUP_CODE_SZ);
}

enum walk_result machine_leave_code(struct frame_walk *walk, const struct code_place *place)
{
	if (!walk->was_stopped)
		return STEP_UNDECIDED;
	u64 sp = walk_sp(walk), word_sz = walk->registers.word_sz;
	int pushed = words_pushed(place->code);

	if (pushed >= 0)
		return return_through(walk, sp + (u64)pushed * word_sz) ? STEP_MADE : STEP_UNDECIDED;
	/* Its functions keep a frame pointer, or have at most one word on the stack. */
	if (walk_fp(walk) == sp || !is_startup_code(place->image, place->address))
		return STEP_UNDECIDED;
	return return_through(walk, sp) || return_through(walk, sp + word_sz) ? STEP_MADE : STEP_UNDECIDED;
}

bool machine_may_outrun_table(const struct registers *registers)
{
	return false;
}

bool machine_is_timer_entry(const char *function)
{
	return !strncmp(function, "asm_sysvec_", strlen("asm_sysvec_"));
}

/* A direct one, or opcode FF with 2 in the middle of its ModRM byte, which also tells its length. */
bool machine_follows_call(const u8 *code)
{
	for (int size = 2; size <= 7; size++) {
		u8 form = code[1 - size], mode = form >> 6, base = form & 7;
		int displacement = mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;

		if (code[-size] == 0xff && ((form >> 3) & 7) == 2 &&
		    size == 2 + (mode != 3 && base == 4) + displacement)
			return true;
	}
	return code[-5] == 0xe8;
}

bool machine_is_newborn(const u8 *code, const struct registers *registers)
{
	static const char clone[] = "\xb8\x38\0\0\0" SYSCALL, clone3[] = "\xb8\xb3\x01\0\0" SYSCALL;

	for (size_t back = sizeof(clone) - 1; back <= CODE_REACH; back++)
		if (STARTS_WITH(code - back, clone) || STARTS_WITH(code - back, clone3))
			return registers_have(registers, 0) && !registers->values[0];
	return false;
}

/*
 * Before, at or behind its syscall. The table of glibc's ends before the last, where the kernel has the pc.
 */
static bool is_at_sigreturn(const u8 *code)
{
	static const char sigreturn[] = "\x48\xc7\xc0\x0f\0\0\0" SYSCALL;

	return STARTS_WITH(code, sigreturn) || STARTS_WITH(code - 7, sigreturn) ||
	       STARTS_WITH(code - 9, sigreturn);
}

bool machine_leave_signal(const u8 *code, const struct raw_stack *raw, struct registers *registers)
{
	u64 saved = registers->values[registers->sp] + CONTEXT_REGISTERS_AT, value;

	if (registers->word_sz != 8 || !is_at_sigreturn(code))
		return false;
	registers->known = 0;
	for (unsigned i = 0; i < ARCH_DWARF_REGISTERS; i++)
		if (raw_stack_read(raw, saved + places[i].in_context * sizeof(u64), &value))
			registers_set(registers, i, value);
	return true;
}

/* The operations of an UNWIND_INFO. .NET adds the last. */
enum {
	UNDO_PUSH,
	UNDO_LARGE_ALLOCATION,
	UNDO_SMALL_ALLOCATION,
	UNDO_SET_FRAME,
	UNDO_SAVE,
	UNDO_FAR_SAVE,
	UNDO_VECTOR_SAVE = 8,
	UNDO_FAR_VECTOR_SAVE,
	UNDO_FAR_SET_FRAME = 11,
};

#define UNDO_BP 5 /* as instructions number it */

static u64 take_operand(struct cursor *info, u8 operation, u8 detail)
{
	if (operation == UNDO_SAVE || operation == UNDO_VECTOR_SAVE ||
	    (operation == UNDO_LARGE_ALLOCATION && !detail))
		return cursor_u16(info) * sizeof(u64);
	if (operation == UNDO_PUSH || operation == UNDO_SMALL_ALLOCATION || operation == UNDO_SET_FRAME)
		return 0;
	return cursor_u32(info);
}

bool machine_undo_prologue(struct cursor info, u64 offset, const struct raw_stack *raw, u64 *sp, u64 *fp)
{
	u64 frame_offset = cursor_u32(&info) >> 28;

	while (cursor_left(&info)) {
		u8 done_at = cursor_u8(&info), code = cursor_u8(&info), operation = code & 15,
		   detail = code >> 4;
		u64 operand = take_operand(&info, operation, detail);

		if (offset < done_at)
			continue;
		bool restores =
			operation == UNDO_PUSH || operation == UNDO_SAVE || operation == UNDO_FAR_SAVE;

		if (restores && detail == UNDO_BP && !raw_stack_read(raw, *sp + operand, fp))
			return false;
		if (operation == UNDO_PUSH)
			*sp += sizeof(u64);
		else if (operation == UNDO_SMALL_ALLOCATION)
			*sp += (detail + 1U) * sizeof(u64);
		else if (operation == UNDO_LARGE_ALLOCATION)
			*sp += operand;
		else if (operation == UNDO_SET_FRAME || operation == UNDO_FAR_SET_FRAME)
			*sp = *fp - 16 * (operation == UNDO_SET_FRAME ? frame_offset : operand);
	}
	return !cursor_overran(&info);
}
