/* A command line's options. Each command declares those that it reads, as data, and asks by name. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "model/selector.h"

/* Lists of these end with one that has no name. */
struct option_spec {
	const char *name;
	char letter;		/* or 0 */
	const char *value;	/* what help calls it; NULL for a flag */
	const char *help;	/* NULL keeps it out of the help */
	bool value_is_optional; /* then only --NAME=VALUE gives one, and the letter takes none */
};

struct option_given {
	const char *name, *value;
};

/* Starts out zeroed. */
struct options {
	ARRAY(const struct option_spec *) known;
	ARRAY(struct option_given) given;
	char **operands; /* up to a NULL */
	int operand_count;
	bool as_go; /* one dash is as good as two, and a flag may be given a value after = */
};

/* `specs` may be NULL. A name that is already known is passed over. */
void options_declare(struct options *options, const struct option_spec *specs);
bool options_knows(const struct options *options, const char *name);
/* With `in_order`, the first operand ends the options. */
int options_parse(struct options *options, int argc, char **argv, bool in_order, struct error *err);
/* As if the user had given it. Both strings stay the caller's. */
void options_add(struct options *options, const char *name, const char *value);
void options_describe(const struct options *options, struct buffer *out);
void options_free(struct options *options);

unsigned options_count(const struct options *options, const char *name);
/* The last value given, or NULL. */
const char *options_text(const struct options *options, const char *name);
/* Every value in turn: for (size_t at = 0; (value = options_next(options, name, &at));) */
const char *options_next(const struct options *options, const char *name, size_t *at);
/* Fails with "--NAME is for PURPOSE" if any of `names`, which end with a NULL, was given. */
int options_refuse(const struct options *options, const char *const *names, const char *purpose,
		   struct error *err);
/* Adds each list of selectors that the option was given. */
int options_selection(const struct options *options, const char *name, struct selection *selection,
		      struct error *err);

/* These leave `*number` or `*is_on` alone if the option was not given. */
int options_flag(const struct options *options, const char *name, bool *is_on, struct error *err);
int options_number(const struct options *options, const char *name, u64 min, u64 max, u64 *number,
		   struct error *err);
/* "4096", "64K", "1.5MiB" */
int options_size(const struct options *options, const char *name, u64 min, u64 max, u64 *number,
		 struct error *err);
/* "200ms", "1.5s", "2m". A bare number counts in `unit_ns`, and is refused if that is 0. */
int options_time(const struct options *options, const char *name, u64 unit_ns, u64 *ns, struct error *err);
