/* Where a source's kernel side has the value of a term. */
#pragma once

#include "bpf/query/records.h"
#include "model/query/term.h"

/* A zeroed one is out of the kernel side's reach. */
struct query_place {
	enum operand_kind kind;
	u8 flags;	/* OPERAND_* */
	u16 offset;	/* from the subject's base */
	u16 size;	/* of the number, or of the characters */
	u16 limit;	/* of a string behind an address: a longer one would be cut. 0 for none */
	u32 bit;	/* in the subject's `absent` and `unknown`, or 0 */
	bool is_opaque; /* `size` bytes that can be a key, but only `decode` can read */
};

struct query_source {
	struct query_place (*place)(void *context, const struct event_term *term);
	/* For opaque places; may be NULL if there is none. The result need last only until the next call. */
	struct value (*decode)(void *owner, const struct event_type *type, const struct event_term *term,
			       const void *bytes);
	void *owner;
};

#define QUERY_PLACE_OF(place_kind, type, member) \
	.kind = (place_kind), .offset = offsetof(type, member), .size = sizeof(((type *)0)->member)

/* For a subject that starts with a struct record_head: the place of pid, tid, comm or cpu. */
static inline struct query_place query_place_in_head(const struct event_term *term)
{
	static const struct query_place places[TERM_ANY_PATH + 1] = {
		[TERM_PID] = { QUERY_PLACE_OF(OPERAND_NUMBER, struct record_head, pid),
			       .flags = OPERAND_SIGNED | OPERAND_ID },
		[TERM_TID] = { QUERY_PLACE_OF(OPERAND_NUMBER, struct record_head, tid),
			       .flags = OPERAND_SIGNED | OPERAND_ID },
		[TERM_COMM] = { QUERY_PLACE_OF(OPERAND_CHARS, struct record_head, comm) },
		[TERM_CPU] = { QUERY_PLACE_OF(OPERAND_NUMBER, struct record_head, cpu) },
	};

	return places[term->root];
}
