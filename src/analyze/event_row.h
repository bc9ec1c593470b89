/* An event as a row with the same columns for every type, as SQL and the export for many hosts show it. */
#pragma once

#include "model/json.h"

enum cell_type {
	CELL_NULL,
	CELL_INT,
	CELL_FLOAT,
	CELL_TEXT, /* any bytes */
};

struct cell {
	enum cell_type type;
	u32 size;
	union {
		s64 i;
		double f;
		const char *text; /* not NUL-terminated */
	};
};

/* Each has the name and the meaning of a member of the event's JSON. */
enum event_column {
	COLUMN_TS,
	COLUMN_DUR,
	COLUMN_CPU,
	COLUMN_PID,
	COLUMN_TID,
	COLUMN_COMM,
	COLUMN_EVENT,
	COLUMN_ABI,
	COLUMN_ARGS,
	COLUMN_RET,
	COLUMN_RET_PATH,
	COLUMN_ERRNO,
	COLUMN_UNFINISHED,
	COLUMN_LATE,
	COLUMN_CUT,
	COLUMN_UNREADABLE,
	COLUMN_HEX,
	EVENT_COLUMN_COUNT
};

/* Starts out zeroed. It works out only the cells that are asked for. */
struct event_row {
	const struct event *event;
	bool has_args, has_marks;
	struct buffer args, scratch;
	struct json_marks marks;
};

static inline void event_row_set(struct event_row *row, const struct event *event)
{
	row->event = event;
	row->has_args = row->has_marks = false;
}

/* Its text lasts until the next call. */
struct cell event_row_cell(struct event_row *row, enum event_column column);
void event_row_free(struct event_row *row);

#define NULL_CELL ((struct cell){ .type = CELL_NULL })

static inline struct cell cell_int(s64 number)
{
	return (struct cell){ .type = CELL_INT, .i = number };
}

static inline struct cell cell_id(s32 id)
{
	return id == ID_UNKNOWN ? NULL_CELL : cell_int(id);
}

static inline struct cell cell_bytes(const char *bytes, size_t size)
{
	return (struct cell){ .type = CELL_TEXT, .size = (u32)size, .text = size ? bytes : "" };
}

/* `text` may be NULL. */
static inline struct cell cell_text(const char *text)
{
	return text ? cell_bytes(text, strlen(text)) : NULL_CELL;
}

static inline struct cell cell_comm(const char *comm)
{
	return cell_bytes(comm, strnlen(comm, COMM_SZ));
}

/* Of a text field. */
static inline struct cell cell_value(const struct value *value)
{
	return value->state == VALUE_SET ? cell_bytes(value->bytes, value->size) : NULL_CELL;
}
