#include "output/text/text.h"

#include "base/clock.h"
#include "base/escape.h"
#include "model/codes.h"
#include "output/lines.h"
#include "output/values.h"

struct text {
	struct lines lines;
	struct value_style style;
	bool full_time;
	/* "comm/tid ", kept since most events follow one of the same thread. */
	struct buffer thread;
	s32 tid;
	char comm[COMM_SZ];
};

static void add_milliseconds(struct buffer *out, u64 ns, unsigned width)
{
	u64 us = (ns + NS_PER_US / 2) / NS_PER_US;
	unsigned part = us % 1000;

	buffer_add_padded(out, us / 1000, width - 4, ' ');
	buffer_add(out,
		   (char[]){ '.', (char)('0' + part / 100), (char)('0' + part / 10 % 10),
			     (char)('0' + part % 10) },
		   4);
}

static void add_times(struct text *text, struct buffer *out, const struct event *event)
{
	u64 base_ns = text->full_time ? 0 : text->lines.info->start_ns;

	if (event->ts < base_ns)
		buffer_printf(out, "%10.3f", -(double)(base_ns - event->ts) / (double)NS_PER_MS);
	else
		add_milliseconds(out, event->ts - base_ns, 10);
	if (event->type->shape != SHAPE_SPAN && event->type->shape != SHAPE_LOSS) {
		buffer_add_text(out, " (         ): ");
		return;
	}
	buffer_add_text(out, event->flags & EVENT_BEGAN_EARLIER ? " (>" : " (");
	add_milliseconds(out, event->dur, event->flags & EVENT_BEGAN_EARLIER ? 5 : 6);
	buffer_add_text(out, " ms): ");
}

static void add_thread(struct text *text, struct buffer *out, const struct event *event)
{
	struct buffer *thread = &text->thread;

	if (!thread->size || text->tid != event->tid || memcmp(text->comm, event->comm, COMM_SZ) != 0) {
		text->tid = event->tid;
		memcpy(text->comm, event->comm, COMM_SZ);
		thread->size = 0;
		escape_text(thread, event->comm, strnlen(event->comm, COMM_SZ), 0);
		if (event->tid == ID_UNKNOWN)
			buffer_add_text(thread, thread->size ? "/? " : "?/? ");
		else
			buffer_printf(thread, "/%d ", event->tid);
	}
	buffer_add(out, thread->data, thread->size);
}

/* Whether argument `at` is the current directory, and the absolute path behind it makes no use of that. */
static bool is_idle_directory(const struct event *event, u32 at)
{
	const struct field *field = &event->type->fields[at];
	const struct value *path = &event->args[at + 1];

	return field->type == FIELD_FD && field->names && at + 1 < event->type->field_count &&
	       field[1].type == FIELD_STRING && path->state == VALUE_SET && path->size &&
	       path->bytes[0] == '/' && event->args[at].state == VALUE_SET &&
	       event->args[at].items[FD_NUMBER].i < 0;
}

static void add_args(struct value_style style, struct buffer *out, const struct event *event)
{
	size_t start = out->size;

	for (u32 i = 0; i < event->type->field_count; i++) {
		const struct field *field = &event->type->fields[i];

		if (!value_is_shown(&style, field, &event->args[i]))
			continue;
		if (out->size > start)
			buffer_add(out, ", ", 2);
		buffer_add_text(out, field->name);
		buffer_add(out, ": ", 2);
		style.paths = !is_idle_directory(event, i);
		value_format(out, &style, field, &event->args[i]);
	}
}

static void add_result(const struct value_style *style, struct buffer *out, const struct event *event)
{
	if (event->flags & EVENT_UNFINISHED) {
		buffer_add_text(out, " ... (unfinished)");
		return;
	}
	if (event->type->ret.type == FIELD_NONE)
		return;
	buffer_add(out, " = ", 3);
	if (event->error) {
		colour_add(out, style, COLOUR_ALERT);
		buffer_add_text(out, errno_is_restart(event->error) ? "? " : "-1 ");
		errno_explain(out, event->error);
		colour_add(out, style, COLOUR_OFF);
	} else if (event->ret.state == VALUE_ABSENT) {
		buffer_add_char(out, '?');
	} else if (event->type->ret.type == FIELD_INT && event->ret.state == VALUE_SET) {
		buffer_add_signed(out, event->ret.i);
	} else {
		value_format(out, style, &event->type->ret, &event->ret);
	}
}

void text_add_call(struct buffer *out, const struct value_style *style, const struct event *event)
{
	buffer_add_char(out, '(');
	add_args(*style, out, event);
	buffer_add_char(out, ')');
	add_result(style, out, event);
}

static void add_stack(struct buffer *out, const struct stack *stack)
{
	static const char indent[] = "                        ";

	for (u32 i = 0; i < stack->depth; i++) {
		buffer_add_text(out, indent);
		frame_format(out, stack->frames[i]);
		buffer_add_char(out, '\n');
	}
	if (stack->cut)
		buffer_printf(out, "%s... (cut)\n", indent);
}

static int text_event(struct sink *sink, const struct event *event, struct error *err)
{
	struct text *text = (struct text *)sink;
	struct buffer *out = &text->lines.stream.buf;
	const char *name = event->type->name;

	add_times(text, out, event);
	if (!(event->flags & EVENT_NO_TASK))
		add_thread(text, out, event);
	if (!strncmp(name, "syscall:", strlen("syscall:")))
		name += strlen("syscall:");
	colour_add(out, &text->style, event->type->shape == SHAPE_LOSS ? COLOUR_ALERT : COLOUR_NAME);
	escape_text(out, name, strlen(name), ESCAPE_BARE);
	colour_add(out, &text->style, COLOUR_OFF);
	text_add_call(out, &text->style, event);
	if (event->type->abi)
		buffer_printf(out, " [%s]", event->type->abi);
	if (event->flags & EVENT_LATE)
		buffer_add_text(out, " [late]");
	buffer_add_char(out, '\n');
	if (event->stack)
		add_stack(out, event->stack);
	return stream_spill(&text->lines.stream, err);
}

static void text_free(struct sink *sink)
{
	buffer_free(&((struct text *)sink)->thread);
	lines_free(sink);
}

struct sink *text_new(int fd, const char *name, const struct text_options *options)
{
	struct text *text = NEW(struct text);

	lines_init(&text->lines, fd, name, text_event);
	text->lines.sink.free = text_free;
	text->full_time = options->full_time;
	text->style = (struct value_style){
		.verbose = options->verbose,
		.paths = true,
		.endpoints = true,
		.colour = options->colour,
	};
	return &text->lines.sink;
}
