#include "base/escape.h"

/* The length of the well-formed multi-byte sequence at `at` (RFC 3629), or 0. */
static size_t utf8_decode(const u8 *at, const u8 *end, u32 *point)
{
	static const u32 smallest[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	size_t size = *at >= 0xf8 ? 0 : *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : *at >= 0xc0 ? 2 : 0;

	if (!size || size > (size_t)(end - at))
		return 0;
	*point = *at & (0x7fU >> size);
	for (size_t i = 1; i < size; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return 0;
		*point = (*point << 6) | (at[i] & 0x3f);
	}
	bool is_surrogate = *point >= 0xd800 && *point <= 0xdfff;

	return *point < smallest[size] || *point > 0x10ffff || is_surrogate ? 0 : size;
}

/* C1 controls, line separators, and the marks that reorder or hide text. */
static bool steers_display(u32 point)
{
	return point < 0xa0 || point == 0x61c || (point >= 0x200b && point <= 0x200f) ||
	       (point >= 0x2028 && point <= 0x202e) || (point >= 0x2060 && point <= 0x2069) ||
	       point == 0xfeff;
}

static char *put_hex(char *to, u8 byte)
{
	*to++ = "0123456789abcdef"[byte >> 4];
	*to++ = "0123456789abcdef"[byte & 15];
	return to;
}

/* As few digits as will read back, as strace does. */
static char *put_octal(char *to, u8 byte, bool digit_follows)
{
	*to++ = '\\';
	if (digit_follows || byte >= 0100)
		*to++ = (char)('0' + (byte >> 6));
	if (digit_follows || byte >= 010)
		*to++ = (char)('0' + ((byte >> 3) & 7));
	*to++ = (char)('0' + (byte & 7));
	return to;
}

/* Copies whole words, while they hold only ASCII that prints as it is in any quotes. */
static inline void copy_plain(const u8 **at, const u8 *end, char **to)
{
	const u64 ones = 0x0101010101010101ULL;

	for (u64 word; end - *at >= 8; *at += 8, *to += 8) {
		memcpy(&word, *at, 8);
		/* Each of these has the top bit of some byte set if the word holds such a byte. */
		u64 too_high = word | (word + ones), too_low = word - ' ' * ones;
		u64 quote = (word ^ ('"' * ones)) - ones, backslash = (word ^ ('\\' * ones)) - ones;

		if ((too_high | too_low | quote | backslash) & (0x80 * ones))
			return;
		memcpy(*to, &word, 8);
	}
}

void escape_text(struct buffer *out, const char *bytes, size_t size, unsigned how)
{
	if (!size)
		return;
	const u8 *at = (const u8 *)bytes, *end = at + size;
	char *to = buffer_room(out, 4 * size);
	size_t length;
	u32 point;

	for (; (how & ESCAPE_HEX) && at < end; at++)
		to = put_hex(mempcpy(to, "\\x", 2), *at);
	if (!(how & ESCAPE_ANGLES))
		copy_plain(&at, end, &to);
	while (at < end) {
		u8 byte = *at;
		bool angle = (how & ESCAPE_ANGLES) && (byte == '<' || byte == '>');

		if (byte >= ' ' && byte < 0x7f && !angle) {
			if ((byte == '"' || byte == '\\') && !(how & ESCAPE_BARE))
				*to++ = '\\';
			*to++ = (char)byte;
		} else if (byte >= '\t' && byte <= '\r') {
			*to++ = '\\';
			*to++ = "tnvfr"[byte - '\t'];
		} else if (!(how & ESCAPE_ASCII) && (length = utf8_decode(at, end, &point)) &&
			   !steers_display(point)) {
			to = mempcpy(to, at, length);
			at += length - 1;
		} else if (how & ESCAPE_NO_OCTAL) {
			*to++ = '\\';
			*to++ = 'x';
			to = put_hex(to, byte);
		} else {
			to = put_octal(to, byte, at + 1 < end && at[1] >= '0' && at[1] <= '7');
		}
		at++;
	}
	out->size = (size_t)(to - out->data);
}

static char *put_json_point(char *to, u32 point)
{
	return put_hex(put_hex(mempcpy(to, "\\u", 2), (u8)(point >> 8)), (u8)point);
}

bool escape_json(struct buffer *out, const char *bytes, size_t size)
{
	const u8 *at = (const u8 *)(size ? bytes : ""), *end = at + size;
	char *to = buffer_room(out, 6 * size + 2);
	bool whole = true;
	size_t length;
	u32 point;

	*to++ = '"';
	copy_plain(&at, end, &to);
	for (; at < end; at++) {
		if (*at >= ' ' && *at < 0x7f) {
			if (*at == '"' || *at == '\\')
				*to++ = '\\';
			*to++ = (char)*at;
		} else if (*at == '\n' || *at == '\t') {
			to = mempcpy(to, *at == '\n' ? "\\n" : "\\t", 2);
		} else if (*at < 0x80) {
			to = put_json_point(to, *at);
		} else if ((length = utf8_decode(at, end, &point))) {
			to = steers_display(point) ? put_json_point(to, point) : mempcpy(to, at, length);
			at += length - 1;
		} else {
			to = put_json_point(to, 0xfffd);
			whole = false;
		}
	}
	*to++ = '"';
	out->size = (size_t)(to - out->data);
	return whole;
}
