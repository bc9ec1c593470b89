/* Fills ktape's rings from a dump. idle_kernel.c keeps all else from the real kernel. */
#include <stdlib.h>
#include <sys/sysinfo.h>

#include "capture/capture.h"
#include "cli/command.h"
#include "dump.h"
#include "fake_ring.h"
#include "runtimes/tracker.h"
#include "syscall/decode/call_records.h"
#include "target/stop_signals.h"

/* Enough for a task to have sent its name and those of its files. */
#define SHARED_RECORDS 200

DECLARE_REAL(ring_open);
DECLARE_REAL(merge_run);
DECLARE_REAL(capture_new);
extern const struct command trace_command, record_command;

struct replayed_ring {
	struct fake_ring ring;
	take_fn *take;
	void *owner;
};

static struct replay {
	struct cursor rest;
	u32 cpu_count;
	u64 record_count;
	struct replayed_ring rings[RINGS_MAX];
	u32 ring_count;
	struct feed *changes;
	struct address_spaces *spaces;
	struct runtime_tracker *runtimes;
	struct capture *capture;
	struct round round;
} replay;

int WRAP(get_nprocs)(void)
{
	return (int)replay.cpu_count;
}

struct capture *WRAP(capture_new)(const struct capture_config *config)
{
	replay.capture = REAL(capture_new)(config);
	return replay.capture;
}

/* In a block of just its size, so that ASan sees a read past its end. */
static int take_copy(void *owner, const void *record, size_t size, struct error *err)
{
	const struct replayed_ring *ring = owner;
	void *copy = memcpy(memory_resize(NULL, size, 1), record, size);
	int failed = ring->take(ring->owner, copy, size, err);

	free(copy);
	return failed;
}

struct ring *WRAP(ring_open)(int map_fd, const struct ring_layout *layout, struct drain *drain,
			     struct merge *merge, take_fn *take, void *owner, struct error *err)
{
	struct replayed_ring *ring = &replay.rings[replay.ring_count++];

	*ring = (struct replayed_ring){ .ring = fake_ring_new(layout), .take = take, .owner = owner };
	if (replay.cpu_count > 1)
		return REAL(ring_open)(ring->ring.fd, layout, drain, merge, take, owner, err);
	return REAL(ring_open)(ring->ring.fd, layout, drain, merge, take_copy, ring, err);
}

/* A full ring is swept, as the drain's thread would have done. Only the task of CPU 0 is the dump's own. */
static void produce(const struct entry_head *entry, u32 cpu)
{
	const struct fake_ring *ring = &replay.rings[entry->ring].ring;
	struct ring_header *header = fake_ring_reserve(ring, cpu, entry->size);

	if (!header) {
		drain_sweep(replay.capture->drain);
		header = fake_ring_reserve(ring, cpu, entry->size);
	}
	if (!header)
		return;
	memcpy(header + 1, entry + 1, entry->size);
	header->state = RING_COMMITTED;
	if (!cpu)
		return;
	struct call_head *call = (struct call_head *)(header + 1);

	call->task += cpu;
	call->cpu = (u16)cpu;
	if (call->kind == CALL_TASK_NAMED)
		((struct task_name_record *)call)->tid += (s32)cpu;
}

static void deal(const struct entry_head *entry)
{
	if (entry->owner != OWNER_SYSCALLS)
		produce(entry, 0);
	else if (++replay.record_count > SHARED_RECORDS)
		produce(entry, (u32)(hash_mix(0, replay.record_count) % replay.cpu_count));
	else
		for (u32 cpu = 0; cpu < replay.cpu_count; cpu++)
			produce(entry, cpu);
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
			deal(entry);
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

int dump_replay(struct cursor dump, u32 cpu_count)
{
	const struct entry_head *first = dump_next(&dump);
	ARRAY(char *) words = { 0 };
	struct options options = { 0 };
	struct error err;

	if (!first || first->kind != ENTRY_OPTIONS || !first->size)
		return STATUS_USAGE;
	replay = (struct replay){ .rest = dump, .cpu_count = cpu_count };

	for (char *word = (char *)(first + 1); word < (char *)(first + 1) + first->size;
	     word += strlen(word) + 1)
		array_push(&words, word);
	array_push(&words, NULL);
	const struct command *command = strcmp(words.items[0], "record") ? &trace_command : &record_command;

	options_declare(&options, command->options);
	command->declare(&options);
	int status = options_parse(&options, (int)words.count - 1, words.items, true, &err)
			     ? say_error(&err)
			     : command->run(&options, &err);

	for (u32 i = 0; i < replay.ring_count; i++)
		fake_ring_free(&replay.rings[i].ring);
	options_free(&options);
	free(words.items);
	return status;
}
