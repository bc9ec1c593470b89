/* What the user side tells probe.bpf.c to read at each site, and the records that come back. */
#pragma once

#include "bpf/records.h"

#define PROBE_FIELDS_MAX 16
#define PROBE_STEPS_MAX 64 /* of one number */
#define PROBE_STACK_MAX 4
#define PROBE_TEXT_STEP 64 /* each text's room in a record is a multiple of it */
#define PROBE_OWNER_SLOTS 1024

/* The steps of a small stack machine. */
enum probe_op {
	/* These push something, plus the operand. */
	STEP_CONSTANT,
	STEP_REGISTER,
	STEP_THREAD_POINTER,
	/* These replace the top. */
	STEP_LOAD, /* from the top plus the operand */
	STEP_BITS,
	/* These combine the top with the operand, if that is immediate, and else the top two. */
	STEP_ADD,
	STEP_SUBTRACT,
	STEP_MULTIPLY,
	STEP_DIVIDE, /* with signs */
	STEP_AND,
	STEP_OR,
	STEP_XOR,
	STEP_SHIFT_LEFT,
	STEP_SHIFT_RIGHT,
	STEP_SHIFT_SIGNED,
	STEP_EQUAL,
	STEP_LESS, /* with signs */
};

struct probe_step {
	__u64 operand;
	__u8 op;
	__u8 is_immediate;
	__u8 word;		     /* of a register, in pt_regs */
	__u8 size;		     /* of a load */
	__u8 left, right, is_signed; /* shifting left and then right leaves the bits that are wanted */
};

/* A run of steps. With none the number cannot be read. */
struct probe_number {
	__u32 first, count;
};

static inline __u64 probe_keep_bits(const struct probe_step *step, __u64 number)
{
	number <<= step->left;
	return step->is_signed ? (__u64)((__s64)number >> step->right) : number >> step->right;
}

/* BPF has no signed division before Linux 6.6. `right` is not 0. */
static inline __u64 probe_divide(__u64 left, __u64 right)
{
	__u64 left_sign = (__u64)((__s64)left >> 63), right_sign = (__u64)((__s64)right >> 63);
	__u64 quotient = ((left ^ left_sign) - left_sign) / ((right ^ right_sign) - right_sign);

	return (quotient ^ left_sign ^ right_sign) - (left_sign ^ right_sign);
}

static inline __attribute__((always_inline)) __u64 probe_combine(__u32 op, __u64 left, __u64 right)
{
	switch (op) {
	case STEP_ADD:
		return left + right;
	case STEP_SUBTRACT:
		return left - right;
	case STEP_MULTIPLY:
		return left * right;
	case STEP_DIVIDE:
		return probe_divide(left, right);
	case STEP_AND:
		return left & right;
	case STEP_OR:
		return left | right;
	case STEP_XOR:
		return left ^ right;
	case STEP_SHIFT_LEFT:
		return right < 64 ? left << right : 0;
	case STEP_SHIFT_RIGHT:
		return right < 64 ? left >> right : 0;
	case STEP_SHIFT_SIGNED:
		return (__u64)((__s64)left >> (right < 64 ? right : 63));
	case STEP_EQUAL:
		return left == right;
	default:
		return (__s64)left < (__s64)right;
	}
}

enum probe_form {
	FORM_NUMBER,
	FORM_STRING, /* up to a NUL */
	FORM_SIZED,  /* as long as `length` says */
};

struct probe_fetch {
	struct probe_number value, length;
	__u32 form;
	__u32 limit; /* of a text's bytes */
	__u32 length_is_signed;
};

/* These are also the kinds of records. */
enum {
	SITE_HIT,     /* of a USDT probe */
	SITE_INSTANT, /* a line, an inlined call, or the entry of a function whose exits are not known */
	SITE_ENTRY,   /* also the START of START..END */
	SITE_RETURN,  /* also its END */
	SITE_LEAVE,   /* a jump to code whose exits are not probed */
	SITE_AGAIN,   /* a jump back to the entry, which is no new call */
	/* Only of records. */
	PROBE_THREAD_GONE,
	PROBE_PROCESS_GONE,
	/* By a breakpoint that the kernel did not know: `sp` is its address, and `caller` the code there. */
	PROBE_TRAPPED,
};

struct probe_site {
	__u32 role;
	__u32 first, count;	      /* of its fetches, at a hit or an entry */
	__u32 exit_first, exit_count; /* at a return */
	__u32 taken;		      /* a jump's condition, as struct code_exit has it */
	__u32 in_go, is_usdt;
	__u32 starts_function; /* in the kernel */
	/* A jump that has such a number leaves only if that, without a sign, is `leaves_from` or more. */
	struct probe_number tested;
	__u32 leaves_from;
	__u32 popped_sz;	      /* as struct code_exit has it */
	struct probe_number entry_sp; /* of an entry that is probed behind the prologue */
	__u32 query;		      /* a handle of bpf/query/records.h, the same at each site of a probe */
	__u32 query_slots;	      /* a bit for each of its fetches that the query reads */
};

enum {
	GOT_UNREADABLE = 1,
	GOT_CUT = 2,
	GOT_NULL = 4,
};

struct probe_value {
	__u64 number; /* of a text, its address */
	__u32 size;   /* of a text; a string's goes on past its NUL */
	__u32 flags;
};

/* In a record's flags. */
enum {
	PROBE_FROM_TRAMPOLINE = 1, /* of an fexit program, whose `sp` is a little below the call's */
};

/* The values follow, and then the texts. */
struct probe_record {
	struct record_head head;
	__u32 site;
	__u32 drops; /* how many of this owner's records have found no room */
	/* Together these tell one call from another. */
	__u64 owner; /* the task, or the goroutine */
	__u64 sp;
	__u64 caller;
	__u64 stack_id; /* or 0 */
};

static inline __u32 probe_owner_slot(__u64 owner)
{
	return ((owner * 0x9e3779b97f4a7c15) >> 32) % PROBE_OWNER_SLOTS;
}
