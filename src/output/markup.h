/* Text inside HTML or SVG. */
#pragma once

#include "base/buffer.h"

/* `text` is already safe for a terminal. The result may be an element's text or a quoted attribute. */
void markup_add_text(struct buffer *out, const char *text);
void markup_add_paragraph(struct buffer *out, const char *class, const char *text);
