#include "probe/choice.h"

#include <stdlib.h>

static bool parse_wanted(struct probe_selector *selector, const char *text, unsigned kinds)
{
	if (!probe_selector_parse(selector, text))
		return false;
	if ((kinds >> selector->kind) & 1)
		return true;
	probe_selector_free(selector);
	return false;
}

bool choices_exist(const struct selection *selection, unsigned kinds)
{
	struct probe_selector selector;

	for (size_t i = 0; i < selection->selectors.count; i++) {
		const struct selector *given = &selection->selectors.items[i];

		if (!given->exclude && parse_wanted(&selector, given->text, kinds)) {
			probe_selector_free(&selector);
			return true;
		}
	}
	return false;
}

static int run_one(struct choice *choice, choose_fn *choose, void *context, struct error *err)
{
	struct buffer unused = { 0 };

	choice->nearest.wrong =
		choice->selector.anchor
			?: choice->selector.name + (strncmp(choice->selector.name, "*:", 2) ? 0 : 2);
	int failed = (choice->selector.fields &&
		      probe_fields_parse(&choice->fields, &choice->selector, &choice->plan->arena, err)) ||
		     choose(context, choice, err);

	nearest_finish(&choice->nearest, &unused);
	buffer_free(&unused);
	return failed ? -1 : 0;
}

/* Whether no later selector excludes the event, of which it tells those who wait for it. */
static bool is_wanted(const struct choice *choice, const char *event_name)
{
	struct selection *selection = choice->trace ? choice->trace->selection : &(struct selection){ 0 };
	bool wanted = true;

	for (size_t i = 0; i < selection->selectors.count; i++) {
		struct selector *other = &selection->selectors.items[i];

		if (other->exclude && selector_matches(other->text, event_name)) {
			other->matched = true;
			wanted &= i < choice->position;
		}
	}
	if (wanted && choice->trace && choice->trace->awaited)
		selection_wants(choice->trace->awaited, event_name);
	return wanted;
}

static int run_pair(const struct choice *whole, choose_fn *choose, void *context, struct error *err)
{
	const struct probe_selector *selector = &whole->selector;
	struct probe_pair *pair = whole->trace ? plan_add_pair(whole->plan) : NULL;
	struct choice start = *whole, end = *whole;

	if (selector->end_problem)
		return probe_refuse_at(selector, NULL, err, "%s", selector->end_problem);
	start.selector.end = NULL;
	end.selector = *selector->end;
	start.pair = end.pair = pair;
	end.is_end = true;
	if (run_one(&start, choose, context, err) || run_one(&end, choose, context, err) ||
	    (pair && plan_join_pair(whole->plan, pair, selector, err)))
		return -1;
	for (size_t i = 0; pair && i < pair->starts.count * pair->ends.count; i++)
		if (!is_wanted(whole, pair->spans[i]->name))
			pair->spans[i] = NULL;
	return 0;
}

/* Releases the selector. */
static int run(struct choice *choice, choose_fn *choose, void *context, struct error *err)
{
	int failed = choice->selector.end ? run_pair(choice, choose, context, err)
					  : run_one(choice, choose, context, err);

	probe_selector_free(&choice->selector);
	return failed;
}

int choices_run(const struct probe_trace *trace, unsigned kinds, struct probe_plan *plan, choose_fn *choose,
		void *context, struct error *err)
{
	for (size_t i = trace->selection->selectors.count; i--;) {
		struct selector *given = &trace->selection->selectors.items[i];
		struct choice choice = { .plan = plan, .trace = trace, .position = i };

		if (given->exclude || !parse_wanted(&choice.selector, given->text, kinds))
			continue;
		given->matched = true;
		if (run(&choice, choose, context, err))
			return -1;
	}
	return 0;
}

int choices_list(const char *text, unsigned kinds, choose_fn *choose, void *context, type_fn *found,
		 void *found_context, struct error *err)
{
	struct probe_plan plan = { 0 };
	struct choice choice = { .plan = &plan, .found = found, .found_context = found_context };
	int failed = parse_wanted(&choice.selector, text, kinds) ? run(&choice, choose, context, err) : 0;

	plan_free(&plan);
	return failed;
}

bool choice_accept(struct choice *choice, const char *name)
{
	char *event_name = memory_format("%s:%s", probe_groups[choice->selector.kind], name);
	bool wanted = choice->pair || is_wanted(choice, event_name);

	choice->matches++;
	free(event_name);
	return wanted;
}

bool choice_retry_as_fields(struct choice *choice)
{
	struct probe_selector retried = choice->selector;
	struct error unused;

	retried.fields = retried.may_be_fields;
	if (!retried.fields || probe_fields_parse(&choice->fields, &retried, &choice->plan->arena, &unused))
		return false;
	choice->selector.fields = retried.fields;
	choice->selector.may_be_fields = NULL;
	*choice->selector.parameters = '\0';
	return true;
}

bool choice_is_taken(const struct choice *choice, struct map *taken, u64 key)
{
	if (choice->pair)
		key = hash_mix(hash_mix(key, (uintptr_t)choice->pair), choice->is_end);
	bool is_taken = map_get_number(taken, key);

	if (choice->trace)
		map_put_number(taken, key, true);
	return is_taken;
}

void choice_mind_clone(struct choice *choice, const char *name)
{
	static const char *const suffixes[] = { ".constprop.", ".isra.", ".part." };
	const char *asked = choice->selector.name;
	size_t size = strlen(asked);

	if (!choice->trace || strncmp(name, asked, size) != 0)
		return;
	for (size_t i = 0; i < COUNT_OF(suffixes); i++)
		if (!strncmp(name + size, suffixes[i], strlen(suffixes[i])))
			note_add(choice->trace->notes,
				 "calls that go straight to the compiler's copy %s are not "
				 "counted as %s; select it too",
				 name, asked);
}

void choice_offer(struct choice *choice, const char *name)
{
	const char *colon = strrchr(name, ':');

	nearest_offer(&choice->nearest, name, name);
	/* It may have been given without its provider or namespace. */
	if (colon && !strchr(choice->nearest.wrong, ':'))
		nearest_offer(&choice->nearest, colon + 1, name);
}

int choice_refuse(struct choice *choice, const char *path, struct error *err)
{
	const struct probe_selector *selector = &choice->selector;
	const char *wrong = choice->nearest.wrong, *at = selector->text;
	const char *end = selector->fields ? selector->fields : at + strlen(at);
	struct buffer advice = { 0 };

	for (const char *next = at; (next = strstr(next, wrong)) && next < end; next++)
		at = next;
	buffer_add_text(&advice, "did you mean ");
	if (nearest_finish(&choice->nearest, &advice))
		buffer_add_text(&advice, "? ");
	else
		advice.size = 0;
	buffer_printf(&advice, "ktape list %s:%s shows them all", probe_groups[selector->kind],
		      path ? path : "'*'");
	probe_refuse_at(selector, at, err, "%s has no such %s; %s", path ? path : "the kernel",
			selector->kind == PROBE_USDT ? "probe" : "function", buffer_text(&advice));
	buffer_free(&advice);
	return -1;
}

/* More exact than the type of a field, which has no width. */
void datum_describe(struct buffer *out, const struct probe_datum *datum)
{
	if (datum->array_sz || datum->type == FIELD_STRING)
		buffer_add_text(out, "string");
	else if (datum->type == FIELD_POINTER)
		buffer_printf(out, "pointer%s%s", datum->target ? " to " : "", datum->target ?: "");
	else if (datum->type == FIELD_BOOL || datum->type == FIELD_NAMES)
		buffer_add_text(out, datum->type == FIELD_BOOL ? "bool" : "enum");
	else
		buffer_printf(out, "%c%d",
			      datum->type == FIELD_FLOAT ? 'f'
			      : datum->is_signed	 ? 's'
							 : 'u',
			      datum->bits);
	if (!datum->value || (datum->type == FIELD_STRING && !datum->length))
		buffer_add_text(out, datum->is_optimized_out ? " optimized out" : " unreadable");
}

void choice_report(struct choice *choice, const char *path, const char *name, const struct field *fields,
		   u32 count)
{
	char *whole = memory_format("%s:%s%s%s", probe_groups[choice->selector.kind], path ?: "",
				    path ? ":" : "", name);

	choice->found(choice->found_context,
		      &(struct event_type){ .name = whole, .field_count = count, .fields = fields });
	free(whole);
}

static int report(struct choice *choice, const struct probe_request *request, const char *path,
		  struct error *err)
{
	struct field fields[PROBE_FIELDS_MAX] = { 0 };
	struct buffer text = { 0 };
	u32 count = 0;
	int failed = 0;

	for (u32 i = 0; i < request->fields->count && !failed; i++) {
		const struct probe_field *field = &request->fields->items[i];
		struct probe_datum datum = { 0 };

		failed = request->resolve(request->context, field->value, field->form, &datum, err);
		text.size = 0;
		buffer_printf(&text, "%s: ", field->name);
		datum_describe(&text, &datum);
		if (datum.type)
			fields[count++].name = arena_copy(&choice->plan->arena, text.data, text.size);
	}
	if (!failed)
		choice_report(choice, path, request->name, fields, count);
	buffer_free(&text);
	return failed;
}

int choice_add(struct choice *choice, struct probe_request request, const char *path, struct probe **probe,
	       struct error *err)
{
	request.selector = &choice->selector;
	request.pair = choice->pair;
	request.is_end = choice->is_end;
	if (choice->selector.fields)
		request.fields = &choice->fields;
	*probe = NULL;
	if (!choice->trace)
		return report(choice, &request, path, err);
	*probe = plan_add_probe(choice->plan, &request, err);
	return *probe ? 0 : -1;
}
