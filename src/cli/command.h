/* A command of ktape. The file cmd_NAME.c defines NAME_command, and the build finds it by that name. */
#pragma once

#include "cli/options.h"

#define STATUS_FAILURE 1
#define STATUS_USAGE 2
#define STATUS_FAILED_BESIDE_COMMAND 125

struct command {
	const char *name, *summary;
	const char *usage;    /* what follows the name */
	const char *examples; /* lines; may be NULL */
	const struct option_spec *options;
	void (*declare)(struct options *options); /* adds the options that it shares; may be NULL */
	void (*rewrite_args)(char **argv);	  /* before options are read from it; may be NULL */
	bool runs_command;			  /* so its first operand ends the options */
	bool fails_as_strace;			  /* with status 1, for wrong usage too */
	/* Returns the exit status, or -1 with `err` filled. */
	int (*run)(struct options *options, struct error *err);
};

/* One line on standard error, behind "ktape: ". Nothing in it can act on a terminal. */
void say(const char *format, ...) PRINTF_LIKE(1);
/* Says what went wrong, and returns the status for that. */
int say_error(const struct error *err);
/* Writes and releases `text`. */
int print_buffer(struct buffer *text, struct error *err);
bool wants_colour(int fd);
