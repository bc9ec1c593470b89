#include "agent/reply.h"

#include <resolv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/clock.h"
#include "base/cursor.h"
#include "base/escape.h"
#include "base/protobuf.h"

#define DELAY_S_MAX 3600
#define QUOTED_SZ_MAX 300
#define PROTOBUF_FIXED32 5
#define RETRY_INFO "/google.rpc.RetryInfo"
#define CHECK_HEADERS "; check the credentials in OTEL_EXPORTER_OTLP_HEADERS"
#define CHECK_SERVICE "; check the address and --protocol, and that the collector takes profiles"

/* Beside the codes of gRPC and HTTP. */
enum {
	CAUSE_PARTIAL = 1000,
	CAUSE_WARNING,
	CAUSE_NOT_OTLP
};
enum retry {
	NEVER,
	ALWAYS,
	IF_ASKED
};

static const struct {
	const char *name;
	enum retry retry;
	const char *remedy;
} grpc_codes[] = {
	{ "OK" },
	{ "CANCELLED", ALWAYS },
	{ "UNKNOWN" },
	{ "INVALID_ARGUMENT" },
	{ "DEADLINE_EXCEEDED", ALWAYS },
	{ "NOT_FOUND" },
	{ "ALREADY_EXISTS" },
	{ "PERMISSION_DENIED", NEVER, CHECK_HEADERS },
	{ "RESOURCE_EXHAUSTED", IF_ASKED },
	{ "FAILED_PRECONDITION" },
	{ "ABORTED", ALWAYS },
	{ "OUT_OF_RANGE", ALWAYS },
	{ "UNIMPLEMENTED", NEVER, CHECK_SERVICE },
	{ "INTERNAL" },
	{ "UNAVAILABLE", ALWAYS },
	{ "DATA_LOSS", ALWAYS },
	{ "UNAUTHENTICATED", NEVER, CHECK_HEADERS },
};

void reply_fill(struct reply *reply, enum verdict verdict, int cause, const char *format, ...)
{
	va_list args;

	reply->verdict = verdict;
	reply->cause = cause;
	va_start(args, format);
	(void)vsnprintf(reply->text, sizeof(reply->text), format, args);
	va_end(args);
}

struct proto_field {
	u64 id, number;
	struct cursor bytes;
};

/* False at the end, and at a fault, which leaves the message overran. */
static bool next_field(struct cursor *message, struct proto_field *field)
{
	if (!cursor_left(message))
		return false;
	u64 tag = cursor_varint(message), wire = tag & 7;

	*field = (struct proto_field){ .id = tag >> 3, .bytes = cursor_over(NULL, 0) };
	if (wire == PROTOBUF_VARINT)
		field->number = cursor_varint(message);
	else if (wire == PROTOBUF_SIZED)
		field->bytes = cursor_sized(message);
	else if (wire == PROTOBUF_FIXED64 || wire == PROTOBUF_FIXED32)
		cursor_take(message, wire == PROTOBUF_FIXED64 ? 8 : 4);
	else
		cursor_fail(message);
	return !cursor_overran(message);
}

/* Zero and empty if it is not there. */
static struct proto_field find_field(struct cursor message, u64 id)
{
	struct proto_field field, found = { .bytes = cursor_over(NULL, 0) };

	while (next_field(&message, &field))
		if (field.id == id)
			found = field;
	return found;
}

static bool is_message(struct cursor bytes)
{
	struct proto_field field;

	while (next_field(&bytes, &field))
		;
	return !cursor_overran(&bytes);
}

/* What the collector said, for the end of a message of ours. */
static const char *quote(struct buffer *out, struct cursor text)
{
	if (cursor_left(&text)) {
		buffer_add_text(out, " \"");
		escape_text(out, (const char *)text.at, MIN(cursor_left(&text), QUOTED_SZ_MAX), ESCAPE_BARE);
		buffer_add_text(out, cursor_left(&text) > QUOTED_SZ_MAX ? "\"..." : "\"");
	}
	return buffer_text(out);
}

static void read_success(struct reply *reply, struct cursor body)
{
	struct cursor partial = find_field(body, 1).bytes, message = find_field(partial, 2).bytes;
	s64 rejected = (s64)find_field(partial, 1).number;
	struct buffer quoted = { 0 };

	if (!is_message(body)) {
		reply_fill(reply, VERDICT_ACCEPTED, CAUSE_NOT_OTLP,
			   "took a request, but its answer is not OTLP" CHECK_SERVICE);
	} else if (rejected > 0) {
		reply->rejected_profiles = (u64)rejected;
		reply_fill(reply, VERDICT_ACCEPTED, CAUSE_PARTIAL, "rejected %ld of a request's profiles%s",
			   rejected, quote(&quoted, message));
	} else if (cursor_left(&message)) {
		reply_fill(reply, VERDICT_ACCEPTED, CAUSE_WARNING, "warns%s", quote(&quoted, message));
	}
	buffer_free(&quoted);
}

static void read_http_failure(struct reply *reply, const struct response *response)
{
	struct cursor body = cursor_over(response->body.data, response->body.size);
	long status = response->http_status;
	bool retry = status == 429 || (status >= 502 && status <= 504);
	struct buffer quoted = { 0 };

	reply->delay_ns = retry ? MIN(response->retry_after_s, DELAY_S_MAX) * NS_PER_S : 0;
	reply_fill(reply, retry ? VERDICT_RETRY : VERDICT_DROP, (int)status, "answered HTTP %ld%s%s", status,
		   quote(&quoted, is_message(body) ? find_field(body, 2).bytes : body),
		   status == 401 || status == 403		    ? CHECK_HEADERS
		   : status < 400 || status == 404 || status == 415 ? CHECK_SERVICE
								    : "");
	buffer_free(&quoted);
}

void reply_from_http(struct reply *reply, const struct response *response)
{
	if (response->http_status / 100 == 2)
		read_success(reply, cursor_over(response->body.data, response->body.size));
	else
		read_http_failure(reply, response);
}

/* gRPC may leave the padding out. The bytes are put behind the text. */
static struct cursor decode_base64(struct buffer *text)
{
	buffer_add(text, "===", -text->size % 4);
	buffer_add(text, "", 1);
	u8 *bytes = (u8 *)buffer_room(text, text->size);
	int size = b64_pton(text->data, bytes, text->size);

	return cursor_over(bytes, size < 0 ? 0 : (size_t)size);
}

/* `status` is a google.rpc.Status. */
static bool find_retry_info(struct cursor status, u64 *delay_ns)
{
	for (struct proto_field detail; next_field(&status, &detail);) {
		struct cursor type = find_field(detail.bytes, 1).bytes;
		struct cursor delay = find_field(find_field(detail.bytes, 2).bytes, 1).bytes;
		s64 seconds = (s64)find_field(delay, 1).number, nanos = (s64)find_field(delay, 2).number;

		if (detail.id != 3 || cursor_left(&type) < strlen(RETRY_INFO) ||
		    memcmp(type.end - strlen(RETRY_INFO), RETRY_INFO, strlen(RETRY_INFO)) != 0)
			continue;
		if (seconds >= 0 && nanos >= 0)
			*delay_ns = (u64)MIN(seconds, DELAY_S_MAX) * NS_PER_S + MIN((u64)nanos, NS_PER_S);
		return true;
	}
	return false;
}

/* Returns the size, or -1 for what is damaged or over the limit. */
static long inflate_into(u8 *room, struct cursor packed)
{
	z_stream gzip = {
		.next_in = packed.at,
		.avail_in = (uInt)cursor_left(&packed),
		.next_out = room,
		.avail_out = RESPONSE_SZ_MAX,
	};
	bool whole = inflateInit2(&gzip, MAX_WBITS + 16) == Z_OK && inflate(&gzip, Z_FINISH) == Z_STREAM_END;

	inflateEnd(&gzip);
	return whole ? (long)gzip.total_out : -1;
}

/* Go's servers answer a compressed request in kind. */
static void read_grpc_success(struct reply *reply, struct cursor body)
{
	bool compressed = cursor_u8(&body);
	struct cursor message = cursor_take(&body, be32toh(cursor_u32(&body)));
	u8 *room = compressed ? memory_resize(NULL, RESPONSE_SZ_MAX, 1) : NULL;
	long size = compressed ? inflate_into(room, message) : 0;

	if (size < 0)
		reply_fill(reply, VERDICT_DROP, CAUSE_NOT_OTLP,
			   "gave an answer that is damaged, or of over %zu MiB", RESPONSE_SZ_MAX >> 20);
	else
		read_success(reply, compressed ? cursor_over(room, (size_t)size) : message);
	free(room);
}

void reply_from_grpc(struct reply *reply, struct response *response)
{
	char *end;
	u64 code = strtoull(buffer_text(&response->grpc_status), &end, 10);
	struct buffer quoted = { 0 };

	/* A proxy's own answer, or that of a server of another kind. */
	if (!response->grpc_status.size) {
		if (response->http_status == 200)
			reply_fill(reply, VERDICT_DROP, CAUSE_NOT_OTLP,
				   "does not answer in gRPC" CHECK_SERVICE);
		else
			read_http_failure(reply, response);
		return;
	}
	if (*end || code >= COUNT_OF(grpc_codes))
		code = 2;
	if (!code) {
		read_grpc_success(reply, cursor_over(response->body.data, response->body.size));
		return;
	}
	bool asked = find_retry_info(decode_base64(&response->grpc_details), &reply->delay_ns);
	bool retry = grpc_codes[code].retry == ALWAYS || (grpc_codes[code].retry == IF_ASKED && asked);

	reply_fill(reply, retry ? VERDICT_RETRY : VERDICT_DROP, (int)code, "answered %s%s%s",
		   grpc_codes[code].name,
		   quote(&quoted, cursor_over(response->grpc_message.data, response->grpc_message.size)),
		   grpc_codes[code].remedy ? grpc_codes[code].remedy : "");
	buffer_free(&quoted);
}
