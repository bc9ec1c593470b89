#include "output/phrases.h"

#include <ctype.h>

#include "base/clock.h"
#include "base/escape.h"

void phrase_time(struct buffer *out, u64 ns)
{
	if (ns < NS_PER_US)
		buffer_printf(out, "%u ns", (unsigned)ns);
	else if (ns < NS_PER_MS - 50)
		buffer_printf(out, "%.1f us", (double)ns / 1e3);
	else if (ns < NS_PER_S - 50 * NS_PER_US)
		buffer_printf(out, "%.1f ms", (double)ns / 1e6);
	else
		buffer_printf(out, "%.3f s", (double)ns / 1e9);
}

void phrase_size(struct buffer *out, u64 bytes)
{
	unsigned power = bytes ? (63 - (unsigned)__builtin_clzll(bytes)) / 10 : 0;

	if (power)
		buffer_printf(out, "%.1f %ciB", (double)bytes / (double)((u64)1 << (10 * power)),
			      "KMGTPE"[power - 1]);
	else
		buffer_printf(out, "%u B", (unsigned)bytes);
}

void phrase_count(struct buffer *out, u64 count)
{
	u64 unit = 1;

	while (count / unit >= 1000)
		unit *= 1000;
	buffer_add_unsigned(out, count / unit);
	while (unit /= 1000) {
		buffer_add_char(out, ',');
		buffer_add_padded(out, count / unit % 1000, 3, '0');
	}
}

void phrase_share(struct buffer *out, u64 part, u64 whole)
{
	buffer_printf(out, "%.1f%%", whole ? 100 * (double)part / (double)whole : 0);
}

static bool continues_character(char byte)
{
	return (byte & 0xc0) == 0x80;
}

void phrase_name(struct buffer *out, const char *text, size_t limit)
{
	size_t size = strlen(text), head = limit / 2, tail = size - (limit - head - strlen("..."));

	if (!limit || size <= limit) {
		escape_text(out, text, size, ESCAPE_BARE);
		return;
	}
	while (head && continues_character(text[head]))
		head--;
	while (continues_character(text[tail]))
		tail++;
	escape_text(out, text, head, ESCAPE_BARE);
	buffer_add_text(out, "...");
	escape_text(out, text + tail, size - tail, ESCAPE_BARE);
}

/* "src/main.c", and not "-O2", "-o" or what "-o" names. */
static bool is_input_file(const char *word, size_t size, const char *before)
{
	static const char *const named_by[] = { "-o ",	"-MF ",	 "-MD ", "-MMD ", "-MT ",
						"-MQ ", "-dump", "-I ",	 "-i",	  "-plugin " };
	const char *dot = memrchr(word, '.', size);

	for (size_t i = 0; i < COUNT_OF(named_by); i++)
		if (!strncmp(before, named_by[i], strlen(named_by[i])))
			return false;
	return *word != '-' && dot && dot + 1 < word + size && isalpha((unsigned char)dot[1]) &&
	       !memchr(dot, '/', size - (size_t)(dot - word));
}

/* Of a compiler's many arguments, the source file says most. Adds nothing if the command has no such word. */
static void add_program_and_file(struct buffer *out, const char *command, size_t limit)
{
	size_t program_sz = strcspn(command, " ");
	const char *before = command;

	for (const char *word = command + program_sz; *word++;) {
		size_t size = strcspn(word, " ");
		const char *slash = memrchr(word, '/', size), *end = word + size;

		if (size && is_input_file(word, size, before)) {
			const char *shown =
				slash && program_sz + size + strlen(" ...  ...") > limit ? slash + 1 : word;

			buffer_printf(out, "%.*s %s%.*s%s", (int)program_sz, command,
				      shown > command + program_sz + 1 ? "... " : "", (int)(end - shown),
				      shown, *end ? " ..." : "");
			return;
		}
		before = word;
		word = end;
	}
}

void phrase_command(struct buffer *out, const char *command, size_t limit)
{
	const char *slash = memrchr(command, '/', strcspn(command, " "));
	struct buffer brief = { 0 };

	command = slash ? slash + 1 : command;
	if (limit && strlen(command) > limit)
		add_program_and_file(&brief, command, limit);
	phrase_name(out, brief.size ? buffer_text(&brief) : command, limit);
	buffer_free(&brief);
}

size_t phrase_width(const char *text, size_t size)
{
	size_t width = 0;

	for (size_t i = 0; i < size; i++)
		width += !continues_character(text[i]);
	return width;
}

void phrase_wrap(struct buffer *out, const char *text, size_t column, size_t hang)
{
	for (bool first = true; *text; first = false) {
		size_t size = strcspn(text, " "), width = phrase_width(text, size);

		if (!first && column + 1 + width > SCREEN_COLUMNS) {
			buffer_printf(out, "\n%*s", (int)hang, "");
			column = hang;
		} else if (!first) {
			buffer_add_char(out, ' ');
			column++;
		}
		buffer_add(out, text, size);
		column += width;
		text += size + (text[size] == ' ');
	}
	buffer_add_char(out, '\n');
}
