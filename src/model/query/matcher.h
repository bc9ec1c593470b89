/* Judges events by an expression. The kernel's filter is compiled from the tests that this binds. */
#pragma once

#include "model/query/bound_test.h"

struct matcher;

/* The expression must outlive it, and the types that it meets must last until it has been checked. */
struct matcher *matcher_new(const struct expression *expression);
void matcher_free(struct matcher *matcher);
const struct expression *matcher_expression(const struct matcher *matcher);
/* One for each test of the expression. From then on the type counts as one that was chosen. */
const struct bound_test *matcher_bind(struct matcher *matcher, const struct event_type *type);
enum match matcher_judge(struct matcher *matcher, const struct event *event);
/* How many events it has been unable to judge. */
u64 matcher_unjudged(const struct matcher *matcher);
/* Fails if types were chosen, and one of the user's tests fits none of them. */
int matcher_check(const struct matcher *matcher, struct error *err);

/* Adds why none of the types will do for `name`, which they all lack, with the nearest names. */
void matcher_explain_name(struct buffer *out, const char *name, const struct event_type *const *types,
			  size_t count);
