#include "model/query/count_request.h"

#include "model/query/matcher.h"

static struct event_term bind_usable(const struct event_type *type, const char *name, bool is_number)
{
	struct event_term term = name ? term_bind(type, name) : (struct event_term){ 0 };

	if (!term.root || term_has_many_values(&term) || (is_number && !term_is_integer(&term)))
		return (struct event_term){ 0 };
	return term;
}

void count_terms_bind(struct count_terms *terms, const struct count_request *request,
		      const struct event_type *type)
{
	for (u32 i = 0; i < request->by_count; i++)
		terms->by[i] = bind_usable(
			type, strcmp(request->by[i], COUNT_BY_STACK) ? request->by[i] : NULL, false);
	terms->sum = bind_usable(type, request->sum, true);
	terms->hist = bind_usable(type, request->hist, true);
}

bool count_request_has_stack(const struct count_request *request)
{
	for (u32 i = 0; i < request->by_count; i++)
		if (!strcmp(request->by[i], COUNT_BY_STACK))
			return true;
	return false;
}

static int check_name(const char *option, const char *name, const struct event_type *const *types,
		      size_t count, struct error *err)
{
	bool is_number = strcmp(option, "--by") != 0, exists = false;
	struct buffer cause = { 0 };

	if (!name || !count || (!is_number && !strcmp(name, COUNT_BY_STACK)))
		return 0;
	for (size_t i = 0; i < count; i++) {
		if (bind_usable(types[i], name, is_number).root)
			return 0;
		exists |= term_bind(types[i], name).root != TERM_NONE;
	}
	if (exists && is_number)
		return error_usage(err, "%s takes a field that is one whole number, and %s is not", option,
				   name);
	if (exists)
		return error_usage(err, "--by: %s has several values; choose one, or an element by its index",
				   name);
	matcher_explain_name(&cause, name, types, count);
	error_fill(err, ERROR_USAGE, "%s: %s", option, buffer_text(&cause));
	buffer_free(&cause);
	return -1;
}

int count_request_check(const struct count_request *request, const struct event_type *const *types,
			size_t count, struct error *err)
{
	for (u32 i = 0; i < request->by_count; i++)
		if (check_name("--by", request->by[i], types, count, err))
			return -1;
	if (check_name("--sum", request->sum, types, count, err))
		return -1;
	return check_name("--hist", request->hist, types, count, err);
}
