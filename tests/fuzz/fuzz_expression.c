/* An expression: parsed, bound to some types, compiled for the kernel, and judged on an event. */
#include <sys/syscall.h>

#include "bpf/query/compile.h"
#include "fuzz.h"
#include "syscall/table.h"

#define TYPES_TRIED 8

static struct query_place anywhere(void *context, const struct event_term *term)
{
	return (struct query_place){ .kind = field_is_text(term->field) ? OPERAND_USER_STRING
									: OPERAND_NUMBER,
				     .size = sizeof(u64) };
}

/* Each array has two elements, and each text is the expression itself. */
static struct value make_value(struct arena *arena, const struct field *field, const char *text)
{
	if (!field_has_items(field))
		return field_is_text(field) ? value_text(text) : value_uint(strlen(text));
	u32 count;
	const struct field *members = field_members(field, &count);

	count = field->type == FIELD_ARRAY ? 2 : count;
	struct value *items = arena_new(arena, count, sizeof(*items));

	for (u32 i = 0; i < count; i++)
		items[i] = make_value(arena, &members[field->type == FIELD_ARRAY ? 0 : i], text);
	return value_items(items, count);
}

static void try_type(struct matcher *matcher, const struct event_type *type, const char *text)
{
	struct field all = { .type = FIELD_STRUCT,
			     .member_count = type->field_count,
			     .members = type->fields };
	struct arena arena = { 0 };
	struct event event = { .type = type, .dur = 1000, .comm = "fuzz" };
	struct intern patterns = { 0 };
	struct compiled_query compiled;

	event.args = make_value(&arena, &all, text).items;
	event.ret = make_value(&arena, &type->ret, text);
	query_compile(&compiled, &(struct question){ .where = matcher }, type,
		      &(struct query_source){ .place = anywhere }, NULL, &patterns);
	enum match match = matcher_judge(matcher, &event);

	/* The kernel side follows tests only forwards, and must agree where it needs none. */
	for (u32 i = 0; i < compiled.plan.test_count; i++)
		fuzz_require(!((compiled.plan.tests[i].if_true | compiled.plan.tests[i].if_false) &
			       ((2U << i) - 1)));
	fuzz_require(compiled.plan.start != QUERY_MATCH || match == MATCH_YES);
	fuzz_require(compiled.plan.start != QUERY_NO_MATCH || match == MATCH_NO);
	intern_free(&patterns);
	arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static struct syscall_table *table;
	char *text = fuzz_text(data, size);
	struct expression expression = { 0 };
	struct error err = { 0 };

	table = table ?: table_new(&(struct table_options){ 0 });
	if (expression_add(&expression, text, "--where", &err)) {
		fuzz_require(strstr(err.text, "column"));
	} else {
		struct matcher *matcher = matcher_new(&expression);
		u64 hash = hash_text(0, text);

		for (size_t i = 0; i < TYPES_TRIED; i++)
			try_type(matcher,
				 &table->forms.items[1 + hash_mix(hash, i) % (table->forms.count - 1)]->type,
				 text);
		try_type(matcher, &table->forms.items[table->form_of_number[0][SYS_openat]]->type, text);
		try_type(matcher, &sched_waking_type, text);
		if (matcher_check(matcher, &err))
			fuzz_require(strstr(err.text, "column"));
		matcher_free(matcher);
	}
	expression_free(&expression);
	free(text);
	return 0;
}
