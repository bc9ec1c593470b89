#include "output/json_writer.h"

#include "base/escape.h"

void json_key(struct buffer *out, const char *key)
{
	char last = out->size ? out->data[out->size - 1] : '[';

	if (last != '[' && last != '{' && last != ':')
		buffer_add_char(out, ',');
	if (key)
		buffer_printf(out, "\"%s\":", key);
}

void json_open(struct buffer *out, const char *key, char bracket)
{
	json_key(out, key);
	buffer_add_char(out, bracket);
}

void json_number(struct buffer *out, const char *key, s64 number)
{
	json_key(out, key);
	buffer_add_signed(out, number);
}

void json_unsigned(struct buffer *out, const char *key, u64 number)
{
	json_key(out, key);
	buffer_add_unsigned(out, number);
}

void json_flag(struct buffer *out, const char *key, bool flag)
{
	json_key(out, key);
	buffer_add_text(out, flag ? "true" : "false");
}

void json_text(struct buffer *out, const char *key, const char *text)
{
	json_key(out, key);
	if (text)
		escape_json(out, text, strlen(text));
	else
		buffer_add_text(out, "null");
}
