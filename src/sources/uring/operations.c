#include "sources/uring/operations.h"

#include <ctype.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/map.h"
#include "model/uapi_names.h"
#include "syscall/decode/files.h"

/*
 * Patterns are fnmatch's, with its extensions. The first that fits counts; most operations take just a file.
 */
static const struct {
	const char *pattern;
	u8 meaning;
} meanings[] = {
	{ "@(nop*|*timeout*|poll_remove|async_cancel|files_update|madvise|*_buffers|?(set|get)xattr|futex_*|"
	  "waitid|pipe|fixed_fd_install|unknown)" },
	{ "@(read*|write*)", OP_TAKES_FD | OP_HAS_LENGTH | OP_HAS_OFFSET },
	{ "@(send|send_zc|recv|splice|tee)", OP_TAKES_FD | OP_HAS_LENGTH },
	{ "openat*", OP_TAKES_FD | OP_TAKES_PATH | OP_GIVES_FD },
	{ "@(statx|*at)", OP_TAKES_FD | OP_TAKES_PATH },
	{ "accept", OP_TAKES_FD | OP_GIVES_FD },
	{ "socket", OP_GIVES_FD },
	{ "*", OP_TAKES_FD },
};

struct uring_operation {
	struct uring_record submitted;
	struct open_file *file;
	char *path;
};

struct operations {
	emit_fn *emit;
	void *owner;
	struct event_type types[URING_OPCODE_COUNT];
	u8 meanings[URING_OPCODE_COUNT];
	struct map pending, paths; /* by key */
	struct arena names;
};

static u8 meaning_of(const char *name)
{
	size_t at = 0;

	while (fnmatch(meanings[at].pattern, name, FNM_EXTMATCH))
		at++;
	return meanings[at].meaning;
}

struct operations *operations_new(emit_fn *emit, void *owner)
{
	struct operations *self = NEW(struct operations);

	self->emit = emit;
	self->owner = owner;
	for (size_t opcode = 0; opcode < URING_OPCODE_COUNT; opcode++) {
		const char *known = names_find(&uring_op_names, opcode);
		const char *word = known ? known + strlen(uring_op_names.prefix) : "unknown";
		char *name = arena_new(&self->names, 1, sizeof("io_uring:") + strlen(word));
		char *own = stpcpy(name, "io_uring:");

		for (size_t i = 0; word[i]; i++)
			own[i] = (char)tolower(word[i]);
		self->meanings[opcode] = meaning_of(own);
		self->types[opcode] = uring_operation_type;
		self->types[opcode].name = name;
		self->types[opcode].ret =
			(struct field){ .name = "ret",
					.type = self->meanings[opcode] & OP_GIVES_FD ? FIELD_FD : FIELD_INT };
	}
	return self;
}

static void operation_free(void *pointer)
{
	struct uring_operation *operation = pointer;

	free(operation->file);
	free(operation->path);
	free(operation);
}

void operations_free(struct operations *self)
{
	if (!self)
		return;
	map_free(&self->pending, operation_free);
	map_free(&self->paths, free);
	arena_free(&self->names);
	free(self);
}

const struct event_type *operations_type(const struct operations *self, u8 opcode)
{
	return &self->types[opcode];
}

u8 operations_meaning(const struct operations *self, u8 opcode)
{
	return self->meanings[opcode];
}

static struct open_file *file_in(const struct uring_record *record, size_t size)
{
	return size > sizeof(*record) ? open_file_new(0, record->fd, record + 1, size - sizeof(*record))
				      : NULL;
}

static struct value fd_value(struct value *members, int fd, const struct uring_record *record,
			     const struct open_file *file)
{
	if (file)
		memcpy(members, file->members, sizeof(file->members));
	else if (record->head.flags & URING_DESCRIBED)
		members[FD_PATH] = value_unreadable(0);
	members[FD_NUMBER] = value_int(fd);
	return value_items(members, FD_MEMBER_COUNT);
}

static void fill_entry(struct value *args, struct value *fd, const struct uring_operation *operation,
		       u8 meaning)
{
	const struct uring_record *entry = &operation->submitted;

	if ((meaning & OP_TAKES_FD) && (entry->entry_flags & URING_FIXED_FILE)) {
		args[URING_FIXED_INDEX] = value_int(entry->fd);
		args[URING_FIXED_PATH] = value_unreadable(0);
	} else if (meaning & OP_TAKES_FD) {
		args[URING_FD] = fd_value(fd, entry->fd, entry, operation->file);
	}
	if (meaning & OP_TAKES_PATH)
		args[URING_PATH] = operation->path ? value_text(operation->path) : value_unreadable(0);
	if (meaning & OP_HAS_LENGTH)
		args[URING_LEN] = value_uint(entry->length);
	if (meaning & OP_HAS_OFFSET)
		args[URING_OFF] = value_uint(entry->offset);
	args[URING_FLAGS] = value_uint(entry->entry_flags);
	for (size_t i = URING_FD; i <= URING_FLAGS && (entry->head.flags & URING_ENTRY_UNREADABLE); i++)
		args[i] = args[i].state ? value_unreadable(0) : args[i];
}

/* `done` is NULL for one whose completion has not been seen; `file` is what that described. */
static int emit(struct operations *self, const struct uring_operation *operation, u64 end_ns,
		const struct uring_record *done, const struct open_file *file, struct error *err)
{
	const struct uring_record *entry = &operation->submitted;
	struct value args[URING_FIELD_COUNT] = {
		[URING_OPCODE] = value_uint(entry->opcode), [URING_USER_DATA] = value_uint(entry->user_data)
	};
	struct value fd[FD_MEMBER_COUNT] = { 0 }, new_fd[FD_MEMBER_COUNT] = { 0 };
	struct event event = {
		.type = &self->types[entry->opcode],
		.ts = entry->head.time_ns,
		.dur = MAX(end_ns, entry->head.time_ns) - entry->head.time_ns,
		.cpu = entry->head.cpu,
		.pid = entry->head.pid,
		.tid = entry->head.tid,
		.flags = done ? 0 : EVENT_UNFINISHED,
		.args = args,
	};

	memcpy(event.comm, entry->head.comm, COMM_SZ);
	fill_entry(args, fd, operation, self->meanings[entry->opcode]);
	if (!done)
		return self->emit(self->owner, &event, err);
	if (file && done->fd < 0)
		args[URING_FIXED_PATH] = file->members[FD_PATH];
	if (done->completion_flags & URING_CQE_MORE)
		args[URING_MORE] = value_uint(true);
	if (done->result < 0)
		event.error = (u32)-done->result;
	else if (event.type->ret.type == FIELD_FD)
		event.ret = fd_value(new_fd, done->result, done, done->fd < 0 ? NULL : file);
	else
		event.ret = value_int(done->result);
	return self->emit(self->owner, &event, err);
}

/* The kernel reuses a request once it is over, so one that is still here ended without a word. */
static int take_submission(struct operations *self, const struct uring_record *record, size_t size,
			   struct error *err)
{
	struct uring_operation *earlier = map_get(&self->pending, record->key),
			       *operation = NEW(struct uring_operation);
	int failed = earlier ? emit(self, earlier, record->head.time_ns, NULL, NULL, err) : 0;

	if (earlier)
		operation_free(earlier);
	*operation = (struct uring_operation){ .submitted = *record,
					       .file = file_in(record, size),
					       .path = map_remove(&self->paths, record->key) };
	map_put(&self->pending, record->key, operation);
	return failed;
}

int operations_take(struct operations *self, const struct uring_record *record, size_t size,
		    struct error *err)
{
	if (record->head.kind == URING_SUBMITTED)
		return take_submission(self, record, size, err);
	if (record->head.kind == URING_PATH_RECORD) {
		free(map_remove(&self->paths, record->key));
		map_put(&self->paths, record->key, memory_format("%s", (const char *)(record + 1)));
		return 0;
	}
	struct uring_operation *operation = map_get(&self->pending, record->key);

	if (!operation || operation->submitted.user_data != record->user_data)
		return 0;
	struct open_file *file = file_in(record, size);
	int failed = emit(self, operation, record->head.time_ns, record, file, err);

	free(file);
	if (!(record->completion_flags & URING_CQE_MORE))
		operation_free(map_remove(&self->pending, record->key));
	return failed;
}

int operations_end(struct operations *self, u64 now_ns, struct error *err)
{
	const struct map_slot *slot;

	for (size_t at = 0; (slot = map_next(&self->pending, &at));)
		if (emit(self, slot->value, now_ns, NULL, NULL, err))
			return -1;
	return 0;
}
