#include "model/json.h"

#include <math.h>
#include <sys/sysmacros.h>

#include "base/escape.h"
#include "model/codes.h"

/* Where a value is in its event: "msg.msg_iov.0.iov_base". */
struct json_path {
	const struct json_path *outer;
	const char *name;   /* NULL for an element of an array */
	const char *suffix; /* NULL but for the parts of a descriptor */
	u32 index;
};

static void add_place(struct buffer *out, const struct json_path *place)
{
	if (place->outer) {
		add_place(out, place->outer);
		buffer_add_char(out, '.');
	}
	if (place->name)
		buffer_add_text(out, place->name);
	else
		buffer_add_unsigned(out, place->index);
	if (place->suffix) {
		buffer_add_char(out, '_');
		buffer_add_text(out, place->suffix);
	}
}

static void mark(struct buffer *list, const struct json_path *place)
{
	buffer_add_text(list, list->size ? ",\"" : "\"");
	add_place(list, place);
	buffer_add_char(list, '"');
}

static void add_text(struct buffer *out, struct json_marks *marks, const struct json_path *place,
		     const struct value *text)
{
	if (escape_json(out, text->bytes, text->size))
		return;
	mark(&marks->hex, place);
	buffer_add_text(&marks->hex, ":\"");
	buffer_add_hex_bytes(&marks->hex, text->bytes, text->size);
	buffer_add_char(&marks->hex, '"');
}

static void add_comma(struct buffer *out)
{
	char last = out->data[out->size - 1];

	if (last != '{' && last != '[')
		buffer_add_char(out, ',');
}

static void add_key(struct buffer *out, const struct json_path *place)
{
	size_t name_sz = strlen(place->name), suffix_sz = place->suffix ? strlen(place->suffix) : 0;
	char *at = buffer_room(out, name_sz + suffix_sz + 5);

	if (at[-1] != '{')
		*at++ = ',';
	*at++ = '"';
	at = mempcpy(at, place->name, name_sz);
	if (place->suffix) {
		*at++ = '_';
		at = mempcpy(at, place->suffix, suffix_sz);
	}
	out->size = (size_t)((char *)mempcpy(at, "\":", 2) - out->data);
}

/* Readers hold JSON numbers as doubles, so what is read by its digits goes as a string. */
static void add_number_as_string(struct buffer *out, const struct field *field, u64 number)
{
	static const struct names octal = { .rest = REST_OCTAL };

	buffer_add_char(out, '"');
	if (field->type == FIELD_NAMES || field->type == FIELD_OCTAL) {
		names_format(out, field->type == FIELD_NAMES ? field->names : &octal, number, false);
	} else if (field->type == FIELD_DEVICE) {
		buffer_add_unsigned(out, major(number));
		buffer_add_char(out, ':');
		buffer_add_unsigned(out, minor(number));
	} else {
		buffer_add_hex(out, number);
	}
	buffer_add_char(out, '"');
}

static void add_sigset(struct buffer *out, u64 set)
{
	buffer_add_char(out, '[');
	for (; set; set &= set - 1) {
		add_comma(out);
		buffer_printf(out, "\"%s\"", names_find(&signal_names, (u64)__builtin_ctzll(set) + 1));
	}
	buffer_add_char(out, ']');
}

static void add_value(struct buffer *out, struct json_marks *marks, const struct json_path *place,
		      const struct field *field, const struct value *value);

/* A descriptor becomes several members: fd, fd_path and so on. A buffer that was not filled becomes none. */
static void add_member(struct buffer *out, struct json_marks *marks, struct json_path place,
		       const struct field *field, const struct value *value)
{
	if (value->state == VALUE_ABSENT || (value->state == VALUE_POINTER && value->u))
		return;
	if (field->type == FIELD_FD && value->state == VALUE_SET) {
		for (u32 i = 0; i < FD_MEMBER_COUNT; i++) {
			place.suffix = i == FD_NUMBER ? NULL : fd_members[i].name;
			if (value->items[i].state != VALUE_ABSENT)
				add_member(out, marks, place, &fd_members[i], &value->items[i]);
		}
		return;
	}
	add_key(out, &place);
	add_value(out, marks, &place, field, value);
}

static void add_object(struct buffer *out, struct json_marks *marks, const struct json_path *outer,
		       const struct field *fields, const struct value *values, u32 count)
{
	buffer_add_char(out, '{');
	for (u32 i = 0; i < count; i++)
		add_member(out, marks, (struct json_path){ .outer = outer, .name = fields[i].name },
			   &fields[i], &values[i]);
	buffer_add_char(out, '}');
}

static void add_value(struct buffer *out, struct json_marks *marks, const struct json_path *place,
		      const struct field *field, const struct value *value)
{
	if (value->cut)
		mark(&marks->cut, place);
	if (value->state == VALUE_UNREADABLE)
		mark(&marks->unreadable, place);
	if (value_is_optimized_out(value))
		mark(&marks->optimized_out, place);
	if (value->state != VALUE_SET || (field->type == FIELD_FLOAT && !isfinite(value->f))) {
		buffer_add_text(out, "null");
	} else if (field->type == FIELD_INT) {
		buffer_add_signed(out, value->i);
	} else if (field->type == FIELD_UINT) {
		buffer_add_unsigned(out, value->u);
	} else if (field_is_text(field)) {
		add_text(out, marks, place, value);
	} else if (field->type == FIELD_BOOL) {
		buffer_add_text(out, value->u ? "true" : "false");
	} else if (field->type == FIELD_FLOAT) {
		buffer_printf(out, "%.17g", value->f);
	} else if (field->type == FIELD_SIGSET) {
		add_sigset(out, value->u);
	} else if (field->type == FIELD_FD) {
		add_object(out, marks, place, &(struct field){ .name = "fd", .type = FIELD_FD }, value, 1);
	} else if (field->type == FIELD_STRUCT) {
		add_object(out, marks, place, field->members, value->items, field->member_count);
	} else if (field->type == FIELD_ARRAY) {
		buffer_add_char(out, '[');
		for (u32 i = 0; i < value->size; i++) {
			add_comma(out);
			add_value(out, marks, &(struct json_path){ .outer = place, .index = i },
				  field->members, &value->items[i]);
		}
		buffer_add_char(out, ']');
	} else {
		add_number_as_string(out, field, value->u);
	}
}

static void add_id(struct buffer *out, s32 id)
{
	if (id == ID_UNKNOWN)
		buffer_add_text(out, "null");
	else
		buffer_add_signed(out, id);
}

static void add_name(struct buffer *out, const char *key, const char *name)
{
	add_key(out, &(struct json_path){ .name = key });
	if (name)
		escape_json(out, name, strlen(name));
	else
		buffer_add_text(out, "null");
}

static void add_frame(struct buffer *out, const struct frame *frame)
{
	add_comma(out);
	buffer_add_char(out, '{');
	add_name(out, "function", frame->function);
	add_name(out, "file", frame->file);
	buffer_add_text(out, ",\"offset\":");
	buffer_add_unsigned(out, frame->offset);
	if (frame->source) {
		add_name(out, "source", frame->source);
		buffer_printf(out, ",\"line\":%u", frame->line);
	}
	if (frame->runtime)
		add_name(out, "runtime", frame->runtime);
	if (frame->flags & FRAME_KERNEL)
		buffer_add_text(out, ",\"kernel\":true");
	if (frame->flags & FRAME_INLINED)
		buffer_add_text(out, ",\"inlined\":true");
	buffer_add_char(out, '}');
}

void json_add_stack(struct buffer *out, const struct stack *stack)
{
	buffer_add_char(out, '[');
	for (u32 i = 0; i < stack->depth; i++)
		add_frame(out, stack->frames[i]);
	buffer_add_char(out, ']');
}

static void add_head(struct buffer *out, const struct event *event, struct json_marks *marks)
{
	struct value comm = value_comm(event->comm);

	buffer_add_text(out, "{\"ts\":");
	buffer_add_unsigned(out, event->ts);
	if (event->type->shape == SHAPE_SPAN || event->type->shape == SHAPE_LOSS) {
		buffer_add_text(out, ",\"dur\":");
		buffer_add_unsigned(out, event->dur);
	}
	buffer_add_text(out, ",\"cpu\":");
	add_id(out, event->cpu);
	if (!(event->flags & EVENT_NO_TASK)) {
		buffer_add_text(out, ",\"pid\":");
		add_id(out, event->pid);
		buffer_add_text(out, ",\"tid\":");
		add_id(out, event->tid);
		buffer_add_text(out, ",\"comm\":");
		add_text(out, marks, &(struct json_path){ .name = "comm" }, &comm);
	}
	add_name(out, "event", event->type->name);
	if (event->type->abi)
		add_name(out, "abi", event->type->abi);
}

static void add_result(struct buffer *out, const struct event *event, struct json_marks *marks)
{
	struct field ret = event->type->ret;

	/* A result is a number even where text shows it by name, so that a failure's -1 has its type. */
	if (ret.type == FIELD_NAMES || ret.type == FIELD_OCTAL)
		ret.type = FIELD_INT;
	if (!event->error) {
		add_member(out, marks, (struct json_path){ .name = "ret" }, &ret, &event->ret);
		return;
	}
	buffer_add_text(out, ",\"ret\":-1,\"errno\":\"");
	errno_format(out, event->error);
	buffer_add_char(out, '"');
}

static void add_marks(struct buffer *out, const char *opening, const struct buffer *list, char closing)
{
	if (!list->size)
		return;
	buffer_add_text(out, opening);
	buffer_add(out, list->data, list->size);
	buffer_add_char(out, closing);
}

void json_add_marks(struct buffer *out, const struct json_marks *marks)
{
	add_marks(out, ",\"cut\":[", &marks->cut, ']');
	add_marks(out, ",\"unreadable\":[", &marks->unreadable, ']');
	add_marks(out, ",\"optimized_out\":[", &marks->optimized_out, ']');
	add_marks(out, ",\"hex\":{", &marks->hex, '}');
}

static void clear_marks(struct json_marks *marks)
{
	marks->cut.size = marks->unreadable.size = marks->optimized_out.size = marks->hex.size = 0;
}

void json_add_value(struct buffer *out, const struct field *field, const struct value *value,
		    struct json_marks *marks)
{
	clear_marks(marks);
	add_value(out, marks, &(struct json_path){ .name = field->name }, field, value);
}

void json_add_args(struct buffer *out, const struct event *event, struct json_marks *marks)
{
	clear_marks(marks);
	add_object(out, marks, NULL, event->type->fields, event->args, event->type->field_count);
}

void json_add_event(struct buffer *out, const struct event *event, struct json_marks *marks)
{
	clear_marks(marks);
	add_head(out, event, marks);
	buffer_add_text(out, ",\"args\":");
	add_object(out, marks, NULL, event->type->fields, event->args, event->type->field_count);
	add_result(out, event, marks);
	if (event->flags & EVENT_UNFINISHED)
		buffer_add_text(out, ",\"unfinished\":true");
	if (event->flags & EVENT_LATE)
		buffer_add_text(out, ",\"late\":true");
	if (event->flags & EVENT_BEGAN_EARLIER)
		mark(&marks->cut, &(struct json_path){ .name = "dur" });
	if (event->stack) {
		buffer_add_text(out, ",\"stack\":");
		json_add_stack(out, event->stack);
		if (event->stack->cut)
			mark(&marks->cut, &(struct json_path){ .name = "stack" });
	}
	json_add_marks(out, marks);
	buffer_add_char(out, '}');
}

void json_marks_free(struct json_marks *marks)
{
	buffer_free(&marks->cut);
	buffer_free(&marks->unreadable);
	buffer_free(&marks->optimized_out);
	buffer_free(&marks->hex);
}
