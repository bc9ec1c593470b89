#include "import/tasks.h"

#include "import/pt_import.h"
#include "import/sched.h"

#define INHERITED_MAX ((size_t)1 << 22)

/* Returns how many threads its process has then. */
static u64 set_alive(struct importer *importer, struct task *task, bool alive)
{
	u64 count = map_get_number(&importer->thread_counts, (u32)task->pid) + alive - task->alive;

	task->alive = alive;
	if (count)
		map_put_number(&importer->thread_counts, (u32)task->pid, count);
	else
		map_remove(&importer->thread_counts, (u32)task->pid);
	return count;
}

static void forget_space(struct importer *importer, s32 pid)
{
	importer->inherited_count -=
		MIN(importer->inherited_count, address_spaces_get(importer->spaces, pid)->mappings.count);
	address_spaces_forget(importer->spaces, pid);
	pt_import_remapped(importer->pt, pid);
}

/* A small record here costs a copy of all the parent's mappings. */
static int fork_space(struct importer *importer, s32 parent_pid, s32 pid, struct error *err)
{
	forget_space(importer, pid);
	importer->inherited_count += address_spaces_get(importer->spaces, parent_pid)->mappings.count;
	if (importer->inherited_count > INHERITED_MAX)
		return error_set(err, "%s has over %zu mappings of code at one time; record fewer processes",
				 importer->file.name, INHERITED_MAX);
	address_spaces_fork(importer->spaces, parent_pid, pid);
	return 0;
}

/* What has no time tells how things were at the start, and is no event. */
static int emit(struct importer *importer, const struct event_type *type, struct origin origin, s32 pid,
		s32 tid, const struct value *args, struct error *err)
{
	origin.pid = pid;
	origin.tid = tid;
	struct event event = importer_event(importer, type, &origin, args);

	return origin.time_ns ? importer_emit(importer, &event, err) : 0;
}

int tasks_take_comm(struct importer *importer, const struct perf_item *item, struct error *err)
{
	struct cursor body = item->record.body;
	s32 pid = (s32)cursor_u32(&body), tid = (s32)cursor_u32(&body);
	struct task *task = importer_get_task(importer, pid, tid);
	bool is_exec = item->record.misc & PERF_RECORD_MISC_COMM_EXEC;
	char comm[COMM_SZ] = "";
	struct value args[PROCESS_EXEC_FIELD_COUNT] = { [PROCESS_EXEC_FILENAME] = value_unreadable(0) };

	if (!task)
		return 0;
	memcpy(comm, body.at, strnlen((const char *)body.at, MIN(cursor_left(&body), COMM_SZ)));
	if (is_exec) {
		forget_space(importer, pid);
		pt_import_end_thread(importer->pt, tid, item->origin.time_ns);
	} else {
		args[PROCESS_RENAME_NEW_COMM] = value_comm(comm);
		if (emit(importer, &process_rename_type, item->origin, pid, tid, args, err))
			return -1;
	}
	memcpy(task->comm, comm, COMM_SZ);
	set_alive(importer, task, true);
	if (is_exec)
		return emit(importer, &process_exec_type, item->origin, pid, tid, args, err);
	if (item->origin.time_ns)
		return 0;
	task->named = true;
	return sched_introduce(importer->sched, pid, tid, err);
}

int tasks_take_fork(struct importer *importer, const struct perf_item *item, struct error *err)
{
	struct cursor body = item->record.body;
	s32 pid = (s32)cursor_u32(&body), parent_pid = (s32)cursor_u32(&body);
	s32 tid = (s32)cursor_u32(&body), parent_tid = (s32)cursor_u32(&body);
	struct task *task = importer_get_task(importer, pid, tid),
		    *parent = importer_find_task(importer, parent_tid);
	struct value args[PROCESS_FORK_FIELD_COUNT] = {
		[PROCESS_FORK_CHILD_PID] = value_id(pid),
		[PROCESS_FORK_CHILD_TID] = value_id(tid),
		[PROCESS_FORK_THREAD] = value_uint(pid == parent_pid),
	};
	struct task born = { .pid = pid, .named = parent && parent->named && !importer->request->alone };

	/* perf makes one up for each task that it finds running. */
	if (!task || (item->record.misc & PERF_RECORD_MISC_FORK_EXEC))
		return 0;
	if (parent)
		memcpy(born.comm, parent->comm, COMM_SZ);
	set_alive(importer, task, false);
	*task = born;
	set_alive(importer, task, true);
	pt_import_end_thread(importer->pt, tid, item->origin.time_ns);
	if (pid != parent_pid && fork_space(importer, parent_pid, pid, err))
		return -1;
	return emit(importer, &process_fork_type, item->origin, parent_pid, parent_tid, args, err);
}

int tasks_take_exit(struct importer *importer, const struct perf_item *item, struct error *err)
{
	struct cursor body = item->record.body;
	s32 pid = (s32)cursor_u64(&body), tid = (s32)cursor_u32(&body);
	struct task *task = importer_find_task(importer, tid);
	struct value args[PROCESS_EXIT_FIELD_COUNT] = { [PROCESS_EXIT_CODE] = value_unreadable(0) };
	bool last = task && task->alive && !set_alive(importer, task, false);

	if (task)
		args[PROCESS_EXIT_LAST_THREAD] = value_uint(last);
	pt_import_end_thread(importer->pt, tid, item->origin.time_ns);
	if (last && !pt_import_waits_for_end(importer->pt))
		forget_space(importer, pid);
	return emit(importer, &process_exit_type, item->origin, pid, tid, args, err);
}
