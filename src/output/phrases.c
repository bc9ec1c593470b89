#include "output/phrases.h"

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

void phrase_command(struct buffer *out, const char *command, size_t limit)
{
	const char *slash = memrchr(command, '/', strcspn(command, " "));

	phrase_name(out, slash ? slash + 1 : command, limit);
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
