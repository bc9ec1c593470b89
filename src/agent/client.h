/* One request to a collector, over gRPC or HTTP. */
#pragma once

#include "agent/reply.h"
#include "agent/settings.h"

struct client;

/* Whether libcurl is there, with all that is needed. */
int client_examine(struct error *err);
/* `settings` must outlive it. Nothing is sent yet. */
struct client *client_new(const struct otlp_settings *settings, struct error *err);
void client_free(struct client *client);

/* Appends the body that carries `message`. It may run beside client_send(). */
void client_pack(const struct client *client, const struct buffer *message, struct buffer *body);
/* Waits for the answer. */
void client_send(struct client *client, const void *body, size_t size, struct reply *reply);
/* Makes any client_send() give up at about this time on CLOCK_MONOTONIC. It may run beside that. */
void client_end_at(struct client *client, u64 end_ns);
