#include "bpf/query/compile.h"

#include <math.h>

/* Characters up to this many are a key as they stand, which is cheaper than a hash and a second map. */
#define INLINE_CHARS_MAX 32

struct compiler {
	struct compiled_query *query;
	const struct query_source *source;
	void *context;
	struct intern *patterns;
};

static struct query_place place_of(const struct compiler *compiler, const struct event_term *term)
{
	if (!term->root)
		return (struct query_place){ .kind = OPERAND_ABSENT };
	if (!compiler->source || term->field->type == FIELD_FLOAT)
		return (struct query_place){ 0 };
	return compiler->source->place(compiler->context, term);
}

/* A short number is read from its aligned word, since nothing need lie behind it. */
static struct query_operand operand_for(const struct compiler *compiler, struct query_place place,
					const char *name)
{
	struct compiled_query *query = compiler->query;
	struct query_operand operand = {
		.bit = place.bit,
		.offset = place.offset,
		.limit = place.kind == OPERAND_CHARS ? place.size : place.limit ?: QUERY_TEXT_SZ,
		.kind = place.is_opaque ? OPERAND_UNKNOWN : place.kind,
		.flags = place.flags,
	};

	if (place.kind != OPERAND_CHARS && place.size && place.size < sizeof(u64)) {
		operand.offset -= place.offset % sizeof(u64);
		operand.left = 64 - 8 * (place.size + place.offset % sizeof(u64));
		operand.right = 64 - 8 * place.size;
	}
	query->bits |= operand.bit;
	query->reads_dur |= operand.kind == OPERAND_DUR;
	query->reads_text |= operand.kind >= OPERAND_CHARS;
	query->reads_pointed_text |= operand.kind > OPERAND_CHARS;
	query->reads_path |= operand.kind == OPERAND_PATH;
	if (operand.kind == OPERAND_UNKNOWN && !query->beyond)
		query->beyond = name;
	return operand;
}

static u32 add_pattern(const struct compiler *compiler, const struct glob *glob)
{
	u32 count = MIN(glob->count, QUERY_PATTERN_STEPS_MAX);
	struct query_pattern pattern = { .last = (u64)1 << count, .is_prefix = count < glob->count };

	for (u32 i = 0; i < count; i++) {
		pattern.stars |= (u64)glob->steps[i].after_star << i;
		for (unsigned byte = 0; byte < COUNT_OF(pattern.takes); byte++)
			pattern.takes[byte] |= (u64)glob_step_takes(&glob->steps[i], (u8)byte) << (i + 1);
	}
	if (glob->ends_in_star || pattern.is_prefix)
		pattern.stars |= pattern.last;
	return intern_add(compiler->patterns, &pattern, sizeof(pattern), NULL);
}

/* The whole numbers for which the comparison holds. False if there is none. */
static bool set_range(struct query_test *test, const struct bound_test *bound)
{
	bool is_signed = (test->operand.flags & OPERAND_SIGNED) && !bound->has_mask;
	long double low = is_signed ? INT64_MIN : 0, high = is_signed ? (long double)INT64_MAX : UINT64_MAX;
	long double number = bound->number;

	if (bound->op == OP_EQUAL || bound->op == OP_AT_LEAST || bound->op == OP_GREATER)
		low = fmaxl(low, bound->op == OP_GREATER ? floorl(number) + 1 : ceill(number));
	if (bound->op == OP_EQUAL || bound->op == OP_AT_MOST || bound->op == OP_LESS)
		high = fminl(high, bound->op == OP_LESS ? ceill(number) - 1 : floorl(number));
	if (low > high)
		return false;
	test->mask = bound->has_mask ? bound->mask : UINT64_MAX;
	test->low = low < 0 ? (u64)(s64)low : (u64)low;
	test->span = (u64)(high - low);
	return true;
}

/* Sets all but where the test leads. As it is zeroed, it holds for any number. */
static void set_condition(const struct compiler *compiler, struct query_test *test,
			  const struct bound_test *bound)
{
	static const struct glob_step any_byte = { .bytes = { UINT64_MAX, UINT64_MAX, UINT64_MAX,
							      UINT64_MAX } };
	struct glob enough = { .steps = &any_byte,
			       .count = bound->form == BOUND_TRUTH,
			       .ends_in_star = true };

	if (test->operand.kind >= OPERAND_CHARS) {
		test->pattern = add_pattern(compiler, bound->form == BOUND_GLOB ? bound->glob : &enough);
	} else if (bound->form == BOUND_TRUTH) {
		test->mask = UINT64_MAX;
		test->low = 1;
		test->span = UINT64_MAX - 1;
	} else if (bound->form == BOUND_NUMBER && !set_range(test, bound)) {
		test->low = 1;
	}
}

/* Skips the tests whose outcome is the same for every event of the type. */
static size_t skip_settled(const struct expression *expression, const struct bound_test *bound, size_t at)
{
	while (at < expression->tests.count && bound[at].form <= BOUND_ALWAYS)
		at = bound[at].form == BOUND_ALWAYS ? expression->tests.items[at].if_true
						    : expression->tests.items[at].if_false;
	return at;
}

static void compile_test(const struct compiler *compiler, struct query_test *test,
			 const struct bound_test *bound, const char *name)
{
	bool is_text = field_is_text(bound->term.field);
	bool is_in_reach = bound->form != BOUND_TERMS && (bound->form != BOUND_GLOB || is_text);

	test->operand = operand_for(
		compiler, is_in_reach ? place_of(compiler, &bound->term) : (struct query_place){ 0 }, name);
	set_condition(compiler, test, bound);
	if (test->operand.kind >= OPERAND_CHARS && bound->form == BOUND_GLOB &&
	    bound->glob->count > QUERY_PATTERN_STEPS_MAX && !compiler->query->beyond)
		compiler->query->beyond = name;
}

static void compile_filter(const struct compiler *compiler, struct matcher *where,
			   const struct event_type *type)
{
	const struct expression *expression = matcher_expression(where);
	const struct bound_test *bound = matcher_bind(where, type);
	const struct test *tests = expression->tests.items;
	struct query_plan *plan = &compiler->query->plan;
	size_t first = skip_settled(expression, bound, 0), count = 0;
	u32 bits[GOTO_NO_MATCH + 1] = { [GOTO_MATCH] = QUERY_MATCH, [GOTO_NO_MATCH] = QUERY_NO_MATCH };
	bool is_reached[GOTO_NO_MATCH + 1] = { 0 };

	is_reached[first] = true;
	for (size_t i = 0; i < expression->tests.count; i++) {
		if (!is_reached[i])
			continue;
		is_reached[skip_settled(expression, bound, tests[i].if_true)] = true;
		is_reached[skip_settled(expression, bound, tests[i].if_false)] = true;
		bits[i] = count < QUERY_TESTS_MAX ? 1U << count++ : QUERY_EITHER;
		if (bits[i] == QUERY_EITHER)
			compiler->query->beyond = tests[i].name.text;
	}
	plan->start = bits[first];
	for (size_t i = 0; plan->test_count < count; i++) {
		if (!is_reached[i])
			continue;
		struct query_test *test = &plan->tests[plan->test_count++];
		u32 if_true = bits[skip_settled(expression, bound, tests[i].if_true)];
		u32 if_false = bits[skip_settled(expression, bound, tests[i].if_false)];

		compile_test(compiler, test, &bound[i], tests[i].name.text);
		test->if_true = bound[i].is_negated ? if_false : if_true;
		test->if_false = bound[i].is_negated ? if_true : if_false;
		test->if_absent = bound[i].form < BOUND_NUMBER ? test->if_false : if_false;
	}
}

/* Returns whether the kernel side can make this part of the key. */
static bool compile_key_part(const struct compiler *compiler, struct key_part *part, const char *name)
{
	struct query_plan *plan = &compiler->query->plan;

	if (!strcmp(name, COUNT_BY_STACK))
		return false;
	/* The key has the type. */
	if (!part->term.root || part->term.root == TERM_EVENT)
		return true;
	struct query_place place = part->place = place_of(compiler, &part->term);
	bool is_raw = place.is_opaque || (place.kind == OPERAND_CHARS && place.size <= INLINE_CHARS_MAX &&
					  place.size % sizeof(u64) == 0);

	part->first_word = plan->word_count;
	part->word_count = is_raw ? (place.size + sizeof(u64) - 1) / sizeof(u64) : 1;
	part->is_hashed = !is_raw && place.kind >= OPERAND_CHARS;
	if (place.kind == OPERAND_UNKNOWN || plan->word_count + part->word_count > QUERY_KEY_WORDS)
		return false;
	if (is_raw)
		place = (struct query_place){
			.kind = OPERAND_NUMBER,
			.offset = place.offset,
			.size = MIN(place.size, sizeof(u64)),
			.bit = place.bit,
		};
	for (u32 i = 0; i < part->word_count; i++, place.offset += sizeof(u64))
		plan->words[plan->word_count++] = operand_for(compiler, place, name);
	return true;
}

static void compile_count(const struct compiler *compiler, const struct count_request *request,
			  const struct event_type *type)
{
	struct compiled_query *query = compiler->query;
	struct query_plan *plan = &query->plan;
	struct count_terms terms;

	count_terms_bind(&terms, request, type);
	plan->sum = operand_for(compiler, place_of(compiler, &terms.sum), request->sum);
	plan->hist = operand_for(compiler, place_of(compiler, &terms.hist), request->hist);
	plan->counts = plan->sum.kind != OPERAND_UNKNOWN && plan->hist.kind != OPERAND_UNKNOWN;
	for (u32 i = 0; i < request->by_count && plan->counts; i++) {
		query->parts[i].term = terms.by[i];
		plan->counts = compile_key_part(compiler, &query->parts[i], request->by[i]);
		if (!plan->counts)
			query->beyond = request->by[i];
	}
	if (!plan->counts)
		plan->word_count = 0;
}

void query_compile(struct compiled_query *query, const struct question *question,
		   const struct event_type *type, const struct query_source *source, void *context,
		   struct intern *patterns)
{
	struct compiler compiler = {
		.query = query, .source = source, .context = context, .patterns = patterns
	};

	memset(query, 0, sizeof(*query));
	query->plan.start = QUERY_MATCH;
	if (question->where)
		compile_filter(&compiler, question->where, type);
	if (question->count && query->plan.start != QUERY_NO_MATCH)
		compile_count(&compiler, question->count, type);
}
