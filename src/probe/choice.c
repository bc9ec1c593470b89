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

/* Releases the selector. */
static int run(struct choice *choice, choose_fn *choose, void *context, struct error *err)
{
	struct buffer unused = { 0 };

	choice->nearest.wrong = choice->selector.name + (strncmp(choice->selector.name, "*:", 2) ? 0 : 2);
	int failed = (choice->selector.fields &&
		      probe_fields_parse(&choice->fields, &choice->selector, &choice->plan->arena, err)) ||
		     choose(context, choice, err);

	nearest_finish(&choice->nearest, &unused);
	buffer_free(&unused);
	probe_selector_free(&choice->selector);
	return failed ? -1 : 0;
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
	struct selection *selection = choice->trace ? choice->trace->selection : &(struct selection){ 0 };
	bool wanted = true;

	choice->matches++;
	for (size_t i = 0; i < selection->selectors.count; i++) {
		struct selector *other = &selection->selectors.items[i];

		if (other->exclude && selector_matches(other->text, event_name)) {
			other->matched = true;
			wanted &= i < choice->position;
		}
	}
	if (wanted && choice->trace && choice->trace->awaited)
		selection_wants(choice->trace->awaited, event_name);
	free(event_name);
	return wanted;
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
static void describe(struct buffer *out, const struct probe_datum *datum)
{
	if (datum->array_sz)
		buffer_add_text(out, "string");
	else if (datum->type == FIELD_POINTER || datum->type == FIELD_BOOL)
		buffer_add_text(out, datum->type == FIELD_BOOL ? "bool" : "pointer");
	else
		buffer_printf(out, "%c%d",
			      datum->type == FIELD_FLOAT ? 'f'
			      : datum->type == FIELD_INT ? 's'
							 : 'u',
			      64 - datum->number.right);
	if (!(datum->number.flags & FETCH_READABLE))
		buffer_add_text(out, " unreadable");
}

static int report(struct choice *choice, const struct probe_request *request, const char *path,
		  struct error *err)
{
	struct field fields[PROBE_FIELDS_MAX] = { 0 };
	struct event_type type = { .shape = request->shape, .fields = fields };
	struct arena *arena = &choice->plan->arena;
	struct buffer text = { 0 };
	int failed = 0;

	buffer_printf(&text, "%s:%s%s%s", probe_groups[choice->selector.kind], path ? path : "",
		      path ? ":" : "", request->name);
	type.name = arena_copy(arena, text.data, text.size);
	for (u32 i = 0; i < request->fields->count && !failed; i++) {
		const struct probe_field *field = &request->fields->items[i];
		struct probe_datum datum = { 0 };

		failed = request->resolve(request->context, &field->value, &datum, err);
		text.size = 0;
		buffer_printf(&text, "%s: ", field->name);
		describe(&text, &datum);
		if (datum.type)
			fields[type.field_count++].name = arena_copy(arena, text.data, text.size);
	}
	if (!failed)
		choice->found(choice->found_context, &type);
	buffer_free(&text);
	return failed;
}

int choice_add(struct choice *choice, struct probe_request request, const char *path, struct probe **probe,
	       struct error *err)
{
	request.selector = &choice->selector;
	if (choice->selector.fields)
		request.fields = &choice->fields;
	*probe = NULL;
	if (!choice->trace)
		return report(choice, &request, path, err);
	*probe = plan_add_probe(choice->plan, &request, err);
	return *probe ? 0 : -1;
}
