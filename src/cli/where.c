#include "cli/where.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"

int where_add_duration(struct where *where, u64 longer_than_ns, struct error *err)
{
	char *text = memory_format("dur > %" PRIu64, longer_than_ns);
	int failed = expression_add(&where->expression, text, NULL, err);

	free(text);
	return failed;
}

int where_read(struct where *where, const struct options *options, struct error *err)
{
	u64 longer_than_ns = 0;
	const char *text;

	for (size_t at = 0; (text = options_next(options, "where", &at));)
		if (expression_add(&where->expression, text, "--where", err))
			return -1;
	if (options_time(options, "duration", NS_PER_MS, &longer_than_ns, err) ||
	    (longer_than_ns && where_add_duration(where, longer_than_ns, err)) ||
	    (options_count(options, "failure") && expression_add(&where->expression, "errno", NULL, err)))
		return -1;
	if (where->expression.tests.count)
		where->matcher = matcher_new(&where->expression);
	return 0;
}

void where_free(struct where *where)
{
	matcher_free(where->matcher);
	expression_free(&where->expression);
}
