#include "analyze/top/activity.h"

#include <stdlib.h>

#include "analyze/call_object.h"
#include "analyze/top/task_times.h"
#include "base/clock.h"

struct watched_thread {
	struct task_name name;
	struct buffer cgroup, call;
	u64 open[FIGURE_COUNT], closed[FIGURE_COUNT]; /* of the interval under way, and of the last */
	struct task_times times;
	bool has_times;
	bool is_listed; /* at the last sample */
};

static void thread_free(void *pointer)
{
	struct watched_thread *thread = pointer;

	buffer_free(&thread->cgroup);
	buffer_free(&thread->call);
	free(thread);
}

void activity_free(struct activity *activity)
{
	map_free(&activity->threads, thread_free);
}

/* Tasks outside our PID namespace share one row. */
static struct watched_thread *thread_for(struct activity *activity, struct task_name name)
{
	struct watched_thread *thread = map_get(&activity->threads, (u32)name.tid);

	if (!thread) {
		thread = NEW(struct watched_thread);
		thread->name = name;
		map_put(&activity->threads, (u32)name.tid, thread);
	}
	return thread;
}

void activity_add_tally(struct activity *activity, const struct thread_tally *tally)
{
	struct watched_thread *thread = thread_for(activity, tally->name);

	if (tally->has_exited)
		thread->name = tally->name;
	thread->open[FIGURE_CALLS] += tally->calls;
	thread->open[FIGURE_ERRORS] += tally->errors;
	thread->open[FIGURE_READ] += tally->read_sz;
	thread->open[FIGURE_WRITTEN] += tally->written_sz;
}

static void keep_call(struct watched_thread *thread, const struct event *call)
{
	struct buffer *text = &thread->call;

	text->size = 0;
	buffer_printf(text, "%s ", event_type_in_group(call->type, "syscall"));
	size_t name_end = text->size;

	call_object_name(text, call);
	if (text->size == name_end)
		text->size--; /* no object follows the space */
}

void activity_add_event(struct activity *activity, const struct event *event)
{
	if (event->type->shape == SHAPE_LOSS) {
		const struct value *count = tag_number(event, TAG_COUNT);

		activity->lost += count ? count->u : 0;
		activity->lost_uncounted |= !count;
	}
	if (event->type->kind == KIND_SYSCALL)
		keep_call(thread_for(activity, event_task(event)), event);
}

static void sample_thread(struct watched_thread *thread)
{
	struct task_times before = thread->times;

	thread->is_listed = true;
	thread->has_times = task_times_read(thread->name.tid, &thread->times);
	/* They fall if the tid has passed to another thread. */
	if (thread->times.run_ns < before.run_ns || thread->times.wait_ns < before.wait_ns)
		before = (struct task_times){ 0 };
	thread->closed[FIGURE_RUN] = thread->times.run_ns - before.run_ns;
	thread->closed[FIGURE_WAIT] = thread->times.wait_ns - before.wait_ns;
	if (!thread->cgroup.size || thread->closed[FIGURE_RUN]) {
		thread->cgroup.size = 0;
		task_cgroup_read(thread->name.tid, &thread->cgroup);
	}
}

void activity_sample(struct activity *activity, const struct task_name *tasks, size_t count, u64 now_ns)
{
	const struct map_slot *slot;

	for (size_t at = 0; (slot = map_next(&activity->threads, &at));) {
		struct watched_thread *thread = slot->value;

		memcpy(thread->closed, thread->open, sizeof(thread->open));
		memset(thread->open, 0, sizeof(thread->open));
		thread->is_listed = thread->has_times = false;
		thread->call.size = 0;
	}
	for (size_t i = 0; i < count; i++) {
		struct watched_thread *thread = thread_for(activity, tasks[i]);

		thread->name = tasks[i];
		sample_thread(thread);
	}
	activity->start_ns = activity->end_ns;
	activity->end_ns = now_ns;
}

/* A wait for a CPU shows in the times only once it is over, so a thread that never ran may be in one. */
static enum thread_state state_of(struct watched_thread *thread, const double *figures)
{
	double blocked = 1 - figures[FIGURE_RUN] - figures[FIGURE_WAIT];

	if (!thread->is_listed || thread->name.tid == ID_UNKNOWN)
		return THREAD_UNKNOWN;
	if (MAX(figures[FIGURE_RUN], figures[FIGURE_WAIT]) > blocked)
		return figures[FIGURE_RUN] >= figures[FIGURE_WAIT] ? THREAD_RUNNING : THREAD_RUNNABLE;
	if (!thread->closed[FIGURE_RUN] && task_state_read(thread->name.tid) == 'R')
		return thread->has_times ? THREAD_RUNNABLE : THREAD_RUNNING;
	if (!thread->call.size)
		task_wait_channel_read(thread->name.tid, &thread->call);
	return THREAD_BLOCKED;
}

static struct thread_activity describe(struct watched_thread *thread, u64 length_ns)
{
	struct thread_activity described = {
		.name = thread->name,
		.cgroup = memory_format("%s", buffer_text(&thread->cgroup)),
		.has_exited = !thread->is_listed && thread->name.tid != ID_UNKNOWN,
		.has_times = thread->has_times,
	};

	for (size_t i = 0; i < FIGURE_COUNT; i++) {
		described.figures[i] = (double)thread->closed[i] / (double)MAX(length_ns, 1);
		/* The scheduler brings the times up to date only now and then. */
		described.figures[i] =
			i <= FIGURE_WAIT ? MIN(described.figures[i], 1) : described.figures[i] * NS_PER_S;
	}
	described.state = state_of(thread, described.figures);
	described.blocked_in =
		memory_format("%s", described.state == THREAD_BLOCKED ? buffer_text(&thread->call) : "");
	return described;
}

void activity_take_snapshot(struct activity *activity, struct activity_snapshot *snapshot)
{
	ARRAY(u64) gone = { 0 };
	const struct map_slot *slot;

	activity_snapshot_free(snapshot);
	*snapshot = (struct activity_snapshot){
		.end_ns = activity->end_ns,
		.length_ns = activity->end_ns - activity->start_ns,
		.lost = activity->lost,
		.lost_uncounted = activity->lost_uncounted,
	};
	activity->lost = 0;
	activity->lost_uncounted = false;
	for (size_t at = 0; (slot = map_next(&activity->threads, &at));) {
		struct watched_thread *thread = slot->value;

		if (thread->is_listed || thread->closed[FIGURE_CALLS])
			array_push(&snapshot->threads, describe(thread, snapshot->length_ns));
		if (!thread->is_listed && !thread->open[FIGURE_CALLS])
			array_push(&gone, slot->key);
	}
	for (size_t i = 0; i < gone.count; i++)
		thread_free(map_remove(&activity->threads, gone.items[i]));
	free(gone.items);
}

void activity_snapshot_free(struct activity_snapshot *snapshot)
{
	for (size_t i = 0; i < snapshot->threads.count; i++) {
		free(snapshot->threads.items[i].cgroup);
		free(snapshot->threads.items[i].blocked_in);
	}
	free(snapshot->threads.items);
	*snapshot = (struct activity_snapshot){ 0 };
}
