#include "output/perfetto/perfetto_writer.h"

#include "base/escape.h"
#include "model/codes.h"
#include "output/values.h"

enum {
	ENTRY_IID = 1,
	ENTRY_TEXT = 2,
	FRAME_FUNCTION = 2,
	FRAME_MAPPING = 3,
	FRAME_OFFSET = 4,
	CALLSTACK_FRAME = 2,
	MAPPING_PATH = 7,

	ANNOTATION_NAME_IID = 1,
	ANNOTATION_BOOL = 2,
	ANNOTATION_INT = 4,
	ANNOTATION_DOUBLE = 5,
	ANNOTATION_TEXT = 6,
	ANNOTATION_POINTER = 7,
	ANNOTATION_MEMBER = 11,
	ANNOTATION_ELEMENT = 12,
	ANNOTATION_TEXT_IID = 17,
};

void perfetto_add_text(struct buffer *out, u32 field, const char *bytes, size_t size)
{
	size_t text = protobuf_begin(out, field);

	escape_text(out, bytes, size, ESCAPE_BARE);
	protobuf_end(out, text);
}

static u64 find_iid(const struct perfetto_writer *writer, enum interned_kind kind, u64 id)
{
	return map_get_number(&writer->iids, hash_mix(kind, id));
}

/* Writes an entry that holds `fields`, and empties those. */
static u64 add_entry(struct perfetto_writer *writer, enum interned_kind kind, u64 id, struct buffer *fields)
{
	struct buffer *out = &writer->stream.buf;
	size_t packet = perfetto_begin_packet(out), data = protobuf_begin(out, PACKET_INTERNED_DATA);
	size_t entry = protobuf_begin(out, kind);
	u64 iid = writer->iids.count + 1;

	protobuf_number(out, ENTRY_IID, iid);
	buffer_add(out, fields->data, fields->size);
	protobuf_end(out, entry);
	protobuf_end(out, data);
	protobuf_end(out, packet);
	map_put_number(&writer->iids, hash_mix(kind, id), iid);
	buffer_free(fields);
	return iid;
}

u64 perfetto_intern(struct perfetto_writer *writer, enum interned_kind kind, const char *bytes, size_t size)
{
	u64 id = hash_bytes(0, bytes, size), iid = find_iid(writer, kind, id);
	struct buffer fields = { 0 };

	if (iid)
		return iid;
	perfetto_add_text(&fields, ENTRY_TEXT, bytes, size);
	return add_entry(writer, kind, id, &fields);
}

static u64 intern_mapping(struct perfetto_writer *writer, const char *file)
{
	u64 id = hash_text(0, file), iid = find_iid(writer, INTERNED_MAPPING, id);
	struct buffer fields = { 0 };

	if (iid)
		return iid;
	/* Perfetto puts a slash before each part of a path. */
	if (file) {
		file += *file == '/';
		protobuf_number(&fields, MAPPING_PATH,
				perfetto_intern(writer, INTERNED_PATH, file, strlen(file)));
	}
	return add_entry(writer, INTERNED_MAPPING, id, &fields);
}

static u64 intern_frame(struct perfetto_writer *writer, const struct frame *frame)
{
	u64 iid = find_iid(writer, INTERNED_FRAME, frame->id);
	const char *function = frame->function ? frame->function : "[unknown]";
	struct buffer fields = { 0 };

	if (iid)
		return iid;
	protobuf_number(&fields, FRAME_FUNCTION,
			perfetto_intern(writer, INTERNED_FUNCTION, function, strlen(function)));
	protobuf_number(&fields, FRAME_MAPPING, intern_mapping(writer, frame->file));
	protobuf_number(&fields, FRAME_OFFSET, frame->offset);
	return add_entry(writer, INTERNED_FRAME, frame->id, &fields);
}

u64 perfetto_intern_callstack(struct perfetto_writer *writer, const struct stack *stack)
{
	static const struct frame missing = { .function = "[cut]" };
	u64 iid = find_iid(writer, INTERNED_CALLSTACK, stack->id);
	struct buffer fields = { 0 };

	if (iid)
		return iid;
	if (stack->cut || !stack->depth)
		protobuf_number(&fields, CALLSTACK_FRAME, intern_frame(writer, &missing));
	for (u32 i = stack->depth; i--;)
		protobuf_number(&fields, CALLSTACK_FRAME, intern_frame(writer, stack->frames[i]));
	return add_entry(writer, INTERNED_CALLSTACK, stack->id, &fields);
}

static u64 intern_stack_text(struct perfetto_writer *writer, const struct stack *stack)
{
	u64 iid = find_iid(writer, INTERNED_ANNOTATION_TEXT, stack->id);
	struct buffer fields = { 0 };

	if (iid)
		return iid;
	size_t text = protobuf_begin(&fields, ENTRY_TEXT);

	for (u32 i = 0; i < stack->depth; i++) {
		frame_format(&fields, stack->frames[i]);
		buffer_add_char(&fields, '\n');
	}
	buffer_add_text(&fields, stack->cut ? "[cut]\n" : "");
	protobuf_end(&fields, text);
	return add_entry(writer, INTERNED_ANNOTATION_TEXT, stack->id, &fields);
}

/* Where an annotation goes, and what it is called: `name` alone, or joined to `suffix`. */
struct annotation_place {
	u32 field;
	const char *name, *suffix; /* they last as long as the trace */
};

static size_t begin_annotation(struct perfetto_writer *writer, struct buffer *body,
			       struct annotation_place place)
{
	size_t annotation = protobuf_begin(body, place.field);
	u64 id = (uintptr_t)place.name ^ ((u64)(uintptr_t)place.suffix << 17);

	if (!place.name)
		return annotation;
	u64 iid = find_iid(writer, INTERNED_ANNOTATION_NAME, id);

	if (!iid) {
		struct buffer fields = { 0 };
		size_t text = protobuf_begin(&fields, ENTRY_TEXT);

		buffer_printf(&fields, place.suffix ? "%s_%s" : "%s", place.name, place.suffix);
		protobuf_end(&fields, text);
		iid = add_entry(writer, INTERNED_ANNOTATION_NAME, id, &fields);
	}
	protobuf_number(body, ANNOTATION_NAME_IID, iid);
	return annotation;
}

static void annotate_value(struct perfetto_writer *writer, struct buffer *body, struct annotation_place place,
			   const struct field *field, const struct value *value);

static void annotate_with_text(struct buffer *body, const struct field *field, const struct value *value)
{
	static const struct value_style style = { .strace = true };
	size_t text = protobuf_begin(body, ANNOTATION_TEXT);
	/* A descriptor's path is read from its end. */
	bool from_end = field == &fd_members[FD_PATH];

	if (value->state == VALUE_UNREADABLE) {
		buffer_add_text(body, value_is_optimized_out(value) ? "<optimized out>" : "<unreadable>");
	} else if (value->state == VALUE_POINTER) {
		buffer_add_text(body, "NULL");
	} else if (field_is_text(field)) {
		buffer_add(body, "...", value->cut && from_end ? 3 : 0);
		escape_text(body, value->bytes, value->size,
			    field->type == FIELD_BYTES ? ESCAPE_ASCII : ESCAPE_BARE);
		buffer_add(body, "...", value->cut && !from_end ? 3 : 0);
	} else {
		value_format(body, &style, field, value);
	}
	protobuf_end(body, text);
}

static void annotate_items(struct perfetto_writer *writer, struct buffer *body, const struct field *field,
			   const struct value *value)
{
	bool is_array = field->type == FIELD_ARRAY;
	size_t start = body->size;

	for (u32 i = 0; i < value->size; i++) {
		const struct field *member = &field->members[is_array ? 0 : i];
		struct annotation_place place = { .field = is_array ? ANNOTATION_ELEMENT : ANNOTATION_MEMBER,
						  .name = is_array ? NULL : member->name };

		annotate_value(writer, body, place, member, &value->items[i]);
	}
	if (value->cut) {
		size_t more = begin_annotation(
			writer, body,
			is_array ? (struct annotation_place){ .field = ANNOTATION_ELEMENT }
				 : (struct annotation_place){ .field = ANNOTATION_MEMBER, .name = "cut" });

		protobuf_text(body, ANNOTATION_TEXT, "...");
		protobuf_end(body, more);
	}
	if (body->size == start)
		protobuf_text(body, ANNOTATION_TEXT, is_array ? "[]" : "{}");
}

/* As in JSON, a descriptor becomes fd, fd_path and so on, and a buffer that was not filled is left out. */
static void annotate_value(struct perfetto_writer *writer, struct buffer *body, struct annotation_place place,
			   const struct field *field, const struct value *value)
{
	enum field_type type = value->state == VALUE_SET ? field->type : FIELD_NONE;

	if (value->state == VALUE_ABSENT || (value->state == VALUE_POINTER && value->u))
		return;
	for (u32 i = 0; type == FIELD_FD && place.name && i < FD_MEMBER_COUNT; i++) {
		place.suffix = i == FD_NUMBER ? NULL : fd_members[i].name;
		if (value->items[i].state != VALUE_ABSENT)
			annotate_value(writer, body, place, &fd_members[i], &value->items[i]);
	}
	if (type == FIELD_FD && place.name)
		return;
	size_t annotation = begin_annotation(writer, body, place);

	if (type == FIELD_INT || (type == FIELD_UINT && value->i >= 0))
		protobuf_number(body, ANNOTATION_INT, value->u);
	else if (type == FIELD_BOOL)
		protobuf_number(body, ANNOTATION_BOOL, !!value->u);
	else if (type == FIELD_HEX || type == FIELD_POINTER)
		protobuf_number(body, ANNOTATION_POINTER, value->u);
	else if (type == FIELD_FLOAT)
		protobuf_fixed64(body, ANNOTATION_DOUBLE, value->u);
	else if (type == FIELD_FD)
		annotate_value(writer, body,
			       (struct annotation_place){ .field = ANNOTATION_MEMBER, .name = "fd" }, field,
			       value);
	else if (type == FIELD_STRUCT || type == FIELD_ARRAY)
		annotate_items(writer, body, field, value);
	else
		annotate_with_text(body, field, value);
	protobuf_end(body, annotation);
}

static void annotate_number(struct perfetto_writer *writer, struct buffer *body, const char *name, u32 field,
			    u64 number)
{
	size_t annotation = begin_annotation(
		writer, body, (struct annotation_place){ .field = TRACK_EVENT_ANNOTATION, .name = name });

	protobuf_number(body, field, number);
	protobuf_end(body, annotation);
}

void perfetto_annotate(struct perfetto_writer *writer, struct buffer *body, const struct event *event)
{
	const struct event_type *type = event->type;

	for (u32 i = 0; i < type->field_count; i++)
		annotate_value(writer, body,
			       (struct annotation_place){ .field = TRACK_EVENT_ANNOTATION,
							  .name = type->fields[i].name },
			       &type->fields[i], &event->args[i]);
	if (event->error) {
		annotate_number(writer, body, "ret", ANNOTATION_INT, (u64)-1);
		size_t annotation = begin_annotation(
			writer, body,
			(struct annotation_place){ .field = TRACK_EVENT_ANNOTATION, .name = "errno" });
		size_t text = protobuf_begin(body, ANNOTATION_TEXT);

		errno_format(body, event->error);
		protobuf_end(body, text);
		protobuf_end(body, annotation);
	} else if (event->ret.state == VALUE_SET &&
		   (type->ret.type == FIELD_NAMES || type->ret.type == FIELD_OCTAL)) {
		annotate_number(writer, body, "ret", ANNOTATION_INT, event->ret.u);
	} else {
		annotate_value(writer, body,
			       (struct annotation_place){ .field = TRACK_EVENT_ANNOTATION, .name = "ret" },
			       &type->ret, &event->ret);
	}
	if (event->flags & EVENT_UNFINISHED)
		annotate_number(writer, body, "unfinished", ANNOTATION_BOOL, true);
	if (event->flags & EVENT_BEGAN_EARLIER)
		annotate_number(writer, body, "began_earlier", ANNOTATION_BOOL, true);
	if (event->stack)
		annotate_number(writer, body, "stack", ANNOTATION_TEXT_IID,
				intern_stack_text(writer, event->stack));
}

void perfetto_writer_free(struct perfetto_writer *writer)
{
	buffer_free(&writer->stream.buf);
	map_free(&writer->iids, NULL);
}
