#include "model/query/term.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/text.h"
#include "model/tags.h"

#define ARGS_PREFIX "args."

static const struct builtin {
	enum term_root root;
	struct field field;
	bool is_shadowed; /* by a field of the same name */
} builtins[] = {
	{ TERM_EVENT, { "event", FIELD_SYMBOL } },
	{ TERM_PID, { "pid", FIELD_INT } },
	{ TERM_TID, { "tid", FIELD_INT } },
	{ TERM_COMM, { "comm", FIELD_STRING } },
	{ TERM_CPU, { "cpu", FIELD_INT } },
	{ TERM_DUR, { "dur", FIELD_UINT } },
	{ TERM_ERRNO, { "errno", FIELD_UINT } },
	{ TERM_UNFINISHED, { "unfinished", FIELD_BOOL }, .is_shadowed = true },
	{ TERM_ANY_PATH, { "any_path", FIELD_STRING }, .is_shadowed = true },
};

static bool has_builtin(const struct event_type *type, enum term_root root)
{
	if (root == TERM_DUR)
		return type->shape == SHAPE_SPAN;
	return root != TERM_ERRNO || type->ret.type != FIELD_NONE;
}

static bool add_step(struct event_term *term, u32 step, const struct field *field)
{
	if (term->step_count == TERM_STEPS_MAX)
		return false;
	term->steps[term->step_count++] = step;
	term->field = field;
	term->names = field->names;
	return true;
}

/* The term is at a descriptor. As in JSON, its name alone is the number, and NAME_path and so on the rest. */
static bool enter_descriptor(struct event_term *term, const char *suffix)
{
	const struct names *names = term->names;

	if (!*suffix && add_step(term, FD_NUMBER, &fd_members[FD_NUMBER])) {
		term->names = names;
		return true;
	}
	for (u32 i = 0; (*suffix == '_' || *suffix == '.') && i < FD_MEMBER_COUNT; i++)
		if (!strcmp(suffix + 1, fd_members[i].name))
			return add_step(term, i, &fd_members[i]);
	return false;
}

static bool bind_member(struct event_term *term, const struct field *fields, u32 count, const char *name);

/* `rest` follows the name of the field that the term is at. */
static bool bind_rest(struct event_term *term, const char *rest)
{
	const struct field *field = term->field;

	if (field->type == FIELD_FD) {
		/* In an array, JSON makes an object of each descriptor. */
		bool is_named_again = text_starts_with(rest, ".fd");

		return enter_descriptor(term, rest + (is_named_again ? strlen(".fd") : 0));
	}
	if (*rest != '.')
		return !*rest;
	if (field->type == FIELD_STRUCT)
		return bind_member(term, field->members, field->member_count, rest + 1);
	if (field->type != FIELD_ARRAY)
		return false;
	if (!isdigit((u8)rest[1]))
		return add_step(term, TERM_EVERY, field->members) && bind_rest(term, rest);
	char *end;
	u64 index = strtoull(rest + 1, &end, 10);

	return index < TERM_EVERY && add_step(term, (u32)index, field->members) && bind_rest(term, end);
}

static bool bind_member(struct event_term *term, const struct field *fields, u32 count, const char *name)
{
	for (u32 i = 0; i < count; i++) {
		size_t size = strlen(fields[i].name);
		struct event_term tried = *term;

		if (!strncmp(name, fields[i].name, size) && add_step(&tried, i, &fields[i]) &&
		    bind_rest(&tried, name + size)) {
			*term = tried;
			return true;
		}
	}
	return false;
}

static bool names_result(const char *name)
{
	return !strcmp(name, "ret") || !strcmp(name, "ret_path");
}

static struct event_term bind_result(const struct event_type *type, const char *name)
{
	struct event_term term = { .root = TERM_RET, .field = &type->ret, .names = type->ret.names };
	size_t size = strlen("ret");

	if (type->ret.type == FIELD_NONE || strncmp(name, "ret", size) != 0 || !bind_rest(&term, name + size))
		return (struct event_term){ 0 };
	return term;
}

/* How much the event moved, whatever it calls that. */
static struct event_term bind_bytes(const struct event_type *type)
{
	struct event_term term = { .root = TERM_ARGS };
	int at = tag_find(type, TAG_BYTE_COUNT);

	if (type->ret.tag == TAG_BYTE_COUNT)
		return (struct event_term){ .root = TERM_RET, .field = &type->ret, .only_on_success = true };
	return at >= 0 && add_step(&term, (u32)at, &type->fields[at]) ? term : (struct event_term){ 0 };
}

struct event_term term_bind(const struct event_type *type, const char *name)
{
	struct event_term arg = { .root = TERM_ARGS };

	if (text_starts_with(name, ARGS_PREFIX) &&
	    bind_member(&arg, type->fields, type->field_count, name + strlen(ARGS_PREFIX)))
		return arg;
	bool is_arg = !names_result(name) && bind_member(&arg, type->fields, type->field_count, name);

	for (const struct builtin *builtin = builtins; builtin < builtins + COUNT_OF(builtins); builtin++) {
		if (strcmp(name, builtin->field.name) != 0 || (is_arg && builtin->is_shadowed))
			continue;
		if (!has_builtin(type, builtin->root))
			return (struct event_term){ 0 };
		return (struct event_term){ .root = builtin->root, .field = &builtin->field };
	}
	if (is_arg)
		return arg;
	return strcmp(name, "bytes") ? bind_result(type, name) : bind_bytes(type);
}

void term_enter_arrays(struct event_term *term)
{
	while (term->field->type == FIELD_ARRAY && add_step(term, TERM_EVERY, term->field->members))
		continue;
	if (term->field->type == FIELD_FD)
		enter_descriptor(term, "");
}

bool term_has_many_values(const struct event_term *term)
{
	for (u32 i = 0; i < term->step_count; i++)
		if (term->steps[i] == TERM_EVERY)
			return true;
	return term->root == TERM_ANY_PATH;
}

bool term_is_signed(const struct event_term *term)
{
	return term->field->type == FIELD_INT || term->field->type == FIELD_NAMES;
}

bool term_is_time(const struct event_term *term)
{
	const char *suffix = strrchr(term->field->name, '_');

	return term->root == TERM_DUR || (suffix && !strcmp(suffix, "_ns"));
}

bool term_is_integer(const struct event_term *term)
{
	return term->field->type != FIELD_FLOAT && !field_is_text(term->field) &&
	       !field_has_items(term->field);
}

struct visitor {
	term_value_fn *visit;
	void *context;
};

static bool visit_unknown(const struct visitor *visitor)
{
	return visitor->visit(visitor->context, &(struct value){ .state = VALUE_UNREADABLE });
}

static bool follow(const struct visitor *visitor, const struct value *value, const u32 *steps, u32 count)
{
	if (value->state == VALUE_ABSENT || value->state == VALUE_POINTER)
		return false;
	if (!count || value->state == VALUE_UNREADABLE)
		return visitor->visit(visitor->context, value);
	if (*steps < value->size)
		return follow(visitor, &value->items[*steps], steps + 1, count - 1);
	for (u32 i = 0; *steps == TERM_EVERY && i < value->size; i++)
		if (follow(visitor, &value->items[i], steps + 1, count - 1))
			return true;
	return value->cut && visit_unknown(visitor);
}

static bool visit_descriptors(const struct visitor *visitor, const struct field *field,
			      const struct value *value)
{
	if (value->state != VALUE_SET || !field_has_items(field))
		return false;
	if (field->type == FIELD_FD)
		return value->items[FD_NUMBER].i >= 0 && follow(visitor, &value->items[FD_PATH], NULL, 0);
	for (u32 i = 0; i < value->size; i++)
		if (visit_descriptors(visitor, &field->members[field->type == FIELD_ARRAY ? 0 : i],
				      &value->items[i]))
			return true;
	return false;
}

/* What is known only at the end is left out, or a call could be shown as begun and never as ended. */
static void visit_paths(const struct visitor *visitor, const struct event *event)
{
	for (u32 i = 0; i < event->type->field_count; i++) {
		const struct field *field = &event->type->fields[i];
		bool is_path = field->tag == TAG_PATH && field_is_text(field);

		if (field->flags & FIELD_AT_END)
			continue;
		if (is_path ? follow(visitor, &event->args[i], NULL, 0)
			    : visit_descriptors(visitor, field, &event->args[i]))
			return;
	}
}

static struct value root_value(const struct event_term *term, const struct event *event)
{
	bool has_task = !(event->flags & EVENT_NO_TASK);
	struct value dur = value_uint(event->dur), absent = { 0 };

	switch (term->root) {
	case TERM_ARGS:
		return value_items(event->args, event->type->field_count);
	case TERM_EVENT:
		return value_text(event->type->name);
	case TERM_PID:
		return has_task ? value_id(event->pid) : absent;
	case TERM_TID:
		return has_task ? value_id(event->tid) : absent;
	case TERM_COMM:
		return has_task ? value_comm(event->comm) : absent;
	case TERM_CPU:
		return value_id(event->cpu);
	case TERM_DUR:
		dur.cut = event->flags & EVENT_BEGAN_EARLIER;
		return dur;
	case TERM_RET:
		return event->ret;
	case TERM_ERRNO:
		return event->error ? value_uint(event->error) : absent;
	case TERM_UNFINISHED:
		return value_uint(!!(event->flags & EVENT_UNFINISHED));
	default:
		return absent;
	}
}

void term_visit(const struct event_term *term, const struct event *event, term_value_fn *visit, void *context)
{
	struct visitor visitor = { .visit = visit, .context = context };
	struct value root = root_value(term, event);

	if (term->root == TERM_ANY_PATH)
		visit_paths(&visitor, event);
	else if (term->root != TERM_RET || !event->error)
		follow(&visitor, &root, term->steps, term->step_count);
	else if (!term->only_on_success && term_is_integer(term) &&
		 (!term->step_count || term->field == &fd_members[FD_NUMBER]))
		visit(context, &(struct value){ .state = VALUE_SET, .i = -1 });
}

static bool keep_first(void *context, const struct value *value)
{
	*(struct value *)context = *value;
	return true;
}

struct value term_value(const struct event_term *term, const struct event *event)
{
	struct value first = { 0 };

	term_visit(term, event, keep_first, &first);
	return first;
}

/* `name` holds the path to the field. A member is also offered to one who left out what it lies in. */
static void offer_field(const struct field *field, struct buffer *name, struct nearest *nearest)
{
	size_t size = name->size;

	nearest_offer(nearest, buffer_text(name), buffer_text(name));
	if (strchr(buffer_text(name), '.'))
		nearest_offer(nearest, strrchr(buffer_text(name), '.') + 1, buffer_text(name));
	while (field->type == FIELD_ARRAY)
		field = field->members;
	for (u32 i = FD_PATH; field->type == FIELD_FD && i < FD_MEMBER_COUNT; i++) {
		buffer_printf(name, "_%s", fd_members[i].name);
		nearest_offer(nearest, buffer_text(name), buffer_text(name));
		name->size = size;
	}
	for (u32 i = 0; field->type == FIELD_STRUCT && i < field->member_count; i++) {
		buffer_printf(name, ".%s", field->members[i].name);
		offer_field(&field->members[i], name, nearest);
		name->size = size;
	}
}

void term_offer_names(const struct event_type *type, struct nearest *nearest)
{
	struct buffer name = { 0 };

	for (size_t i = 0; i < COUNT_OF(builtins); i++)
		if (has_builtin(type, builtins[i].root))
			nearest_offer(nearest, builtins[i].field.name, builtins[i].field.name);
	if (bind_bytes(type).root)
		nearest_offer(nearest, "bytes", "bytes");
	/* The names that other tools have for these. */
	if (type->shape == SHAPE_SPAN &&
	    (!strcmp(nearest->wrong, "duration") || !strcmp(nearest->wrong, "latency")))
		nearest_offer(nearest, nearest->wrong, "dur");
	if (type->ret.type != FIELD_NONE) {
		nearest_offer(nearest, "retval", "ret");
		buffer_add_text(&name, "ret");
		offer_field(&type->ret, &name, nearest);
	}
	for (u32 i = 0; i < type->field_count; i++) {
		name.size = 0;
		buffer_add_text(&name, type->fields[i].name);
		offer_field(&type->fields[i], &name, nearest);
	}
	buffer_free(&name);
}
