#include "output/values.h"

#include <ctype.h>
#include <net/if.h>
#include <sys/sysmacros.h>
#include <time.h>

#include "base/clock.h"
#include "base/escape.h"
#include "model/codes.h"

static bool is_binary(const struct value *text)
{
	for (u32 i = 0; i < text->size; i++) {
		u8 byte = (u8)text->bytes[i];

		if (byte > '~' || (byte < ' ' && (byte < '\t' || byte > '\r')))
			return true;
	}
	return false;
}

static void add_escaped(struct buffer *out, const struct value_style *style, const struct value *text,
			unsigned how)
{
	if (style->hex == HEX_ALWAYS || (style->hex == HEX_IF_BINARY && is_binary(text)))
		how |= ESCAPE_HEX;
	if (style->hex == HEX_ESCAPES)
		how |= ESCAPE_NO_OCTAL;
	escape_text(out, text->bytes, text->size, how | (style->strace ? ESCAPE_ASCII : 0));
}

static void add_fd_name(struct buffer *out, const struct value_style *style, const struct value *members)
{
	const struct value *path = &members[FD_PATH], *socket = &members[FD_SOCKET];
	const struct value *device = &members[FD_DEVICE];

	colour_add(out, style, COLOUR_PATH);
	buffer_add_char(out, '<');
	if (style->endpoints && socket->state == VALUE_SET)
		escape_text(out, socket->bytes, socket->size, ESCAPE_BARE);
	else if (path->state != VALUE_SET)
		buffer_add_char(out, '?');
	else {
		/* A path is read from its end, so its start is what is missing. */
		if (path->cut)
			buffer_add_text(out, "...");
		add_escaped(out, style, path, ESCAPE_ANGLES);
	}
	if (style->devices && device->state == VALUE_SET) {
		buffer_add_char(out, '<');
		escape_text(out, device->bytes, device->size, ESCAPE_ANGLES);
		buffer_add_char(out, '>');
	}
	buffer_add_char(out, '>');
	if (members[FD_DELETED].state == VALUE_SET && members[FD_DELETED].u)
		buffer_add_text(out, "(deleted)");
	colour_add(out, style, COLOUR_OFF);
}

static void add_raw_constant(struct buffer *out, const struct names *names, u64 number)
{
	bool is_small_negative = (s64)number < 0 && (s64)number >= INT16_MIN;

	names_format(out, &(struct names){ .rest = is_small_negative ? REST_DECIMAL : names->rest }, number,
		     false);
}

/* Where it starts with a number, no name applies. */
static bool has_name(const struct buffer *out, size_t start)
{
	return !isdigit((u8)out->data[start + (out->data[start] == '-')]);
}

static void add_constant(struct buffer *out, const struct value_style *style, const struct names *names,
			 u64 number)
{
	size_t start = out->size;

	names_format(out, names, number, !style->strace);
	if (!style->strace)
		return;
	bool named = has_name(out, start);
	bool is_enum = names->count && names->items[names->count - 1].mask == UINT64_MAX;

	if (!named && (number || is_enum) && names->unknown && style->constants != CONSTANTS_RAW) {
		out->size = start;
		/* An enum is an int, whose sign was extended. */
		buffer_printf(
			out, *names->unknown == '?' ? "%#llx /* %s */" : "%#llx /* %s??? */",
			(unsigned long long)(is_enum && (s64)number == (s32)number ? (u32)number : number),
			names->unknown);
	} else if (named && style->constants != CONSTANTS_NAMED) {
		out->size = start;
		add_raw_constant(out, names, number);
		if (style->constants == CONSTANTS_BOTH) {
			buffer_add_text(out, " /* ");
			names_format(out, names, number, false);
			buffer_add_text(out, " */");
		}
	}
}

/* False unless the field names this very number, or marks those that it does not. */
static bool add_special(struct buffer *out, const struct value_style *style, const struct field *field,
			u64 number)
{
	if (!field->names || !(names_find(field->names, number) || (style->strace && field->names->unknown)))
		return false;
	add_constant(out, style, field->names, number);
	return true;
}

static void add_fd(struct buffer *out, const struct value_style *style, const struct field *field,
		   const struct value *members)
{
	if (!add_special(out, style, field, members[FD_NUMBER].u))
		buffer_add_signed(out, members[FD_NUMBER].i);
	bool wanted = style->paths || (style->endpoints && members[FD_SOCKET].state == VALUE_SET) ||
		      (style->devices && members[FD_DEVICE].state == VALUE_SET);

	if (wanted && members[FD_PATH].state != VALUE_ABSENT)
		add_fd_name(out, style, members);
}

static void add_sigset(struct buffer *out, u64 set)
{
	if (__builtin_popcountll(set) >= SIGNAL_MAX * 2 / 3) {
		buffer_add_char(out, '~');
		set = ~set;
	}
	buffer_add_char(out, '[');
	for (; set; set &= set - 1) {
		buffer_add_text(out,
				names_find(&signal_names, (u64)__builtin_ctzll(set) + 1) + strlen("SIG"));
		if (set & (set - 1))
			buffer_add_char(out, ' ');
	}
	buffer_add_char(out, ']');
}

static void add_date_between(struct buffer *out, const char *before, s64 seconds, u64 fraction, int digits,
			     const char *after)
{
	enum {
		DATE_SZ = 48
	};
	struct tm local;

	if ((!seconds && !fraction) || !localtime_r(&(time_t){ seconds }, &local))
		return;
	buffer_add_text(out, before);
	out->size += strftime(buffer_room(out, DATE_SZ), DATE_SZ, "%FT%T", &local);
	if (fraction)
		buffer_printf(out, ".%0*llu", digits, (unsigned long long)fraction);
	out->size += strftime(buffer_room(out, DATE_SZ), DATE_SZ, "%z", &local);
	buffer_add_text(out, after);
}

void date_format(struct buffer *out, const char *before, s64 seconds, u64 nanoseconds, const char *after)
{
	add_date_between(out, before, seconds, nanoseconds, 9, after);
}

/* `value` is a structure of seconds and a fraction, or seconds that `next`, if it is there, may refine. */
static void add_date(struct buffer *out, const struct field *field, const struct value *value, bool has_next)
{
	if (!(field->flags & FIELD_DATE) || value->state != VALUE_SET)
		return;
	if (field->type == FIELD_STRUCT && field->member_count > 1) {
		field = field->members;
		value = value->items;
		has_next = true;
	}
	u64 scale = !has_next			    ? 0
		    : strstr(field[1].name, "nsec") ? 1
		    : strstr(field[1].name, "usec") ? 1000
						    : 0;

	if (value->state == VALUE_SET && (!scale || value[1].u < NS_PER_S / scale))
		add_date_between(out, " /* ", value->i, scale ? value[1].u : 0, scale == 1 ? 9 : 6, " */");
}

static bool is_zero(const struct field *field, const struct value *value)
{
	if (!field_has_items(field) || value->state != VALUE_SET)
		return !value->u;
	for (u32 i = 0; field->type != FIELD_FD && i < value->size; i++)
		if (!is_zero(&field->members[field->type == FIELD_ARRAY ? 0 : i], &value->items[i]))
			return false;
	return field->type != FIELD_FD;
}

/* Whether strace's format has no place for this member, as opposed to abridging it. */
static bool is_left_out(const struct value_style *style, const struct field *field, const struct value *value,
			u32 index)
{
	const struct field *member = &field->members[index];
	const struct value *item = &value->items[index];

	if ((member->flags & FIELD_NONZERO) && is_zero(member, item))
		return true;
	if ((member->flags & FIELD_IF_CHANGED) && index && item[-1].state == VALUE_SET &&
	    item[-1].u == item->u)
		return true;
	return value_is_replaced(style, field->members, value->items, index, field->member_count);
}

/* The two characters that go around a structure or an array, or NULL. */
static const char *brackets_of(const struct value_style *style, const struct field *field,
			       const struct value *value)
{
	bool is_array = field->type == FIELD_ARRAY;
	u32 count = value->cut;

	if (!style->strace || !(field->flags & (FIELD_BARE | FIELD_ORED | FIELD_LIST)))
		return is_array ? "[]" : "{}";
	if (!(field->flags & FIELD_LIST))
		return NULL;
	for (u32 i = 0; i < value->size; i++)
		count += is_array ||
			 (value->items[i].state != VALUE_ABSENT && !(field->members[i].flags & FIELD_GLUED));
	return count == 1 ? NULL : "[]";
}

static void add_struct(struct buffer *out, const struct value_style *style, const struct field *field,
		       const struct value *value)
{
	const char *brackets = brackets_of(style, field, value);
	bool more = value->cut, first = true, ored = style->strace && (field->flags & FIELD_ORED);

	if (brackets)
		buffer_add_char(out, brackets[0]);
	for (u32 i = 0; i < field->member_count; i++) {
		const struct field *member = &field->members[i];
		const struct value *item = &value->items[i];

		if (style->strace && is_left_out(style, field, value, i))
			continue;
		if (!value_is_shown(style, member, item)) {
			more |= item->state != VALUE_ABSENT &&
				!(style->strace && (member->flags & (FIELD_EXTRA | FIELD_INSTEAD)));
			continue;
		}
		if (!first && !(style->strace && (member->flags & FIELD_GLUED)))
			buffer_add_text(out, ored ? "|" : ", ");
		first = false;
		if (style->strace) {
			value_format_labelled(out, style, member, item, true);
			add_date(out, member, item, i + 1 < field->member_count);
		} else {
			buffer_add_text(out, member->name);
			buffer_add(out, ": ", 2);
			value_format(out, style, member, item);
		}
	}
	if (ored && first)
		buffer_add_char(out, '0');
	if (more)
		buffer_add_text(out, first ? "..." : ", ...");
	if (brackets)
		buffer_add_char(out, brackets[1]);
}

static void add_array(struct buffer *out, const struct value_style *style, const struct field *field,
		      const struct value *value)
{
	const char *between = style->strace && (field->flags & FIELD_SPACED) ? " " : ", ";
	bool limited = style->strace && !style->verbose && !(field->flags & FIELD_SPACED);
	/* An array that runs into memory that cannot be read ends with an element that says where. */
	bool faulted = style->strace && value->cut && value->size &&
		       value->items[value->size - 1].state == VALUE_UNREADABLE;
	u32 readable = value->size - faulted, count = limited ? MIN(readable, style->limit) : readable;
	const char *brackets = brackets_of(style, field, value);

	if (brackets)
		buffer_add_char(out, brackets[0]);
	for (u32 i = 0; i < count; i++) {
		struct value item = value->items[i];

		if (style->strace && field->members->type == FIELD_STRING && item.size > style->limit) {
			item.size = style->limit;
			item.cut = true;
		}
		if (i)
			buffer_add_text(out, between);
		if (style->strace) {
			value_format_labelled(out, style, field->members, &item, false);
			add_date(out, field->members, &item, false);
		} else {
			value_format(out, style, field->members, &item);
		}
	}
	if (value->cut || count < value->size) {
		buffer_add_text(out, count ? between : "");
		buffer_add_text(out, "...");
	}
	if (faulted && count == readable)
		buffer_printf(out, " /* %#llx */", (unsigned long long)value->items[count].u);
	if (brackets)
		buffer_add_char(out, brackets[1]);
}

static void add_address(struct buffer *out, u64 address)
{
	if (address)
		buffer_add_hex(out, address);
	else
		buffer_add(out, "NULL", 4);
}

/* False if it has no name. */
static bool add_interface(struct buffer *out, const struct value_style *style, u32 index)
{
	char name[IF_NAMESIZE];

	if (!index || style->constants == CONSTANTS_RAW ||
	    !style->name_interface(style->context, index, name))
		return false;
	if (style->constants == CONSTANTS_BOTH)
		buffer_printf(out, "%u /* ", index);
	buffer_add_text(out, "if_nametoindex(\"");
	escape_text(out, name, strlen(name), ESCAPE_ASCII);
	buffer_add_text(out, style->constants == CONSTANTS_BOTH ? "\") */" : "\")");
	return true;
}

static void add_number(struct buffer *out, const struct value_style *style, const struct field *field,
		       const struct value *value)
{
	static const struct names octal = { .rest = REST_OCTAL };

	if (add_special(out, style, field, value->u))
		return;
	if (style->name_interface && (field->flags & FIELD_IFINDEX) &&
	    add_interface(out, style, (u32)value->u))
		return;
	u32 flags = style->strace ? field->flags : 0;
	bool in_hex = (field->type == FIELD_HEX || (flags & FIELD_IN_HEX)) && !(flags & FIELD_IN_DECIMAL);

	if (field->type == FIELD_INT && !in_hex) {
		buffer_add_signed(out, value->i);
		if (style->name_task && (field->flags & FIELD_PID) && value->i > 0)
			style->name_task(style->context, out, (s32)value->i);
	} else if (field->type == FIELD_POINTER) {
		add_address(out, value->u);
	} else if (field->type == FIELD_OCTAL) {
		names_format(out, &octal, value->u, false);
	} else if (flags & FIELD_PADDED) {
		buffer_printf(out, "%#016llx", (unsigned long long)value->u);
	} else if (in_hex && value->u) {
		buffer_add_hex(out, value->u);
	} else if ((flags & FIELD_KIB) && value->u > 1024 && value->u % 1024 == 0) {
		buffer_add_unsigned(out, value->u / 1024);
		buffer_add_text(out, "*1024");
	} else {
		buffer_add_unsigned(out, value->u);
	}
}

static void add_unset(struct buffer *out, const struct value_style *style, const struct value *value)
{
	if (value_is_optimized_out(value)) {
		buffer_add_text(out, "<optimized out>");
	} else if (value->state == VALUE_POINTER || (style->strace && value->u)) {
		add_address(out, value->u);
	} else if (style->strace || value->state == VALUE_ABSENT) {
		buffer_add_text(out, "???");
	} else {
		colour_add(out, style, COLOUR_ALERT);
		buffer_add_text(out, value->u ? "<unreadable " : "<unreadable");
		if (value->u)
			buffer_add_hex(out, value->u);
		buffer_add_char(out, '>');
		colour_add(out, style, COLOUR_OFF);
	}
}

static void add_quoted(struct buffer *out, const struct value_style *style, const struct field *field,
		       struct value text)
{
	bool is_data = field->type == FIELD_BYTES;

	if (style->strace && (field->flags & FIELD_TERMINATED) && !text.cut && text.size &&
	    !text.bytes[text.size - 1])
		text.size--;
	if (is_data && style->cuts_data && text.size > style->limit) {
		text.size = style->limit;
		text.cut = true;
	}
	buffer_add_char(out, '"');
	add_escaped(out, style, &text, field->flags & FIELD_IN_HEX ? ESCAPE_HEX : is_data ? ESCAPE_ASCII : 0);
	buffer_add(out, "\"...", text.cut ? 4 : 1);
}

static void add_device(struct buffer *out, const struct value_style *style, u64 device)
{
	bool both = style->constants == CONSTANTS_BOTH;

	if (style->constants != CONSTANTS_NAMED)
		buffer_printf(out, "%#llx%s", (unsigned long long)device, both ? " /* " : "");
	if (style->constants != CONSTANTS_RAW)
		buffer_printf(out, style->strace ? "makedev(%#x, %#x)%s" : "%u:%u%s", major(device),
			      minor(device), both ? " */" : "");
}

void value_format(struct buffer *out, const struct value_style *style, const struct field *field,
		  const struct value *value)
{
	if (value->state != VALUE_SET) {
		add_unset(out, style, value);
		return;
	}
	switch (field->type) {
	case FIELD_BOOL:
		buffer_add_text(out, value->u ? "true" : "false");
		break;
	case FIELD_FLOAT:
		buffer_printf(out, "%.15g", value->f);
		break;
	case FIELD_NAMES:
		add_constant(out, style, field->names, value->u);
		break;
	case FIELD_SIGSET:
		add_sigset(out, value->u);
		break;
	case FIELD_DEVICE:
		add_device(out, style, value->u);
		break;
	case FIELD_STRING:
	case FIELD_BYTES:
		add_quoted(out, style, field, *value);
		break;
	case FIELD_SYMBOL:
		escape_text(out, value->bytes, value->size, 0);
		buffer_add(out, "...", value->cut ? 3 : 0);
		break;
	case FIELD_FD:
		add_fd(out, style, field, value->items);
		break;
	case FIELD_STRUCT:
		add_struct(out, style, field, value);
		break;
	case FIELD_ARRAY:
		add_array(out, style, field, value);
		break;
	default:
		add_number(out, style, field, value);
	}
}

void value_format_labelled(struct buffer *out, const struct value_style *style, const struct field *field,
			   const struct value *value, bool named)
{
	if (field->strace && (value->state == VALUE_SET || (field->flags & FIELD_GLUED))) {
		const char *hole = strchrnul(field->strace, '%');

		buffer_add(out, field->strace, (size_t)(hole - field->strace));
		if (*hole) {
			value_format(out, style, field, value);
			if (!named && field->type == FIELD_INT)
				add_date(out, field, value, false);
			buffer_add_text(out, hole + 1);
		}
		return;
	}
	if (named) {
		buffer_add_text(out, field->name);
		buffer_add_char(out, '=');
	}
	value_format(out, style, field, value);
}

void name_format(struct buffer *out, const char *name)
{
	escape_text(out, name, strlen(name), ESCAPE_BARE);
}

void frame_format(struct buffer *out, const struct frame *frame)
{
	name_format(out, frame->function ? frame->function : "[unknown]");
	if (frame->flags & FRAME_INLINED)
		buffer_add_text(out, " [inlined]");
	if (frame->file) {
		buffer_add_text(out, " (");
		name_format(out, frame->file);
		if (frame->offset) {
			buffer_add_char(out, '+');
			buffer_add_hex(out, frame->offset);
		}
		buffer_add_char(out, ')');
	}
	if (frame->source) {
		buffer_add_char(out, ' ');
		name_format(out, frame->source);
		buffer_printf(out, ":%u", frame->line);
	}
}
