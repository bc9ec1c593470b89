#include "output/markup.h"

void markup_add_text(struct buffer *out, const char *text)
{
	for (; *text; text++) {
		/* U+FFFE and U+FFFF are UTF-8, but XML forbids them. */
		if (!strncmp(text, "\xef\xbf\xbe", 3) || !strncmp(text, "\xef\xbf\xbf", 3)) {
			buffer_add_char(out, '?');
			text += 2;
		} else if (strchr("&<>\"'", *text)) {
			buffer_printf(out, "&#%d;", *text);
		} else {
			buffer_add_char(out, *text);
		}
	}
}

void markup_add_paragraph(struct buffer *out, const char *class, const char *text)
{
	buffer_printf(out, "<p class=\"%s\">", class);
	markup_add_text(out, text);
	buffer_add_text(out, "</p>\n");
}
