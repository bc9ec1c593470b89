/*
 * A filter and a count, compiled for the kernel side. The user side makes a plan for each type of event, and
 * query.bpf.h follows it over the bytes at which a source points it.
 *
 * The kernel side drops or counts an event only where it is sure. Any other it sends as usual, and the user
 * side judges and counts all that is sent. So whatever the kernel side cannot do costs time, and nothing
 * else.
 */
#pragma once

#include "bpf/records.h"

#define QUERY_TESTS_MAX 30
#define QUERY_KEY_WORDS 8
#define QUERY_TEXT_SZ 256 /* with a NUL */
#define QUERY_PATTERN_STEPS_MAX 62
#define QUERY_ROWS_MAX 16384

/* A set of places to go on to has a bit for each test, and these. */
#define QUERY_MATCH (1U << 30)
#define QUERY_NO_MATCH (1U << 31)
#define QUERY_EITHER (QUERY_MATCH | QUERY_NO_MATCH)

/* A handle names a type of event and its plan. With the handle 0, every event is sent. */
#define QUERY_HANDLE(type, plan) ((type) << 16 | (plan))
#define QUERY_TYPE_OF(handle) ((handle) >> 16)
#define QUERY_PLAN_OF(handle) ((handle)&0xffff)
#define QUERY_TYPES_MAX 0xffff

enum operand_kind {
	OPERAND_UNKNOWN, /* only the user side can tell */
	OPERAND_ABSENT,
	OPERAND_NUMBER,
	OPERAND_DUR,
	/* The rest are texts. */
	OPERAND_CHARS,	     /* in place, up to a NUL */
	OPERAND_SLICE,	     /* an address and a length, in place */
	OPERAND_USER_STRING, /* the number is its address */
	OPERAND_STRING,	     /* likewise, in either half of the address space */
	OPERAND_PATH,	     /* the number is a descriptor */
};

enum {
	OPERAND_SIGNED = 1,
	OPERAND_ID = 2,	      /* OUTSIDE_ID means absent */
	OPERAND_NOT_ZERO = 4, /* 0 does */
	OPERAND_CWD = 8,      /* AT_FDCWD has its meaning */
};

/* Its number is the word at `offset`, shifted left and then right. */
struct query_operand {
	__u32 bit; /* in the subject's `absent` and `unknown` */
	__u16 offset;
	__u16 limit; /* a text of this many bytes or more is unknown */
	__u8 kind, flags, left, right;
};

/* A number holds if (number & mask) - low <= span, and a text if the pattern matches it. */
struct query_test {
	__u64 mask, low, span;
	struct query_operand operand;
	__u32 pattern;
	__u32 if_true, if_false, if_absent, padding;
};

/* A shift-and automaton: bit N of its state is set while N steps have matched. */
struct query_pattern {
	__u64 takes[256]; /* by byte: the states that it leads into */
	__u64 stars;	  /* the states that any byte keeps */
	__u64 last;
	__u64 is_prefix; /* the pattern was too long, so only a mismatch is sure */
};

struct query_plan {
	__u32 start;
	__u8 test_count, word_count;
	__u8 counts; /* the keys, the sum and the bucket are all in reach */
	__u8 padding;
	struct query_operand words[QUERY_KEY_WORDS], sum, hist;
	struct query_test tests[QUERY_TESTS_MAX];
};

#define KEY_LACKS_BUCKET (1 << QUERY_KEY_WORDS)

/* The map's keys end after the last word that any plan uses. A text's word is its key in `query_texts`. */
struct query_key {
	__u16 type, epoch;
	__s16 bucket;
	__u16 absent; /* a bit for each word */
	__u64 words[QUERY_KEY_WORDS];
};

/* One event. It may be judged twice, as a syscall is: what was known the first time is remembered. */
struct query_subject {
	__u64 base; /* the address from which the operands' offsets count */
	__u64 dur, summand;
	__u32 handle;
	__u32 absent, unknown;	    /* the operands' bits */
	__u32 judged, held, lacked; /* a bit for each test */
	__u32 taken, has_text;	    /* a bit for each word of the key */
	struct query_key key;
};

struct query_total {
	__u64 count;
	__s64 sum;
};

struct query_text {
	__u32 is_claimed; /* of working space */
	__u16 size, epoch;
	char bytes[QUERY_TEXT_SZ + sizeof(__u64)];
};

/* In the read-only data of the programs. What is false costs nothing to verify or to run. */
struct query_config {
	__u8 is_on, has_tests, has_texts, has_paths, counts;
};

struct query_control {
	__u32 is_counting;
	/*
	 * Keys of the latest epoch take all new counts, so the user side can delete the others without a
	 * race.
	 */
	__u32 epoch;
	__u32 lacked_room; /* for a text. The kernel side writes only this */
};
