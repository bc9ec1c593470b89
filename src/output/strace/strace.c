#include "output/strace/strace.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <net/if.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/escape.h"
#include "base/map.h"
#include "base/proc.h"
#include "base/stream.h"
#include "model/codes.h"
#include "model/tags.h"
#include "output/strace/strace_line.h"

#define HELD_SIGNALS_MAX 64

struct strace_file {
	struct stream stream;
	size_t column;		    /* of the line that is being written */
	struct strace_thread *open; /* whose blocked call that line is waiting for, or NULL */
};

struct held_signal {
	u64 ts;
	char *line;
};

struct strace_thread {
	s32 tid;
	char comm[COMM_SZ];
	bool in_call; /* the first half of its call has been printed */
	bool has_file;
	bool in_other_netns; /* when it was last looked at */
	struct strace_file own;
	/* A tracer that stops its target sees even an ignored signal, once the call under way has ended. */
	ARRAY(struct held_signal) ignored;
	/* A fatal signal is never delivered as such, so its siginfo is kept from when it was sent. */
	char *last_sent;
	u64 last_sent_signal;
};

struct strace {
	struct sink sink;
	struct strace_options options;
	const struct trace_info *info;
	struct map threads;
	struct strace_thread *caller; /* while its call is being printed */
	struct strace_file shared;
	struct buffer scratch;
	u64 previous_ns;
};

static struct strace_thread *thread_of(struct strace *self, s32 tid)
{
	struct strace_thread *thread = map_get(&self->threads, (u32)tid);

	if (!thread) {
		thread = NEW(struct strace_thread);
		thread->tid = tid;
		thread->has_file = self->options.append;
		map_put(&self->threads, (u32)tid, thread);
	}
	return thread;
}

static void thread_free(void *pointer)
{
	struct strace_thread *thread = pointer;

	for (size_t i = 0; i < thread->ignored.count; i++)
		free(thread->ignored.items[i].line);
	free(thread->ignored.items);
	free(thread->last_sent);
	buffer_free(&thread->own.stream.buf);
	free(thread);
}

/* A task that is not traced has the name that it has now, which is a moment after the call. */
static void name_task(void *context, struct buffer *out, s32 tid)
{
	const struct strace *self = context;
	const struct strace_thread *thread = map_get(&self->threads, (u32)tid);
	char comm[COMM_SZ + 1] = "";

	if (thread && *thread->comm) {
		memcpy(comm, thread->comm, COMM_SZ);
	} else {
		size_t size = proc_read(proc_path(tid, "comm"), comm, sizeof(comm));

		comm[size ? size - 1 : 0] = '\0'; /* its newline */
	}
	if (!*comm)
		return;
	buffer_add_char(out, '<');
	escape_text(out, comm, strlen(comm), ESCAPE_ASCII | ESCAPE_ANGLES);
	buffer_add_char(out, '>');
}

/* In another network namespace the same index is another interface, so there it stays a number. */
static bool name_interface(void *context, u32 index, char *name)
{
	struct strace_thread *caller = ((struct strace *)context)->caller;
	struct stat ours, theirs;

	if (!stat("/proc/self/ns/net", &ours) && !stat(proc_path(caller->tid, "ns/net").text, &theirs))
		caller->in_other_netns = ours.st_ino != theirs.st_ino;
	return !caller->in_other_netns && if_indextoname(index, name);
}

static struct strace_file *file_of(struct strace *self, struct strace_thread *thread)
{
	return self->options.file_prefix ? &thread->own : &self->shared;
}

/* A file is open only while it is written, since a process may have more threads than we have descriptors. */
static int flush_thread(struct strace *self, struct strace_thread *thread, struct error *err)
{
	struct stream *stream = &thread->own.stream;

	if (!self->options.file_prefix || (!stream->buf.size && thread->has_file))
		return 0;
	char *path = memory_format("%s.%d", self->options.file_prefix, thread->tid);

	stream->name = path;
	stream->fd =
		open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (thread->has_file ? O_APPEND : O_TRUNC), 0666);
	int failed = stream->fd < 0 ? error_set(err, "cannot write %s: %s", path, strerror(errno))
				    : stream_flush(stream, err);

	if (stream->fd >= 0)
		close(stream->fd);
	thread->has_file = true;
	free(path);
	return failed;
}

static void add_times(struct strace *self, struct buffer *out, u64 ts)
{
	u64 wall_ns = ts - self->info->pair_ns + self->info->wall_ns;
	u64 gap_us = self->previous_ns && ts > self->previous_ns ? (ts - self->previous_ns) / NS_PER_US : 0;
	time_t seconds = (time_t)(wall_ns / NS_PER_S);
	unsigned clock = self->options.clock;
	struct tm local;

	if (clock > 2)
		buffer_add_signed(out, seconds);
	else if (clock)
		out->size += strftime(buffer_room(out, 16), 16, "%T", localtime_r(&seconds, &local));
	if (clock > 1)
		buffer_printf(out, ".%06u", (unsigned)(wall_ns % NS_PER_S / NS_PER_US));
	buffer_add_text(out, clock ? " " : "");
	if (self->options.relative)
		buffer_printf(out, clock ? "(+%6" PRIu64 ".%06u) " : "%6" PRIu64 ".%06u ", gap_us / 1000000,
			      (unsigned)(gap_us % 1000000));
	self->previous_ns = ts;
}

static void leave_open_line(struct strace_file *file, const char *why)
{
	if (file->open)
		buffer_printf(&file->stream.buf, " <%s ...>\n", why);
	file->open = NULL;
}

static void add_tid(struct strace *self, struct buffer *out, s32 tid)
{
	bool column = self->options.tid_column, named = self->options.task_names;

	if (!column && (self->threads.count < 2 || self->options.file_prefix))
		return;
	buffer_printf(out, !column ? "[pid %5d" : named ? "%d" : "%-5d", tid);
	if (named)
		name_task(self, out, tid);
	buffer_add_text(out, column ? " " : "] ");
}

static int number_of(const struct event *call)
{
	int number = call_number(event_type_in_group(call->type, "syscall"), call->type->abi);

	return number < 0 && call->type->field_count ? (int)call->args[0].i : number;
}

static void add_ip(struct buffer *out, const struct event *call)
{
	if (call && call->ip)
		buffer_printf(out, "[%0*" PRIx64 "] ", call->type->abi ? 8 : 16, call->ip);
	else
		buffer_add_text(out, "[????????????????] ");
}

/* `call` is NULL for a line that is about something else. */
static struct buffer *begin_call_line(struct strace *self, struct strace_thread *thread, u64 ts,
				      const struct event *call)
{
	struct strace_file *file = file_of(self, thread);
	struct buffer *out = &file->stream.buf;

	leave_open_line(file, "unfinished");
	size_t start = out->size;

	add_tid(self, out, thread->tid);
	if (self->options.clock || self->options.relative)
		add_times(self, out, ts);
	if (self->options.numbers && call)
		buffer_printf(out, "[%4d] ", number_of(call));
	if (self->options.addresses)
		add_ip(out, call);
	file->column = out->size - start;
	return out;
}

static struct buffer *begin_line(struct strace *self, struct strace_thread *thread, u64 ts)
{
	return begin_call_line(self, thread, ts, NULL);
}

static void add_stack(struct buffer *out, const struct stack *stack)
{
	for (u32 i = 0; stack && i < stack->depth; i++) {
		const struct frame *frame = stack->frames[i];

		if (frame->flags & FRAME_KERNEL)
			continue;
		buffer_add_text(out, " > ");
		name_format(out, frame->file ? frame->file : "?");
		buffer_add_char(out, '(');
		name_format(out, frame->function ? frame->function : "");
		buffer_printf(out, ") [%#" PRIx64 "]\n", frame->offset);
	}
	if (stack && stack->cut)
		buffer_add_text(out, " > too many stack frames\n");
}

static void release_ignored(struct strace *self, struct strace_thread *thread, u64 before_ns)
{
	size_t kept = 0;

	for (size_t i = 0; i < thread->ignored.count; i++) {
		struct held_signal held = thread->ignored.items[i];

		if (held.ts < before_ns) {
			buffer_add_text(begin_line(self, thread, held.ts), held.line);
			free(held.line);
		} else {
			thread->ignored.items[kept++] = held;
		}
	}
	thread->ignored.count = kept;
}

static void add_injection_marks(struct buffer *out, u32 flags)
{
	if (flags & EVENT_POKED)
		buffer_add_text(out,
				flags & EVENT_INJECTED ? " (INJECTED: args, retval)" : " (INJECTED: args)");
	else if (flags & EVENT_INJECTED)
		buffer_add_text(out, " (INJECTED)");
	if (flags & EVENT_DELAYED)
		buffer_add_text(out, " (DELAYED)");
}

static void print_call(struct strace *self, struct strace_thread *thread, const struct event *call)
{
	struct value_style own_style = self->options.style, *style = &own_style;
	struct strace_file *file = file_of(self, thread);
	struct buffer *out = &file->stream.buf;

	self->caller = thread;
	style->name_interface = name_interface;
	if (self->options.unabridged)
		style->verbose =
			call_set_has(self->options.unabridged, event_type_in_group(call->type, "syscall"));
	if (thread->in_call && (call->flags & EVENT_UNFINISHED))
		return;
	if (file->open != thread) {
		release_ignored(self, thread, call->ts);
		begin_call_line(self, thread, thread->in_call ? event_end(call) : call->ts, call);
	}
	size_t start = out->size;

	if (!thread->in_call) {
		strace_add_entry(out, style, call);
	} else if (file->open != thread) {
		buffer_add_text(out, "<... ");
		strace_add_name(out, call);
		buffer_add_text(out, " resumed>");
	}
	thread->in_call = call->flags & EVENT_UNFINISHED;
	file->open = thread->in_call ? thread : NULL;
	if (!thread->in_call)
		strace_add_exit(out, style, call);
	file->column += out->size - start;
	if (thread->in_call)
		return;
	size_t gap = MAX(self->options.column, file->column + 1) - file->column;

	memset(buffer_room(out, gap), ' ', gap);
	out->size += gap;
	strace_add_result(out, style, call);
	add_injection_marks(out, call->flags);
	if (self->options.durations && (call->error || call->ret.state != VALUE_ABSENT))
		buffer_printf(out, " <%" PRIu64 ".%06u>", (u64)(call->dur / NS_PER_S),
			      (unsigned)(call->dur % NS_PER_S / NS_PER_US));
	buffer_add_char(out, '\n');
	strace_add_dump(out, call, &self->options.dumped_reads, &self->options.dumped_writes);
	add_stack(out, call->stack);
	release_ignored(self, thread, UINT64_MAX);
}

static bool shows_signal(const struct strace *self, u64 signal)
{
	return signal - 1 < SIGNAL_MAX && ((self->options.signals >> (signal - 1)) & 1);
}

/* 0 if it is not there. */
static u64 signal_of(const struct event *event)
{
	const struct value *signal = tag_enum(event, TAG_SIGNAL);

	return signal ? signal->u : 0;
}

/* NULL if the signal is not shown. */
static const char *signal_line(struct strace *self, const struct event *event)
{
	const struct value *info = tag_value(event, TAG_SIGINFO, FIELD_STRUCT, FIELD_STRUCT);
	u64 signal = signal_of(event);

	if (!info || !shows_signal(self, signal) || signal == SIGKILL)
		return NULL;
	self->scratch.size = 0;
	buffer_printf(&self->scratch, "--- %s ", names_find(&signal_names, signal));
	value_format(&self->scratch, &self->options.style, &event->type->fields[info - event->args], info);
	buffer_add_text(&self->scratch, " ---\n");
	return buffer_text(&self->scratch);
}

static void note_sent(struct strace *self, const struct event *event)
{
	const struct value *tid = tag_number(event, TAG_PEER_TID);
	struct strace_thread *target = tid ? map_get(&self->threads, (u32)tid->u) : NULL;
	const char *line = target ? signal_line(self, event) : NULL;

	if (!line)
		return;
	if (strcmp(tag_enum_name(event, TAG_OUTCOME), "ignored") != 0) {
		free(target->last_sent);
		target->last_sent = memory_format("%s", line);
		target->last_sent_signal = signal_of(event);
		return;
	}
	array_push(&target->ignored,
		   (struct held_signal){ .ts = event->ts, .line = memory_format("%s", line) });
	if (target->ignored.count >= HELD_SIGNALS_MAX)
		release_ignored(self, target, UINT64_MAX);
}

static void print_delivery(struct strace *self, struct strace_thread *thread, const struct event *event)
{
	u64 signal = signal_of(event);
	const char *line = signal_line(self, event);

	if (!line && thread->last_sent_signal == signal)
		line = thread->last_sent;
	if (line)
		buffer_add_text(begin_line(self, thread, event->ts), line);
	if (line && signal == SIGSTOP)
		buffer_add_text(begin_line(self, thread, event->ts), "--- stopped by SIGSTOP ---\n");
}

static int forget_thread(struct strace *self, struct strace_thread *thread, struct error *err)
{
	leave_open_line(file_of(self, thread), "unfinished");
	int failed = flush_thread(self, thread, err);

	thread_free(map_remove(&self->threads, (u32)thread->tid));
	return failed;
}

static int print_exit(struct strace *self, struct strace_thread *thread, const struct event *event,
		      struct error *err)
{
	const struct value *signal = tag_enum(event, TAG_SIGNAL), *code = tag_number(event, TAG_EXIT_CODE);

	release_ignored(self, thread, UINT64_MAX);
	if (signal && shows_signal(self, signal->u))
		buffer_printf(begin_line(self, thread, event->ts), "+++ killed by %s %s+++\n",
			      names_find(&signal_names, signal->u),
			      tag_flag(event, TAG_CORE_DUMPED) ? "(core dumped) " : "");
	else if (!signal && code && self->options.say_exits)
		buffer_printf(begin_line(self, thread, event->ts), "+++ exited with %d +++\n", (int)code->i);
	return forget_thread(self, thread, err);
}

/* The thread that made the call takes its leader's tid, and the call is printed under that. */
static int print_exec(struct strace *self, const struct event *event, struct error *err)
{
	const struct value *old_tid = tag_number(event, TAG_PEER_TID);

	if (!old_tid || (s32)old_tid->i == event->tid)
		return 0;
	struct strace_thread *leader = thread_of(self, event->tid);

	leader->has_file = true;
	if (forget_thread(self, thread_of(self, (s32)old_tid->i), err))
		return -1;
	if (self->options.say_superseded)
		buffer_printf(begin_line(self, leader, event->ts), "+++ superseded by execve in pid %d +++\n",
			      (int)old_tid->i);
	return 0;
}

/* `change` is "attached" or "detached". */
static void say_on_stderr(s32 tid, const char *change)
{
	struct stream out = { .fd = STDERR_FILENO, .name = "standard error" };
	struct error ignored;

	buffer_printf(&out.buf, "strace: Process %d %s\n", tid, change);
	stream_flush(&out, &ignored);
	buffer_free(&out.buf);
}

static void say_attached(struct strace *self, s32 tid)
{
	thread_of(self, tid);
	if (!self->options.say_attached)
		return;
	struct stream *stream = &self->shared.stream;

	if (stream->fd != STDERR_FILENO || self->options.file_prefix) {
		say_on_stderr(tid, "attached");
		return;
	}
	leave_open_line(&self->shared, "unfinished");
	buffer_printf(&stream->buf, "strace: Process %d attached\n", tid);
}

/* It may have hit any thread, so it goes in every file. */
static void print_loss(struct strace *self, const struct event *event)
{
	const struct value *count = tag_number(event, TAG_COUNT);
	struct map_slot *slot;

	for (size_t at = 0; (slot = map_next(&self->threads, &at));) {
		struct buffer *out = begin_line(self, slot->value, event->ts);

		if (count)
			buffer_printf(out, "--- lost %" PRIu64 " events ---\n", count->u);
		else
			buffer_add_text(out, "--- lost events ---\n");
		if (!self->options.file_prefix)
			break;
	}
}

static int strace_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct strace *self = (struct strace *)sink;
	const struct event_type *type = event->type;

	if (type->kind == KIND_SYSCALL) {
		bool new_leader = type->action == CALL_EXEC && event->ret.state == VALUE_SET;
		struct strace_thread *thread = thread_of(self, new_leader ? event->pid : event->tid);

		memcpy(thread->comm, event->comm, COMM_SZ);
		print_call(self, thread, event);
		if (thread->own.stream.buf.size > (size_t)64 << 10)
			return flush_thread(self, thread, err);
	} else if (event->type->shape == SHAPE_LOSS) {
		print_loss(self, event);
	} else if (event_type_is(type, &signal_send_type)) {
		note_sent(self, event);
	} else if (event_type_is(type, &signal_deliver_type)) {
		print_delivery(self, thread_of(self, event->tid), event);
	} else if (type->kind == KIND_FORK && tag_number(event, TAG_PEER_TID)) {
		say_attached(self, (s32)tag_number(event, TAG_PEER_TID)->i);
	} else if (type->kind == KIND_EXEC) {
		return print_exec(self, event, err);
	} else if (type->kind == KIND_EXIT) {
		return print_exit(self, thread_of(self, event->tid), event, err);
	}
	return stream_spill(&self->shared.stream, err);
}

static int strace_start(struct sink *sink, const struct trace_info *info, struct error *err)
{
	struct strace *self = (struct strace *)sink;

	self->info = info;
	if (info->command_pid)
		thread_of(self, info->command_pid);
	for (size_t i = 0; i < self->options.attached_count; i++)
		say_attached(self, self->options.attached[i]);
	return 0;
}

static int strace_flush(struct sink *sink, struct error *err)
{
	struct strace *self = (struct strace *)sink;
	struct map_slot *slot;

	for (size_t at = 0; self->options.file_prefix && (slot = map_next(&self->threads, &at));)
		if (flush_thread(self, slot->value, err))
			return -1;
	return stream_flush(&self->shared.stream, err);
}

static int strace_finish(struct sink *sink, struct error *err)
{
	struct strace *self = (struct strace *)sink;
	struct map_slot *slot;

	for (size_t at = 0; (slot = map_next(&self->threads, &at));)
		leave_open_line(file_of(self, slot->value), "detached");
	if (strace_flush(sink, err))
		return -1;
	for (size_t at = 0; self->options.say_attached && (slot = map_next(&self->threads, &at));)
		say_on_stderr((s32)slot->key, "detached");
	return 0;
}

static void strace_free(struct sink *sink)
{
	struct strace *self = (struct strace *)sink;

	map_free(&self->threads, thread_free);
	buffer_free(&self->shared.stream.buf);
	buffer_free(&self->scratch);
	free(self);
}

struct sink *strace_new(int fd, const char *name, const struct strace_options *options)
{
	struct strace *self = NEW(struct strace);

	self->sink = (struct sink){
		.start = strace_start,
		.event = strace_event,
		.tick = strace_flush,
		.finish = strace_finish,
		.free = strace_free,
	};
	self->options = *options;
	self->options.style.name_task = options->task_names ? name_task : NULL;
	self->options.style.context = self;
	self->shared.stream = (struct stream){ .fd = fd, .name = name };
	return &self->sink;
}
