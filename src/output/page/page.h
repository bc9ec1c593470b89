/*
 * Makes one file of a template and its data. The templates, with their style sheets and scripts, are in web/,
 * and the build turns each into a header. A target's text reaches them only as JSON, or through
 * markup_add_text().
 */
#pragma once

#include "base/buffer.h"

/* Lists of these end with one that has no name. */
struct page_slot {
	const char *name;
	const struct buffer *markup;
};

/* Adds `template`, with each @name@ replaced. */
void page_fill(struct buffer *out, const char *template, const struct page_slot *slots);
/* Adds `text` deflated and in base64, which unpack() of web/dom.js undoes. */
void page_add_packed(struct buffer *out, const struct buffer *text);

/* As json_text(), for text that is already safe for a terminal. The result may stand in a <script>. */
void page_string(struct buffer *out, const char *key, const char *text);
/* The same for what `phrase` holds, which is then emptied. */
void page_phrase(struct buffer *out, const char *key, struct buffer *phrase);
/* The same for a target's own bytes; NULL is "". */
void page_name(struct buffer *out, const char *key, const char *name);
