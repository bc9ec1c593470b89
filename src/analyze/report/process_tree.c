#include "analyze/report/process_tree.h"

#include <stdlib.h>

#include "base/sort.h"

/* Returns the process of each thread. */
static struct process **gather(struct process_tree *tree, const struct report *report)
{
	const struct timeline *timeline = report->why->timeline;
	struct process **process_of = memory_new(timeline->threads.count + 1, sizeof(void *));
	struct map by_pid = { 0 };

	for (size_t i = 0; i < timeline->threads.count; i++) {
		const struct timeline_thread *thread = timeline->threads.items[i];
		struct process *process = map_get(&by_pid, (u32)thread->pid);

		if (!report_covers_thread(report, thread))
			continue;
		/* A pid may be used again. */
		if (!process || (thread->parent && thread->tid == thread->pid)) {
			process = &tree->all[tree->count++];
			*process = (struct process){ .leader = thread,
						     .from_ns = thread->first_ns,
						     .ended = true };
			process->parent = thread->parent ? process_of[thread->parent->index]
							 : map_get(&by_pid, (u32)thread->parent_pid);
			map_put(&by_pid, (u32)thread->pid, process);
		}
		if (thread->tid == thread->pid)
			process->leader = thread;
		process->to_ns = MAX(process->to_ns, thread_end(thread));
		process->ended &= thread->exited;
		process->thread_count++;
		process_of[i] = process;
	}
	map_free(&by_pid, NULL);
	return process_of;
}

/* Those that outlast the recording all lived equally long, so their CPU time decides. */
static u64 importance(const struct process *process)
{
	return process->running_ns + (process->ended ? process->to_ns - process->from_ns : 0);
}

static int by_importance(const void *first, const void *second)
{
	const struct process *a = *(struct process *const *)first, *b = *(struct process *const *)second;

	return descending(importance(a), importance(b)) ?: ascending((uintptr_t)a, (uintptr_t)b);
}

static void choose(struct process_tree *tree, size_t limit)
{
	struct process **order = memory_new(tree->count + 1, sizeof(void *));

	for (size_t i = 0; i < tree->count; i++)
		order[i] = &tree->all[i];
	qsort(order, tree->count, sizeof(void *), by_importance);
	for (size_t i = 0, chosen = 0; i < tree->count && chosen < limit; i++)
		for (struct process *at = order[i]; at && !at->chosen; at = at->parent, chosen++)
			at->chosen = true;
	free(order);
}

static void list(struct process_tree *tree, size_t limit)
{
	struct process *at = NULL;

	for (size_t i = tree->count; i--;) {
		struct process *process = &tree->all[i];
		struct process **first = process->parent ? &process->parent->first_child : &at;

		if (process->chosen) {
			process->next_sibling = *first;
			*first = process;
		}
	}
	/* The ancestors of the last that was chosen may go past the limit, up to twice that. */
	while (at && tree->rows.count / 2 < limit) {
		at->depth = at->parent ? at->parent->depth + 1 : 0;
		array_push(&tree->rows, at);
		if (at->first_child) {
			at = at->first_child;
			continue;
		}
		while (at->parent && !at->next_sibling)
			at = at->parent;
		at = at->next_sibling;
	}
}

void process_tree_build(struct process_tree *tree, const struct report *report, size_t limit)
{
	*tree = (struct process_tree){ .all = memory_new(report->threads.count + 1, sizeof(struct process)) };
	struct process **process_of = gather(tree, report);

	for (size_t i = 0; i < report->threads.count; i++)
		process_of[report->threads.items[i].thread->index]->running_ns +=
			report->threads.items[i].state_ns[THREAD_RUNNING];
	free(process_of);
	choose(tree, limit);
	list(tree, limit);
}

void process_tree_free(struct process_tree *tree)
{
	free(tree->rows.items);
	free(tree->all);
}
