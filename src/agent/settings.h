/* Where and how profiles are sent, from the command line and OpenTelemetry's environment variables. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"

struct otlp_pair {
	const char *key, *value;
};

typedef ARRAY(struct otlp_pair) otlp_pairs;

/* Starts out zeroed. */
struct otlp_settings {
	const char *url;
	const char *collector; /* for messages: the URL may hold a password */
	bool grpc, tls, gzip;
	const char *certificate, *client_certificate, *client_key; /* files; each may be NULL */
	otlp_pairs headers, attributes;
	u64 timeout_ms; /* 0 for none */
	u64 interval_ns, retry_ns, queue_sz;
	struct arena arena;
};

/* What the command line says. It overrules the environment. */
struct otlp_request {
	const char *address, *protocol; /* each may be NULL */
	bool chooses_tls, disables_tls;
	u64 interval_ns, retry_ns, queue_sz;
};

/* Call otlp_settings_free() even if it fails. */
int otlp_settings_read(struct otlp_settings *settings, const struct otlp_request *request, struct error *err);
void otlp_settings_free(struct otlp_settings *settings);
