/* The field list of a probe's selector, as in (name=str(arg0,arg1),n=arg2). docs/probes.md has the forms. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "model/probe_selector.h"
#include "probe/records.h"

/* A return's record also holds the result. */
#define NAMED_FIELDS_MAX (PROBE_FIELDS_MAX - 1)
#define LEFT_FIELD "left"

/* arg0, retval, file->f_path.dentry or 16 */
struct term {
	const char *at; /* in the selector's text; NULL for one that is left out, or that no one typed */
	const char *root;
	const char *members; /* "->f_path.dentry", or "" */
	int arg;	     /* N of argN, or -1 */
	bool is_number;
	u64 number;
};

enum field_form {
	AS_IS,
	AS_STR,
	AS_BUF,
	AS_HEX,
	AS_INTEGER,
};

struct probe_field {
	const char *name;
	enum field_form form;
	u8 size; /* of AS_INTEGER */
	bool is_signed;
	struct term value, length;
};

struct probe_fields {
	struct probe_field items[NAMED_FIELDS_MAX];
	u32 count;
};

/* Its strings are put in `arena`. */
int probe_fields_parse(struct probe_fields *fields, const struct probe_selector *selector,
		       struct arena *arena, struct error *err);
/* Adds argN as it is, by `name` if there is one. */
void probe_fields_add_arg(struct probe_fields *fields, int arg, const char *name, struct arena *arena);
/* Fails with a message that points at `at` in the selector. */
int probe_refuse_at(const struct probe_selector *selector, const char *at, struct error *err,
		    const char *format, ...) PRINTF_LIKE(4);
