#include "base/typography.h"

#include <string.h>

const char *typography_in(const char *text)
{
	if (strstr(text, "\u00a0"))
		return "no-break spaces: type plain ones";
	if (strstr(text, "\u2018") || strstr(text, "\u2019") || strstr(text, "\u201c") ||
	    strstr(text, "\u201d"))
		return "curly quotes: type straight ones";
	return NULL;
}
