#include "output/function_name.h"

#include "output/phrases.h"

#define OPERATOR "operator"
#define NESTING_MAX 4

/* The length of "operator<<" or "->" if one starts here: its angles are no brackets. */
static size_t operator_length(const char *at)
{
	if (!strncmp(at, OPERATOR, strlen(OPERATOR)))
		return strlen(OPERATOR) + MIN(strspn(at + strlen(OPERATOR), "<>=-"), 3);
	return strncmp(at, "->", 2) ? 0 : 2;
}

/* Copies `name` with "..." for what is inside more than `kept` brackets. False if they do not pair up. */
static bool elide_templates(struct buffer *out, const char *name, size_t kept)
{
	size_t depth = 0;

	for (const char *at = name; *at;) {
		size_t length = MAX(operator_length(at), 1);
		bool opens = *at == '<', closes = *at == '>';

		if (closes && !depth--)
			return false;
		if (depth <= kept)
			buffer_add(out, at, length);
		if (opens && depth++ == kept)
			buffer_add_text(out, "...");
		at += length;
	}
	return !depth;
}

void phrase_function(struct buffer *out, const char *name, size_t limit)
{
	struct buffer brief = { 0 };
	const char *shown = name;

	for (size_t kept = NESTING_MAX; limit && strlen(shown) > limit && kept--;) {
		brief.size = 0;
		shown = elide_templates(&brief, name, kept) ? buffer_text(&brief) : name;
	}
	while (limit && strlen(shown) > limit && strcspn(shown, ":") < strcspn(shown, "<( ") &&
	       shown[strcspn(shown, ":") + 1] == ':')
		shown += strcspn(shown, ":") + strlen("::");
	phrase_name(out, shown, limit);
	buffer_free(&brief);
}
