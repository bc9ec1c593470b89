/* Makes a target's bytes safe to show: nothing that a terminal or a JSON reader would act on gets through. */
#pragma once

#include "base/buffer.h"

enum {
	ESCAPE_ASCII = 1,     /* escape valid UTF-8 too */
	ESCAPE_ANGLES = 2,    /* escape < and >, for a name that stands between them */
	ESCAPE_HEX = 4,	      /* every byte as \xNN */
	ESCAPE_BARE = 8,      /* leave quotes and backslashes: for messages, which are not read back */
	ESCAPE_NO_OCTAL = 16, /* \xNN where an escape would be in octal */
};

/* As inside a C string literal, without the quotes. */
void escape_text(struct buffer *out, const char *bytes, size_t size, unsigned how);
/* A JSON string with its quotes. False if bytes that are not UTF-8 had to become U+FFFD. */
bool escape_json(struct buffer *out, const char *bytes, size_t size);
