/* A tracepoint's format, as tracefs and perf.data hold it, made into an event type and a decoder. */
#pragma once

#include "base/error.h"
#include "model/event.h"

#define TRACEPOINT_FIELDS_MAX 256
#define TRACEPOINT_RECORD_SZ_MAX 65535
/* In a record's common_flags: a hard interrupt, a softirq or an NMI. */
#define TRACEPOINT_IN_INTERRUPT (0x08 | 0x10 | 0x40)

struct tracepoint;

/* `format` need not end in a NUL, and may come from anywhere. NULL if it is no format. */
struct tracepoint *tracepoint_new(const char *subsystem, const char *format, size_t format_sz,
				  struct error *err);
void tracepoint_free(struct tracepoint *tracepoint);

/* "tp:SUBSYSTEM:NAME", an instant, with every field but the common_ ones. */
const struct event_type *tracepoint_type(const struct tracepoint *tracepoint);
/* The `config` of its perf event, and the first two bytes of each of its records. */
u32 tracepoint_id(const struct tracepoint *tracepoint);
/*
 * One value for each of the type's fields; one that lies outside the record is unreadable. They point into
 * `record`, and are valid until the next call.
 */
const struct value *tracepoint_decode(struct tracepoint *tracepoint, const void *record, size_t record_sz);
