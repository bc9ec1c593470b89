/* Makes a ktape that also writes a dump, to the file "dump". */
#include <err.h>
#include <stdio.h>

#include "capture/source.h"
#include "dump.h"
#include "unwind/mapping_change.h"

DECLARE_REAL(capture_add_ring);
DECLARE_REAL(capture_load);
DECLARE_REAL(merge_run);
DECLARE_REAL(mapping_change_apply);

static struct tapped_ring {
	struct ring_request request;
	enum ring_owner owner;
} rings[RINGS_MAX];
static u32 ring_count, loaded_count;
static const struct capture *tapped;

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

static int take_and_dump(void *owner, const void *record, size_t size, struct error *err)
{
	const struct tapped_ring *ring = owner;

	put(
		(struct entry_head){
			.kind = ENTRY_RECORD,
			.size = (u32)size,
			.ring = (u32)(ring - rings),
			.owner = ring->owner,
		},
		record);
	return ring->request.take(ring->request.owner, record, size, err);
}

void WRAP(capture_add_ring)(struct capture *capture, const struct ring_request *request)
{
	struct ring_request tapping = *request;

	rings[ring_count].request = *request;
	tapping.take = take_and_dump;
	tapping.owner = &rings[ring_count++];
	REAL(capture_add_ring)(capture, &tapping);
}

/* A source adds its rings before it loads. */
int WRAP(capture_load)(struct capture *capture, struct bpf_object_skeleton *skeleton, volatile void *config,
		       const char *what, struct error *err)
{
	static const char *const owners[OWNER_COUNT] = { "", "syscalls", "stacks", "probes", "processes" };
	enum ring_owner owner = OWNER_COUNT - 1;

	while (owner && strcmp(owners[owner], what) != 0)
		owner--;
	while (loaded_count < ring_count && strcmp(what, "interrupts") != 0)
		rings[loaded_count++].owner = owner;
	tapped = capture;
	return REAL(capture_load)(capture, skeleton, config, what, err);
}

int WRAP(merge_run)(struct merge *merge, u64 horizon_ns, struct error *err)
{
	struct round round = { .horizon_ns = horizon_ns,
			       .started_ns = tapped->started_ns,
			       .stopped_ns = tapped->stopped_ns };
	int failed = REAL(merge_run)(merge, horizon_ns, err);

	put((struct entry_head){ .kind = ENTRY_ROUND, .size = sizeof(round) }, &round);
	return failed;
}

void WRAP(mapping_change_apply)(const struct mapping_change *change, struct address_spaces *spaces)
{
	put((struct entry_head){ .kind = ENTRY_CHANGE, .size = (u32)mapping_change_size(change) }, change);
	REAL(mapping_change_apply)(change, spaces);
}
