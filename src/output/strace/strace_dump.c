#include "output/strace/strace_dump.h"

#define ROW_SZ 16

static bool is_chosen(const struct fd_choice *choice, s64 fd)
{
	for (size_t i = 0; i < choice->listed.count; i++)
		if (choice->listed.items[i] == fd)
			return !choice->inverted;
	return fd >= 0 && choice->inverted;
}

static void add_row(struct buffer *out, const u8 *bytes, u32 size)
{
	for (u32 i = 0; i < ROW_SZ; i++) {
		if (i < size)
			buffer_printf(out, "%02x ", bytes[i]);
		else
			buffer_add_text(out, "   ");
		if (i % 8 == 7)
			buffer_add_char(out, ' ');
	}
	for (u32 i = 0; i < ROW_SZ; i++) {
		u8 byte = i < size ? bytes[i] : ' ';

		buffer_add_char(out, (char)(byte >= ' ' && byte <= '~' ? byte : '.'));
	}
	buffer_add_text(out, " |\n");
}

static void add_bytes(struct buffer *out, const struct value *data)
{
	if (data->state != VALUE_SET)
		return;
	for (u32 at = 0; at < data->size; at += ROW_SZ) {
		buffer_printf(out, " | %05x  ", at);
		add_row(out, (const u8 *)data->bytes + at, data->size - at);
	}
	if (data->cut)
		buffer_printf(out, " | <only the first %u bytes were kept>\n", data->size);
}

/* Moves both to the member of that name, if there is one. */
static bool enter_member(const struct field **field, const struct value **value, const char *name)
{
	if ((*value)->state != VALUE_SET || (*field)->type != FIELD_STRUCT)
		return false;
	for (u32 i = 0; i < (*field)->member_count; i++) {
		if (!strcmp((*field)->members[i].name, name)) {
			*field = &(*field)->members[i];
			*value = &(*value)->items[i];
			return true;
		}
	}
	return false;
}

static void add_data(struct buffer *out, const struct field *field, const struct value *value);

/* `value` is an iovec or a message. */
static void add_element(struct buffer *out, const struct field *field, const struct value *value, u32 index)
{
	if (enter_member(&field, &value, "iov_base") && value->state == VALUE_SET && value->size) {
		buffer_printf(out, " * %u bytes in buffer %u\n", value->size, index);
		add_bytes(out, value);
	} else if (enter_member(&field, &value, "msg_hdr") && enter_member(&field, &value, "msg_iov") &&
		   value->state == VALUE_SET) {
		buffer_printf(out, " = %u buffers in vector %u\n", value->size, index);
		add_data(out, field, value);
	}
}

/* The kernel moves nothing through an array that it cannot read to its end. */
static bool ends_in_fault(const struct value *array)
{
	return array->size && array->items[array->size - 1].state == VALUE_UNREADABLE;
}

/* `value` is a buffer, a message, or an array of iovecs or of messages. */
static void add_data(struct buffer *out, const struct field *field, const struct value *value)
{
	if (field->type == FIELD_BYTES)
		add_bytes(out, value);
	else if (enter_member(&field, &value, "msg_iov"))
		add_data(out, field, value);
	else if (field->type == FIELD_ARRAY && value->state == VALUE_SET && !ends_in_fault(value))
		for (u32 i = 0; i < value->size; i++)
			add_element(out, field->members, &value->items[i], i);
}

/* Some calls move data without being a read or a write to an analysis. */
static enum call_action direction_of(const struct event_type *type)
{
	const char *name = event_type_in_group(type, "syscall");

	if (!strcmp(name, "vmsplice") || !strncmp(name, "mq_timedsend", strlen("mq_timedsend")))
		return CALL_WRITE;
	return strncmp(name, "mq_timedreceive", strlen("mq_timedreceive")) ? type->action : CALL_READ;
}

void strace_add_dump(struct buffer *out, const struct event *call, const struct fd_choice *reads,
		     const struct fd_choice *writes)
{
	const struct event_type *type = call->type;

	if (type->field_count < 2 || type->fields[0].type != FIELD_FD || call->args[0].state != VALUE_SET ||
	    (fd_choice_is_empty(reads) && fd_choice_is_empty(writes)))
		return;
	enum call_action direction = direction_of(type);

	if ((direction == CALL_READ || direction == CALL_WRITE) &&
	    is_chosen(direction == CALL_READ ? reads : writes, call->args[0].items[FD_NUMBER].i))
		add_data(out, &type->fields[1], &call->args[1]);
}
