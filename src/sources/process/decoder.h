/* Turns the records of the groups process and signal into events, for either back end. */
#pragma once

#include "sources/process/records.h"
#include "syscall/rows/siginfo.h"

#define PROCESS_FIELDS_MAX SIGNAL_SEND_FIELD_COUNT

extern const struct event_type *const process_types[PROCESS_KIND_COUNT];

struct process_decoder {
	struct siginfo_decoder siginfo;
	struct event_type types[PROCESS_KIND_COUNT]; /* the catalogue's, with the members of a siginfo */
	struct field fields[PROCESS_KIND_COUNT][PROCESS_FIELDS_MAX];
	struct value args[PROCESS_FIELDS_MAX];
};

void process_decoder_init(struct process_decoder *self);
void process_decoder_free(struct process_decoder *self);
/* The event is valid until the next record, and while this one is. */
void process_decode(struct process_decoder *self, const struct process_record *record, size_t size,
		    struct event *event);
