#include "analyze/traffic/framing.h"

/* RFC 8446, 5.1. From 1.3 on an alert passes for data, and only its size tells. */
enum {
	TLS_CHANGE_CIPHER = 20,
	TLS_ALERT = 21,
	TLS_DATA = 23,
	TLS_MAJOR_VERSION = 3,
	TLS_HEADER_SZ = 5,
	TLS_13_ALERT_SZ = 19,
};

/* RFC 9113, 3.4 and 6.2 */
#define HTTP2_PREFACE "PRI * HTTP/2.0"
enum {
	HTTP2_HEADER_SZ = 9,
	HTTP2_HEADERS = 1,
	HTTP2_END_HEADERS = 4,
	HTTP2_HEADERS_FLAGS = 0x2d,
};

/* Messages that agree in so many bytes begin alike. */
#define ALIKE_SZ 4

bool framing_is_tls(const struct value *bytes)
{
	const u8 *at = (const u8 *)bytes->bytes;

	return bytes->size >= TLS_HEADER_SZ && at[0] >= TLS_CHANGE_CIPHER && at[0] <= TLS_DATA &&
	       at[1] == TLS_MAJOR_VERSION && at[2] <= TLS_MAJOR_VERSION;
}

bool framing_is_tls_alert(const struct value *bytes, u64 size)
{
	const u8 *at = (const u8 *)bytes->bytes;

	if (!framing_is_tls(bytes) || size != (u64)TLS_HEADER_SZ + ((at[3] << 8) | at[4]))
		return false;
	return at[0] == TLS_ALERT || (at[0] == TLS_DATA && size == TLS_HEADER_SZ + TLS_13_ALERT_SZ);
}

bool framing_is_http2(const struct value *bytes, u64 size)
{
	const u8 *at = (const u8 *)bytes->bytes;

	if (bytes->size >= strlen(HTTP2_PREFACE) && !memcmp(at, HTTP2_PREFACE, strlen(HTTP2_PREFACE)))
		return true;
	if (bytes->size <= HTTP2_HEADER_SZ || at[0] || at[3] != HTTP2_HEADERS)
		return false;
	u64 length = (u64)((at[1] << 8) | at[2]);
	bool is_clients_stream = at[5] < 0x80 && at[8] % 2;

	return length && length + HTTP2_HEADER_SZ <= size && (at[4] & HTTP2_END_HEADERS) &&
	       !(at[4] & ~HTTP2_HEADERS_FLAGS) && is_clients_stream;
}

/* Padding, and the records of TLS, begin alike within one message. */
static bool is_telling(const u8 *head)
{
	struct value bytes = value_bytes(head + 1, head[0]);

	return bytes.size >= ALIKE_SZ && memcmp(bytes.bytes, bytes.bytes + 1, ALIKE_SZ - 1) != 0 &&
	       !framing_is_tls(&bytes);
}

bool framing_repeats(const u8 *first, const u8 *later)
{
	return first[0] >= ALIKE_SZ && is_telling(later) && !memcmp(first + 1, later + 1, ALIKE_SZ);
}

bool framing_repeats_within(const u8 *head)
{
	char line[1 + ALIKE_SZ] = "\n";

	if (!is_telling(head))
		return false;
	memcpy(line + 1, head + 1, ALIKE_SZ);
	return memmem(head + 1, head[0], line, sizeof(line));
}
