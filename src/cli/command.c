#include "cli/command.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/stream.h"

void say(const char *format, ...)
{
	struct stream out = { .fd = STDERR_FILENO, .name = "standard error" };
	struct error ignored;
	char text[2 * sizeof(ignored.text)];
	va_list args;

	va_start(args, format);
	(void)vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	buffer_add_text(&out.buf, "ktape: ");
	escape_text(&out.buf, text, strlen(text), ESCAPE_BARE);
	buffer_add_char(&out.buf, '\n');
	stream_flush(&out, &ignored);
	buffer_free(&out.buf);
}

int say_error(const struct error *err)
{
	if (err->kind == ERROR_CLOSED)
		return 0;
	say("%s", err->text);
	if (err->kind == ERROR_STALLED)
		return 0;
	return err->kind == ERROR_USAGE ? STATUS_USAGE : STATUS_FAILURE;
}

int print_buffer(struct buffer *text, struct error *err)
{
	struct stream out = { .fd = STDOUT_FILENO, .name = "standard output", .buf = *text };
	int failed = stream_flush(&out, err);

	buffer_free(&out.buf);
	*text = out.buf;
	return failed;
}

bool wants_colour(int fd)
{
	const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");

	return isatty(fd) && !(refusal && *refusal) && !(terminal && !strcmp(terminal, "dumb"));
}
