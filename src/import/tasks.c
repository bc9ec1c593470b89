#include "import/tasks.h"

#include "import/pt_import.h"
#include "import/sched.h"
#include "model/codes.h"

#define INHERITED_MAX ((size_t)1 << 22)

static const struct field fork_fields[] = { { "child_pid", FIELD_INT },
					    { "child_tid", FIELD_INT },
					    { "thread", FIELD_BOOL } };
static const struct field exec_fields[] = { { "filename", FIELD_STRING }, { "old_tid", FIELD_INT } };
static const struct field exit_fields[] = { { "code", FIELD_INT },
					    { "signal", FIELD_NAMES, .names = &signal_names },
					    { "core_dumped", FIELD_BOOL },
					    { "last_thread", FIELD_BOOL } };
static const struct field rename_fields[] = { { "new_comm", FIELD_STRING } };

static const struct event_type fork_type = { "process:fork", SHAPE_INSTANT, EVENT_FIELDS(fork_fields) };
static const struct event_type exec_type = { "process:exec", SHAPE_INSTANT, EVENT_FIELDS(exec_fields) };
static const struct event_type exit_type = { "process:exit", SHAPE_INSTANT, EVENT_FIELDS(exit_fields) };
static const struct event_type rename_type = { "process:rename", SHAPE_INSTANT, EVENT_FIELDS(rename_fields) };

struct task *tasks_find(const struct importer *importer, s32 tid)
{
	return map_get(&importer->tasks, (u32)tid);
}

struct task *tasks_get(struct importer *importer, s32 pid, s32 tid)
{
	struct task *task = tasks_find(importer, tid);

	if (!task && tid > 0) {
		task = NEW(struct task);
		task->pid = pid;
		map_put(&importer->tasks, (u32)tid, task);
	}
	if (task && !task->alive && pid > 0)
		task->pid = pid;
	return task;
}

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
		MIN(importer->inherited_count, spaces_get(importer->spaces, pid)->mappings.count);
	spaces_forget(importer->spaces, pid);
	pt_import_remapped(importer->pt, pid);
}

/* A small record here costs a copy of all the parent's mappings. */
static int fork_space(struct importer *importer, s32 parent_pid, s32 pid, struct error *err)
{
	forget_space(importer, pid);
	importer->inherited_count += spaces_get(importer->spaces, parent_pid)->mappings.count;
	if (importer->inherited_count > INHERITED_MAX)
		return error_set(err, "%s has over %zu mappings of code at one time; record fewer processes",
				 importer->file.name, INHERITED_MAX);
	spaces_fork(importer->spaces, parent_pid, pid);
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

int tasks_take_comm(struct importer *importer, const struct item *item, struct error *err)
{
	struct cursor body = item->record.body;
	s32 pid = (s32)cursor_u32(&body), tid = (s32)cursor_u32(&body);
	struct task *task = tasks_get(importer, pid, tid);
	bool is_exec = item->record.misc & PERF_RECORD_MISC_COMM_EXEC;
	char comm[COMM_SZ] = "";
	struct value args[2] = { value_unreadable(0) };

	if (!task)
		return 0;
	memcpy(comm, body.at, strnlen((const char *)body.at, MIN(cursor_left(&body), COMM_SZ)));
	if (is_exec) {
		forget_space(importer, pid);
		pt_import_end_thread(importer->pt, tid, item->origin.time_ns);
	} else {
		args[0] = value_comm(comm);
		if (emit(importer, &rename_type, item->origin, pid, tid, args, err))
			return -1;
	}
	memcpy(task->comm, comm, COMM_SZ);
	set_alive(importer, task, true);
	if (is_exec)
		return emit(importer, &exec_type, item->origin, pid, tid, args, err);
	if (item->origin.time_ns)
		return 0;
	task->named = true;
	return sched_introduce(importer->sched, pid, tid, err);
}

int tasks_take_fork(struct importer *importer, const struct item *item, struct error *err)
{
	struct cursor body = item->record.body;
	s32 pid = (s32)cursor_u32(&body), parent_pid = (s32)cursor_u32(&body);
	s32 tid = (s32)cursor_u32(&body), parent_tid = (s32)cursor_u32(&body);
	struct task *task = tasks_get(importer, pid, tid), *parent = tasks_find(importer, parent_tid);
	struct value args[] = { value_id(pid), value_id(tid), value_uint(pid == parent_pid) };
	struct task born = { pid, .named = parent && parent->named && !importer->request->alone };

	/* perf makes one up for each task that it finds running. */
	if (!task || item->record.misc & PERF_RECORD_MISC_FORK_EXEC)
		return 0;
	if (parent)
		memcpy(born.comm, parent->comm, COMM_SZ);
	set_alive(importer, task, false);
	*task = born;
	set_alive(importer, task, true);
	pt_import_end_thread(importer->pt, tid, item->origin.time_ns);
	if (pid != parent_pid && fork_space(importer, parent_pid, pid, err))
		return -1;
	return emit(importer, &fork_type, item->origin, parent_pid, parent_tid, args, err);
}

int tasks_take_exit(struct importer *importer, const struct item *item, struct error *err)
{
	struct cursor body = item->record.body;
	s32 pid = (s32)cursor_u64(&body), tid = (s32)cursor_u32(&body);
	struct task *task = tasks_find(importer, tid);
	struct value args[COUNT_OF(exit_fields)] = { value_unreadable(0) };
	bool last = task && task->alive && !set_alive(importer, task, false);

	if (task)
		args[3] = value_uint(last);
	pt_import_end_thread(importer->pt, tid, item->origin.time_ns);
	if (last && !pt_import_waits_for_end(importer->pt))
		forget_space(importer, pid);
	return emit(importer, &exit_type, item->origin, pid, tid, args, err);
}
