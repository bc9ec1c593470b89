/* What the user side tells probe.bpf.c to read at each site, and the records that come back. */
#pragma once

#include "bpf/records.h"

#define PROBE_FIELDS_MAX 16
#define PROBE_LOADS_MAX 6
#define PROBE_TEXT_STEP 64 /* each text's room in a record is a multiple of it */
#define PROBE_OWNER_SLOTS 1024

enum {
	FETCH_READABLE = 1,
	FETCH_SIGNED = 2,
	FETCH_THREAD_LOCAL = 4,
};

/*
 * A number starts as base + index * scale + offsets[0]. Each load reads there and adds the next offset; the
 * last reads `size` bytes. Shifting left and then right leaves the bits that are wanted.
 */
struct probe_number {
	__s64 offsets[PROBE_LOADS_MAX + 1];
	__u8 base, index; /* 1 + the register's word in pt_regs, or 0 for none */
	__u8 scale, loads, size, left, right, flags;
};

enum probe_form {
	FORM_NUMBER,
	FORM_STRING, /* up to a NUL */
	FORM_SIZED,  /* as long as `length` says */
};

struct probe_fetch {
	struct probe_number value, length;
	__u32 form;
	__u32 limit; /* of a text's bytes */
};

/* These are also the kinds of records. */
enum {
	SITE_HIT,     /* of a USDT probe */
	SITE_INSTANT, /* the entry of a function whose exits are not known */
	SITE_ENTRY,
	SITE_RETURN,
	SITE_LEAVE, /* a jump to code whose exits are not probed */
	SITE_AGAIN, /* a jump back to the entry, which is no new call */
	/* Only of records. */
	PROBE_THREAD_GONE,
	PROBE_PROCESS_GONE,
};

struct probe_site {
	__u32 role;
	__u32 first, count;	      /* of its fetches, at a hit or an entry */
	__u32 exit_first, exit_count; /* at a return */
	__u32 taken;		      /* a jump's condition, as struct code_exit has it */
	__u32 in_go;
	/* An indirect jump leaves if its target is not in [ip - behind, ip + ahead). */
	__u32 indirect, behind, ahead;
	struct probe_number target;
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
