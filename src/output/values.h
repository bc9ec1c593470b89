/* Field values as text, in perf trace's style or in strace's. */
#pragma once

#include "model/event.h"

enum hex_mode {
	HEX_NEVER,
	HEX_IF_BINARY, /* strace's -x */
	HEX_ALWAYS,
	HEX_ESCAPES, /* only the bytes that would be in octal */
};

/* strace's -X */
enum constant_style {
	CONSTANTS_NAMED,
	CONSTANTS_RAW,
	CONSTANTS_BOTH,
};

struct value_style {
	bool strace;
	bool verbose;	/* whole structures */
	bool paths;	/* names behind descriptors */
	bool endpoints; /* what a socket is */
	bool devices;	/* and a device */
	bool colour;
	enum hex_mode hex;
	u32 limit;	/* in strace's style, of an array's elements and of the strings among them */
	bool cuts_data; /* to that limit too, since more was kept than is to be shown */
	enum constant_style constants;
	/* Adds what is to follow a pid. May be NULL. */
	void (*name_task)(void *context, struct buffer *out, s32 tid);
	/* Fills `name`, of IF_NAMESIZE bytes, or returns false. May be NULL. */
	bool (*name_interface)(void *context, u32 index, char *name);
	void *context; /* of those two */
};

#define COLOUR_NAME "\033[1m"
#define COLOUR_PATH "\033[36m"
#define COLOUR_ALERT "\033[31m"
#define COLOUR_OFF "\033[0m"

static inline void colour_add(struct buffer *out, const struct value_style *style, const char *colour)
{
	if (style->colour)
		buffer_add_text(out, colour);
}

void value_format(struct buffer *out, const struct value_style *style, const struct field *field,
		  const struct value *value);
/* For strace's style: the value inside its field's template, or else behind "name=" if `named`. */
void value_format_labelled(struct buffer *out, const struct value_style *style, const struct field *field,
			   const struct value *value, bool named);
/* A name from a target, without quotes. */
void name_format(struct buffer *out, const char *name);
/* The local date and time between `before` and `after`; nothing for the time 0. */
void date_format(struct buffer *out, const char *before, s64 seconds, u64 nanoseconds, const char *after);
/* "scan (/opt/libgc.so+0x1139) gc.c:12" */
void frame_format(struct buffer *out, const struct frame *frame);

/* Whether strace's format shows one of the next fields, of `count` in all, in place of that at `index`. */
static inline bool value_is_replaced(const struct value_style *style, const struct field *fields,
				     const struct value *values, u32 index, u32 count)
{
	while (++index < count && (fields[index].flags & FIELD_INSTEAD))
		if (values[index].state == VALUE_SET &&
		    (style->verbose || !(fields[index].flags & FIELD_VERBOSE)))
			return true;
	return false;
}

static inline bool value_is_shown(const struct value_style *style, const struct field *field,
				  const struct value *value)
{
	return value->state != VALUE_ABSENT && (style->verbose || !(field->flags & FIELD_VERBOSE)) &&
	       !(style->strace && (field->flags & FIELD_EXTRA));
}
