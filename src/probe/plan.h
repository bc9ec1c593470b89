/* The probes that were chosen, as the tables that probe.bpf.c works from and as event types. */
#pragma once

#include "base/intern.h"
#include "model/event.h"
#include "probe/fields.h"
#include "probe/operand.h"

#define PLAN_FUNCTIONS_MAX 10000

/* What a term stands for at one probe. */
struct probe_datum {
	struct probe_number number;
	enum field_type type; /* FIELD_NONE if this probe has no such argument */
	bool at_exit;
	u32 array_sz; /* of an array of characters, whose address the number is; else 0 */
};

typedef int resolve_fn(void *context, const struct term *term, struct probe_datum *datum, struct error *err);

/* How a field comes out of a record. */
struct probe_column {
	u8 slot;
	bool absent, at_exit;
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
};

/* Starts out zeroed, but for `string_sz`. */
struct probe_plan {
	u32 string_sz;
	struct arena arena;
	struct intern signatures;
	ARRAY(struct event_type *) types; /* by signature */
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
void plan_free(struct probe_plan *plan);

struct probe_datum datum_from_operand(const struct operand *operand);
/* Keeps the low `size` bytes of a number. */
void number_truncate(struct probe_number *number, u32 size, bool is_signed);
