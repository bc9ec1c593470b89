/* A failing function returns -1 or NULL, and fills a struct error with one line: cause, then remedy. */
#pragma once

#include "base/base.h"

enum error_kind {
	ERROR_FAILURE,
	ERROR_USAGE,   /* the command line is at fault */
	ERROR_CLOSED,  /* the reader of our output has left: stop without a word */
	ERROR_STALLED, /* it has stopped reading, and we were told to end: that is no failure of ours */
};

struct error {
	enum error_kind kind;
	char text[1024];
};

void error_fill(struct error *err, enum error_kind kind, const char *format, ...) PRINTF_LIKE(3);

static inline bool error_is_from_reader(const struct error *err)
{
	return err->kind == ERROR_CLOSED || err->kind == ERROR_STALLED;
}

static inline int error_result(void)
{
	return -1;
}

#define error_set(err, ...) (error_fill(err, ERROR_FAILURE, __VA_ARGS__), error_result())
#define error_usage(err, ...) (error_fill(err, ERROR_USAGE, __VA_ARGS__), error_result())
