/*
 * The field list of a probe's selector, as in (name=str(o->who->name),n=arg2). docs/probes.md has the forms.
 */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "model/probe_selector.h"
#include "probe/records.h"

/* A return's record also holds the result. */
#define NAMED_FIELDS_MAX (PROBE_FIELDS_MAX - 1)
#define LEFT_FIELD "left"
#define RESULT_NAME "retval"

enum term_kind {
	TERM_NAME,
	TERM_NUMBER,
	TERM_REGISTER,
	TERM_MEMBER, /* left->name or left.name: the type says which is meant */
	TERM_INDEX,
	TERM_DEREFERENCE,
	TERM_ADDRESS,
	TERM_ADD,
	TERM_SUBTRACT,
};

/* A node of an expression such as arg0, file->f_path.dentry or *(p + 2). */
struct term {
	enum term_kind kind;
	const char *at; /* in the selector's text; NULL for one that no one typed */
	const char *name;
	int arg; /* N of the name argN, or -1 */
	u64 number;
	const struct term *left, *right;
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
	const char *at; /* as in struct term */
	enum field_form form;
	u8 size; /* of AS_INTEGER */
	bool is_signed;
	const struct term *value, *length; /* the second may be NULL */
};

struct probe_fields {
	struct probe_field items[NAMED_FIELDS_MAX];
	u32 count;
};

/* Its terms and strings are put in `arena`. */
int probe_fields_parse(struct probe_fields *fields, const struct probe_selector *selector,
		       struct arena *arena, struct error *err);
/* Adds argN as it is, by `name` if there is one. */
void probe_fields_add_arg(struct probe_fields *fields, int arg, const char *name, struct arena *arena);
/* Adds a variable as it is, unless its name could not be typed or is taken. */
void probe_fields_add_variable(struct probe_fields *fields, const char *name, struct arena *arena);
/* The first name in `term` that `wanted` accepts, or NULL. `term` may be NULL. */
const struct term *term_find_name(const struct term *term, bool (*wanted)(const struct term *, const void *),
				  const void *context);
bool term_uses_result(const struct term *term);
/* Fails with a message that points at `at` in the selector. */
int probe_refuse_at(const struct probe_selector *selector, const char *at, struct error *err,
		    const char *format, ...) PRINTF_LIKE(4);
