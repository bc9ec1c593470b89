#include "import/sample.h"

#define WORD_SZ sizeof(u64)
#define BRANCH_ENTRY_SZ (3 * WORD_SZ)
#define BRANCH_COUNTERS (1U << 19) /* from Linux 6.8 */
#define BEFORE_ID_IN_SAMPLE (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
#define AFTER_ID (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU)
#define TRAILER (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | AFTER_ID | PERF_SAMPLE_IDENTIFIER)

static size_t words_sz(u64 bits)
{
	return (size_t)__builtin_popcountll(bits) * WORD_SZ;
}

static u64 take_if(struct cursor *cur, u64 present)
{
	return present ? cursor_u64(cur) : 0;
}

static struct cursor take_array(struct cursor *cur, u64 count, size_t item_sz)
{
	return cursor_take(cur, MIN(count, UINT32_MAX) * item_sz);
}

/* perf sees to it that the id is in the same place for all events of a file. */
static const struct recorded_event *find_event(const struct perf_file *file, const struct record *record)
{
	u64 type = file->events.items[0]->attr.sample_type;
	struct cursor cur = record->body;
	bool at_edge = type & PERF_SAMPLE_IDENTIFIER;

	if (file->events.count == 1 || !(type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)))
		return file->events.items[0];
	if (record->type == PERF_RECORD_SAMPLE)
		cursor_take(&cur, at_edge ? 0 : words_sz(type & BEFORE_ID_IN_SAMPLE));
	else
		cursor_take(&cur, cursor_left(&cur) - WORD_SZ - (at_edge ? 0 : words_sz(type & AFTER_ID)));
	u64 id = cursor_u64(&cur);

	/* The records that perf makes up from /proc have none. */
	return id ? map_get(&file->events_by_id, id) : file->events.items[0];
}

static void take_common(struct cursor *cur, u64 type, struct origin *origin, struct perf_sample *sample)
{
	if (type & PERF_SAMPLE_TID) {
		origin->pid = (s32)cursor_u32(cur);
		origin->tid = (s32)cursor_u32(cur);
	}
	origin->time_ns = take_if(cur, type & PERF_SAMPLE_TIME);
	sample->address = take_if(cur, type & PERF_SAMPLE_ADDR);
	cursor_take(cur, words_sz(type & (PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID)));
	if (type & PERF_SAMPLE_CPU)
		origin->cpu = (s32)cursor_u64(cur);
	if (origin->cpu < 0 || origin->cpu >= PERF_CPUS_MAX)
		origin->cpu = ID_UNKNOWN;
	if (origin->time_ns > INT64_MAX)
		origin->time_ns = 0;
}

bool origin_take(const struct perf_file *file, struct record *record, struct origin *origin,
		 struct perf_sample *sample)
{
	struct cursor *body = &record->body;

	*origin = (struct origin){
		.event = NULL,
		.time_ns = 0,
		.pid = ID_UNKNOWN,
		.tid = ID_UNKNOWN,
		.cpu = ID_UNKNOWN,
	};
	if (record->type >= RECORD_FIRST_OWN)
		return true;
	if (!file->events.count)
		return false;
	if (record->type != PERF_RECORD_SAMPLE && !file->events.items[0]->attr.sample_id_all) {
		origin->event = file->events.items[0];
		return true;
	}
	if (!(origin->event = find_event(file, record)))
		return false;
	u64 type = origin->event->attr.sample_type;

	if (record->type == PERF_RECORD_SAMPLE) {
		take_if(body, type & PERF_SAMPLE_IDENTIFIER);
		sample->ip = take_if(body, type & PERF_SAMPLE_IP);
		take_common(body, type, origin, sample);
		return !cursor_overran(body);
	}
	struct cursor trailer = *body;

	*body = cursor_take(&trailer, cursor_left(&trailer) - words_sz(type & TRAILER));
	take_common(&trailer, type & TRAILER, origin, sample);
	return !cursor_overran(&trailer);
}

static void skip_counts(struct cursor *cur, u64 format)
{
	u64 count = format & PERF_FORMAT_GROUP ? cursor_u64(cur) : 1;

	cursor_take(cur,
		    words_sz(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)));
	take_array(cur, count, WORD_SZ + words_sz(format & (PERF_FORMAT_ID | PERF_FORMAT_LOST)));
}

static void skip_branches(struct cursor *cur, u64 format)
{
	u64 count = cursor_u64(cur);

	take_if(cur, format & PERF_SAMPLE_BRANCH_HW_INDEX);
	take_array(cur, count, BRANCH_ENTRY_SZ + words_sz(format & BRANCH_COUNTERS));
}

bool sample_take(const struct perf_event_attr *attr, struct cursor body, struct perf_sample *sample)
{
	u64 type = attr->sample_type;

	sample->period = type & PERF_SAMPLE_PERIOD ? cursor_u64(&body) : attr->freq ? 0 : attr->sample_period;
	if (type & PERF_SAMPLE_READ)
		skip_counts(&body, attr->read_format);
	sample->chain = take_array(&body, take_if(&body, type & PERF_SAMPLE_CALLCHAIN), WORD_SZ);
	sample->raw = cursor_take(&body, type & PERF_SAMPLE_RAW ? cursor_u32(&body) : 0);
	if (type & PERF_SAMPLE_BRANCH_STACK)
		skip_branches(&body, attr->branch_sample_type);
	sample->registers_abi = take_if(&body, type & PERF_SAMPLE_REGS_USER);
	sample->registers = cursor_take(&body, sample->registers_abi ? words_sz(attr->sample_regs_user) : 0);
	struct cursor room = cursor_take(&body, take_if(&body, type & PERF_SAMPLE_STACK_USER));

	sample->stack = cursor_take(&room, take_if(&body, cursor_left(&room)));
	return !cursor_overran(&body) && !cursor_overran(&room);
}
