/* The records of one stretch of a perf.data file, as they are stored, with compressed ones unpacked. */
#pragma once

#include "base/cursor.h"
#include "base/error.h"
#include "import/format.h"

struct file_range {
	int fd;
	u64 start, end;
};

struct record {
	u32 type;
	u16 misc;
	struct cursor body;	   /* valid until the next record is read */
	struct file_range payload; /* of AUXTRACE and TRACING_DATA */
};

struct records;

struct records *records_new(struct file_range range);
void records_free(struct records *records);
/* False at the end, and where the rest cannot be read. */
bool records_next(struct records *records, struct record *record);
/* After the last record: fails if reading stopped at a decompression bomb. */
int records_check(const struct records *records, const char *name, struct error *err);
/* After the last record: whether it was not the end, and then about where in the file the damage is. */
bool records_damaged(const struct records *records, u64 *at);

/* False unless all of it could be read. */
bool file_range_read(struct file_range range, void *bytes);
