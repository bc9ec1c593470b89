/* Fills ktape's rings from a dump. idle_kernel.c keeps all else from the real kernel. */
#include <err.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "capture/capture.h"
#include "cli/command.h"
#include "dump.h"
#include "runtimes/tracker.h"
#include "target/stop_signals.h"

DECLARE_REAL(merge_add_ring);
DECLARE_REAL(merge_run);
DECLARE_REAL(capture_new);
extern const struct command trace_command;

struct fake_ring {
	char *memory; /* the consumer's page, the producer's, and the data */
	size_t size;
	take_fn *take;
	void *owner;
};

static struct replay {
	struct cursor rest;
	struct fake_ring rings[RINGS_MAX];
	u32 ring_count;
	struct feed *changes;
	struct address_spaces *spaces;
	struct runtime_tracker *runtimes;
	struct capture *capture;
	struct round round;
} replay;

static size_t memory_size(const struct fake_ring *ring)
{
	return 2 * (getpagesize() + ring->size);
}

struct capture *WRAP(capture_new)(const struct capture_config *config)
{
	replay.capture = REAL(capture_new)(config);
	return replay.capture;
}

/* In a block of just its size, so that ASan sees a read past its end. */
static int take_copy(void *owner, const void *record, size_t size, struct error *err)
{
	const struct fake_ring *ring = owner;
	void *copy = memcpy(memory_resize(NULL, size, 1), record, size);
	int failed = ring->take(ring->owner, copy, size, err);

	free(copy);
	return failed;
}

int WRAP(merge_add_ring)(struct merge *merge, int map_fd, size_t ring_sz, size_t record_sz, take_fn *take,
			 void *owner, struct error *error)
{
	struct fake_ring *ring = &replay.rings[replay.ring_count++];
	int fd = memfd_create("ring", MFD_CLOEXEC);

	*ring = (struct fake_ring){ .size = ring_sz, .take = take, .owner = owner };
	if (ftruncate(fd, (off_t)memory_size(ring)))
		err(1, "ftruncate");
	ring->memory = mmap(NULL, memory_size(ring), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	int failed = REAL(merge_add_ring)(merge, fd, ring_sz, record_sz, take_copy, ring, error);

	close(fd);
	return failed;
}

/* As the kernel does, it drops a record that finds no room. */
static void produce(struct fake_ring *ring, const void *record, u32 size)
{
	size_t page_sz = getpagesize(), room = roundup((size_t)size + BPF_RINGBUF_HDR_SZ, 8);
	u64 *consumer = (u64 *)ring->memory, *producer = (u64 *)(ring->memory + page_sz);
	char *place = ring->memory + 2 * page_sz + *producer % ring->size;

	if (*producer + room - *consumer >= ring->size)
		return;
	memcpy(place, &size, sizeof(size));
	memcpy(place + BPF_RINGBUF_HDR_SZ, record, size);
	*producer += room;
}

/* The process has gone, so its file is found by its path. */
static int take_change(void *owner, const void *record, size_t size, struct error *err)
{
	struct mapping_change *change = memcpy(memory_resize(NULL, size, 1), record, size);

	change->tid = 0;
	change->file = (struct file_request){
		.is_live = true,
		.device = change->file.device,
		.inode = change->file.inode,
		.located_fd = -1,
	};
	mapping_change_locate(change);
	runtime_tracker_follow(replay.runtimes, change);
	mapping_change_apply(change, replay.spaces);
	free(change);
	return 0;
}

struct mappings *WRAP(mappings_new)(struct capture *capture, struct address_spaces *spaces,
				    struct runtime_tracker *runtimes)
{
	replay.spaces = spaces;
	replay.runtimes = runtimes;
	replay.changes = merge_add_feed(capture->merge, take_change, NULL);
	return NULL;
}

/* In place of a sleep, the next round's records come. */
bool WRAP(stop_signals_wait)(struct stop_signals *signals, struct target *target, u64 until_ns)
{
	replay.round.horizon_ns = UINT64_MAX;
	for (const struct entry_head *entry; (entry = dump_next(&replay.rest));) {
		const void *bytes = entry + 1;

		if (entry->kind == ENTRY_RECORD) {
			produce(&replay.rings[entry->ring], bytes, entry->size);
		} else if (entry->kind == ENTRY_CHANGE) {
			feed_push(replay.changes, ((const struct mapping_change *)bytes)->time_ns, bytes,
				  entry->size);
		} else if (entry->kind == ENTRY_ROUND) {
			replay.round = *(const struct round *)bytes;
			break;
		}
	}
	return replay.round.horizon_ns == UINT64_MAX;
}

int WRAP(merge_run)(struct merge *merge, u64 horizon_ns, struct error *err)
{
	replay.capture->started_ns = replay.round.started_ns;
	replay.capture->stopped_ns = replay.round.stopped_ns;
	return REAL(merge_run)(merge, replay.round.horizon_ns, err);
}

int dump_replay(struct cursor dump)
{
	const struct entry_head *first = dump_next(&dump);
	ARRAY(char *) words = { 0 };
	struct options options = { 0 };
	struct error err;

	if (!first || first->kind != ENTRY_OPTIONS)
		return STATUS_USAGE;
	replay = (struct replay){ .rest = dump };
	array_push(&words, (char *)trace_command.name);
	for (char *word = (char *)(first + 1); word < (char *)(first + 1) + first->size;
	     word += strlen(word) + 1)
		array_push(&words, word);
	array_push(&words, NULL);
	options_declare(&options, trace_command.options);
	trace_command.declare(&options);
	int status = options_parse(&options, (int)words.count - 1, words.items, true, &err)
			     ? say_error(&err)
			     : trace_command.run(&options, &err);

	for (u32 i = 0; i < replay.ring_count; i++)
		munmap(replay.rings[i].memory, memory_size(&replay.rings[i]));
	options_free(&options);
	free(words.items);
	return status;
}
