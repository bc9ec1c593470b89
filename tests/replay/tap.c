/* Makes a ktape that also writes a dump, to the file "dump". */
#include <err.h>
#include <stdio.h>

#include "capture/ring.h"
#include "capture/source.h"
#include "dump.h"
#include "unwind/mapping_change.h"

DECLARE_REAL(capture_load);
DECLARE_REAL(ring_new);
DECLARE_REAL(ring_release);
DECLARE_REAL(merge_run);
DECLARE_REAL(mapping_change_apply);

static struct tapped_ring {
	const struct ring *ring;
	u64 dumped;
	enum ring_owner owner;
} rings[RINGS_MAX];
static u32 ring_count;
static const struct capture *tapped;
static enum ring_owner last_loaded;
static bool was_held_up; /* by a record that was being written */

static void put(struct entry_head head, const void *bytes)
{
	static FILE *file;
	static const char padding[8];

	if (!file && !(file = fopen("dump", "we")))
		err(1, "dump");
	(void)fwrite(&head, sizeof(head), 1, file);
	(void)fwrite(bytes, head.size, 1, file);
	(void)fwrite(padding, -head.size % 8, 1, file);
}

int WRAP(capture_load)(struct capture *capture, struct bpf_object_skeleton *skeleton, volatile void *config,
		       const char *what, struct error *err)
{
	static const char *const owners[OWNER_COUNT] = { "", "syscalls", "stacks", "probes", "processes" };

	for (last_loaded = OWNER_COUNT - 1; last_loaded && strcmp(owners[last_loaded], what) != 0;)
		last_loaded--;
	tapped = capture;
	return REAL(capture_load)(capture, skeleton, config, what, err);
}

struct ring *WRAP(ring_new)(int map_fd, size_t size, size_t record_sz, struct error *err)
{
	struct ring *ring = REAL(ring_new)(map_fd, size, record_sz, err);

	rings[ring_count++] = (struct tapped_ring){ .ring = ring, .owner = last_loaded };
	return ring;
}

/* The last moment at which all that the merge has seen is still in place. */
void WRAP(ring_release)(struct ring *ring, u32 position)
{
	struct ring seen = *ring;
	struct ring_record record;
	u32 index = 0;

	while (rings[index].ring != ring)
		index++;
	seen.scanned = rings[index].dumped;
	seen.end = rings[index].dumped = ring->scanned;
	while (ring_next(&seen, &record))
		put(
			(struct entry_head){
				.kind = ENTRY_RECORD,
				.size = record.size,
				.ring = index,
				.owner = rings[index].owner,
			},
			record.bytes);
	was_held_up |= ring->scanned < ring->end;
	REAL(ring_release)(ring, position);
}

int WRAP(merge_run)(struct merge *merge, u64 horizon_ns, struct error *err)
{
	struct round round = { .horizon_ns = horizon_ns,
			       .started_ns = tapped->started_ns,
			       .stopped_ns = tapped->stopped_ns };

	was_held_up = false;
	int failed = REAL(merge_run)(merge, horizon_ns, err);

	if (!was_held_up || horizon_ns == UINT64_MAX)
		put((struct entry_head){ .kind = ENTRY_ROUND, .size = sizeof(round) }, &round);
	return failed;
}

void WRAP(mapping_change_apply)(const struct mapping_change *change, struct address_spaces *spaces)
{
	put((struct entry_head){ .kind = ENTRY_CHANGE, .size = (u32)mapping_change_size(change) }, change);
	REAL(mapping_change_apply)(change, spaces);
}
