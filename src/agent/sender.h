/* A bounded queue of requests, and the thread that sends them, so that no collector can hold up capture. */
#pragma once

#include "agent/settings.h"

/* Writes one line of the log. Either thread may call it. */
typedef void log_fn(const char *format, ...) PRINTF_LIKE(1);

/* `settings` must outlive it. */
struct sender *sender_new(const struct otlp_settings *settings, log_fn *log, struct error *err);
void sender_free(struct sender *sender);

/* Queues a copy of an encoded request, and drops the oldest if there is no room. */
void sender_add(struct sender *sender, const struct buffer *message, u64 sample_count);
/* Gives what is queued a last few seconds, and logs the totals. */
void sender_finish(struct sender *sender);
