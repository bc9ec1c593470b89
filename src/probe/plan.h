/* The probes that were chosen, as the tables that probe.bpf.c works from and as event types. */
#pragma once

#include "base/intern.h"
#include "model/event.h"
#include "probe/fields.h"
#include "probe/formula.h"

#define PLAN_FUNCTIONS_MAX 10000

/* What a term stands for at one probe. */
struct probe_datum {
	const struct formula *value;
	const struct formula *length; /* of FIELD_STRING, whose value is its address */
	enum field_type type;	      /* FIELD_NONE if this probe has no such argument */
	u8 bits;
	bool is_signed, at_exit, is_optimized_out;
	u32 array_sz;		   /* of an array of characters, whose address the value is; else 0 */
	const struct names *names; /* of FIELD_NAMES */
	const char *target;	   /* the name of the structure that it points to, or NULL */
};

/*
 * `form` is what the term is wanted for. What the datum points to must last until the probe has been added.
 */
typedef int resolve_fn(void *context, const struct term *term, enum field_form form,
		       struct probe_datum *datum, struct error *err);

/* How a field comes out of a record. */
struct probe_column {
	u8 slot;
	bool absent, at_exit, is_optimized_out;
	u8 float_sz;
	enum probe_form form;
	u32 limit;
	bool fills_limit; /* a string that may end there without a NUL */
};

/* Why a span has no result. */
enum left {
	LEFT_BY_RETURN,
	LEFT_NO_RETURN,
	LEFT_TAIL_CALL,
	LEFT_LOST,
	LEFT_NO_END,
};

/* START..END: what the probes of its two ends have in common. */
struct probe_pair {
	ARRAY(const struct event_type *) starts, ends; /* the types that each would have alone */
	const struct event_type **spans;	       /* for each start, one for each end */
	const struct event_type **unended;	       /* for each start */
};

struct probe {
	const struct event_type *type; /* a span's last field is LEFT_FIELD */
	struct probe_column *columns, result;
	u32 column_count;
	struct probe_site site; /* what its sites have in common */
	/* Of a function in a file: where it starts, and then each piece of code that it jumps on to. */
	const u64 *parts;
	u32 part_count;
	int fd; /* of the file; -1 in the kernel */
	/* Of an end of START..END, which makes no event of its own; else NULL. */
	struct probe_pair *pair;
	bool is_end;
	u32 type_index; /* among the pair's starts or ends */
	bool is_line;
};

/* Where a site is. */
struct probe_point {
	const struct probe *probe;
	u64 offset; /* in the file; in the kernel an address */
	u64 semaphore_offset;
	bool shared; /* in another function, which this one jumps to */
};

struct probe_request {
	const struct probe_selector *selector;
	const char *name; /* without its group */
	enum event_shape shape;
	const struct probe_fields *fields;
	resolve_fn *resolve;
	void *context;
	int fd;
	struct probe_pair *pair; /* as in struct probe */
	bool is_end;
};

/* Starts out zeroed, but for `string_sz`. */
struct probe_plan {
	u32 string_sz;
	struct arena arena;
	struct intern signatures;
	ARRAY(struct event_type *) types; /* by signature */
	ARRAY(struct probe_pair *) pairs;
	step_list steps;
	ARRAY(struct probe_fetch) fetches;
	ARRAY(struct probe_site) sites;
	ARRAY(struct probe_point) points; /* by site */
	size_t function_count;
	size_t record_sz; /* the largest */
	bool has_spans;
};

struct probe *plan_add_probe(struct probe_plan *plan, const struct probe_request *request, struct error *err);
/* The site is valid until the next is added. */
struct probe_site *plan_add_site(struct probe_plan *plan, u32 role, struct probe_point point);
struct probe_pair *plan_add_pair(struct probe_plan *plan);
/* Call it once both ends have their probes. */
int plan_join_pair(struct probe_plan *plan, struct probe_pair *pair, const struct probe_selector *selector,
		   struct error *err);
void plan_free(struct probe_plan *plan);
