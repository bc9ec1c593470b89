/*
 * Every field is a 64-bit number or a string; a structure is the text that `ktape show -v` gives it. CTF has
 * no null, so the context `ktape_marks` lists the fields whose value is cut or is only a stand-in.
 */
#include "output/ctf/ctf_classes.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/escape.h"
#include "output/ctf/lttng_names.h"
#include "output/values.h"

#define VECTOR_NAME_SZ_MAX 64

/* These go on from enum lttng_source. */
enum {
	FROM_RESULT = FROM_DISK_NAME + 1,
	FROM_DUR,
	FROM_STACK,
};

enum ctf_form {
	FORM_SIGNED,
	FORM_UNSIGNED,
	FORM_HEX,
	FORM_DOUBLE,
	FORM_TEXT,
};

#define WHOLE (-1)

struct ctf_column {
	char *name;
	int source;
	enum ctf_form form;
	const struct field *field; /* of the argument or result */
	u32 at;			   /* of the argument */
	int member;		   /* of a descriptor, or WHOLE */
	s64 (*convert)(const struct field *field, const struct value *value);
	bool by_name; /* an enum whose numbers may be ktape's own */
};

struct ctf_class {
	u32 id;
	enum ctf_side side;
	int name_at; /* the argument that is part of the class's name, or -1 */
	int disk_at; /* or -1 */
	ARRAY(struct ctf_column) columns;
};

const char ctf_context_declaration[] = "int32_t _pid; int32_t _tid; string _procname; string _ktape_marks;";

static enum ctf_form form_of(const struct field *field)
{
	if (field->type == FIELD_INT || field->type == FIELD_NAMES)
		return FORM_SIGNED;
	if (field->type == FIELD_HEX || field->type == FIELD_POINTER || field->type == FIELD_SIGSET)
		return FORM_HEX;
	return field->type == FIELD_FLOAT    ? FORM_DOUBLE
	       : field->type >= FIELD_STRING ? FORM_TEXT
					     : FORM_UNSIGNED;
}

static char *make_identifier(char *text)
{
	for (char *at = text; *at; at++)
		*at = isalnum((u8)*at) ? *at : '_';
	return text;
}

static bool has_column(const struct ctf_class *class, const char *name)
{
	for (size_t i = 0; i < class->columns.count; i++)
		if (!strcmp(class->columns.items[i].name, name))
			return true;
	return false;
}

static void add_column(struct ctf_class *class, const char *name, const char *suffix,
		       struct ctf_column column)
{
	column.name = make_identifier(memory_format("%s%s", *name ? name : "field", suffix));
	while (has_column(class, column.name)) {
		char *taken = column.name;

		column.name = memory_format("%s_%zu", taken, class->columns.count);
		free(taken);
	}
	array_push(&class->columns, column);
}

/* A descriptor is its number, which is all that LTTng has, and its path. */
static void add_value_columns(struct ctf_class *class, const char *name, struct ctf_column column)
{
	bool is_fd = column.field->type == FIELD_FD;

	column.member = is_fd ? FD_NUMBER : WHOLE;
	column.form = is_fd ? FORM_SIGNED : form_of(column.field);
	if (column.by_name && column.field->type == FIELD_NAMES)
		column.form = FORM_TEXT;
	/* It must be able to hold a negated errno. */
	if (column.source == FROM_RESULT && column.form <= FORM_HEX)
		column.form = FORM_SIGNED;
	add_column(class, name, "", column);
	column.member = FD_PATH;
	column.form = FORM_TEXT;
	if (is_fd)
		add_column(class, name, "_path", column);
}

static void add_lttng_column(struct ctf_class *class, const struct event_type *type,
			     const struct lttng_field *wanted)
{
	int at = wanted->arg ? event_type_find(type, wanted->arg) : -1;
	const struct field *field = at >= 0 ? &type->fields[at] : NULL;
	struct ctf_column column = {
		.source = wanted->source,
		.form = FORM_SIGNED,
		.field = field,
		.at = (u32)at,
		.member = WHOLE,
		.convert = wanted->convert,
	};

	if (wanted->arg && (!field || (wanted->source == FROM_DISK_NAME && !field_is_text(field))))
		column.source = FROM_NOWHERE;
	if (column.source == FROM_COMM)
		column.form = FORM_TEXT;
	if (column.source == FROM_DISK_NAME)
		class->disk_at = at;
	if (field && column.source == FROM_ARG && !column.convert)
		add_value_columns(class, wanted->name, column);
	else
		add_column(class, wanted->name, "", column);
}

static bool is_taken(const struct lttng_event *lttng, const char *arg)
{
	for (const struct lttng_field *field = lttng->fields; field && field->name; field++)
		if (field->source == FROM_ARG && !strcmp(field->arg, arg) &&
		    (!field->convert || !strcmp(field->name, arg)))
			return true;
	return false;
}

static void add_columns(struct ctf_class *class, const struct event *event, const struct lttng_rule *rule)
{
	const struct event_type *type = event->type;
	const struct lttng_event *lttng = class->side == CTF_DISK  ? &lttng_disk_event
					  : class->side == CTF_END ? &rule->end
								   : &rule->begin;
	bool is_span = type->shape == SHAPE_SPAN, is_last = !is_span || class->side == CTF_END;
	bool is_syscall = event_type_in_group(type, "syscall");

	for (const struct lttng_field *field = lttng->fields; field && field->name; field++)
		add_lttng_column(class, type, field);
	if (class->side == CTF_DISK)
		return;
	if (is_last && type->ret.type != FIELD_NONE)
		add_value_columns(class, "ret",
				  (struct ctf_column){ .source = FROM_RESULT, .field = &type->ret });
	for (u32 i = 0; i < type->field_count; i++) {
		const struct field *field = &type->fields[i];

		if ((!is_span || is_last == !!(field->flags & FIELD_AT_END)) &&
		    !is_taken(&rule->begin, field->name) && !is_taken(&rule->end, field->name))
			add_value_columns(class, field->name,
					  (struct ctf_column){
						  .source = FROM_ARG,
						  .field = field,
						  .at = i,
						  .by_name = !is_syscall,
					  });
	}
	if (type->shape == SHAPE_LOSS)
		add_column(class, "dur", "",
			   (struct ctf_column){ .source = FROM_DUR, .form = FORM_UNSIGNED });
	if (event->stack && class->side == CTF_BEGIN)
		add_column(class, "stack", "",
			   (struct ctf_column){ .source = FROM_STACK, .form = FORM_TEXT });
}

static char *class_name(const struct ctf_class *class, const struct event *event,
			const struct lttng_rule *rule)
{
	const struct event_type *type = event->type;
	const char *syscall = event_type_in_group(type, "syscall"),
		   *side = class->side == CTF_END ? "exit" : "entry";
	const char *lttng = class->side == CTF_DISK  ? lttng_disk_event.name
			    : class->side == CTF_END ? rule->end.name
						     : rule->begin.name;

	if (lttng && class->name_at >= 0) {
		const struct value *value = &event->args[class->name_at];
		bool set = value->state == VALUE_SET;
		char *part = memory_format("%.*s", set ? (int)MIN(value->size, VECTOR_NAME_SZ_MAX) : 0,
					   set ? value->bytes : "");
		char *name = memory_format(lttng, part);

		free(part);
		return name;
	}
	if (lttng && !strchr(lttng, '%'))
		return memory_format("%s", lttng);
	if (type->shape != SHAPE_SPAN)
		return memory_format("%s", *type->name ? type->name : "unnamed");
	if (syscall)
		return memory_format("%ssyscall_%s_%s", type->abi ? "compat_" : "", side,
				     lttng_syscall_name(syscall));
	return memory_format("%s_%s", type->name, side);
}

static void declare(struct buffer *out, const struct ctf_class *class, char *name)
{
	static const char *const type_names[] = {
		[FORM_SIGNED] = "int64_t", [FORM_UNSIGNED] = "uint64_t", [FORM_HEX] = "hex64_t",
		[FORM_DOUBLE] = "double",  [FORM_TEXT] = "string",
	};

	buffer_printf(out,
		      "\nevent {\n\tname = \"%s\";\n\tid = %u;\n\tstream_id = 0;\n\tfields := struct {\n",
		      make_identifier(name), class->id);
	for (size_t i = 0; i < class->columns.count; i++) {
		const struct ctf_column *column = &class->columns.items[i];

		if (column->source == FROM_STACK)
			buffer_printf(out, "\t\tuint32_t __%s_length;\n\t\tstring _%s[__%s_length];\n",
				      column->name, column->name, column->name);
		else
			buffer_printf(out, "\t\t%s _%s;\n", type_names[column->form], column->name);
	}
	buffer_add_text(out, "\t};\n};\n");
	free(name);
}

static struct ctf_class *make_class(struct ctf_classes *classes, const struct event *event,
				    enum ctf_side side, u64 key)
{
	static const struct lttng_rule no_rule;
	const struct lttng_rule *found = lttng_rule_find(event->type), *rule = found ? found : &no_rule;
	struct ctf_class *class = NEW(struct ctf_class);
	int name_at = side != CTF_DISK && found && strchr(rule->begin.name, '%')
			      ? tag_find(event->type, TAG_NAME)
			      : -1;

	*class = (struct ctf_class){
		.id = (u32)classes->by_key.count,
		.side = side,
		.name_at = name_at >= 0 && field_is_text(&event->type->fields[name_at]) ? name_at : -1,
		.disk_at = -1,
	};
	add_columns(class, event, rule);
	declare(&classes->declarations, class, class_name(class, event, rule));
	map_put(&classes->by_key, key, class);
	return class;
}

const struct ctf_class *ctf_classes_find(struct ctf_classes *classes, const struct event *event,
					 enum ctf_side side)
{
	u64 key = ((uintptr_t)event->type * CTF_SIDE_COUNT + side) * 2 + (event->stack && side == CTF_BEGIN);
	const struct ctf_class *class = map_get(&classes->by_key, key);

	if (!class)
		class = make_class(classes, event, side, key);
	if (class->name_at < 0 || event->args[class->name_at].state != VALUE_SET)
		return class;
	const struct value *name = &event->args[class->name_at];

	key = hash_bytes(key, name->bytes, name->size);
	class = map_get(&classes->by_key, key);
	return class ? class : make_class(classes, event, side, key);
}

u32 ctf_class_id(const struct ctf_class *class)
{
	return class->id;
}

bool ctf_class_meets_disk(struct ctf_classes *classes, const struct ctf_class *class,
			  const struct event *event)
{
	bool added = false;

	if (class->disk_at >= 0 && event->args[class->disk_at].state == VALUE_SET)
		intern_add(&classes->disks, event->args[class->disk_at].bytes,
			   event->args[class->disk_at].size, &added);
	return added;
}

static void mark(struct buffer *marks, const char *name, const char *what)
{
	if (marks->size)
		buffer_add_char(marks, ' ');
	buffer_add_text(marks, name);
	buffer_add_text(marks, what);
}

static void add_number(struct buffer *out, s64 number)
{
	buffer_add(out, &number, sizeof(number));
}

static void add_comm(struct buffer *out, const char *comm)
{
	escape_text(out, comm, strnlen(comm, COMM_SZ), ESCAPE_BARE);
	buffer_add_char(out, '\0');
}

static void add_value(struct ctf_classes *classes, struct buffer *out, const struct ctf_column *column,
		      const struct value *value)
{
	static const struct value_style style = { .verbose = true, .paths = true };
	const struct field *field = column->field;

	if (column->member != WHOLE) {
		field = &fd_members[column->member];
		value = value->state == VALUE_SET ? &value->items[column->member] : value;
	}
	bool set = value->state == VALUE_SET;

	if (!set || value->cut)
		mark(&classes->marks, column->name,
		     set				? ":cut"
		     : value->state == VALUE_UNREADABLE ? ":unreadable"
							: ":none");
	if (column->form != FORM_TEXT && !set)
		add_number(out, column->form == FORM_SIGNED ? -1 : 0);
	else if (column->source == FROM_DISK_NAME)
		add_number(out, 1 + (s64)intern_add(&classes->disks, value->bytes, value->size, NULL));
	else if (column->form != FORM_TEXT)
		add_number(out, column->convert ? column->convert(field, value) : value->i);
	else if (set && field_is_text(field))
		escape_text(out, value->bytes, value->size,
			    field->type == FIELD_BYTES ? ESCAPE_ASCII : ESCAPE_BARE);
	else if (set)
		value_format(out, &style, field, value);
	if (column->form == FORM_TEXT)
		buffer_add_char(out, '\0');
}

static void add_stack(struct ctf_classes *classes, struct buffer *out, const struct stack *stack)
{
	buffer_add(out, &stack->depth, sizeof(stack->depth));
	for (u32 i = 0; i < stack->depth; i++) {
		frame_format(out, stack->frames[i]);
		buffer_add_char(out, '\0');
	}
	if (stack->cut)
		mark(&classes->marks, "stack", ":cut");
}

static void add_traced(struct ctf_classes *classes, struct buffer *out, const struct ctf_column *column,
		       s32 tid)
{
	bool outsider = tid && !thread_list_find(classes->threads, tid);

	if (outsider)
		mark(&classes->marks, column->name, ":untraced");
	add_number(out, outsider ? 0 : tid);
}

static void add_field(struct ctf_classes *classes, struct buffer *out, const struct ctf_column *column,
		      const struct event *event)
{
	switch (column->source) {
	case FROM_ARG:
	case FROM_DISK_NAME:
		add_value(classes, out, column, &event->args[column->at]);
		break;
	case FROM_RESULT:
		if (event->error && column->form == FORM_SIGNED)
			add_number(out, -(s64)event->error);
		else
			add_value(classes, out, column, &event->ret);
		break;
	case FROM_COMM:
		add_comm(out, event->comm);
		break;
	case FROM_TID:
		add_number(out, event->tid);
		break;
	case FROM_TRACED_TID:
		add_traced(classes, out, column, event->tid);
		break;
	case FROM_TRACED_ARG:
		add_traced(classes, out, column,
			   event->args[column->at].state == VALUE_SET ? (s32)event->args[column->at].i
								      : ID_UNKNOWN);
		break;
	case FROM_PID:
		add_number(out, event->pid);
		break;
	case FROM_CPU:
		add_number(out, event->cpu);
		break;
	case FROM_DUR:
		add_number(out, (s64)event->dur);
		break;
	case FROM_STACK:
		add_stack(classes, out, event->stack);
		break;
	default:
		add_number(out, -1);
	}
}

void ctf_class_encode(struct ctf_classes *classes, const struct ctf_class *class, const struct event *event,
		      struct buffer *out)
{
	struct buffer *marks = &classes->marks;
	const s32 ids[] = { event->pid, event->tid };

	marks->size = 0;
	if ((event->flags & EVENT_BEGAN_EARLIER) && class->side == CTF_BEGIN)
		mark(marks, "timestamp", ":cut");
	if (event->cpu == ID_UNKNOWN)
		mark(marks, "cpu_id", ":none");
	buffer_add(out, ids, sizeof(ids));
	add_comm(out, event->comm);
	size_t marks_at = out->size;

	buffer_add_char(out, '\0');
	for (size_t i = 0; i < class->columns.count; i++)
		add_field(classes, out, &class->columns.items[i], event);
	if (!marks->size)
		return;
	buffer_room(out, marks->size);
	memmove(out->data + marks_at + marks->size, out->data + marks_at, out->size - marks_at);
	memcpy(out->data + marks_at, marks->data, marks->size);
	out->size += marks->size;
}

static void class_free(void *value)
{
	struct ctf_class *class = value;

	for (size_t i = 0; i < class->columns.count; i++)
		free(class->columns.items[i].name);
	free(class->columns.items);
	free(class);
}

void ctf_classes_free(struct ctf_classes *classes)
{
	buffer_free(&classes->declarations);
	map_free(&classes->by_key, class_free);
	intern_free(&classes->disks);
	buffer_free(&classes->marks);
}
