#include "agent/client.h"

#include <inttypes.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>

#include "agent/libcurl.h"
#include "base/clock.h"
#include "registry.h"

#define SET(option, value) client->curl.easy_setopt(client->easy, CURLOPT_##option, value)

struct client {
	const struct otlp_settings *settings;
	struct curl curl;
	CURL *easy;
	struct curl_slist *headers;
	struct response response;
	char problem[CURL_ERROR_SIZE];
	u64 end_ns;
};

int client_examine(struct error *err)
{
	return libcurl_load(&(struct curl){ 0 }, true, err);
}

static size_t take_body(char *bytes, size_t one, size_t size, void *context)
{
	struct buffer *body = &((struct client *)context)->response.body;

	if (body->size + size > RESPONSE_SZ_MAX)
		return 0;
	buffer_add(body, bytes, size);
	return size;
}

static bool keep_header(const char *line, size_t size, const char *name, struct buffer *value)
{
	size_t at = strlen(name);

	if (size < at || strncasecmp(line, name, at) != 0)
		return false;
	while (at < size && line[at] == ' ')
		at++;
	while (size > at && strchr(" \r\n", line[size - 1]))
		size--;
	value->size = 0;
	buffer_add(value, line + at, size - at);
	return true;
}

/* Trailers come this way too. To libcurl, a gRPC error is a success. */
static size_t take_header(char *line, size_t one, size_t size, void *context)
{
	struct client *client = context;
	struct buffer *message = &client->response.grpc_message;

	keep_header(line, size, "grpc-status:", &client->response.grpc_status);
	keep_header(line, size, "grpc-status-details-bin:", &client->response.grpc_details);
	if (keep_header(line, size, "grpc-message:", message))
		message->size = libcurl_unescape(&client->curl, (char *)buffer_text(message));
	return size;
}

static int is_past_end(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send, curl_off_t sent)
{
	return clock_ns(CLOCK_MONOTONIC) >
	       __atomic_load_n(&((struct client *)context)->end_ns, __ATOMIC_RELAXED);
}

/* Releases `line`. */
static void add_header(struct client *client, char *line)
{
	client->headers = client->curl.slist_append(client->headers, line);
	free(line);
}

static void set_headers(struct client *client)
{
	const struct otlp_settings *settings = client->settings;

	add_header(client,
		   memory_format("content-type: application/%s", settings->grpc ? "grpc" : "x-protobuf"));
	add_header(client, memory_format("expect:"));
	if (settings->gzip)
		add_header(client, memory_format("%s-encoding: gzip", settings->grpc ? "grpc" : "content"));
	if (settings->grpc) {
		add_header(client, memory_format("te: trailers"));
		add_header(client, memory_format("grpc-accept-encoding: gzip"));
	}
	if (settings->grpc && settings->timeout_ms)
		add_header(client, memory_format("grpc-timeout: %" PRIu64 "m", settings->timeout_ms));
	/* To libcurl, "KEY:" removes a header, and "KEY;" is an empty one. */
	for (size_t i = 0; i < settings->headers.count; i++) {
		const struct otlp_pair *pair = &settings->headers.items[i];

		add_header(client,
			   memory_format("%s%s%s", pair->key, *pair->value ? ": " : ";", pair->value));
	}
	SET(HTTPHEADER, client->headers);
	SET(USERAGENT, "ktape/" KTAPE_VERSION);
}

static void set_transport(struct client *client)
{
	const struct otlp_settings *settings = client->settings;

	SET(URL, settings->url);
	SET(TIMEOUT_MS, (long)settings->timeout_ms);
	SET(NOSIGNAL, 1L);
	SET(TCP_KEEPALIVE, 1L);
	SET(SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
	SET(SSLCERT, settings->client_certificate);
	SET(SSLKEY, settings->client_key);
	/* Or OpenSSL would ask the terminal for the password of an encrypted key. */
	SET(KEYPASSWD, "");
	if (settings->certificate) {
		SET(CAINFO, settings->certificate);
		SET(CAPATH, NULL);
	}
	if (settings->grpc && !settings->tls) {
		SET(HTTP_VERSION, (long)CURL_HTTP_VERSION_2_PRIOR_KNOWLEDGE);
		SET(HTTPPROXYTUNNEL, 1L);
		/* libcurl 7.88 fails the second request on such a connection. */
		SET(FORBID_REUSE, 1L);
	}
}

struct client *client_new(const struct otlp_settings *settings, struct error *err)
{
	struct client *client = NEW(struct client);

	*client = (struct client){ .settings = settings, .end_ns = UINT64_MAX };
	if (libcurl_load(&client->curl, settings->grpc, err) ||
	    (!(client->easy = client->curl.easy_init()) && error_set(err, "libcurl would not start"))) {
		free(client);
		return NULL;
	}
	set_transport(client);
	set_headers(client);
	SET(ERRORBUFFER, client->problem);
	SET(WRITEFUNCTION, take_body);
	SET(WRITEDATA, client);
	SET(HEADERFUNCTION, take_header);
	SET(HEADERDATA, client);
	SET(XFERINFOFUNCTION, is_past_end);
	SET(XFERINFODATA, client);
	SET(NOPROGRESS, 0L);
	return client;
}

void client_free(struct client *client)
{
	if (!client)
		return;
	client->curl.easy_cleanup(client->easy);
	client->curl.slist_free_all(client->headers);
	free(client);
}

static void add_gzipped(struct buffer *out, const struct buffer *plain)
{
	struct {
		struct isal_zstream stream;
		u8 space[ISAL_DEF_LVL1_DEFAULT];
	} *state = memory_resize(NULL, 1, sizeof(*state));
	struct isal_zstream *gzip = &state->stream;
	size_t room_sz = plain->size + plain->size / 1024 + 1024;

	isal_deflate_stateless_init(gzip);
	gzip->gzip_flag = IGZIP_GZIP;
	gzip->level = 1;
	gzip->level_buf = state->space;
	gzip->level_buf_size = sizeof(state->space);
	gzip->next_in = (u8 *)plain->data;
	gzip->avail_in = (u32)plain->size;
	gzip->next_out = (u8 *)buffer_room(out, room_sz);
	gzip->avail_out = (u32)room_sz;
	if (isal_deflate_stateless(gzip) != COMP_OK)
		abort();
	out->size += gzip->total_out;
	free(state);
}

void client_pack(const struct client *client, const struct buffer *message, struct buffer *body)
{
	const struct otlp_settings *settings = client->settings;

	if (settings->grpc)
		buffer_add(body, (char[GRPC_PREFIX_SZ]){ settings->gzip }, GRPC_PREFIX_SZ);
	size_t start = body->size;

	if (settings->gzip)
		add_gzipped(body, message);
	else
		buffer_add(body, message->data, message->size);
	if (settings->grpc)
		memcpy(body->data + start - sizeof(u32), &(u32){ htobe32((u32)(body->size - start)) },
		       sizeof(u32));
}

static const char *remedy_for(const struct otlp_settings *settings, CURLcode code)
{
	switch (code) {
	case CURLE_PEER_FAILED_VERIFICATION:
	case CURLE_SSL_CACERT_BADFILE:
		return "; check the host's name, and the authority in OTEL_EXPORTER_OTLP_CERTIFICATE";
	case CURLE_SSL_CONNECT_ERROR:
		return "; if it has no TLS, give --disable-tls";
	case CURLE_SSL_CERTPROBLEM:
		return "; the client's certificate and key must be PEM, with no password";
	case CURLE_GOT_NOTHING:
	case CURLE_PARTIAL_FILE:
	case CURLE_RECV_ERROR:
	case CURLE_SEND_ERROR:
	case CURLE_HTTP2:
	case CURLE_HTTP2_STREAM:
	case CURLE_UNSUPPORTED_PROTOCOL:
		return settings->tls ? "; check --protocol, and whether it wants a client's certificate"
				     : "; check --protocol, and whether it wants TLS";
	default:
		return "";
	}
}

void client_send(struct client *client, const void *body, size_t size, struct reply *reply)
{
	struct response *response = &client->response;
	curl_off_t retry_after_s = 0;

	*reply = (struct reply){ .verdict = VERDICT_ACCEPTED };
	SET(POSTFIELDSIZE_LARGE, (curl_off_t)size);
	SET(POSTFIELDS, body);
	CURLcode code = client->curl.easy_perform(client->easy);

	client->curl.easy_getinfo(client->easy, CURLINFO_RESPONSE_CODE, &response->http_status);
	client->curl.easy_getinfo(client->easy, CURLINFO_RETRY_AFTER, &retry_after_s);
	response->retry_after_s = (u64)MAX(retry_after_s, 0);
	/* A server that has made up its mind may answer and hang up before it has read all. */
	bool answered = !code || response->grpc_status.size || response->http_status >= 300;

	if (code == CURLE_WRITE_ERROR)
		reply_fill(reply, VERDICT_DROP, -(int)code, "gave an answer of over %zu MiB",
			   RESPONSE_SZ_MAX >> 20);
	else if (code == CURLE_ABORTED_BY_CALLBACK)
		reply_fill(reply, VERDICT_RETRY, -(int)code, "did not answer before the agent stopped");
	else if (!answered)
		reply_fill(reply, VERDICT_RETRY, -(int)code, "did not answer (%s)%s",
			   *client->problem ? client->problem : client->curl.easy_strerror(code),
			   remedy_for(client->settings, code));
	else if (client->settings->grpc)
		reply_from_grpc(reply, response);
	else
		reply_from_http(reply, response);
	buffer_free(&response->body);
	buffer_free(&response->grpc_status);
	buffer_free(&response->grpc_message);
	buffer_free(&response->grpc_details);
	*response = (struct response){ 0 };
}

void client_end_at(struct client *client, u64 end_ns)
{
	__atomic_store_n(&client->end_ns, end_ns, __ATOMIC_RELAXED);
}
