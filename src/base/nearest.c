#include "base/nearest.h"

#include <ctype.h>
#include <stdlib.h>

#define LONGEST 128

/* Edits between two names, with a swap of neighbours as one and case ignored. */
static size_t distance(const char *a, const char *b)
{
	size_t a_sz = strnlen(a, LONGEST), b_sz = strnlen(b, LONGEST), rows[3][LONGEST + 1];

	for (size_t j = 0; j <= b_sz; j++)
		rows[0][j] = j;
	for (size_t i = 1; i <= a_sz; i++) {
		size_t *row = rows[i % 3], *above = rows[(i - 1) % 3];

		row[0] = i;
		for (size_t j = 1; j <= b_sz; j++) {
			row[j] = MIN(MIN(above[j], row[j - 1]) + 1,
				     above[j - 1] + (tolower((u8)a[i - 1]) != tolower((u8)b[j - 1])));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				row[j] = MIN(row[j], rows[(i - 2) % 3][j - 2] + 1);
		}
	}
	return rows[a_sz % 3][b_sz];
}

void nearest_offer(struct nearest *nearest, const char *spelling, const char *name)
{
	size_t edits = distance(nearest->wrong, spelling), limit = 1 + strlen(nearest->wrong) / 4;

	if (edits > limit && !strstr(spelling, nearest->wrong))
		return;
	for (size_t i = 0; i < NEAREST_COUNT; i++)
		if (nearest->names[i] && !strcmp(nearest->names[i], name))
			return;
	char *moving = memory_format("%s", name);

	for (size_t i = 0; i < NEAREST_COUNT && moving; i++) {
		if (nearest->names[i] && nearest->distances[i] <= edits)
			continue;
		char *displaced = nearest->names[i];
		size_t displaced_edits = nearest->distances[i];

		nearest->names[i] = moving;
		nearest->distances[i] = edits;
		moving = displaced;
		edits = displaced_edits;
	}
	free(moving);
}

bool nearest_finish(struct nearest *nearest, struct buffer *out)
{
	bool found = nearest->names[0];

	for (size_t i = 0; i < NEAREST_COUNT && nearest->names[i]; i++) {
		bool last = i + 1 == NEAREST_COUNT || !nearest->names[i + 1];

		buffer_printf(out, "%s%s", !i ? "" : last ? " or " : ", ", nearest->names[i]);
		free(nearest->names[i]);
		nearest->names[i] = NULL;
	}
	return found;
}
