/*
 * All the compressed records of a file make up one zstd stream, in which a record may span two of them.
 * The file is read rather than mapped, so that its size costs no memory and its shrinking no SIGBUS.
 */
#include "import/records.h"

#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

#define HEADER_SZ sizeof(struct perf_event_header)
/* A record's size has 16 bits. */
#define WINDOW_SZ ((size_t)128 << 10)

/*
 * Against decompression bombs, each compressed byte pays for some of what comes out. Only samples can be that
 * alike, with their copies of a stack. What other records hold stays in memory, so it costs more.
 */
#define FIRST_CREDIT ((s64)16 << 20)
#define CREDIT_OF_BYTE 4096
#define COST_OF_RECORD 1024
#define COST_OF_KEPT_BYTE 32

struct window {
	size_t at, end;
	u8 bytes[WINDOW_SZ];
};

struct records {
	struct file_range unread;
	ZSTD_DCtx *zstd;
	ZSTD_inBuffer packed; /* lies in `stored` */
	s64 credit;
	bool unpacking, damaged;
	struct window stored, unpacked;
};

bool file_range_read(struct file_range range, void *bytes)
{
	for (u64 at = range.start; at < range.end;) {
		ssize_t got = pread(range.fd, (char *)bytes + (at - range.start), range.end - at, (off_t)at);

		if (got <= 0)
			return false;
		at += (u64)got;
	}
	return true;
}

struct records *records_new(struct file_range range)
{
	struct records *records = NEW(struct records);

	records->unread = range;
	records->credit = FIRST_CREDIT;
	return records;
}

void records_free(struct records *records)
{
	if (records)
		ZSTD_freeDCtx(records->zstd);
	free(records);
}

static void make_room(struct window *window)
{
	memmove(window->bytes, window->bytes + window->at, window->end - window->at);
	window->end -= window->at;
	window->at = 0;
}

/* False if the window does not start with a whole record. */
static bool take_record(struct records *records, struct window *window, struct record *record)
{
	struct cursor cur = cursor_over(window->bytes + window->at, window->end - window->at);
	u32 type = cursor_u32(&cur);
	u16 misc = cursor_u16(&cur), size = cursor_u16(&cur);

	records->damaged |= !cursor_overran(&cur) && (size < HEADER_SZ || !type || type > UINT8_MAX);
	*record = (struct record){ .type = type, .misc = misc, .body = cursor_take(&cur, size - HEADER_SZ) };
	if (cursor_overran(&cur) || records->damaged)
		return false;
	window->at += size;
	return true;
}

static u64 position(const struct records *records)
{
	return records->unread.start - (records->stored.end - records->stored.at);
}

static bool read_more(struct records *records)
{
	struct window *window = &records->stored;
	struct file_range next = records->unread;

	make_room(window);
	next.end = MIN(next.end, next.start + WINDOW_SZ - window->end);
	if (next.start >= next.end || !file_range_read(next, window->bytes + window->end)) {
		records->damaged |= next.start < next.end || window->end || records->unpacked.end;
		return false;
	}
	window->end += next.end - next.start;
	records->unread.start = next.end;
	return true;
}

static void unpack_more(struct records *records)
{
	struct window *window = &records->unpacked;

	make_room(window);
	ZSTD_outBuffer out = { .dst = window->bytes, .size = WINDOW_SZ, .pos = window->end };

	records->damaged |= ZSTD_isError(ZSTD_decompressStream(records->zstd, &out, &records->packed));
	records->unpacking = records->packed.pos < records->packed.size || out.pos > window->end;
	window->end = out.pos;
}

static void begin_unpacking(struct records *records, struct record *record)
{
	struct cursor packed = record->body;

	if (record->type == RECORD_COMPRESSED2)
		packed = cursor_take(&record->body, cursor_u64(&record->body));
	if (!records->zstd && !(records->zstd = ZSTD_createDCtx()))
		abort();
	records->packed = (ZSTD_inBuffer){ .src = packed.at, .size = cursor_left(&packed), .pos = 0 };
	records->unpacking = true;
	records->credit += (s64)records->packed.size * CREDIT_OF_BYTE;
}

static bool pay_for(struct records *records, const struct record *record)
{
	s64 cost_of_byte = record->type == PERF_RECORD_SAMPLE ? 1 : COST_OF_KEPT_BYTE;

	records->credit -= COST_OF_RECORD + (s64)cursor_left(&record->body) * cost_of_byte;
	return records->credit >= 0;
}

/* A payload that is cut short is handed over as far as it goes. */
static void pass_payload(struct records *records, struct record *record)
{
	struct cursor body = record->body;
	u64 size = record->type == RECORD_AUXTRACE ? cursor_u64(&body) : cursor_u32(&body);
	u64 start = position(records), left = records->unread.end - start;

	records->damaged |= size > left;
	size = MIN(size, left);
	record->payload =
		(struct file_range){ .fd = records->unread.fd, .start = start, .end = start + size };
	if (size <= records->stored.end - records->stored.at) {
		records->stored.at += size;
		return;
	}
	records->stored.at = records->stored.end;
	records->unread.start = start + size;
}

bool records_next(struct records *records, struct record *record)
{
	while (!records->damaged) {
		if (records->unpacking) {
			if (take_record(records, &records->unpacked, record))
				return pay_for(records, record);
			unpack_more(records);
		} else if (!take_record(records, &records->stored, record)) {
			if (!records->damaged && !read_more(records))
				return false;
		} else if (record->type == RECORD_COMPRESSED || record->type == RECORD_COMPRESSED2) {
			begin_unpacking(records, record);
		} else {
			if (record->type == RECORD_AUXTRACE || record->type == RECORD_TRACING_DATA)
				pass_payload(records, record);
			return true;
		}
	}
	return false;
}

int records_check(const struct records *records, const char *name, struct error *err)
{
	if (records->credit >= 0)
		return 0;
	return error_set(err, "%s unpacks to far more than a real profile of its size; record it without -z",
			 name);
}

bool records_damaged(const struct records *records, u64 *at)
{
	*at = position(records);
	return records->damaged;
}
