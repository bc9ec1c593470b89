#include "analyze/call_object.h"

#include <stdlib.h>
#include <unistd.h>

#define DESCRIPTORS_NAMED 3
#define COMMAND_LINE_SZ 400

static const struct {
	enum call_class class;
	bool counts_bytes;
	const char *names;
} classes[] = {
	{ CALL_READ, true, " read readv pread64 preadv preadv2 recv recvfrom recvmsg " },
	{ CALL_READ, false, " recvmmsg recvmmsg_time64 " },
	{ CALL_WRITE, true, " write writev pwrite64 pwritev pwritev2 send sendto sendmsg " },
	{ CALL_WRITE, false, " sendmmsg " },
	{ CALL_COPY, true, " sendfile sendfile64 splice tee copy_file_range " },
	{ CALL_FLUSH, false, " fsync fdatasync sync syncfs msync sync_file_range " },
	{ CALL_SLEEP, false, " nanosleep clock_nanosleep clock_nanosleep_time64 " },
	{ CALL_REAP, false, " wait4 waitpid waitid " },
	{ CALL_EXEC, false, " execve execveat " },
	{ CALL_EXIT, false, " exit_group " },
	{ CALL_FUTEX, false, " futex futex_time64 futex_wait " },
	{ CALL_POLL, false, " poll ppoll ppoll_time64 select _newselect pselect6 pselect6_time64 " },
};

/* An array of descriptors, as select takes, or of structures that start with one, as poll does. */
static bool is_descriptor_list(const struct field *field)
{
	if (field->type != FIELD_ARRAY || !field->member_count)
		return false;
	field = field->members;
	return field->type == FIELD_FD ||
	       (field->type == FIELD_STRUCT && field->member_count && field->members->type == FIELD_FD);
}

static bool is_descriptor(const struct field *field)
{
	return field->type == FIELD_FD;
}

static bool is_path(const struct field *field)
{
	return field->type == FIELD_STRING && (strstr(field->name, "name") || strstr(field->name, "path"));
}

static bool is_ready_list(const struct field *field)
{
	return is_descriptor_list(field) && !strncmp(field->name, "ready", strlen("ready"));
}

static bool is_argv(const struct field *field)
{
	return field->type == FIELD_ARRAY && field->member_count && field_is_text(field->members);
}

static bool is_futex_word(const struct field *field)
{
	return (field->type == FIELD_POINTER || field->type == FIELD_HEX) && !strcmp(field->name, "uaddr");
}

static int find_field(const struct event_type *type, int from, bool (*fits)(const struct field *))
{
	for (int at = from; at < (int)type->field_count; at++)
		if (fits(&type->fields[at]))
			return at;
	return -1;
}

static void classify(struct call_layout *layout)
{
	char *word = memory_format(" %s ", layout->name);

	for (size_t i = 0; i < COUNT_OF(classes); i++) {
		if (strstr(classes[i].names, word)) {
			layout->class = classes[i].class;
			layout->counts_bytes = classes[i].counts_bytes;
		}
	}
	free(word);
}

void call_layout_init(struct call_layout *layout, const struct event_type *type)
{
	*layout = (struct call_layout){ event_type_in_group(type, "syscall"), .second_at = -1 };
	classify(layout);
	int first_fd = find_field(type, 0, is_descriptor), path = find_field(type, 0, is_path);

	if (layout->class == CALL_FUTEX) {
		layout->object_at = find_field(type, 0, is_futex_word);
	} else if (layout->class == CALL_EXEC) {
		layout->object_at = path;
		layout->second_at = find_field(type, 0, is_argv);
	} else if (layout->class == CALL_COPY) {
		int second_fd = find_field(type, first_fd + 1, is_descriptor);
		bool backwards = !strncmp(layout->name, "sendfile", strlen("sendfile"));

		layout->object_at = backwards ? second_fd : first_fd;
		layout->second_at = backwards ? first_fd : second_fd;
	} else if (first_fd >= 0 && (path < 0 || !strstr(type->fields[first_fd].name, "dfd"))) {
		layout->object_at = first_fd;
	} else if (path >= 0) {
		layout->object_at = path;
	} else if (find_field(type, 0, is_ready_list) >= 0) {
		layout->object_at = find_field(type, 0, is_descriptor_list);
		layout->second_at = find_field(type, 0, is_ready_list);
	} else {
		layout->object_at = -1;
	}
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

/* Names those of the lists in fields `from` up to `to`. False if there are none. */
static bool add_descriptors(struct buffer *out, const struct event *call, int from, int to)
{
	unsigned count = 0;

	for (int at = from; at < to; at++) {
		const struct field *field = &call->type->fields[at];
		const struct value *list = &call->args[at];

		for (u32 i = 0; is_descriptor_list(field) && list->state == VALUE_SET && i < list->size;
		     i++) {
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

void call_object_name(struct buffer *out, const struct call_layout *layout, const struct event *call)
{
	if (layout->object_at < 0)
		return;
	const struct field *field = &call->type->fields[layout->object_at];
	const struct value *value = &call->args[layout->object_at];

	if (field->type == FIELD_ARRAY) {
		/* Those that became ready say best what the wait was for. */
		if (!add_descriptors(out, call, layout->second_at, (int)call->type->field_count))
			add_descriptors(out, call, layout->object_at, layout->second_at);
	} else if (value->state != VALUE_SET) {
		return;
	} else if (field->type == FIELD_FD) {
		descriptor_name(out, value);
		if (layout->second_at >= 0 && call->args[layout->second_at].state == VALUE_SET) {
			buffer_add_text(out, " to ");
			descriptor_name(out, &call->args[layout->second_at]);
		}
	} else if (field_is_text(field)) {
		buffer_add(out, value->bytes, value->size);
		buffer_add_text(out, value->cut ? "..." : "");
	} else {
		buffer_add_hex(out, value->u);
	}
}

void call_command_line(struct buffer *out, const struct call_layout *layout, const struct event *call)
{
	const struct value *argv = layout->second_at < 0 ? NULL : &call->args[layout->second_at];
	size_t end = out->size + COMMAND_LINE_SZ;

	if (!argv || argv->state != VALUE_SET)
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
static const struct value *main_descriptor(const struct call_layout *layout, const struct event *call)
{
	int at = layout->class == CALL_COPY ? layout->second_at : layout->object_at;

	return at >= 0 && is_descriptor(&call->type->fields[at]) && call->args[at].state == VALUE_SET
		       ? call->args[at].items
		       : NULL;
}

bool call_sends(const struct call_layout *layout, const struct event *call)
{
	const struct value *fd = layout->class == CALL_WRITE || layout->class == CALL_COPY
					 ? main_descriptor(layout, call)
					 : NULL;

	return fd && fd[FD_NUMBER].i > STDERR_FILENO;
}

bool call_is_loopback(const struct call_layout *layout, const struct event *call)
{
	static const char *const peers[] = { "->127.", "->[::1]", "->[::ffff:127." };
	const struct value *fd = main_descriptor(layout, call);

	if (!fd)
		return false;
	const struct value *socket = &fd[FD_SOCKET];

	for (size_t i = 0; socket->state == VALUE_SET && socket->size && i < COUNT_OF(peers); i++)
		if (memmem(socket->bytes, socket->size, peers[i], strlen(peers[i])))
			return true;
	return false;
}
