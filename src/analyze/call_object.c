#include "analyze/call_object.h"

#include <unistd.h>

#include "model/tags.h"

#define DESCRIPTORS_NAMED 3
#define COMMAND_LINE_SZ 4096

/* An array of descriptors, as select takes, or of structures that start with one, as poll does. */
static bool is_descriptor_list(const struct field *field)
{
	if (field->type != FIELD_ARRAY || !field->member_count)
		return false;
	field = field->members;
	return field->type == FIELD_FD ||
	       (field->type == FIELD_STRUCT && field->member_count && field->members->type == FIELD_FD);
}

void descriptor_name(struct buffer *out, const struct value *fd)
{
	const struct value *path = &fd->items[FD_PATH], *socket = &fd->items[FD_SOCKET];

	if (socket->state == VALUE_SET) {
		buffer_add(out, socket->bytes, socket->size);
	} else if (path->state == VALUE_SET) {
		buffer_add_text(out, path->cut ? "..." : "");
		buffer_add(out, path->bytes, path->size);
		if (fd->items[FD_DELETED].state == VALUE_SET && fd->items[FD_DELETED].u)
			buffer_add_text(out, " (deleted)");
	} else {
		buffer_add_text(out, "fd ");
		buffer_add_signed(out, fd->items[FD_NUMBER].i);
	}
}

/* Names those in the lists that have this tag. False if there are none. */
static bool add_descriptors(struct buffer *out, const struct event *call, enum field_tag tag)
{
	unsigned count = 0;

	for (u32 at = 0; at < call->type->field_count; at++) {
		const struct field *field = &call->type->fields[at];
		const struct value *list = &call->args[at];

		if (field->tag != tag || !is_descriptor_list(field) || list->state != VALUE_SET)
			continue;
		for (u32 i = 0; i < list->size; i++) {
			const struct value *fd = &list->items[i];

			if (fd->state == VALUE_SET && field->members->type == FIELD_STRUCT)
				fd = fd->items;
			if (fd->state != VALUE_SET || count++ >= DESCRIPTORS_NAMED)
				continue;
			buffer_add_text(out, count > 1 ? ", " : "");
			descriptor_name(out, fd);
		}
	}
	buffer_add_text(out, count > DESCRIPTORS_NAMED ? ", ..." : "");
	return count;
}

u64 call_result(const struct event *call)
{
	bool number = call->type->ret.type == FIELD_INT || call->type->ret.type == FIELD_UINT;

	return number && call->ret.state == VALUE_SET && !call->error && call->ret.i > 0 ? call->ret.u : 0;
}

static const struct value *descriptor(const struct event *call, enum field_tag tag)
{
	return tag_value(call, tag, FIELD_FD, FIELD_FD);
}

/* The index of the field that says best what the call acts on, or -1. */
static int find_object(const struct event_type *type)
{
	static const enum field_tag by_rank[] = { TAG_COPY_FROM, TAG_DESCRIPTOR, TAG_PATH,
						  TAG_NAME,	 TAG_FUTEX,	 TAG_DIRECTORY };
	int at = -1;

	for (size_t i = 0; at < 0 && i < COUNT_OF(by_rank); i++)
		at = tag_find(type, by_rank[i]);
	return at;
}

void call_object_name(struct buffer *out, const struct event *call)
{
	/* Those that became ready say best what the wait was for. */
	if (add_descriptors(out, call, TAG_READY) || add_descriptors(out, call, TAG_WATCHED))
		return;
	int at = find_object(call->type);

	if (at < 0 || call->args[at].state != VALUE_SET)
		return;
	const struct field *field = &call->type->fields[at];
	const struct value *value = &call->args[at], *destination = descriptor(call, TAG_COPY_TO);

	if (field->type == FIELD_FD) {
		descriptor_name(out, value);
	} else if (field_is_text(field)) {
		buffer_add(out, value->bytes, value->size);
		buffer_add_text(out, value->cut ? "..." : "");
	} else if (field->type == FIELD_POINTER || field->type == FIELD_HEX) {
		buffer_add_hex(out, value->u);
	}
	if (destination) {
		buffer_add_text(out, " to ");
		descriptor_name(out, destination);
	}
}

void call_command_line(struct buffer *out, const struct event *call)
{
	const struct value *argv = tag_value(call, TAG_ARGV, FIELD_ARRAY, FIELD_ARRAY);
	size_t end = out->size + COMMAND_LINE_SZ;

	if (!argv || !field_is_text(call->type->fields[argv - call->args].members))
		return;
	bool cut = argv->cut;

	for (u32 i = 0; i < argv->size && out->size <= end; i++) {
		const struct value *word = &argv->items[i];

		buffer_add_text(out, i ? " " : "");
		if (word->state == VALUE_SET)
			buffer_add(out, word->bytes, word->size);
		buffer_add_text(out, word->state != VALUE_SET ? "<unreadable>" : word->cut ? "..." : "");
	}
	cut |= out->size > end;
	out->size = MIN(out->size, end);
	buffer_add_text(out, cut ? "..." : "");
}

/* The members of the descriptor that it acts on, or of a copy's destination. May be NULL. */
static const struct value *main_descriptor(const struct event *call)
{
	const struct value *fd =
		descriptor(call, call->type->action == CALL_COPY ? TAG_COPY_TO : TAG_DESCRIPTOR);

	return fd ? fd->items : NULL;
}

bool call_sends(const struct event *call)
{
	bool writes = call->type->action == CALL_WRITE || call->type->action == CALL_COPY;
	const struct value *fd = writes ? main_descriptor(call) : NULL;

	return fd && fd[FD_NUMBER].i > STDERR_FILENO;
}

bool call_is_loopback(const struct event *call)
{
	static const char *const peers[] = { "->127.", "->[::1]", "->[::ffff:127." };
	const struct value *fd = main_descriptor(call);

	if (!fd)
		return false;
	const struct value *socket = &fd[FD_SOCKET];

	for (size_t i = 0; socket->state == VALUE_SET && socket->size && i < COUNT_OF(peers); i++)
		if (memmem(socket->bytes, socket->size, peers[i], strlen(peers[i])))
			return true;
	return false;
}
