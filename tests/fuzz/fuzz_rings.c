/*
 * A dump of raw ring records, through the merge, the decoders and the stack join. Their framing is our own
 * programs' work, so the mutator changes only what a target or chance decides: values, memory, times and
 * loss.
 */
#include "../replay/dump.h"
#include "base/buffer.h"
#include "base/hash.h"
#include "fuzz.h"
#include "probe/records.h"
#include "sources/process/records.h"
#include "sources/stack/records.h"
#include "syscall/decode/call_records.h"

/* Several changes are made at once, since each run sets a whole trace up. */
#define CHANGES_AT_ONCE 16

static u64 chance;

static u64 below(u64 limit)
{
	chance = hash_mix(chance, 1);
	return chance % limit;
}

static void change_bytes(void *bytes, size_t size)
{
	if (size)
		LLVMFuzzerMutate(bytes, size, size);
}

/* `other` is any record of the same ring. With its plan, the same memory is read as another call's. */
static void change_call(struct call_record *record, size_t size, const struct call_record *other)
{
	if (record->call.kind == CALL_TASK_NAMED)
		change_bytes(((struct task_name_record *)record)->comm, TASK_COMM_SZ);
	if (record->call.kind > CALL_UNFINISHED)
		return;
	size_t args_sz = record->arg_count * sizeof(u64);

	for (size_t at = sizeof(*record) + args_sz; at < size;) {
		struct call_item_head *item = (struct call_item_head *)((char *)record + at);

		if (item->kind != ITEM_FILE && below(2))
			change_bytes(item + 1, item->size);
		at += sizeof(*item) + ITEM_ALIGN(item->size);
	}
	if (!below(3))
		change_bytes(record + 1, args_sz);
	if (!below(4))
		change_bytes(&record->result, sizeof(record->result));
	if (!below(4) && other->call.kind == CALL_ENDED && other->abi == record->abi)
		record->plan = other->plan;
}

static void change_stack(struct stack_record *record)
{
	const struct stack_span *span = &record->spans[below(COUNT_OF(record->spans))];

	if (below(2))
		change_bytes((char *)record + span->at, span->size);
	else if (below(2))
		change_bytes((char *)record + record->walk_at, record->walk_sz);
	else
		change_bytes(record->registers, sizeof(record->registers));
}

static void change_probe(struct probe_record *record, const struct probe_record *other)
{
	record->sp = below(2) ? other->sp : record->sp + 8 * below(8) - 32;
	record->owner = below(4) ? record->owner : other->owner;
	record->drops += !below(4);
}

static void change_process(struct process_record *record, size_t size)
{
	change_bytes(&record->number, sizeof(record->number));
	change_bytes(record->text, size - offsetof(struct process_record, text));
}

static void change_record(struct entry_head *entry, const struct entry_head *other)
{
	struct record_head *head = (void *)(entry + 1);
	const void *peer = other->ring == entry->ring ? other + 1 : entry + 1;

	if (!below(8))
		head->time_ns = ((const struct record_head *)(other + 1))->time_ns;
	else if (entry->owner == OWNER_SYSCALLS)
		change_call((void *)head, entry->size, peer);
	else if (!below(8))
		change_bytes(head->comm, sizeof(head->comm));
	else if (entry->owner == OWNER_STACKS)
		change_stack((void *)head);
	else if (entry->owner == OWNER_PROBES)
		change_probe((void *)head, peer);
	else if (entry->owner == OWNER_PROCESSES)
		change_process((void *)head, entry->size);
}

size_t LLVMFuzzerCustomMutator(u8 *data, size_t size, size_t room, unsigned seed)
{
	ARRAY(struct entry_head *) records = { 0 };
	struct cursor dump = cursor_over(data, size);

	chance = seed;
	for (const struct entry_head *entry; (entry = dump_next(&dump));)
		if (entry->kind == ENTRY_RECORD)
			array_push(&records, (struct entry_head *)entry);
	for (int i = 0; records.count && i < CHANGES_AT_ONCE; i++)
		change_record(records.items[below(records.count)], records.items[below(records.count)]);
	if (records.count && !below(4)) {
		struct entry_head *lost = records.items[below(records.count)];
		u8 *after = (u8 *)(lost + 1) + roundup((size_t)lost->size, 8);

		memmove(lost, after, (size_t)(data + size - after));
		size -= (size_t)(after - (u8 *)lost);
	}
	free(records.items);
	return size;
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	fuzz_require(!dump_replay(cursor_over(data, size), 1) || size < sizeof(struct entry_head));
	return 0;
}
