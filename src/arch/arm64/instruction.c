/*
 * What a uprobe may be put on follows arch/arm64/kernel/probes/decode-insn.c, at the strictest of all
 * versions: in a file that is mapped later, the kernel refuses in silence. It also accepts some that it must
 * not. It would step bc.cond or the load of a vector literal at another address, and older versions
 * oops on the load of any other literal.
 */
#include "arch/arm64/instruction.h"

#include <stdlib.h>

#include "probe/flow.h"

#define REGISTER_COUNT 32
#define PAGE_BITS 12
#define PACM 0xd50324ff
/* How far to look from an exclusive load for its store, and from an adr for a load by it. */
#define SEQUENCE_STEPS_MAX 128
#define USE_STEPS_MAX 16

/* The first row that fits counts. */
static const struct encoding {
	u32 mask, value;
	enum instruction_kind kind;
	enum probing probing;
} encodings[] = {
	{ 0xffff0000, 0x00000000, A64_TRAP, PROBING_FAILS },	 /* udf */
	{ 0xffffffff, 0xbea71700, A64_TRAP, PROBING_FAILS },	 /* Go's UNDEF */
	{ 0x9e000000, 0x00000000, A64_DOUBTFUL, PROBING_FAILS }, /* reserved */
	{ 0x1a000000, 0x02000000, A64_DOUBTFUL, PROBING_FAILS }, /* unallocated */

	{ 0xfc000000, 0x14000000, A64_JUMP, PROBING_EMULATES },
	{ 0xfc000000, 0x94000000, A64_CALL, PROBING_EMULATES },
	{ 0xff000010, 0x54000000, A64_JUMP_ON_FLAGS, PROBING_EMULATES },
	{ 0xff000010, 0x54000010, A64_JUMP_ON_FLAGS, PROBING_FAILS }, /* bc.cond */
	{ 0x7e000000, 0x34000000, A64_JUMP_ON_ZERO, PROBING_EMULATES },
	{ 0x7e000000, 0x36000000, A64_JUMP_ON_BIT, PROBING_EMULATES },
	{ 0x7e000000, 0x74000000, A64_JUMP_ON_COMPARISON, PROBING_FAILS },
	{ 0xfffffc1f, 0xd61f0000, A64_INDIRECT_JUMP, PROBING_EMULATES },
	{ 0xfffffc1f, 0xd63f0000, A64_CALL, PROBING_EMULATES },
	{ 0xfffffc1f, 0xd65f0000, A64_RETURN, PROBING_EMULATES },
	{ 0xfefff800, 0xd61f0800, A64_INDIRECT_JUMP, PROBING_FAILS }, /* braa */
	{ 0xfefff800, 0xd63f0800, A64_CALL, PROBING_FAILS },	      /* blraa */
	{ 0xfffffbe0, 0xd65f0be0, A64_RETURN, PROBING_FAILS },	      /* retaa */
	{ 0xffc0001f, 0x5500001f, A64_RETURN, PROBING_FAILS },	      /* retaasppc */
	{ 0xffe0001c, 0xd4000000, A64_OTHER, PROBING_FAILS },	      /* svc */
	{ 0xff000000, 0xd4000000, A64_TRAP, PROBING_FAILS },	      /* brk */

	{ 0xffffffff, 0xd503201f, A64_NOP, PROBING_STEPS },
	{ 0xffffff3f, 0xd503241f, A64_INERT, PROBING_STEPS }, /* bti */
	{ 0xffffff9f, 0xd503231f, A64_INERT, PROBING_STEPS }, /* paciasp */
	{ 0xfffff01f, 0xd503201f, A64_INERT, PROBING_FAILS }, /* other hints: autiasp, yield */
	{ 0xfffff0ff, 0xd503305f, A64_CLEAR_EXCLUSIVE, PROBING_STEPS },
	{ 0xfffff01f, 0xd503301f, A64_OTHER, PROBING_STEPS },	 /* barriers */
	{ 0xffffffe0, 0xd53b4220, A64_OTHER, PROBING_FAILS },	 /* mrs of daif */
	{ 0xfff00000, 0xd5300000, A64_OTHER, PROBING_STEPS },	 /* mrs */
	{ 0xfff80000, 0xd5080000, A64_OTHER, PROBING_STEPS },	 /* dc */
	{ 0xfff00000, 0xd5100000, A64_INERT, PROBING_FAILS },	 /* msr */
	{ 0xff000000, 0xd5000000, A64_OTHER, PROBING_FAILS },	 /* other system instructions */
	{ 0x1c000000, 0x14000000, A64_DOUBTFUL, PROBING_FAILS }, /* other branches */

	{ 0x3b000000, 0x18000000, A64_LOAD_LITERAL, PROBING_FAILS },
	/* casp, which the kernel takes for exclusive */
	{ 0xbfa00000, 0x08200000, A64_ACCESS, PROBING_FAILS },
	{ 0x3fc00000, 0x08400000, A64_LOAD_EXCLUSIVE, PROBING_FAILS },
	{ 0x3fc00000, 0x08000000, A64_STORE_EXCLUSIVE, PROBING_FAILS },
	{ 0x3b200c00, 0x19000400, A64_ACCESS, PROBING_FAILS }, /* cpy and set, which come in threes */
	{ 0x0a000000, 0x08000000, A64_ACCESS, PROBING_STEPS },

	{ 0x9f000000, 0x90000000, A64_PAGE, PROBING_EMULATES },
	{ 0x9f000000, 0x10000000, A64_ADDRESS, PROBING_EMULATES },
	{ 0xffc00000, 0x91000000, A64_ADD, PROBING_STEPS },
	{ 0x3f80001f, 0x3100001f, A64_INERT, PROBING_STEPS }, /* cmp and cmn with a number */
	{ 0x3f00001f, 0x2b00001f, A64_INERT, PROBING_STEPS }, /* and with a register */
	{ 0x7f80001f, 0x7200001f, A64_INERT, PROBING_STEPS }, /* tst with a number */
	{ 0x7f00001f, 0x6a00001f, A64_INERT, PROBING_STEPS }, /* and with a register */
	{ 0xffffdbff, 0xdac183fe, A64_INERT, PROBING_FAILS }, /* paciasppc, which signs its own address */
	{ 0xffc0001f, 0xf380001f, A64_INERT, PROBING_FAILS }, /* autiasppc */
	{ 0x00000000, 0x00000000, A64_OTHER, PROBING_STEPS },
};

/* Of adr in bytes, and of adrp in pages. */
static u64 distance_of(const struct instruction *instruction)
{
	return 4 * signed_field_of(instruction->word, 5, 19) + field_of(instruction->word, 29, 2);
}

static u64 words_away(const struct instruction *instruction, unsigned first, unsigned count)
{
	return instruction->address + INSTRUCTION_SZ * signed_field_of(instruction->word, first, count);
}

static u64 destination_of(const struct instruction *instruction)
{
	switch (instruction->kind) {
	case A64_JUMP:
		return words_away(instruction, 0, 26);
	case A64_JUMP_ON_FLAGS:
	case A64_JUMP_ON_ZERO:
	case A64_LOAD_LITERAL:
		return words_away(instruction, 5, 19);
	case A64_JUMP_ON_BIT:
		return words_away(instruction, 5, 14);
	case A64_JUMP_ON_COMPARISON:
		return words_away(instruction, 5, 9);
	case A64_ADDRESS:
		return instruction->address + distance_of(instruction);
	case A64_PAGE:
		return ((instruction->address >> PAGE_BITS) + distance_of(instruction)) << PAGE_BITS;
	default:
		return 0;
	}
}

struct instruction instruction_decode(u32 word, u64 address)
{
	const struct encoding *encoding = encodings;

	while ((word & encoding->mask) != encoding->value)
		encoding++;
	struct instruction instruction = {
		.address = address, .word = word, .kind = encoding->kind, .probing = encoding->probing
	};

	instruction.target = destination_of(&instruction);
	return instruction;
}

s64 instruction_popped_sz(const struct instruction *instruction)
{
	u32 word = instruction->word;

	if (base_of(instruction->word) != ENCODED_SP)
		return 0;
	/* add and sub */
	if ((word & 0xbf800000) == 0x91000000 && target_of(instruction->word) == ENCODED_SP) {
		s64 size = (s64)field_of(instruction->word, 10, 12)
			   << (12 * field_of(instruction->word, 22, 1));

		return field_of(instruction->word, 30, 1) ? -size : size;
	}
	/* ldp and stp that write their address back, of x or d registers */
	if ((word & 0xfe800000) == 0xa8800000 || (word & 0xfe800000) == 0x6c800000)
		return 8 * (s64)signed_field_of(instruction->word, 15, 7);
	/* ldr and str likewise, of any */
	return (word & 0x3b200400) == 0x38000400 ? (s64)signed_field_of(instruction->word, 12, 9) : 0;
}

struct instruction *instructions_at(const instruction_list *list, u64 address)
{
	u64 distance = list->count ? address - list->items->address : 0;

	if (distance % INSTRUCTION_SZ || distance / INSTRUCTION_SZ >= list->count)
		return NULL;
	return &list->items[distance / INSTRUCTION_SZ];
}

static struct instruction *next_of(const instruction_list *list, const struct instruction *instruction)
{
	return instructions_at(list, instruction->address + INSTRUCTION_SZ);
}

static void mark_data(struct instruction *word, enum instruction_kind kind)
{
	word->kind = kind;
	word->probing = PROBING_FAILS;
	word->target = 0;
}

/* 0 for a prefetch. */
static u64 literal_sz(const struct instruction *load)
{
	static const u8 general[] = { 4, 8, 4, 0 }, vector[] = { 4, 8, 16, 0 };

	return (field_of(load->word, 26, 1) ? vector : general)[field_of(load->word, 30, 2)];
}

/* Literals mostly follow their loads, so they are known before they could pass for instructions. */
static void mark_targets(const instruction_list *list)
{
	for (const struct instruction *at = list->items; at < list->items + list->count; at++) {
		u64 start = at->target, size = at->kind == A64_LOAD_LITERAL ? literal_sz(at) : 0;
		struct instruction *target = instructions_at(list, start);

		if (target && instruction_is_direct_jump(at))
			target->is_target = true;
		for (u64 offset = 0; offset < size; offset += INSTRUCTION_SZ)
			if ((target = instructions_at(list, start + offset)))
				mark_data(target, A64_LITERAL);
	}
}

static bool is_led_to(const instruction_list *list, const struct instruction *at)
{
	while (at > list->items && !at->is_target && at[-1].kind == A64_NOP)
		at--;
	return at == list->items || at->is_target || instruction_falls_through(at - 1);
}

static bool is_loaded_by(const instruction_list *list, const struct instruction *adr)
{
	const struct instruction *at = next_of(list, adr);

	for (int i = 0; at && instruction_falls_through(at) && i < USE_STEPS_MAX; i++, at = next_of(list, at))
		if (at->kind == A64_ACCESS && base_of(at->word) == target_of(adr->word))
			return true;
	return false;
}

/*
 * Almost any word passes for an instruction. So one that no instruction leads to is in doubt if its address
 * is taken, unless that may be for an indirect jump; and so is all behind it, up to the next jump's target.
 */
static void mark_doubts(const instruction_list *list)
{
	struct instruction *end = list->items + list->count;
	bool jumps_indirectly = false;

	for (const struct instruction *at = list->items; at < end; at++)
		jumps_indirectly |= at->kind == A64_INDIRECT_JUMP;
	for (const struct instruction *at = list->items; at < end; at++) {
		struct instruction *named =
			at->kind == A64_ADDRESS ? instructions_at(list, at->target & ~3ULL) : NULL;

		if (named && named->kind != A64_LITERAL && !is_led_to(list, named) &&
		    (!jumps_indirectly || is_loaded_by(list, at)))
			mark_data(named, A64_DOUBTFUL);
	}
	for (struct instruction *at = list->items; at + 1 < end; at++)
		if (at->kind == A64_DOUBTFUL && !at[1].is_target)
			mark_data(at + 1, A64_DOUBTFUL);
}

/*
 * A trap between an exclusive load and its store makes the store fail, and the program then tries for ever.
 * The kernel checks that only for kprobes. Returns whether `at` leads to such a store.
 */
static bool mark_sequence(const instruction_list *list, struct instruction *at, unsigned steps_left)
{
	if (!at || !steps_left || at->kind == A64_LOAD_EXCLUSIVE || at->kind == A64_CLEAR_EXCLUSIVE)
		return false;
	bool jumps = instruction_is_direct_jump(at), falls = instruction_falls_through(at);

	if (at->kind == A64_STORE_EXCLUSIVE)
		return true;
	steps_left = jumps && falls ? steps_left / 2 : steps_left - 1;
	bool leads = jumps && mark_sequence(list, instructions_at(list, at->target), steps_left);

	leads |= falls && mark_sequence(list, next_of(list, at), steps_left);
	if (leads)
		at->probing = PROBING_FAILS;
	return leads;
}

instruction_list instructions_decode(struct cursor code, u64 address)
{
	instruction_list list = { 0 };

	for (; address % INSTRUCTION_SZ == 0 && cursor_left(&code) >= INSTRUCTION_SZ;
	     address += INSTRUCTION_SZ)
		array_push(&list, instruction_decode(cursor_u32(&code), address));
	if (!list.count)
		return list;
	mark_targets(&list);
	mark_doubts(&list);
	for (size_t i = 1; i < list.count; i++) {
		if (list.items[i - 1].kind == A64_LOAD_EXCLUSIVE)
			mark_sequence(&list, &list.items[i], SEQUENCE_STEPS_MAX);
		/* That makes the next instruction sign its own address. */
		if (list.items[i - 1].word == PACM)
			list.items[i].probing = PROBING_FAILS;
	}
	return list;
}

/* `pages` has what the latest adrp put into each register. */
static u64 referenced_by(const struct instruction *instruction, u64 pages[REGISTER_COUNT])
{
	u64 page = pages[base_of(instruction->word)];

	if (instruction->kind == A64_PAGE)
		pages[target_of(instruction->word)] = instruction->target;
	if (instruction->kind == A64_ADD && page != UINT64_MAX)
		return page + field_of(instruction->word, 10, 12);
	return instruction->kind == A64_ADDRESS ? instruction->target : 0;
}

static bool may_write_memory(const struct instruction *instruction)
{
	return instruction->kind == A64_OTHER || instruction->kind == A64_ACCESS ||
	       instruction->kind == A64_STORE_EXCLUSIVE || instruction->kind == A64_CALL;
}

void flow_decode(struct flow *flow, struct cursor code, u64 address)
{
	instruction_list list = instructions_decode(code, address);
	u64 pages[REGISTER_COUNT];

	memset(pages, 0xff, sizeof(pages));
	for (size_t i = 0; i < list.count; i++) {
		const struct instruction *at = &list.items[i];

		array_push(&flow->steps, (struct flow_step){
						 .address = at->address,
						 .target = instruction_is_direct_jump(at) ? at->target : 0,
						 .referenced = referenced_by(at, pages),
						 .size = INSTRUCTION_SZ,
						 .falls_through = instruction_falls_through(at),
						 .jumps_indirectly = at->kind == A64_INDIRECT_JUMP,
						 .is_padding = at->kind == A64_NOP,
						 .can_be_probed = at->probing != PROBING_FAILS,
						 .may_write_memory = may_write_memory(at),
					 });
	}
	free(list.items);
}
