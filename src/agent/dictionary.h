/* The tables that the profiles of one OTLP request share. Each function returns an index into one. */
#pragma once

#include "base/intern.h"
#include "model/origins.h"

/* By field number, less one. */
enum otlp_table {
	OTLP_MAPPINGS,
	OTLP_LOCATIONS,
	OTLP_FUNCTIONS,
	OTLP_LINKS,
	OTLP_STRINGS,
	OTLP_ATTRIBUTES,
	OTLP_STACKS,
	OTLP_TABLE_COUNT
};

/* Starts out zeroed but for `origins`, and is cleared before its first use. */
struct dictionary {
	struct origins *origins;
	size_t size;				/* no less than what dictionary_write() adds */
	struct intern tables[OTLP_TABLE_COUNT]; /* of encoded entries, so that none is there twice */
	struct map known;			/* stacks, locations and mappings, by their ids */
	struct buffer entries[OTLP_TABLE_COUNT];
};

void dictionary_clear(struct dictionary *dict);
void dictionary_free(struct dictionary *dict);
/* The fields of a ProfilesDictionary. */
void dictionary_write(const struct dictionary *dict, struct buffer *out);

u32 dictionary_string(struct dictionary *dict, const char *text);
/* `type` is that of a text field, FIELD_BOOL or FIELD_INT. */
u32 dictionary_attribute(struct dictionary *dict, const char *key, enum field_type type, struct value value);
/* `process` tells apart those in which one path may mean different files. */
u32 dictionary_stack(struct dictionary *dict, const struct event *event, u32 process);

/* A KeyValue, as a Resource holds them. */
void otlp_add_attribute(struct buffer *out, const char *key, enum field_type type, struct value value);
