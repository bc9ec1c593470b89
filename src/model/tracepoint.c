/*
 * A format has a line such as this for each field:
 *
 *	field:__data_loc char[] name;	offset:8;	size:4;	signed:0;
 *
 * Its "print fmt" is C that only the kernel can evaluate in full, so it is not read.
 */
#include "model/tracepoint.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/cursor.h"
#include "base/text.h"

enum field_location {
	PLACE_FIXED,
	PLACE_DATA_LOC, /* the field holds a size and an offset from the record's start */
	PLACE_REL_LOC,	/* the same, from the field's end */
	PLACE_REST,	/* to the record's end */
};

struct layout {
	enum field_location place;
	u32 offset, size;
	u32 number_sz; /* of the field, or of each element */
};

struct tracepoint {
	struct event_type type;
	u32 id;
	ARRAY(struct field) fields;
	ARRAY(struct layout) layouts;
	struct arena names, values;
};

/* The format gives an array's size in bytes, and its length only as the source spelt it. */
static const struct {
	const char *names; /* each between bars */
	u32 size;
	bool is_signed;
} known_types[] = {
	{ "|u8|__u8|uint8_t|unsigned char|bool|", 1, false },
	{ "|s8|__s8|int8_t|signed char|", 1, true },
	{ "|u16|__u16|uint16_t|unsigned short|umode_t|__le16|", 2, false },
	{ "|s16|__s16|int16_t|short|", 2, true },
	{ "|u32|__u32|uint32_t|unsigned int|unsigned|uid_t|gid_t|__le32|", 4, false },
	{ "|s32|__s32|int32_t|int|pid_t|clockid_t|key_t|", 4, true },
	{ "|u64|__u64|uint64_t|unsigned long|unsigned long long|size_t|__le64|", 8, false },
	{ "|s64|__s64|int64_t|long|long long|loff_t|off_t|", 8, true },
};

static struct cursor trimmed(struct cursor text)
{
	while (text.at < text.end && isspace(*text.at))
		text.at++;
	while (text.at < text.end && isspace(text.end[-1]))
		text.end--;
	return text;
}

/* Takes what comes before `stop`, and passes that too. */
static struct cursor take_until(struct cursor *text, char stop)
{
	const u8 *found = memchr(text->at, stop, cursor_left(text));
	struct cursor part = cursor_take(text, found ? (size_t)(found - text->at) : cursor_left(text));

	cursor_take(text, !!found);
	return trimmed(part);
}

static bool take_word(struct cursor *text, const char *word)
{
	if (cursor_left(text) < strlen(word) || memcmp(text->at, word, strlen(word)) != 0)
		return false;
	cursor_take(text, strlen(word));
	*text = trimmed(*text);
	return true;
}

static bool is_word(struct cursor text, const char *word)
{
	return take_word(&text, word) && !cursor_left(&text);
}

/* -1 unless all of the text is a number of at most 9 digits. */
static s32 number_of(struct cursor text)
{
	s32 number = cursor_left(&text) && cursor_left(&text) <= 9 ? 0 : -1;

	while (number >= 0 && cursor_left(&text)) {
		u8 digit = cursor_u8(&text);

		number = isdigit(digit) ? number * 10 + (digit - '0') : -1;
	}
	return number;
}

static s32 take_number(struct cursor *line, const char *label)
{
	struct cursor part = take_until(line, ';');

	return take_word(&part, label) ? number_of(part) : -1;
}

/* Takes the identifier off the end. */
static struct cursor take_name(struct cursor *text)
{
	struct cursor name = { .at = text->end, .end = text->end };

	while (name.at > text->at && (isalnum(name.at[-1]) || name.at[-1] == '_'))
		name.at--;
	text->end = name.at;
	*text = trimmed(*text);
	return name;
}

/* 0 if the type is not known. */
static u32 size_of_type(struct cursor type, bool *is_signed)
{
	char *barred = memory_format("|%.*s|", (int)cursor_left(&type), type.at);
	u32 size = 0;

	for (size_t i = 0; i < COUNT_OF(known_types) && !size; i++) {
		if (strstr(known_types[i].names, barred)) {
			size = known_types[i].size;
			*is_signed = known_types[i].is_signed;
		}
	}
	free(barred);
	return size;
}

static bool is_number_size(u32 size)
{
	return size == 1 || size == 2 || size == 4 || size == 8;
}

/* `length` is not above 0 where it is unknown. */
static void choose_type(struct tracepoint *tracepoint, struct field *field, struct layout *layout,
			struct cursor type, bool is_array, s32 length, bool is_signed)
{
	bool is_pointer = memchr(type.at, '*', cursor_left(&type)), known_signed = is_signed;
	u32 known_sz = is_pointer ? sizeof(u64) : size_of_type(type, &known_signed);

	layout->number_sz = !is_array ? layout->size : length > 0 ? layout->size / (u32)length : known_sz;
	/* A syscall's arguments each take an unsigned word, whatever their types. */
	if (!is_array && known_sz && known_sz <= layout->size) {
		layout->number_sz = known_sz;
		is_signed = known_signed;
	}
	enum field_type number = is_pointer		 ? FIELD_POINTER
				 : is_word(type, "bool") ? FIELD_BOOL
				 : is_signed		 ? FIELD_INT
							 : FIELD_UINT;

	if (is_array && is_word(type, "char")) {
		field->type = FIELD_STRING;
	} else if (!is_number_size(layout->number_sz)) {
		*field = (struct field){ .name = field->name, .type = FIELD_BYTES, .flags = FIELD_IN_HEX };
	} else if (is_array) {
		struct field *element = arena_new(&tracepoint->names, 1, sizeof(*element));

		*element = (struct field){ .name = "", .type = number };
		*field = (struct field){
			.name = field->name,
			.type = FIELD_ARRAY,
			.member_count = 1,
			.members = element,
		};
	} else {
		field->type = number;
	}
}

static enum field_location take_place(struct cursor *declaration, s32 size)
{
	if (take_word(declaration, "__data_loc "))
		return PLACE_DATA_LOC;
	if (take_word(declaration, "__rel_loc "))
		return PLACE_REL_LOC;
	return size ? PLACE_FIXED : PLACE_REST;
}

static bool add_field(struct tracepoint *tracepoint, struct cursor line)
{
	struct cursor declaration = take_until(&line, ';');
	s32 offset = take_number(&line, "offset:"), size = take_number(&line, "size:");
	bool is_signed = take_number(&line, "signed:") > 0;
	struct layout layout = { .place = take_place(&declaration, size),
				 .offset = (u32)offset,
				 .size = (u32)size };
	bool is_located = layout.place == PLACE_DATA_LOC || layout.place == PLACE_REL_LOC;
	bool is_array = layout.place != PLACE_FIXED || memchr(declaration.at, '[', cursor_left(&declaration));
	/* "char[] name" where it is located, and otherwise "char name[16]" */
	struct cursor name = is_located ? take_name(&declaration) : declaration;
	struct cursor type = take_until(&declaration, '[');
	s32 length = layout.place == PLACE_FIXED ? number_of(take_until(&declaration, ']')) : 0;

	name = is_located ? name : take_name(&type);
	if (offset < 0 || size < 0 || offset + size > TRACEPOINT_RECORD_SZ_MAX || !cursor_left(&name) ||
	    (is_located && size != sizeof(u32)) || tracepoint->fields.count == TRACEPOINT_FIELDS_MAX)
		return false;
	struct field field = { .name = arena_copy(&tracepoint->names, name.at, cursor_left(&name)) };

	if (text_starts_with(field.name, "common_"))
		return true;
	take_word(&type, "const ");
	choose_type(tracepoint, &field, &layout, type, is_array, length, is_signed);
	array_push(&tracepoint->fields, field);
	array_push(&tracepoint->layouts, layout);
	return true;
}

struct tracepoint *tracepoint_new(const char *subsystem, const char *format, size_t format_sz,
				  struct error *err)
{
	struct tracepoint *tracepoint = NEW(struct tracepoint);
	struct cursor text = cursor_over(format, format_sz), name = cursor_over(NULL, 0);
	bool sound = true;
	s32 id = -1;

	while (sound && cursor_left(&text)) {
		struct cursor line = take_until(&text, '\n');

		if (take_word(&line, "print fmt:"))
			break;
		if (take_word(&line, "name:"))
			name = line;
		else if (take_word(&line, "ID:"))
			id = number_of(line);
		else if (take_word(&line, "field:"))
			sound = add_field(tracepoint, line);
	}
	tracepoint->id = (u32)id;
	tracepoint->type = (struct event_type){
		.name = memory_format("tp:%s:%.*s", subsystem, (int)cursor_left(&name), name.at),
		.shape = SHAPE_INSTANT,
		.field_count = (u32)tracepoint->fields.count,
		.fields = tracepoint->fields.items,
	};
	if (sound && id >= 0 && cursor_left(&name))
		return tracepoint;
	error_fill(err, ERROR_FAILURE, "the format of %s is damaged: %s", tracepoint->type.name,
		   sound ? "it lacks a name or an ID" : "a field is not as the kernel writes them");
	tracepoint_free(tracepoint);
	return NULL;
}

void tracepoint_free(struct tracepoint *tracepoint)
{
	if (!tracepoint)
		return;
	free((char *)tracepoint->type.name);
	free(tracepoint->fields.items);
	free(tracepoint->layouts.items);
	arena_free(&tracepoint->names);
	arena_free(&tracepoint->values);
	free(tracepoint);
}

const struct event_type *tracepoint_type(const struct tracepoint *tracepoint)
{
	return &tracepoint->type;
}

u32 tracepoint_id(const struct tracepoint *tracepoint)
{
	return tracepoint->id;
}

static struct cursor bytes_of(const struct layout *layout, struct cursor record)
{
	struct cursor rest = record;

	cursor_take(&rest, layout->offset);
	if (layout->place == PLACE_REST || cursor_overran(&rest))
		return rest;
	if (layout->place == PLACE_FIXED)
		return cursor_take(&rest, layout->size);
	u32 location = cursor_u32(&rest);

	if (layout->place == PLACE_DATA_LOC && !cursor_overran(&rest))
		rest = record;
	cursor_take(&rest, location & 0xffff);
	return cursor_overran(&rest) ? rest : cursor_take(&rest, location >> 16);
}

static struct value take_value(struct cursor *bytes, const struct field *field, u32 size)
{
	u64 number = cursor_number(bytes, size), sign = (u64)1 << (8 * size - 1);

	return value_uint(field->type == FIELD_INT ? (number ^ sign) - sign : number);
}

const struct value *tracepoint_decode(struct tracepoint *tracepoint, const void *record, size_t record_sz)
{
	/* Fields that overlap must not make a small record into a vast event. */
	size_t bytes_left = record_sz = MIN(record_sz, TRACEPOINT_RECORD_SZ_MAX);

	arena_reset(&tracepoint->values);
	struct value *values = arena_alloc(&tracepoint->values, tracepoint->fields.count * sizeof(*values));

	for (size_t i = 0; i < tracepoint->fields.count; i++) {
		const struct field *field = &tracepoint->fields.items[i];
		const struct layout *layout = &tracepoint->layouts.items[i];
		struct cursor bytes = bytes_of(layout, cursor_over(record, record_sz));
		size_t size = cursor_left(&bytes);

		if (cursor_overran(&bytes) || size > bytes_left) {
			values[i] = value_unreadable(0);
			continue;
		}
		bytes_left -= size;
		if (field->type == FIELD_STRING) {
			values[i] = value_bytes(bytes.at, strnlen((const char *)bytes.at, size));
		} else if (field->type == FIELD_BYTES) {
			values[i] = value_bytes(bytes.at, size);
		} else if (field->type == FIELD_ARRAY) {
			size_t count = size / layout->number_sz;
			struct value *items = arena_alloc(&tracepoint->values, count * sizeof(*items));

			for (size_t at = 0; at < count; at++)
				items[at] = take_value(&bytes, field->members, layout->number_sz);
			values[i] = value_items(items, count);
		} else {
			values[i] = take_value(&bytes, field, layout->number_sz);
		}
	}
	return values;
}
