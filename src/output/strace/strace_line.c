#include "output/strace/strace_line.h"

#include <limits.h>

#include "model/codes.h"

static bool is_listed(const struct value_style *style, const struct event *call, u32 at)
{
	const struct field *field = &call->type->fields[at];

	return !(field->flags & FIELD_AFTER) && value_is_shown(style, field, &call->args[at]) &&
	       !value_is_replaced(style, call->type->fields, call->args, at, call->type->field_count);
}

static u32 first_at_end(const struct event_type *type)
{
	u32 at = 0;

	while (at < type->field_count && !(type->fields[at].flags & FIELD_AT_END))
		at++;
	return at;
}

static void add_arg(struct buffer *out, const struct value_style *style, const struct event *call, u32 at)
{
	const struct field *field = &call->type->fields[at];
	struct value value = call->args[at];

	if ((field->flags & FIELD_SHORT) && value.state == VALUE_SET && value.size > style->limit) {
		value.size = style->limit;
		value.cut = true;
	}
	/* The kernel's limit on a path counts the NUL. */
	if (field->tag == TAG_PATH && value.state == VALUE_SET && value.size >= PATH_MAX) {
		value.size = PATH_MAX - 1;
		value.cut = true;
	}
	value_format_labelled(out, style, field, &value, false);
}

/* Each argument is followed by the comma that the next one needs. */
static void add_args(struct buffer *out, const struct value_style *style, const struct event *call, u32 from,
		     u32 to)
{
	for (u32 at = from; at < to; at++) {
		u32 next = at + 1;

		if (!is_listed(style, call, at))
			continue;
		add_arg(out, style, call, at);
		while (next < call->type->field_count && !is_listed(style, call, next))
			next++;
		if (next < call->type->field_count && !(call->type->fields[next].flags & FIELD_GLUED))
			buffer_add(out, ", ", 2);
	}
}

void strace_add_name(struct buffer *out, const struct event *call)
{
	const char *name = event_type_in_group(call->type, "syscall");

	if (strcmp(name, "unknown") != 0 || !call->type->field_count)
		name_format(out, name);
	else
		buffer_printf(out, "syscall_%#x", (u32)call->args[0].u);
}

void strace_add_entry(struct buffer *out, const struct value_style *style, const struct event *call)
{
	strace_add_name(out, call);
	buffer_add_char(out, '(');
	add_args(out, style, call, 0, first_at_end(call->type));
}

void strace_add_exit(struct buffer *out, const struct value_style *style, const struct event *call)
{
	u32 from = first_at_end(call->type);

	if (call->error || call->ret.state != VALUE_ABSENT)
		add_args(out, style, call, from, call->type->field_count);
	else if (from < call->type->field_count)
		buffer_add_text(out, " <unfinished ...>");
	buffer_add_char(out, ')');
}

/* What poll and select found. */
static void add_details(struct buffer *out, const struct value_style *style, const struct event *call)
{
	size_t start = out->size;

	for (u32 at = 0; at < call->type->field_count; at++) {
		if ((call->type->fields[at].flags & FIELD_AFTER) && call->args[at].state != VALUE_ABSENT) {
			buffer_add_text(out, out->size > start ? ", " : " (");
			add_arg(out, style, call, at);
		}
	}
	if (out->size > start)
		buffer_add_char(out, ')');
}

static void add_named_result(struct buffer *out, const struct value_style *style, const struct field *field,
			     const struct value *result)
{
	bool is_flags = (field->strace && *field->strace != '%') || (field->flags & FIELD_IN_HEX);

	if (is_flags && result->u)
		buffer_add_hex(out, result->u);
	else
		buffer_add_signed(out, result->i);
	if (field->type == FIELD_NAMES && style->constants == CONSTANTS_RAW)
		return;
	if (result->u || names_find(field->names, 0)) {
		struct value_style named = *style;

		named.constants = CONSTANTS_NAMED;
		buffer_add_text(out, " (");
		value_format_labelled(out, &named, field, result, false);
		buffer_add_char(out, ')');
	}
}

void strace_add_result(struct buffer *out, const struct value_style *style, const struct event *call)
{
	const struct field *field = &call->type->ret;
	struct value_style bare = *style;

	bare.paths = bare.endpoints = bare.devices = false;
	buffer_add(out, "= ", 2);
	if (call->error) {
		buffer_add_text(out, errno_is_restart(call->error) ? "? " : "-1 ");
		errno_explain(out, call->error);
	} else if (call->ret.state == VALUE_ABSENT) {
		buffer_add_char(out, '?');
	} else if (field->type == FIELD_NAMES || names_find(field->names, call->ret.u)) {
		add_named_result(out, style, field, &call->ret);
	} else {
		value_format(out, style, field, &call->ret);
		if (field->flags & FIELD_DATE)
			date_format(out, " (", call->ret.i, 0, ")");
		add_details(out, &bare, call);
	}
}
