#include "sources/syscall/tally.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <stdlib.h>

#include "bpf/priority.h"
#include "sources/syscall/tally_records.h"

#define BATCH_THREADS 256

u8 tally_flags_of(const struct event_type *type)
{
	if (type->ret.tag != TAG_BYTE_COUNT)
		return 0;
	if (type->action == CALL_COPY)
		return TALLY_READ | TALLY_WRITTEN;
	return type->action == CALL_READ ? TALLY_READ : type->action == CALL_WRITE ? TALLY_WRITTEN : 0;
}

static void take_record(struct tally_reader *reader, u32 key, const struct tally_record *record)
{
	struct tally_record *last = map_get(&reader->last, key);

	if (!last)
		map_put(&reader->last, key, last = NEW(struct tally_record));
	struct thread_tally rise = {
		.name = { .pid = record->pid, .tid = record->tid },
		.has_exited = record->has_exited,
		.calls = record->calls - last->calls,
		.errors = record->errors - last->errors,
		.read_sz = record->read_sz - last->read_sz,
		.written_sz = record->written_sz - last->written_sz,
	};

	memcpy(rise.name.comm, record->comm, COMM_SZ);
	if (rise.calls || rise.errors || rise.read_sz || rise.written_sz)
		reader->sink->add(reader->sink, &rise);
	*last = *record;
	if (record->has_exited) {
		bpf_map_delete_elem(reader->map_fd, &key);
		free(map_remove(&reader->last, key));
	}
}

static int read_records(struct tally_reader *reader, struct error *err)
{
	struct tally_record records[BATCH_THREADS];
	u32 keys[BATCH_THREADS];
	u64 position = 0;
	int result = 0;

	for (bool is_first = true; !result; is_first = false) {
		u32 count = BATCH_THREADS;

		result = bpf_map_lookup_batch(reader->map_fd, is_first ? NULL : &position, &position, keys,
					      records, &count, NULL);
		if (result && result != -ENOENT)
			return error_set(err, "cannot read the threads' tallies: %s", strerror(-result));
		for (u32 i = 0; i < count; i++)
			take_record(reader, keys[i], &records[i]);
	}
	return 0;
}

int tally_reader_read(struct tally_reader *reader, struct error *err)
{
	struct priority before = priority_raise();
	int failed = read_records(reader, err);

	priority_restore(&before);
	return failed;
}

void tally_reader_free(struct tally_reader *reader)
{
	map_free(&reader->last, free);
}
