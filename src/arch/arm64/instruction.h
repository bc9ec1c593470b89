/* As much of A64 as probes need: where control goes, and what is safe to probe. */
#pragma once

#include "arch/arm64/encoding.h"
#include "base/buffer.h"

/* One number means either register, by its place in an instruction. */
#define ENCODED_SP 31
#define ENCODED_ZERO 31

enum instruction_kind {
	A64_OTHER,
	A64_NOP,
	/* It changes no argument and no memory: a comparison, a hint, or signing the return address. */
	A64_INERT,
	A64_PAGE,    /* adrp */
	A64_ADDRESS, /* adr */
	A64_ADD,     /* of a 64-bit register and a plain number */
	A64_ACCESS,  /* of memory, by a base register */
	A64_LOAD_LITERAL,
	A64_LOAD_EXCLUSIVE,
	A64_STORE_EXCLUSIVE,
	A64_CLEAR_EXCLUSIVE,
	A64_CALL,
	/* Direct jumps. */
	A64_JUMP_ON_FLAGS,
	A64_JUMP_ON_ZERO,
	A64_JUMP_ON_BIT,
	A64_JUMP_ON_COMPARISON,
	/* From here on, none falls through. */
	A64_JUMP,
	A64_INDIRECT_JUMP,
	A64_RETURN,
	A64_TRAP,
	A64_LITERAL,  /* data that an instruction loads */
	A64_DOUBTFUL, /* it may be data */
};

/* What the kernel does for a uprobe. Stepping takes a second trap: in a virtual machine, a slow one. */
enum probing {
	PROBING_STEPS,
	PROBING_EMULATES,
	PROBING_FAILS, /* it refuses, or the program would go wrong */
};

struct instruction {
	u64 address;
	u64 target; /* of a direct jump, an adr, an adrp or a literal's load; else 0 */
	u32 word;
	enum instruction_kind kind : 8;
	enum probing probing : 8;
	bool is_target; /* of a direct jump in its list */
};

typedef ARRAY(struct instruction) instruction_list;

/* By itself. What lies around it may yet show that it is data, or must not be probed. */
struct instruction instruction_decode(u32 word, u64 address);
/* A run of code that is at `address`. Free the items. */
instruction_list instructions_decode(struct cursor code, u64 address);
/* The one that starts at `address`, or NULL. */
struct instruction *instructions_at(const instruction_list *list, u64 address);
/* How many bytes it takes off the stack, or if that is negative puts on it. 0 where that is no constant. */
s64 instruction_popped_sz(const struct instruction *instruction);

/* Of an access. False also for some loads that extend a sign. */
static inline bool instruction_is_load(const struct instruction *instruction)
{
	return field_of(instruction->word, 22, 1);
}

static inline bool instruction_is_direct_jump(const struct instruction *instruction)
{
	return instruction->kind >= A64_JUMP_ON_FLAGS && instruction->kind <= A64_JUMP;
}

static inline bool instruction_falls_through(const struct instruction *instruction)
{
	return instruction->kind < A64_JUMP;
}
