#include "sources/stack/pending_stacks.h"

#include <stdlib.h>

#include "base/proc.h"

/* Probed functions nest, and each holds a stack until it returns. */
#define PENDING_FOR_THREAD_MAX 1024

/* The idle tasks, and those outside our PID namespace, are told apart by their CPU. */
static u64 key_of(s32 tid, s32 cpu)
{
	return tid > 0 ? (u64)tid : (u64)(cpu + 2) << 32;
}

static size_t text_size(const char *text)
{
	return text ? strlen(text) + 1 : 0;
}

static void move_text(const char **text, char **room)
{
	size_t size = text_size(*text);

	if (size)
		*text = memcpy(*room, *text, size);
	*room += size;
}

/* One block holds it all. */
static struct pending_stack *copy_stack(const struct stack *stack)
{
	size_t size = sizeof(struct pending_stack) + stack->depth * (sizeof(struct frame) + sizeof(void *));

	for (u32 i = 0; i < stack->depth; i++) {
		const struct frame *frame = stack->frames[i];

		size += text_size(frame->function) + text_size(frame->file) + text_size(frame->source) +
			text_size(frame->runtime) + text_size(frame->build_id);
	}
	struct pending_stack *copy = memory_resize(NULL, 1, size);
	struct frame *frames = (struct frame *)(copy + 1);
	const struct frame **pointers = (const struct frame **)(frames + stack->depth);
	char *room = (char *)(pointers + stack->depth);

	for (u32 i = 0; i < stack->depth; i++) {
		frames[i] = *stack->frames[i];
		pointers[i] = &frames[i];
		move_text(&frames[i].function, &room);
		move_text(&frames[i].file, &room);
		move_text(&frames[i].source, &room);
		move_text(&frames[i].runtime, &room);
		move_text(&frames[i].build_id, &room);
	}
	*copy = (struct pending_stack){
		.stack = { .frames = pointers, .depth = stack->depth, .cut = stack->cut, .id = stack->id },
	};
	return copy;
}

static void free_all(void *newest)
{
	for (struct pending_stack *stack = newest, *older; stack; stack = older) {
		older = stack->older;
		free(stack);
	}
}

static struct pending_stack *unlink_stack(struct pending_stacks *pending, u64 key, enum stack_kind kind,
					  u64 from_ns, u64 until_ns, bool remove)
{
	struct pending_stack *newest = map_get(&pending->by_thread, key), **link = &newest;

	while (*link && ((*link)->kind != kind || (*link)->time_ns > until_ns))
		link = &(*link)->older;
	struct pending_stack *found = *link;

	if (!found || found->time_ns < from_ns)
		return NULL;
	if (!remove)
		return found;
	*link = found->older;
	if (newest)
		map_put(&pending->by_thread, key, newest);
	else
		map_remove(&pending->by_thread, key);
	return found;
}

void pending_stacks_add(struct pending_stacks *pending, const struct stack_record *record,
			const struct stack *stack)
{
	u64 key = key_of(record->head.tid, record->head.cpu);
	struct pending_stack *copy = copy_stack(stack);

	if (record->head.kind != STACK_OF_PROBE)
		free(unlink_stack(pending, key, record->head.kind, 0, UINT64_MAX, true));
	copy->older = map_get(&pending->by_thread, key);
	if (copy->older && copy->older->count >= PENDING_FOR_THREAD_MAX) {
		free_all(copy->older);
		copy->older = NULL;
	}
	copy->count = copy->older ? copy->older->count + 1 : 1;
	copy->kind = record->head.kind;
	copy->time_ns = record->head.time_ns;

	map_put(&pending->by_thread, key, copy);
}

const struct pending_stack *pending_stacks_take(struct pending_stacks *pending, const struct event *event,
						enum stack_kind kind, u64 from_ns, u64 until_ns)
{
	bool remove = !(event->flags & EVENT_UNFINISHED);
	struct pending_stack *found =
		unlink_stack(pending, key_of(event->tid, event->cpu), kind, from_ns, until_ns, remove);

	free(pending->taken);
	pending->taken = remove ? found : NULL;
	return found;
}

void pending_stacks_sweep(struct pending_stacks *pending)
{
	const struct map_slot *slot;
	struct map ended = { 0 };

	/*
	 * The merge is behind the present, so a thread is dropped only when it is missed for the second time.
	 */
	for (size_t at = 0; (slot = map_next(&pending->by_thread, &at));)
		if (slot->key <= INT32_MAX && proc_is_gone((s32)slot->key))
			map_put_number(&ended, slot->key, true);
	for (size_t at = 0; (slot = map_next(&ended, &at));)
		if (map_get_number(&pending->ended, slot->key))
			free_all(map_remove(&pending->by_thread, slot->key));
	map_free(&pending->ended, NULL);
	pending->ended = ended;
}

void pending_stacks_free(struct pending_stacks *pending)
{
	map_free(&pending->by_thread, free_all);
	map_free(&pending->ended, NULL);
	free(pending->taken);
}
