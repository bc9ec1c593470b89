#include "analyze/event_row.h"

#include "model/codes.h"

static void make_args(struct event_row *row)
{
	if (row->has_args)
		return;
	row->args.size = 0;
	json_add_args(&row->args, row->event, &row->marks);
	row->has_args = true;
}

static bool is_ascii(const char *bytes, size_t size)
{
	char all = 0;

	for (size_t i = 0; i < size; i++)
		all |= bytes[i];
	return !(all & 0x80);
}

/* Whether JSON is sure to find nothing amiss in it. */
static bool is_plain(const struct field *field, const struct value *value)
{
	if (value->state != VALUE_SET || value->cut)
		return value->state == VALUE_ABSENT;
	if (field_is_text(field))
		return is_ascii(value->bytes, value->size);
	for (u32 i = 0; field->type == FIELD_FD && i < FD_MEMBER_COUNT; i++)
		if (!is_plain(&fd_members[i], &value->items[i]))
			return false;
	return field->type <= FIELD_FD;
}

/* The arguments' marks are all of them, but for the few events that take a second pass here. */
static void make_marks(struct event_row *row)
{
	const struct event *event = row->event;

	if (row->has_marks)
		return;
	make_args(row);
	row->has_marks = true;
	if ((event->flags & EVENT_BEGAN_EARLIER) || (event->stack && event->stack->cut) ||
	    !is_ascii(event->comm, COMM_SZ) || !is_plain(&event->type->ret, &event->ret)) {
		struct event bare = *event;
		const struct stack frameless = { .cut = event->stack && event->stack->cut };

		bare.stack = &frameless;
		row->scratch.size = 0;
		json_add_event(&row->scratch, &bare, &row->marks);
	}
}

static struct cell marks_cell(struct event_row *row, const struct buffer *members, const char *brackets)
{
	make_marks(row);
	if (!members->size)
		return NULL_CELL;
	row->scratch.size = 0;
	buffer_add_char(&row->scratch, brackets[0]);
	buffer_add(&row->scratch, members->data, members->size);
	buffer_add_char(&row->scratch, brackets[1]);
	return cell_bytes(row->scratch.data, row->scratch.size);
}

/* A column has one type, so an address is a number here. */
static struct cell result_cell(const struct event *event)
{
	const struct field *field = &event->type->ret;
	const struct value *value = &event->ret;

	if (event->error)
		return cell_int(-1);
	if (value->state == VALUE_SET && field->type == FIELD_FD)
		value = &value->items[FD_NUMBER];
	else if (field->type >= FIELD_STRING || field->type == FIELD_FLOAT)
		return NULL_CELL;
	return value->state == VALUE_SET ? cell_int(value->i) : NULL_CELL;
}

struct cell event_row_cell(struct event_row *row, enum event_column column)
{
	const struct event *event = row->event;
	const struct event_type *type = event->type;
	bool has_task = !(event->flags & EVENT_NO_TASK);

	switch (column) {
	case COLUMN_TS:
		return cell_int((s64)event->ts);
	case COLUMN_DUR:
		return type->shape == SHAPE_SPAN || type->shape == SHAPE_LOSS ? cell_int((s64)event->dur)
									      : NULL_CELL;
	case COLUMN_CPU:
		return cell_id(event->cpu);
	case COLUMN_PID:
		return has_task ? cell_id(event->pid) : NULL_CELL;
	case COLUMN_TID:
		return has_task ? cell_id(event->tid) : NULL_CELL;
	case COLUMN_COMM:
		return has_task ? cell_comm(event->comm) : NULL_CELL;
	case COLUMN_EVENT:
		return cell_text(type->name);
	case COLUMN_ABI:
		return cell_text(type->abi);
	case COLUMN_ARGS:
		make_args(row);
		return cell_bytes(row->args.data, row->args.size);
	case COLUMN_RET:
		return result_cell(event);
	case COLUMN_RET_PATH:
		return type->ret.type == FIELD_FD && event->ret.state == VALUE_SET && !event->error
			       ? cell_value(&event->ret.items[FD_PATH])
			       : NULL_CELL;
	case COLUMN_ERRNO:
		if (!event->error)
			return NULL_CELL;
		row->scratch.size = 0;
		errno_format(&row->scratch, event->error);
		return cell_bytes(row->scratch.data, row->scratch.size);
	case COLUMN_UNFINISHED:
		return cell_int(!!(event->flags & EVENT_UNFINISHED));
	case COLUMN_LATE:
		return cell_int(!!(event->flags & EVENT_LATE));
	case COLUMN_CUT:
		return marks_cell(row, &row->marks.cut, "[]");
	case COLUMN_UNREADABLE:
		return marks_cell(row, &row->marks.unreadable, "[]");
	case COLUMN_HEX:
		return marks_cell(row, &row->marks.hex, "{}");
	default:
		return NULL_CELL;
	}
}

void event_row_free(struct event_row *row)
{
	buffer_free(&row->args);
	buffer_free(&row->scratch);
	json_marks_free(&row->marks);
}
